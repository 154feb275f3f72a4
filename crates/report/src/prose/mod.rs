//! The prose that a reviewer answers for, and its fingerprint.
//!
//! An item is divided as the site divides it. Each fact and step has its own text and tags, and the
//! statement has all the rest, so nothing can be added to an item without belonging to one of them.
//! Only layout, the title, remarks, sources and generated numbers are taken away. What is shown and
//! what is hashed are written by the same calls. Stored locks depend on every character hashed.

mod format_1;
mod markdown;

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::{
    Item, Original, Piece, Role, Section, Step, Tag, digest, formula_wording, heading_name, outline,
};
use regex::regex;

pub use self::format_1::Format1;
use self::markdown::Wording;
use crate::lock::STATEMENT;

/// The headings of remarks and of sources.
const ASIDES: [&str; 11] = [
    "remark",
    "remarks",
    "source",
    "sources",
    "source notes",
    "references",
    "bibliography",
    "statement references",
    "definition references",
    "open problem references",
    "proof references",
];

/// The headings that say no more than the role of their sections.
const PLAIN_HEADINGS: [&str; 4] = ["", "statement", "definition", "proof"];

/// The prose of a statement, a fact or a step.
#[derive(Debug)]
pub struct Prose {
    /// [`STATEMENT`], or a label.
    pub part: String,
    /// All that the fingerprint covers, as Markdown.
    pub text: String,
    /// Of the text, without what its links and labels lead to.
    pub fingerprint: String,
    /// The target of each link, as written.
    pub links: Vec<String>,
    /// For a statement, those of its links that stand in no proof.
    pub stated_with: Vec<String>,
    /// For a blueprint's statement, the ids in its `\uses`. The fingerprint leaves them out.
    pub uses: Vec<String>,
    /// The labels that its text mentions, in order.
    pub mentions: Vec<String>,
    /// For a statement, the label that each of its passages among the facts and steps follows.
    pub places: Vec<String>,
    /// The labels that its tags cite.
    pub cites: BTreeSet<String>,
    /// It draws on a macro or an equation that stands outside the item.
    pub reaches_out: bool,
    pub format_1: Format1,
}

/// The prose of an item's statement, and then that of each label.
pub fn of_item(item: &Item, macros: &BTreeMap<String, String>) -> Vec<Prose> {
    let labels: BTreeSet<_> = item.parts().map(|(label, _)| label.value.as_str()).collect();
    let mut statement = Draft::new(&labels);
    let role = match (item.states_falsehood, item.kind.defines()) {
        (true, _) => "false",
        (_, true) => "definition",
        _ => "true",
    };
    statement.wording.mark(role);
    let mut format_1 = Format1::of_statement(item, role);
    match &item.original {
        Some(original) => statement.original(item, original),
        None => {
            for (section, pieces) in item.sections.iter().zip(outline(item)) {
                let passages = statement.section(item, section, &pieces);
                format_1.survey(item, section, &passages);
            }
        }
    }
    let statement = statement.finish(STATEMENT, macros, format_1);
    let mut all = vec![Prose { uses: item.statement_uses.clone(), ..statement }];

    // A label that is used twice has one chip, so it answers for both texts.
    let mut parts: BTreeMap<&str, (Draft, Format1)> = BTreeMap::new();
    let steps = std::iter::repeat_n(None, item.facts.len()).chain(item.steps.iter().map(Some));
    for ((label, text), step) in item.parts().zip(steps) {
        let (draft, _) = (parts.entry(&label.value))
            .and_modify(|(_, format_1)| format_1.hide("a second text with this label"))
            .or_insert_with(|| (Draft::new(&labels), Format1::of_part(text, step)));
        draft.wording.mark("part");
        draft.add(&text.markdown);
        step.into_iter().for_each(|step| draft.tags(step));
    }
    all.extend(parts.into_iter().map(|(label, part)| part.0.finish(label, macros, part.1)));
    all
}

/// Whether the section holds remarks or sources, and is not all that the item states.
fn is_aside(item: &Item, section: &Section) -> bool {
    ASIDES.contains(&heading_name(&section.heading.value).as_str())
        && !item.statement().into_iter().any(|text| std::ptr::eq(text, &section.body))
}

struct Draft<'a> {
    text: String,
    wording: Wording<'a>,
    cites: BTreeSet<String>,
    stated_with: Vec<String>,
    reaches_out: bool,
}

impl<'a> Draft<'a> {
    fn new(labels: &'a BTreeSet<&'a str>) -> Self {
        let (text, cites, stated_with) = Default::default();
        Self { text, wording: Wording::new(labels), cites, stated_with, reaches_out: false }
    }

