//! The doubts that `review` raises, where it stays silent, and what a second run costs.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::faithfulness::{assert_rates, blueprint, doubts};
use crate::support::{Run, Scratch};

/// Asserts the codes of the doubts about each name, given with spaces between.
#[track_caller]
fn assert_codes<'a>(
    found: &BTreeMap<String, Vec<Value>>,
    expected: impl IntoIterator<Item = (&'a str, &'a str)>,
) {
    let wrong = expected.into_iter().filter_map(|(name, expected)| {
        let codes = Vec::from_iter(found[name].iter().map(|it| it["code"].as_str().unwrap()));
        (codes.join(" ") != expected)
            .then(|| format!("{name}: {expected:?}, not {:?}", found[name]))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn doubts_catch_most_unfaithful_statements_and_spare_the_faithful() {
    assert_rates(include_str!("faithfulness.jsonl"));
}

/// Each has its codes, its prose, and its Lean with `it` for the name of the declaration.
const DECLARATIONS: &[[&str; 3]] = &[
    ["tautology", "A claim.", "theorem it : 0 = 0 := rfl"],
    ["", "Divisibility is reflexive.", "theorem it (n : Nat) : n ≤ n := sorry"],
    ["circular", "A claim.", "theorem it (n : Nat) (h : n * n = 4) : n * n = 4 := h"],
    [
        "vacuous",
        "A claim.",
        "theorem it (x y : Rat) (h : x ^ 2 + y ^ 2 < 2 * x * y) : x = 1 := sorry",
    ],
    ["hollow-definition", "A claim.", "def Deep : Prop := True\ntheorem it : Deep := trivial"],
    [
        "vacuous hollow-definition",
        "A claim.",
        "structure S where\n  n : Nat\n  h : n < 0\ntheorem it (s : S) : s.n = 7 := sorry",
    ],
    ["rounded-division", "A claim.", "theorem it : (1 / 2 : Nat) ≤ 1 / 3 := by decide"],
    ["", r"$\lfloor n/2 \rfloor \le n$.", "theorem it (n : Nat) : n / 2 ≤ n := sorry"],
    ["", "A claim.", "theorem it (a b : Nat) : b ≤ a → a - b + b = a := sorry"],
    ["", "A claim.", "theorem it (x : Rat) : (if x = 0 then 1 else x / x) = 1 := sorry"],
    [
        "needless-hypothesis",
        "A claim.",
        "theorem it (f : Nat → Nat) (h : f 1 = f 2) : 0 ≤ f 0 := Nat.zero_le _",
    ],
    [
        "",
        "A claim about $n > 3$.",
        "theorem it (n : Nat) (h : 3 < n) : n < n + 1 := Nat.lt_succ_self n",
    ],
    ["idle-variable", "A claim.", "theorem it (a b : Nat) : a < a + 1 := sorry"],
    ["negation", "Two is below one.", "theorem it : ¬ 2 < 1 := by decide"],
    ["", "Two is not below one.", "theorem it : ¬ 2 < 1 := by decide"],
    ["quantifier", "Every number is at least zero.", "theorem it : 0 ≤ 1 := by decide"],
    ["iff", "If $n < 1$, then $n = 0$.", "theorem it (n : Nat) : n < 1 ↔ n = 0 := sorry"],
    // These would take all the time and memory that there is.
    ["", "A claim.", "theorem it (n : Nat) : 0 < 9 ^ 9 ^ 9 ^ n := sorry"],
    ["", "A claim.", "theorem it : (List.range (10 ^ 12)).reverse.length = 10 ^ 12 := sorry"],
    [
        "",
        "A claim.",
        "def r : Nat → Rat | 0 => 1 | n + 1 => r n + 1\ntheorem it : 0 < r 9000000 := sorry",
    ],
    ["hollow-definition", "A notion.", "def it (n : Nat) : Prop := n < 3 ∧ 5 < n"],
    ["hollow-definition", "A notion.", "def it (n : Nat) : Nat := n * 0"],
    ["hollow-definition", "A notion.", "def it (a b : Nat) : Prop := a < 3"],
    [
        "rounded-division",
        r"The mean is $\frac{a+b}{2}$.",
        "def it (a b : Int) : Int := (a + b) / 2",
    ],
    ["formula", "Call $a$ small if $a^2 < 10$.", "def it (a : Int) : Prop := a ^ 2 ≤ 10"],
    ["", "Call $a$ small if $a^2 < 10$.", "def it (a : Int) : Prop := a * a ≤ 9"],
];

#[test]
fn each_kind_is_raised_for_its_fault_and_not_where_the_prose_or_a_guard_explains_it() {
    let (mut lean, mut nodes) = (String::new(), Vec::new());
    for (at, [_, _, text]) in DECLARATIONS.iter().enumerate() {
        lean += &format!("namespace C{at}\n{text}\nend C{at}\n");
        let kind = if text.starts_with("def it") { "def" } else { "thm" };
        nodes.push([format!("{kind}-{at}"), format!("C{at}.it")]);
    }
    let rows = nodes.iter().zip(DECLARATIONS);
    let project =
        blueprint(&lean, &Vec::from_iter(rows.clone().map(|(it, row)| [&it[0], row[1], &it[1]])));
    assert_codes(&doubts(&project), rows.map(|(it, row)| (it[0].as_str(), row[0])));
}

#[test]
fn a_linked_definition_has_to_be_on_both_sides() {
    let lean = "def Big (n : Nat) := 9 < n\ndef Tiny (n : Nat) := n < 2\n\
        theorem big : Big 10 := sorry\ntheorem both : Big 10 ∧ Tiny 1 := sorry";
    let found = doubts(&blueprint(
        lean,
        &[
            ["def-big", "A notion.", "Big"],
            ["def-tiny", "Another.", "Tiny"],
            ["def-pinned", "One of Lean's.", "Nat.gcd"],
            ["right", r"It is as in \ref{def-big} and \ref{def-pinned}.", "big"],
            ["unused", r"It is as in \ref{def-big} and \ref{def-tiny}.", "big"],
            ["unlinked", r"It is as in \ref{def-big}.", "both"],
        ],
    ));
    assert_codes(
        &found,
        [("right", ""), ("unused", "linked-definition"), ("unlinked", "linked-definition")],
    );
}

#[test]
fn steps_are_tested_in_their_scopes_and_only_once() {
    let library = Scratch::new();
    let lean = r#"@[item] theorem t (n : Nat) (h : 2 ≤ n) : n < n * n := by
  fact "F1" : 1 ≤ n := by sorry
  step "1.1" : 1 ≤ n - 1 := by sorry
  step "1.2" : n - 3 < n := by sorry
  step "1.3" : n = n := by rfl
  step "1.4" : 2 ≤ n := by exact h
  define "1.5" m := n + 1
  step "1.6" : m < n * n := by sorry
  step "1.7" : 2 * n ≤ n * n + 1 := by sorry
  step "1.8" : 2 * n ≤ n * n := by sorry
  sorry"#;
    let steps = ["1.1 F1", "1.2", "1.3", "1.4", "1.5", "1.6", "1.7", "1.8"];
    library.item("lem-a", &[], &steps, lean);
    library.edit("items/lem-a.md", "Argument number 7.", r"So $2n \le n \cdot n + 2$.");
    library.edit(
        "items/lem-a.md",
        "Argument number 8.",
        "By [F1], step 1.1 and Theorem 12, it follows.",
    );
    // The author's code ends the probe as soon as that imports this module.
    let hostile = "import Proofgraph\ninitialize IO.Process.exit 7\n@[item \"lem-b\"] theorem b : 1 < 2 := sorry";
    library.item("lem-b", &[], &[], "").write("lean/Items/lem-b.lean", hostile);
    // This cannot be imported beside the first.
    library.item("lem-c", &[], &[], "@[item] theorem t : 2 < 1 := sorry");
    let found = doubts(&library);
    assert_codes(
        &found,
        [
            ("lem-a", ""),
            ("lem-a#F1", "counterexample"),
            ("lem-a#1.1", ""),
            ("lem-a#1.2", "truncated-subtraction"),
            ("lem-a#1.3", "tautology"),
            ("lem-a#1.4", "circular"),
            ("lem-a#1.5", ""),
            ("lem-a#1.6", ""),
            ("lem-a#1.7", "formula"),
            ("lem-a#1.8", ""),
            ("lem-b", "unsearched"),
            ("lem-c", "counterexample"),
        ],
    );
    assert_eq!(found["lem-a#1.2"][0]["witness"], "n = 2");

    let searches = || {
        let mut review = library.command(&["review", "--only", "lem-a"]);
        Run::of(review.env("PROOFGRAPH_LOG", "debug")).exits(0).err.contains("bin/probe")
    };
    library.edit("lean/Items/lem-a.lean", "n - 1 := by sorry", "n - 1 := by omega");
    assert!(!searches());
    library.edit("lean/Items/lem-a.lean", "m < n * n", "m + 1 < n * n");
    assert!(searches());
    assert_eq!(doubts(&library)["lem-a#1.6"][0]["witness"], "n = 2");
}
