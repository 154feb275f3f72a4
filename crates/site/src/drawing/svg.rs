//! A drawing as SVG. Its colours are attributes, so that it stands alone; on the site the style
//! sheet overrides them.

use std::collections::HashMap;

use maud::{Markup, html};
use rayon::prelude::*;
use textwrap::core::display_width;

use super::arrows::{direct, whole};
use super::layout::{Layout, Point, is_small, layers};
use super::{Drawing, Node};
use crate::Site;
use crate::address::At;
use crate::marked::classes;

const LINE: f64 = 16.0;
const GREY: &str = "#8a8f98";
/// The room around a chapter's boxes, and that for its title.
const PADDING: f64 = 16.0;
const HEADING: f64 = 30.0;

/// The address that a node links to, if any.
type Href<'a> = &'a (dyn Fn(&Node) -> Option<String> + Sync);

impl Site<'_> {
    /// A file of its own, whose boxes link to the site at the address `base`. A large drawing is
    /// made chapter by chapter.
    pub fn svg(&self, drawing: &Drawing, base: &str) -> String {
        let slash = if base.is_empty() || base.ends_with('/') { "" } else { "/" };
        let href = |node: &Node| {
            let label = if node.kind.is_some() { String::new() } else { format!("#{}", node.name) };
            Some(legal(&format!("{base}{slash}{}{label}", self.path(At::Item(node.item)))))
        };
        let is_of_items = drawing.nodes.iter().all(|node| node.kind.is_some());
        let picture = match drawing.is_small() || !is_of_items {
            true => drawing.picture("Dependencies", &href),
            false => self.in_chapters(drawing, &href),
        };
        picture.0 + "\n"
    }

    /// Each chapter is laid out alone in a frame, and then the frames are.
    fn in_chapters(&self, drawing: &Drawing, href: Href) -> Markup {
        let places: HashMap<_, _> = drawing.nodes.iter().map(|node| node.item).zip(0..).collect();
        let chapters = self.chapters_of(|id| places.contains_key(&id));
        let groups = chapters.iter().map(|it| it.items.iter().map(|id| places[id]).collect());
        let groups: Vec<Vec<usize>> = groups.collect();
        let split = drawing.split(&groups);
        let layouts: Vec<_> =
            split.parts.par_iter().map(|it| Layout::new(&it.sizes(), &it.edges, false)).collect();
        let titles: Vec<_> = chapters.iter().map(|chapter| legal(&chapter.title(self))).collect();
        let frame = |(layout, title): (&Layout, &String)| {
            let width = layout.size.0.max(display_width(title) as f64 * 10.0);
            (width + 2.0 * PADDING, layout.size.1 + 2.0 * PADDING + HEADING)
        };
        let frames: Vec<_> = layouts.iter().zip(&titles).map(frame).collect();
        let outer = Layout::in_rows(&frames, &layers(frames.len(), &split.between));
        let corner = |at: usize, size: Point, down: f64| {
            (outer.centres[at].0 - size.0 / 2.0, outer.centres[at].1 - size.1 / 2.0 + down)
        };
        let origin = |at: usize| corner(at, layouts[at].size, HEADING / 2.0);
        // The middle of a node's foot, or with a `side` of -1 that of its top.
        let port = |(chapter, at): (usize, usize), side: f64| {
            let ((x, y), layout) = (origin(chapter), &layouts[chapter]);
            (x + layout.centres[at].0, y + layout.centres[at].1 + side * layout.sizes[at].1 / 2.0)
        };
        let content = html! {
            @for (at, &size) in frames.iter().enumerate() {
                @let (x, y) = corner(at, size, 0.0);
                rect x=(whole(x)) y=(whole(y)) width=(whole(size.0)) height=(whole(size.1)) rx="12"
                    fill="#faf9f6" stroke=(GREY) {}
                text x=(whole(outer.centres[at].0)) y=(whole(y + HEADING)) font-size="17"
                    font-weight="bold" { (titles[at]) }
            }
            g.edges fill="none" stroke=(GREY) stroke-opacity="0.45" {
                @for &(from, to) in &split.crossing { path d=(direct(port(from, 1.0), port(to, -1.0))) {} }
            }
            @for (at, part) in split.parts.iter().enumerate() {
                g transform=(translate(origin(at))) { (part.content(&layouts[at], href)) }
            }
        };
        document("Dependencies", outer.size, content)
    }
}

