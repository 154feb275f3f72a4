//! Sharing the tasks of one checkout among several authors.
//!
//! An author holds one item at a time, since an item is one file. The lease is a lock on a folder in
//! the cache, so it ends with the process that has it, however that ends.

use std::collections::BTreeSet;
use std::fs::File;

use proofgraph_model::{Result, WithPath, digest};
use proofgraph_report::Status;
use proofgraph_report::agenda::Repair;
use proofgraph_report::tasks::Task;

use super::session::WarmSession;
use super::target::Target;
use crate::{Effort, Engine, questions};

#[derive(Default)]
pub struct Leases {
    held: Option<(String, File)>,
    /// The items that this author has given up.
    skipped: BTreeSet<String>,
}

pub struct Assignment {
    /// The item that the author now holds. With none, nothing is left for them.
    pub item: Option<String>,
    /// Its failures and rejections, and its ready tasks.
    pub repairs: Vec<Repair>,
    pub tasks: Vec<Task>,
    /// How many tasks and repairs all other items have, ready or not.
    pub others: usize,
}

impl Leases {
    /// Keeps the author's item while there is work on it, and then takes the first that nobody else
    /// holds. With `skip`, the author gives their item up for good.
    pub fn next(
        &mut self,
        session: &mut WarmSession,
        only: Option<String>,
        skip: bool,
    ) -> Result<Assignment> {
        self.skipped.extend(self.held.take_if(|_| skip).map(|held| held.0));
        let engine = Engine { only: Vec::from_iter(only), ..session.engine.clone() };
        let ask = || questions::next(&engine, Effort::default());
        let agenda = session.when_free(ask, |agenda| agenda.provisional)?;
        let (mut repairs, mut tasks) = (agenda.failures, agenda.tasks);
        // What is blocked is mended in another item.
        repairs.retain(|repair| repair.status != Status::Blocked);
        repairs.extend(agenda.rejected);
        let broken = repairs.iter().map(|repair| Target::new(&repair.name).item);
        let mut items = broken.chain(tasks.iter().map(|task| &*task.item));
        self.held.take_if(|held| !items.clone().any(|item| item == held.0));
        let folder = proofgraph_store::state_folder(&session.library()?.root)?.join("leases");
        while self.held.is_none()
            && let Some(item) = items.find(|item| !self.skipped.contains(*item))
        {
            let lease = folder.join(digest([item]).short(16));
            std::fs::create_dir_all(&lease).with_path("create", &lease)?;
            self.held = proofgraph_store::try_lock_dir(&lease)?.map(|it| (item.to_owned(), it));
        }
        let (item, all) =
            (self.held.as_ref().map(|held| held.0.clone()), repairs.len() + tasks.len());
        repairs.retain(|repair| Some(Target::new(&repair.name).item) == item.as_deref());
        tasks.retain(|task| Some(&task.item) == item.as_ref());
        let others = all + agenda.waiting - repairs.len() - tasks.len();
        Ok(Assignment { item, repairs, tasks, others })
    }
}
