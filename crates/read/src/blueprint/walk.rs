//! One pass over the folded tokens: the state that it carries, and the document's divisions.
//!
//! The sibling modules add the methods for nodes, prose, lists, formulas and references.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use proofgraph_model::{Category, Diagnostic, Page, Passage, Span, Spanned, Text};

use super::document::{Document, Place, Tags, Target};
use super::nodes::Theorem;
use super::numbering::Counters;
use super::tex::{self, Cursor, Kind, Token};
use crate::escape;

/// The most bytes in a label, and in what [`shortened`] gives.
pub const NAME_LIMIT: usize = 2000;
const DIVISIONS: [&str; 4] = ["chapter", "section", "subsection", "subsubsection"];

pub struct Walk<'a> {
    /// The folder of the TeX files.
    pub folder: &'a Path,
    /// What the pass before this one found, for references that point ahead.
    pub known: &'a Document,
    pub found: Document,
    /// The text being written, and how many texts it is nested in.
    pub out: Text,
    pub depth: usize,
    pub place: Place,
    /// What a `\label` here would name.
    pub anchor: Target,
    /// Those of the statement or proof being read.
    pub tags: Option<Tags>,
    /// The node that a proof here would prove, and whether it has a proof already.
    pub last: Option<(usize, bool)>,
    pub counters: Counters,
    pub theorems: HashMap<String, Theorem>,
    /// The environments that are nodes of the graph.
    pub node_environments: Vec<String>,
    pub in_table: bool,
    /// The BibTeX databases that have been named and are yet to be listed, and all that were named.
    pub databases: Vec<Spanned<String>>,
    pub database_names: HashSet<String>,
    part_ids: HashSet<String>,
    part_numbering: escape::Numbering,
    unsupported: HashSet<String>,
    /// The index in [`DIVISIONS`] of the one that starts a page.
    page_level: usize,
}

/// As much of a title, a number or the name of a kind as is shown. Every link to it repeats it.
pub fn shortened(name: &str) -> String {
    name[..name.floor_char_boundary(NAME_LIMIT)].to_owned()
}

pub fn walk(preamble: &[Token], body: &[Token], folder: &Path, known: &Document) -> Document {
    let has_chapters = tex::find(body, &|token| token.command() == Some("chapter")).is_some();
    let anchor = Target {
        place: Place::Page(0),
        noun: String::new(),
        number: String::new(),
        is_node: false,
    };
    let nodes = ["definition", "lemma", "proposition", "theorem", "corollary"];
    let mut walk = Walk {
        folder,
        known,
        found: Document::default(),
        out: Text::default(),
        depth: 0,
        place: Place::Page(0),
        anchor,
        tags: None,
        last: None,
        counters: Counters::new(has_chapters),
        theorems: HashMap::new(),
        node_environments: nodes.map(str::to_owned).to_vec(),
        in_table: false,
        databases: Vec::new(),
        database_names: HashSet::new(),
        part_ids: HashSet::new(),
        part_numbering: escape::Numbering::default(),
        unsupported: HashSet::new(),
        page_level: usize::from(!has_chapters),
    };
    // The preamble counts for its declarations alone.
    walk.markdown(preamble);
    walk.out = Text::default();
    walk.found.diagnostics.clear();
    walk.found.formulas.clear();
    walk.unsupported.clear();
    walk.write(body);
    walk.end_passage();
    walk.found.name();
    walk.found
}

