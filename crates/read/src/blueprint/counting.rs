//! The commands that declare, change and print counters.

use super::numbering::style_of;
use super::tex::{self, Cursor, Kind, Token};
use super::walk::Walk;

impl Walk<'_> {
    /// Carries out a command that declares or changes a counter.
    pub fn change_counter(&mut self, token: &Token, cursor: &mut Cursor) -> bool {
        let command = token.command().unwrap_or_default();
        match command {
            "newcounter" => {
                let counter = tex::name(cursor.argument());
                self.counters.declare_variable(&counter);
                if let Some(parent) = cursor.optional() {
                    self.counters.number_within(&counter, &tex::name(parent), false);
                }
            }
            "numberwithin" | "counterwithin" | "counterwithout" | "@addtoreset" => {
                let is_shown = !cursor.flag('*') && command != "@addtoreset";
                let [counter, parent] =
                    [cursor.argument_after_options(), cursor.argument()].map(tex::name);
                match command {
                    "counterwithout" => self.counters.number_apart(&counter),
                    _ => self.counters.number_within(&counter, &parent, is_shown),
                }
            }
            "setcounter" | "addtocounter" => {
                let (counter, written) = (tex::name(cursor.argument()), cursor.argument());
                let old = if command == "setcounter" { 0 } else { self.counters.value(&counter) };
                match self.sum(written) {
                    Some(value) => self.counters.set(&counter, old.saturating_add(value)),
                    None => self.unsupported(
                        token.span,
                        format!(
                            "this \\{command} has no plain number, so `{counter}` keeps its value"
                        ),
                    ),
                }
            }
            "stepcounter" => self.counters.step(&tex::name(cursor.argument())),
            "refstepcounter" => {
                let counter = tex::name(cursor.argument());
                let number = self.counters.next(&counter, token.span);
                self.anchor_here(&counter, &self.theorem(&counter).noun, &number);
                self.write_anchor();
            }
            _ => return false,
        }
        true
    }

    /// The value of numbers and counters with signs between them.
    fn sum(&self, tokens: &[Token]) -> Option<i64> {
        let printed = self.counters.printed(tokens, "", tokens.first()?.span);
        let text =
            tex::name(&printed).replace("\\numexpr", "").replace("\\the", "").replace(' ', "");
        let text = text.replace("--", "+").replace('-', "+-");
        let mut terms = text.split('+').filter(|term| !term.is_empty());
        terms.try_fold(0, |sum: i64, term| sum.checked_add(term.parse().ok()?))
    }

    /// What a command such as `\arabic{step}` or `\thesection` prints.
    pub fn print_counter(&mut self, token: &Token, cursor: &mut Cursor) -> Option<Vec<Token>> {
        let (command, start) = (token.command()?, cursor.rest);
        let counter = match style_of(command) {
            Some(_) => tex::name(cursor.argument()),
            None if command == "the" && start.first()?.command() == Some("value") => {
                return Some(Vec::new());
            }
            None => command.strip_prefix("the").filter(|it| self.counters.exists(it))?.to_owned(),
        };
        let call =
            [std::slice::from_ref(token), &start[..start.len() - cursor.rest.len()]].concat();
        let printed = self.counters.printed(&call, "", token.span);
        if self.counters.is_variable(&counter) {
            self.shows(token, tex::source(&printed));
        }
        Some(printed)
    }

    /// Keeps the author's definition of a command such as `\thesection`.
    pub fn set_format(&mut self, command: &str, format: &[Token]) {
        match format {
            [] => self.counters.formats.remove(command),
            _ => self.counters.formats.insert(command.to_owned(), format.to_vec()),
        };
    }
}

/// Whether a format prints anything but numerals and punctuation.
pub fn has_words(format: &[Token]) -> bool {
    let mut cursor = Cursor::new(format);
    while let Some(token) = cursor.take() {
        match &token.kind {
            Kind::Command(name) if style_of(name).is_some() => cursor.skip_argument(),
            Kind::Char(c) if c.is_alphanumeric() => return true,
            Kind::Maths { .. } => return true,
            _ if has_words(token.children()) => return true,
            _ => {}
        }
    }
    false
}
