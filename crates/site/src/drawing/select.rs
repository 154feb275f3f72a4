//! What to draw: some items, a page's landmarks, an item's neighbourhood or its steps.

use std::collections::{HashMap, HashSet};

use proofgraph_model::{ItemId, Label, Library};
use proofgraph_rules::{Graph, cited_closure};

use super::{Drawing, Edge, Node, Split};
use crate::Site;
use crate::chapters::Chapter;

/// What a flowchart shows of some items: their landmarks or, if there are none, all.
pub fn landmarks(library: &Library, mut items: Vec<ItemId>) -> Vec<ItemId> {
    if items.iter().any(|&id| library[id].landmark) {
        items.retain(|&id| library[id].landmark);
    }
    items
}

impl Site<'_> {
    /// The items, each joined to the nearest of them that it reaches through any others.
    pub fn draw_items(&self, items: &[ItemId], focus: &[ItemId]) -> Drawing {
        let (items, places) = self.places(items);
        let nearest = |&id: &ItemId| {
            let stops = |other| other != id && places.contains_key(&other);
            let onward =
                |graph, other| if stops(other) { &[][..] } else { Graph::deps(graph, other) };
            let reached = self.graph.reach(&[id], usize::MAX, onward);
            reached.iter().filter_map(|other| places.get(other).copied()).collect()
        };
        let nodes = items.iter().map(|&id| self.node(id, focus.contains(&id)));
        Drawing::new(nodes.collect(), items.iter().map(nearest).collect())
    }

    /// The chapters, with the dependencies within them and between them.
    pub(crate) fn draw_chapters(&self, chapters: &[Chapter]) -> Split {
        let all: Vec<_> = chapters.iter().flat_map(|chapter| &chapter.items).copied().collect();
        let (items, places) = self.places(&all);
        let needs = |(to, &id): (usize, &ItemId)| {
            let deps = self.graph.deps(id).iter().filter_map(|dep| places.get(dep));
            deps.map(move |&from| Edge { from, to, uncited: false })
        };
        let edges = items.iter().enumerate().flat_map(needs).collect();
        let nodes = items.iter().map(|&id| self.node(id, false)).collect();
        let groups = chapters.iter().map(|it| it.items.iter().map(|id| places[id]).collect());
        Drawing { nodes, edges, sideways: false }.split(&groups.collect::<Vec<_>>())
    }

    /// The item between the nearest things that it uses and the nearest that use it: at most
    /// `most` of each, landmarks first.
    pub(crate) fn draw_nearest(&self, id: ItemId, most: usize) -> Drawing {
        let side = |next: fn(&Graph, ItemId) -> &[ItemId]| {
            let mut near: Vec<_> = next(self.graph, id).to_vec();
            near.retain(|&other| self.shows(other));
            let further: HashSet<_> = near.iter().flat_map(|&n| next(self.graph, n)).collect();
            near.retain(|other| !further.contains(other));
            near.sort_by_key(|&other| !self.library[other].landmark);
            near.truncate(most);
            near
        };
        let (deps, users) = (side(Graph::deps), side(Graph::users));
        let mut needs = vec![(1..=deps.len()).collect()];
        needs.extend(deps.iter().map(|_| Vec::new()).chain(users.iter().map(|_| vec![0])));
        let others = deps.iter().chain(&users).map(|&other| self.node(other, false));
        let nodes = [self.node(id, true)].into_iter().chain(others).collect();
        Drawing { sideways: true, ..Drawing::new(nodes, needs) }
    }

    /// The item's facts and steps, joined as the tags cite them and as Lean uses them beyond that.
    pub fn draw_steps(&self, id: ItemId) -> Drawing {
        let report = self.shows(id).then(|| self.item_report(id));
        let parts: Vec<_> = report.iter().flat_map(|report| report.parts()).collect();
        let places: HashMap<_, _> = parts.iter().zip(0..).map(|(p, at)| (&p.label, at)).collect();
        let place = |label: &Label| places.get(label).copied();
        let nodes = parts.iter().map(|part| Node {
            item: id,
            name: part.label.to_string(),
            title: part.label.to_string(),
            kind: None,
            look: part.status.into(),
            marked: None,
            focus: false,
        });
        let needs = parts.iter().map(|part| part.cites.iter().filter_map(place).collect());
        let mut drawing =
            Drawing { sideways: true, ..Drawing::new(nodes.collect(), needs.collect()) };
        for (to, part) in parts.iter().enumerate().filter(|(_, part)| !part.uses.is_empty()) {
            let cited = cited_closure(&self.library[id], &part.label);
            let beyond = part.uses.iter().filter(|&label| !cited.contains(label));
            let beyond = beyond.filter_map(place).filter(|&from| from != to);
            drawing.edges.extend(beyond.map(|from| Edge { from, to, uncited: true }));
        }
        drawing
    }

    /// Those that are shown, each once, and the place of each among them.
    fn places(&self, items: &[ItemId]) -> (Vec<ItemId>, HashMap<ItemId, usize>) {
        let mut seen = HashSet::new();
        let items: Vec<_> =
            items.iter().copied().filter(|&id| self.shows(id) && seen.insert(id)).collect();
        let places = items.iter().copied().zip(0..).collect();
        (items, places)
    }

    fn node(&self, id: ItemId, focus: bool) -> Node {
        Node {
            item: id,
            name: self.library[id].id.clone(),
            title: self.short(id).plain.clone(),
            kind: Some(self.kind(id)),
            look: self.look(id),
            marked: self.marked(id),
            focus,
        }
    }
}
