//! Labels, cross-references, web links and citations.

use proofgraph_model::{Diagnostic, Span, Spanned};

use super::contents::{Place, Target};
use super::tex::{self, Cursor, Token};
use super::walk::{MAX_NAME, Walk};
use crate::escape;

impl Walk<'_> {
    /// Carries out a command that names something or points to it.
    pub fn reference(&mut self, command: &str, span: Span, cursor: &mut Cursor) -> bool {
        match command {
            "label" => self.label(cursor),
            "ref" | "eqref" | "cref" | "Cref" | "autoref" | "nameref" | "pageref" => {
                self.cross_references(command, cursor.argument_after_star());
            }
            "hyperref" => {
                let label = cursor.optional().and_then(|label| tex::names(label).pop());
                let text = self.phrase(cursor.argument());
                match label.and_then(|label| self.target(&label)) {
                    Some(target) if !text.contains(']') => self.link(target.place, &text, span),
                    _ => self.out.markdown.push_str(&text),
                }
            }
            "href" | "url" => {
                let address = tex::name(cursor.argument());
                let mut text = String::new();
                match command {
                    "href" => text = self.phrase(cursor.argument()),
                    _ => escape::push_text(&mut text, &address),
                }
                self.web_link(&text, &address);
            }
            "cite" | "citep" | "citet" | "parencite" | "textcite" => self.citation(cursor),
            "addbibresource" | "bibliography" | "printbibliography" => {
                cursor.optional();
                if command != "printbibliography" {
                    let names = tex::names(cursor.argument()).into_iter();
                    let is_new =
                        |name: &Spanned<String>| self.database_names.insert(name.value.clone());
                    self.databases.extend(names.filter(is_new));
                }
                if command != "addbibresource" {
                    self.bibliography(span);
                }
            }
            "bibitem" => {
                self.paragraph();
                let key = tex::name(cursor.argument_after_options());
                self.text(&format!("[{key}] "));
                self.found.listed.insert(key);
            }
            _ => return false,
        }
        true
    }

    pub fn label(&mut self, cursor: &mut Cursor) {
        let argument = cursor.argument_after_options();
        let Some(span) = tex::extent(argument) else { return };
        let label = tex::name(argument);
        if label.len() > MAX_NAME {
            let message = format!("this label is longer than the limit of {MAX_NAME} bytes");
            return self.report(Diagnostic::error("tex-syntax", message).at(span));
        }
        if let Some(first) = self.found.labels.get(&label) {
            let message = format!("the label `{label}` is defined twice");
            let fault = match first.value.is_node || self.anchor.is_node {
                true => Diagnostic::error("duplicate-label", message),
                false => Diagnostic::warning("duplicate-label", message),
            };
            if !(first.value.is_node && first.value.place == self.anchor.place) {
                self.report(fault.at(span).related(first.span, "first defined here"));
            }
            return;
        }
        if let Target { place: Place::Node(node), is_node: true, .. } = self.anchor {
            self.found.nodes[node].aliases.push(Spanned { value: label.clone(), span });
        }
        self.found.labels.insert(label, Spanned { value: self.anchor.clone(), span });
    }

    /// What the label names. One that names nothing is reported.
    pub fn target(&mut self, label: &Spanned<String>) -> Option<Target> {
        let target = self.known.labels.get(&label.value).map(|target| target.value.clone());
        if target.is_none() {
            let message = format!("nothing has the label `{}`", label.value);
            self.report(Diagnostic::warning("ref-unresolved", message).at(label.span));
        }
        target
    }

    fn cross_references(&mut self, command: &str, argument: &[Token]) {
        let labels = match command {
            "cref" | "Cref" => tex::names(argument),
            _ => Vec::from_iter(
                tex::extent(argument).map(|span| Spanned { value: tex::name(argument), span }),
            ),
        };
        for (at, label) in labels.iter().enumerate() {
            if at > 0 {
                self.text(if at + 1 == labels.len() { " and " } else { ", " });
            }
            let Some(Target { place, noun, number, .. }) = self.target(label) else {
                self.code(&label.value);
                continue;
            };
            let text = match command {
                _ if number.is_empty() => noun,
                "ref" | "pageref" => number,
                "eqref" => format!("({number})"),
                _ if noun == "Equation" => format!("{noun} ({number})"),
                _ => format!("{noun} {number}"),
            };
            self.link(place, &text, label.span);
        }
    }

    /// Links some Markdown to a place. In a table, where a bar would end the cell, it stays text.
    pub fn link(&mut self, place: Place, text: &str, span: Span) {
        let target = self.known.link(place).filter(|_| !self.in_table && !text.is_empty());
        let Some(target) = target else { return self.out.markdown.push_str(text) };
        self.before_link();
        self.out.markdown.extend(["[[", target, "|", text, "]]"]);
        self.out.links.push(Spanned { value: target.to_owned(), span });
    }

    pub fn web_link(&mut self, text: &str, address: &str) {
        if !address.starts_with("https://") && !address.starts_with("http://") {
            return self.out.markdown.push_str(text);
        }
        let address = address.replace('<', "%3C").replace('>', "%3E").replace('\\', "%5C");
        self.before_link();
        self.out.markdown.extend(["[", text, "](<", &address, ">)"]);
    }

    /// Keeps the character before a link from becoming part of it.
    fn before_link(&mut self) {
        if let Some(c) = self.out.markdown.chars().next_back().filter(|c| matches!(c, '[' | '!')) {
            self.out.markdown.pop();
            self.out.markdown.push_str(&format!("&#{};", c as u32));
        }
    }

    fn citation(&mut self, cursor: &mut Cursor) {
        cursor.flag('*');
        let notes: Vec<_> = std::iter::from_fn(|| cursor.optional()).collect();
        let keys: Vec<_> = tex::names(cursor.argument()).into_iter().map(|key| key.value).collect();
        self.text(&format!("[{}", keys.join(", ")));
        for note in notes.into_iter().filter(|note| !note.is_empty()) {
            self.text(", ");
            self.write(note);
        }
        // As an entity, the bracket cannot join a colon or a parenthesis after it.
        self.out.markdown.push_str("&#93;");
        self.found.cited.extend(keys);
    }

    /// Lists the cited works on a page of their own. A database that is absent lists nothing.
    fn bibliography(&mut self, span: Span) {
        let databases = std::mem::take(&mut self.databases);
        let works = super::bibliography::cited(self.folder, &databases, &self.known.cited);
        let works = works.unwrap_or_else(|fault| {
            self.report(*fault);
            Vec::new()
        });
        if !works.is_empty() && self.depth == 0 {
            self.start_page("bibliography".to_owned(), span);
            self.page().title = "Bibliography".to_owned();
            self.cover(span);
        }
        for work in works {
            self.paragraph();
            self.text(&work.description);
            self.found.listed.insert(work.key);
            if let Some(address) = work.address {
                self.space();
                self.web_link("Link", &address);
            }
        }
    }
}
