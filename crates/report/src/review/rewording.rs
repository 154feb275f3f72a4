//! Whether the review of a reworded item is enough for the prose that links it.
//!
//! New words there can change what that prose means, as in "under the hypotheses of" a lemma, while
//! the Lean beside it stays as it was. So the item's review is enough only where that Lean has
//! changed in step with the words, or where the item still has the same Lean.

use proofgraph_model::ItemId;
use proofgraph_model::evidence::Claim;

use super::linked::texts;
use super::{Linked, Reviews};
use crate::lock::{Entry, STATEMENT};

/// How many wordings of an item its entry remembers.
const MOST_WORDINGS: usize = 8;

/// Gives the acceptance that the statement of the item with this id had in another checkout.
pub type Earlier<'a> = &'a dyn Fn(&str) -> Option<&'a Entry>;

impl Reviews<'_> {
    /// Whether accepting the new words of `linked` settles a claim that was accepted when they had
    /// the hash `recorded`. The item's history is taken from `earlier`, or else from the lock.
    pub(super) fn spares_its_user(
        &self,
        linked: &Linked,
        claim: &Claim,
        recorded: &String,
        earlier: Option<Earlier>,
    ) -> bool {
        let &Linked { id, name, kind, prose, is_reviewed, is_named, .. } = linked;
        if !is_named || kind.defines() && claim.defined_by.contains(&id) {
            return true;
        }
        let acceptances: Vec<_> = match earlier {
            Some(earlier) => earlier(name).into_iter().collect(),
            None if is_reviewed => self.acceptances_of(id, prose).collect(),
            None => self.entries(id).iter().copied().filter(|e| e.part == STATEMENT).collect(),
        };
        acceptances.iter().any(|it| it.wordings.contains(recorded) && self.says_as_before(id, it))
    }

    /// The hash by which other entries know the item's prose.
    fn present_wording(&self, id: ItemId) -> String {
        let prose = &self.prose(id)[0];
        self.hash(id, &texts(prose, &self.drawn_up_to(id, prose, |_| false)))
    }

    /// Whether an item says what it did when its statement had this entry. Either all its words are
    /// the same, or its Lean is, as far as this run knows. A result has to keep the words of its
    /// claim even then, because others may borrow its letters and the numbers of its clauses.
    fn says_as_before(&self, id: ItemId, entry: &Entry) -> bool {
        if entry.wordings.last() == Some(&self.present_wording(id)) {
            return true;
        }
        let (prose, audit) = (&self.prose(id)[0], self.evidence.audit(id));
        let claim = audit.and_then(|audit| audit.statement.as_ref());
        let mut mentions =
            self.pointed_at(id, prose).zip(&entry.mentions).take(prose.mentions.len());
        claim.is_none_or(|claim| self.has_claim(claim, entry))
            && (self.library[id].kind.defines()
                || self.has_prose(prose, entry)
                    && mentions.all(|(now, then)| self.had_hash(id, &[now], then)))
    }

    /// The `wordings` of an acceptance of the item's statement that takes the place of `old`.
    pub(super) fn wordings(&self, id: ItemId, old: Option<&Entry>) -> Vec<String> {
        let present = self.present_wording(id);
        let kept = old.filter(|old| self.says_as_before(id, old)).map(|old| &old.wordings);
        let mut wordings: Vec<_> = kept.into_iter().flatten().cloned().collect();
        wordings.retain(|hash| *hash != present);
        wordings.push(present);
        wordings.split_off(wordings.len().saturating_sub(MOST_WORDINGS))
    }
}
