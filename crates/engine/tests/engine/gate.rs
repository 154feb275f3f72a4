//! What the gate makes of a change.

use proofgraph_model::evidence::{BlockerKind, ItemEvidence};
use proofgraph_model::{Code, Diagnostic, Digest};
use proofgraph_report::Status;
use proofgraph_report::gate::{Approval, Gate, Novelty, Snapshot};

use crate::support::{Scratch, claim};

/// Whether the change passes with no approval, and what the gate found.
fn judge(scratch: &Scratch, base: &Snapshot) -> (bool, Gate) {
    let report = scratch.compare(base, &[]).report;
    (report.passed, report.base.unwrap())
}

/// Makes a change to a library of two accepted items, and judges it.
fn after(change: impl FnOnce(&mut Scratch)) -> (bool, Gate) {
    let mut scratch = Scratch::accepted(&["lem-a", "thm-b"]);
    let base = scratch.snapshot();
    change(&mut scratch);
    judge(&scratch, &base)
}

#[test]
fn a_change_of_form_alone_needs_no_approval() {
    let changes: [fn(&mut Scratch); 5] = [
        |_| (),
        |it| it.edit("items/lem-a.md", "\n", "\r\n"),
        |it| it.add("thm-new"),
        |it| {
            it.edit("items/lem-a.md", "F1", "F7");
            let fact = it.audit("lem-a").parts.remove("F1").unwrap();
            it.audit("lem-a").parts.insert("F7".into(), fact);
        },
        |it| {
            it.add("thm-c");
            it.edit("items/thm-c.md", "deps:", "aliases: [thm-b]\ndeps:");
            *it.claim("thm-c") = it.claim("thm-b").clone();
            it.remove("thm-b");
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let (passed, gate) = after(change);
        assert!(passed && gate.approval == Approval::NotNeeded, "{number}: {gate:#?}");
    }
}

#[test]
fn every_way_to_lose_a_green_status_needs_approval() {
    let changes: [(Option<Status>, fn(&mut Scratch)); 5] = [
        (Some(Status::Open), |it| it.claim("thm-b").blockers.gap = true),
        (Some(Status::Unstated), |it| drop(it.lean.remove("thm-b"))),
        (Some(Status::Unreviewed), |it| it.write("proofgraph.lock", "")),
        (None, |it| it.remove("thm-b")),
        // An alias on an item that was there already hides no deletion.
        (None, |it| {
            it.remove("thm-b");
            it.edit("items/lem-a.md", "deps:", "aliases: [thm-b]\ndeps:");
        }),
    ];
    for (now, change) in changes {
        let (passed, gate) = after(change);
        let loss = gate.losses.iter().find(|loss| loss.item == "thm-b").unwrap();
        assert_eq!((passed, loss.was, loss.now), (false, Status::Verified, now));
    }
}

#[test]
fn an_approval_covers_one_set_of_losses_and_no_failure() {
    let mut scratch = Scratch::accepted(&["lem-a", "thm-b"]);
    let base = scratch.snapshot();
    let verdict = |scratch: &Scratch, digest: &Option<Digest>| {
        let report =
            scratch.compare(&base, &Vec::from_iter(digest.iter().map(Digest::to_string))).report;
        (report.passed, report.base.unwrap().approval)
    };
    scratch.claim("lem-a#1.1").blockers.gap = true;
    let digest = judge(&scratch, &base).1.digest;
    assert_eq!(verdict(&scratch, &digest), (true, Approval::Given));
    scratch.add("thm-unrelated");
    assert_eq!(verdict(&scratch, &digest), (true, Approval::Given));
    scratch.claim("thm-b").blockers.failed = true;
    assert_eq!(verdict(&scratch, &digest), (false, Approval::Void));
    let gate = judge(&scratch, &base).1;
    assert_eq!(gate.newly_failing, ["thm-b"]);
    assert_eq!(verdict(&scratch, &gate.digest), (false, Approval::Given));
}

#[test]
fn what_a_change_accepts_is_shown_with_how_it_changed() {
    let changes: [(Novelty, fn(&mut Scratch)); 4] = [
        (Novelty::Lean, |it| *it.claim("thm-b") = claim("theorem thm_b : Q")),
        (Novelty::Prose, |it| it.edit("items/thm-b.md", "holds", "always holds")),
        (Novelty::New, |it| it.add("thm-c")),
        (Novelty::Reviewer, |it| {
            let lock = it.read("proofgraph.lock");
            let copy = lock.lines().last().unwrap().replace("a test", "another test");
            it.write("proofgraph.lock", &(lock + &copy));
        }),
    ];
    for (novelty, change) in changes {
        let (passed, gate) = after(|it| {
            change(it);
            it.accept();
        });
        assert!(!passed && gate.losses.is_empty());
        assert_eq!(Vec::from_iter(gate.acceptances.iter().map(|it| it.change)), [novelty]);
    }
}

#[test]
fn a_claim_that_turns_green_on_a_changed_definition_is_shown_again() {
    let mut scratch = Scratch::of(&["def-a", "thm-green", "thm-open"]);
    let definition = scratch.check().library.resolve("def-a").unwrap();
    for user in ["thm-green", "thm-open"] {
        scratch.claim(user).defined_by.insert(definition);
    }
    scratch.claim("thm-open").blockers.gap = true;
    scratch.accept();
    let base = scratch.snapshot();
    let shown = |scratch: &Scratch| {
        Vec::from_iter(judge(scratch, &base).1.acceptances.into_iter().map(|it| it.item))
    };
    scratch.claim("thm-open").blockers.gap = false;
    assert_eq!(shown(&scratch), [""; 0]);
    *scratch.claim("def-a") = claim("def a := the arguments swapped");
    scratch.accept();
    assert_eq!(shown(&scratch), ["def-a", "thm-open"]);
}

#[test]
fn an_entry_for_lean_that_is_not_there_is_an_error() {
    let (passed, gate) = after(|it| {
        it.add("thm-c");
        it.accept();
        it.lean.remove("thm-c");
    });
    assert_eq!(
        (passed, gate.acceptances[0].change, gate.errors_new),
        (false, Novelty::Unmatched, 1)
    );
}

#[test]
fn a_loss_names_the_loss_that_it_follows_from() {
    let (_, gate) = after(|it| {
        it.claim("thm-b").blockers.gap = true;
        it.claim("lem-a").blockers.rests_on.insert(BlockerKind::Item.named("thm-b"));
    });
    let [cause, effect] = &gate.losses[..] else { panic!("{gate:#?}") };
    assert!(cause.drags_down == ["lem-a"] && effect.follows == ["thm-b"]);
}

#[test]
fn the_faults_of_the_base_are_no_part_of_a_change() {
    let mut scratch = Scratch::accepted(&["lem-a", "thm-b"]);
    scratch.edit("items/lem-a.md", "deps: []", "deps: [lem-missing]");
    scratch.lean.insert("thm-b".into(), ItemEvidence::Failed("a syntax error".into()));
    let base = scratch.snapshot();
    scratch.edit("items/lem-a.md", "deps:", "short: moved down a line\ndeps:");
    let (passed, gate) = judge(&scratch, &base);
    assert_eq!((passed, gate.errors_inherited, gate.errors_new), (true, 1, 0));
    // What the base could not check may have been green, so it cannot go unseen.
    scratch.remove("thm-b");
    let (passed, gate) = judge(&scratch, &base);
    assert!(!passed && gate.losses[0].possible);
}

#[test]
fn a_weaker_policy_needs_approval() {
    let (passed, gate) = after(|it| it.write("library.toml", "rules.item-cycle = 'off'"));
    assert!(!passed && gate.settings[0].change.contains("item-cycle"));
}

#[test]
fn a_lean_that_can_check_nothing_fails_the_gate_even_if_the_base_had_it() {
    let mut scratch = Scratch::accepted(&["thm-a"]);
    scratch.lean.insert("thm-a".into(), ItemEvidence::Blocked("no replay".into(), None));
    scratch.diagnostics.push(Diagnostic::error(Code::UNSUPPORTED_LEAN, "no replay"));
    let (passed, gate) = judge(&scratch, &scratch.snapshot());
    assert_eq!((passed, gate.errors_new, gate.errors_fixed), (false, 1, 0));
}
