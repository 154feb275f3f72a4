//! What the change has accepted.
//!
//! The two audits decide this, and not the two locks. A pairing that is accepted now is shown for
//! approval, unless the base had an accepted one whose entry, written afresh, would still be in force
//! for it. So neither the format of an entry nor the way in which it came into the lock matters.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use proofgraph_model::ItemId;

use super::matching::{Matching, Pair};
use super::question::FindDoubts;
use super::snapshot::{ClaimState, InForce, ItemState, LockKey};
use super::{NewAcceptance, Novelty, Reading, cover};
use crate::difference::Difference;
use crate::linked_prose::linked_prose;
use crate::lock::{STATEMENT, signed};
use crate::queue::{Waiting, queue};
use crate::review::{Pairing, Reviews};
use crate::{Inputs, Status};

/// `inputs` are those of the change. `doubts` gives the doubts about some of its items.
pub fn acceptances(matching: &Matching, inputs: &Inputs, doubts: FindDoubts) -> Vec<NewAcceptance> {
    let reviews = Reviews::new(inputs.library, inputs.lock, inputs.evidence);
    let mut found = Vec::new();
    for (name, &pair) in &matching.items {
        let Some(id) = inputs.library.resolve(name) else { continue };
        let Some(audit) = inputs.evidence.audit(id) else { continue };
        found.extend(of_item(matching, pair, &reviews, reviews.pairings(id, audit)));
    }
    let (accepted, pairings): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let doubts = doubts(&reviews, &pairings.iter().map(|it| it.item).collect());
    let keys = pairings.iter().map(|it| (it.item, it.part));
    let mut accepted: HashMap<_, _> = keys.zip(accepted).collect();
    let waiting = queue(inputs, &reviews, pairings, &doubts).into_iter().flat_map(|it| it.waiting);
    let mut found: Vec<_> = waiting
        .filter_map(|it| Some((accepted.remove(&(it.pairing.item, it.pairing.part))?, it)))
        .collect();
    found.sort_by_key(|(it, _)| it.change != Novelty::Lean);
    // The words of a linked item are part of what is approved. Each is shown once.
    let mut shown = HashSet::new();
    let complete = |(mut accepted, Waiting { pairing, doubts, .. }): (NewAcceptance, Waiting)| {
        accepted.doubts = doubts;
        if let Some(Reading { prose, .. }) = &mut accepted.new {
            *prose += &linked_prose(&pairing.linked, &mut shown);
        }
        accepted
    };
    found.into_iter().map(complete).chain(unmatched(matching)).collect()
}

