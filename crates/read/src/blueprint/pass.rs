//! One pass over a blueprint: hands each token to the module that knows it, and reads headings.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use proofgraph_model::{Category, Diagnostic, Span, Text};

use super::contents::{Contents, Place, Target};
use super::numbering::Counters;
use super::tex::{self, Cursor, Kind, Token};
use super::walk::{Walk, shortened};
use crate::escape;

const DIVISIONS: [&str; 4] = ["chapter", "section", "subsection", "subsubsection"];

pub fn run(preamble: &[Token], body: &[Token], folder: &Path, known: &Contents) -> Contents {
    let has_chapters = tex::find(body, &|token| token.command() == Some("chapter")).is_some();
    let place = Place::Page(0);
    let nodes = ["definition", "lemma", "proposition", "theorem", "corollary"];
    let mut walk = Walk {
        dispatch: Walk::tokens,
        folder,
        known,
        found: Contents::default(),
        out: Text::default(),
        depth: 0,
        place,
        anchor: Target { place, noun: String::new(), number: String::new(), is_node: false },
        annotations: None,
        last: None,
        counters: Counters::new(has_chapters),
        theorems: HashMap::new(),
        node_environments: nodes.map(str::to_owned).to_vec(),
        in_table: false,
        databases: Vec::new(),
        database_names: HashSet::new(),
        part_names: escape::UniqueNames::default(),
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
    fn tokens(&mut self, tokens: &[Token]) {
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

    fn environment(&mut self, name: &str, body: &[Token], opening: Span) {
        if !(self.theorem_environment(name, body, opening) || self.equations(name, body)) {
            self.block(name, body);
        }
    }

    fn command(&mut self, name: &str, span: Span, cursor: &mut Cursor) {
        let known = self.division(name, span, cursor)
            || self.declaration(name, cursor)
            || self.annotation(name, span, cursor)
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

    fn division(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> bool {
        let level = DIVISIONS.iter().position(|division| *division == name);
        match name {
            "appendix" => self.counters.start_appendix(DIVISIONS[self.page_level]),
            "title" => {
                self.found.title = Some(shortened(&self.phrase(cursor.argument_after_options())));
            }
            _ if level.is_some() || name == "part" => {
                let number =
                    if cursor.flag('*') { String::new() } else { self.counters.step(name) };
                self.heading(level, number, cursor.argument_after_options(), span);
            }
            _ => return false,
        }
        true
    }

    /// Writes a heading or starts a page. `level` is `None` for a part, which groups pages.
    fn heading(&mut self, level: Option<usize>, number: String, title: &[Token], span: Span) {
        let id = escape::slug(&tex::name(title).replace(['"', '{', '}'], ""));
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
                let id = self.part_names.unique(&id);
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
}
