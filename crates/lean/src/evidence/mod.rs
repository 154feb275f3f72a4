//! Joins the modules' summaries over the whole graph into each item's evidence. The types are the
//! model's, and statuses are decided from them elsewhere.

mod assemble;
mod claims;
mod fingerprint;
mod format_1;
mod graph;
mod items;
mod kernels;
mod shown;

pub(crate) use items::EvidenceInputs;
