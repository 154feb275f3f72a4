//! The items that some prose links. Their words are part of what it says. A statement draws on all
//! that it links, and a proof only on definitions, since it merely cites results.
//!
//! An entry records a hash of each. An item that is reviewed beside its own Lean needs no other
//! reader: its hash may differ once it is accepted again, and its own entry records what it links.

use std::collections::{BTreeMap, HashSet, VecDeque};

use proofgraph_model::evidence::Form;
use proofgraph_model::{ItemId, Kind};

use super::{Drawn, Pairing, Reviews};
use crate::lock::{Entry, STATEMENT};
use crate::prose::Prose;

pub struct Linked<'a> {
    pub id: ItemId,
    pub name: &'a str,
    pub kind: Kind,
    /// That of its statement.
    pub prose: &'a Prose,
    /// All the facts and steps that its statement draws on.
    pub parts: Vec<Drawn<'a>>,
    /// It has Lean, and its present prose was accepted.
    pub is_reviewed: bool,
}

impl Linked<'_> {
    pub fn shown(&self) -> String {
        let text = format!("The {} `{}` says:\n\n{}", self.kind.name(), self.name, self.prose.text);
        self.parts.iter().fold(text, |text, part| text + "\n\n" + &part.shown())
    }

    fn texts(&self) -> Vec<&Prose> {
        [self.prose].into_iter().chain(self.parts.iter().map(|part| part.prose)).collect()
    }
}

/// The names that some prose leads to, with those of the `parts` that have no review. Each comes
/// with whether it is followed whatever its kind.
fn leads<'p>(prose: &'p Prose, parts: &[Drawn<'p>]) -> Vec<(&'p String, bool)> {
    let stated = prose.stated_with.iter().chain(&prose.uses).map(|name| (name, true));
    let mut leads: Vec<_> = stated.chain(prose.links.iter().map(|name| (name, false))).collect();
    for part in parts.iter().filter(|part| !part.is_reviewed) {
        let is_stated = part.is_mentioned && prose.part == STATEMENT;
        leads.extend(part.prose.links.iter().map(|name| (name, is_stated)));
    }
    leads
}

impl Reviews<'_> {
    /// The items that some prose of the item `from` leads to, the nearest first. `was_followed`
    /// names other items that are to be followed too.
    pub(super) fn linked<'r>(
        &'r self,
        from: ItemId,
        prose: &Prose,
        parts: &[Drawn],
        was_followed: impl Fn(ItemId) -> bool,
    ) -> Vec<Linked<'r>> {
        // An item's link to itself leads to a statement that has its own review.
        let mut seen = HashSet::from([from]);
        let (mut linked, mut unread) = (Vec::new(), VecDeque::from(leads(prose, parts)));
        while let Some((name, is_stated)) = unread.pop_front() {
            let Some(id) = self.library.resolve(name) else { continue };
            let (name, kind) = (self.library[id].id.as_str(), self.library[id].kind);
            if (is_stated || kind.defines() || was_followed(id)) && seen.insert(id) {
                let prose = &self.prose(id)[0];
                let parts = self.drawn_up_to(id, prose, |_| false);
                if !self.has_own_review(id) {
                    unread.extend(leads(prose, &parts));
                }
                let is_reviewed = self.is_reviewed(id);
                linked.push(Linked { id, name, kind, prose, parts, is_reviewed });
            }
        }
        linked
    }

    fn is_reviewed(&self, id: ItemId) -> bool {
        let prose = &self.prose(id)[0];
        let covers_parts = |entry: &Entry| {
            entry.is_format_1()
                || (self.compare_parts(id, (prose, &self.drawn(id, prose)), entry))
                    .is_ok_and(|awaited| awaited.is_empty())
        };
        self.has_own_review(id) && self.acceptances_of(id, prose).any(covers_parts)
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

    /// What an entry records of some items.
    pub(super) fn item_hashes(&self, linked: &[Linked]) -> BTreeMap<String, String> {
        linked.iter().map(|it| (it.name.to_owned(), self.hash(it.id, &it.texts()))).collect()
    }

    /// The `\uses` of the pairing, and of each item that it answers for, by the id of the user.
    pub(super) fn edges(&self, pairing: &Pairing) -> BTreeMap<String, Vec<String>> {
        let linked = pairing.linked.iter().filter(|it| !self.has_own_review(it.id));
        let users = linked.map(|it| (it.id, it.prose)).chain([(pairing.item, pairing.prose)]);
        let users = users.filter(|(_, prose)| !prose.uses.is_empty());
        users.map(|(id, prose)| (self.library[id].id.clone(), prose.uses.clone())).collect()
    }

    /// A node with no review of its own that the entry reached by a `\uses` which is gone. The words
    /// that needed it are still there, so it must not slip out of the review.
    fn lost_edge<'e>(&self, users: &[ItemId], entry: &'e Entry) -> Option<&'e String> {
        entry.uses.iter().find_map(|(user, used)| {
            let user = self.library.resolve(user).filter(|user| users.contains(user))?;
            used.iter().find(|name| {
                !self.library.resolve(name).is_some_and(|id| {
                    self.has_own_review(id)
                        || self.prose(user)[0].uses.contains(&self.library[id].id)
                        || self.prose(user)[0]
                            .links
                            .iter()
                            .any(|l| self.id_of(l) == self.id_of(name))
                })
            })
        })
    }

    /// Compares the items with those of an entry. It gives those that await their own reviews, or
    /// else why the pairing has to be reviewed again. `parts` are those that the entry answers for.
    pub(super) fn compare_linked(
        &self,
        &Pairing { item, prose, .. }: &Pairing,
        parts: &[Drawn],
        entry: &Entry,
    ) -> Result<Vec<ItemId>, String> {
        let recorded: BTreeMap<_, _> = (entry.definitions.iter())
            .filter_map(|(name, hash)| Some((self.library.resolve(name)?, hash)))
            .collect();
        // A definition cannot leave a proof's review by taking another kind.
        let linked = self.linked(item, prose, parts, |id| recorded.contains_key(&id));
        let unreviewed = || linked.iter().filter(|linked| !linked.is_reviewed);
        let mut names =
            unreviewed().flat_map(|it| leads(it.prose, &it.parts)).chain(leads(prose, parts));
        let is_gone = |(name, _): &(&String, bool)| {
            entry.definitions.contains_key(*name) && self.library.resolve(name).is_none()
        };
        if let Some((name, _)) = names.find(is_gone) {
            return Err(format!("{name}, which its prose links, was deleted"));
        }
        let users = linked.iter().map(|it| it.id).filter(|&id| !self.has_own_review(id));
        if let Some(name) = self.lost_edge(&Vec::from_iter(users.chain([item])), entry) {
            return Err(format!("a \\uses of {name}, which has no accepted Lean, was removed"));
        }
        let is_same = |it: &&Linked| {
            recorded.get(&it.id).is_some_and(|hash| self.had_hash(it.id, &it.texts(), hash))
        };
        let changed = unreviewed().filter(|linked| !is_same(linked));
        let wait = |&Linked { id, name, kind, .. }: &Linked| match self.has_own_review(id) {
            true => Ok(id),
            false => Err(format!("the {} {name}, which its prose links, changed", kind.name())),
        };
        changed.map(wait).collect()
    }
}
