//! Finding what a saved page cites. Saving replaces each link by its target's title, so the titles
//! of results from other pages are inferred from the two forms that facts take:
//! `Title: what it says` and `What it says (Title).`

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};

use aho_corasick::AhoCorasick;
use regex::regex;

use super::plain::{maths, prose_only};

/// No title is guessed in a longer paragraph.
const MAX_FACT: usize = 8 << 10;

/// A title in a fact's text, and the words that the fact quotes from it.
pub struct Citation {
    pub title: Range<usize>,
    pub quote: Range<usize>,
}

/// The citations of each fact. `own` holds the titles of the page's items.
pub fn of_facts<'a>(facts: &[&'a str], own: impl Iterator<Item = &'a str>) -> Vec<Vec<Citation>> {
    let mut known: BTreeSet<&str> = own.collect();
    // A fact with one colon and one title leaves no doubt, and settles the others.
    let mut certain = Vec::new();
    for &fact in facts {
        if let [only] = &of_fact(fact, &known)[..]
            && prose_only(fact).matches(": ").count() <= 1
        {
            certain.push(&fact[only.title.clone()]);
        }
    }
    known.extend(certain);
    facts.iter().map(|fact| of_fact(fact, &known)).collect()
}

fn of_fact(fact: &str, known: &BTreeSet<&str>) -> Vec<Citation> {
    let prose = prose_only(fact.split('\n').next().unwrap_or_default());
    if prose.len() > MAX_FACT {
        return Vec::new();
    }
    let colons = |within: Range<usize>| {
        prose[within.clone()].match_indices(": ").map(move |(at, _)| within.start + at)
    };
    let opens_with_title = colons(0..prose.len()).any(|at| known.contains(&fact[..at]));
    if let Some(list) = closing_parenthesis(&prose).filter(|_| !opens_with_title) {
        let quote = 0..fact[..list.start - 1].trim_end().len();
        return titles(fact, &prose, list, known)
            .into_iter()
            .map(|title| Citation { title, quote: quote.clone() })
            .collect();
    }
    let starts = regex!(r"; \p{Lu}[^;]*: ").find_iter(&prose).map(|clause| clause.start() + 2);
    let starts: Vec<_> = std::iter::once(0).chain(starts).collect();
    let ends = starts.iter().skip(1).map(|start| start - 2).chain([prose.len()]);
    let mut citations = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        // A title has a colon more often than a quotation does.
        let settled = colons(start..end).filter(|&at| known.contains(&fact[start..at])).last();
        let Some(colon) = settled.or_else(|| colons(start..end).last()) else { continue };
        if settled.is_some()
            || !regex!(r"^(Assum|Suppos|Let |Hypothes|The (\w+ )?claim)").is_match(&fact[start..])
        {
            // In "Absolute value (Laws of the absolute value): …" the title is the parenthesis.
            let aside = closing_parenthesis(&prose[..colon]).filter(|list| {
                settled.is_none() && list.start > start && prose[list.clone()].contains(' ')
            });
            let found = titles(fact, &prose, aside.unwrap_or(start..colon), known).into_iter();
            citations.extend(found.map(|title| Citation { title, quote: colon + 2..end }));
        }
    }
    citations
}

/// The inside of the parenthesis that ends a sentence, if it reads like titles.
fn closing_parenthesis(prose: &str) -> Option<Range<usize>> {
    let inside = prose.trim_end_matches('.').strip_suffix(')')?;
    let mut depth = 1;
    let open = inside.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    })?;
    let list = &inside[open + 1..];
    (regex!(r"^[\p{Lu}$]").is_match(list) && list.contains(char::is_lowercase))
        .then_some(open + 1..inside.len())
}