impl Drawing {
    /// Whether it can be read as one picture.
    pub(crate) fn is_small(&self) -> bool {
        is_small(self.nodes.len(), self.edges.len())
    }

    pub(crate) fn picture(&self, name: &str, href: Href) -> Markup {
        let layout = Layout::narrow(&self.sizes(), &self.edges, self.sideways);
        document(name, layout.size, self.content(&layout, href))
    }

    fn sizes(&self) -> Vec<Point> {
        self.nodes.iter().map(size).collect()
    }

    fn content(&self, layout: &Layout, href: Href) -> Markup {
        html! {
            g.edges fill="none" stroke=(GREY) stroke-width="1.2" {
                @for (edge, path) in self.edges.iter().zip(layout.arrows(&self.edges)) {
                    path d=(path) data-ends={ (edge.from) " " (edge.to) }
                        stroke-dasharray=[edge.uncited.then_some("4 3")] {}
                }
            }
            @for (at, node) in self.nodes.iter().enumerate() {
                @let drawn = boxed(node, layout.centres[at], layout.sizes[at]);
                @if let Some(href) = href(node) { a href=(href) { (drawn) } } @else { (drawn) }
            }
        }
    }
}

fn document(name: &str, size: Point, content: Markup) -> Markup {
    let (width, height) = (whole(size.0), whole(size.1));
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } style={ "--width:" (width) "px" }
            role="group" aria-label=(name) font-family="system-ui, sans-serif" font-size="12.5"
            text-anchor="middle" { (content) }
    }
}

fn translate((x, y): Point) -> String {
    format!("translate({} {})", whole(x), whole(y))
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    text.replace(|c: char| c.is_control() || c > '\u{fffd}' && c < '𐀀', " ")
}

/// No font is at hand to measure with, so widths allow for a broad one.
fn size(node: &Node) -> Point {
    let (lines, captions) = (node.lines(), node.captions());
    let widest =
        |lines: &[String]| lines.iter().map(|it| display_width(it)).max().unwrap_or(0) as f64;
    let padding = if node.kind.is_some() { 20.0 } else { 12.0 };
    // A sign and a space stand before the first caption.
    let width = (widest(&lines) * 6.7).max((widest(&captions) + 2.0) * 5.9);
    (width + padding, (lines.len() + captions.len()) as f64 * LINE + padding / 2.0 + 2.0)
}

fn boxed(node: &Node, centre: Point, size: Point) -> Markup {
    let (lines, mut captions, colours) = (node.lines(), node.captions(), node.colours());
    captions[0] = format!("{} {}", node.look.sign(), captions[0]);
    let above = (lines.len() + captions.len() - 1) as f64 / 2.0;
    let baseline = |line: usize| whole((line as f64 - above) * LINE + 4.0);
    let weight = if node.focus { Some("3") } else { node.look.is_finished().then_some("2") };
    html! {
        g.node.(classes(node.look, node.marked)).focus[node.focus] transform=(translate(centre)) {
            @if lines.last().is_some_and(|line| line.ends_with('…')) { title { (legal(&node.title)) } }
            rect x=(whole(-size.0 / 2.0)) y=(whole(-size.1 / 2.0)) width=(whole(size.0))
                height=(whole(size.1)) rx=[node.marked.is_none().then_some("7")] fill=(colours.fill)
                stroke=(colours.ink) stroke-width=[weight]
                stroke-dasharray=[node.marked.map(|_| "5 3")] {}
            @for (at, line) in lines.iter().enumerate() { text y=(baseline(at)) { (legal(line)) } }
            @for (at, caption) in captions.iter().enumerate() {
                text.caption y=(baseline(lines.len() + at)) font-size="10.5" fill=(colours.ink) {
                    (legal(caption))
                }
            }
        }
    }
}
