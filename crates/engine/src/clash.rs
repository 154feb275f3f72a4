//! Whether the assumptions of a pairing contradict each other, where the prose does not mean them to.

use proofgraph_lean::Vacuous;
use proofgraph_model::Item;
use proofgraph_report::lock::STATEMENT;

/// The tactic with which the probe derived `False` from what a part of the item assumes.
pub fn clash<'v>(item: &Item, part: &str, probed: &'v [Vacuous]) -> Option<&'v str> {
    let label = if part == STATEMENT { "" } else { part };
    let is_own = |id: &str| id == item.id || item.aliases.iter().any(|alias| alias.value == id);
    let found = probed.iter().find(|found| is_own(&found.id) && found.label == label)?;
    (part == STATEMENT || !may_be_absurd(item, label)).then_some(&found.tactic)
}

/// Whether the prose means this step to stand under assumptions that cannot hold: in a proof by
/// contradiction, in a refutation, or as the empty base of an induction.
fn may_be_absurd(item: &Item, label: &str) -> bool {
    item.states_falsehood
        || item.proof_strategy.as_ref().is_some_and(|strategy| strategy.value == "contradiction")
        || item.steps.iter().any(|step| {
            step.has_tag("assume-contra") || step.label.value == label && step.has_tag("base")
        })
}
