//! Sharing the tasks of one checkout among several authors.
//!
//! An author holds one item at a time, since an item is one file. The lease is a lock on a folder in
//! the cache, so it ends with the process that has it, however that ends.

use std::collections::BTreeSet;
use std::fs::File;

use proofgraph_model::{Result, WithPath, digest};
use proofgraph_report::agenda::Agenda;
use proofgraph_report::tasks::Task;

use crate::{Effort, Engine, questions};

#[derive(Default)]
pub struct Leases {
    held: Option<(String, File)>,
    /// The items that this author has given up.
    skipped: BTreeSet<String>,
}

pub struct Assignment {
    /// The ready tasks of the item that the author now holds. With none, nothing is left for them.
    pub tasks: Vec<Task>,
    /// The ready tasks of all other items, and all else that `next` says.
    pub rest: Agenda,
}

impl Leases {
    /// Keeps the author's item while it has a task, and then takes the first that nobody else holds.
    /// With `skip`, the author gives their item up for good.
    pub fn next(&mut self, engine: &Engine, skip: bool) -> Result<Assignment> {
        self.skipped.extend(self.held.take_if(|_| skip).map(|held| held.0));
        let mut rest =
            engine.when_free(|| questions::next(engine, Effort::default()), |it| it.provisional)?;
        self.held.take_if(|held| !rest.tasks.iter().any(|task| task.item == held.0));
        let root = engine.open_for(Effort::NO_LEAN)?.library.root;
        let folder = proofgraph_store::state_folder(&root)?.join("leases");
        for task in rest.tasks.iter().filter(|task| !self.skipped.contains(&task.item)) {
            if self.held.is_some() {
                break;
            }
            let lease = folder.join(digest([&task.item]).short(16));
            std::fs::create_dir_all(&lease).with_path("create", &lease)?;
            self.held = proofgraph_store::try_lock_dir(&lease)?.map(|it| (task.item.clone(), it));
        }
        let is_held = |task: &mut Task| self.held.as_ref().is_some_and(|held| held.0 == task.item);
        Ok(Assignment { tasks: rest.tasks.extract_if(.., is_held).collect(), rest })
    }
}

impl Engine<'_> {
    /// Asks a question that never waits, and asks again after other jobs until the answer is firm.
    pub fn when_free<T>(
        &self,
        ask: impl Fn() -> Result<T>,
        is_provisional: impl Fn(&T) -> bool,
    ) -> Result<T> {
        loop {
            drop(self.open()?);
            let answer = ask()?;
            if !is_provisional(&answer) {
                return Ok(answer);
            }
        }
    }
}
