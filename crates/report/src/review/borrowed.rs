//! A fact that is reviewed in one item is reviewed in every other that has it word for word, with
//! the same Lean in the same context. Only facts that stand alone are: the words of a statement or
//! step speak of their own item. Nothing is copied, so the review lasts as long as its entry does.

use proofgraph_model::evidence::Form;
use proofgraph_model::{Digest, ItemId, fact_label};

use super::pairing::Pairing;
use super::reviews::Reviews;
use crate::lock::Entry;
use crate::prose::means_the_same;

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

    /// Whether another item with Lean has the words of this item's entry, and no acceptance of them.
    pub(super) fn may_be_lent(&self, id: ItemId, entry: &Entry) -> bool {
        let needs = |&other: &ItemId| {
            let is_own = |own: &&Entry| own.accepts() && own.prose == entry.prose;
            other != id
                && self.prose(other).iter().any(|prose| prose.fingerprint == entry.prose)
                && !self.entries(other).iter().any(is_own)
        };
        fact_label(&entry.part).is_some() && self.evidence.items.keys().any(needs)
    }

    /// Whether an entry is of another item than this.
    pub fn is_borrowed(&self, id: ItemId, entry: &Entry) -> bool {
        self.library.resolve(&entry.item) != Some(id)
    }

    /// Other items' reviews of the same prose and Lean, whatever their verdicts.
    pub(super) fn borrowed(&self, pairing: &Pairing) -> Vec<&'a Entry> {
        let &Pairing { item, part, prose, claim, .. } = pairing;
        // The fingerprint knows its own statement's definitions by their names alone.
        let stands_alone = fact_label(part).is_some()
            && claim.form == Form::Proved
            && claim.unshowable.is_none()
            && !claim.defined_by.contains(&item)
            && prose.mentions.is_empty();
        let lenders = self.lenders_of(item, &prose.fingerprint).filter(|_| stands_alone);
        let same = lenders.filter(|it| self.has_prose(prose, it) && self.has_lean(pairing, it));
        let own = &self.library[item];
        let fact = own.facts.iter().find(|fact| fact.label.value == part);
        let is_alike = |entry: &&Entry| {
            let lender = self.library.resolve(&entry.item).map(|id| &self.library[id]);
            fact.zip(lender)
                .is_some_and(|(fact, it)| means_the_same(&fact.text.markdown, [own, it]))
        };
        same.filter(is_alike).collect()
    }
}
