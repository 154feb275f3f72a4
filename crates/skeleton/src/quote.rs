//! Prose quoted in a Lean file, as lines that begin `--|`.
//!
//! Line comments cannot be closed early, so prose stays prose whatever it holds. A quotation ends
//! with a checksum: one that somebody has typed into is theirs, and is never rewritten.

use std::ops::Range;

use proofgraph_model::digest;

use crate::outline::Outline;

const MARK: &str = "--| ";
/// How many lines are tried as the start of a quotation.
const MOST_STARTS: usize = 200;

pub fn flattened(prose: &str) -> String {
    let words = prose.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn checksum(prose: &str) -> String {
    format!("‹{}›", digest([prose]).short(4))
}

/// Wrapped comment lines, each with its line end.
pub fn comment(text: &str, mark: &str, indent: usize) -> String {
    let start = format!("{:indent$}{mark}", "");
    let options = textwrap::Options::new(100).initial_indent(&start).subsequent_indent(&start);
    let options = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    // A line may break only at a space, or reading it back would give other words.
    let options = options.word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(&flattened(text), options) + "\n"
}

pub fn write(prose: &str, indent: usize) -> String {
    let prose = flattened(prose);
    comment(&format!("{prose} {}", checksum(&prose)), MARK, indent)
}

pub struct Quote {
    /// Whole lines.
    pub range: Range<usize>,
    pub prose: String,
    /// It is as it was written.
    pub is_intact: bool,
}

/// The last quotation among the comments just above the line of `at`.
pub fn above(outline: &Outline, at: usize) -> Option<Quote> {
    let is_quoted = |line: &str| line.trim_start().starts_with(MARK);
    let is_checksummed = |line: &str| regex::regex!(r"‹[0-9a-f]{4}›").is_match(line);
    // Lines below the last checksum are somebody's own, even if they are marked as quoted.
    let has_checksum =
        outline.comments_above(at).any(|(_, line)| is_quoted(line) && is_checksummed(line));
    let is_last = |line: &str| is_quoted(line) && (is_checksummed(line) || !has_checksum);
    let lines = outline.comments_above(at).skip_while(|(_, line)| !is_last(line));
    let lines: Vec<_> = lines.take_while(|(_, line)| is_quoted(line)).collect();
    let end = lines.first().map(|(start, line)| start + line.len())?;
    let read = |&(start, _): &(usize, &str)| {
        let words =
            outline.text[start..end].lines().map(|line| &line.trim_start()[MARK.len() - 1..]);
        let whole = flattened(&words.collect::<String>());
        let (prose, sum) = whole.rsplit_once(' ').unwrap_or(("", &whole));
        Quote { range: start..end, prose: prose.to_owned(), is_intact: sum == checksum(prose) }
    };
    // Most likely it starts below the checksum of an older quotation. But prose can hold what looks
    // like a checksum, and a person can have typed a line above, so other starts are tried too.
    let length = lines[1..].iter().take_while(|(_, line)| !is_checksummed(line)).count();
    let likeliest = read(&lines[length]);
    let others = lines.last().into_iter().chain(lines.iter().take(MOST_STARTS));
    match likeliest.is_intact {
        true => Some(likeliest),
        false => others.map(read).find(|quote| quote.is_intact).or(Some(likeliest)),
    }
}
