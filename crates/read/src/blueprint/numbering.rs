//! LaTeX's counters, so that results have the numbers that the blueprint's readers know them by.

use std::collections::HashMap;

/// The most counters that make up one number.
const MAX_LEVELS: usize = 8;

/// A counter is reset by having a value from before the last step of one of its ancestors.
#[derive(Clone, Copy, Default)]
struct Count {
    value: u32,
    /// When it got that value, and when it was last stepped, by the `clock`.
    changed: u64,
    stepped: u64,
}

#[derive(Default)]
pub struct Counters {
    counts: HashMap<String, Count>,
    clock: u64,
    /// The counter that resets each one, and whose number comes before its own.
    parents: HashMap<String, String>,
    /// After `\appendix`, the counter that is shown as a letter.
    lettered: Option<&'static str>,
}

impl Counters {
    pub fn new(has_chapters: bool) -> Self {
        let mut counters = Self::default();
        counters.number_within("subsection", "section");
        counters.number_within("subsubsection", "subsection");
        for counter in
            ["section", "equation", "figure", "table"].into_iter().filter(|_| has_chapters)
        {
            counters.number_within(counter, "chapter");
        }
        counters
    }

    /// A request that would make a counter its own ancestor is ignored.
    pub fn number_within(&mut self, counter: &str, parent: &str) {
        if !self.lineage(parent).any(|above| above == counter) {
            self.set(counter, self.value(counter));
            self.parents.insert(counter.to_owned(), parent.to_owned());
        }
    }

    /// The counter, its parent, and so on.
    fn lineage<'a>(&'a self, counter: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(counter), |counter| {
            self.parents.get(*counter).map(String::as_str)
        })
        .take(MAX_LEVELS)
    }

    fn value(&self, counter: &str) -> u32 {
        let count = |counter: &str| self.counts.get(counter).copied().unwrap_or_default();
        let Count { value, changed, .. } = count(counter);
        let is_reset = self.lineage(counter).any(|above| count(above).stepped > changed);
        if is_reset { 0 } else { value }
    }

    pub fn set(&mut self, counter: &str, value: u32) {
        let count = self.counts.entry(counter.to_owned()).or_default();
        (count.value, count.changed) = (value, self.clock);
    }

    pub fn start_appendix(&mut self, counter: &'static str) {
        self.set(counter, 0);
        self.lettered = Some(counter);
    }

    /// Advances the counter, and returns its number, such as `2.3`.
    pub fn step(&mut self, counter: &str) -> String {
        let value = self.value(counter).saturating_add(1);
        self.clock += 1;
        let count = Count { value, changed: self.clock, stepped: self.clock };
        self.counts.insert(counter.to_owned(), count);
        let mut parts: Vec<_> = (self.lineage(counter))
            .map(|part| {
                let style = if self.lettered == Some(part) { 'A' } else { '1' };
                numeral(self.value(part), style)
            })
            .collect();
        parts.reverse();
        parts.join(".")
    }
}

/// The number in the style whose first numeral is `style`: `1`, `a`, `A`, `i` or `I`.
pub fn numeral(value: u32, style: char) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let roman = || "x".repeat(value as usize / 10) + UNITS[value as usize % 10];
    match (style, value) {
        ('a' | 'A', 1..=26) => char::from(style as u8 + value as u8 - 1).to_string(),
        ('i', 1..40) => roman(),
        ('I', 1..40) => roman().to_uppercase(),
        _ => value.to_string(),
    }
}
