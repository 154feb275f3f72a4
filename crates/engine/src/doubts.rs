//! Finding the doubts about the pairings of some items.

use std::collections::BTreeSet;

use proofgraph_model::{ItemId, Result};
use proofgraph_report::doubts::Doubts;
use proofgraph_report::review::Reviews;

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
