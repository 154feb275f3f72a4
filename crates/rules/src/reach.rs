//! What an item rests on and what rests on it, at any depth.

use petgraph::algo::kosaraju_scc;
use proofgraph_model::ItemId;

use crate::graph::{Graph, digraph};

impl Graph {
    /// Everything that `next` leads to from `starts` in one to `most_moves` moves, nearest first.
    pub fn reach<'a>(
        &'a self,
        starts: &[ItemId],
        most_moves: usize,
        next: impl Fn(&'a Self, ItemId) -> &'a [ItemId],
    ) -> Vec<ItemId> {
        let mut is_seen = vec![false; self.item_count()];
        let (mut reached, mut edge) = (Vec::new(), starts.to_vec());
        for _ in 0..most_moves {
            let further = edge.iter().flat_map(|&id| next(self, id)).copied();
            edge =
                further.filter(|id| !std::mem::replace(&mut is_seen[id.index()], true)).collect();
            if edge.is_empty() {
                break;
            }
            reached.extend(&edge);
        }
        reached
    }

    /// For each item, how many other items that `is_counted` rest on it. `more` are pairs of a user
    /// and what it uses, beyond the `deps`.
    pub fn dependents(
        &self,
        more: impl IntoIterator<Item = (ItemId, ItemId)>,
        is_counted: impl Fn(ItemId) -> bool,
    ) -> Vec<usize> {
        let more = more.into_iter().map(|(user, used)| (user.index(), used.index()));
        let edges = self.edges().chain(more).map(|(user, used)| (used, user));
        count_reached(self.item_count(), edges, |node| is_counted(ItemId(node as u32)))
    }
}

/// For each node, how many other counted nodes it reaches. A search from each would be slow on a
/// large library, so one pass over the edges finds who reaches each of 128 nodes.
fn count_reached(
    nodes: usize,
    edges: impl Iterator<Item = (usize, usize)>,
    is_counted: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let graph = digraph(nodes, edges);
    // Each cycle is one group, and a group comes after all that it reaches.
    let groups = kosaraju_scc(&graph);
    let (mut group, mut counted) = (vec![0; nodes], Vec::new());
    for (at, members) in groups.iter().enumerate() {
        for node in members {
            group[node.index()] = at;
            counted.extend(is_counted(node.index()).then_some(at));
        }
    }
    let edges = graph.raw_edges().iter();
    let mut edges: Vec<_> =
        edges.map(|edge| (group[edge.source().index()], group[edge.target().index()])).collect();
    edges.sort_unstable();
    let mut counts = vec![0; groups.len()];
    for batch in counted.chunks(u128::BITS as usize) {
        let (mut reached, first) = (vec![0_u128; groups.len()], batch[0]);
        batch.iter().zip(0..).for_each(|(&at, bit)| reached[at] |= 1 << bit);
        for &(from, to) in &edges[edges.partition_point(|edge| edge.0 < first)..] {
            reached[from] |= reached[to];
        }
        for (count, bits) in counts[first..].iter_mut().zip(&reached[first..]) {
            *count += bits.count_ones() as usize;
        }
    }
    (0..nodes).map(|node| counts[group[node]] - usize::from(is_counted(node))).collect()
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
        fn the_counts_are_those_of_a_search(edges in prop::collection::vec((0..300_usize, 0..300_usize), 0..500)) {
            let (graph, is_counted) = (digraph(300, edges.clone()), |node| node % 7 != 0);
            let counts = count_reached(300, edges.into_iter(), is_counted);
            for node in graph.node_indices() {
                let others = Dfs::new(&graph, node).iter(&graph).skip(1);
                prop_assert_eq!(counts[node.index()], others.filter(|it| is_counted(it.index())).count());
            }
        }
    }
}
