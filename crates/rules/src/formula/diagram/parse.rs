//! The cells and arrows of a `tikzcd`. An option that is not known could change what a diagram
//! says, so it is refused.

use regex::regex;

use crate::formula::scan::{outermost, split, take_between, unbraced};

/// The most rows, and the most columns.
const MAX_SIDE: usize = 60;
/// The height of an `x`, in ems.
const EX: f64 = 0.43;
/// Options that change nothing that is drawn here.
const IGNORED: [&str; 22] = [
    "",
    "cramped",
    "crossing over",
    "anchor",
    "inner sep",
    "outer sep",
    "font",
    "scale",
    "thick",
    "thin",
    "very thick",
    "line width",
    "baseline",
    "ampersand replacement",
    "auto",
    "fill",
    "allow upside down",
    "overlay",
    "rounded corners",
    "arrow style",
    "looseness",
    "background color",
];
const COLOURS: [&str; 10] =
    ["red", "blue", "green", "orange", "purple", "violet", "teal", "brown", "gray", "magenta"];

pub struct Diagram<'a> {
    /// The TeX of each cell, by rows.
    pub cells: Vec<Vec<String>>,
    pub arrows: Vec<Arrow<'a>>,
    /// The cells that have names.
    pub aliases: Vec<(&'a str, [usize; 2])>,
    /// The gaps between columns and between rows, in ems.
    pub gaps: [f64; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum End<'a> {
    /// A row and a column, from zero.
    Cell([isize; 2]),
    Named(&'a str),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tip {
    #[default]
    None,
    Head,
    TwoHeads,
    /// A head that points the other way, as the tail of a monomorphism does.
    Tail,
    Bar,
    /// The number is 1 on the left of the arrow, and -1 on its right.
    Hook(f64),
    Harpoon(f64),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Line {
    #[default]
    Solid,
    Dashed,
    Dotted,
    Wavy,
    Hidden,
}

/// Angles are in degrees and lengths in ems. Each pair is for the start and the end.
#[derive(Clone)]
pub struct Arrow<'a> {
    pub ends: [End<'a>; 2],
    pub tips: [Tip; 2],
    pub line: Line,
    pub is_double: bool,
    /// Nothing is drawn but its labels, which are as large as objects.
    pub is_phantom: bool,
    pub colour: Option<String>,
    /// How far it bends, bulges and is shifted to its left.
    pub bend: f64,
    pub bulge: f64,
    pub shift: f64,
    pub offset: [f64; 2],
    /// The directions in which it meets its ends, and where on their borders it does.
    pub directions: [Option<f64>; 2],
    pub anchors: [Option<f64>; 2],
    pub shortened: [f64; 2],
    pub labels: Vec<Label<'a>>,
}

#[derive(Clone, Default)]
pub struct Label<'a> {
    pub tex: &'a str,
    pub name: Option<&'a str>,
    /// How far along the arrow it is, if not halfway.
    pub position: Option<f64>,
    pub is_swapped: bool,
    /// It stands on the line, and whether it cuts it.
    pub on_line: Option<bool>,
    /// The direction in which it stands off the line, if that is given.
    pub side: Option<f64>,
    pub is_sloped: bool,
    pub rotation: f64,
    pub offset: [f64; 2],
}

fn unknown(option: &str) -> String {
    format!("the diagram's option `{}` is not known", option.trim())
}

fn key_and_value(option: &str) -> (&str, &str) {
    let at = outermost(option).find(|&(at, token)| token == "=" && at > 0).map(|(at, _)| at);
    at.map_or((option.trim(), ""), |at| (option[..at].trim(), unbraced(&option[at + 1..])))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1000.0)
}

/// A length in ems. `unit` is what a bare number counts in.
fn length(text: &str, unit: f64) -> Option<f64> {
    let units = [
        ("em", 1.0),
        ("ex", EX),
        ("pt", 0.1),
        ("mm", 0.285),
        ("cm", 2.85),
        ("in", 7.2),
        ("", unit),
    ];
    units.into_iter().find_map(|(name, size)| Some(number(text.trim().strip_suffix(name)?)? * size))
}

fn angle(text: &str) -> Option<f64> {
    let compass =
        ["east", "north east", "north", "north west", "west", "south west", "south", "south east"];
    compass.iter().position(|name| *name == text).map(|at| 45.0 * at as f64).or(number(text))
}

fn colour(text: &str) -> Option<String> {
    let rgb = regex!(r"^rgb,255:red,(\d+);green,(\d+);blue,(\d+)$").captures(text);
    let rgb = rgb.map(|parts| format!("rgb({} {} {})", &parts[1], &parts[2], &parts[3]));
    rgb.or(COLOURS.contains(&text).then(|| text.to_owned()))
}

impl<'a> Diagram<'a> {
    /// Reads what stands between `\begin{tikzcd}` and its end.
    pub fn parse(mut body: &'a str) -> Result<Self, String> {
        let mut diagram =
            Self { cells: Vec::new(), arrows: Vec::new(), aliases: Vec::new(), gaps: [2.4, 1.8] };
        let (mut usual, mut separator) = (Arrow::new(), "&");
        // A first object such as `[n]` is no list of options.
        let has_options = regex!(r"^\s*\[[^\]\\]*[a-z]{3}|^\s*\[\s*\]").is_match(body);
        let options = has_options.then(|| take_between(&mut body, "[", "]")).flatten();
        for option in split(options.unwrap_or_default(), &[","], true) {
            let (key, value) = key_and_value(option);
            let sizes = [
                ("tiny", 0.25),
                ("small", 0.5),
                ("scriptsize", 0.75),
                ("normal", 1.0),
                ("large", 1.5),
                ("huge", 2.0),
            ];
            let gap = |usual: f64| {
                let named = sizes.iter().find(|size| size.0 == value).map(|size| size.1 * usual);
                named.or(length(value.split(',').next()?, 0.1)).map(|gap| gap.clamp(0.5, 20.0))
            };
            match (key, gap(2.4).zip(gap(1.8))) {
                ("sep", Some(gaps)) => diagram.gaps = gaps.into(),
                ("column sep", Some(gaps)) => diagram.gaps[0] = gaps.0,
                ("row sep", Some(gaps)) => diagram.gaps[1] = gaps.1,
                ("ampersand replacement", _) => separator = value,
                ("arrows", _) => usual.read_options(value, [0, 0])?,
                _ if IGNORED.contains(&key) => {}
                _ => return Err(unknown(option)),
            }
        }
        for (row, cells) in split(body, &[r"\\"], false).into_iter().enumerate() {
            let cells = split(cells, &[separator], true);
            if row >= MAX_SIDE || cells.len() > MAX_SIDE {
                return Err(format!("the diagram has more than {MAX_SIDE} rows or columns"));
            }
            let cells = cells
                .into_iter()
                .enumerate()
                .map(|(at, cell)| diagram.read_cell(cell, [row, at], &usual));
            let cells = cells.collect::<Result<_, _>>()?;
            diagram.cells.push(cells);
        }
        Ok(diagram)
    }

    /// Takes the arrows out of a cell, and returns the rest.
    fn read_cell(
        &mut self,
        mut rest: &'a str,
        place: [usize; 2],
        usual: &Arrow<'a>,
    ) -> Result<String, String> {
        let here = place.map(|at| at as isize);
        // A length after `&` or `\\` only widens a gap.
        rest = &rest[regex!(r"^\[[-+\d. ]+[a-z]{2}\]").find(rest).map_or(0, |it| it.end())..];
        if rest.trim_start().starts_with("|[") {
            for option in split(
                take_between(&mut rest, "|", "|").unwrap_or_default().trim_matches(['[', ']']),
                &[","],
                false,
            ) {
                match key_and_value(option) {
                    ("alias" | "name", name) => self.aliases.push((name, place)),
                    (key, _) if IGNORED.contains(&key) => {}
                    _ => return Err(unknown(option)),
                }
            }
        }
        let mut object = String::new();
        let is_arrow =
            |token: &str| regex!(r"^\\(?:arrow|ar|[udlr]ar|[ud][lr]ar)$").is_match(token);
        while let Some((at, command)) = outermost(rest).find(|(_, token)| is_arrow(token)) {
            object.extend([&rest[..at], " "]);
            rest = &rest[at + command.len()..];
            let mut arrow = Arrow { ends: [End::Cell(here); 2], ..usual.clone() };
            let short = command[1..].strip_suffix("ar").filter(|way| !way.is_empty());
            arrow.read_options(take_between(&mut rest, "[", "]").unwrap_or_default(), here)?;
            // In the older form, the direction and the labels follow in braces.
            let has_no_way = arrow.ends == [End::Cell(here); 2] && arrow.directions == [None; 2];
            if let Some(way) =
                short.or_else(|| has_no_way.then(|| take_between(&mut rest, "{", "}"))?)
            {
                arrow.ends[1] = end(way.trim(), here);
                loop {
                    let mut ahead = rest;
                    let options = take_between(&mut ahead, "[", "]").unwrap_or_default();
                    let Some(tex) = take_between(&mut ahead, "{", "}") else { break };
                    let mut label = Label { tex, ..arrow.labels[0].clone() };
                    label.read_options(options)?;
                    arrow.labels.push(label);
                    rest = ahead;
                }
            }
            arrow.labels.remove(0);
            self.arrows.push(arrow);
        }
        Ok((object + rest).trim().to_owned())
    }
}

/// Where `rrd`, `2-3` or a name leads from a cell.
fn end(text: &str, [row, column]: [isize; 2]) -> End<'_> {
    let count = |letter| text.matches(letter).count() as isize;
    let index = |text: &str| text.trim().parse::<u16>().ok().map(|at| at as isize - 1);
    match text.split_once('-').and_then(|(row, column)| index(row).zip(index(column))) {
        Some(place) => End::Cell(place.into()),
        None if is_direction(text) => {
            End::Cell([row + count('d') - count('u'), column + count('r') - count('l')])
        }
        None => End::Named(text),
    }
}

