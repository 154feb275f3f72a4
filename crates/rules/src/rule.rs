//! What a rule is: a code, a default level, an explanation, an example and a check.

use proofgraph_model::{Config, InputFormat, Level, Markup, Page, Severity};

use crate::finding::Findings;
use crate::scope::{Context, Scope};

/// One edit that turns the clean sample library in `sample/` into one that breaks a rule.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub file: &'static str,
    /// Text of the sample, or nothing if the file is not in the sample.
    pub good: &'static str,
    pub bad: &'static str,
}

pub(crate) const fn change(file: &'static str, good: &'static str, bad: &'static str) -> Change {
    Change { file, good, bad }
}

#[derive(Clone, Copy)]
pub(crate) enum Check {
    /// A reader or the Lean side raises it.
    Elsewhere,
    Library(fn(&Context, &mut Findings)),
    /// The check runs on each item that could be read in full.
    Item(fn(&Scope, &mut Findings)),
    Page(fn(&Context, &Page, &mut Findings)),
    /// The check runs on each item and each page.
    File(fn(&Context, &Markup, &mut Findings)),
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub code: &'static str,
    pub level: Level,
    /// Whether the rule is always an error, whatever the levels and exceptions say.
    pub locked: bool,
    /// Whether it is by default an error on an item that records `precheck: pass`.
    pub precheck: bool,
    /// Whether `check --fix` can repair some of its findings.
    pub fixable: bool,
    /// The fault, in a line of Markdown.
    pub summary: &'static str,
    /// Why it matters and what to do, in Markdown.
    pub why: &'static str,
    pub example: &'static [Change],
    pub(crate) formats: fn(&InputFormat) -> bool,
    pub(crate) check: Check,
}

impl Rule {
    const fn new(level: Level, code: &'static str, summary: &'static str) -> Self {
        Self {
            code,
            level,
            locked: false,
            precheck: false,
            fixable: false,
            summary,
            why: "",
            example: &[],
            formats: |format| format.is_native,
            check: Check::Elsewhere,
        }
    }

    pub(crate) const fn error(code: &'static str, summary: &'static str) -> Self {
        Self::new(Level::Error, code, summary)
    }

    pub(crate) const fn warning(code: &'static str, summary: &'static str) -> Self {
        Self::new(Level::Warning, code, summary)
    }

    pub(crate) const fn off(code: &'static str, summary: &'static str) -> Self {
        Self::new(Level::Off, code, summary)
    }

    pub(crate) const fn why(self, why: &'static str) -> Self {
        Self { why, ..self }
    }

    pub(crate) const fn example(self, example: &'static [Change]) -> Self {
        Self { example, ..self }
    }

    pub(crate) const fn locked(self) -> Self {
        Self { locked: true, ..self }
    }

    pub(crate) const fn precheck(self) -> Self {
        Self { precheck: true, ..self }
    }

    pub(crate) const fn fixable(self) -> Self {
        Self { fixable: true, ..self }
    }

    /// The formats that it applies to, if not our own Markdown alone.
    pub(crate) const fn formats(self, formats: fn(&InputFormat) -> bool) -> Self {
        Self { formats, ..self }
    }

    pub(crate) const fn library(self, check: fn(&Context, &mut Findings)) -> Self {
        Self { check: Check::Library(check), ..self }
    }

    pub(crate) const fn items(self, check: fn(&Scope, &mut Findings)) -> Self {
        Self { check: Check::Item(check), ..self }
    }

    pub(crate) const fn pages(self, check: fn(&Context, &Page, &mut Findings)) -> Self {
        Self { check: Check::Page(check), ..self }
    }

    pub(crate) const fn files(self, check: fn(&Context, &Markup, &mut Findings)) -> Self {
        Self { check: Check::File(check), ..self }
    }

    /// The level that the configuration gives it, if it may and does.
    pub(crate) fn configured(&self, config: &Config) -> Option<Level> {
        config.rules.get(self.code).copied().filter(|_| !self.locked)
    }
}

pub(crate) fn severity(level: Level) -> Option<Severity> {
    match level {
        Level::Off => None,
        Level::Warning => Some(Severity::Warning),
        Level::Error => Some(Severity::Error),
    }
}
