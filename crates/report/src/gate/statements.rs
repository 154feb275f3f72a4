//! The statements and definitions that changed, and what rests on each.

use std::cmp::Reverse;
use std::collections::HashMap;

use petgraph::graphmap::DiGraphMap;

use super::ChangedStatement;
use super::matching::{Matching, Pair};
use super::snapshot::ItemState;

pub fn changed(matching: &Matching) -> Vec<ChangedStatement> {
    let changed = |&(old, new): &Pair<ItemState>| {
        let (item, old, new) = (new?, &old?.statement, &new?.statement);
        let prose = matching.prose_differs(old, new);
        let lean = old.fingerprint().zip(new.fingerprint()).is_some_and(|(a, b)| a != b);
        let item = item.id.clone();
        (prose || lean).then(|| ChangedStatement { item, prose, lean, ..Default::default() })
    };
    let mut found: Vec<_> = matching.items.values().filter_map(changed).collect();
    if found.is_empty() {
        return found;
    }
    let (mut users, mut mentions) = (DiGraphMap::new(), HashMap::<&str, Vec<String>>::new());
    for item in &matching.head.items {
        users.extend(item.deps.iter().chain(&item.definitions).map(|dep| (&**dep, &*item.id)));
        for definition in item.definitions.iter().filter(|definition| **definition != item.id) {
            mentions.entry(definition).or_default().push(item.id.clone());
        }
    }
    // A narrowed snapshot lacks most users, but the prose names them.
    let library = matching.library;
    for item in library.items().iter().filter(|item| !matching.items.contains_key(&*item.id)) {
        let deps = item.deps.iter().filter_map(|dep| library.resolve(&dep.value));
        users.extend(deps.map(|dep| (&*library[dep].id, &*item.id)));
    }
    let dependents = dependents(&users);
    for statement in &mut found {
        statement.dependents = dependents.get(&*statement.item).copied().unwrap_or(0);
        statement.mentioned_by = mentions.remove(&*statement.item).unwrap_or_default();
    }
    found.sort_by_key(|statement| Reverse(statement.dependents));
    found
}

/// How many other nodes each node reaches. A search from each would take quadratic time, so one
/// pass over the edges finds who reaches each of a word's worth of nodes.
fn dependents<'a>(users: &DiGraphMap<&'a str, ()>) -> HashMap<&'a str, usize> {
    // Each cycle is one group, and a group comes after all that it reaches.
    let groups = petgraph::algo::kosaraju_scc(users);
    let members = groups.iter().enumerate();
    let members: Vec<_> =
        members.flat_map(|(at, ids)| ids.iter().map(move |&id| (id, at))).collect();
    let group: HashMap<_, _> = members.iter().copied().collect();
    let mut edges: Vec<_> = users.all_edges().map(|(a, b, ())| (group[a], group[b])).collect();
    edges.sort_unstable();
    let mut counts = vec![0; groups.len()];
    for batch in members.chunks(u128::BITS as usize) {
        let (mut reached, first) = (vec![0_u128; groups.len()], batch[0].1);
        batch.iter().zip(0..).for_each(|(&(_, at), bit)| reached[at] |= 1 << bit);
        for &(from, to) in &edges[edges.partition_point(|edge| edge.0 < first)..] {
            reached[from] |= reached[to];
        }
        for (count, bits) in counts[first..].iter_mut().zip(&reached[first..]) {
            *count += bits.count_ones() as usize;
        }
    }
    members.into_iter().map(|(id, at)| (id, counts[at] - 1)).collect()
}

#[cfg(test)]
mod tests {
    use petgraph::visit::{Dfs, Walker};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 20, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_counts_are_those_of_a_search(edges in prop::collection::vec((0..300, 0..300), 0..500)) {
            let edges: Vec<_> = edges.iter().map(|(a, b): &(i32, i32)| (a.to_string(), b.to_string())).collect();
            let users = DiGraphMap::from_edges(edges.iter().map(|(a, b)| (&**a, &**b)));
            let counts = dependents(&users);
            for id in users.nodes() {
                prop_assert_eq!(counts[id], Dfs::new(&users, id).iter(&users).count() - 1);
            }
        }
    }
}
