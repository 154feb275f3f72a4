//! The declarations for which `library.toml` lets Lean's kernel speak alone.

use std::collections::BTreeMap;

use proofgraph_audit::Block;
use proofgraph_model::{Digest, digest};

use super::blocks::Blocks;
use super::results::{Disagreement, ProjectAudit};

fn hash(blocks: &Blocks, block: &Block) -> Option<Digest> {
    let terms = block.disputed.as_ref()?.terms.clone()?;
    let signatures = block.direct_uses.uses.iter().filter_map(|used| {
        let signature = blocks.nodes[blocks.find(used)?].block.signature.as_ref()?;
        Some(blocks.format_1(&signature.meaning))
    });
    Some(digest([terms].into_iter().chain(signatures)).short(16))
}

/// Finds the disagreements, and drops our kernel's objection to each that has an exception.
pub fn make_exceptions(audit: &mut ProjectAudit, exceptions: &BTreeMap<String, String>) {
    let mut all = audit.audited().flat_map(|(_, audited)| &audited.summary.blocks);
    if all.all(|block| block.disputed.is_none()) {
        return;
    }
    drop(all);
    let blocks = Blocks::new(audit.audited());
    let mut found = Vec::new();
    for (module, audited) in audit.audited() {
        for (at, block) in audited.summary.blocks.iter().enumerate() {
            let Some(hash) = hash(&blocks, block) else { continue };
            let is_excepted =
                exceptions.get(&block.name).is_some_and(|given| given == hash.as_str());
            found.push((at, Disagreement { module, name: block.name.clone(), hash, is_excepted }));
        }
    }
    for (at, disagreement) in found {
        if let Some(Ok(audited)) = &mut audit.modules[disagreement.module] {
            audited.summary.blocks[at].disputed.take_if(|_| disagreement.is_excepted);
        }
        audit.disagreements.push(disagreement);
    }
}
