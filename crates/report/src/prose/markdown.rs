//! What some Markdown says once it is rendered, as one string. It is read with the parser that the
//! site uses, and every event counts but those that are named here as layout.

use std::borrow::Cow;
use std::ops::Range;

use proofgraph_model::{Label, Owner, apply_edits, citations, digest, formula_wording};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::regex;

use super::parts::Labels;

pub fn parse(markdown: &str) -> Parser<'_> {
    let options = Options::ENABLE_MATH | Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES;
    Parser::new_ext(markdown, options)
}

/// The Markdown with a backslash wherever the parser would drop some words unseen: in the cells
/// beyond a table's last column, and in a line such as `[Hypothesis]: $n>7$`, which it takes for the
/// definition of a link. A reviewer is shown those words, so the fingerprint and the site need them.
pub fn revealed(markdown: &str) -> Cow<'_, str> {
    if !markdown.contains("]:") && !regex!(r"\|.*\|").is_match(markdown) {
        return markdown.into();
    }
    let (mut places, mut leaves, mut cell_end) = (Vec::new(), Vec::new(), 0);
    for (event, range) in parse(markdown).into_offset_iter() {
        match event {
            Event::End(TagEnd::TableCell) => cell_end = range.end,
            Event::End(TagEnd::TableRow) => {
                let rest = markdown.get(cell_end..range.end).unwrap_or_default();
                let bars = regex!(r"\\.|\|")
                    .find_iter(rest.trim_end_matches(['|', ' ', '\t', '\r', '\n']));
                places.extend(bars.filter(|it| it.len() == 1).map(|bar| cell_end + bar.start()));
            }
            Event::Start(
                Tag::Paragraph | Tag::CodeBlock(_) | Tag::HtmlBlock | Tag::Heading { .. },
            )
            | Event::Start(Tag::Table(_) | Tag::Link { .. })
            | Event::Text(_)
            | Event::Code(_)
            | Event::InlineMath(_)
            | Event::DisplayMath(_)
                if leaves.last().is_none_or(|last: &Range<usize>| last.end < range.end) =>
            {
                leaves.push(range);
            }
            _ => {}
        }
    }
    for found in regex!(r"\[(?:[^\[\]\\]|\\.)+\]:\s*<?(https?://|mailto:)?").captures_iter(markdown)
    {
        let at = found.get_match().start();
        let leaf = leaves.get(leaves.partition_point(|leaf| leaf.end <= at));
        places
            .extend((found.get(1).is_none() && leaf.is_none_or(|it| at < it.start)).then_some(at));
    }
    apply_edits(markdown, places.into_iter().map(|at| (at..at, "\\".to_owned())).collect()).into()
}

/// A section's text from the first heading that is as high as the section's own. A reader takes
/// that for the start of something else.
pub fn from_first_title(markdown: &str) -> Option<&str> {
    parse(markdown).into_offset_iter().find_map(|(event, range)| match event {
        Event::Start(Tag::Heading { level, .. }) if level <= HeadingLevel::H2 => {
            Some(&markdown[range.start..])
        }
        _ => None,
    })
}

/// How many bytes before a link are searched for a citation of its steps.
const TAIL: usize = 300;

/// What a [`Wording`] has read.
#[derive(Default)]
pub struct Words {
    /// The words. Marks for links and labels stand between two NULs, which stand nowhere else.
    pub text: String,
    /// The target of each link.
    pub links: Vec<String>,
    /// The labels of its own item that it mentions.
    pub mentions: Vec<Label>,
    pub foreign: Vec<Foreign>,
    /// The ends of each range of its own item's labels.
    pub ranges: Vec<[Label; 2]>,
    /// The indexes of the links whose proofs it cites in a way that names no single step for sure.
    pub proofs: Vec<usize>,
}

/// A citation of another item's fact or step.
pub struct Foreign {
    /// The index of the link to that item.
    pub link: usize,
    pub label: Label,
    /// The words could also mean this item's, and it is among the mentions too.
    pub may_be_own: bool,
}

pub struct Wording<'a> {
    labels: &'a Labels<'a>,
    /// Running text that has not been searched for labels yet.
    pending: String,
    pub words: Words,
    pub places: Vec<Label>,
    /// The pending text comes directly after a link.
    follows_link: bool,
}

