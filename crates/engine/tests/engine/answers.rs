//! Answers to doubts, and verdicts that arrive after the files have changed.

use proofgraph_engine::accept::{Dialogue, Request, record};
use proofgraph_engine::doubts;
use proofgraph_engine::review::{Ruling, Verdict, record_rulings};
use proofgraph_model::{Item, Library, Result};
use proofgraph_report::doubts::Doubt;
use proofgraph_report::gate::NewAcceptance;
use proofgraph_report::queue::Waiting;
use proofgraph_report::review::{Reviews, Seen};

use crate::support::{REQUEST, Scratch, claim};

/// A reviewer who answers no doubt. It holds what happens while they read.
struct Absent<'a>(&'a dyn Fn());

impl Dialogue for Absent<'_> {
    fn show(&mut self, _: &Library, _: &[Waiting]) -> Result<()> {
        (self.0)();
        Ok(())
    }

    fn agrees(&mut self, _: Option<&Item>) -> Result<bool> {
        Ok(true)
    }

    fn answer(&mut self, _: &str, _: &Doubt) -> Result<String> {
        Ok(String::new())
    }
}

/// A lemma whose step 2.1 repeats the Lean of 1.1, and links a definition.
fn doubted() -> Scratch {
    let mut scratch = Scratch::of(&["def-z", "lem-a"]);
    scratch.edit("items/lem-a.md", "So $0", "By [[def-z]], $0");
    *scratch.claim("lem-a#2.1") = scratch.claim("lem-a#1.1").clone();
    scratch
}

impl Scratch {
    fn seen(&self, id: &str, part: &str) -> Seen {
        let checked = self.check();
        let id = checked.library.resolve(id).unwrap();
        let reviews = Reviews::new(&checked.library, &checked.lock, &checked.evidence);
        let doubts = doubts::find(&checked, &reviews, &[id].into()).unwrap();
        let mut pairings = reviews.pairings(id, checked.evidence.audit(id).unwrap()).into_iter();
        Waiting::new(pairings.find(|it| it.part == part).unwrap(), &reviews, &doubts).seen
    }

    /// Accepts a pairing as the review page does, with this answer to every doubt.
    fn accept_seen(&self, name: &str, seen: &Seen, answer: &str) -> Result<String> {
        let codes = ["repeated-claim", "number", "relation"];
        let verdict = Verdict::Accept(codes.map(|code| (code.into(), answer.into())).into());
        let ruling = Ruling { name: name.to_owned(), seen: Some(seen.clone()), verdict };
        record_rulings(&self.check(), &REQUEST.signoff, &[ruling])?.remove(0)
    }
}

#[test]
fn a_doubted_pairing_is_accepted_only_with_an_answer_which_is_kept() {
    let scratch = doubted();
    let accept = |answers: &[(String, String)]| {
        let request = Request { answers, ..REQUEST };
        record(&scratch.engine(), &scratch.check(), &request, &mut Absent(&|| ()))
    };
    let answer = |name: &str, text: &str| [(name.to_owned(), text.to_owned())];
    for answers in [&[][..], &answer("lem-a", "of the statement"), &answer("lem-a#2.1", " \n")] {
        let unanswered = accept(answers).unwrap().unwrap().unanswered;
        assert_eq!(Vec::from_iter(unanswered.iter().map(|it| &it.0)), ["lem-a#2.1"]);
        scratch.has("lem-a=verified lem-a#1.1=verified lem-a#2.1=unreviewed");
    }
    assert!(accept(&answer("lem-a#9.9", "of nothing")).is_err());

    let base = scratch.snapshot();
    assert_eq!(accept(&answer("lem-a#2.1", "it restates\nit")).unwrap().unwrap().pairings, 1);
    scratch.accept();
    let report = scratch.has("lem-a#2.1=verified");
    let review = &report.item("lem-a").unwrap().steps[1].lean.as_ref().unwrap().reviews[0];
    assert_eq!(review.answers["repeated-claim"], "it restates it");
    let gate = scratch.compare(&base, &[]).report.base.unwrap();
    let NewAcceptance { doubts, answers, .. } = &gate.acceptances[0];
    assert_eq!(answers[0], [doubts[0].kind.code(), "it restates it"]);

    let merged = scratch.snapshot();
    scratch.edit("proofgraph.lock", "it restates it", "other words");
    assert_ne!(scratch.compare(&base, &[]).report.base.unwrap().digest, gate.digest);
    assert!(scratch.compare(&merged, &[]).report.base.unwrap().approval.is_lacking());
}

#[test]
fn a_late_verdict_counts_only_if_nothing_that_bears_on_it_has_changed() {
    let changes: [fn(&mut Scratch); 5] = [
        |it| it.edit("items/lem-a.md", "n^2 + 1", "n^2 + 2"),
        |it| it.edit("items/lem-a.md", "[step 1.1]", "[F1]"),
        |it| it.edit("items/def-z.md", "holds", "fails"),
        |it| *it.claim("lem-a#2.1") = claim("0 < n ^ 2 + 1"),
        |it| {
            let verdict = Verdict::Reject("in another tab".to_owned());
            let ruling = Ruling { name: "lem-a#2.1".to_owned(), seen: None, verdict };
            record_rulings(&it.check(), &REQUEST.signoff, &[ruling]).unwrap();
        },
    ];
    for (at, change) in changes.into_iter().enumerate() {
        let mut scratch = doubted();
        let seen = scratch.seen("lem-a", "2.1");
        change(&mut scratch);
        let lock = scratch.read("proofgraph.lock");
        let refusal = scratch.accept_seen("lem-a#2.1", &seen, "meant").unwrap_err().message;
        assert!(refusal.contains("changed since it was shown"), "{at}: {refusal}");
        assert_eq!(scratch.read("proofgraph.lock"), lock, "{at}");
    }

    let scratch = doubted();
    let seen = scratch.seen("lem-a", "2.1");
    assert!(scratch.accept_seen("lem-a#1.1", &seen, "meant").is_err(), "it saw another pairing");
    assert!(scratch.accept_seen("lem-a#2.1", &seen, "").unwrap_err().message.contains("no answer"));
    scratch.accept_seen("def-z#statement", &scratch.seen("def-z", "statement"), "").unwrap();
    scratch.edit("items/lem-a.md", "By ", "By\n");
    scratch.accept_seen("lem-a#2.1", &seen, "meant").unwrap();
    scratch.has("def-z=defined lem-a=unreviewed lem-a#2.1=verified");
}

#[test]
fn reviews_that_come_into_the_lock_while_a_reviewer_reads_are_kept() {
    let mut scratch = Scratch::accepted(&["thm-a"]);
    let theirs = scratch.read("proofgraph.lock");
    scratch.write("proofgraph.lock", "");
    scratch.add("thm-b");
    let mut checked = scratch.check();
    checked.only = Some(checked.library.resolve("thm-b").into_iter().collect());
    let pull = || scratch.write("proofgraph.lock", &theirs);
    record(&scratch.engine(), &checked, &REQUEST, &mut Absent(&pull)).unwrap();
    drop(checked);
    scratch.has("thm-a=verified thm-b=verified");
}
