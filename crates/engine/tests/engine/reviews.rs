//! Several reviews of one pairing, rejections, and the order in which pairings wait.

use proofgraph_engine::accept::{Request, Summary, record};
use proofgraph_engine::review::{Ruling, Verdict, record_rulings};
use proofgraph_engine::{Engine, doubts};
use proofgraph_report::lock::Reviewer::{self, Model, Person};
use proofgraph_report::queue::queue;
use proofgraph_report::review::{Reviews, Signoff};

use crate::support::{REQUEST, Says, Scratch, claim};

fn by(by: &str, reviewer: Option<Reviewer>) -> Request<'_> {
    Request { signoff: Signoff { by, reviewer, ..REQUEST.signoff }, ..REQUEST }
}

impl Scratch {
    /// Accepts the items that are named, or all if none is.
    pub fn accept_as(&self, request: Request, only: &[&str]) -> Summary {
        let engine =
            Engine { only: only.iter().map(|&id| id.to_owned()).collect(), ..self.engine() };
        let mut checked = self.check();
        checked.only = (!only.is_empty())
            .then(|| only.iter().flat_map(|id| checked.library.resolve(id)).collect());
        record(&engine, &checked, &request, &mut Says(true)).unwrap().unwrap()
    }
}

fn with_definition() -> Scratch {
    let mut scratch = Scratch::of(&["def-z", "lem-a"]);
    let definition = scratch.check().library.resolve("def-z").unwrap();
    scratch.claim("lem-a").defined_by.insert(definition);
    scratch
}

#[test]
fn a_person_adds_to_a_model_s_review_and_counts_only_with_the_definitions() {
    let scratch = with_definition();
    scratch.write(
        "library.toml",
        "require = ['lem-a']\nrequire_reviews = { person = true, reviewers = 2 }",
    );
    let state = || {
        let report = scratch.report();
        (report.item("lem-a").unwrap().reviewed_by, report.passed)
    };
    assert_eq!(scratch.accept_as(by("a bot", Some(Model)), &[]).pairings, 5);
    assert_eq!(state(), (Some(Model), false));
    let unasked = scratch.accept_as(by("another bot", None), &[]);
    assert_eq!((unasked.pairings, unasked.by_others), (0, 5));

    assert_eq!(scratch.accept_as(by("a reader", Some(Person)), &["lem-a"]).pairings, 4);
    assert_eq!(state(), (Some(Model), false), "only a model has read the definition");
    assert_eq!(scratch.accept_as(by("a reader", Some(Person)), &[]).pairings, 1);
    assert_eq!(state(), (Some(Person), true));
    let report = scratch.report();
    assert_eq!(report.item("lem-a").unwrap().steps[0].lean.as_ref().unwrap().reviews.len(), 2);
    assert!(report.totals.to_string().contains("1 reviewed by a person"));
    assert_eq!(scratch.accept_as(Request { again: true, ..by("a reader", None) }, &[]).pairings, 0);
}

#[test]
fn one_reviewer_is_not_two() {
    let scratch = Scratch::of(&["thm-a"]);
    scratch.write("library.toml", "require = 'all'\nrequire_reviews.reviewers = 2");
    for (name, reviewer, passes) in [
        ("Ann", None, false),
        ("Ann", Some(Person), false),
        ("ann", None, false),
        ("a bot", None, true),
    ] {
        scratch.accept_as(Request { again: true, ..by(name, reviewer) }, &["thm-a"]);
        assert_eq!(scratch.report().passed, passes, "{name}");
    }
}

#[test]
fn one_step_can_be_accepted_alone() {
    let scratch = Scratch::of(&["lem-a"]);
    let parts = ["1.1", "9.9"].map(|label| ("lem-a".to_owned(), label.to_owned()));
    let accepted = scratch.accept_as(Request { parts: &parts, ..REQUEST }, &["lem-a"]);
    assert_eq!((accepted.pairings, accepted.refusals.len()), (1, 1));
    scratch.has("lem-a=unreviewed lem-a#1.1=verified lem-a#2.1=unreviewed");
}

#[test]
fn a_rejection_stands_until_the_pairing_changes_or_its_reviewer_takes_it_back() {
    let mut scratch = Scratch::accepted(&["lem-a"]);
    let reject = |scratch: &Scratch, why| {
        let verdict = Verdict::Reject(String::from(why));
        let ruling = Ruling { name: "lem-a#1.1".to_owned(), seen: None, verdict };
        let signoff = by("a reader", None).signoff;
        record_rulings(&scratch.check(), &signoff, &[ruling]).unwrap().remove(0).unwrap()
    };
    reject(&scratch, "a first thought");
    assert_eq!(reject(&scratch, "it is not strict"), "lem-a#1.1");
    let report = scratch.has("lem-a=verified lem-a#1.1=rejected");
    assert!(!report.passed && !report.items[0].complete);
    assert!(report.items[0].steps[0].reason.as_ref().unwrap().ends_with("it is not strict"));
    for (name, only) in [("a bot", &["lem-a"][..]), ("a reader", &[])] {
        assert_eq!(scratch.accept_as(by(name, None), only).refusals.len(), 1, "{name}");
    }
    scratch.accept_as(by("a reader", None), &["lem-a"]);
    scratch.has("lem-a#1.1=verified");

    reject(&scratch, "after all");
    let base = scratch.snapshot();
    scratch.edit("items/lem-a.md", "We have", "Now, we have");
    scratch.accept();
    let gate = scratch.compare(&base, &[]).report.base.unwrap();
    let doubt = gate.acceptances[0].doubts[0].to_string();
    assert!(doubt.ends_with("after all (rejected-before)"), "{doubt}");
    *scratch.claim("lem-a#1.1") = claim("0 < n ^ 2");
    scratch.has("lem-a#1.1=stale");
}

#[test]
fn a_doubted_item_comes_first_but_after_its_definitions() {
    let mut scratch = with_definition();
    scratch.add("def-b");
    let definition = scratch.check().library.resolve("def-z").unwrap();
    scratch.claim("lem-a").defined_by = [definition].into();
    *scratch.claim("lem-a#2.1") = scratch.claim("lem-a#1.1").clone();
    let checked = scratch.check();
    let reviews = Reviews::new(&checked.library, &checked.lock, &checked.evidence);
    let items = checked.evidence.items.keys().copied().collect();
    let doubts = doubts::find(&checked, &reviews, &items).unwrap();
    let pairings = checked.evidence.audits().flat_map(|(id, it)| reviews.pairings(id, it));
    let groups = queue(&checked.inputs(), &reviews, pairings.collect(), &doubts);
    let waiting = groups.iter().flat_map(|group| &group.waiting).map(|it| {
        let codes: String =
            it.doubts.iter().map(|doubt| format!(":{}", doubt.kind.code())).collect();
        it.pairing.name(&checked.library) + &codes
    });
    let expected = "def-z lem-a lem-a#F1 lem-a#1.1 lem-a#2.1:repeated-claim def-b";
    assert_eq!(Vec::from_iter(waiting).join(" "), expected);
}
