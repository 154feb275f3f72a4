//! Findings, as plain data. Every report format is a view of these.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A replacement of some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// The id of the item or page that it concerns.
    pub item: Option<String>,
    pub span: Option<Span>,
    /// The fault.
    pub message: String,
    /// The remedy.
    pub help: Option<String>,
    /// Other places that bear on it, in any file.
    pub related: Vec<(Span, String)>,
    /// A safe mechanical repair, which `check --fix` makes.
    pub fix: Vec<Edit>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: impl Into<Code>, message: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            severity,
            item: None,
            span: None,
            message: message.into(),
            help: None,
            related: Vec::new(),
            fix: Vec::new(),
        }
    }

    pub fn error(code: impl Into<Code>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: impl Into<Code>, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn item(mut self, id: &str) -> Self {
        self.item = Some(id.to_owned());
        self
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span);
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }

    pub fn fix(mut self, span: Span, text: impl Into<String>) -> Self {
        self.fix.push(Edit { span, text: text.into() });
        self
    }
}
