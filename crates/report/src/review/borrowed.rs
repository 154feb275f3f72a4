//! A fact that is accepted in one item is accepted in every other that has it word for word, with
//! the same Lean in the same context. Only facts are: the words of a statement or step speak of
//! their own item. Nothing is copied, so the review lasts as long as the entry that it comes from.

use proofgraph_model::evidence::Form;
use proofgraph_model::{Digest, ItemId, fact_label};

use super::pairing::Pairing;
use super::reviews::Reviews;
use crate::lock::Entry;

impl<'a> Reviews<'a> {
    /// The entries of other items that have the words of one of this item's facts.
    pub fn lenders(&self, id: ItemId) -> impl Iterator<Item = &'a Entry> {
        let facts = self.library[id].facts.iter().filter(|_| !self.facts.is_empty());
        let prose = facts.filter_map(move |fact| self.prose_of(id, &fact.label.value));
        prose.flat_map(move |prose| self.lenders_of(id, &prose.fingerprint))
    }

    fn lenders_of(&self, id: ItemId, words: &Digest) -> impl Iterator<Item = &'a Entry> {
        let entries = self.facts.get(words).into_iter().flatten().copied();
        entries.filter(move |entry| self.is_borrowed(id, entry))
    }

    /// Whether an entry is of another item than this.
    pub fn is_borrowed(&self, id: ItemId, entry: &Entry) -> bool {
        self.library.resolve(&entry.item) != Some(id)
    }

    /// Other items' acceptances of the same prose and Lean. A rejection among them stops them all.
    pub(super) fn borrowed(&self, pairing: &Pairing) -> Vec<&'a Entry> {
        let &Pairing { item, part, prose, claim, .. } = pairing;
        // The fingerprint knows its own statement's definitions by their names alone.
        let stands_alone = fact_label(part).is_some()
            && claim.form == Form::Proved
            && claim.unshowable.is_none()
            && !claim.defined_by.contains(&item)
            && prose.mentions.is_empty();
        let lenders = self.lenders_of(item, &prose.fingerprint).filter(|_| stands_alone);
        let same: Vec<_> =
            lenders.filter(|it| self.has_prose(prose, it) && self.has_lean(pairing, it)).collect();
        if same.iter().all(|entry| entry.accepts()) { same } else { Vec::new() }
    }
}
