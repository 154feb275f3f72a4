//! The Markdown that release 0.1.0 made of a statement, from which lock format 1 took its
//! fingerprint. Nobody is shown it. Stored locks depend on every word of it, and so on what this
//! shares with the present reader: characters, fonts, accents, statements and plain formulas.

mod diagram;

use proofgraph_model::Span;

use super::displays::{is_silenced, joined, layout, rows};
use super::prose::symbol;
use super::tex::{self, Cursor, Kind, Token, numeral};
use super::walk::Walk;

impl Walk<'_> {
    /// Writes a token if that release wrote it in another way, and says whether it did.
    pub fn as_in_format_1(&mut self, token: &Token, cursor: &mut Cursor) -> bool {
        match &token.kind {
            Kind::Note(name, _) => return &**name != "options",
            Kind::Maths { display: true, body } => self.old_display("equation", false, body),
            Kind::Command(name) => self.old_command(name, token.span, cursor),
            Kind::Environment(name, body) if self.theorem_environment(name, body, token.span) => {}
            Kind::Environment(name, body) => match layout(name, body) {
                Some((layout, rows)) => {
                    self.old_display(
                        layout,
                        !name.ends_with('*') && &**name != "displaymath",
                        rows,
                    );
                }
                None => self.old_block(name, body, token),
            },
            _ => return false,
        }
        true
    }

    /// Notes that the statement being read has something that was not shown.
    fn lose(&mut self, what: &'static str) {
        if let super::contents::Place::Node(node) = self.place
            && self.within.statement
        {
            self.found.lost.entry(node).or_insert(what);
        }
    }

    fn old_command(&mut self, name: &str, span: Span, cursor: &mut Cursor) {
        let at = Token { kind: Kind::Command(name.into()), span };
        match name {
            "label" | "hyperref" | "href" | "url" => drop(self.reference(name, span, cursor)),
            "ref" | "eqref" | "cref" | "Cref" | "autoref" | "nameref" | "pageref" => {
                self.reference(if name == "nameref" { "autoref" } else { name }, span, cursor);
            }
            "cite" | "citep" | "citet" | "parencite" | "textcite" => {
                cursor.flag('*');
                let notes: Vec<_> = std::iter::from_fn(|| cursor.optional()).collect();
                let keys = tex::names(cursor.argument()).into_iter().map(|key| key.value);
                self.text(&format!("[{}", Vec::from_iter(keys).join(", ")));
                for note in notes.into_iter().filter(|note| !note.is_empty()) {
                    self.text(", ");
                    self.write(note);
                }
                self.out.markdown.push_str("&#93;");
            }
            "numberwithin" | "counterwithin" | "setcounter" => {
                self.change_counter(&at, cursor);
            }
            "newtheorem" | "declaretheorem" => drop(self.declaration(name, cursor)),
            "caption" => {
                cursor.flag('*');
                self.paragraph();
                self.emphasis("*", cursor.argument_after_options());
                self.space();
            }
            "includegraphics" => {
                self.text("Figure ");
                self.code(&tex::name(cursor.argument_after_options()));
            }
            "\\" | "newline" => {
                if name == "\\" {
                    cursor.optional();
                }
                self.text(symbol(name).unwrap_or_default());
            }
            _ if self.typeset(name, cursor)
                || self.annotation(name, span, cursor)
                || self.division(name, span, cursor) => {}
            _ => {
                self.code(&format!("\\{name}"));
                self.space();
            }
        }
    }

    fn old_block(&mut self, name: &str, body: &[Token], at: &Token) {
        let mut cursor = Cursor::new(body);
        let anchor = self.anchor.clone();
        self.paragraph();
        match name.trim_end_matches('*') {
            "itemize" | "enumerate" | "description" => {
                let options = cursor.optional().map(tex::name).unwrap_or_default();
                self.old_items((name == "enumerate").then(|| style(&options)), cursor.rest, at);
            }
            "quote" | "quotation" => {
                let text = self.markdown(body);
                self.indented("> ", &text);
            }
            "tabular" | "longtable" => {
                cursor.argument_after_options();
                let is_nested = std::mem::replace(&mut self.within.table, true);
                let mut rows: Vec<Vec<String>> = Vec::new();
                for row in cursor.rest.split(|token| token.command() == Some("\\")) {
                    rows.push(row.split(|it| it.is('&')).map(|cell| self.phrase(cell)).collect());
                }
                self.within.table = is_nested;
                if is_nested {
                    self.lose("a table inside a table");
                }
                rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
                self.table(rows, &[]);
            }
            "tikzcd" | "tikzpicture" => self.old_diagram(name, body),
            counter @ ("figure" | "table") => {
                let number = self.counters.next(counter, at.span);
                self.anchor_here("", if counter == "table" { "Table" } else { "Figure" }, &number);
                cursor.optional();
                self.write(cursor.rest);
            }
            "minipage" | "multicols" | "thebibliography" => {
                cursor.argument_after_options();
                self.write(cursor.rest);
            }
            _ => self.write(body),
        }
        self.paragraph();
        if anchor.is_node {
            self.anchor = anchor;
        }
    }

    /// `style` is the first numeral of a numbered list.
    fn old_items(&mut self, style: Option<char>, body: &[Token], at: &Token) {
        let mut parts = body.split(|token| token.command() == Some("item"));
        self.write(parts.next().unwrap_or_default());
        let mut count = 0;
        for part in parts {
            let mut cursor = Cursor::new(part);
            let label = cursor.optional().map(|label| self.title(label));
            count += i64::from(label.is_none());
            let number = style.map(|style| numeral(count, style));
            if let Some(number) = &number {
                self.anchor_here("", "Item", &at.spell(number));
                self.anchor.number = label.clone().unwrap_or(number.clone());
            }
            let text = self.markdown(cursor.rest);
            self.paragraph();
            match (label, number) {
                (Some(label), _) => self.out.markdown.extend([&label, " ", &text]),
                (_, Some(number)) if style == Some('1') => {
                    self.indented(&format!("{number}. "), &text)
                }
                (_, Some(number)) => self.out.markdown.extend(["(", &number, ") ", &text]),
                (None, None) => self.indented("- ", &text),
            }
        }
    }

    fn old_diagram(&mut self, name: &str, body: &[Token]) {
        match (name == "tikzcd").then(|| diagram::matrix(body)).flatten() {
            Some(tex) => self.push_formula(tex, true, body),
            None => self.drawing_as_source(if name == "tikzcd" { name } else { "tikz" }, body),
        }
    }

    fn old_display(&mut self, layout: &str, is_numbered: bool, body: &[Token]) {
        let anchor = self.anchor.clone();
        let mut written = Vec::new();
        for row in rows(layout, body) {
            let tagged = row.iter().position(|token| token.command() == Some("tag")).map(|at| {
                tex::name(Cursor::new(&row[at + 1..]).argument_after_star())
                    .replace("\\ast", "*")
                    .replace("\\star", "⋆")
                    .replace(['$', '\\', '{', '}'], "")
            });
            let number = tagged.or_else(|| {
                (is_numbered && !is_silenced(row))
                    .then(|| tex::name(&self.counters.next("equation", Span::default())))
            });
            let mut shown = String::new();
            crate::escape::push_text(
                &mut shown,
                &format!("({}", number.as_deref().unwrap_or_default()),
            );
            self.anchor_here("equation", "Equation", &[]);
            self.anchor.number = shown[1..].to_owned();
            written.push((self.formula(row), number.map(|number| format!("\\tag{{{number}}}"))));
        }
        self.anchor = anchor;
        let is_picture = |token: &Token| matches!(&token.kind, Kind::Environment(name, _) if name.starts_with("tikz"));
        match tex::find(body, &is_picture) {
            Some(picture @ Token { kind: Kind::Environment(name, drawn), .. }) => {
                if has_more_than(picture, body) {
                    self.lose("the mathematics beside a diagram");
                }
                self.old_diagram(name, drawn);
            }
            _ => self.push_formula(joined(layout, written), true, body),
        }
    }

    /// The commands in a formula that were written in another way.
    pub fn formula_command_in_format_1(
        &mut self,
        name: &str,
        cursor: &mut Cursor,
    ) -> Option<String> {
        match name {
            "ref" | "eqref" | "cref" | "Cref" => {
                let target =
                    tex::names(cursor.argument()).first().and_then(|label| self.target(label));
                let number =
                    target.map_or("?".to_owned(), |target| target.number.replace('\\', ""));
                Some(if name == "ref" {
                    format!("\\text{{{number}}}")
                } else {
                    format!("\\text{{({number})}}")
                })
            }
            "intertext" | "shortintertext" => {
                Some(format!("& {} \\\\ ", self.formula_text("text", cursor.argument())))
            }
            _ => None,
        }
    }
}

