//! What some Markdown says once it is rendered, as one string. It is read with the parser that the
//! site uses, and every event counts but those that are named here as layout.

use std::collections::BTreeSet;

use proofgraph_model::{digest, formula_wording};
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use regex::{Captures, regex};

pub fn parse(markdown: &str) -> Parser<'_> {
    let options = Options::ENABLE_MATH | Options::ENABLE_WIKILINKS | Options::ENABLE_TABLES;
    Parser::new_ext(markdown, options)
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

pub struct Wording<'a> {
    /// The labels of the item's facts and steps.
    labels: &'a BTreeSet<&'a str>,
    /// Words, and marks between two NUL characters, which stand nowhere else.
    out: String,
    /// Running text that has not been searched for labels yet.
    pending: String,
    pub links: Vec<String>,
    pub places: Vec<String>,
    mentions: Vec<String>,
}

impl<'a> Wording<'a> {
    pub fn new(labels: &'a BTreeSet<&'a str>) -> Self {
        let (out, pending, links, places, mentions) = Default::default();
        Self { labels, out, pending, links, places, mentions }
    }

    pub fn is_label(&self, label: &str) -> bool {
        self.labels.contains(label)
    }

    /// The words, the targets of the links, and the labels that are mentioned.
    pub fn finish(mut self) -> (String, Vec<String>, Vec<String>) {
        self.flush(false);
        (self.out.split_whitespace().collect::<Vec<_>>().join(" "), self.links, self.mentions)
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
        self.places.push(label.to_owned());
    }

    /// Adds an entry of a tag list, which is shown as plain text.
    pub fn tag(&mut self, tag: &str) {
        self.mark("tag");
        self.pending += tag;
    }

    fn inline(&mut self, mark: &str) {
        self.flush(mark.starts_with("[["));
        self.out.extend(["\0", &mark.replace('\0', "\u{fffd}"), "\0"]);
    }

    pub fn markdown(&mut self, markdown: &str) {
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
                    Some(Closer::Label) => self.inline("]]"),
                    // The parser gives the target as the text, and the site shows a title instead.
                    Some(Closer::Target) | None => self.pending.clear(),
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
        self.links.push(target.trim_end_matches('\\').trim().to_owned());
        self.inline(if has_pothole { "[[|" } else { "[[" });
        if has_pothole { Closer::Label } else { Closer::Target }
    }

    /// Writes the pending text, with a mark for each label of this item that it mentions.
    fn flush(&mut self, link_follows: bool) {
        let text = std::mem::take(&mut self.pending).replace('\0', "\u{fffd}");
        let mentions = regex!(
            r"(?x) \[ [A-Z][0-9]+ (?: ,\s* [A-Z][0-9]+ )* \]
            | (?: [Ss]teps? | [Cc]ases? ) \s+ [0-9]+\.[0-9]+
              (?: (?: ,?\s+ (?:and|or|to|through) \s+ | ,\s* | \s* (?:--?|–) \s* ) [0-9]+\.[0-9]+ )*"
        );
        let masked = mentions.replace_all(&text, |found: &Captures| {
            // In "step 1.1 of [[another-item]]" the number is not this item's.
            let is_foreign = link_follows && text[found.get_match().end()..].trim() == "of";
            let labels = regex!(r"[A-Z][0-9]+|[0-9]+\.[0-9]+");
            let masked = labels.replace_all(&found[0], |label: &Captures| {
                if is_foreign || !self.labels.contains(&label[0]) {
                    return label[0].to_owned();
                }
                self.mentions.push(label[0].to_owned());
                "\0#\0".to_owned()
            });
            masked.into_owned()
        });
        self.out += &masked;
    }
}

enum Closer {
    Text(String),
    Label,
    Target,
}
