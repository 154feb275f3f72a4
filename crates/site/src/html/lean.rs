//! The Lean side of a statement, fact or step, as our printer wrote it.

use maud::{Markup, html};
use proofgraph_model::ItemId;
use proofgraph_report::{LeanReport, PartReport, Status};

use crate::address::Place;

impl Place<'_> {
    pub fn lean_statement(self, id: ItemId) -> Markup {
        let report = self.site.item_report(id);
        let Some(lean) = &report.lean else { return Markup::default() };
        html! {
            details.statement {
                summary { "The statement in Lean" }
                .panel {
                    (reason(report.status, report.reason.as_deref()))
                    (code(lean, "Source"))
                    dl { (self.names(id, "Uses", &report.uses)) (credits(lean)) }
                }
            }
        }
    }

    pub fn lean_part(self, id: ItemId, part: &PartReport) -> Markup {
        html! {
            .panel {
                (reason(part.status, part.reason.as_deref()))
                @if let Some(lean) = &part.lean { (code(lean, "Proof")) }
                dl {
                    (self.names(id, "Uses", &part.uses))
                    (self.names(id, "Waits for", &part.rests_on))
                    @if let Some(lean) = &part.lean { (credits(lean)) }
                }
            }
        }
    }

    fn names(self, id: ItemId, heading: &str, names: &[impl AsRef<str>]) -> Markup {
        html! { @if !names.is_empty() { dt { (heading) } dd { (self.mentions(id, names)) } } }
    }
}

/// Lean's own messages keep their layout.
pub fn reason(status: Status, reason: Option<&str>) -> Markup {
    html! {
        @match reason {
            Some(message) if status.fails_gate() && message.contains('\n') => {
                pre.message.s-failed { (message) }
            }
            Some(words) => p.reason { (sentence(words)) },
            None => {},
        }
    }
}

/// The text with a capital, unless it opens with a name.
fn sentence(words: &str) -> String {
    let mut sentence = words.to_owned();
    let first = words.split(' ').next().unwrap_or_default();
    if !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase()) {
        sentence[..1].make_ascii_uppercase();
    }
    if words.ends_with('.') || words.contains('\n') { sentence } else { sentence + "." }
}

fn code(lean: &LeanReport, source: &str) -> Markup {
    html! {
        @if !lean.claim.is_empty() { h6 { "Claim" } pre.goal { (lines(&lean.claim)) } }
        @if !lean.context.is_empty() {
            h6 { "Assumptions" }
            ul.context { @for assumption in &lean.context { li { (assumption) } } }
        }
        @if !lean.definitions.is_empty() {
            details {
                summary { "Definitions in it" }
                pre { @for definition in &lean.definitions { (lines(definition)) } }
            }
        }
        @if !lean.source.is_empty() { h6 { (source) } pre.written { (lines(&unindent(&lean.source))) } }
    }
}

/// Each line wraps with a hanging indent.
pub fn lines(text: &str) -> Markup {
    html! { @for line in text.lines() { span.line { (line) "\n" } } }
}

/// The source starts in the middle of a line, so only its later lines have the file's indent.
fn unindent(source: &str) -> String {
    let Some((first, rest)) = source.split_once('\n') else { return source.trim().to_owned() };
    if first.starts_with(' ') {
        return textwrap::dedent(source);
    }
    if rest.lines().any(|line| !line.is_empty() && !line.starts_with(' ')) {
        return source.to_owned();
    }
    format!("{first}\n{}", textwrap::indent(&textwrap::dedent(rest), "  "))
}

fn credits(lean: &LeanReport) -> Markup {
    html! {
        @if let Some(author) = &lean.proved_by { dt { "Written by" } dd { (author) } }
        dt { "Accepted by" }
        dd { (lean.accepted_by().as_deref().unwrap_or("nobody, as it now stands")) }
        @for (code, answer) in lean.reviews.iter().flat_map(|review| &review.answers) {
            dt { "Doubt" } dd { code { (code) } ", answered: " (answer) }
        }
        @if let Some(location) = &lean.location {
            dt { "File" } dd { code { (location.file) ":" (location.line) } }
        }
    }
}
