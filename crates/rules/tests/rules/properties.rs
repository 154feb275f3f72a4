//! Seeded properties of the reader and the rules together, on damaged copies of the sample.
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.

use std::sync::LazyLock;

use proofgraph_model::{Diagnostic, Library};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::sample::{Sample, files};

const PIECES: &[&str] = &[
    "$",
    "$$",
    "[",
    "]",
    "[[",
    "]]",
    "|",
    "\n",
    "\n\n",
    " ",
    "\t",
    "\\",
    r"\(",
    r"\)",
    "{",
    "}",
    "∎",
    "é",
    "#",
    "## ",
    "\n## Proof\n",
    "\n---\n",
    "\n===\n",
    "```",
    "`",
    "**",
    "\"",
    "'",
    ":",
    ",",
    "- ",
    "> ",
    "&",
    "*",
    "![[",
    "\n\n1.1 ",
    "\n\n[F1] ",
    "step 1.1",
    "steps 9.9–",
    "[F1, ",
    "[[lem-half|",
    "\n|a|b|\n|-|-|\n|",
    "<div>",
    "\0",
    "lem-square",
    r"\begin{cases}",
    r"\tag{",
    "\u{a0}",
    "\u{2028}",
];

static MARKDOWN: LazyLock<Vec<(String, String)>> =
    LazyLock::new(|| files().into_iter().filter(|file| file.0.ends_with(".md")).collect());

/// A file of the sample, with some stretches replaced by pieces of syntax.
fn damaged() -> impl Strategy<Value = (String, String)> {
    let edits = prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..10);
    (select(MARKDOWN.clone()), edits).prop_map(|((name, mut text), edits)| {
        for (place, length, piece) in edits {
            // Mostly the body: damaged front matter keeps most rules from running.
            let from = if length == 3 { 0 } else { text.rfind("\n---\n").unwrap_or(0) };
            let start = text.floor_char_boundary(from + place.index(text.len() - from + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        (name, text)
    })
}

fn lines(library: &Library, found: &[Diagnostic]) -> Vec<String> {
    let line = |found: &Diagnostic| {
        let place = found.span.map(|span| library.sources.location(span)).unwrap_or_default();
        format!("{} {:?} {}", found.code, found.item, place.line)
    };
    let mut lines: Vec<_> = found.iter().map(line).collect();
    lines.sort();
    lines
}

fn config() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_panics_places_are_in_the_text_and_repairs_settle((name, text) in damaged()) {
        let sample = Sample::new();
        sample.strict().write(&name, text);
        let (library, found) = sample.check();
        for finding in &found {
            let others = finding.related.iter().map(|r| r.0).chain(finding.fix.iter().map(|e| e.span));
            for span in others.chain(finding.span) {
                prop_assert!(library.sources[span.file].text.get(span.range()).is_some(), "{finding:?}");
            }
        }
        prop_assert_eq!(library.items().len(), 6);
        prop_assert!((0..8).any(|_| sample.fix() == 0));
        let unparsable = |codes: &[&str]| codes.contains(&"frontmatter-unparsable");
        let before: Vec<_> = found.iter().map(|found| found.code.0).collect();
        prop_assert!(unparsable(&before) || !unparsable(&Vec::from_iter(sample.codes())));
    }

    #[test]
    fn line_ends_and_file_order_change_no_finding((name, text) in damaged(), folder in "[a-z]") {
        let sample = Sample::new();
        sample.strict().write(&name, &text);
        let (library, found) = sample.check();
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        sample.remove(&name);
        sample.write(&name.replace("items/", &format!("items/{folder}/")), saved);
        let (moved, found_moved) = sample.check();
        prop_assert_eq!(lines(&library, &found), lines(&moved, &found_moved));
    }
}
