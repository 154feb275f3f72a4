//! What `accept` records, and what it refuses.

use proofgraph_engine::accept::{Request, record};
use proofgraph_model::evidence::ItemEvidence;

use crate::support::{REQUEST, Says, Scratch, claim};

#[test]
fn a_refused_statement_takes_its_steps_along_and_spares_the_other_items() {
    let mut scratch = Scratch::of(&["lem-a", "lem-b", "thm-c", "thm-d"]);
    scratch.claim("lem-a").is_trivial = true;
    scratch.claim("lem-b#1.1").unshowable = Some("it is too long".into());
    scratch.lean.insert("thm-c".into(), ItemEvidence::Failed("a syntax error".into()));
    let accepted = scratch.accept();
    let refused = accepted.refusals.iter().filter_map(|why| why.split(':').next());
    assert_eq!(Vec::from_iter(refused), ["thm-c", "lem-a", "lem-b#1.1"]);
    assert_eq!((accepted.items, accepted.pairings), (2, 4));
    scratch.has("lem-a#2.1=unreviewed lem-b#1.1=unreviewed lem-b#2.1=verified thm-d=verified");
}

#[test]
fn a_no_and_a_dry_run_record_nothing() {
    let scratch = Scratch::of(&["lem-a"]);
    for (dry_run, agrees, pairings) in [(false, false, 0), (true, true, 4)] {
        let request = Request { dry_run, ..REQUEST };
        let accepted = record(&scratch.engine(), &scratch.check(), &request, &mut Says(agrees));
        assert_eq!(accepted.unwrap().unwrap().pairings, pairings);
        assert_eq!(scratch.read("proofgraph.lock"), "");
    }
}

#[test]
fn only_what_changed_is_accepted_again_and_a_rejection_stands() {
    let mut scratch = Scratch::accepted(&["lem-a"]);
    assert_eq!(scratch.accept().pairings, 0);
    *scratch.claim("lem-a#2.1") = claim("0 ≤ n ^ 2 + 1");
    scratch.has("lem-a#1.1=verified lem-a#2.1=stale");
    assert_eq!(scratch.accept().pairings, 1);
    scratch.edit("proofgraph.lock", "\"accepted\"", "\"rejected\"");
    assert_eq!(scratch.accept().refusals.len(), 4);
    scratch.has("lem-a=rejected lem-a#2.1=rejected");
}

#[test]
fn the_entries_of_items_that_are_gone_or_were_not_checked_are_kept() {
    let mut scratch = Scratch::accepted(&["thm-a", "thm-b"]);
    let before = scratch.read("proofgraph.lock");
    scratch.remove("thm-a");
    scratch.lean.insert("thm-b".into(), ItemEvidence::Unchecked);
    scratch.add("thm-c");
    assert_eq!(scratch.accept().pairings, 1);
    assert!(scratch.read("proofgraph.lock").starts_with(&before));
}
