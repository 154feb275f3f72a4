//! Where boxes and arrows go. Nothing else knows the layout library.

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel, RankDir};

use super::Edge;

/// Beyond this a layout in ranks is too slow to make and too large to read.
const MOST_NODES: usize = 300;
const MOST_EDGES: usize = 900;
/// A wider drawing is turned the other way, if that makes it narrower.
const COMFORTABLE_WIDTH: f64 = 1100.0;
/// Up to this many boxes that no arrow touches stay in the first rank.
const FEW_ALONE: usize = 3;
const GAP: f64 = 14.0;
const MARGIN: f64 = 4.0;

pub type Point = (f64, f64);

pub struct Layout {
    pub size: Point,
    pub sideways: bool,
    /// The width and height of each node.
    pub sizes: Vec<Point>,
    /// The centre of each node.
    pub centres: Vec<Point>,
    /// The points that each edge passes between its ends.
    pub routes: Vec<Vec<Point>>,
}

/// Whether so many boxes and arrows can be laid out in ranks.
pub fn is_small(nodes: usize, edges: usize) -> bool {
    nodes <= MOST_NODES && edges <= MOST_EDGES
}

/// The nodes in rows, such that arrows run down and few cross.
pub fn layers(nodes: usize, edges: &[Edge]) -> Vec<Vec<usize>> {
    let centres = Layout::new(&vec![(200.0, 80.0); nodes], edges, false).centres;
    let mut nodes = Vec::from_iter(0..nodes);
    nodes.sort_by_key(|&at| (centres[at].1 as i64, centres[at].0 as i64));
    nodes.chunk_by(|&a, &b| centres[a].1 as i64 == centres[b].1 as i64).map(<[_]>::to_vec).collect()
}

impl Layout {
    /// The arrows run down the page, or across it if `sideways`. The boxes of a drawing that is not
    /// [small](is_small) stand in a grid, as do those that no arrow touches.
    pub fn new(sizes: &[Point], edges: &[Edge], sideways: bool) -> Self {
        let mut layout = Self::empty(sizes, edges.len(), sideways);
        let mut is_ranked = vec![false; sizes.len()];
        edges.iter().flat_map(|edge| [edge.from, edge.to]).for_each(|at| is_ranked[at] = true);
        if is_ranked.iter().filter(|&&is_ranked| !is_ranked).count() <= FEW_ALONE {
            is_ranked.fill(true);
        }
        let (ranked, mut rest): (Vec<_>, Vec<_>) = (0..sizes.len()).partition(|&at| is_ranked[at]);
        if ranked.is_empty() || !is_small(ranked.len(), edges.len()) || !layout.rank(&ranked, edges)
        {
            rest = (0..sizes.len()).collect();
        }
        layout.add_grid(&rest);
        layout
    }

    /// Like [`Self::new`], but turned the other way if it is wide and that makes it narrower.
    pub fn narrow(sizes: &[Point], edges: &[Edge], sideways: bool) -> Self {
        let first = Self::new(sizes, edges, sideways);
        if first.size.0 <= COMFORTABLE_WIDTH {
            return first;
        }
        let turned = Self::new(sizes, edges, !sideways);
        if turned.size.0 < first.size.0 { turned } else { first }
    }

