//! The text of `proofgraph explain` and of the rule reference, both made from the rule table.

use proofgraph_model::Level;

use crate::rule::{Change, Rule};
use crate::rules::FAMILIES;

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from crates/rules. To update: proofgraph explain --all > docs/rules.md -->

`proofgraph explain CODE` prints one entry of this page. Levels and exceptions are set in
[`library.toml`](configuration.md). Each example is an edit to the
[sample library](../crates/rules/sample), and runs as a test.
";

impl Rule {
    /// The rule's default level, in words.
    pub fn default_level(&self) -> &'static str {
        match (self.level, self.precheck) {
            (Level::Error, _) if self.locked => "error, always",
            (Level::Error, _) => "error",
            (Level::Warning, false) => "warning",
            (Level::Off, false) => "off",
            (Level::Warning, true) => "warning; error with `precheck: pass`",
            (Level::Off, true) => "off; error with `precheck: pass`",
        }
    }

    /// The rule's entry, as Markdown with no heading.
    pub fn explanation(&self) -> String {
        let fix = if self.fixable { " `check --fix` repairs it where that is safe." } else { "" };
        let level = self.default_level();
        let mut text = format!("{}\n\n{}\n\nLevel: {level}.{fix}\n", self.summary, self.why);
        let mut show = |title, side: fn(&Change) -> &'static str| {
            for change in self.example.iter().filter(|change| !side(change).is_empty()) {
                let lines = side(change).trim_matches('\n').lines();
                let indented: Vec<_> =
                    lines.map(|l| format!("    {l}").trim_end().to_owned()).collect();
                text += &format!("\n{title}, in `{}`:\n\n{}\n", change.file, indented.join("\n"));
            }
        };
        show("Bad", |change| change.bad);
        show("Good", |change| change.good);
        text
    }
}

/// The whole rule reference, as Markdown.
pub fn reference() -> String {
    let mut text = INTRODUCTION.to_owned();
    for family in FAMILIES {
        text += &format!("\n## {}\n\n| Code | Level | Fault |\n|---|---|---|\n", family.title);
        for rule @ Rule { code, summary, .. } in family.rules {
            text += &format!("| [`{code}`](#{code}) | {} | {summary} |\n", rule.default_level());
        }
        for rule in family.rules {
            text += &format!("\n### {}\n\n{}", rule.code, rule.explanation());
        }
    }
    text
}
