//! The input of the gate.

use std::collections::BTreeSet;

use proofgraph_model::ItemId;

use super::snapshot::Snapshot;
use crate::doubts::Doubts;
use crate::review::Reviews;

/// Gives the doubts about some items of the change. They order and annotate what is shown, and have
/// no say in the verdict or the digest.
pub type FindDoubts<'a> = &'a dyn Fn(&Reviews, &BTreeSet<ItemId>) -> Doubts;

/// What the comparison is asked.
pub struct Question<'a> {
    /// The name that the user gave for the base.
    pub reference: &'a str,
    /// The merge base. A branch with no commit yet has none.
    pub commit: Option<&'a str>,
    pub base: &'a Snapshot,
    pub head: &'a Snapshot,
    /// The change's files and folders that lead to something that no commit holds.
    pub strays: &'a [String],
    /// The change's Lean was not run, because there is no sandbox to run it in.
    pub lacks_sandbox: bool,
    /// The report is about some items only.
    pub is_narrowed: bool,
    /// The digests that a maintainer has approved.
    pub allowed: &'a [String],
    /// Ask for no approval.
    pub errors_only: bool,
    /// The change has been merged, so the errors that an approval excuses count as approved.
    pub is_merged: bool,
    pub doubts: FindDoubts<'a>,
}