fn is_direction(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| "udlr".contains(c))
}

impl<'a> Arrow<'a> {
    /// While an arrow is read, its first label holds the options that all its labels have.
    fn new() -> Self {
        Self {
            ends: [End::Cell([0, 0]); 2],
            tips: [Tip::None, Tip::Head],
            line: Line::Solid,
            is_double: false,
            is_phantom: false,
            colour: None,
            bend: 0.0,
            bulge: 0.0,
            shift: 0.0,
            offset: [0.0; 2],
            directions: [None; 2],
            anchors: [None; 2],
            shortened: [0.0; 2],
            labels: vec![Label::default()],
        }
    }

    fn read_options(&mut self, options: &'a str, here: [isize; 2]) -> Result<(), String> {
        let (labels, options): (Vec<_>, Vec<_>) = split(options, &[","], true)
            .into_iter()
            .partition(|it| it.trim_start().starts_with('"'));
        for option in options {
            let (key, value) = key_and_value(option);
            let is_known = self.read_style(option.trim())
                || self.read_geometry(key, value, here).is_some()
                || self.labels[0].read_option(key, value).is_some();
            is_known.then_some(()).ok_or_else(|| unknown(option))?;
        }
        for mut rest in labels {
            let tex = take_between(&mut rest, "\"", "\"").ok_or("a label has no closing `\"`")?;
            let mut label = Label { tex, ..self.labels[0].clone() };
            let unswapped = rest.trim_start().strip_prefix('\'');
            label.is_swapped ^= unswapped.is_some();
            label.read_options(unbraced(unswapped.unwrap_or(rest)))?;
            self.labels.push(label);
        }
        Ok(())
    }

