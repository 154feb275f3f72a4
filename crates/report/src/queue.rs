//! What waits for a reviewer, in the order in which it is best read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use proofgraph_model::ItemId;

use crate::Inputs;
use crate::doubts::{Doubt, Doubts};
use crate::linked_prose::linked_prose;
use crate::prose::Prose;
use crate::review::{Pairing, Review, Reviews, Seen};

/// A pairing that a reviewer is asked about.
pub struct Waiting<'a> {
    pub pairing: Pairing<'a>,
    pub doubts: Vec<Doubt>,
    /// Why its earlier review is not in force, or why it was rejected.
    pub reason: Option<String>,
    pub seen: Seen,
}

/// The pairings of one item that wait, in the order of its prose.
pub struct Group<'a> {
    pub item: ItemId,
    /// How many items depend on it, at any depth.
    pub dependents: usize,
    /// The item's statement, which the words of its facts and steps take for granted.
    pub statement: &'a Prose,
    pub waiting: Vec<Waiting<'a>>,
}

impl<'a> Waiting<'a> {
    pub fn new(pairing: Pairing<'a>, reviews: &Reviews, doubts: &Doubts) -> Self {
        let reason = match pairing.review {
            Review::Rejected(entry) => Some(Reviews::rejection(entry)),
            Review::Stale(entry) => {
                reviews.change(&pairing, entry).lines().next().map(str::to_owned)
            }
            Review::Accepted(_) | Review::Missing => None,
        };
        let mended =
            reviews.earlier_rejections(&pairing).find(|it| !reviews.has_lean(&pairing, it));
        let mended =
            mended.map(|it| format!("its Lean has changed since {}", Reviews::rejection(it)));
        let reason =
            reason.into_iter().chain(mended).reduce(|first, second| first + "; " + &second);
        let doubts = doubts.of(&pairing).to_vec();
        Self { seen: reviews.seen(&pairing, &doubts), pairing, doubts, reason }
    }

    /// All the prose that its reviewer answers for, so that it can be read alone.
    pub fn whole_prose(&self) -> String {
        let Self { pairing, .. } = self;
        pairing.prose.text.clone()
            + &pairing.shown_parts(|_| false)
            + &linked_prose(&pairing.linked, &mut HashSet::new())
    }
}

/// Groups some pairings by item. A definition comes before the items that use it. Beyond that, those
/// with a doubt come first, and then those on which most depends.
pub fn queue<'a>(
    inputs: &Inputs,
    reviews: &'a Reviews,
    pairings: Vec<Pairing<'a>>,
    doubts: &Doubts,
) -> Vec<Group<'a>> {
    let &Inputs { library, graph, evidence, .. } = inputs;
    let in_lean =
        evidence.audits().flat_map(|(id, it)| it.uses.iter().map(move |&used| (id, used)));
    let dependents = graph.dependents(in_lean, |_| true);
    let mut groups = BTreeMap::new();
    for pairing in pairings {
        let (item, waiting) = (pairing.item, Vec::new());
        let (dependents, statement) = (dependents[item.index()], &reviews.prose(item)[0]);
        let group = Group { item, dependents, statement, waiting };
        groups.entry(item).or_insert(group).waiting.push(Waiting::new(pairing, reviews, doubts));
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
