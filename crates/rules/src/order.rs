//! The reading order of pages, written or planned: total where a plan numbers them, and otherwise
//! the partial order of `requires`.

use std::cmp::Ordering;
use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use proofgraph_model::Library;

use crate::digraph::digraph;
use crate::graph::Graph;

/// Pages are numbered as in `library.pages`, and those that are only planned come after.
pub(crate) struct Order<'a> {
    pub ids: Vec<&'a str>,
    index: HashMap<&'a str, usize>,
    /// The place that the plan gives each page.
    places: HashMap<usize, f64>,
    planned_homes: HashMap<&'a str, usize>,
    companions: Vec<bool>,
    /// For each page, all that it requires at any depth. It is empty if no page requires any.
    required: Vec<FixedBitSet>,
}

impl<'a> Order<'a> {
    pub fn new(library: &'a Library) -> Self {
        let mut ids: Vec<_> = library.pages.iter().map(|page| page.id.as_str()).collect();
        let mut index: HashMap<_, _> = ids.iter().copied().zip(0..).collect();
        let mut companions: Vec<_> = ids.iter().map(|id| id.ends_with("-examples")).collect();
        let (mut places, mut planned_homes) = (HashMap::new(), HashMap::new());
        for planned in library.plan.iter().flat_map(|plan| &plan.pages) {
            let page = *index.entry(&planned.id).or_insert_with(|| {
                ids.push(&planned.id);
                companions.push(false);
                ids.len() - 1
            });
            companions[page] |= planned.companion;
            places.insert(page, planned.order);
            planned_homes.extend(planned.items.iter().map(|item| (item.as_str(), page)));
        }
        let mut requires = Vec::new();
        for (from, page) in library.pages.iter().enumerate() {
            let required = page.requires.iter().filter_map(|name| index.get(name.value.as_str()));
            requires.extend(required.map(|&to| (from, to)));
        }
        let required = closures(ids.len(), requires);
        Self { ids, index, places, planned_homes, companions, required }
    }

    pub fn is_known(&self) -> bool {
        !self.places.is_empty() || !self.required.is_empty()
    }

    pub fn page(&self, id: &str) -> Option<usize> {
        self.index.get(id).copied()
    }

    pub fn is_companion(&self, page: usize) -> bool {
        self.companions[page]
    }

    /// The page that lists an item or, failing that, is planned to.
    pub fn home(&self, library: &Library, graph: &Graph, name: &str) -> Option<usize> {
        let listed = library.resolve(name).and_then(|id| graph.home(id));
        listed.or_else(|| self.planned_homes.get(name).copied())
    }

    /// Gives `Less` if `a` is read before `b`, and `None` if nothing says. Pages that require each
    /// other are `Equal`.
    pub fn compare(&self, a: usize, b: usize) -> Option<Ordering> {
        if let (Some(a), Some(b)) = (self.places.get(&a), self.places.get(&b)) {
            return a.partial_cmp(b);
        }
        let requires = |a: usize, b| a == b || self.required.get(a).is_some_and(|all| all[b]);
        let (after, before) = (requires(a, b), requires(b, a));
        (after || before).then(|| after.cmp(&before))
    }
}

fn closures(pages: usize, edges: Vec<(usize, usize)>) -> Vec<FixedBitSet> {
    if edges.is_empty() {
        return Vec::new();
    }
    let graph = digraph(pages, edges);
    let mut closures = vec![FixedBitSet::new(); pages];
    // Each strongly connected component comes after all those that it reaches.
    for component in petgraph::algo::kosaraju_scc(&graph) {
        let mut closure = FixedBitSet::with_capacity(pages);
        for next in component.iter().flat_map(|&page| graph.neighbors(page)) {
            closure.insert(next.index());
            closure.union_with(&closures[next.index()]);
        }
        component.iter().for_each(|page| closures[page.index()] = closure.clone());
    }
    closures
}
