//! Default levels, and what the configuration can and cannot change.

use proofgraph_model::{Config, Diagnostic, Severity};
use proofgraph_rules::apply_policy;

use crate::sample::{SQUARE, Sample, pointed};

fn severities(sample: &Sample) -> Vec<(&'static str, Severity)> {
    sample.check().1.iter().map(|found| (found.code.0, found.severity)).collect()
}

#[test]
fn a_first_library_has_no_errors() {
    let sample = Sample::empty();
    let write = |id: &str, front: &str, body: &str| {
        sample.write(
            &format!("items/{id}.md"),
            format!("---\nid: {id}\ntitle: T\n{front}\n---\n{body}"),
        );
    };
    write("def-a", "kind: definition\ndeps: []", "## Definition\nA.");
    write("thm-stated", "kind: theorem\ndeps: [def-a]", "## Statement\nB.");
    write("thm-prose", "kind: theorem", "## Statement\nB.\n## Proof\nClear.");
    write(
        "lem-one",
        "kind: lemma",
        "## Statement\nC.\n## Proof\n**Given:** D.\n\n1.1 C. [given] ∎",
    );
    assert_eq!(severities(&sample), []);
    write("lem-bare", "kind: lemma", "## Statement\nC.\n## Proof\n1.1 D.\n\n1.2 C. [obvious]");
    write("thm-cited", "kind: theorem\nproved_here: false\nstatus: published", "## Statement\nE.");
    assert!(severities(&sample).iter().all(|found| found.1 == Severity::Warning));
}

#[test]
fn a_recorded_precheck_raises_levels_and_the_configuration_has_the_last_word() {
    let sample = Sample::new();
    sample.edit(SQUARE, " ∎", "");
    assert_eq!(severities(&sample), [("no-qed", Severity::Error)]);
    sample.edit("library.toml", "[rules]", "[rules]\nno-qed = \"warning\"");
    assert_eq!(severities(&sample), [("no-qed", Severity::Warning)]);
    sample.edit(
        "library.toml",
        "[rules]",
        "[[exceptions]]\nrule = \"no-qed\"\nitem = \"lem-square\"\n[rules]",
    );
    assert_eq!(severities(&sample), []);
    sample.edit("items/lem-half.md", " ∎", "");
    assert_eq!(pointed(&sample), ["no-qed: 2.1"]);
}

#[test]
fn nothing_lowers_a_locked_rule() {
    let text = "[rules]\nstale = \"off\"\nuncited-step = \"error\"\nuncited-fact = \"off\"\n\
        [[exceptions]]\nrule = \"step-failed\"\nitem = \"lem-a\"";
    let config = Config::parse(text, "library.toml".as_ref()).unwrap();
    let errors =
        ["stale", "step-failed", "no-rule"].map(|code| Diagnostic::error(code, "").item("lem-a"));
    let mut found = errors.to_vec();
    found.extend(["uncited-step", "uncited-fact"].map(|code| Diagnostic::warning(code, "")));
    apply_policy(&config, &mut found);
    assert_eq!(found, [&errors[..], &[Diagnostic::error("uncited-step", "")]].concat());
}

#[test]
fn unknown_names_get_a_guess() {
    let sample = Sample::new();
    sample.edit("library.toml", "multi-home", "multihome").edit(
        SQUARE,
        "lem-half]\n",
        "lem-half, thm-hafl, lem-hafl]\n",
    );
    let helps: Vec<_> = sample.check().1.into_iter().map(|found| found.help).collect();
    let guess = |name| Some(format!("did you mean `{name}`?"));
    assert_eq!(helps, [guess("multi-home"), None, guess("lem-half")]);
}

#[test]
fn requires_gives_an_order_without_a_plan() {
    let sample = Sample::new();
    sample.edit("library.toml", "plan = \"plan.json\"", "");
    assert_eq!(pointed(&sample), [""; 0]);
    sample.edit("items/def-even.md", "forward_refs: [thm-product]", "");
    assert_eq!(pointed(&sample), ["forward-undeclared: [[thm-product]]"]);
    sample.edit("library/numbers/parity.md", "title:", "requires: [products]\ntitle:");
    assert_eq!(pointed(&sample), ["plan-order-broken: products", "plan-order-broken: parity"]);
}

#[test]
fn a_broken_item_gives_one_error() {
    let sample = Sample::new();
    sample.edit("items/lem-half.md", "id: lem-half", "id: a: b");
    assert_eq!(sample.codes(), ["frontmatter-unparsable"].into());
}