    fn show(&mut self, markdown: &str) {
        self.text += if self.text.is_empty() { "" } else { "\n\n" };
        self.text += markdown.trim_start_matches('\n').trim_end();
    }

    fn add(&mut self, markdown: &str) {
        self.show(markdown);
        self.wording.markdown(markdown);
    }

    fn original(&mut self, item: &Item, original: &Original) {
        item.statement().into_iter().for_each(|text| self.show(&text.markdown));
        for (label, source) in &original.cited {
            self.show(&format!("It cites `{label}`: {source}"));
            self.reaches_out = true;
        }
        self.wording.mark(&original.wording);
        self.wording.links.extend(original.links.iter().cloned());
        self.stated_with.clone_from(&original.links);
    }

    /// Adds what the section has besides facts and steps, and returns those passages.
    fn section<'p>(
        &mut self,
        item: &Item,
        section: &Section,
        pieces: &[Piece<'p>],
    ) -> Vec<&'p str> {
        let is_aside = is_aside(item, section);
        let mut passages = Vec::new();
        let mut after = None;
        for piece in pieces {
            match *piece {
                Piece::Fact(at) => after = Some(&item.facts[at].label.value),
                Piece::Step(at) => after = Some(&item.steps[at].label.value),
                Piece::Prose(text) if is_aside => {
                    passages.extend(markdown::from_first_title(text).map(|rest| (None, rest)));
                }
                Piece::Prose(text) => passages.push((after.take(), text)),
            }
        }
        let (name, earlier) = (heading_name(&section.heading.value), self.wording.links.len());
        if !(is_aside || section.role == Role::Facts || PLAIN_HEADINGS.contains(&name.as_str())) {
            self.add(&format!("## {}", section.heading.value));
        }
        for (after, text) in &passages {
            self.wording.mark(if section.role == Role::Claim { "claim" } else { "other" });
            // What stands between steps may govern those below it, so its place counts.
            if let Some(label) = after {
                self.show(&format!("(After {label}:)"));
                self.wording.place(label);
            }
            self.add(text);
        }
        if section.role != Role::Proof {
            self.stated_with.extend_from_slice(&self.wording.links[earlier..]);
        }
        passages.into_iter().map(|passage| passage.1).collect()
    }

    fn tags(&mut self, step: &Step) {
        let mut shown = Vec::new();
        for tag in &step.tags {
            shown.push(match &tag.value {
                Tag::Fact(label) => label.clone(),
                Tag::Step(label) => format!("step {label}"),
                Tag::Word { word, note: None } => word.clone(),
                Tag::Word { word, note: Some(note) } => format!("{word}: {note}"),
            });
            match &tag.value {
                Tag::Fact(label) | Tag::Step(label) if self.wording.is_label(label) => {
                    self.cites.insert(label.clone());
                }
                _ => self.wording.tag(&shown[shown.len() - 1]),
            }
        }
        if !shown.is_empty() {
            // A fence or a table has to end its line.
            let apart = if self.text.ends_with(['`', '~', '|']) { "\n\n" } else { " " };
            self.text += &format!("{apart}[{}]", shown.join(", "));
        }
    }

    fn finish(mut self, part: &str, macros: &BTreeMap<String, String>, format_1: Format1) -> Prose {
        for (name, body) in macros_in(&self.text, macros) {
            self.show(&format!("The macro `\\{name}` stands for `{body}`."));
            self.wording.mark(&format!("\\{name} {}", formula_wording(body)));
            self.reaches_out = true;
        }
        let places = std::mem::take(&mut self.wording.places);
        let (words, links, mentions) = self.wording.finish();
        let Self { text, cites, stated_with, reaches_out, .. } = self;
        let (part, fingerprint) = (part.to_owned(), digest(["prose", &words]));
        Prose {
            part,
            text,
            fingerprint,
            links,
            stated_with,
            uses: Vec::new(),
            mentions,
            places,
            cites,
            reaches_out,
            format_1,
        }
    }
}

/// The name and body of each of the library's macros that some text uses, at any depth.
fn macros_in<'a>(text: &str, macros: &'a BTreeMap<String, String>) -> BTreeSet<(&'a str, &'a str)> {
    let mut used = BTreeSet::new();
    let mut unread = Vec::from_iter((!macros.is_empty()).then_some(text));
    while let Some(text) = unread.pop() {
        let commands = regex!(r"(?s)\\(?:[A-Za-z]+|.)").find_iter(text);
        let commands: BTreeSet<_> = commands.map(|command| &command.as_str()[1..]).collect();
        for (name, body) in macros {
            let name = name.trim_start_matches('\\');
            if commands.contains(name.trim_end_matches('*')) && used.insert((name, body.as_str())) {
                unread.push(body);
            }
        }
    }
    used
}
