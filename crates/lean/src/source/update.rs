//! Bringing one Lean file up to date with its prose.
//!
//! Facts and steps are recognised by what they say, so that they follow a renumbering. Only intact
//! quotations, labels and untouched placeholders are ever rewritten; all else is only added to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use proofgraph_model::{Item, fact_label, proof_wording};

use super::labels::{self, Meaning};
use super::quote::{self, Quote};
use super::{FormText, ModuleName, Outline, hypothesis_name, skeleton};
use regex::regex;

const FLAG: &str = "-- proofgraph: ";

pub struct Updated {
    pub text: String,
    /// What changed, for the user.
    pub notices: Vec<String>,
}

/// A label as the Lean file has it.
struct Present<'a> {
    first: FormText<'a>,
    /// The comments above its line are its own, so that it can have a quotation.
    has_room: bool,
    quote: Option<Quote>,
    /// The index of its fact or step among the prose's parts.
    part: Option<usize>,
}

struct Update<'a> {
    item: &'a Item,
    outline: &'a Outline<'a>,
    /// The prose's labels and texts.
    parts: Vec<(&'a str, &'a str)>,
    forms: Vec<FormText<'a>>,
    present: Vec<Present<'a>>,
    edits: Vec<(Range<usize>, String)>,
    notices: Vec<String>,
}

/// `was_accepted(label, prose)` says whether the lock has that prose under that label.
pub fn update(
    item: &Item,
    text: &str,
    imports: &[ModuleName],
    was_accepted: &dyn Fn(&str, &str) -> bool,
) -> Updated {
    let outline = Outline::new(text);
    let mut parts: Vec<_> =
        item.parts().map(|(label, text)| (&*label.value, &*text.markdown)).collect();
    let mut seen = Vec::new();
    parts.retain(|part| {
        !seen.contains(&part.0) && {
            seen.push(part.0);
            true
        }
    });
    let (mut present, forms) = (Vec::<Present>::new(), labels::forms(&outline));
    // The comments above a line belong to the first thing on it.
    let statement = outline.tagged().map(|range| outline.gap_above(range.start));
    let mut taken = HashSet::<usize>::from_iter(statement);
    for first in &forms {
        let has_room = taken.insert(outline.gap_above(first.range.start));
        if present.iter().all(|known| known.first.label != first.label) {
            let quote = quote::above(&outline, first.range.start).filter(|_| has_room);
            present.push(Present { first: first.clone(), has_room, quote, part: None });
        }
    }
    let (edits, notices) = (Vec::new(), Vec::new());
    let mut update = Update { item, outline: &outline, parts, forms, present, edits, notices };
    update.add_imports(imports);
    update.pair(was_accepted);
    update.quote_statement();
    update.add_missing();
    update.revise();
    update.finish()
}

