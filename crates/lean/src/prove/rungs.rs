//! The built-in tactics: which are worth trying on a goal, in what order, and for how long.
//!
//! One that the file does not import is a syntax error, and costs nothing.

use crate::warm::{Connective, Outline, Start};

pub enum Step {
    Tactic(String),
    Chain(Start),
}

pub struct Rung {
    pub step: Step,
    /// In the units of `maxHeartbeats`. With none, the file's own limit holds.
    pub heartbeats: Option<u64>,
}

impl Rung {
    pub fn unlimited(text: impl Into<String>) -> Self {
        Self { step: Step::Tactic(text.into()), heartbeats: None }
    }

    fn tactic(text: impl Into<String>, heartbeats: u64) -> Self {
        Self { step: Step::Tactic(text.into()), heartbeats: Some(heartbeats) }
    }

    fn chain(start: Start, heartbeats: u64) -> Self {
        Self { step: Step::Chain(start), heartbeats: Some(heartbeats) }
    }
}

/// Where a goal stands in the search.
#[derive(Clone, Copy)]
pub struct Position {
    /// It is the hole's own goal.
    pub is_first: bool,
    /// It follows a guess at a witness, and so may well be false.
    pub is_guess: bool,
    /// The elements that the hypotheses promise have been brought in.
    pub has_obtained: bool,
}

/// A tactic with a list of names, if there are any.
fn with(tactic: &str, names: &[String]) -> String {
    if names.is_empty() { tactic.to_owned() } else { format!("{tactic} [{}]", names.join(", ")) }
}

/// The rungs for a goal, in order.
pub fn rungs(outline: &Outline, Position { is_first, is_guess, .. }: Position) -> Vec<Rung> {
    let Outline { connective, definitions, theorems, .. } = outline;
    let has = |names: &[&str]| outline.constants.iter().any(|name| names.contains(&&**name));
    let is = |kinds: &[Connective]| !outline.is_folded && kinds.contains(connective);
    // A compound goal is tried whole only at the start, where that gives the shortest proof.
    let is_leaf = !outline.is_compound();
    let is_tried = is_leaf || is_first;
    let is_sure = is_leaf && !is_guess;
    let is_atom = is_sure && (outline.is_folded || !is(&[Connective::Exists, Connective::Iff]));
    let is_closed = is_tried && !outline.has_variables;
    let (is_equation, is_order) = (is(&[Connective::Equation]), is(&[Connective::Order]));
    let is_arithmetic = is_sure && (is_equation || is_order || has(&["False"]));
    let divides = has(&["HDiv.hDiv", "Inv.inv"]);
    let is_core_rat = is_sure && has(&["Rat"]) && !has(&["Rat.cast"]);
    let unfolding = with("grind", definitions);
    let known: String = theorems.iter().map(|name| format!("have := @{name}\n")).collect();
    let depth = if is_first { 3 } else { 2 };
    let rungs = [
        (is_tried, Rung::chain(Start::Clauses { depth }, 1500)),
        (is_tried, Rung::tactic("omega", 1000)),
        (is_closed, Rung::tactic("decide", 1000)),
        (is_sure, Rung::chain(Start::Lemma, 3000)),
        (is(&[Connective::Order, Connective::Not]), Rung::tactic("positivity", 1000)),
        (is_first && !definitions.is_empty(), Rung::tactic("grind", 4000)),
        (is_leaf, Rung::tactic(&unfolding, if is_guess { 2500 } else { 5000 })),
        (is_first && !is_leaf && definitions.is_empty(), Rung::tactic("grind", 4000)),
        (is_first && !is_atom, Rung::tactic("simp_all", 1500)),
        (is_sure && is_order, Rung::chain(Start::Deferring { tactic: "linarith" }, 4000)),
        (is_atom, Rung::tactic(with("simp_all", definitions), 1000)),
        (is_closed && is_sure, Rung::tactic("norm_num", 2000)),
        (is_closed && !is_guess, Rung::tactic("decide +kernel", 20000)),
        (is_sure && is_equation, Rung::tactic("ring", 2000)),
        (is_arithmetic, Rung::tactic("nlinarith", 10000)),
        (is_arithmetic && divides && is_equation, Rung::tactic("field_simp; ring", 4000)),
        (is_arithmetic && divides, Rung::tactic("field_simp at *; nlinarith", 8000)),
        (is_sure && !theorems.is_empty(), Rung::tactic(known + &unfolding, 4000)),
        (is_sure && has(&["Rat.abs"]), Rung::tactic("grind [Rat.abs]", 8000)),
        (is_core_rat, Rung::tactic(QUOTIENTS, 8000)),
        (is_core_rat, Rung::tactic(SIGNS, 8000)),
    ];
    rungs.into_iter().filter(|rung| rung.0).map(|rung| rung.1).collect()
}

/// Without Mathlib, these two stand in for `field_simp` and `positivity` on the rationals.
const QUOTIENTS: &str = "simp_all [← Rat.not_lt, Rat.lt_div_iff, Rat.div_lt_iff] <;> grind";
const SIGNS: &str = "open Lean.Grind in\n  \
    grind [!OrderedRing.mul_pos_iff, !Field.IsOrdered.inv_pos_iff, !Rat.natCast_nonneg]";
