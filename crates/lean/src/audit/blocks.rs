//! The blocks of all audited modules as one graph, with two hashes of each.

use std::collections::{BTreeMap, HashMap};

use proofgraph_audit::{Block, BlockRef, Meaning, OldMeaning};
use proofgraph_model::evidence::Fault;
use proofgraph_model::{Digest, digest};

use super::results::ModuleAudit;

pub struct Node<'a> {
    pub module: usize,
    pub block: &'a Block,
    /// What it says, whatever it and the definitions in it are called, in lock format 1.
    format_1: Digest,
    /// What an importer's replay and texts relied on: its meaning, with every name and module.
    pub identity: Digest,
}

/// A node comes after those that it uses. A reference to any other is to something unchecked.
#[derive(Default)]
pub struct Blocks<'a> {
    pub nodes: Vec<Node<'a>>,
    /// The definitions that could be instances, by the heads of their types.
    pub instances: BTreeMap<&'a str, Vec<usize>>,
    /// The blocks whose name another has too, if one of them is private.
    pub namesakes: Vec<usize>,
    index: HashMap<(&'a str, &'a str), usize>,
}

impl<'a> Blocks<'a> {
    /// `modules` are in the order of imports.
    pub fn new(modules: impl IntoIterator<Item = (usize, &'a ModuleAudit)>) -> Self {
        let mut blocks = Self::default();
        for (module, audited) in modules {
            for block in &audited.summary.blocks {
                let (format_1, identity) = blocks.hashes(audited, block);
                blocks.index.insert((&audited.name, &block.name), blocks.nodes.len());
                blocks.nodes.push(Node { module, block, format_1, identity });
            }
        }
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, &Node { block, .. }) in blocks.nodes.iter().enumerate() {
            let Some(signature) = &block.signature else { continue };
            by_name.entry(&block.shown_name).or_default().push(index);
            if let Some(instance) = &signature.instance {
                blocks.instances.entry(&instance.heads).or_default().push(index);
            }
        }
        let is_private =
            |&node: &usize| blocks.nodes[node].block.name != blocks.nodes[node].block.shown_name;
        let shared =
            by_name.into_values().filter(|nodes| nodes.len() > 1 && nodes.iter().any(is_private));
        blocks.namesakes = shared.flatten().collect();
        blocks
    }

    fn hashes(&self, audited: &ModuleAudit, block: &Block) -> (Digest, Digest) {
        let (own, format_1) = match &block.signature {
            Some(signature) => {
                (self.identity_of(&signature.meaning), Some(self.format_1(&signature.meaning)))
            }
            None => {
                let uses = block.direct_uses.uses.iter().map(|used| self.identity(used));
                (digest([audited.hash.as_str()].into_iter().chain(uses)), None)
            }
        };
        let identity = digest([own.as_str(), &audited.name, &block.name]);
        (format_1.unwrap_or_else(|| identity.clone()), identity)
    }

    pub fn find(&self, (module, name): &BlockRef) -> Option<usize> {
        self.index.get(&(module.as_str(), name.as_str())).copied()
    }

    pub fn identity(&self, reference: &BlockRef) -> &str {
        self.find(reference).map_or("", |node| self.nodes[node].identity.as_str())
    }

    /// The hash of a term as it is spelt, and of the identities of the blocks in it.
    pub fn identity_of(&self, meaning: &Meaning) -> Digest {
        let own = [&meaning.text, &meaning.spelling, &meaning.format_1.text].map(Digest::as_str);
        let uses = meaning.format_1.uses.iter().chain(&meaning.uses);
        digest(own.into_iter().chain(uses.map(|used| self.identity(used))))
    }

    /// The hash of a term and of all the project's definitions under it, in lock format 1.
    pub fn format_1(&self, meaning: &Meaning) -> Digest {
        let OldMeaning { text, uses } = &meaning.format_1;
        let of = |used| self.find(used).map_or("", |node| self.nodes[node].format_1.as_str());
        digest([text.as_str()].into_iter().chain(uses.iter().map(of)))
    }
}

/// Why the kernels do not both accept a block.
pub fn fault_of(block: &Block) -> Option<Fault> {
    let name = || block.shown_name.clone();
    let disputed = || Some(Fault::Disputed(name(), block.disputed.as_ref()?.why.clone()));
    block.rejected.clone().map(|why| Fault::Rejected(name(), why)).or_else(disputed)
}
