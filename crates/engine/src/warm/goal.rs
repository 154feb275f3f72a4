//! `goal`: what Lean has at the holes of a statement, fact or step.

use proofgraph_lean::warm::LeanError;
use proofgraph_model::Result;
use proofgraph_model::evidence::Shape;
use serde::Serialize;

use super::session::WarmSession;
use super::target::Target;

#[derive(Serialize)]
pub struct Goals {
    pub name: String,
    pub holes: Vec<HoleGoals>,
    /// It has a proof already, and the hole is all of that proof.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_proof: bool,
    /// Lean's errors in the file, outside the proofs of other facts and steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<LeanError>,
}

#[derive(Serialize)]
pub struct HoleGoals {
    pub line: usize,
    pub takes: Shape,
    /// Each has its hypotheses, then `⊢` and the claim. There is none for a signature or a definition,
    /// or if Lean does not get there.
    pub goals: Vec<String>,
}

impl WarmSession<'_> {
    pub fn goal(&mut self, name: &str) -> Result<Goals> {
        let target = Target::new(name);
        let file = self.file(target.item)?;
        let found = target.holes(&file.text)?;
        let mut holes = Vec::new();
        for (hole, goals) in found.all.iter().zip(file.lean.goals_at(&file.text, &found.all)?) {
            let goals = goals.iter().map(|goal| file.lean.show(goal)).collect::<Result<_>>()?;
            let line = file.text[..hole.range.start].matches('\n').count() + 1;
            holes.push(HoleGoals { line, takes: hole.shape, goals });
        }
        // A `sorry` in the place of a claim is our own doing, and so is any error about it.
        let is_ours = |line| holes.iter().any(|it| it.takes == Shape::Claim && it.line == line);
        let errors = file.lean.errors().iter().filter(|it| !is_ours(it.line)).cloned().collect();
        Ok(Goals { name: target.name.to_owned(), holes, has_proof: found.is_proved, errors })
    }
}
