//! The binary on a real library of 2,859 items, against that library's expected counts and
//! findings. `PROOFGRAPH_SHARED` names the folder that holds its `corpus`:
//!
//! `cargo test -p proofgraph --test conformance -- --ignored`

#[path = "../edits/mod.rs"]
mod edits;
#[path = "../cli/faithfulness.rs"]
mod faithfulness;
mod formats;
mod lean;
mod site;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "the other test program uses the rest")]
mod support;
#[path = "../web/mod.rs"]
#[allow(dead_code, reason = "the other test program uses the rest")]
mod web;

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

const EXCUSED: &str = "ex-cardinal-functions-of-the-lower-limit-line";
/// Rules on style, which are off until the configuration turns them on.
const OFF: &str = "text-step-later step-unused-by-tags last-step-cites-no-step strategy-unknown \
    opened-not-closed-constructive case-name-reused dep-never-linked tag-fact-not-in-text";

fn shared(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PROOFGRAPH_SHARED").expect("PROOFGRAPH_SHARED is set"))
        .join(name)
}

fn corpus() -> PathBuf {
    shared("corpus")
}

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(corpus().join(table)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// The report of a check that exits 1, and that started none of the programs that lead to Lean.
fn check(config: Option<&str>) -> Value {
    let folder = TempDir::new().unwrap();
    for program in ["lake", "lean", "elan", "micromamba", "conda"] {
        let path = folder.path().join(program);
        fs::write(&path, "#!/bin/sh\n: > \"${0%/*}/started\"\nexit 1\n").unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_proofgraph"));
    command.args(["check", "--format", "json"]).arg(corpus()).env("PATH", folder.path());
    if let Some(config) = config {
        let path = folder.path().join("library.toml");
        fs::write(&path, config).unwrap();
        command.arg("--config").arg(path);
    }
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(!folder.path().join("started").exists());
    serde_json::from_slice(&output.stdout).unwrap()
}

static PLAIN: LazyLock<Value> = LazyLock::new(|| check(None));

static CONFIGURED: LazyLock<Value> = LazyLock::new(|| {
    let levels: String = OFF.split(' ').map(|code| format!("{code} = \"warning\"\n")).collect();
    check(Some(&format!(
        "[paths]\nplan = \"research/plan-spec.json\"\n[rules]\n{levels}\
         [[exceptions]]\nrule = \"b-leaf-content\"\nitem = \"{EXCUSED}\"\n"
    )))
});

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn findings<'a>(
    report: &'a Value,
    key: &'a str,
    value: &'a str,
) -> impl Iterator<Item = &'a Value> {
    list(&report["diagnostics"]).iter().filter(move |found| found[key] == value)
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn every_item_has_its_counts() {
    let row = |item: &Value| {
        let counts = ["facts", "steps", "deps"].map(|key| list(&item[key]).len().to_string());
        [text(&item["id"]).to_owned(), text(&item["kind"]).to_owned()]
            .into_iter()
            .chain(counts)
            .collect()
    };
    let ours: BTreeSet<Vec<_>> = list(&PLAIN["items"]).iter().map(row).collect();
    let expected = BTreeSet::from_iter(rows("counts.tsv"));
    assert_eq!(ours.symmetric_difference(&expected).next(), None);
    assert_eq!(list(&PLAIN["items"]).len(), 2859);
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn the_gates_warnings_are_reproduced_exactly() {
    let expected = rows("gate-warnings.tsv");
    for row in &expected {
        let (code, id, other) = (&row[0], &row[1], row.get(2).map_or("", String::as_str));
        let report = if code == "b-leaf-legacy" { &*CONFIGURED } else { &*PLAIN };
        let names = |found: &&Value| {
            other.split([' ', ',']).all(|name| text(&found["message"]).contains(name))
        };
        let mut warnings =
            findings(report, "code", code).filter(|found| found["severity"] == "warning");
        assert!(warnings.any(|found| found["item"] == **id && names(&found)), "{row:?}");
    }
    for code in BTreeSet::from_iter(expected.iter().map(|row| &row[0])) {
        let count = expected.iter().filter(|row| row[0] == *code).count();
        assert_eq!(findings(&CONFIGURED, "code", code).count(), count, "{code}");
    }
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn the_errors_are_the_real_faults() {
    let errors = |report| {
        let errors = findings(report, "severity", "error");
        let mut errors: Vec<_> =
            errors.map(|found| (text(&found["code"]), text(&found["item"]))).collect();
        errors.sort_unstable();
        errors
    };
    let mut expected = vec![
        ("alias-is-id", "thm-algebra-of-derivatives"),
        ("alias-is-id", "thm-universal-property-of-the-quotient"),
        ("b-leaf-content", EXCUSED),
        ("tag-fact-undeclared", "ex-sierpinski-space-is-normal-and-not-completely-regular"),
        ("tag-step-same-phase", "lem-derivatives-along-a-line-have-the-multinomial-expansion"),
        ("text-step-missing", "thm-linearity-of-the-integral"),
    ];
    assert_eq!(errors(&PLAIN), expected);
    expected.remove(2);
    assert_eq!(errors(&CONFIGURED), expected);
    assert_eq!(
        [&*PLAIN, &*CONFIGURED].map(|r| findings(r, "code", "no-reading-order").count()),
        [1, 0]
    );
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn the_stricter_checks_hit_the_expected_items() {
    let hits = rows("strict-hits.tsv");
    let expected = |names: &[&str]| -> BTreeSet<&str> {
        let rows = hits.iter().filter(|row| names.contains(&row[0].as_str()));
        rows.map(|row| row[1].as_str()).collect()
    };
    let ours = |report, code| -> BTreeSet<&str> {
        findings(report, "code", code).map(|f| text(&f["item"])).collect()
    };
    let on = "text-step-same-phase step-untagged dep-repeated fact-in-no-tag text-fact-not-in-tags \
        text-step-self technique-differs fact-numbering-gap fact-numbering-order tags-before-continuation";
    for code in on.split(' ') {
        assert_eq!(ours(&PLAIN, code), expected(&[code]), "{code}");
    }
    for code in OFF.split(' ') {
        assert_eq!(ours(&PLAIN, code), BTreeSet::new(), "{code}");
        assert_eq!(ours(&CONFIGURED, code), expected(&[code]), "{code}");
    }
    let unopened = [
        "closed-not-opened-cases",
        "closed-not-opened-constructive",
        "closed-not-opened-induction",
    ];
    assert_eq!(ours(&PLAIN, "closed-not-opened"), expected(&unopened));
    assert!(ours(&PLAIN, "cited-not-in-deps").is_superset(&expected(&["fact-link-undeclared"])));
    let untagged = &ours(&PLAIN, "text-step-not-in-tags") | &ours(&PLAIN, "text-step-same-phase");
    assert_eq!(untagged, expected(&["text-step-not-in-tags"]));
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn random_edits_cost_the_right_reviews() {
    let library = proofgraph_read::load(&corpus(), None).unwrap().library;
    assert!(edits::try_edits(&library, 5, 5) > 5000);
}
