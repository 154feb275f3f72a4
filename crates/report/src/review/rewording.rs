//! Whether the review of a reworded item is enough for the prose that links it.
//!
//! New words there can change what that prose means, as in "under the hypotheses of" a lemma, while
//! the Lean beside it stays as it was. So the item's review is enough only where that Lean has
//! changed in step with the words, or where the item has the Lean beside which the old words were
//! first accepted. Words stay tied to that Lean, so it makes no difference in which order, or in how
//! many reviews, the two were changed.

use std::collections::HashSet;

use proofgraph_model::{Digest, ItemId, digest};

use super::pairing::{Linked, texts};
use super::reviews::Reviews;
use crate::lock::{Entry, STATEMENT};

/// How many digits are kept of the hash of what an item says.
const DIGITS: usize = 32;

/// Gives the acceptance that the statement of the item with this id had in another checkout.
pub type Earlier<'a> = &'a dyn Fn(&str) -> Option<&'a Entry>;

impl Reviews<'_> {
    /// Whether accepting the new words of `linked` settles a claim that was accepted when they had
    /// the hash `recorded`. The item's history is taken from `earlier`, or else from the lock.
    pub(super) fn spares_its_user(
        &self,
        linked: &Linked,
        recorded: &Digest,
        earlier: Option<Earlier>,
    ) -> bool {
        let &Linked { id, name, kind, prose, is_reviewed, is_named, is_in_lean, .. } = linked;
        if !is_named || kind.defines() && is_in_lean {
            return true;
        }
        let acceptances: Vec<_> = match earlier {
            Some(earlier) => return earlier(name).is_some_and(|it| self.says_as_before(id, it)),
            None if is_reviewed => self.acceptances_of(id, prose).collect(),
            None => self.statement_acceptances(id).collect(),
        };
        let has_wording =
            |entry: &Entry| entry.wordings.contains(&self.wording(id, recorded, entry));
        acceptances.into_iter().any(|entry| has_wording(entry) && self.says_as_before(id, entry))
    }

    fn statement_acceptances(&self, id: ItemId) -> impl Iterator<Item = &Entry> {
        self.entries(id).iter().copied().filter(|entry| entry.part == STATEMENT && entry.accepts())
    }

    /// Whether an item says what it did when its statement had this entry. Its Lean is the same, as
    /// far as this run knows. A result has also kept the words of its claim, because others may
    /// borrow its letters and the numbers of its clauses.
    fn says_as_before(&self, id: ItemId, entry: &Entry) -> bool {
        let (prose, audit) = (&self.prose(id)[0], self.evidence.audit(id));
        let claim = audit.and_then(|audit| audit.statement.as_ref());
        let mut mentions =
            self.pointed_at(id, prose).zip(&entry.mentions).take(prose.mentions.len());
        claim.is_none_or(|claim| self.has_claim(claim, entry))
            && (self.library[id].kind.defines()
                || self.has_prose(prose, entry)
                    && mentions.all(|(now, then)| self.had_hash(id, &[now], then)))
    }

    /// Ties the hash of an item's words to all of `entry` that [`Self::says_as_before`] compares.
    fn wording(&self, id: ItemId, hash: &Digest, entry: &Entry) -> String {
        let claim =
            [entry.prose.as_str()].into_iter().chain(entry.links.iter().map(String::as_str));
        let claim = claim.chain(entry.mentions.iter().map(Digest::as_str));
        let claim = claim.filter(|_| !self.library[id].kind.defines());
        let lean =
            [entry.lean.as_str()].into_iter().chain(entry.refers_to.iter().map(String::as_str));
        format!("{hash} {}", digest(lean.chain(claim)).short(DIGITS))
    }

    /// The `wordings` for an acceptance of the item's statement: all that the lock has, and the
    /// present one if those words are new.
    pub(super) fn wordings(&self, id: ItemId, entry: &Entry) -> Vec<String> {
        let prose = &self.prose(id)[0];
        let present = self.hash(id, &texts(prose, &self.drawn_up_to(id, prose, |_| false)));
        let known = self.statement_acceptances(id).flat_map(|old| old.wordings.iter().cloned());
        let mut wordings: Vec<_> = known.chain([self.wording(id, &present, entry)]).collect();
        let mut seen = HashSet::new();
        wordings.retain(|it| it.split_once(' ').is_some_and(|it| seen.insert(it.0.to_owned())));
        wordings
    }
}
