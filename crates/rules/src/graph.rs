//! Which item rests on which, where each has its home, and what a step rests on within its item.

use std::collections::{BTreeSet, HashMap, VecDeque};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use proofgraph_model::{Item, ItemId, Library};
use rayon::prelude::*;

use crate::marks::{self, Marks};

/// The `deps` that resolve, each once, and without an item's dependency on itself.
#[derive(Clone, Debug)]
pub struct Graph {
    edges: DiGraph<(), ()>,
    deps: Vec<Vec<ItemId>>,
    users: Vec<Vec<ItemId>>,
    pages: Vec<Vec<usize>>,
    marks: Vec<Marks>,
}

impl Graph {
    pub fn new(library: &Library) -> Self {
        let count = library.items().len();
        let deps: Vec<Vec<ItemId>> = (library.items().par_iter().enumerate())
            .map(|(index, item)| {
                let mut seen = BTreeSet::from([ItemId(index as u32)]);
                let resolved = item.deps.iter().filter_map(|dep| library.resolve(&dep.value));
                resolved.filter(|&dep| seen.insert(dep)).collect()
            })
            .collect();
        let mut users = vec![Vec::new(); count];
        for (id, _) in library.iter() {
            deps[id.index()].iter().for_each(|dep| users[dep.index()].push(id));
        }
        let mut pages = vec![Vec::new(); count];
        for (index, page) in library.pages.iter().enumerate() {
            library.items_on(page).for_each(|id| pages[id.index()].push(index));
        }
        pages.iter_mut().for_each(Vec::dedup);
        let pairs = deps
            .iter()
            .enumerate()
            .flat_map(|(from, deps)| deps.iter().map(move |to| (from, to.index())));
        let edges = digraph(count, pairs);
        let mut graph = Self { edges, deps, users, pages, marks: Vec::new() };
        graph.marks = marks::compute(library, &graph);
        graph
    }

    /// In the order in which they are written.
    pub fn deps(&self, id: ItemId) -> &[ItemId] {
        &self.deps[id.index()]
    }

    /// The items that have this one in their `deps`, sorted.
    pub fn users(&self, id: ItemId) -> &[ItemId] {
        &self.users[id.index()]
    }

    /// Whether `from` rests on `to` by `deps`, at any depth.
    pub fn reaches(&self, from: ItemId, to: ItemId) -> bool {
        self.deps(from).contains(&to) || self.walk(from).any(|id| id == to)
    }

    /// The index in `library.pages` of the first page that lists the item.
    pub fn home(&self, id: ItemId) -> Option<usize> {
        self.pages(id).first().copied()
    }

    /// The indices of all the pages that list the item.
    pub fn pages(&self, id: ItemId) -> &[usize] {
        &self.pages[id.index()]
    }

    pub fn marks(&self, id: ItemId) -> &Marks {
        &self.marks[id.index()]
    }

    pub(crate) fn item_count(&self) -> usize {
        self.deps.len()
    }

    /// Each dependency, as a pair of indices.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.edges.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()))
    }

    pub(crate) fn cycles(&self) -> Vec<Vec<usize>> {
        cycles(&self.edges)
    }

    fn walk(&self, from: ItemId) -> impl Iterator<Item = ItemId> {
        let nodes = Dfs::new(&self.edges, NodeIndex::new(from.index())).iter(&self.edges);
        nodes.skip(1).map(|node| ItemId(node.index() as u32))
    }
}

pub(crate) fn digraph(
    nodes: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> DiGraph<(), ()> {
    let mut graph = DiGraph::with_capacity(nodes, 0);
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.into_iter().map(|(from, to)| (from as u32, to as u32)));
    graph
}

/// One shortest cycle through the least node of each knot of the graph, with that node first.
pub(crate) fn cycles(graph: &DiGraph<(), ()>) -> Vec<Vec<usize>> {
    let knots = petgraph::algo::kosaraju_scc(graph).into_iter().filter(|knot| knot.len() > 1);
    let mut cycles: Vec<_> = knots.filter_map(|knot| shortest_cycle(graph, knot)).collect();
    cycles.sort();
    cycles
}

fn shortest_cycle(graph: &DiGraph<(), ()>, knot: Vec<NodeIndex>) -> Option<Vec<usize>> {
    let mut unseen = BTreeSet::from_iter(knot);
    let first = unseen.pop_first()?;
    let mut parents = HashMap::new();
    let mut queue = VecDeque::from([first]);
    while let Some(node) = queue.pop_front() {
        if node != first && graph.contains_edge(node, first) {
            let back = std::iter::successors(Some(node), |node| parents.get(node).copied());
            let mut cycle: Vec<_> = back.map(NodeIndex::index).collect();
            cycle.reverse();
            return Some(cycle);
        }
        for next in graph.neighbors(node).filter(|next| unseen.remove(next)) {
            parents.insert(next, node);
            queue.push_back(next);
        }
    }
    None
}

/// The labels of the facts and steps that a step reaches through tags.
pub fn cited_closure(item: &Item, label: &str) -> BTreeSet<String> {
    let steps: HashMap<_, _> =
        item.steps.iter().rev().map(|s| (s.label.value.as_str(), s)).collect();
    let mut reached = BTreeSet::new();
    let mut pending = vec![label];
    while let Some(label) = pending.pop() {
        let cited = steps.get(label).into_iter().flat_map(|step| step.cites());
        pending.extend(cited.filter(|&cited| reached.insert(cited.to_owned())));
    }
    reached
}
