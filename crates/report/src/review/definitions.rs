//! The definitions that some prose links. Their words are part of what it says.
//!
//! An entry records a hash of each. A definition that is reviewed beside its own Lean needs no other
//! reader: its hash may differ once it is accepted again, and its own entry records what it links.

use std::collections::{BTreeMap, HashSet};

use proofgraph_lean::{Form, digest};
use proofgraph_model::ItemId;

use super::{Pairing, Reviews};
use crate::lock::{Entry, STATEMENT};
use crate::prose::Prose;

/// The most ways of naming a definition's links by their aliases that are tried.
const MOST_NAMINGS: usize = 1024;

pub struct Linked<'a> {
    pub id: ItemId,
    pub name: &'a str,
    /// That of its statement.
    pub prose: &'a Prose,
    /// It has Lean, and its present prose was accepted.
    pub is_reviewed: bool,
}

impl Linked<'_> {
    pub fn shown(&self) -> String {
        format!("The definition `{}` says:\n\n{}", self.name, self.prose.text)
    }
}

fn hash(prose: &Prose, links: &[&str]) -> String {
    digest([prose.fingerprint.as_str()].iter().chain(links))[..32].to_owned()
}

impl Reviews<'_> {
    /// The definitions that the prose of the item `from` leads to, the nearest first.
    /// `was_definition` names other items that are to be followed too.
    pub(super) fn linked<'r>(
        &'r self,
        from: ItemId,
        prose: &'r Prose,
        was_definition: impl Fn(ItemId) -> bool,
    ) -> Vec<Linked<'r>> {
        // An item's link to itself leads to a statement that has its own review.
        let mut seen = HashSet::from([from]);
        let (mut linked, mut unread) = (Vec::new(), std::collections::VecDeque::from([prose]));
        while let Some(prose) = unread.pop_front() {
            for id in prose.links.iter().filter_map(|name| self.library.resolve(name)) {
                if (self.library[id].kind.defines() || was_definition(id)) && seen.insert(id) {
                    let (prose, is_reviewed) = (&self.prose(id)[0], self.is_reviewed(id));
                    linked.push(Linked { id, name: &self.library[id].id, prose, is_reviewed });
                    unread.extend((!self.has_own_review(id)).then_some(prose));
                }
            }
        }
        linked
    }

    fn is_reviewed(&self, id: ItemId) -> bool {
        let prose = &self.prose(id)[0];
        let covers = |entry: &&Entry| {
            entry.accepts()
                && self.has_prose(prose, entry)
                && !(entry.is_format_1() && prose.format_1.hid.is_some())
        };
        self.has_own_review(id) && self.entries(id).iter().any(covers)
    }

    /// Whether the item is one that is reviewed beside Lean of its own, as far as this run knows.
    fn has_own_review(&self, id: ItemId) -> bool {
        let is_stated = self.evidence.audit(id).is_none_or(|audit| {
            audit.statement.as_ref().is_some_and(|claim| claim.form != Form::Placeholder)
        });
        self.evidence.items.contains_key(&id)
            && is_stated
            && self.entries(id).iter().any(|entry| entry.part == STATEMENT && entry.accepts())
    }

    /// What an entry records of some definitions.
    pub(super) fn hashes(&self, linked: &[Linked]) -> BTreeMap<String, String> {
        let record = |linked: &Linked| {
            let links: Vec<_> = linked.prose.links.iter().map(|name| self.id_of(name)).collect();
            (linked.name.to_owned(), hash(linked.prose, &links))
        };
        linked.iter().map(record).collect()
    }

    /// Whether this is the prose that had the hash, before or after its links' targets were renamed.
    fn had_hash(&self, prose: &Prose, recorded: &str) -> bool {
        let ids: Vec<_> = prose.links.iter().map(|name| self.id_of(name)).collect();
        if hash(prose, &ids) == recorded {
            return true;
        }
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
        namings.iter().any(|names| hash(prose, names) == recorded)
    }

    /// Compares the definitions with those of an entry. It gives those that await their own
    /// reviews, or else why the pairing has to be reviewed again.
    pub(super) fn compare_definitions(
        &self,
        pairing: &Pairing,
        entry: &Entry,
    ) -> Result<Vec<ItemId>, String> {
        let recorded: BTreeMap<_, _> = (entry.definitions.iter())
            .filter_map(|(name, hash)| Some((self.library.resolve(name)?, hash)))
            .collect();
        let linked = self.linked(pairing.item, pairing.prose, |id| recorded.contains_key(&id));
        let unreviewed = || linked.iter().filter(|linked| !linked.is_reviewed);
        let links = unreviewed().map(|linked| linked.prose).chain([pairing.prose]);
        let is_gone = |name: &&String| {
            entry.definitions.contains_key(*name) && self.library.resolve(name).is_none()
        };
        if let Some(name) = links.flat_map(|prose| &prose.links).find(is_gone) {
            return Err(format!("the definition {name}, which its prose links, was deleted"));
        }
        let is_same = |linked: &&Linked| {
            recorded.get(&linked.id).is_some_and(|hash| self.had_hash(linked.prose, hash))
        };
        let changed = unreviewed().filter(|linked| !is_same(linked));
        let wait = |&Linked { id, name, .. }: &Linked| match self.has_own_review(id) {
            true => Ok(id),
            false => Err(format!("the definition {name}, which its prose links, changed")),
        };
        changed.map(wait).collect()
    }
}
