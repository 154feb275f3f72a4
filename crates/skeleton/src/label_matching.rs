//! Which fact or step of the prose each label of a Lean file stands for.
//!
//! They are paired by the same words, then by like words, then by label. Labels that keep their
//! words are found by lookup, and each other one is compared with its neighbours only, so the time
//! grows in line with the proof.

use std::collections::{HashMap, VecDeque};

use proofgraph_model::{fact_label, proof_wording};

use crate::placeholder::Part;

/// How many unpaired parts on each side of its own place a label is compared with.
const NEIGHBOURS: usize = 50;
/// The order of words is ignored in a text with more than this many.
const MOST_WORDS: usize = 400;
/// The least share of two texts that they have in common if one is a rewording of the other.
const LIKE: f32 = 0.85;

/// A label as a Lean file has it.
pub struct Written<'a> {
    pub label: &'a str,
    /// The prose that is quoted above it.
    pub quoted: Option<&'a str>,
    /// Without a quotation, the lock may say what its prose was.
    pub asks_lock: bool,
}

struct Wording {
    is_fact: bool,
    text: String,
    sorted_words: Vec<String>,
}

impl Wording {
    fn new(label: &str, prose: &str) -> Self {
        let is_fact = fact_label(label.trim_start_matches("was_").trim_end_matches('_')).is_some();
        let text = proof_wording(prose);
        let mut sorted_words: Vec<_> = text.split(' ').map(str::to_owned).collect();
        sorted_words.sort_unstable();
        Self { is_fact, text, sorted_words }
    }

    /// The share of their words and spaces that two different texts have in common, if it is high.
    fn likeness(&self, other: &Self) -> Option<f32> {
        let (ours, theirs) = (&self.sorted_words, &other.sorted_words);
        let mut rest = theirs.iter().peekable();
        let shared = ours.iter().filter(|word| {
            while rest.next_if(|next| next < word).is_some() {}
            rest.next_if(|next| next == word).is_some()
        });
        let at_most = (shared.count() + ours.len().min(theirs.len()) - 1) as f32
            / (ours.len() + theirs.len() - 1) as f32;
        let likeness = match at_most >= LIKE && ours.len() <= MOST_WORDS {
            true => similar::TextDiff::from_words(&self.text, &other.text).ratio(),
            false => at_most,
        };
        (likeness >= LIKE).then_some(likeness)
    }
}

struct Pairs {
    /// For each label, the index of its part.
    parts: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairs {
    /// Pairs a label with a part if both are free, and says whether they were.
    fn offer(&mut self, label: usize, part: usize) -> bool {
        let are_free = self.parts[label].is_none() && !self.is_taken[part];
        if are_free {
            (self.parts[label], self.is_taken[part]) = (Some(part), true);
        }
        are_free
    }

    fn free_labels(&self) -> Vec<usize> {
        (0..self.parts.len()).filter(|&label| self.parts[label].is_none()).collect()
    }
}

/// The index in `parts` for each of `labels`. `was_accepted(label, prose)` says whether the lock has
/// that prose under that label.
pub fn pair(
    labels: &[Written],
    parts: &[Part],
    was_accepted: &dyn Fn(&str, &str) -> bool,
) -> Vec<Option<usize>> {
    let now: Vec<_> = parts.iter().map(|part| Wording::new(part.label, part.prose)).collect();
    let then = |label: &Written| Wording::new(label.label, label.quoted.unwrap_or_default());
    let then: Vec<_> = labels.iter().map(then).collect();
    let by_label: HashMap<_, _> = (0..).zip(parts).map(|(at, part)| (part.label, at)).collect();
    let namesake = |label: usize| by_label.get(labels[label].label).copied();
    let is_same = |label: usize, part: usize| match &labels[label] {
        Written { quoted: Some(_), .. } => then[label].text == now[part].text,
        Written { label, asks_lock, .. } => *asks_lock && was_accepted(label, parts[part].prose),
    };
    let mut pairs = Pairs { parts: vec![None; labels.len()], is_taken: vec![false; parts.len()] };

    for label in 0..labels.len() {
        namesake(label).filter(|&part| is_same(label, part)).map(|part| pairs.offer(label, part));
    }
    let mut by_words: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (part, wording) in now.iter().enumerate().filter(|&(part, _)| !pairs.is_taken[part]) {
        by_words.entry((wording.is_fact, &wording.text)).or_default().push_back(part);
    }
    for label in pairs.free_labels().into_iter().filter(|&label| labels[label].quoted.is_some()) {
        let alike = by_words.get_mut(&(then[label].is_fact, &then[label].text));
        alike.and_then(VecDeque::pop_front).map(|part| pairs.offer(label, part));
    }

    let free_parts: Vec<_> = (0..parts.len()).filter(|&part| !pairs.is_taken[part]).collect();
    let mut candidates = Vec::new();
    for (place, label) in pairs.free_labels().into_iter().enumerate() {
        let near =
            free_parts.iter().skip(place.saturating_sub(NEIGHBOURS)).take(2 * NEIGHBOURS + 1);
        for &part in near.filter(|&&part| now[part].is_fact == then[label].is_fact) {
            let likeness = match labels[label].quoted {
                Some(_) => then[label].likeness(&now[part]),
                None => is_same(label, part).then_some(2.0),
            };
            let bonus = if namesake(label) == Some(part) { 0.1 } else { 0.0 };
            candidates.extend(likeness.map(|likeness| (likeness + bonus, label, part)));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, label, part) in candidates {
        pairs.offer(label, part);
    }
    for label in pairs.free_labels() {
        namesake(label).map(|part| pairs.offer(label, part));
    }
    pairs.parts
}
