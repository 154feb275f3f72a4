//! What waits for a reviewer, in the order in which it is best read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::ItemId;
use serde::Serialize;

use crate::Inputs;
use crate::lock::STATEMENT;
use crate::review::{Pairing, Review, Reviews};

/// A sign, found with no model, that some Lean may not say what its prose says.
#[derive(Clone, Debug, Serialize)]
pub struct Doubt {
    pub code: &'static str,
    pub message: String,
}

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
/// with a doubt come first, and then those on which most depends. `clash` gives the tactic that
/// derives `False` from what a pairing assumes, if one does.
pub fn queue<'a>(
    inputs: &Inputs<'a>,
    reviews: &'a Reviews<'a>,
    clash: &dyn Fn(&Pairing) -> Option<String>,
) -> Vec<Group<'a>> {
    let &Inputs { library, graph, evidence, only, .. } = inputs;
    let in_lean =
        evidence.audits().flat_map(|(id, it)| it.uses.iter().map(move |&used| (id, used)));
    let dependents = graph.dependents(in_lean, |_| true);
    let mut groups = BTreeMap::new();
    for (item, audit) in evidence.audits().filter(|it| only.is_none_or(|only| only.contains(&it.0)))
    {
        let (mut waiting, mut first_with) = (Vec::new(), BTreeMap::new());
        for pairing in reviews.pairings(item, audit) {
            let first = *first_with
                .entry(&pairing.claim.fingerprint)
                .or_insert((pairing.part, pairing.prose));
            let twin = Some(first.0).filter(|_| first.1.fingerprint != pairing.prose.fingerprint);
            let reason = match pairing.review {
                Review::Accepted(_) => continue,
                _ if pairing.claim.is_unreadable => continue,
                Review::Rejected(entry) => Some(Reviews::rejection(entry)),
                Review::Stale(entry) => {
                    reviews.change(&pairing, entry).lines().next().map(str::to_owned)
                }
                Review::Missing => None,
            };
            waiting.push(Waiting { doubts: doubts(&pairing, twin, clash), pairing, reason });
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

/// `twin` is an earlier label with the same Lean and other words.
fn doubts(
    pairing: &Pairing,
    twin: Option<&str>,
    clash: &dyn Fn(&Pairing) -> Option<String>,
) -> Vec<Doubt> {
    let twin = twin.filter(|&twin| twin != STATEMENT);
    let found = [
        ("trivial", pairing.claim.is_trivial.then(|| "its Lean is a bare `True`".to_owned())),
        (
            "vacuous",
            clash(pairing).map(|tactic| format!("`{tactic}` derives `False` from what it assumes")),
        ),
        (
            "repeated-claim",
            twin.map(|twin| format!("its Lean is that of {twin}, whose words differ")),
        ),
    ];
    found
        .into_iter()
        .filter_map(|(code, message)| Some(Doubt { code, message: message? }))
        .collect()
}
