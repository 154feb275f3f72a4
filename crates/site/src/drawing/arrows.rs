//! The path of each arrow of a layout, in SVG's language.

use super::Edge;
use super::layout::{Layout, Point};

const ARROW: f64 = 7.0;

pub fn whole(length: f64) -> i64 {
    length.round() as i64
}

impl Layout {
    /// `edges` are those that were laid out.
    pub fn arrows(&self, edges: &[Edge]) -> Vec<String> {
        let ranks = rank_depths(self);
        edges
            .iter()
            .zip(&self.routes)
            .map(|(edge, route)| arrow(edge, route, self, &ranks))
            .collect()
    }
}

/// An arrow that goes straight from the foot of one box to the top of another, whatever is between.
pub fn direct(from: Point, to: Point) -> String {
    let bend = ((to.1 - from.1).abs() / 2.0).max(40.0);
    let [x, y, end, tip] = [from.0, from.1, to.0, to.1].map(whole);
    let [leave, enter] = [from.1 + bend, to.1 - bend].map(whole);
    format!("M{x} {y}C{x} {leave} {end} {enter} {end} {tip}m-3 -6l3 6l3 -6")
}

/// A point as (across, along) the direction of the arrows, and back.
fn turned(layout: &Layout, point: Point) -> Point {
    if layout.sideways { (point.1, point.0) } else { point }
}

/// The middle of each row of boxes, and half the depth of its deepest.
fn rank_depths(layout: &Layout) -> Vec<(f64, f64)> {
    let mut ranks: Vec<(f64, f64)> = Vec::new();
    for (&centre, &size) in layout.centres.iter().zip(&layout.sizes) {
        let (along, half) = (turned(layout, centre).1, turned(layout, size).1 / 2.0);
        match ranks.iter_mut().find(|rank| (rank.0 - along).abs() < 1.0) {
            Some(rank) => rank.1 = rank.1.max(half),
            None => ranks.push((along, half)),
        }
    }
    ranks
}

/// Runs straight through each row of boxes and bends only between rows, so it crosses no box.
fn arrow(edge: &Edge, route: &[Point], layout: &Layout, ranks: &[Point]) -> String {
    let sizes = &layout.sizes;
    let turn = |point| turned(layout, point);
    let (from, to) = (turn(layout.centres[edge.from]), turn(layout.centres[edge.to]));
    let way = if to.1 < from.1 { -1.0 } else { 1.0 };
    let half_row = |along: f64| {
        way * ranks.iter().find(|rank| (rank.0 - along).abs() < 1.0).map_or(0.0, |rank| rank.1)
    };
    let at = |across: f64, along: f64| {
        let (x, y) = turn((across, along));
        format!("{} {}", whole(x), whole(y))
    };
    // Arrows that share a box spread along its side, each toward where it comes from.
    let port = |node: usize, centre: Point, other: Option<&Point>, far: Point| {
        let room = turn(sizes[node]).0 * 0.35;
        let lean = other.map_or(far, |&point| turn(point)).0 - centre.0;
        centre.0 + room * lean / (lean.abs() + 160.0)
    };
    let start = port(edge.from, from, route.first(), to);
    let end = port(edge.to, to, route.last(), from);
    let tip = to.1 - way * (turn(sizes[edge.to]).1 / 2.0 + 1.0);
    let mut last = (start, from.1 + half_row(from.1));
    let mut path = format!("M{}", at(start, from.1 + way * turn(sizes[edge.from]).1 / 2.0));
    let rows = route.iter().map(|&point| turn(point));
    let rows =
        rows.map(|(across, along)| (across, along - half_row(along), along + half_row(along)));
    for (across, enter, leave) in rows.chain([(end, to.1 - half_row(to.1) - way * ARROW, tip)]) {
        let middle = (last.1 + enter) / 2.0;
        let (a, b, c) = (at(last.0, middle), at(across, middle), at(across, enter));
        path += &format!("L{}C{a} {b} {c}", at(last.0, last.1));
        last = (across, leave);
    }
    let barb = |side: f64| at(end + side, tip - way * 6.0);
    path + &format!("L{0}M{1}L{0}L{2}", at(end, tip), barb(-3.0), barb(3.0))
}
