//! Joins the audit's facts over the whole graph into each item's evidence. The types are the
//! model's, and statuses are decided from them elsewhere.

mod claims;
mod fingerprint;
mod format_1;
mod graph;
mod items;
mod kernels;
mod shown;

pub(crate) use proofgraph_model::evidence::*;

pub(crate) use items::Gathered;
use proofgraph_audit::Block;

/// Why the kernels do not both accept a block.
fn fault_of(block: &Block) -> Option<Fault> {
    let name = || block.shown_name.clone();
    let disputed = || Some(Fault::Disputed(name(), block.disputed.as_ref()?.why.clone()));
    block.rejected.clone().map(|why| Fault::Rejected(name(), why)).or_else(disputed)
}