impl<'a> Wording<'a> {
    pub fn new(labels: &'a Labels<'a>) -> Self {
        let (pending, words, places, follows_link) = Default::default();
        Self { labels, pending, words, places, follows_link }
    }

    pub fn is_label(&self, label: &str) -> bool {
        self.labels.contains_key(label)
    }

    pub fn finish(mut self) -> Words {
        self.flush(false);
        let text = self.words.text.split_whitespace().collect::<Vec<_>>().join(" ");
        Words { text, ..self.words }
    }

    /// Adds something that is no running text, and that stands apart from it.
    pub fn mark(&mut self, mark: &str) {
        self.pending.push(' ');
        self.inline(mark);
        self.pending.push(' ');
    }

    /// Says that what comes next stands after this fact or step.
    pub fn place(&mut self, label: &str) {
        self.mark("after");
        self.places.push(label.into());
    }

    /// Adds an entry of a tag list, which is shown as plain text.
    pub fn tag(&mut self, tag: &str) {
        self.mark("tag");
        self.pending += tag;
    }

    fn inline(&mut self, mark: &str) {
        self.flush(false);
        self.words.text.extend(["\0", &mark.replace('\0', "\u{fffd}"), "\0"]);
    }

    pub fn markdown(&mut self, markdown: &str) {
        let markdown = &*revealed(markdown);
        // What closes each open link, and the text of the open block of code.
        let (mut closers, mut code) = (Vec::new(), None);
        for (event, range) in parse(markdown).into_offset_iter() {
            match event {
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    *code.as_mut().unwrap_or(&mut self.pending) += &text;
                }
                Event::SoftBreak
                | Event::HardBreak
                | Event::Start(Tag::Paragraph | Tag::BlockQuote(_) | Tag::HtmlBlock)
                | Event::End(TagEnd::Paragraph | TagEnd::BlockQuote(_) | TagEnd::HtmlBlock) => {
                    self.pending.push(' ');
                }
                Event::Code(text) => self.inline(&format!("`{text}")),
                Event::InlineMath(tex) => self.inline(&format!("${}", formula_wording(&tex))),
                Event::DisplayMath(tex) => self.mark(&format!("${}", formula_wording(&tex))),
                Event::Start(Tag::CodeBlock(kind)) => {
                    code = Some(match kind {
                        CodeBlockKind::Fenced(language) => format!("{language}\n"),
                        CodeBlockKind::Indented => "\n".to_owned(),
                    });
                }
                Event::End(TagEnd::CodeBlock) => {
                    let code = code.take().unwrap_or_default();
                    self.mark(&format!(
                        "code {}",
                        digest(code.trim_end().lines().map(str::trim_end))
                    ));
                }
                Event::Start(
                    Tag::Link { link_type, dest_url, title, .. }
                    | Tag::Image { link_type, dest_url, title, .. },
                ) => closers.push(self.open_link(link_type, &dest_url, &title, &markdown[range])),
                Event::End(TagEnd::Link | TagEnd::Image) => match closers.pop() {
                    Some(Closer::Text(mark)) => {
                        self.pending.push(']');
                        self.inline(&mark);
                    }
                    Some(Closer::Label) => {
                        if regex!(r"(?i)\b(?:steps?|cases?)\W+\d+\.\d").is_match(&markdown[range]) {
                            self.words.proofs.push(self.words.links.len() - 1);
                        }
                        self.inline("]]");
                        self.follows_link = true;
                    }
                    // The parser gives the target as the text, and the site shows a title instead.
                    Some(Closer::Target) | None => {
                        self.pending.clear();
                        self.follows_link = true;
                    }
                },
                Event::Start(Tag::Emphasis) => self.inline("*"),
                Event::End(TagEnd::Emphasis) => self.inline("/*"),
                Event::Start(Tag::Strong) => self.inline("**"),
                Event::End(TagEnd::Strong) => self.inline("/**"),
                Event::Start(Tag::Heading { level, .. }) => self.mark(&level.to_string()),
                Event::Start(Tag::List(Some(first))) => self.mark(&format!("list {first}")),
                Event::Start(Tag::List(None)) => self.mark("list"),
                Event::Start(Tag::Item) => self.mark("item"),
                Event::Start(_) => self.mark("begin"),
                Event::End(_) => self.mark("end"),
                Event::Rule => self.mark("rule"),
                Event::FootnoteReference(name) => self.inline(&format!("^{name}")),
                Event::TaskListMarker(done) => self.inline(&done.to_string()),
            }
        }
        self.pending.push(' ');
    }

    fn open_link(&mut self, kind: LinkType, target: &str, title: &str, written: &str) -> Closer {
        let LinkType::WikiLink { has_pothole } = kind else {
            // The brackets stay text, since authors write `[L1](ii)` for a part of a fact. The site
            // shows the rest of such a link as it is written, and nothing of a link by reference.
            let rest = written.rfind("](").map_or("", |at| &written[at..]);
            let fields = [target, title, rest]
                .map(|field| Vec::from_iter(field.split_whitespace()).join(" "));
            self.inline("link");
            self.pending.push('[');
            return Closer::Text(format!("/link {}", digest(fields)));
        };
        self.words.links.push(target.trim_end_matches('\\').trim().to_owned());
        self.flush(true);
        self.inline(if has_pothole { "[[|" } else { "[[" });
        if has_pothole { Closer::Label } else { Closer::Target }
    }

    /// Writes the pending text, with a mark for each label that it cites. `link_follows` says that
    /// the last of the links comes directly after it.
    fn flush(&mut self, link_follows: bool) {
        let words = &mut self.words;
        let text = std::mem::take(&mut self.pending).replace('\0', "\u{fffd}");
        let after_link = regex!(r"(?i)^(?:['’]s\s+steps?\s+\d|\W*steps?\s[^\p{L}]+there\b)");
        // In "by [[lem-other]], step 1.1 holds" the step is the item's own, if it has one.
        let next = regex!(r"(?i)^\W*(?:steps?|cases?)\s+(\d+\.\d+)").captures(&text);
        let is_theirs = next.is_some_and(|found| !self.labels.contains_key(&found[1]));
        if std::mem::take(&mut self.follows_link) && (is_theirs || after_link.is_match(&text)) {
            words.proofs.extend(words.links.len().checked_sub(1 + usize::from(link_follows)));
        }
        let (mut done, mut before) = (0, "");
        for citation in citations(&text, link_follows) {
            let label = &text[citation.label.clone()];
            let first = std::mem::replace(&mut before, label);
            match citation.owner {
                _ if !citation.ends_range => {}
                Owner::Own => words.ranges.push([first, label].map(Label::from)),
                Owner::Linked | Owner::Either => words.proofs.push(words.links.len() - 1),
            }
            let may_be_own = citation.owner != Owner::Linked && self.labels.contains_key(label);
            if citation.owner != Owner::Own {
                let link = words.links.len() - 1;
                words.foreign.push(Foreign { link, label: label.into(), may_be_own });
            } else if !may_be_own {
                continue;
            }
            words.mentions.extend(may_be_own.then(|| label.into()));
            let mark = if may_be_own { "\0#\0" } else { "\0@\0" };
            words.text.extend([&text[done..citation.label.start], mark]);
            done = citation.label.end;
        }
        words.text += &text[done..];
        // The number may be in a formula, in emphasis or in code, which the grammar does not read.
        let loose = regex!(
            r"(?xi) \b (?:steps?|cases?) (?: [^\p{L}@] | and | or | to | through | steps? )*
            (?: \d\.\d | \x00\#\x00 ) [^\p{L}@]* (?:of|in|from) (?: \s+the\s+proof\s+of )?
            (?: (?: \s+the )? \s+ (?: lemma | theorem | proposition | corollary | (?:counter)?example | result | item ) )?
            [^\p{L}@]* $"
        );
        let tail = words.text.floor_char_boundary(words.text.len().saturating_sub(TAIL));
        if link_follows && loose.is_match(&words.text[tail..]) {
            words.proofs.push(words.links.len() - 1);
        }
    }
}

enum Closer {
    Text(String),
    Label,
    Target,
}
