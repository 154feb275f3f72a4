//! The hash by which an entry knows prose other than its own, with what that prose's links and
//! labels lead to. Stored locks depend on it.

use std::collections::HashSet;

use proofgraph_model::{Digest, ItemId, digest};

use super::reviews::Reviews;
use crate::prose::Prose;

/// The most ways of naming the links by their aliases that are tried.
const MOST_NAMINGS: usize = 1024;

impl Reviews<'_> {
    /// The hash of some texts of one item.
    pub(super) fn hash(&self, id: ItemId, texts: &[&Prose]) -> Digest {
        self.hash_with(id, texts, &self.targets(texts))
    }

    /// That hash, and then those that the texts had before their links' targets were renamed.
    pub(super) fn hashes(&self, id: ItemId, texts: &[&Prose]) -> Vec<Digest> {
        let ids = self.targets(texts);
        let mut seen = HashSet::new();
        let targets = ids.iter().filter_map(|id| self.library.resolve(id));
        let mut namings = vec![ids.clone()];
        for target in targets.filter(|&id| seen.insert(id)).map(|id| &self.library[id]) {
            let before = namings.len();
            for alias in target.aliases.iter().filter(|alias| self.id_of(&alias.value) == target.id)
            {
                for at in 0..before.min(MOST_NAMINGS.saturating_sub(namings.len())) {
                    let rename =
                        |&name: &_| if name == target.id { alias.value.as_str() } else { name };
                    namings.push(namings[at].iter().map(rename).collect());
                }
            }
        }
        namings.into_iter().map(|names| self.hash_with(id, texts, &names)).collect()
    }

    pub(super) fn had_hash(&self, id: ItemId, texts: &[&Prose], recorded: &Digest) -> bool {
        self.hash(id, texts) == *recorded || self.hashes(id, texts).contains(recorded)
    }

    fn targets<'t>(&'t self, texts: &[&'t Prose]) -> Vec<&'t str> {
        texts.iter().flat_map(|prose| &prose.links).map(|name| self.id_of(name)).collect()
    }

    /// A fingerprint fixes how many labels and links its text has, so the list reads in one way.
    fn hash_with(&self, id: ItemId, texts: &[&Prose], targets: &[&str]) -> Digest {
        let words = texts.iter().flat_map(|&prose| {
            let mentioned = prose.mentions.iter().filter_map(|label| self.prose_of(id, label));
            [prose].into_iter().chain(mentioned).map(|prose| prose.fingerprint.as_str())
        });
        digest(words.chain(targets.iter().copied())).short(32)
    }
}
