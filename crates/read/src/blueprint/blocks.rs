//! Environments of running text as Markdown.

use proofgraph_model::Span;

use super::tex::{self, Cursor, Token, is_layout, source};
use super::walk::Walk;

/// The environments that draw with commands of their own, and so are shown as source.
const DRAWINGS: [&str; 8] =
    ["tikzpicture", "picture", "pspicture", "forest", "circuitikz", "xy", "asy", "algorithmic"];

impl Walk<'_> {
    pub fn block(&mut self, name: &str, body: &[Token], opening: Span) {
        let mut cursor = Cursor::new(body);
        let (anchor, float) = (self.anchor.clone(), self.within.float);
        self.paragraph();
        match name.trim_end_matches('*') {
            _ if self.list_environment(name, body) || self.table_environment(name, body) => {}
            "quote" | "quotation" | "verse" | "displayquote" => {
                let text = self.markdown(body);
                self.indented("> ", &text);
            }
            "abstract" => {
                self.out.markdown.push_str("**Abstract.** ");
                self.write(body);
            }
            "thebibliography" => {
                cursor.argument();
                self.start_bibliography(opening);
                self.write(cursor.rest);
            }
            "appendices" => {
                self.start_appendix();
                self.write(body);
            }
            kind @ ("figure" | "table" | "algorithm" | "wrapfigure" | "subfigure" | "minipage"
            | "multicols" | "adjustbox" | "spacing") => {
                let counter = ["subfigure", "figure", "table", "algorithm"]
                    .into_iter()
                    .find(|it| kind.ends_with(it));
                self.within.float = counter.or(float);
                while cursor.optional().is_some() {}
                let settings = if kind == "wrapfigure" {
                    2
                } else {
                    usize::from(counter != Some(kind) || kind == "subfigure")
                };
                (0..settings).for_each(|_| cursor.skip_argument());
                self.write(cursor.rest);
            }
            "mdframed" | "tcolorbox"
                if cursor.optional().is_none_or(|it| !tex::name(it).contains("title")) =>
            {
                self.write(cursor.rest)
            }
            _ if DRAWINGS.contains(&name) => self.drawing(name, body, opening),
            _ if name == "document" || is_layout(name) => self.write(body),
            _ => {
                self.code(&format!("\\begin{{{name}}}"));
                self.space();
                self.write(body);
                self.space();
                self.code(&format!("\\end{{{name}}}"));
                self.unsupported(
                    opening,
                    format!("the environment `{name}` is not known, so it is shown as written"),
                );
            }
        }
        self.paragraph();
        self.within.float = float;
        // A heading in the environment still names what follows it.
        if anchor.is_node || !is_layout(name) && name != "appendices" {
            self.anchor = anchor;
        }
    }

    pub fn drawing(&mut self, name: &str, body: &[Token], opening: Span) {
        self.drawing_as_source(if name == "tikzpicture" { "tikz" } else { "tex" }, body);
        self.unsupported(opening, format!("a `{name}` is not drawn, so it is shown as source"));
    }

    pub fn drawing_as_source(&mut self, language: &str, body: &[Token]) {
        let lines = source(body).replace("\\\\ ", "\\\\\n").replace("; ", ";\n");
        self.code_block(language, lines.trim());
    }
}

pub fn is_drawing(token: &Token) -> bool {
    matches!(&token.kind, tex::Kind::Environment(name, _) if DRAWINGS.contains(&&**name))
}
