//! What the change has accepted.
//!
//! The two audits decide this, and not the two locks: a pairing that is accepted now is shown for
//! approval unless the very same prose and Lean were seen to be accepted at the base. So neither
//! the format of an entry nor the way in which it came into the lock matters.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::matching::{Matching, Pair};
use super::snapshot::{ItemState, Part, Seal};
use super::{Accepted, Novelty, Reading, cover};
use crate::lock::STATEMENT;

pub fn acceptances(matching: &Matching) -> Vec<Accepted> {
    let items = matching.items.values();
    let mut found: Vec<_> = items.flat_map(|&pair| of_item(matching, pair)).collect();
    found.extend(unmatched(matching));
    found.sort_by_key(|entry| (entry.change, entry.part.as_deref() != Some(STATEMENT)));
    found
}

fn of_item<'a>(matching: &Matching<'a>, pair: Pair<'a, ItemState>) -> Vec<Accepted> {
    let Some(item) = pair.1.filter(|item| item.claims().any(Part::is_accepted)) else {
        return Vec::new();
    };
    // What a pairing says, apart from its prose: whether it is a statement, is false, and its Lean.
    let role = |item: &ItemState, part: &'a Part| {
        (part.label == STATEMENT, item.denies && part.label == STATEMENT, part.fingerprint())
    };
    let mut known: HashMap<_, BTreeSet<&String>> = HashMap::new();
    let old = pair.0.filter(|item| !matching.alters_unsure(&item.id));
    for (item, part) in old.iter().flat_map(|&item| item.claims().map(move |part| (item, part))) {
        let content = (role(item, part), matching.prose_now(&part.prose));
        known.entry(content).or_default().extend(&part.reviewers);
    }
    let accepted = |(old, new): Pair<'a, Part>| {
        let new = new?;
        let content = (role(item, new), new.prose.clone());
        let known = known.get(&content);
        let by = new.reviewers.iter().filter(|by| known.is_none_or(|known| !known.contains(by)));
        let by: Vec<_> = by.cloned().collect();
        let before = old.map(|part| (&part.prose.wording, part.fingerprint()));
        (!by.is_empty()).then(|| Accepted {
            item: item.id.clone(),
            part: Some(new.label.clone()),
            change: match known.is_some_and(|known| !known.is_empty()) {
                true => Novelty::Reviewer,
                false => novelty(matching, old, new),
            },
            status: Some(new.status),
            denies: item.denies && new.label == STATEMENT,
            old: old.map(reading),
            new: Some(reading(new)),
            location: matching.lookup(&item.id, &new.label).map(|found| found.0.clone()),
            statement: None,
            covered: cover(("accepted", &item.id, &content, &by, before)),
            by,
        })
    };
    matching.claims(pair).into_iter().filter_map(accepted).collect()
}

/// The new entries of the lock that accept nothing that was checked.
fn unmatched(matching: &Matching) -> impl Iterator<Item = Accepted> {
    let known = matching.base.entries.iter().map(|(seal, _)| matching.seal_now(seal));
    let known: BTreeSet<_> = known.collect();
    let mut reviewers: BTreeMap<Seal, BTreeSet<String>> = BTreeMap::new();
    for (seal, is_in_force) in &matching.head.entries {
        let is_wanted = !matching.is_narrowed || matching.items.contains_key(&*seal.item);
        if is_wanted && !is_in_force && !known.contains(seal) {
            let content = Seal { by: String::new(), ..seal.clone() };
            reviewers.entry(content).or_default().insert(seal.by.clone());
        }
    }
    reviewers.into_iter().map(|(content, by)| Accepted {
        part: None,
        change: Novelty::Unmatched,
        status: None,
        denies: false,
        old: None,
        new: None,
        location: matching.lookup(&content.item, STATEMENT).map(|found| found.0.clone()),
        statement: None,
        covered: cover(("unmatched", &content, &by)),
        item: content.item,
        by: by.into_iter().collect(),
    })
}

fn reading(part: &Part) -> Reading {
    Reading { prose: part.markdown.clone(), lean: part.lean.as_ref().map(|l| l.shown.clone()) }
}

fn novelty(matching: &Matching, old: Option<&Part>, new: &Part) -> Novelty {
    let Some(old) = old.filter(|old| old.lean.is_some()) else { return Novelty::New };
    // A stale pairing is judged against what was last accepted, and not against itself.
    let prose = old.drift.0 || !matching.says_the_same(&old.prose, &new.prose);
    let lean = old.drift.1 || old.fingerprint() != new.fingerprint();
    match (prose, lean) {
        (false, true) => Novelty::Lean,
        (true, false) => Novelty::Prose,
        (true, true) => Novelty::Both,
        (false, false) => Novelty::New,
    }
}
