//! Environments of running text as Markdown: lists, quotations, tables and figures.

use super::numbering::numeral;
use super::tex::{self, Cursor, Token};
use super::walk::Walk;

/// The most cells in all tables, with those that short rows leave out.
pub const MAX_CELLS: usize = 1_000_000;
/// Lists and quotations that are nested deeper than this are not indented further.
const MAX_INDENTS: usize = 12;

impl Walk<'_> {
    /// An environment that is not known here is shown as its text.
    pub fn block(&mut self, name: &str, body: &[Token]) {
        let mut cursor = Cursor::new(body);
        let anchor = self.anchor.clone();
        self.paragraph();
        match name.trim_end_matches('*') {
            "itemize" | "enumerate" | "description" => {
                let options = cursor.optional().map(tex::name).unwrap_or_default();
                self.items((name == "enumerate").then(|| style(&options)), cursor.rest);
            }
            "quote" | "quotation" => {
                let text = self.markdown(body);
                self.indented("> ", "> ", &text);
            }
            "tabular" | "longtable" => {
                cursor.argument_after_options();
                self.table(cursor.rest);
            }
            "tikzcd" | "tikzpicture" => self.diagram(name, body),
            counter @ ("figure" | "table") => {
                let number = self.counters.step(counter);
                self.anchor_here(if counter == "table" { "Table" } else { "Figure" }, &number);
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

    /// Writes a list. `style` is the first numeral of a numbered one. Markdown counts in digits
    /// only, so an item with any other label is a paragraph that starts with it.
    fn items(&mut self, style: Option<char>, body: &[Token]) {
        let mut parts = body.split(|token| token.command() == Some("item"));
        self.write(parts.next().unwrap_or_default());
        let mut count = 0;
        for part in parts {
            let mut cursor = Cursor::new(part);
            let label = cursor.optional().map(|label| self.phrase(label));
            count += u32::from(label.is_none());
            let number = style.map(|style| numeral(count, style));
            if let Some(number) = &number {
                self.anchor_here("Item", label.as_ref().unwrap_or(number));
            }
            let text = self.markdown(cursor.rest);
            self.paragraph();
            match (label, number) {
                (Some(label), _) => self.out.markdown.extend([&label, " ", &text]),
                (_, Some(number)) if style == Some('1') => {
                    self.indented(&format!("{number}. "), &" ".repeat(number.len() + 2), &text);
                }
                (_, Some(number)) => self.out.markdown.extend(["(", &number, ") ", &text]),
                (None, None) => self.indented("- ", "  ", &text),
            }
        }
    }

    fn indented(&mut self, first: &str, others: &str, text: &str) {
        if self.depth > MAX_INDENTS {
            return self.out.markdown.extend([text, "\n"]);
        }
        for (at, line) in text.split('\n').enumerate() {
            let line = format!("{}{line}", if at == 0 { first } else { others });
            self.out.markdown.extend([line.trim_end(), "\n"]);
        }
    }

    /// The first row becomes the header, which a Markdown table must have.
    fn table(&mut self, body: &[Token]) {
        let outer = std::mem::replace(&mut self.in_table, true);
        let mut rows: Vec<Vec<String>> = Vec::new();
        for row in body.split(|token| token.command() == Some("\\")) {
            rows.push(row.split(|token| token.is('&')).map(|cell| self.phrase(cell)).collect());
        }
        self.in_table = outer;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let Some(width) = rows.iter().map(Vec::len).max() else { return };
        self.found.cells += width * rows.len();
        if self.found.cells > MAX_CELLS {
            return;
        }
        rows.insert(1, vec!["---".to_owned(); width]);
        for mut row in rows {
            row.resize(width, String::new());
            self.out.markdown.extend(["| ", &row.join(" | "), " |\n"]);
        }
    }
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
