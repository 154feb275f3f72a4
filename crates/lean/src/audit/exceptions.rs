//! The declarations for which `library.toml` lets Lean's kernel speak alone.

use std::collections::BTreeMap;

use proofgraph_audit::Block;

use super::Audit;
use super::blocks::Blocks;
use crate::store;

/// A declaration that only Lean's kernel accepts, although ours could read all of it.
pub struct Disagreement {
    pub module: usize,
    pub name: String,
    /// The hash of its terms, and of the statements and definitions in them. An exception names it,
    /// so that nothing but the declaration that was approved is let through.
    pub hash: String,
    pub is_excepted: bool,
}

fn hash(blocks: &Blocks, block: &Block) -> Option<String> {
    let terms = block.disputed.as_ref()?.terms.clone()?;
    let faces = block.basis.uses.iter().filter_map(|used| {
        let face = blocks.nodes[blocks.find(used)?].block.face.as_ref()?;
        Some(blocks.format_1(&face.meaning))
    });
    Some(store::digest([terms].into_iter().chain(faces))[..16].to_owned())
}

impl Audit {
    /// Finds the disagreements, and drops our kernel's objection to each that has an exception.
    pub(super) fn make_exceptions(&mut self, exceptions: &BTreeMap<String, String>) {
        let mut all = self.audited().flat_map(|(_, audited)| &audited.facts.blocks);
        if all.all(|block| block.disputed.is_none()) {
            return;
        }
        drop(all);
        let blocks = Blocks::new(self.audited());
        let mut found = Vec::new();
        for (module, audited) in self.audited() {
            for (at, block) in audited.facts.blocks.iter().enumerate() {
                let Some(hash) = hash(&blocks, block) else { continue };
                let is_excepted = exceptions.get(&block.name) == Some(&hash);
                found.push((
                    at,
                    Disagreement { module, name: block.name.clone(), hash, is_excepted },
                ));
            }
        }
        for (at, disagreement) in found {
            if let Some(Ok(audited)) = &mut self.modules[disagreement.module] {
                audited.facts.blocks[at].disputed.take_if(|_| disagreement.is_excepted);
            }
            self.disagreements.push(disagreement);
        }
    }
}