impl Update<'_> {
    fn insert(&mut self, at: usize, text: String) {
        let is_open = at == self.outline.text.len() && at > 0 && !self.outline.text.ends_with('\n');
        self.edits.push((at..at, if is_open { format!("\n{}", text.trim_end()) } else { text }));
    }

    fn add_imports(&mut self, imports: &[ModuleName]) {
        let (text, end) = (self.outline.text, self.outline.header().1);
        let below = self.outline.gap_below(end);
        let is_followed = !self.outline.code[end..below].trim().is_empty();
        for module in imports {
            let import = skeleton::import(module, self.outline.is_module());
            match end {
                0 => self.insert(text.len() - text.trim_start_matches('\u{feff}').len(), import),
                _ if is_followed => self.insert(end, format!("\n{}", import.trim_end())),
                _ => self.insert(below, import),
            }
            self.notices.push(format!("imports {module}"));
        }
    }

    /// Pairs labels with the prose's parts: by the same words, then by like words, then by label.
    fn pair(&mut self, was_accepted: &dyn Fn(&str, &str) -> bool) {
        let mut candidates = Vec::new();
        let wordings: Vec<_> = self.parts.iter().map(|part| proof_wording(part.1)).collect();
        let is_fact = |label: &str| {
            fact_label(label.trim_start_matches("was_").trim_end_matches('_')).is_some()
        };
        for (index, known) in self.present.iter().enumerate() {
            let quoted = known.quote.as_ref().map(|quote| proof_wording(&quote.prose));
            for (part, &(label, prose)) in self.parts.iter().enumerate() {
                if is_fact(label) != is_fact(known.first.label) {
                    continue;
                }
                let likeness = match &quoted {
                    Some(quoted) => similar::TextDiff::from_words(quoted, &wordings[part]).ratio(),
                    // With no quotation to keep it, the lock's old label would be followed again.
                    None => f32::from(known.has_room && was_accepted(known.first.label, prose)),
                };
                let is_same_label = label == known.first.label;
                let rank = match likeness {
                    1.0.. => 3.0,
                    0.85.. => 1.0 + likeness,
                    _ if is_same_label => 1.0,
                    _ => continue,
                };
                candidates.push((rank + if is_same_label { 0.1 } else { 0.0 }, index, part));
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, index, part) in candidates {
            if self.present[index].part.is_none() && self.holder(part).is_none() {
                self.present[index].part = Some(part);
            }
        }
    }

    fn holder(&self, part: usize) -> Option<&Present<'_>> {
        self.present.iter().find(|known| known.part == Some(part))
    }

    fn quote_statement(&mut self) {
        let Some(at) = self.outline.tagged().map(|range| range.start) else { return };
        let heading = skeleton::heading(self.item);
        let old =
            quote::above(self.outline, at).filter(|old| old.prose != quote::flattened(&heading));
        if let Some(old) = old {
            self.requote(Some(&old), at, &heading);
            self.notices.push("the statement's prose changed".to_owned());
        }
    }

    /// Quotes `prose` above the line of `at`, in the place of the old quotation if that is intact.
    fn requote(&mut self, old: Option<&Quote>, at: usize, prose: &str) {
        let start = self.outline.gap_above(at);
        let text = quote::write(prose, self.outline.indent(start));
        self.edits.push((
            old.filter(|old| old.is_intact).map_or(start..start, |old| old.range.clone()),
            text,
        ));
    }

    /// Whether a label of the prose, as the file has it, can be cited at `at`.
    fn is_in_scope(&self, label: &str, at: usize) -> bool {
        let part = self.parts.iter().position(|part| part.0 == label);
        part.and_then(|part| self.holder(part)).is_some_and(|known| {
            let start = known.first.range.start;
            let column = self.outline.column(start);
            start < at
                && at
                    <= self
                        .outline
                        .line_end(self.outline.block_end(start, column.saturating_sub(1)))
        })
    }

    /// Where the part's placeholder goes, and its indentation: after the part before it, or else at
    /// the start of the proof.
    fn place_for(&self, part: usize) -> Option<(usize, usize)> {
        if let Some(before) = (0..part).rev().find_map(|earlier| self.holder(earlier)) {
            let range = &before.first.range;
            return Some((self.outline.gap_below(range.end), self.outline.column(range.start)));
        }
        let tagged = self.outline.tagged()?;
        let code = &self.outline.code;
        let opening = regex!(r":=\s*by[ \r]*\n").find(&code[tagged.clone()])?;
        let at = self
            .outline
            .gap_below(tagged.start + opening.as_str().trim_end().len() + opening.start());
        let first = at + code[at..].find(|c: char| !c.is_whitespace())?;
        Some((at, self.outline.column(first))).filter(|&(_, column)| column > 0)
    }

    fn add_missing(&mut self) {
        let mut added: Vec<(&str, usize)> = Vec::new();
        for (part, (label, prose)) in self.parts.clone().into_iter().enumerate() {
            if self.holder(part).is_some() {
                continue;
            }
            let Some((at, indent)) = self.place_for(part) else {
                self.notices.push(format!(
                    "{label} is not in the file, which has no tactic proof to add it to"
                ));
                continue;
            };
            let in_scope =
                |cited: &str| self.is_in_scope(cited, at) || added.contains(&(cited, at));
            let form = skeleton::placeholder(self.item, label, in_scope);
            self.insert(at, format!("{}{:indent$}{form}\n", quote::write(prose, indent), ""));
            self.notices.push(format!("{label} added"));
            added.push((label, at));
        }
    }

    /// The lines of a label's forms, if each of them is a placeholder that nobody has touched.
    fn placeholders(&self, label: &str) -> Option<Vec<Range<usize>>> {
        let placeholder =
            regex!(r#"^ *(fact|step) "[^"]*"( from \[[\w, ]*\])? : unstated% := by sorry\s*$"#);
        let lines = self.forms.iter().filter(|form| form.label == label).map(|form| {
            let line =
                self.outline.gap_above(form.range.start)..self.outline.line_end(form.range.end);
            placeholder.is_match(&self.outline.text[line.clone()]).then_some(line)
        });
        lines.collect()
    }

    /// Puts a note above a form, and says whether it was not there yet.
    fn flag(&mut self, known: &Present, text: &str) -> bool {
        let line = self.outline.gap_above(known.first.range.start);
        let notes = self.outline.comments_above(line).map(|(_, line)| line.trim_start());
        let mut notes: Vec<_> = notes.filter_map(|line| line.strip_prefix(FLAG)).collect();
        notes.reverse();
        let is_new = !quote::flattened(&notes.join(" ")).contains(&quote::flattened(text));
        if is_new {
            let start = known.quote.as_ref().map_or(line, |quote| quote.range.start);
            self.edits.push((start..start, quote::comment(text, FLAG, self.outline.indent(line))));
        }
        is_new
    }

    /// Requotes, renumbers, flags or drops each label that the file has.
    fn revise(&mut self) {
        let mut renamed = BTreeMap::new();
        for known in std::mem::take(&mut self.present) {
            let (old, at) = (known.first.label, known.first.range.start);
            let placeholders = self.placeholders(old);
            let Some((label, prose)) = known.part.map(|part| self.parts[part]) else {
                self.leave_behind(&known, placeholders, &mut renamed);
                continue;
            };
            if label != old {
                renamed.insert(old, Some(label.to_owned()));
                self.notices.push(format!("{old} is now {label}"));
            }
            let quoted = known.quote.as_ref().map(|quote| quote.prose.as_str());
            if let Some(Quote { prose: quoted, is_intact: true, .. }) = &known.quote
                && placeholders.is_none()
                && proof_wording(quoted) != proof_wording(prose)
            {
                let note =
                    format!("check the claim, and delete this note. The prose was: {quoted}");
                self.flag(&known, &note);
                self.notices.push(format!("the prose of {label} changed: check its claim"));
            }
            if known.has_room && quoted != Some(&quote::flattened(prose)) {
                self.requote(known.quote.as_ref(), at, prose);
            }
        }
        self.rename(&renamed);
    }

    /// Drops the placeholder of a label that the prose no longer has, or flags somebody's work.
    fn leave_behind<'l>(
        &mut self,
        known: &Present<'l>,
        placeholders: Option<Vec<Range<usize>>>,
        renamed: &mut BTreeMap<&'l str, Option<String>>,
    ) {
        let old = known.first.label;
        if let Some(lines) = placeholders {
            let quoted =
                known.quote.iter().filter(|quote| quote.is_intact).map(|quote| quote.range.clone());
            self.edits.extend(quoted.chain(lines).map(|range| (range, String::new())));
            renamed.insert(old, None);
            return self.notices.push(format!("{old} removed"));
        }
        if self.parts.iter().any(|part| part.0 == old) {
            let mut name = format!("was_{}", hypothesis_name(old));
            while self.outline.text.contains(&name) {
                name.push('_');
            }
            renamed.insert(old, Some(name));
        }
        if self.flag(known, "the prose no longer has this. Delete it, or make it a `have`.") {
            let notice = format!("{old} is no longer in the prose; its Lean is kept and flagged");
            self.notices.push(notice);
        }
    }

    /// Renames labels and their hypotheses. One that is dropped leaves the lists that cite it.
    fn rename(&mut self, renamed: &BTreeMap<&str, Option<String>>) {
        let names: HashMap<String, Option<String>> = renamed
            .iter()
            .map(|(old, new)| (hypothesis_name(old), new.as_deref().map(hypothesis_name)))
            .collect();
        let outline = self.outline;
        let mut edits = Vec::new();
        for form in &self.forms {
            let new = renamed.get(form.label).cloned().flatten();
            edits.extend(new.map(|new| (form.label_range.clone(), new)));
        }
        let new_names: BTreeSet<_> = names.values().flatten().map(String::as_str).collect();
        let is_wanted = |name: &str| names.contains_key(name) || new_names.contains(name);
        let (mut clashes, mut commas) = (BTreeSet::new(), HashSet::new());
        let mentions =
            if names.is_empty() { Vec::new() } else { labels::mentions(outline, is_wanted) };
        for mention in mentions {
            match (mention.meaning, names.get(mention.name)) {
                (Meaning::Own, _) => clashes.extend(new_names.get(mention.name).copied()),
                (_, Some(Some(new))) => edits.push((mention.range, new.clone())),
                (Meaning::Cited, Some(None)) => {
                    let comma = comma_beside(outline, &mention.range, &mut commas);
                    let ranges = comma.into_iter().chain([mention.range]);
                    edits.extend(ranges.map(|range| (range, String::new())));
                }
                _ => {}
            }
        }
        self.notices.extend(clashes.into_iter().map(|name| {
            format!(
                "the file has a `{name}` of its own, which the label hides where it is in scope"
            )
        }));
        let is_removed = |at: usize| self.edits.iter().any(|(range, _)| range.contains(&at));
        edits.retain(|(range, _)| !is_removed(range.start));
        self.edits.extend(edits);
    }

    fn finish(self) -> Updated {
        let text = proofgraph_model::apply_edits(self.outline.text, self.edits);
        Updated { text, notices: self.notices }
    }
}

/// The comma that goes with a name when it leaves a list, and the spaces after that comma. One that
/// is among the `taken` has gone with another name, so the nearest comma before it goes instead.
fn comma_beside(
    outline: &Outline,
    name: &Range<usize>,
    taken: &mut HashSet<usize>,
) -> Option<Range<usize>> {
    let code = &outline.code;
    let after = regex!(r"^\s*,").find(&code[name.end..]).map(|found| name.end + found.end() - 1);
    let list = code[..name.start].rfind(['[', '"']).unwrap_or(0);
    let before = code[list..name.start].rmatch_indices(',').map(|(at, _)| list + at);
    let comma = after.into_iter().chain(before).find(|&at| taken.insert(at))?;
    let rest = &outline.text[comma + 1..];
    Some(comma..outline.text.len() - rest.trim_start_matches(' ').len())
}
