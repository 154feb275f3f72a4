//! Jobs that meet in one library, and jobs that are cancelled.

use std::sync::atomic::{AtomicBool, Ordering};

use proofgraph_engine::{Effort, Engine, Progress, questions};
use proofgraph_report::Status;

use crate::support::Scratch;

/// Cancels the work as soon as anything is announced.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Progress for Impatient {
    fn announce(&self, _: &str) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn advance(&self, _: &str, _: usize, _: usize, _: &str) {}

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[test]
fn a_writer_waits_for_another_until_it_is_cancelled() {
    let (scratch, progress) = (Scratch::of(&["lem-a"]), Impatient::default());
    let _writer = scratch.engine().open().unwrap();
    let second = Engine { progress: &progress, ..scratch.engine() };
    assert_eq!(second.open().err().unwrap().message, "the work was cancelled");
}

#[test]
fn a_reader_waits_for_no_writer_and_starts_no_lean_beside_one() {
    let scratch = Scratch::of(&["thm-a", "thm-b"]);
    scratch.write("lean/Items/thm-a.lean", "");
    let (engine, effort) = (scratch.engine(), Effort::default());
    let _writer = engine.open().unwrap();
    let explanation = questions::why(&engine, "thm-a", effort).unwrap();
    assert_eq!((explanation.status, explanation.provisional), (Status::Unchecked, true));
    let agenda = questions::next(&engine, effort).unwrap();
    assert_eq!(Vec::from_iter(agenda.tasks.iter().map(|task| task.name())), ["thm-b"]);
    assert_eq!(engine.check(Effort::NO_LEAN).unwrap().report.items.len(), 2);
}
