//! The prose that a reviewer answers for, and its fingerprint.
//!
//! An item is divided as the site divides it. Each fact and step has its own text and tags, and the
//! statement has all the rest, so nothing can be added to an item without belonging to one of them.
//! Only layout, the title, remarks, sources and generated numbers are taken away. What is shown and
//! what is hashed are written by the same calls. Stored locks depend on every character hashed.

mod excerpts;
mod format_1;
mod markdown;

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::{
    Item, Library, Original, Piece, Role, Section, Step, Tag, Text, digest, formula_wording,
    heading_name, outline,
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
    /// What `text` quotes from outside the item, as in "step 1.1 of `lem-other`".
    pub excerpts: Vec<String>,
    /// How many bytes of `text` stand in the item itself.
    pub own_length: usize,
    /// It draws on a macro, an equation or an excerpt that stands outside the item.
    pub reaches_out: bool,
    pub format_1: Format1,
}

/// The facts and steps that have each label, by their positions in [`Item::parts`]. A label that is
/// used twice has one chip, so it answers for both texts.
type Labels<'a> = BTreeMap<&'a str, Vec<usize>>;

fn labels(item: &Item) -> Labels<'_> {
    let mut labels = Labels::new();
    for (position, (label, _)) in item.parts().enumerate() {
        labels.entry(&label.value).or_default().push(position);
    }
    labels
}

/// The labels that stand between the ends of some ranges.
fn within(item: &Item, ranges: &[[String; 2]]) -> Vec<String> {
    let between = |[first, last]: &[String; 2]| {
        let labels = item.parts().map(|part| &part.0.value);
        let rest: Vec<_> = labels.skip_while(|label| *label != first).skip(1).collect();
        let length = rest.iter().position(|label| *label == last).unwrap_or(0);
        rest.into_iter().take(length).cloned()
    };
    ranges.iter().flat_map(between).collect()
}

/// The text at a position in [`Item::parts`], and the step if it is one.
fn part(item: &Item, position: usize) -> (&Text, Option<&Step>) {
    match position.checked_sub(item.facts.len()) {
        Some(step) => (&item.steps[step].text, Some(&item.steps[step])),
        None => (&item.facts[position].text, None),
    }
}

/// The prose of an item's statement, and then that of each label.
pub fn of_item(item: &Item, library: &Library) -> Vec<Prose> {
    let labels = labels(item);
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
    let statement = statement.finish(item, STATEMENT, library, format_1);
    let mut all = vec![Prose { uses: item.statement_uses.clone(), ..statement }];
    for (label, positions) in &labels {
        let (text, step) = part(item, positions[0]);
        let mut format_1 = Format1::of_part(text, step);
        if positions.len() > 1 {
            format_1.hide("a second text with this label");
        }
        all.push(Draft::of_part(item, &labels, label).finish(item, label, library, format_1));
    }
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
    /// What a blueprint's statement quotes, and where in `text` that begins.
    excerpts: Vec<String>,
    own_length: Option<usize>,
}

impl<'a> Draft<'a> {
    fn new(labels: &'a Labels<'a>) -> Self {
        let (text, cites, stated_with, excerpts, own_length) = Default::default();
        Self { text, wording: Wording::new(labels), cites, stated_with, excerpts, own_length }
    }

    fn of_part(item: &Item, labels: &'a Labels<'a>, label: &str) -> Self {
        let mut draft = Self::new(labels);
        for (text, step) in labels[label].iter().map(|&position| part(item, position)) {
            draft.wording.mark("part");
            draft.add(&text.markdown);
            step.into_iter().for_each(|step| draft.tags(step));
        }
        draft
    }

    fn show(&mut self, markdown: &str) {
        add_paragraph(&mut self.text, markdown);
    }

    fn add(&mut self, markdown: &str) {
        self.show(markdown);
        self.wording.markdown(markdown);
    }

    fn original(&mut self, item: &Item, original: &Original) {
        item.statement().into_iter().for_each(|text| self.show(&text.markdown));
        self.own_length = Some(self.text.len());
        for (label, source) in &original.cited {
            self.show(&format!("It cites `{label}`: {source}"));
            self.excerpts.push(format!("`{label}`"));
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

    fn finish(mut self, item: &Item, part: &str, library: &Library, format_1: Format1) -> Prose {
        let own_length = self.own_length.unwrap_or(self.text.len());
        let macros = &library.config.macros;
        for (name, body) in macros_in(&self.text, macros) {
            self.show(&macro_shown(name, body));
            self.wording.mark(&macro_wording(name, body));
        }
        let places = std::mem::take(&mut self.wording.places);
        let Self { mut text, wording, cites, mut stated_with, excerpts: mut names, .. } = self;
        let mut words = wording.finish();
        // A step's range is an argument's citation, which may gain and lose steps as its tags may.
        if part == STATEMENT {
            words.mentions.extend(within(item, &words.ranges));
        }

        let excerpts = excerpts::cited_by(&words, library);
        let quoted = excerpts.shown.join("\n\n");
        excerpts.shown.iter().for_each(|excerpt| add_paragraph(&mut text, excerpt));
        words.text += &excerpts.words;
        for (name, body) in macros_in(&quoted, macros) {
            add_paragraph(&mut text, &macro_shown(name, body));
            words.text.extend(["\0", &macro_wording(name, body), "\0"]);
        }
        if excerpts.entered_by.iter().any(|link| stated_with.contains(link)) {
            stated_with.extend(excerpts.links.iter().cloned());
        }
        words.links.extend(excerpts.links);
        names.extend(excerpts.names);
        Prose {
            part: part.to_owned(),
            reaches_out: text.len() > own_length,
            text,
            fingerprint: digest(["prose", &words.text]),
            links: words.links,
            stated_with,
            uses: Vec::new(),
            mentions: words.mentions,
            places,
            cites,
            excerpts: names,
            own_length,
            format_1,
        }
    }
}

fn add_paragraph(text: &mut String, markdown: &str) {
    *text += if text.is_empty() { "" } else { "\n\n" };
    *text += markdown.trim_start_matches('\n').trim_end();
}

fn macro_shown(name: &str, body: &str) -> String {
    format!("The macro `\\{name}` stands for `{body}`.")
}

fn macro_wording(name: &str, body: &str) -> String {
    format!("\\{name} {}", formula_wording(body))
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
