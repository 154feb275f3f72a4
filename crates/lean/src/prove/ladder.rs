//! Proving a goal with no help: taking it apart by its logic, and trying tactics on the pieces.
//!
//! A gap is given up at the first piece that nothing closes. The built-in tactics each have a budget of
//! heartbeats, so that a hopeless gap costs little, and the same on every machine.

use proofgraph_model::{Prove, Result};
use proofgraph_skeleton::sanitize_reply;

use super::rungs::{Position, Rung, Step, rungs};
use crate::warm::{Connective, Failure, Goal, Outline, Scope, WarmLean};

/// The most goals that the search for one proof looks at.
const MOST_GOALS: usize = 40;
/// The most witnesses that are tried for one `∃`.
const MOST_WITNESSES: usize = 2;

pub struct Proof {
    pub text: String,
    /// The tactic that found it, if one did so alone.
    pub tactic: Option<String>,
    /// The texts in it that close a goal.
    pub closers: Vec<String>,
}

/// The search at one gap.
pub struct Ladder<'s, 'a> {
    lean: &'s mut WarmLean<'a>,
    settings: &'s Prove,
    scope: &'s Scope,
    /// The closers of proofs that the audit has refused.
    banned: &'s [String],
    /// The last tactic that ran out of time or of heartbeats, on a goal that stayed open.
    pub timed_out: Option<String>,
    goals_seen: usize,
}

impl Proof {
    /// A tactic, and then the proofs of the goals that it leaves.
    fn after(tactic: &str, parts: Vec<Proof>) -> Self {
        let text = match &parts[..] {
            [only] => format!("{tactic}\n{}", only.text),
            [first, ..] if parts.iter().all(|it| it.text == first.text && it.tactic.is_some()) => {
                format!("{tactic} <;> {}", first.text)
            }
            _ => {
                let case = |part: &Proof| format!("\n· {}", part.text.replace('\n', "\n  "));
                format!("{tactic}{}", parts.iter().map(case).collect::<String>())
            }
        };
        Self { text, tactic: None, closers: parts.into_iter().flat_map(|it| it.closers).collect() }
    }
}

impl<'s, 'a> Ladder<'s, 'a> {
    pub fn new(
        lean: &'s mut WarmLean<'a>,
        settings: &'s Prove,
        scope: &'s Scope,
        banned: &'s [String],
    ) -> Self {
        Self { lean, settings, scope, banned, timed_out: None, goals_seen: 0 }
    }

    /// Tries the rungs in order until one closes the goal.
    pub fn climb(&mut self, goal: &Goal, rungs: Vec<Rung>) -> Result<Option<Proof>> {
        let seconds = self.settings.seconds;
        for Rung { step, heartbeats } in rungs {
            // The budgets are meant for the default time, and grow with it.
            let budget = heartbeats.map(|it| it.saturating_mul(seconds) / Prove::default().seconds);
            let goal = &goal.with_heartbeats(budget);
            let start = std::time::Instant::now();
            let (name, found) = match step {
                Step::Tactic(text) if self.banned.contains(&text) => continue,
                Step::Tactic(text) => {
                    let found = self.lean.attempt(goal, &text, seconds)?.map(|it| it.proof);
                    (text, found)
                }
                Step::Chain(start) => {
                    ("search".to_owned(), self.lean.chain(goal, self.scope, &start, seconds)?)
                }
            };
            let is_closed = matches!(found, Ok(Some(_)));
            tracing::debug!(is_closed, time = ?start.elapsed(), name, "tried");
            match found.map(|text| text.and_then(|text| sanitize_reply(&text).ok())) {
                Ok(Some(text)) if !self.banned.contains(&text) => {
                    // After `<;>`, a sequence would run once and not on each goal.
                    let is_one = !text.contains(['\n', ';']);
                    let closers = vec![text.clone()];
                    return Ok(Some(Proof { text, tactic: is_one.then_some(name), closers }));
                }
                Err(Failure::Timeout(_)) => self.timed_out = Some(name),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Proves the goal of a hole.
    pub fn prove(&mut self, goal: &Goal) -> Result<Option<Proof>> {
        self.solve(goal, Position { is_first: true, is_guess: false, has_obtained: false })
    }

    fn solve(&mut self, goal: &Goal, position: Position) -> Result<Option<Proof>> {
        self.goals_seen += 1;
        let outline = match self.goals_seen {
            ..=MOST_GOALS => self.lean.outline(goal, self.scope, self.settings.seconds)?.ok(),
            _ => None,
        };
        let Some(outline) = outline else { return Ok(None) };
        let earlier = self.timed_out.clone();
        let found = self.solve_outlined(goal, &outline, position)?;
        if found.is_some() {
            self.timed_out = earlier;
        }
        Ok(found)
    }

    fn solve_outlined(
        &mut self,
        goal: &Goal,
        outline: &Outline,
        position: Position,
    ) -> Result<Option<Proof>> {
        let rungs = match &self.settings.tactics {
            Some(_) if outline.is_compound() && !position.is_first => Vec::new(),
            Some(own) => own.iter().map(Rung::unlimited).collect(),
            None => rungs(outline, position),
        };
        if let Some(proof) = self.climb(goal, rungs)? {
            return Ok(Some(proof));
        }
        'moves: for Move { tactic, goals, position } in moves(outline, position) {
            let mut parts = Vec::new();
            for index in 0..goals {
                let part = self.solve(&goal.after(&tactic, index), position)?;
                let Some(part) = part else { continue 'moves };
                parts.push(part);
            }
            return Ok(Some(Proof::after(&tactic, parts)));
        }
        Ok(None)
    }
}

/// A tactic that takes a goal apart.
struct Move {
    tactic: String,
    /// How many goals it leaves, and where they stand.
    goals: usize,
    position: Position,
}

fn moves(outline: &Outline, position: Position) -> Vec<Move> {
    let Outline { names, clauses, witnesses, obtains, .. } = outline;
    let position = Position { is_first: false, ..position };
    let only = |tactic, goals, position| vec![Move { tactic, goals, position }];
    match outline.connective {
        Connective::Forall | Connective::Not => {
            only(format!("intro {}", names.join(" ")), 1, position)
        }
        Connective::And => {
            only(format!("refine ⟨{}⟩", vec!["?_"; *clauses].join(", ")), *clauses, position)
        }
        Connective::Iff => only("constructor".to_owned(), 2, position),
        Connective::Exists if !obtains.is_empty() && !position.has_obtained => {
            only(obtains.join("\n"), 1, Position { has_obtained: true, ..position })
        }
        // A guess under a guess would multiply the cost of a hopeless gap.
        Connective::Exists if !position.is_guess => {
            let position = Position { is_guess: true, ..position };
            let guess = |witness| only(format!("refine ⟨{witness}, ?_⟩"), 1, position);
            witnesses.iter().take(MOST_WITNESSES).flat_map(guess).collect()
        }
        _ => Vec::new(),
    }
}