    /// Reads an option about the line and its tips, and says whether it was one.
    fn read_style(&mut self, option: &str) -> bool {
        use Tip::{Bar, Harpoon, Head, Hook, Tail, TwoHeads};
        let side = if option.ends_with('\'') { -1.0 } else { 1.0 };
        let name = option.trim_end_matches('\'');
        let tips = match name.to_lowercase().as_str() {
            "rightarrow" | "->" | "dashrightarrow" | "rightsquigarrow" => {
                [Some(Tip::None), Some(Head)]
            }
            "leftarrow" | "<-" | "dashleftarrow" | "leftsquigarrow" => {
                [Some(Head), Some(Tip::None)]
            }
            "leftrightarrow" | "<->" | "leftrightsquigarrow" => [Some(Head); 2],
            "dash" | "-" | "equal" | "equals" => [Some(Tip::None); 2],
            "two heads" | "twoheadrightarrow" | "->>" => [None, Some(TwoHeads)],
            "twoheadleftarrow" | "<<-" => [Some(TwoHeads), Some(Tip::None)],
            "tail" | "2tail" | "rightarrowtail" | ">->" => [Some(Tail), None],
            "leftarrowtail" => [Some(Head), Some(Tail)],
            "tail reversed" | "2tail reversed" => [Some(Head), None],
            "maps to" | "mapsto" | "|->" => [Some(Bar), None],
            "maps from" | "mapsfrom" => [Some(Head), Some(Bar)],
            "hook" | "hookrightarrow" => [Some(Hook(side)), None],
            "hookleftarrow" => [Some(Head), Some(Hook(1.0))],
            "harpoon" | "rightharpoonup" => [None, Some(Harpoon(side))],
            "rightharpoondown" => [None, Some(Harpoon(-1.0))],
            "to head" => [None, Some(Head)],
            "no head" => [None, Some(Tip::None)],
            "no tail" => [Some(Tip::None), None],
            "dashed" | "densely dashed" | "dotted" | "densely dotted" | "squiggly" | "double"
            | "solid" | "phantom" | "no body" | "draw=none" => [None; 2],
            _ => return false,
        };
        self.tips = [0, 1].map(|at| tips[at].unwrap_or(self.tips[at]));
        self.is_double |=
            name.starts_with(char::is_uppercase) || ["equal", "equals", "double"].contains(&name);
        self.is_phantom |= name == "phantom";
        self.line = match name {
            _ if self.line == Line::Hidden => Line::Hidden,
            "phantom" | "draw=none" | "no body" => Line::Hidden,
            _ if name.contains("dash") && name != "dash" => Line::Dashed,
            _ if name.contains("dotted") => Line::Dotted,
            _ if name.contains("squig") => Line::Wavy,
            _ => self.line,
        };
        true
    }