    /// The nodes in centred rows, with no routes. A row that would make it very wide is wrapped.
    pub fn in_rows(sizes: &[Point], rows: &[Vec<usize>]) -> Self {
        const ROOM: f64 = 80.0;
        let widest = sizes.iter().map(|size| 3.0 * size.0 * size.1).sum::<f64>().sqrt();
        // Each line has its width and its nodes.
        let mut lines: Vec<(f64, Vec<usize>)> = Vec::new();
        for (place, &at) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            let width = sizes[at].0 + ROOM;
            match lines.last_mut().filter(|line| place > 0 && line.0 + width <= widest) {
                Some(line) => {
                    line.0 += width;
                    line.1.push(at);
                }
                None => lines.push((width, vec![at])),
            }
        }
        let mut layout = Self::empty(sizes, 0, false);
        layout.size = (lines.iter().map(|line| line.0).fold(0.0, f64::max), ROOM / 2.0);
        for (width, nodes) in lines {
            let (mut left, top) = ((layout.size.0 - width + ROOM) / 2.0, layout.size.1);
            for at in nodes {
                layout.centres[at] = (left + sizes[at].0 / 2.0, top + sizes[at].1 / 2.0);
                layout.size.1 = layout.size.1.max(top + sizes[at].1 + ROOM);
                left += sizes[at].0 + ROOM;
            }
        }
        layout
    }

    fn empty(sizes: &[Point], edges: usize, sideways: bool) -> Self {
        let (centres, routes) = (vec![(0.0, 0.0); sizes.len()], vec![Vec::new(); edges]);
        Self { size: (0.0, 0.0), sideways, sizes: sizes.to_vec(), centres, routes }
    }

    /// Places these nodes, which include the ends of every edge, and says whether it could.
    fn rank(&mut self, nodes: &[usize], edges: &[Edge]) -> bool {
        let names: Vec<_> = (0..self.sizes.len()).map(|at| format!("n{at}")).collect();
        let mut graph = Graph::new(GraphOptions { multigraph: true, ..Default::default() });
        graph.set_graph(GraphLabel {
            rankdir: if self.sideways { RankDir::LR } else { RankDir::TB },
            nodesep: GAP,
            edgesep: 10.0,
            ranksep: if self.sideways { 56.0 } else { 40.0 },
            marginx: MARGIN,
            marginy: MARGIN,
            ..GraphLabel::default()
        });
        for &at in nodes {
            let (width, height) = self.sizes[at];
            graph.set_node(&names[at], NodeLabel { width, height, ..NodeLabel::default() });
        }
        for edge in edges {
            let label = EdgeLabel { weight: 1.0, ..EdgeLabel::default() };
            graph.set_edge_with_label(&names[edge.from], &names[edge.to], label);
        }
        if dugong::layout(&mut graph).is_err() {
            return false;
        }
        for &at in nodes {
            let centre = graph.node(&names[at]).and_then(|node| node.x.zip(node.y));
            self.centres[at] = centre.unwrap_or_default();
        }
        let routes = edges.iter().map(|edge| {
            let label = graph.edge(&names[edge.from], &names[edge.to], None);
            let points = label.map_or(&[][..], |label| &label.points);
            let between = points.get(1..points.len().saturating_sub(1)).unwrap_or_default();
            // Every other point is where a label would go; the rest keep clear of boxes.
            between.iter().skip(1).step_by(2).map(|point| (point.x, point.y)).collect()
        });
        self.routes = routes.collect();
        let larger =
            |size: Point, point: &Point| (size.0.max(point.0 + MARGIN), size.1.max(point.1));
        let size = (graph.graph().width.max(0.0), graph.graph().height.max(0.0));
        self.size = self.routes.iter().flatten().fold(size, larger);
        true
    }

    /// Places these nodes in rows under all that is placed already.
    fn add_grid(&mut self, nodes: &[usize]) {
        let sizes = nodes.iter().map(|&at| self.sizes[at]);
        let Some(largest) = sizes.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else { return };
        let cell = (largest.0 + GAP, largest.1 + GAP);
        let square = (nodes.len() as f64 * cell.1 / cell.0).sqrt().ceil();
        let columns = (self.size.0 / cell.0).max(square).min(nodes.len() as f64) as usize;
        let width = self.size.0.max(columns as f64 * cell.0);
        let left = (width - columns as f64 * cell.0) / 2.0;
        let top = if self.size.1 > 0.0 { self.size.1 + GAP } else { 0.0 };
        for (place, &at) in nodes.iter().enumerate() {
            let (column, row) = ((place % columns) as f64, (place / columns) as f64);
            self.centres[at] = (left + (column + 0.5) * cell.0, top + (row + 0.5) * cell.1);
        }
        self.size = (width, top + nodes.len().div_ceil(columns) as f64 * cell.1);
    }
}
