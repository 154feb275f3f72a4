//! Drawings of dependencies. `select` chooses the nodes, `layout` and `arrows` place them,
//! and `svg` and `languages` write them out. An arrow runs from what is used to what uses it.

mod arrows;
mod languages;
mod layout;
mod select;
mod svg;

use proofgraph_model::ItemId;

use crate::look::{Colours, Look};
use crate::marked::Marked;

pub(crate) use arrows::whole;
pub(crate) use layout::{Layout, Point, layers};
pub use select::landmarks;

#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    /// It runs from left to right, if that fits.
    sideways: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub item: ItemId,
    /// An item's id, or the label of a fact or step.
    pub name: String,
    /// The title as plain text.
    pub title: String,
    /// The kind of an item. A fact or step has none.
    pub kind: Option<String>,
    pub look: Look,
    /// What a blueprint's marks say of it, if Lean has said nothing.
    pub marked: Option<Marked>,
    /// The drawing is about this node.
    pub focus: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub from: usize,
    pub to: usize,
    /// Lean uses it, and the prose does not reach it.
    pub uncited: bool,
}

/// A node of a [`Split`]: the index of its part, and its index there.
type InPart = (usize, usize);

/// A drawing whose nodes are divided into groups.
pub(crate) struct Split {
    /// The drawing of each group alone.
    pub parts: Vec<Drawing>,
    /// The edges from a node of one group to a node of another.
    pub crossing: Vec<(InPart, InPart)>,
    /// The same edges as edges between the groups, without those that others imply.
    pub between: Vec<Edge>,
}

/// `needs` gives, for each node, the nodes that it uses. Edges that others imply are dropped.
fn edges(mut needs: Vec<Vec<usize>>) -> Vec<Edge> {
    reduce(&mut needs);
    let needs = needs.into_iter().enumerate();
    needs
        .flat_map(|(to, needs)| {
            needs.into_iter().map(move |from| Edge { from, to, uncited: false })
        })
        .collect()
}

impl Drawing {
    fn new(nodes: Vec<Node>, needs: Vec<Vec<usize>>) -> Self {
        Self { nodes, edges: edges(needs), sideways: false }
    }

    /// Each node has to be in one of the groups.
    pub(crate) fn split(&self, groups: &[Vec<usize>]) -> Split {
        let mut places = vec![(0, 0); self.nodes.len()];
        for (group, nodes) in groups.iter().enumerate() {
            nodes.iter().zip(0..).for_each(|(&node, at)| places[node] = (group, at));
        }
        let mut within: Vec<_> = groups.iter().map(|nodes| vec![Vec::new(); nodes.len()]).collect();
        let (mut crossing, mut between) = (Vec::new(), vec![Vec::new(); groups.len()]);
        for (from, to) in self.edges.iter().map(|edge| (places[edge.from], places[edge.to])) {
            if from.0 == to.0 {
                within[to.0][to.1].push(from.1);
            } else {
                crossing.push((from, to));
                between[to.0].push(from.0);
            }
        }
        let part = |(nodes, needs): (&Vec<usize>, _)| {
            Self::new(nodes.iter().map(|&node| self.nodes[node].clone()).collect(), needs)
        };
        Split {
            parts: groups.iter().zip(within).map(part).collect(),
            crossing,
            between: edges(between),
        }
    }
}

impl Node {
    /// The title, in at most four lines.
    fn lines(&self) -> Vec<String> {
        const MOST: usize = 4;
        let mut lines: Vec<String> =
            textwrap::wrap(&self.title, 28).into_iter().map(Into::into).collect();
        if lines.len() > MOST {
            lines.truncate(MOST);
            lines[MOST - 1].push('…');
        }
        lines
    }

    /// The kind and the status, such as "Lemma · open", and then any mark.
    fn captions(&self) -> Vec<String> {
        let word = self.look.word();
        let first = self.kind.as_ref().map_or_else(|| word.clone(), |it| format!("{it} · {word}"));
        [first].into_iter().chain(self.marked.map(|marked| marked.words().to_owned())).collect()
    }

    fn colours(&self) -> Colours {
        let own = self.look.colours();
        Colours { fill: self.marked.map_or(own.fill, Marked::fill), ..own }
    }
}

/// Removes, one at a time, each edge whose ends stay joined without it. That is the transitive
/// reduction, and it keeps what reaches what even if the library has a cycle.
fn reduce(needs: &mut [Vec<usize>]) {
    let mut visits = vec![0_usize; needs.len()];
    let mut search = 0;
    for node in 0..needs.len() {
        needs[node].retain(|&other| other != node);
        needs[node].sort_unstable();
        needs[node].dedup();
        for at in (0..needs[node].len()).rev() {
            let target = needs[node].remove(at);
            search += 1;
            let mut pending = vec![node];
            while let Some(next) = pending.pop().filter(|_| visits[target] != search) {
                let unseen =
                    |&&other: &&usize| std::mem::replace(&mut visits[other], search) != search;
                pending.extend(needs[next].iter().filter(unseen));
            }
            if visits[target] != search {
                needs[node].insert(at, target);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::reduce;

    const NODES: usize = 7;

    fn closure(needs: &[Vec<usize>]) -> [[bool; NODES]; NODES] {
        let mut reaches: [[bool; NODES]; NODES] =
            std::array::from_fn(|a| std::array::from_fn(|b| a == b || needs[a].contains(&b)));
        for (via, a, b) in
            (0..NODES.pow(3)).map(|n| (n / NODES / NODES, n / NODES % NODES, n % NODES))
        {
            reaches[a][b] |= reaches[a][via] && reaches[via][b];
        }
        reaches
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn reduction_keeps_reach_and_no_spare_edge(
            needs in prop::collection::vec(prop::collection::vec(0..NODES, 0..4), NODES)
        ) {
            let mut reduced = needs.clone();
            reduce(&mut reduced);
            prop_assert_eq!(closure(&reduced), closure(&needs));
            for node in 0..NODES {
                for at in 0..reduced[node].len() {
                    let mut fewer = reduced.clone();
                    fewer[node].remove(at);
                    prop_assert_ne!(closure(&fewer), closure(&needs));
                }
            }
        }
    }
}