/// Splits a list of titles. A conjunction between two names, as in "Hahn and Banach", stays.
fn titles(
    fact: &str,
    prose: &str,
    list: Range<usize>,
    known: &BTreeSet<&str>,
) -> Vec<Range<usize>> {
    let known_at = |at: usize| {
        let whole = |rest: &str| regex!(r"^([,;]| and | claim| clause|$)").is_match(rest);
        let mut ends = opening(&fact[at..list.end], known).map(|title| at + title.len());
        ends.find(|&end| whole(&fact[end..list.end]))
    };
    let mut titles = Vec::new();
    let mut start = list.start;
    for joint in regex!(r",? and |[,;] ").find_iter(&prose[list.clone()]) {
        let (end, next) = (list.start + joint.start(), list.start + joint.end());
        let last_word = prose[start..end].rsplit(' ').next().unwrap_or_default();
        let joins_names = joint.as_str() == " and " && last_word.starts_with(char::is_uppercase);
        let opens_title = prose[next..].starts_with(char::is_uppercase);
        let parts = match known_at(start) {
            Some(title_end) if title_end > end => false,
            Some(title_end) if title_end == end && (opens_title || joint.as_str() != " and ") => {
                true
            }
            _ => known_at(next).is_some() || opens_title && !joins_names,
        };
        if parts {
            titles.push(start..end);
            start = next;
        }
    }
    titles.push(start..list.end);
    for title in &mut titles {
        let locator = regex!(r",? (claim|clause|part|fact)s? \(?[A-Z]?[0-9].{0,20}$");
        title.end -= locator.find(&prose[title.clone()]).map_or(0, |found| found.len());
    }
    titles.retain(|title| {
        known.contains(&fact[title.clone()]) || could_be_title(&prose[title.clone()])
    });
    titles
}

/// The known titles that a text begins with, the longest first.
fn opening<'a>(text: &'a str, known: &'a BTreeSet<&str>) -> impl Iterator<Item = &'a str> {
    let mut bound = Bound::Included(text);
    // No title lies between a prefix of the text and the text without beginning with that prefix.
    let below = std::iter::from_fn(move || {
        let title = *known.range::<str, _>((Bound::Unbounded, bound)).next_back()?;
        let shared = title.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count();
        let prefix = &text[..text.floor_char_boundary(shared)];
        bound = if prefix == title { Bound::Excluded(prefix) } else { Bound::Included(prefix) };
        Some(title)
    });
    below.filter(|title| text.starts_with(title))
}

/// A title opens with no lower-case letter, has a word, is one sentence and closes its brackets.
fn could_be_title(prose: &str) -> bool {
    regex!(r"^(\p{Lu}|\P{Ll}.*\pL)").is_match(prose)
        && !regex!(r"[\p{Ll}$)]{3}\. \p{Lu}").is_match(prose)
        && prose.matches('(').count() == prose.matches(')').count()
}

/// Finds titles in running text.
#[derive(Default)]
pub struct Titles {
    finder: Option<AhoCorasick>,
    /// For each of the finder's patterns, the first index of that title.
    indexes: Vec<usize>,
}

impl Titles {
    pub fn new(titles: &[&str]) -> Self {
        let mut seen = BTreeSet::from([""]);
        let (indexes, patterns): (_, Vec<&str>) =
            titles.iter().copied().enumerate().filter(|(_, title)| seen.insert(title)).unzip();
        Self { finder: AhoCorasick::new(patterns).ok(), indexes }
    }

    /// The places where a text names a title, with the title's index. The longest title wins, and a
    /// title of one word is not taken from the start of a sentence, where any word has a capital.
    pub fn mentions(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        let formulas = maths(text);
        let in_formula = |at: usize| {
            formulas.get(formulas.partition_point(|f| f.end <= at)).is_some_and(|f| f.start < at)
        };
        let in_word = |c: char| c.is_alphanumeric() || c == '-';
        let mut longest = BTreeMap::new();
        for found in self.finder.iter().flat_map(|finder| finder.find_overlapping_iter(text)) {
            let Range { start, end } = found.range();
            let before = text[..start].trim_end();
            let opens_sentence = before.is_empty() || before.ends_with(['.', '?', '!']);
            if !(text[..start].ends_with(in_word)
                || text[end..].starts_with(in_word)
                || in_formula(start)
                || opens_sentence && !text[start..end].contains(' '))
            {
                // Matches come in the order of their ends.
                longest.insert(start, (start..end, self.indexes[found.pattern()]));
            }
        }
        let mut found: Vec<_> = longest.into_values().collect();
        found.dedup_by(|next, kept| next.0.start < kept.0.end);
        found
    }
}
