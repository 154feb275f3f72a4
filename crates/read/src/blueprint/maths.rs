//! Formulas as TeX that stands alone: macros are gone, and each numbered row carries its number.

use proofgraph_model::Formula;

use super::diagram::matrix;
use super::tex::{self, Cursor, Kind, Token, join, source};
use super::walk::Walk;
use crate::escape;

impl Walk<'_> {
    pub fn maths(&mut self, body: &[Token], display: bool) {
        if display {
            self.rows("equation", false, body);
        } else {
            let tex = self.formula(body);
            self.push_formula(tex, false, body);
        }
    }

    /// Reads the environment if it is one of displayed equations.
    pub fn equations(&mut self, name: &str, body: &[Token]) -> bool {
        let mut cursor = Cursor::new(body);
        let layout = match name.trim_end_matches('*') {
            "equation" | "displaymath" => "equation",
            "align" | "flalign" | "eqnarray" => "align",
            "alignat" => {
                cursor.argument();
                "align"
            }
            "gather" => "gather",
            "multline" => "multline",
            _ => return false,
        };
        self.rows(layout, !name.ends_with('*') && name != "displaymath", cursor.rest);
        true
    }

    /// A picture that cannot be set as a matrix is shown as its source.
    pub fn diagram(&mut self, name: &str, body: &[Token]) {
        match (name == "tikzcd").then(|| matrix(body)).flatten() {
            Some(tex) => self.push_formula(tex, true, body),
            None => {
                let lines = source(body).replace("\\\\ ", "\\\\\n").replace("; ", ";\n");
                self.code_block(if name == "tikzcd" { name } else { "tikz" }, lines.trim());
            }
        }
    }

    fn rows(&mut self, layout: &str, numbered: bool, body: &[Token]) {
        let is_picture = |token: &Token| matches!(&token.kind, Kind::Environment(name, _) if name.starts_with("tikz"));
        let anchor = self.anchor.clone();
        let mut rows = match layout {
            "align" | "gather" => body.split(|token| token.command() == Some("\\")).collect(),
            _ => vec![body],
        };
        rows.pop_if(|row| row.iter().all(Token::is_blank));
        let mut written = Vec::new();
        for (at, row) in rows.into_iter().enumerate() {
            let mut cursor = Cursor::new(row);
            if at > 0 {
                skip_row_spacing(&mut cursor);
            }
            let number = self.number(cursor.rest, numbered);
            written.push((self.formula(cursor.rest), number));
        }
        self.anchor = anchor;
        if let Some(Token { kind: Kind::Environment(name, body), .. }) =
            tex::find(body, &is_picture)
        {
            return self.diagram(name, body);
        }
        let any_number = written.iter().any(|(_, number)| number.is_some());
        let rows = written.into_iter().map(|(tex, number)| match number {
            Some(number) => format!("{tex} \\tag{{{number}}}"),
            None if any_number || layout == "multline" => format!("{tex} \\notag"),
            None => tex,
        });
        let rows = rows.collect::<Vec<_>>().join(" \\\\ ");
        let tex = match layout {
            "equation" if !any_number => rows,
            "align" | "gather" if !any_number => {
                format!("\\begin{{{layout}*}} {rows} \\end{{{layout}*}}")
            }
            _ => format!("\\begin{{{layout}}} {rows} \\end{{{layout}}}"),
        };
        self.push_formula(tex, true, body);
    }

    /// Numbers one row, so that a label in it names the equation.
    fn number(&mut self, row: &[Token], numbered: bool) -> Option<String> {
        let tagged = row.iter().position(|token| token.command() == Some("tag")).map(|at| {
            tex::name(Cursor::new(&row[at + 1..]).argument_after_star())
                .replace("\\ast", "*")
                .replace("\\star", "⋆")
                .replace(['$', '\\', '{', '}'], "")
        });
        let silenced =
            tex::find(row, &|token| matches!(token.command(), Some("nonumber" | "notag")));
        let number = tagged
            .or_else(|| (numbered && silenced.is_none()).then(|| self.counters.step("equation")));
        let mut shown = String::new();
        escape::push_text(&mut shown, &format!("({}", number.as_deref().unwrap_or_default()));
        self.anchor_here("Equation", &shown[1..]);
        number
    }

    /// Writes a formula, and records it at the place of the `written` tokens.
    fn push_formula(&mut self, mut tex: String, display: bool, written: &[Token]) {
        if self.in_table {
            tex = tex.replace("\\|", "\\Vert ").replace('|', "\\vert ");
        }
        let unescaped = escape::push_maths(&mut self.out.markdown, &tex, display);
        if let Some(span) = tex::extent(written).filter(|_| unescaped.is_some()) {
            self.found.formulas.push((self.place, Formula { span, display, unescaped }));
        }
    }

    fn formula(&mut self, tokens: &[Token]) -> String {
        let mut out = String::new();
        let mut cursor = Cursor::new(tokens);
        while let Some(token) = cursor.take() {
            let piece = match &token.kind {
                Kind::Char(c) => {
                    join(&mut out, c.encode_utf8(&mut [0; 4]));
                    continue;
                }
                Kind::Space => {
                    out.push(' ');
                    continue;
                }
                Kind::Command(name) => self.formula_command(name, token, &mut cursor),
                Kind::Group(body) => format!("{{{}}}", self.formula(body)),
                Kind::Maths { body, .. } => self.formula(body),
                Kind::Environment(name, body) => {
                    format!("\\begin{{{name}}}{}\\end{{{name}}}", self.formula(body))
                }
                _ => source(std::slice::from_ref(token)),
            };
            join(&mut out, &piece);
        }
        out
    }

    fn formula_command(&mut self, name: &str, token: &Token, cursor: &mut Cursor) -> String {
        match name {
            "label" => self.label(cursor),
            "tag" | "vspace" => {
                cursor.argument_after_star();
            }
            "nonumber" | "notag" | "ensuremath" | "xspace" => {}
            "\\" => {
                skip_row_spacing(cursor);
                return "\\\\ ".to_owned();
            }
            "ref" | "eqref" | "cref" | "Cref" => {
                let target =
                    tex::names(cursor.argument()).first().and_then(|label| self.target(label));
                let number =
                    target.map_or("?".to_owned(), |target| target.number.replace('\\', ""));
                return if name == "ref" {
                    format!("\\text{{{number}}}")
                } else {
                    format!("\\text{{({number})}}")
                };
            }
            "intertext" | "shortintertext" => {
                return format!("& {} \\\\ ", self.formula_text("text", cursor.argument()));
            }
            "operatorname" => {
                let star = if cursor.flag('*') { "*" } else { "" };
                let name = self.formula(cursor.argument());
                // The renderer takes only letters for an operator's name.
                return match name.replace("\\,", "").contains(['\\', '_', '^']) {
                    true if star.is_empty() => format!("{{\\mathrm{{{name}}}}}"),
                    true => format!("\\mathop{{\\mathrm{{{name}}}}}"),
                    false => format!("\\operatorname{star}{{{name}}}"),
                };
            }
            "hspace" => {
                cursor.flag('*');
                return "\\hspace".to_owned();
            }
            "textsf" | "textsc" => return self.formula_text("text", cursor.argument()),
            "text" | "textrm" | "textit" | "textbf" | "texttt" | "emph" => {
                return self.formula_text(name, cursor.argument());
            }
            _ if self.annotation(name, token.span, cursor) => {}
            _ => return format!("\\{name}"),
        }
        String::new()
    }

    /// Text in a formula. A formula or a reference in that text is moved out of it.
    fn formula_text(&mut self, font: &str, tokens: &[Token]) -> String {
        let (font, tokens) = match tokens.first().and_then(Token::command) {
            Some("bf") => ("textbf", &tokens[1..]),
            Some("it" | "em") => ("textit", &tokens[1..]),
            Some("rm" | "sf" | "tt") => ("text", &tokens[1..]),
            _ => (font, tokens),
        };
        let leaves_text = |token: &Token| {
            matches!(token.kind, Kind::Maths { .. })
                || matches!(token.command(), Some("ref" | "eqref" | "cref" | "Cref" | "ensuremath"))
        };
        let mut pieces = Vec::new();
        let mut cursor = Cursor::new(tokens);
        while !cursor.rest.is_empty() {
            let (text, rest) =
                cursor.rest.split_at(cursor.rest.iter().take_while(|t| !leaves_text(t)).count());
            cursor.rest = rest;
            if !text.is_empty() {
                pieces.push(format!("\\{font}{{{}}}", self.formula(text)));
            }
            if cursor.take().and_then(Token::command).is_some() {
                cursor.argument();
            }
            pieces.push(self.formula(&rest[..rest.len() - cursor.rest.len()]));
        }
        pieces.retain(|piece| !piece.is_empty());
        match &pieces[..] {
            [only] if only.starts_with(&format!("\\{font}{{")) => only.clone(),
            _ => format!("{{{}}}", pieces.join(" ")),
        }
    }
}

/// Takes the `[2pt]` of `\\[2pt]`, and leaves a row that merely starts with a bracket.
fn skip_row_spacing(cursor: &mut Cursor) {
    if cursor.rest.first().is_some_and(|token| token.is('[')) {
        cursor.optional();
    }
}
