//! Finding the doubts about the pairings of some items.

use std::collections::BTreeSet;

use proofgraph_model::{ItemId, Result};
use proofgraph_report::doubts::Doubts;
use proofgraph_report::review::{Review, Reviews};

use crate::Checked;

/// The doubts about every pairing of these items. It may run Lean.
pub fn find(checked: &Checked, reviews: &Reviews, items: &BTreeSet<ItemId>) -> Result<Doubts> {
    let Checked { library, evidence, workspace, .. } = checked;
    let probed = workspace.probe(library, items)?;
    let mut doubts = Doubts::default();
    for (id, audit) in items.iter().filter_map(|&id| Some((id, evidence.audit(id)?))) {
        doubts.add(library, evidence, reviews, &reviews.pairings(id, audit), probed.get(&id));
    }
    Ok(doubts)
}

impl Checked<'_> {
    /// Puts into the report the doubts about each pairing that is not accepted. It may run Lean.
    pub fn with_doubts(mut self) -> Result<Self> {
        let mut report = std::mem::take(&mut self.report);
        let Checked { library, lock, evidence, .. } = &self;
        let reviews = Reviews::new(library, lock, evidence);
        let audits = evidence.audits().filter(|&(id, _)| report.item(&library[id].id).is_some());
        let pairings = audits.flat_map(|(id, audit)| reviews.pairings(id, audit));
        let pairings =
            Vec::from_iter(pairings.filter(|it| !matches!(it.review, Review::Accepted(_))));
        let doubts = find(&self, &reviews, &pairings.iter().map(|it| it.item).collect())?;
        for pairing in &pairings {
            if let Some(lean) = report.lean_mut(&library[pairing.item].id, pairing.part) {
                lean.doubts = doubts.of(pairing).to_vec();
            }
        }
        self.report = report;
        Ok(self)
    }
}