/// Whether a display says anything besides one picture. Labels, spaces and punctuation do not.
fn has_more_than(picture: &Token, tokens: &[Token]) -> bool {
    let mut cursor = Cursor::new(tokens);
    while let Some(token) = cursor.take() {
        match &token.kind {
            _ if std::ptr::eq(token, picture) => {}
            Kind::Command(name) if &**name == "label" => cursor.skip_argument(),
            Kind::Command(name)
                if symbol(name) == Some(" ") || name.starts_with("no") && name.len() > 4 => {}
            Kind::Char('.' | ',' | ';' | '&') | Kind::Space | Kind::Paragraph => {}
            Kind::Group(body) | Kind::Environment(_, body) if !has_more_than(picture, body) => {}
            _ => return true,
        }
    }
    false
}

/// The first numeral that a list's options ask for, as in `[(i)]` or `[label=(\roman*)]`.
fn style(options: &str) -> char {
    let named = [("\\roman", 'i'), ("\\Roman", 'I'), ("\\alph", 'a'), ("\\Alph", 'A')];
    match options.trim_matches(['(', ')', '.', '{', '}']).parse() {
        Ok(numeral @ ('i' | 'I' | 'a' | 'A')) => numeral,
        _ => named
            .into_iter()
            .find(|(name, _)| options.contains(name))
            .map_or('1', |(_, style)| style),
    }
}