impl Walk<'_> {
    pub fn write(&mut self, tokens: &[Token]) {
        let mut cursor = Cursor::new(tokens);
        while let Some(token) = cursor.rest.first() {
            if self.depth == 0 && !token.is_blank() {
                self.cover(token.span);
            }
            if matches!(token.kind, Kind::Char(_) | Kind::Space) {
                self.characters(&mut cursor);
                continue;
            }
            cursor.take();
            match &token.kind {
                Kind::Paragraph => self.paragraph(),
                Kind::Verbatim { block: true, text } => self.code_block("", text),
                Kind::Verbatim { block: false, text } => self.code(text),
                Kind::Maths { display, body } => self.maths(body, *display),
                Kind::Environment(name, body) => self.environment(name, body, token.span),
                Kind::Command(name) => self.command(name, token.span, &mut cursor),
                _ => self.write(token.children()),
            }
        }
    }

    /// The tokens as Markdown of their own. Their links count for the text around them.
    pub fn markdown(&mut self, tokens: &[Token]) -> String {
        let outer = std::mem::take(&mut self.out.markdown);
        self.depth += 1;
        self.write(tokens);
        self.depth -= 1;
        std::mem::replace(&mut self.out.markdown, outer).trim().to_owned()
    }

    /// The same, on one line.
    pub fn phrase(&mut self, tokens: &[Token]) -> String {
        self.markdown(tokens).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn environment(&mut self, name: &str, body: &[Token], opening: Span) {
        if !(self.theorem_environment(name, body, opening) || self.equations(name, body)) {
            self.block(name, body);
        }
    }

    fn command(&mut self, name: &str, span: Span, cursor: &mut Cursor) {
        let known = self.division(name, span, cursor)
            || self.declaration(name, cursor)
            || self.tag(name, span, cursor)
            || self.reference(name, span, cursor)
            || self.typeset(name, cursor);
        if known {
            return;
        }
        self.code(&format!("\\{name}"));
        self.space();
        if self.unsupported.insert(name.to_owned()) {
            let message = format!("\\{name} is not known in text, so it is shown as written");
            self.report(
                Diagnostic::warning("tex-unsupported", message)
                    .at(span)
                    .help("define it with \\newcommand in a file that web.tex reads"),
            );
        }
    }

    /// Records a fault, for the node being read if there is one.
    pub fn report(&mut self, mut fault: Diagnostic) {
        if let Place::Node(node) = self.place {
            fault.item = self.known.nodes.get(node).map(|node| node.id.clone());
        }
        self.found.diagnostics.push(fault);
    }

    /// Makes the next `\label` name something that is shown where this text is.
    pub fn anchor_here(&mut self, noun: &str, number: &str) {
        let (noun, number) = (shortened(noun), shortened(number));
        self.anchor = Target { place: self.place.clone(), noun, number, is_node: false };
    }

    fn division(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> bool {
        let level = DIVISIONS.iter().position(|division| *division == name);
        match name {
            "appendix" => self.counters.start_appendix(DIVISIONS[self.page_level]),
            "title" => {
                cursor.optional();
                self.found.title = Some(shortened(&self.phrase(cursor.argument())));
            }
            _ if level.is_some() || name == "part" => {
                let number =
                    if cursor.flag('*') { String::new() } else { self.counters.step(name) };
                cursor.optional();
                self.heading(level, number, cursor.argument(), span);
            }
            _ => return false,
        }
        true
    }

    /// `level` is `None` for a part, which groups pages.
    fn heading(&mut self, level: Option<usize>, number: String, title: &[Token], span: Span) {
        let id = escape::slug(&tex::name(title).replace(['"', '{', '}'], ""), 64);
        let starts_page = level == Some(self.page_level) && self.depth == 0;
        if starts_page {
            self.start_page(id.clone(), span);
        }
        let noun = match level {
            None => "Part",
            Some(0) => "Chapter",
            Some(_) => "Section",
        };
        self.anchor_here(noun, &number);
        self.last = None;
        let title = shortened(&self.phrase(title));
        let numbered =
            if number.is_empty() { title.clone() } else { format!("{number} · {title}") };
        match level {
            None => {
                let id = self.part_numbering.unique(&id, |id| self.part_ids.insert(id.to_owned()));
                self.found.categories.push(Category { id, title });
            }
            Some(_) if starts_page => self.page().title = numbered,
            Some(level) => {
                self.paragraph();
                let marks = "#".repeat(2.max(1 + level.saturating_sub(self.page_level)));
                self.out.markdown.extend([&marks, " ", &numbered, "\n\n"]);
            }
        }
    }

    pub fn start_page(&mut self, id: String, span: Span) {
        self.end_passage();
        if self.found.categories.is_empty() {
            let title = self.known.title.clone().unwrap_or_else(|| "Blueprint".to_owned());
            self.part_ids.insert("blueprint".to_owned());
            self.found.categories.push(Category { id: "blueprint".to_owned(), title });
        }
        let category = self.found.categories.last().map(|last| last.id.clone()).unwrap_or_default();
        self.place = Place::Page(self.found.pages.len());
        self.found.pages.push(Page { id, span, category, ..Page::default() });
    }

    /// The page being written. What comes before the first chapter gets one of its own.
    pub fn page(&mut self) -> &mut Page {
        if self.found.pages.is_empty() {
            let (out, place) = (std::mem::take(&mut self.out), self.place.clone());
            self.start_page("overview".to_owned(), out.span);
            self.found.pages[0].title = "Overview".to_owned();
            (self.out, self.place) = (out, place);
        }
        let last = self.found.pages.len() - 1;
        &mut self.found.pages[last]
    }

    /// Puts a node on the page, after the prose so far.
    pub fn list(&mut self, node: Spanned<String>) {
        if self.depth == 0 {
            self.end_passage();
        }
        self.page().items.push(node);
    }

    fn end_passage(&mut self) {
        if !self.out.markdown.trim().is_empty() {
            let before = self.page().items.len();
            let text = Text { markdown: self.out.markdown.trim().to_owned(), ..self.out.clone() };
            self.page().passages.push(Passage { before, text });
        }
        self.out = Text::default();
    }

    /// Grows the passage's span over a token, within the file where its text starts.
    pub fn cover(&mut self, token: Span) {
        let span = &mut self.out.span;
        if self.out.markdown.is_empty() {
            *span = token;
        } else if span.file == token.file {
            span.end = span.end.max(token.end);
        }
    }
}
