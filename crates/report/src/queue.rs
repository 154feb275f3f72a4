//! What waits for a reviewer, in the order in which it is best read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::ItemId;

use crate::Inputs;
use crate::doubts::{Doubt, Doubts};
use crate::review::{Pairing, Review, Reviews};

/// A pairing that is not accepted.
pub struct Waiting<'a> {
    pub pairing: Pairing<'a>,
    pub doubts: Vec<Doubt>,
    /// Why its earlier review is not in force, or why it was rejected.
    pub reason: Option<String>,
}

/// The pairings of one item that wait, in the order of its prose.
pub struct Group<'a> {
    pub item: ItemId,
    /// How many items depend on it, at any depth.
    pub dependents: usize,
    pub waiting: Vec<Waiting<'a>>,
}

/// The groups of the wanted items. A definition comes before the items that use it. Beyond that, those
/// with a doubt come first, and then those on which most depends.
pub fn queue<'a>(inputs: &Inputs<'a>, reviews: &'a Reviews<'a>, doubts: &Doubts) -> Vec<Group<'a>> {
    let &Inputs { library, graph, evidence, only, .. } = inputs;
    let in_lean =
        evidence.audits().flat_map(|(id, it)| it.uses.iter().map(move |&used| (id, used)));
    let dependents = graph.dependents(in_lean, |_| true);
    let mut groups = BTreeMap::new();
    for (item, audit) in evidence.audits().filter(|it| only.is_none_or(|only| only.contains(&it.0)))
    {
        let mut waiting = Vec::new();
        for pairing in reviews.pairings(item, audit) {
            let reason = match pairing.review {
                Review::Accepted(_) => continue,
                _ if pairing.claim.is_unreadable => continue,
                Review::Rejected(entry) => Some(Reviews::rejection(entry)),
                Review::Stale(entry) => {
                    reviews.change(&pairing, entry).lines().next().map(str::to_owned)
                }
                Review::Missing => None,
            };
            waiting.push(Waiting { doubts: doubts.of(&pairing).to_vec(), pairing, reason });
        }
        if !waiting.is_empty() {
            groups.insert(item, Group { item, dependents: dependents[item.index()], waiting });
        }
    }

    let needs = |group: &Group| -> BTreeSet<ItemId> {
        let pairings = group.waiting.iter().map(|it| &it.pairing);
        let linked = pairings.clone().flat_map(|it| &it.linked).map(|linked| linked.id);
        let in_lean = pairings.flat_map(|it| it.claim.defined_by.iter().copied());
        in_lean.chain(linked.filter(|&id| library[id].kind.defines())).collect()
    };
    let mut by_rank = Vec::from_iter(groups.keys().copied());
    by_rank.sort_by_key(|id| {
        let is_doubted = groups[id].waiting.iter().any(|it| !it.doubts.is_empty());
        Reverse((is_doubted, groups[id].dependents))
    });
    // Each group is entered once, and is put in its place when all that it needs has been.
    let (mut ordered, mut path) = (Vec::new(), Vec::<(Group, Vec<ItemId>)>::new());
    for first in by_rank {
        let mut next = Some(first);
        loop {
            if let Some(group) = next.and_then(|id| groups.remove(&id)) {
                let needed = needs(&group).into_iter().rev().collect();
                path.push((group, needed));
            }
            let Some((_, needed)) = path.last_mut() else { break };
            next = needed.pop();
            ordered.extend(path.pop_if(|_| next.is_none()).map(|done| done.0));
        }
    }
    ordered
}
