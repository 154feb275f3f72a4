//! A fact that is accepted in one item, and stands word for word in another.

use proofgraph_engine::accept::Request;
use proofgraph_engine::review::{Ruling, Verdict, record_rulings};
use proofgraph_model::evidence::Form;
use proofgraph_report::lock::Reviewer;
use proofgraph_report::review::Signoff;

use crate::support::{REQUEST, Scratch, claim};

/// `lem-b` is a copy of the accepted `lem-a`. Their fact links a definition with no Lean.
fn twins() -> Scratch {
    let mut scratch = Scratch::of(&["def-z", "lem-a"]);
    scratch.lean.remove("def-z");
    let link = |scratch: &Scratch, file| scratch.edit(file, "Squares", "[[def-z|Squares]]");
    link(&scratch, "items/lem-a.md");
    scratch.accept();
    scratch.add("lem-b");
    link(&scratch, "items/lem-b.md");
    scratch
}

#[test]
fn only_the_fact_is_not_asked_again_and_the_report_says_where_it_was_read() {
    let scratch = twins();
    let report = scratch.has("lem-b=unreviewed lem-b#F1=verified lem-b#1.1=unreviewed");
    let lean = report.item("lem-b").unwrap().facts[0].lean.as_ref().unwrap();
    assert_eq!(lean.accepted_by().unwrap(), "a test, 2027-01-01, in lem-a");
    assert_eq!(scratch.accept().pairings, 3);
    assert!(scratch.report().item("lem-b").unwrap().complete);
}

#[test]
fn any_difference_in_words_or_context_asks_again() {
    let changes: [fn(&mut Scratch); 8] = [
        |it| {
            it.edit("items/lem-a.md", "not negative", "at least $n$");
            it.lean.retain(|id, _| id == "lem-a");
            it.accept();
            it.add("lem-b");
            it.edit(
                "items/lem-b.md",
                "Squares are not negative",
                "[[def-z|Squares]] are at least $n$",
            );
        },
        |it| it.edit("items/lem-b.md", "not negative", "positive"),
        |it| *it.claim("lem-b#F1") = claim("∀ x, 0 < x ^ 2"),
        |it| it.edit("items/def-z.md", "holds", "fails"),
        |it| {
            it.add("def-y");
            it.edit("items/lem-b.md", "def-z", "def-y");
        },
        |it| it.claim("lem-b#F1").form = Form::Assumed,
        |it| {
            let own = it.check().library.resolve("lem-b").unwrap();
            it.claim("lem-b#F1").defined_by.insert(own);
        },
        |it| it.remove("lem-a"),
    ];
    for change in changes {
        let mut scratch = twins();
        change(&mut scratch);
        scratch.has("lem-b#F1=unreviewed");
    }
}

#[test]
fn the_gate_shows_a_fact_that_is_green_by_another_item_s_review() {
    let mut scratch = twins();
    scratch.remove("lem-b");
    let base = scratch.snapshot();
    let gate = twins().compare(&base, &[]).report.base.unwrap();
    let accepted = gate.acceptances.iter().map(|it| (it.item.as_str(), it.part.as_deref()));
    assert_eq!(Vec::from_iter(accepted), [("lem-b", Some("F1"))]);
}

#[test]
fn a_rejection_holds_in_every_item_and_can_be_taken_back_in_any() {
    let scratch = twins();
    let verdict = Verdict::Reject("it is not so".to_owned());
    let ruling = Ruling { name: "lem-b#F1".to_owned(), seen: None, verdict };
    let person = Signoff { by: "Ann", reviewer: Some(Reviewer::Person), ..REQUEST.signoff };
    record_rulings(&scratch.check(), &person, &[ruling]).unwrap();
    for (by, reviewer, status) in [
        ("Bo", None, "rejected"),
        ("Ann", Some(Reviewer::Model), "rejected"),
        ("ann", None, "verified"),
    ] {
        let request = Request { signoff: Signoff { by, reviewer, ..person }, ..REQUEST };
        scratch.accept_as(request, &["lem-a"]);
        scratch.has(&format!("lem-a#F1={status} lem-b#F1={status}"));
    }
}

#[test]
fn a_review_that_is_borrowed_outlasts_a_rewording_in_its_own_item() {
    let scratch = twins();
    scratch.edit("items/lem-a.md", "not negative", "never negative");
    scratch.accept_as(REQUEST, &["lem-a"]);
    scratch.has("lem-a=verified lem-a#F1=verified lem-b#F1=verified");
}
