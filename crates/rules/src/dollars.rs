//! Why the Markdown parser took a dollar sign for text: the likeliest slip behind each stray one.

use proofgraph_model::{Markup, Sign, Sources, Span};
use regex::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slip {
    /// A `$$` has no partner.
    OpenDisplay,
    /// A display holds dollars, as in `$$ a $b$ c $$`.
    NestedInDisplay,
    /// A space stands just inside a dollar, as in `$ a $`.
    EdgeSpace,
    /// A brace is left open, as in `$\frac{a$`. The number counts the dollars at each end.
    OpenBrace(u32),
    /// A blank line stands between two dollars.
    BlankLine,
    Lone,
}

pub(crate) fn slips(markup: &Markup, sources: &Sources) -> Vec<(Slip, Span)> {
    let strays: Vec<_> = markup.signs(Sign::StrayDollar).collect();
    let Some(first) = strays.first() else { return Vec::new() };
    let text = sources[first.file].text.as_str();
    let mut slips = Vec::new();
    let mut rest = strays.as_slice();
    while let [stray, later @ ..] = rest {
        let (slip, end) = explain(text, *stray, later);
        slips.push((slip, Span { end, ..*stray }));
        rest = &later[later.partition_point(|next| next.start < end)..];
    }
    slips
}

/// The slip, and where it ends.
fn explain(text: &str, stray: Span, later: &[Span]) -> (Slip, u32) {
    let after = &text[stray.end as usize..];
    if let Some(after) = after.strip_prefix('$') {
        let inside = after.split_once("$$").map(|parts| parts.0).filter(|t| blank_lines(t) == 0);
        let end = |inside: &str| stray.end + inside.len() as u32 + 3;
        return match inside {
            Some(inside) if inside.contains('$') => (Slip::NestedInDisplay, end(inside)),
            Some(inside) if has_open_brace(inside) => (Slip::OpenBrace(2), end(inside)),
            _ => (Slip::OpenDisplay, stray.end + 1),
        };
    }
    let Some(next) = later.first() else { return (Slip::Lone, stray.end) };
    let inside = &text[stray.end as usize..next.start as usize];
    // The second of two prices is no closing dollar.
    let closes = !text[next.end as usize..].starts_with(|c: char| c.is_ascii_digit() || c == '$');
    match blank_lines(inside) {
        _ if !closes || inside.contains('$') || inside.trim().is_empty() => (Slip::Lone, stray.end),
        0 if has_open_brace(inside) => (Slip::OpenBrace(1), next.end),
        0 if inside.trim() != inside => (Slip::EdgeSpace, next.end),
        1 if is_odd(text, later) => (Slip::BlankLine, next.end),
        _ => (Slip::Lone, stray.end),
    }
}

/// Whether an odd number of these dollars stand in the paragraph of the first.
fn is_odd(text: &str, strays: &[Span]) -> bool {
    let is_near =
        |pair: &&[Span]| blank_lines(&text[pair[0].end as usize..pair[1].start as usize]) == 0;
    strays.windows(2).take_while(is_near).count() % 2 == 0
}

/// The dollars of one file that a repair cannot be sure of.
pub(crate) struct Ambiguities<'a> {
    text: &'a str,
    /// Where each slip starts and ends, in order.
    places: Vec<usize>,
}

impl<'a> Ambiguities<'a> {
    pub(crate) fn new(text: &'a str, slips: &[(Slip, Span)]) -> Self {
        let is_sure =
            |(slip, span): &(Slip, Span)| *slip == Slip::EdgeSpace && is_formula(text, *span);
        let places = slips
            .iter()
            .filter(|slip| !is_sure(slip))
            .flat_map(|(_, span)| [span.start as usize, span.end as usize]);
        Self { text, places: places.collect() }
    }

    /// Whether one of them is in the paragraph of `span`. A single price or missing dollar shifts
    /// the pairing of all the others there, so none of them is repaired.
    pub(crate) fn surround(&self, span: Span) -> bool {
        let at = span.start as usize;
        let next = self.places.partition_point(|&place| place < at);
        let neighbours = self.places[next.saturating_sub(1)..].iter().take(2);
        neighbours
            .into_iter()
            .any(|&place| blank_lines(&self.text[place.min(at)..place.max(at)]) == 0)
    }
}

/// Whether two dollars surely enclose a formula, and are neither prices nor the ends of two others.
fn is_formula(text: &str, span: Span) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let inside = &text[span.start as usize + 1..span.end as usize - 1];
    let (tex, is_digit) = (inside.trim(), |c: char| c.is_ascii_digit());
    let is_price = inside.starts_with(is_digit)
        || before.trim_end_matches(' ').ends_with(is_digit) && tex.ends_with(is_digit)
        || after.trim_start_matches(' ').starts_with(is_digit) && tex.starts_with(is_digit);
    let touches_word =
        before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
    let commands = regex!(r"\\(?:text|math|operatorname|begin|end)[a-z]*\*?\{[^{}]*\}|\\[a-zA-Z]+");
    let prose = regex!(
        r"(?xi) \p{L}{3} | \b(?:a[nst]|b[ey]|i[fnst]|o[fnr]|so|to|we)\b
        | ^[,.;:!?)=+<>] | [(+-]$ | `|\]\(|\*\*"
    );
    let line = before.rsplit('\n').next().unwrap_or_default();
    let spans_blocks = regex!(r"\n\s*(?:[-+*>\#|]|\d+[.)])").is_match(inside)
        || line.contains('|') && inside.contains('|');
    !(is_price || touches_word || spans_blocks || prose.is_match(&commands.replace_all(tex, "0")))
}

fn blank_lines(text: &str) -> usize {
    let whole_lines = text.split_inclusive('\n').skip(1).filter(|line| line.ends_with('\n'));
    whole_lines.filter(|line| line.trim().is_empty()).count()
}

fn has_open_brace(tex: &str) -> bool {
    let count =
        |brace: &str| tex.matches(brace).count() - tex.matches(&format!("\\{brace}")).count();
    count("{") != count("}")
}
