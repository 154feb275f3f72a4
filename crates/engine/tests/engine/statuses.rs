//! The table of statuses: each row, and that the first row that applies wins.

use proofgraph_model::evidence::{BlockerKind, Failure, Fault, Form, ItemEvidence};
use proofgraph_report::Status;

use crate::support::{Scratch, claim};

const PROSE: &str = "items/thm-a.md";

/// What puts the accepted theorem `thm-a` into each row that is not green, from the last row up.
const ROWS: [(Status, fn(&mut Scratch)); 9] = [
    (Status::Conditional, |it| {
        it.claim("thm-a").blockers.rests_on.extend([BlockerKind::Helper.named("helper")])
    }),
    (Status::Open, |it| it.claim("thm-a").blockers.gap = true),
    (Status::Assumed, |it| {
        it.claim("thm-a").blockers.gap = true;
        it.edit(PROSE, "deps:", "proved_here: false\ndeps:");
    }),
    (Status::Rejected, |it| it.edit("proofgraph.lock", "\"accepted\"", "\"rejected\"")),
    (Status::Stale, |it| {
        // A rejection is of one form of a pairing, so only an acceptance can go stale.
        let lock = it.read("proofgraph.lock");
        it.write("proofgraph.lock", &(lock.replace("\"rejected\"", "\"accepted\"") + &lock));
        it.edit(PROSE, "holds", "fails");
    }),
    (Status::Unstated, |it| it.claim("thm-a").form = Form::Placeholder),
    (Status::Blocked, |it| it.claim("thm-a").blockers.fault = Some(Fault::Unaudited("M".into()))),
    (Status::Failed, |it| it.claim("thm-a").blockers.failed = true),
    (Status::Unchecked, |it| drop(it.lean.insert("thm-a".into(), ItemEvidence::Unchecked))),
];

#[test]
fn each_row_applies_alone_and_wins_over_all_later_rows() {
    let mut with_later = Scratch::accepted(&["thm-a"]);
    for (status, cause) in ROWS {
        for scratch in [&mut Scratch::accepted(&["thm-a"]), &mut with_later] {
            cause(scratch);
            let report = scratch.has(&format!("thm-a={}", status.name()));
            let fails = [Status::Failed, Status::Blocked, Status::Stale, Status::Rejected];
            assert_eq!(report.items[0].fails_gate(), fails.contains(&status));
            assert!(!(report.items[0].complete || report.passed && fails.contains(&status)));
        }
    }
}

#[test]
fn nothing_is_green_until_it_is_accepted() {
    let mut scratch = Scratch::of(&["lem-a", "def-b", "fs-c"]);
    scratch.claim("lem-a#F1").form = Form::Assumed;
    scratch.claim("lem-a#1.1").form = Form::Defined;
    scratch.has("lem-a=unreviewed lem-a#F1=unreviewed def-b=unreviewed fs-c=unreviewed");
    scratch.accept();
    scratch.has("lem-a#F1=given lem-a#1.1=defined lem-a#2.1=verified");
    let report = scratch.has("lem-a=verified def-b=defined fs-c=refuted");
    assert!(report.items.iter().all(|item| item.complete));
}

#[test]
fn without_lean_a_remark_is_prose_unless_it_records_a_result() {
    let mut scratch = Scratch::of(&["rem-a", "rem-b", "lem-c"]);
    scratch.lean.clear();
    scratch.edit("items/rem-b.md", "deps:", "proved_here: false\ndeps:");
    scratch.has("rem-a=prose rem-b=unstated lem-c=unstated lem-c#1.1=unstated");
}

