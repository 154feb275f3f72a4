//! A drawing as SVG. Its colours are attributes, so that it stands alone; on the site the style
//! sheet overrides them.

use maud::{Markup, html};
use proofgraph_model::Result;
use textwrap::core::display_width;

use super::layout::{Layout, Point};
use super::{Drawing, Edge, Node};

const LINE: f64 = 16.0;
const ARROW: f64 = 7.0;
const GREY: &str = "#8a8f98";

impl Drawing {
    /// A file of its own, with no links.
    pub fn svg(&self) -> Result<String> {
        Ok(self.picture("Dependencies", |_| None)?.0 + "\n")
    }

    pub(crate) fn picture(
        &self,
        name: &str,
        href: impl Fn(&Node) -> Option<String>,
    ) -> Result<Markup> {
        let lines: Vec<_> = self.nodes.iter().map(Node::lines).collect();
        let sizes: Vec<_> =
            self.nodes.iter().zip(&lines).map(|(n, lines)| size(n, lines)).collect();
        let layout = self.layout(&sizes)?;
        let (width, height) = (whole(layout.size.0), whole(layout.size.1));
        let depths = rank_depths(&layout, &sizes);
        Ok(html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } style={ "--width:" (width) "px" }
                role="group" aria-label=(name) font-family="system-ui, sans-serif" font-size="12.5"
                text-anchor="middle"
            {
                g.edges fill="none" stroke=(GREY) stroke-width="1.2" {
                    @for (edge, route) in self.edges.iter().zip(&layout.routes) {
                        path d=(arrow(edge, route, &layout, &sizes, &depths))
                            data-ends={ (edge.from) " " (edge.to) }
                            stroke-dasharray=[edge.uncited.then_some("4 3")] {}
                    }
                }
                @for (at, node) in self.nodes.iter().enumerate() {
                    @let drawn = boxed(node, &lines[at], layout.centres[at], sizes[at]);
                    @if let Some(href) = href(node) { a href=(href) { (drawn) } } @else { (drawn) }
                }
            }
        })
    }
}

fn whole(length: f64) -> i64 {
    length.round() as i64
}

/// No font is at hand to measure with, so widths allow for a broad one.
fn size(node: &Node, lines: &[String]) -> Point {
    let title = lines.iter().map(|line| display_width(line)).max().unwrap_or(0) as f64 * 6.7;
    let caption = display_width(&node.caption()) as f64 * 5.9;
    let padding = if node.kind.is_some() { 20.0 } else { 12.0 };
    (title.max(caption) + padding, (lines.len() + 1) as f64 * LINE + padding / 2.0 + 2.0)
}

fn boxed(node: &Node, lines: &[String], centre: Point, size: Point) -> Markup {
    let colours = node.look.colours();
    let baseline = |line: usize| whole((line as f64 - lines.len() as f64 / 2.0) * LINE + 4.0);
    // XML has no way to write most control characters.
    let legal =
        |text: &str| text.replace(|c: char| c.is_control() || c > '\u{fffd}' && c < '𐀀', " ");
    html! {
        g.node.(node.look.class()).focus[node.focus]
            transform={ "translate(" (whole(centre.0)) " " (whole(centre.1)) ")" }
        {
            @if lines.last().is_some_and(|line| line.ends_with('…')) { title { (legal(&node.title)) } }
            rect x=(whole(-size.0 / 2.0)) y=(whole(-size.1 / 2.0)) width=(whole(size.0))
                height=(whole(size.1)) rx="7" fill=(colours.fill) stroke=(colours.ink)
                stroke-width=[node.focus.then_some("2.5")] {}
            @for (at, line) in lines.iter().enumerate() { text y=(baseline(at)) { (legal(line)) } }
            text.caption y=(baseline(lines.len())) font-size="10.5" fill=(colours.ink) {
                (legal(&node.caption()))
            }
        }
    }
}

/// A point as (across, along) the direction of the arrows, and back.
fn turned(layout: &Layout, point: Point) -> Point {
    if layout.sideways { (point.1, point.0) } else { point }
}

/// The middle of each row of boxes, and half the depth of its deepest.
fn rank_depths(layout: &Layout, sizes: &[Point]) -> Vec<(f64, f64)> {
    let mut ranks: Vec<(f64, f64)> = Vec::new();
    for (&centre, &size) in layout.centres.iter().zip(sizes) {
        let (along, half) = (turned(layout, centre).1, turned(layout, size).1 / 2.0);
        match ranks.iter_mut().find(|rank| (rank.0 - along).abs() < 1.0) {
            Some(rank) => rank.1 = rank.1.max(half),
            None => ranks.push((along, half)),
        }
    }
    ranks
}

/// Runs straight through each row of boxes and bends only between rows, so it crosses no box.
fn arrow(
    edge: &Edge,
    route: &[Point],
    layout: &Layout,
    sizes: &[Point],
    ranks: &[Point],
) -> String {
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
