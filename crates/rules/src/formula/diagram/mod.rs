//! Draws a `tikzcd` diagram: its arrows as SVG, with its objects and labels as MathML on top.

mod dialects;
mod geometry;
mod parse;
mod strokes;

use std::collections::HashMap;
use std::fmt::Write;

use self::geometry::{Curve, Frame, Point};
use self::parse::{Arrow, Diagram, End, Label, Line};
use super::elements::size;
use super::scan::unbraced;

pub use self::dialects::{from_amscd, from_xy};

/// The room around an object, and around a label.
const PADDING: Point = Point(0.4, 0.3);
const LABEL_PADDING: Point = Point(0.16, 0.12);
/// The size of a label beside that of an object. `prose.css` has it too.
const LABEL_SCALE: f64 = 0.75;

/// A formula at its place.
struct Piece {
    mathml: String,
    frame: Frame,
    is_small: bool,
    rotation: f64,
}

impl Piece {
    fn new(tex: &str, is_small: bool, render: Render) -> Result<Self, String> {
        let mathml = if unbraced(tex).is_empty() { String::new() } else { render(tex)? };
        let [width, height] = size(&mathml);
        let (scale, padding) = if is_small { (LABEL_SCALE, LABEL_PADDING) } else { (1.0, PADDING) };
        let half = if mathml.is_empty() {
            Point::default()
        } else {
            Point(width, height) * (scale / 2.0) + padding
        };
        Ok(Self {
            mathml,
            frame: Frame { centre: Point::default(), half },
            is_small,
            rotation: 0.0,
        })
    }
}

/// Gives the MathML of an inline formula, or why there is none.
type Render<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// The HTML for what stands between `\begin{tikzcd}` and its end.
pub fn draw(body: &str, render: Render) -> Result<String, String> {
    let diagram = Diagram::parse(body)?;
    let pieces = |row: &Vec<String>| row.iter().map(|tex| Piece::new(tex, false, render)).collect();
    let mut cells: Vec<Vec<Piece>> = diagram.cells.iter().map(pieces).collect::<Result<_, _>>()?;
    let labels = |arrow: &Arrow| {
        arrow.labels.iter().map(|it| Piece::new(it.tex, !arrow.is_phantom, render)).collect()
    };
    let mut labels: Vec<Vec<Piece>> =
        diagram.arrows.iter().map(labels).collect::<Result<_, _>>()?;
    let [columns, rows] = grid(&diagram, &cells, &labels);
    for (row, &y) in cells.iter_mut().zip(&rows) {
        row.iter_mut().zip(&columns).for_each(|(cell, &x)| cell.frame.centre = Point(x, y));
    }
    let cell = |[row, column]: [usize; 2]| {
        let empty = Frame { centre: Point(*columns.get(column)?, *rows.get(row)?), half: PADDING };
        let found = cells[row].get(column).filter(|cell| !cell.mathml.is_empty());
        Some(found.map_or(empty, |cell| cell.frame))
    };
    let mut named: HashMap<_, _> =
        diagram.aliases.iter().filter_map(|&(name, at)| Some((name, cell(at)?))).collect();

    let (mut paths, mut extent) = (String::new(), Vec::new());
    for (arrow, labels) in diagram.arrows.iter().zip(&mut labels) {
        let frame = |end| match end {
            End::Named(name) => {
                named.get(name).copied().ok_or(format!("nothing in the diagram is named `{name}`"))
            }
            End::Cell(place) => cell(place.map(|at| at as usize))
                .ok_or("an arrow leads out of the diagram".to_owned()),
        };
        let curve = route(arrow, [frame(arrow.ends[0])?, frame(arrow.ends[1])?]);
        let mut gaps = Vec::new();
        for (label, piece) in arrow.labels.iter().zip(labels) {
            place(label, piece, &curve, arrow);
            gaps.extend((label.on_line == Some(true)).then_some(piece.frame));
            let least = Frame { half: piece.frame.half + LABEL_PADDING, ..piece.frame };
            named.extend(label.name.map(|name| (name, least)));
        }
        if arrow.line != Line::Hidden {
            paths += &strokes::paths(arrow, &curve, &gaps);
            extent.extend(
                (0..=8)
                    .map(|step| Frame { centre: curve.at(f64::from(step) / 8.0), half: PADDING }),
            );
        }
    }
    let pieces = cells.iter().chain(&labels).flatten().filter(|piece| !piece.mathml.is_empty());
    extent.extend(pieces.clone().map(|piece| piece.frame));
    Ok(html(&paths, pieces, &extent))
}

