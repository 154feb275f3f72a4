//! The goals at a file's holes, and trying text there.

use proofgraph_model::Result;
use proofgraph_model::evidence::{Hole, Shape};
use proofgraph_skeleton::{Filling, Place, fill, focus, holes};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::process::{Failure, Visit, WarmLean};

/// A goal of the text that is loaded.
#[derive(Clone, Debug)]
pub struct Goal {
    visit: usize,
    /// Its `sorry` stands for a term and not for a tactic.
    is_term: bool,
    /// It is a proposition, and not a type whose value is missing.
    pub is_proof: bool,
    /// The tactics that lead to it from its hole, each with the index of the goal that was followed.
    path: Vec<(String, usize)>,
    /// Replaces the file's `maxHeartbeats`.
    heartbeats: Option<u64>,
}

impl Goal {
    /// The goal at an index of those that a tactic leaves.
    pub(crate) fn after(&self, tactic: &str, index: usize) -> Self {
        let path = [&self.path[..], &[(tactic.to_owned(), index)]].concat();
        Self { path, ..*self }
    }

    pub(crate) fn with_heartbeats(&self, heartbeats: Option<u64>) -> Self {
        Self { heartbeats, ..self.clone() }
    }

    /// How a text stands in the hole that these goals came to.
    pub fn place(goals: &[Self]) -> Place {
        if goals.iter().any(|goal| goal.is_term) { Place::Term } else { Place::AsItIs }
    }
}

/// What came of tactics that did not fail.
#[derive(Debug, Default, Deserialize)]
pub struct Outcome {
    /// The goals that are left.
    pub goals: Vec<String>,
    /// If none is, the text with each search tactic replaced by what it found.
    pub proof: Option<String>,
    /// What the tactics printed.
    pub notes: Vec<String>,
}

impl WarmLean<'_> {
    /// Loads the text, and gives the goals that come to each hole. There may be none, or after `<;>`
    /// several. At the hole for a claim, the goal is to give a `Prop`.
    pub fn goals_at(&mut self, text: &str, holes: &[Hole]) -> Result<Vec<Vec<Goal>>> {
        let focused = focus(text, holes);
        self.load(&focused.text)?;
        let goals = |place: &(usize, usize)| {
            let visits = self.loaded.holes.iter().enumerate();
            let there = visits.filter(|(_, visit)| (visit.line, visit.column) == *place);
            let goal = |(visit, &Visit { is_term, is_proof, .. })| Goal {
                visit,
                is_term,
                is_proof,
                path: Vec::new(),
                heartbeats: None,
            };
            there.map(goal).collect()
        };
        Ok(focused.places.iter().map(goals).collect())
    }

    pub(super) fn ask_about<T: DeserializeOwned>(
        &mut self,
        goal: &Goal,
        question: Value,
        seconds: u64,
    ) -> Result<Result<T, Failure>> {
        let Goal { visit, path, heartbeats, .. } = goal;
        let request =
            json!({ "hole": visit, "path": path, "heartbeats": heartbeats, "question": question });
        self.ask(&json!({ "goal": request }), seconds)
    }

    /// The goal as an editor shows it.
    pub fn show(&mut self, goal: &Goal) -> Result<String> {
        let shown = self.ask_about(goal, json!("show"), self.long_seconds)?;
        Ok(shown.unwrap_or_else(|failure| format!("it cannot be shown: {}", failure.message())))
    }

    /// Runs tactics on the goal.
    pub fn attempt(
        &mut self,
        goal: &Goal,
        text: &str,
        seconds: u64,
    ) -> Result<Result<Outcome, Failure>> {
        self.ask_about(goal, json!({ "attempt": { "text": text } }), seconds)
    }

    /// Runs tactics on each of the goals at one hole.
    pub fn attempt_all(
        &mut self,
        goals: &[Goal],
        text: &str,
        seconds: u64,
    ) -> Result<Result<Outcome, Failure>> {
        let (mut all, mut proofs) = (Outcome::default(), Vec::new());
        for goal in goals {
            match self.attempt(goal, text, seconds)? {
                Ok(Outcome { goals, proof, notes }) => {
                    all.goals.extend(goals);
                    all.notes.extend(notes);
                    proofs.push(proof);
                }
                failed => return Ok(failed),
            }
        }
        all.proof = proofs.into_iter().collect::<Option<_>>().and_then(one_for_all);
        Ok(Ok(all))
    }

    /// Elaborates the text with a draft in the hole for a claim, a signature or a definition. It gives
    /// the first goal that the draft leaves to prove, if there is one.
    pub fn attempt_draft(
        &mut self,
        text: &str,
        hole: &Hole,
        draft: &str,
    ) -> Result<Result<Option<Goal>, Failure>> {
        // The file's own notation is known only once it has been elaborated.
        self.goals_at(text, std::slice::from_ref(hole))?;
        let parse = json!({ "parse": { "shape": hole.shape, "text": draft } });
        if let Err(failure) = self.ask::<()>(&parse, self.long_seconds)? {
            return Ok(Err(failure));
        }
        let (text_of_draft, author) = (draft.to_owned(), String::new());
        let filling =
            Filling { hole: hole.clone(), text: text_of_draft, place: Place::AsItIs, author };
        let filled = fill(text, &[filling]);
        let line = |text: &str, at: usize| text[..at].matches('\n').count() + 1;
        let end = filled.len() - (text.len() - hole.range.end);
        let lines = line(text, hole.anchor)..=line(&filled, end);
        let is_its_proof = |next: &Hole| {
            next.label == hole.label && next.shape == Shape::Proof && next.range.start >= end
        };
        let next = Vec::from_iter(holes(&filled).into_iter().find(is_its_proof));
        let goal = self.goals_at(&filled, &next)?.into_iter().flatten().next();
        Ok(match self.loaded.errors.iter().find(|error| lines.contains(&error.line)) {
            Some(error) => Err(Failure::Error(error.message.clone())),
            None => Ok(goal),
        })
    }
}

/// One text that does the work of each of these proofs, for a hole that several goals come to.
pub fn one_for_all(mut proofs: Vec<String>) -> Option<String> {
    proofs.sort();
    proofs.dedup();
    if proofs.len() < 2 {
        return proofs.pop();
    }
    let cases = proofs.iter().map(|proof| format!("\n| {}", proof.replace('\n', "\n  ")));
    Some(format!("solve{}", cases.collect::<String>()))
}
