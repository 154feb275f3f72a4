//! What the comparison found. Its serialised form is `base` in the JSON report.

use std::collections::BTreeSet;

use proofgraph_model::{Code, Digest, Location};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Status;
use crate::doubts::Doubt;

/// The comparison of a change with its base.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Gate {
    #[serde(rename = "ref")]
    pub reference: String,
    /// The merge base. A branch with no commit yet has none.
    pub commit: Option<String>,
    /// A hash of the losses, acceptances, settings and excusable errors, if there are any.
    #[schemars(regex(pattern = "^[0-9a-f]{40}$"))]
    pub digest: Option<Digest>,
    pub approval: Approval,
    /// Those that drag others down come first.
    pub losses: Vec<Loss>,
    /// Those whose Lean alone changed come first. Beyond that, they are in the order of `review`.
    pub acceptances: Vec<NewAcceptance>,
    pub settings: Vec<Setting>,
    /// The new errors that an approval excuses. `errors_new` does not count them.
    pub excusable: Vec<Excusable>,
    /// The items with a failing status that they did not have at the base, sorted.
    pub newly_failing: Vec<String>,
    pub errors_new: usize,
    pub errors_inherited: usize,
    pub errors_fixed: usize,
    /// The positions in the report's diagnostics of those that the base had too.
    pub inherited: BTreeSet<usize>,
    pub gains: Vec<Gain>,
    /// The statements that changed, those with the most dependents first.
    pub statements: Vec<ChangedStatement>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Approval {
    #[default]
    NotNeeded,
    Needed,
    /// Some digest was approved, and it is not this one.
    Void,
    Given,
    /// The run was told to ask for none.
    Waived,
}

impl Approval {
    pub fn is_lacking(self) -> bool {
        matches!(self, Self::Needed | Self::Void)
    }
}

/// An item that lost a green status, its own or a fact's or step's, or is no longer complete.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Loss {
    pub item: String,
    pub title: String,
    pub was: Status,
    /// It has none if it was deleted.
    pub now: Option<Status>,
    /// The base did not show it to be green, but it may have been.
    pub possible: bool,
    pub cause: String,
    pub parts: Vec<PartLoss>,
    /// The other losses that it rests on.
    pub follows: Vec<String>,
    /// The other losses that rest on it.
    pub drags_down: Vec<String>,
    pub location: Option<Location>,
    #[serde(skip)]
    pub(super) covered: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PartLoss {
    /// Its present label, or its last if it was deleted.
    pub label: String,
    pub was: Status,
    pub now: Option<Status>,
    pub cause: Option<String>,
}

/// An entry of the lock that is new, changed, or in force for the first time.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct NewAcceptance {
    pub item: String,
    /// It is `statement` or a label, unless the entry matches nothing.
    pub part: Option<String>,
    pub change: Novelty,
    /// The reviewers that the lock names, which is no proof that they read it.
    pub by: Vec<String>,
    pub status: Option<Status>,
    /// The prose states something false, which the Lean has to deny.
    pub denies: bool,
    /// The pairing as the audit of the base found it.
    pub old: Option<Reading>,
    /// The pairing as the audit of the change found it.
    pub new: Option<Reading>,
    /// How the words of each side changed, as in `is [-even-] {+odd+}`, unless most of them did.
    pub prose_change: Option<String>,
    pub lean_change: Option<String>,
    /// The doubts that this run found.
    pub doubts: Vec<Doubt>,
    /// The code of each doubt that those reviewers answered, with the answer.
    pub answers: Vec<[String; 2]>,
    /// The other item with the same fact in which one of them read it.
    pub reviewed_in: Option<String>,
    pub location: Option<Location>,
    /// Its index among the changed statements, if it is one.
    #[serde(skip)]
    pub statement: Option<usize>,
    #[serde(skip)]
    pub(super) covered: Digest,
}

/// How an accepted pairing differs from the base's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Novelty {
    Lean,
    Prose,
    Both,
    New,
    Reviewer,
    Unmatched,
}

impl Novelty {
    /// That of a newly accepted pairing, given whether its prose and its Lean changed.
    pub(super) fn of(prose: bool, lean: bool) -> Self {
        match (prose, lean) {
            (false, true) => Self::Lean,
            (true, false) => Self::Prose,
            (true, true) => Self::Both,
            (false, false) => Self::New,
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Lean => "its Lean changed and its prose did not",
            Self::Prose => "its prose changed and its Lean did not",
            Self::Both => "its prose and its Lean changed",
            Self::New => "newly accepted",
            Self::Reviewer => "unchanged, with another reviewer or answer",
            Self::Unmatched => "an entry that matches no Lean checked in this run",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Reading {
    pub prose: String,
    /// The Lean as our printer writes it, with what is in scope and the definitions in it.
    pub lean: Option<String>,
}

/// A weaker policy, or a change to what Lean is built with.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Setting {
    pub file: String,
    pub change: String,
    /// The change as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    #[serde(skip)]
    pub(super) covered: Digest,
}

/// An erratum, or a stamp that is kept through a change of a few words.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Excusable {
    pub code: Code,
    pub item: String,
    pub message: String,
    /// Its position in the report's diagnostics.
    pub position: usize,
    #[serde(skip)]
    pub(super) covered: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Gain {
    pub item: String,
    pub title: String,
    /// It had none if the item is new.
    pub was: Option<Status>,
    pub now: Status,
    /// It is complete, and was not.
    pub completed: bool,
    /// The facts and steps that are green, and were not.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct ChangedStatement {
    pub item: String,
    pub prose: bool,
    pub lean: bool,
    /// How many items rest on it, at any depth, in the prose or in Lean.
    pub dependents: usize,
    /// The items whose Lean statement, facts or steps have it in them, and so change with it.
    pub mentioned_by: Vec<String>,
}

/// The hash of one thing that an approval covers.
pub(super) fn cover(value: impl Serialize) -> Digest {
    proofgraph_model::digest([serde_json::to_vec(&value).expect("it is plain data")])
}
