//! What the base could not judge. Lean can behave differently there, so whatever the base's lock
//! accepted and its check could not confirm may have been green.

use std::collections::HashSet;

use super::matching::Matching;
use super::snapshot::{ClaimState, ItemState};
use crate::Status;

pub struct Unjudged<'a> {
    matching: &'a Matching<'a>,
    /// The items of the base that have something unjudged, accepted or not.
    items: HashSet<&'a str>,
}

impl<'a> Unjudged<'a> {
    pub fn new(matching: &'a Matching<'a>) -> Self {
        let base = matching.base;
        let has_trouble = |item: &&ItemState| {
            item.claims().any(|part| part.status.fails_gate())
                || item.statement.has_entry
                    && !item.statement.status.is_green()
                    && base.unsure.contains_key(&item.id)
        };
        let items = base.items.iter().filter(has_trouble).map(|item| item.id.as_str()).collect();
        Self { matching, items }
    }

    /// Whether `old`, a claim of the base's `item`, may have been green and now is surely not.
    /// What is broken in the same way on both sides is no part of the change.
    pub fn may_be_lost(
        &self,
        item: &ItemState,
        old: &ClaimState,
        new: Option<&ClaimState>,
    ) -> bool {
        if old.status.is_green() || !old.has_entry || new.is_some_and(|new| new.status.is_green()) {
            return false;
        }
        // Even a `sorry` could have been there in the base alone, so no accepted Lean goes unseen.
        let is_kept = |new: &&ClaimState| {
            new.pairing.is_some() || old.pairing.is_none() || new.status.fails_gate()
        };
        let Some(new) = new.filter(is_kept) else {
            return self.matching.base.unsure.contains_key(&item.id)
                || !matches!(old.status, Status::Unstated | Status::Prose);
        };
        if self.matching.alters_unsure(&item.id) {
            return true;
        }
        let is_unjudged = match old.status {
            Status::Unchecked => true,
            Status::Rejected | Status::Disproved => false,
            Status::Conditional | Status::Unreviewed => {
                item.beneath.iter().chain([&item.id]).any(|id| self.items.contains(&**id))
            }
            status => status.fails_gate() && !new.status.fails_gate(),
        };
        let rested_on: HashSet<_> = old.rests_on.iter().map(|id| self.matching.now(id)).collect();
        let rests_on_more = new.rests_on.iter().any(|id| !rested_on.contains(&**id));
        is_unjudged && (new.status != old.status || rests_on_more)
    }
}