/// The new acceptances of one item. Each comes with its pairing.
fn of_item<'a, 'r>(
    matching: &Matching<'a>,
    pair: Pair<'a, ItemState>,
    reviews: &Reviews,
    pairings: Vec<Pairing<'r>>,
) -> Vec<(NewAcceptance, Pairing<'r>)> {
    let Some(item) = pair.1 else { return Vec::new() };
    let mut pairings: HashMap<_, _> = pairings.into_iter().map(|it| (it.part, it)).collect();
    let mut known: HashMap<_, Vec<&InForce>> = HashMap::new();
    let judged = pair.0.iter().filter(|item| !matching.alters_unsure(&item.id));
    for old in judged.flat_map(|item| item.claims()).filter_map(|part| part.acceptance.as_ref()) {
        known.entry((&old.entry.prose, &old.entry.lean)).or_default().push(old);
    }
    // The lock follows any alias, but one that was added to an existing item renames nothing.
    let are_same = |old: &[String], new: &[String]| old.iter().map(|id| matching.now(id)).eq(new);
    // Whether a linked item kept its Lean is taken from the base, and not from the author's lock.
    let earlier = |id: &str| {
        let (old, new) = matching.items.get(id)?;
        new.filter(|item| item.statement.pairing.is_some() && !matching.alters_unsure(id))?;
        Some(&old.as_ref()?.statement.acceptance.as_ref()?.entry)
    };
    let accepted = |(old, new): Pair<'a, ClaimState>| {
        let new = new?;
        let InForce { reviewers, entry } = new.acceptance.as_ref()?;
        let pairing = pairings.remove(&*new.label)?;
        let alike = known.get(&(&entry.prose, &entry.lean)).map_or(&[][..], Vec::as_slice);
        // A definition's new Lean may be faithful, and yet give its arguments other roles. So a claim
        // that turns green on it is shown again.
        let is_redefined = |&id: &ItemId| {
            let Some(&(Some(old), Some(new))) = matching.items.get(&*matching.library[id].id)
            else {
                return false;
            };
            old.statement.fingerprint() != new.statement.fingerprint()
        };
        let turns_green = new.status.is_green()
            && old.is_some_and(|old| {
                matches!(old.status, Status::Open | Status::Conditional | Status::Assumed)
            });
        let is_settled = !(turns_green && pairing.claim.defined_by.iter().any(is_redefined));
        let has_lean =
            |old: &&&InForce| is_settled && are_same(&old.entry.refers_to, &entry.refers_to);
        let has_prose = |old: &&&InForce| {
            are_same(&old.entry.links, &entry.links)
                && reviews.covers_as_much(&pairing, &old.entry, &earlier)
        };
        let in_force = alike.iter().filter(has_lean).filter(has_prose);
        let before: HashSet<_> = in_force.flat_map(|old| &old.reviewers).collect();
        let by: Vec<_> = reviewers.iter().filter(|by| !before.contains(by)).cloned().collect();
        if by.is_empty() {
            return None;
        }
        let change = match alike.first() {
            _ if !before.is_empty() => Novelty::Reviewer,
            Some(old) => Novelty::of(!has_prose(&old), !has_lean(&old)),
            None => novelty(matching, old, new),
        };
        let was = old.map(|part| (&part.prose.wording, part.fingerprint()));
        let mut lenders = pairing.entries.iter().filter(|it| reviews.is_borrowed(pairing.item, it));
        let lender = lenders.find(|it| by.iter().any(|new| new.0 == signed(&it.by, it.reviewer)));
        let mut now = reading(new);
        let prose_change = old.and_then(|old| Difference::between(&old.markdown, &new.markdown));
        let lean_change = (old.and_then(|old| old.pairing.as_ref()).zip(new.pairing.as_ref()))
            .and_then(|(old, new)| Difference::between(&old.shown, &new.shown));
        let [prose_change, lean_change] = [prose_change, lean_change]
            .map(|change| change.filter(|it| !it.is_rewrite).map(|it| it.to_string()));
        now.prose += &pairing.shown_parts(|_| false);
        let accepted = NewAcceptance {
            item: item.id.clone(),
            part: Some(new.label.clone()),
            change,
            status: Some(new.status),
            denies: pairing.denies(matching.library),
            old: old.map(reading),
            new: Some(now),
            prose_change,
            lean_change,
            doubts: Vec::new(),
            location: matching.lookup(&item.id, &new.label).map(|found| found.0.clone()),
            statement: None,
            covered: cover(("accepted", entry, &by, was)),
            by: by.iter().map(|it| it.0.clone()).collect(),
            answers: by
                .iter()
                .flat_map(|it| &it.1)
                .map(|(code, text)| [code, text].map(String::clone))
                .collect(),
            reviewed_in: lender.map(|entry| entry.item.clone()),
        };
        Some((accepted, pairing))
    };
    matching.claims(pair).into_iter().filter_map(accepted).collect()
}

/// The new entries of the lock that accept nothing that was checked.
fn unmatched(matching: &Matching) -> impl Iterator<Item = NewAcceptance> {
    let known = matching.base.acceptances.iter().map(|(key, _)| matching.key_now(key));
    let known: BTreeSet<_> = known.collect();
    let mut reviewers: BTreeMap<LockKey, BTreeSet<String>> = BTreeMap::new();
    for (key, is_in_force) in &matching.head.acceptances {
        let is_wanted = !matching.is_narrowed || matching.items.contains_key(&*key.item);
        if is_wanted && !is_in_force && !known.contains(key) {
            let content = LockKey { by: String::new(), ..key.clone() };
            reviewers.entry(content).or_default().insert(key.by.clone());
        }
    }
    reviewers.into_iter().map(|(content, by)| NewAcceptance {
        part: None,
        change: Novelty::Unmatched,
        status: None,
        denies: false,
        old: None,
        new: None,
        prose_change: None,
        lean_change: None,
        doubts: Vec::new(),
        location: matching.lookup(&content.item, STATEMENT).map(|found| found.0.clone()),
        statement: None,
        covered: cover(("unmatched", &content, &by)),
        item: content.item,
        by: by.into_iter().collect(),
        answers: Vec::new(),
        reviewed_in: None,
    })
}

fn reading(part: &ClaimState) -> Reading {
    Reading { prose: part.markdown.clone(), lean: part.pairing.as_ref().map(|it| it.shown.clone()) }
}

fn novelty(matching: &Matching, old: Option<&ClaimState>, new: &ClaimState) -> Novelty {
    let Some(old) = old.filter(|old| old.pairing.is_some()) else { return Novelty::New };
    // A stale pairing is judged against what was last accepted, and not against itself.
    let prose = old.has_stale_prose || matching.prose_differs(old, new);
    let lean = old.has_stale_lean || old.fingerprint() != new.fingerprint();
    Novelty::of(prose, lean)
}
