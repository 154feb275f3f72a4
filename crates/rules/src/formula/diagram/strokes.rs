//! The lines and tips of one arrow, as SVG.

use std::fmt::Write;

use super::geometry::{Curve, Frame, Point};
use super::parse::{Arrow, Line, Tip};

/// How many points of a line are looked at in one em, and in all of it.
const POINTS_PER_EM: f64 = 12.0;
const MAX_POINTS: f64 = 400.0;
/// Half the gap in a double line.
const HALF_GAP: f64 = 0.1;

/// The `<path>` elements of an arrow. Its line leaves out what is in the `gaps`.
pub fn paths(arrow: &Arrow, curve: &Curve, gaps: &[Frame]) -> String {
    let length = curve.length().max(0.1);
    // These tips stand before the line, and a double line ends where it meets its head.
    let room = |at: usize| match arrow.tips[at] {
        Tip::Hook(_) | Tip::Tail => 0.22,
        _ => 0.0,
    };
    let cut = |at: usize| ((arrow.shortened[at] + room(at)) / length).clamp(-0.45, 0.45);
    let ends = [cut(0), 1.0 - cut(1)];
    let inset = |at: usize| {
        if arrow.is_double && arrow.tips[at] == Tip::Head { 0.14 / length } else { 0.0 }
    };
    let (first, last) = (ends[0] + inset(0), ends[1] - inset(1));
    let is_straight =
        (length - (curve.0[3] - curve.0[0]).length()) < 1e-6 && arrow.line != Line::Wavy;
    let steps = (length * POINTS_PER_EM).clamp(2.0, MAX_POINTS) as usize;

    let mut line = String::new();
    for side in if arrow.is_double { &[-HALF_GAP, HALF_GAP][..] } else { &[0.0] } {
        let points = Vec::from_iter((0..=steps).map(|step| {
            let t = first + (last - first) * step as f64 / steps as f64;
            let waves = arrow.line == Line::Wavy && step > 2 && step + 5 < steps;
            let wave = if waves { 0.09 * (t * length * 12.0).sin() } else { 0.0 };
            curve.at(t) + curve.direction(t).left() * (side + wave)
        }));
        for run in points.split(|&point| gaps.iter().any(|gap| gap.contains(point))) {
            match run {
                [start, .., end] if is_straight => polyline(&mut line, &[*start, *end]),
                _ => polyline(&mut line, run),
            }
        }
    }
    let mut tips = String::new();
    for (at, sign) in [(0, -1.0), (1, 1.0)] {
        let (point, way) = (curve.at(ends[at]), curve.direction(ends[at]));
        tip(&mut tips, arrow.tips[at], point, way * sign, way.left(), arrow.is_double);
    }
    let dashes = match arrow.line {
        Line::Dashed => " stroke-dasharray=\"0.3 0.22\"",
        Line::Dotted => " stroke-dasharray=\"0.02 0.18\"",
        _ => "",
    };
    let colour = arrow.colour.as_ref().map(|it| format!(" stroke=\"{it}\"")).unwrap_or_default();
    format!("<path d=\"{line}\"{dashes}{colour}/><path d=\"{tips}\"{colour}/>")
}

fn polyline(path: &mut String, points: &[Point]) {
    for (at, Point(x, y)) in points.iter().enumerate() {
        let _ = write!(path, "{}{x:.2} {y:.2}", if at == 0 { 'M' } else { 'L' });
    }
}

/// Draws a tip at a point. `out` leads away from the line, and `left` is the arrow's left.
fn tip(path: &mut String, kind: Tip, point: Point, out: Point, left: Point, is_double: bool) {
    let width = if is_double { 0.3 } else { 0.2 };
    let mut stroke = |shape: &[(f64, f64)]| {
        polyline(path, &Vec::from_iter(shape.iter().map(|&(x, y)| point + out * x + left * y)));
    };
    let barb = |at: f64, way: f64, side: f64| {
        [(0.0, 0.0), (0.12, 0.3), (0.2, 0.65), (0.25, 1.0)]
            .map(|(x, y)| (at - way * x, side * width * y))
    };
    match kind {
        Tip::None => {}
        Tip::Head => [1.0, -1.0].into_iter().for_each(|side| stroke(&barb(0.0, 1.0, side))),
        Tip::Tail => [1.0, -1.0].into_iter().for_each(|side| stroke(&barb(0.0, -1.0, side))),
        Tip::TwoHeads => {
            for (at, side) in [(0.0, 1.0), (0.0, -1.0), (-0.18, 1.0), (-0.18, -1.0)] {
                stroke(&barb(at, 1.0, side));
            }
        }
        Tip::Harpoon(side) => stroke(&barb(0.0, 1.0, side)),
        Tip::Bar => stroke(&[(0.0, -width), (0.0, width)]),
        Tip::Hook(side) => stroke(&Vec::from_iter((0..=6).map(|step| {
            let (sine, cosine) = (f64::from(step) * 30.0).to_radians().sin_cos();
            (0.18 * sine, side * 0.13 * (1.0 - cosine))
        }))),
    }
}