#[test]
fn a_lost_module_fails_its_item_and_blocks_its_steps_and_importers() {
    let mut scratch = Scratch::accepted(&["lem-a", "lem-b"]);
    scratch.lean.insert("lem-a".into(), ItemEvidence::Failed("a syntax error".into()));
    let blocked = ItemEvidence::Blocked("it imports lem-a".into(), Some("lem-a".into()));
    scratch.lean.insert("lem-b".into(), blocked);
    let report = scratch.has("lem-a=failed lem-a#1.1=blocked lem-b=blocked lem-b#F1=blocked");
    assert!(!report.passed && report.items[1].rests_on == [BlockerKind::Item.named("lem-a")]);
}

#[test]
fn what_a_kernel_or_the_prose_refuses_is_failed_with_its_own_code() {
    fn fault(scratch: &mut Scratch, fault: Fault) {
        scratch.claim("lem-a").blockers.fault = Some(fault);
    }
    let cases: [(&str, &str, fn(&mut Scratch)); 7] = [
        ("lem-a", "forbidden-axiom", |it| fault(it, Fault::Axiom("cheat".into()))),
        ("lem-a", "replay-failed", |it| fault(it, Fault::Rejected("a".into(), "no".into()))),
        ("lem-a", "kernels-disagree", |it| fault(it, Fault::Disputed("a".into(), "no".into()))),
        ("lem-a", "not-a-theorem", |it| it.audit("lem-a").has_theorem = false),
        ("fs-b", "not-a-negation", |it| it.audit("fs-b").has_denial = false),
        ("lem-a", "step-failed", |it| it.claim("lem-a#F1").uses_hypothesis = true),
        ("lem-a", "step-failed", |it| {
            let failure = Failure { line: 1, column: 1, label: "1.1".into(), message: "no".into() };
            it.audit("lem-a").failures.push((failure, Default::default()));
        }),
    ];
    for (id, code, cause) in cases {
        let mut scratch = Scratch::accepted(&["lem-a", "fs-b"]);
        cause(&mut scratch);
        let report = scratch.has(&format!("{id}=failed lem-a#2.1=verified"));
        assert!(!report.passed && report.diagnostics.iter().any(|it| it.code == code), "{code}");
    }
}

#[test]
fn a_statement_is_no_greener_than_the_review_of_a_definition_in_it() {
    let mut scratch = Scratch::of(&["def-a", "thm-b"]);
    let definition = scratch.check().library.resolve("def-a").unwrap();
    scratch.claim("thm-b").defined_by.insert(definition);
    scratch.accept();
    scratch.has("thm-b=verified");
    *scratch.claim("def-a") = claim("def a := 2");
    scratch.has("def-a=stale thm-b=stale");
    let lock = scratch.read("proofgraph.lock");
    let others = lock.lines().filter(|line| !line.starts_with("{\"item\":\"def-a\""));
    scratch.write("proofgraph.lock", &others.collect::<Vec<_>>().join("\n"));
    scratch.has("def-a=unreviewed thm-b=unreviewed");
}

#[test]
fn a_verified_item_is_complete_only_if_lean_follows_its_written_proof() {
    let cases: [fn(&mut Scratch); 4] = [
        |it| it.claim("lem-a#1.1").blockers.gap = true,
        |it| drop(it.audit("lem-a").parts.remove("1.1")),
        |it| drop(it.audit("lem-a").parts.insert("9.9".into(), claim("1 = 1"))),
        |it| it.audit("lem-a").conclusions[0].retain(|label| *label != "2.1"),
    ];
    for cause in cases {
        let mut scratch = Scratch::accepted(&["lem-a"]);
        scratch.write("library.toml", "require = 'all'");
        assert!(scratch.report().passed);
        cause(&mut scratch);
        let report = scratch.has("lem-a=verified");
        assert!(!report.items[0].complete && report.totals.complete_results == 0);
        assert!(report.diagnostics.iter().any(|found| found.code == "require-unmet"));
    }
}

#[test]
fn each_code_that_statuses_and_the_gate_use_is_a_rule() {
    for code in proofgraph_model::Code::SHARED {
        assert!(proofgraph_rules::find_rule(code.0).is_some(), "{code}");
    }
}