/// The centre of each column and of each row. A gap is wide enough for the labels that cross it.
fn grid(diagram: &Diagram, cells: &[Vec<Piece>], labels: &[Vec<Piece>]) -> [Vec<f64>; 2] {
    let count = cells.iter().map(Vec::len).max().unwrap_or(0);
    let half_width = |at| {
        cells
            .iter()
            .filter_map(|row| row.get(at))
            .map(|it: &Piece| it.frame.half.0)
            .fold(0.0, f64::max)
    };
    let half_height = |row: &Vec<Piece>| row.iter().map(|it| it.frame.half.1).fold(0.0, f64::max);
    let mut gaps = vec![diagram.gaps[0]; count];
    for (arrow, labels) in diagram.arrows.iter().zip(labels) {
        let [End::Cell([row, from]), End::Cell([other, to])] = arrow.ends else { continue };
        let crossed =
            gaps.get_mut(from.min(to) as usize..from.max(to) as usize).filter(|_| row == other);
        let needed = labels.iter().map(|label| 2.0 * label.frame.half.0 + 0.6).fold(0.0, f64::max);
        let share = needed / from.abs_diff(to) as f64;
        crossed.into_iter().flatten().for_each(|gap| *gap = gap.max(share));
    }
    let centres = |sizes: &mut dyn Iterator<Item = (f64, f64)>| {
        Vec::from_iter(sizes.scan(0.0, |edge, (half, gap)| {
            *edge += 2.0 * half + gap;
            Some(*edge - gap - half)
        }))
    };
    [
        centres(&mut (0..count).map(half_width).zip(gaps)),
        centres(&mut cells.iter().map(|row| (half_height(row), diagram.gaps[1]))),
    ]
}

/// The curve of an arrow between two boxes, as TikZ lays it.
fn route(arrow: &Arrow, frames: [Frame; 2]) -> Curve {
    let anchored = [0, 1].map(|at| arrow.anchors[at].map(|angle| frames[at].border(angle)));
    let [from, to] = [0, 1].map(|at| anchored[at].unwrap_or(frames[at].centre));
    let (way, distance) = ((to - from).degrees(), (to - from).length());
    let bend = arrow.bend + (arrow.bulge / (0.35 * distance).max(0.1)).atan().to_degrees();
    let directions = [
        arrow.directions[0].unwrap_or(way + bend),
        arrow.directions[1].unwrap_or(way + 180.0 - bend),
    ];
    let shift = Point::toward(way).left() * arrow.shift + Point(arrow.offset[0], -arrow.offset[1]);
    let [start, end] =
        [0, 1].map(|at| anchored[at].unwrap_or(frames[at].border(directions[at])) + shift);
    if bend == 0.0 && arrow.directions == [None; 2] {
        return Curve([0.0, 1.0, 2.0, 3.0].map(|step| start + (end - start) * (step / 3.0)));
    }
    let reach = if distance < 0.01 { 2.0 } else { 0.39 * (end - start).length() };
    let [first, second] = directions.map(|direction| Point::toward(direction) * reach);
    Curve([start, start + first, end + second, end])
}

/// Puts a label on its arrow or beside it. Unless it is swapped, that is on the arrow's left.
fn place(label: &Label, piece: &mut Piece, curve: &Curve, arrow: &Arrow) {
    let position = label.position.unwrap_or(0.5);
    let (way, half) = (curve.direction(position), piece.frame.half);
    let slope = (way.degrees() + 90.0).rem_euclid(180.0) - 90.0;
    piece.rotation = label.rotation + if label.is_sloped { slope } else { 0.0 };
    let side =
        label.side.map_or(way.left() * if label.is_swapped { -1.0 } else { 1.0 }, Point::toward);
    let distance = match label.on_line.is_some() || arrow.is_phantom && label.side.is_none() {
        true => 0.0,
        false if label.is_sloped => half.1,
        false => {
            side.0.abs() * half.0 + side.1.abs() * half.1 + if arrow.is_double { 0.12 } else { 0.0 }
        }
    };
    piece.frame.centre =
        curve.at(position) + side * distance + Point(label.offset[0], -label.offset[1]);
}

fn html<'a>(paths: &str, pieces: impl Iterator<Item = &'a Piece>, extent: &[Frame]) -> String {
    let corner = |sign: f64, pick: fn(f64, f64) -> f64| {
        let corners = extent.iter().map(|frame| frame.centre + frame.half * sign);
        corners.reduce(|a, b| Point(pick(a.0, b.0), pick(a.1, b.1))).unwrap_or_default()
    };
    let origin @ Point(left, top) = corner(-1.0, f64::min);
    let Point(width, height) = corner(1.0, f64::max) - origin;
    let mut html = format!(
        "<span class=\"diagram\" style=\"width:{width:.2}em;height:{height:.2}em\">\
         <svg viewBox=\"{left:.2} {top:.2} {width:.2} {height:.2}\" aria-hidden=\"true\">{paths}</svg>"
    );
    for Piece { mathml, frame, is_small, rotation } in pieces {
        let Point(x, y) = frame.centre - origin;
        let class = if *is_small { " class=\"arrow-label\"" } else { "" };
        let turn =
            if *rotation == 0.0 { String::new() } else { format!(";rotate:{:.0}deg", -rotation) };
        let _ =
            write!(html, "<span{class} style=\"left:{x:.2}em;top:{y:.2}em{turn}\">{mathml}</span>");
    }
    html + "</span>"
}
