//! Doubts: signs, found with no model, that some Lean may not say what its prose says.

mod kind;

use std::collections::{BTreeMap, HashMap};

use proofgraph_model::ItemId;

use crate::lock::STATEMENT;
use crate::review::Pairing;

pub use kind::{Doubt, DoubtKind};

/// The doubts about the pairings of some items, whether or not those are accepted.
#[derive(Debug, Default)]
pub struct Doubts(HashMap<ItemId, HashMap<String, Vec<Doubt>>>);

impl Doubts {
    /// The doubts about a pairing, with the gravest first. No two are of the same kind.
    pub fn of(&self, pairing: &Pairing) -> &[Doubt] {
        let found = self.0.get(&pairing.item).and_then(|parts| parts.get(pairing.part));
        found.map_or(&[], Vec::as_slice)
    }

    /// Adds the doubts about all the pairings of one item. `clash` gives the tactic that derives
    /// `False` from what a pairing assumes, if one does.
    pub fn add(&mut self, pairings: &[Pairing], clash: &dyn Fn(&Pairing) -> Option<String>) {
        let mut first_with = BTreeMap::new();
        for pairing in pairings {
            let first = *first_with.entry(&pairing.claim.fingerprint).or_insert(pairing);
            let repeats =
                first.part != STATEMENT && first.prose.fingerprint != pairing.prose.fingerprint;
            let found = [
                pairing.claim.is_trivial.then(|| {
                    DoubtKind::Trivial.because("its Lean is a bare `True`, which says nothing")
                }),
                clash(pairing).map(|tactic| {
                    DoubtKind::Vacuous.because(format!(
                        "it is vacuous: `{tactic}` derives `False` from what it assumes"
                    ))
                }),
                repeats.then(|| {
                    DoubtKind::RepeatedClaim
                        .because(format!("its Lean is that of {}, whose words differ", first.part))
                }),
            ];
            let parts = self.0.entry(pairing.item).or_default();
            parts.insert(pairing.part.to_owned(), found.into_iter().flatten().collect());
        }
    }
}
