//! What `prove` asks about a goal, beside running tactics on it.

use proofgraph_model::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::goals::Goal;
use super::process::{Failure, WarmLean};

/// The modules that bear on one gap.
#[derive(Serialize)]
pub struct Scope {
    /// The project's own, whose definitions may be unfolded.
    pub own: Vec<String>,
    /// Those of the items that the gap's prose links to.
    pub linked: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Connective {
    Forall,
    And,
    Iff,
    Exists,
    Or,
    Not,
    Equation,
    Order,
    Other,
}

/// What tactics are chosen by. `Warm/Outline.lean` says what each field holds.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub connective: Connective,
    pub is_folded: bool,
    pub names: Vec<String>,
    pub clauses: usize,
    pub witnesses: Vec<String>,
    pub obtains: Vec<String>,
    pub constants: Vec<String>,
    pub has_variables: bool,
    pub definitions: Vec<String>,
    pub theorems: Vec<String>,
}

impl Outline {
    /// Whether it is written as a `∀` or a conjunction, which loses nothing by being taken apart.
    pub fn is_compound(&self) -> bool {
        !self.is_folded && matches!(self.connective, Connective::Forall | Connective::And)
    }
}

/// Where the search by chaining begins.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    /// With hypotheses and linked theorems, up to this many under one another.
    Clauses { depth: usize },
    /// With a lemma of the file or of its imports.
    Lemma,
    /// With either, leaving to this tactic the inequalities that it assumes.
    Deferring { tactic: &'static str },
}

#[derive(Deserialize)]
pub struct Counterexample {
    /// Each variable with its value.
    pub values: Vec<(String, String)>,
    /// `¬ ∀ variables, hypotheses → claim`, if Lean reads that back.
    pub denial: Option<String>,
}

impl WarmLean<'_> {
    pub fn outline(
        &mut self,
        goal: &Goal,
        scope: &Scope,
        seconds: u64,
    ) -> Result<Result<Outline, Failure>> {
        self.ask_about(goal, json!({ "outline": { "scope": scope } }), seconds)
    }

    /// A tactic that proves the goal by applying clauses of hypotheses and theorems to one another.
    pub fn chain(
        &mut self,
        goal: &Goal,
        scope: &Scope,
        start: &Start,
        seconds: u64,
    ) -> Result<Result<Option<String>, Failure>> {
        let question = json!({ "chain": { "scope": scope, "start": start } });
        self.ask_about(goal, question, seconds)
    }

    /// Values under which the goal's hypotheses hold and its claim does not. `facts` are the hypotheses
    /// that hold whatever the variables are.
    pub fn counterexample(
        &mut self,
        goal: &Goal,
        facts: &[&str],
        seconds: u64,
    ) -> Result<Option<Counterexample>> {
        let question = json!({ "counterexample": { "facts": facts } });
        Ok(self.ask_about(goal, question, seconds)?.ok().flatten())
    }
}
