//! The work on one hole.

use proofgraph_lean::prove::Attempt;
use proofgraph_model::evidence::Hole;
use proofgraph_report::tasks::Task;

pub struct Job {
    pub task: Task,
    pub hole: Hole,
    /// What has not worked, in order.
    pub attempts: Vec<Attempt>,
    /// Why the author has nothing more to propose.
    pub given_up: Option<String>,
    pub end: End,
}

pub enum End {
    Open,
    /// This text passed the audit.
    Filled(String),
    /// These values are a counterexample.
    Refuted(String),
}

impl Job {
    pub(super) fn new(task: Task) -> Option<Self> {
        let hole = task.hole.as_ref()?.hole.clone();
        Some(Self { task, hole, attempts: Vec::new(), given_up: None, end: End::Open })
    }

    pub(super) fn is_live(&self) -> bool {
        matches!(self.end, End::Open) && self.given_up.is_none()
    }
}
