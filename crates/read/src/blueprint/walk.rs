//! The state of one pass over the folded tokens, and the text and pages that it writes.
//!
//! The sibling modules add the methods for nodes, prose, lists, formulas and references.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use proofgraph_model::{Category, Diagnostic, Page, Passage, Span, Spanned, Text};

use super::contents::{Annotations, Contents, Place, Target};
use super::numbering::Counters;
use super::tex::Token;
use crate::escape;

/// The most bytes in a label, and in what [`shortened`] gives.
pub const MAX_NAME: usize = 2000;

/// Parts a letter from a `*` that Markdown would otherwise not take for emphasis.
pub const JOINER: &str = "&#8288;";

/// An environment declared with `\newtheorem`.
#[derive(Clone)]
pub struct Theorem {
    /// The printed name, such as `Lemma`.
    pub noun: String,
    pub counter: Option<String>,
}

pub struct Walk<'a> {
    /// Writes any tokens. It is passed in because it calls the modules that call [`Self::write`].
    pub dispatch: fn(&mut Walk<'a>, &[Token]),
    /// The folder of the TeX files.
    pub folder: &'a Path,
    /// What the pass before this one found, for references that point ahead.
    pub known: &'a Contents,
    pub found: Contents,
    /// The text being written, and how many texts it is nested in.
    pub out: Text,
    pub depth: usize,
    pub place: Place,
    /// What a `\label` here would name.
    pub anchor: Target,
    /// The annotations of the statement or proof being read.
    pub annotations: Option<Annotations>,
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
    pub part_names: escape::UniqueNames,
    pub unsupported: HashSet<String>,
    /// The level of the headings that start pages: 0 for chapters, and 1 for sections.
    pub page_level: usize,
}

/// As much of a title, a number or the name of a kind as is shown. Every link to it repeats it.
pub fn shortened(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME)].to_owned()
}

impl Walk<'_> {
    pub fn write(&mut self, tokens: &[Token]) {
        (self.dispatch)(self, tokens);
    }

    /// The tokens as Markdown of their own. Their links count for the text around them.
    pub fn markdown(&mut self, tokens: &[Token]) -> String {
        let outer = std::mem::take(&mut self.out.markdown);
        self.depth += 1;
        self.write(tokens);
        self.depth -= 1;
        std::mem::replace(&mut self.out.markdown, outer).trim().to_owned()
    }

    /// The tokens as Markdown on one line.
    pub fn phrase(&mut self, tokens: &[Token]) -> String {
        escape::one_line(&self.markdown(tokens))
    }

    pub fn text(&mut self, text: &str) {
        if text.starts_with(' ') {
            self.space();
        }
        let out = &mut self.out.markdown;
        let text = text.trim_start_matches(' ');
        let emphasised = out.trim_end_matches('*');
        if emphasised.len() < out.len()
            && !emphasised.ends_with(char::is_alphanumeric)
            && text.starts_with(char::is_alphanumeric)
        {
            out.push_str(JOINER);
        }
        escape::push_text(out, text);
    }

    pub fn space(&mut self) {
        let out = &mut self.out.markdown;
        if !out.is_empty() && !out.ends_with([' ', '\n']) {
            out.push(' ');
        }
    }

    pub fn paragraph(&mut self) {
        let out = &mut self.out.markdown;
        out.truncate(out.trim_end().len());
        if !out.is_empty() {
            out.push_str("\n\n");
        }
    }

    pub fn code(&mut self, code: &str) {
        let code = code.trim().replace('`', "‘");
        let code = if self.in_table { code.replace('|', "\\|") } else { code };
        if self.out.markdown.ends_with('`') {
            self.space();
        }
        if !code.is_empty() {
            self.out.markdown.extend(["`", &code, "`"]);
        }
    }

    pub fn code_block(&mut self, language: &str, code: &str) {
        self.paragraph();
        escape::push_code_block(&mut self.out.markdown, language, code);
        self.paragraph();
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
        self.anchor = Target { place: self.place, noun, number, is_node: false };
    }

    pub fn start_page(&mut self, id: String, span: Span) {
        self.end_passage();
        if self.found.categories.is_empty() {
            let title = self.known.title.clone().unwrap_or_else(|| "Blueprint".to_owned());
            let id = self.part_names.unique("blueprint");
            self.found.categories.push(Category { id, title });
        }
        let category = self.found.categories.last().map(|last| last.id.clone()).unwrap_or_default();
        self.place = Place::Page(self.found.pages.len());
        self.found.pages.push(Page { id, span, category, ..Page::default() });
    }

    /// The page being written. What comes before the first chapter gets one of its own.
    pub fn page(&mut self) -> &mut Page {
        if self.found.pages.is_empty() {
            let (out, place) = (std::mem::take(&mut self.out), self.place);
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

    pub fn end_passage(&mut self) {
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