    fn read_geometry(&mut self, key: &str, value: &'a str, here: [isize; 2]) -> Option<()> {
        let side = if key.ends_with("right") { -1.0 } else { 1.0 };
        let or = |usual| if value.is_empty() { usual } else { value };
        match key {
            "from" => self.ends[0] = end(value, here),
            "to" => self.ends[1] = end(value, here),
            "bend left" | "bend right" => self.bend = side * number(or("30"))?,
            "shift left" | "shift right" => self.shift = side * length(or("1"), 0.56 * EX)?,
            "xshift" | "yshift" => self.offset[usize::from(key == "yshift")] = length(value, 0.1)?,
            "curve" => self.bulge = -length(value.strip_prefix("height=")?, 0.1)?,
            "shorten" => self.shortened = [length(value, 0.1)?; 2],
            "shorten <" | "shorten >" => {
                self.shortened[usize::from(key.ends_with('>'))] = length(value, 0.1)?
            }
            "out" | "in" => self.directions[usize::from(key == "in")] = Some(number(value)?),
            "start anchor" | "end anchor" => {
                let anchor = value.rsplit(']').next()?.trim();
                self.anchors[usize::from(key.starts_with('e'))] = angle(anchor);
            }
            "loop" | "loop right" | "loop above" | "loop left" | "loop below" => {
                let way =
                    ["right", "above", "left", "below"].iter().position(|it| key.ends_with(it));
                let way = 90.0 * way.unwrap_or(1) as f64;
                self.directions =
                    [0, 1].map(|at| self.directions[at].or(Some(way + [25.0, -25.0][at])));
            }
            "distance" | "between" => {}
            "color" | "draw" if value == "none" => self.line = Line::Hidden,
            "color" | "draw" => self.colour = colour(value),
            _ if COLOURS.contains(&key) => self.colour = colour(key),
            _ if is_direction(key) => self.ends[1] = end_from(key, self.ends[1]),
            _ => return None,
        }
        Some(())
    }
}

/// Directions that are given one after the other add up.
fn end_from<'a>(direction: &str, start: End<'a>) -> End<'a> {
    match (start, end(direction, [0, 0])) {
        (End::Cell([row, column]), End::Cell([down, right])) => {
            End::Cell([row + down, column + right])
        }
        _ => start,
    }
}

impl<'a> Label<'a> {
    fn read_options(&mut self, options: &'a str) -> Result<(), String> {
        split(options, &[","], false).into_iter().try_for_each(|option| {
            let (key, value) = key_and_value(option);
            self.read_option(key, value).ok_or_else(|| unknown(option))
        })
    }

    fn read_option(&mut self, key: &str, value: &'a str) -> Option<()> {
        let places = [
            "at start",
            "very near start",
            "near start",
            "",
            "midway",
            "",
            "near end",
            "very near end",
            "at end",
        ];
        let sides = [
            "right",
            "above right",
            "above",
            "above left",
            "left",
            "below left",
            "below",
            "below right",
        ];
        match key {
            "swap" | "'" => self.is_swapped ^= true,
            "description" => self.on_line = Some(true),
            "marking" => (self.on_line, self.is_sloped) = (Some(false), true),
            "anchor" if value == "center" => self.on_line = self.on_line.or(Some(false)),
            "sloped" => self.is_sloped = true,
            "pos" => self.position = Some(number(value)?.clamp(0.0, 1.0)),
            "rotate" => self.rotation = number(value)?,
            "xshift" | "yshift" => self.offset[usize::from(key == "yshift")] = length(value, 0.1)?,
            "name" => self.name = Some(value),
            _ if IGNORED.contains(&key)
                || COLOURS.contains(&key)
                || ["color", "text"].contains(&key) => {}
            _ => match (
                places.iter().position(|it| *it == key),
                sides.iter().position(|it| *it == key),
            ) {
                (Some(place), _) => self.position = Some(place as f64 / 8.0),
                (_, side) => self.side = Some(45.0 * side? as f64),
            },
        }
        Some(())
    }
}
