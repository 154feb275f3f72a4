//! The verdict on each step, and the ways in which a proof can fail.

use serde_json::json;

use crate::support::Scratch;

const FIVE: &[&str] = &["1.1 F1", "1.2", "2.1 step 1.1", "2.2 step 1.2", "3.1 step 2.1, step 2.2"];

/// A proof of five steps, in which `second` is step 1.2.
fn five_steps(name: &str, second: &str) -> String {
    format!(
        r#"@[item]
theorem {name} (n : Nat) (h : 3 < n) : 2 < n ∧ 0 < n := by
  fact "F1" : ∀ a b : Nat, a + 1 < b → a < b := by omega
  step "1.1" from [F1] : 2 < n := by exact F1 _ _ h
  {second}
  step "2.1" from [s1_1] : 2 < n + 0 := s1_1
  step "2.2" from [s1_2] : 0 < n := by exact Nat.lt_trans Nat.zero_lt_one s1_2
  step "3.1" from [s2_1, s2_2] : 2 < n ∧ 0 < n := by exact ⟨s2_1, s2_2⟩
  exact s3_1"#
    )
}

const SOUND: &str = r#"step "1.2" : 1 < n := by omega"#;

#[test]
fn a_false_step_fails_alone_and_what_feeds_on_it_is_conditional() {
    let library = Scratch::new();
    library.item("lem-five", &[], FIVE, &five_steps("five", SOUND));
    library.item(
        "lem-user",
        &["lem-five"],
        &[],
        "@[item] theorem user : 0 < 4 := (five 4 (by omega)).2",
    );
    library.item("lem-top", &["lem-user"], &[], "@[item] theorem top : 0 < 4 := user");
    library.check().exits(0).has("lem-five=unreviewed lem-five#1.1=unreviewed lem-user=unreviewed");
    library.accept().exits(0);
    let checked = library.check();
    checked
        .exits(0)
        .has("lem-five=verified lem-five#F1=verified lem-five#3.1=verified lem-top=verified");
    assert_eq!(checked.get("lem-five")["complete"], true);
    assert_eq!(checked.get("lem-five#3.1")["uses"], json!(["2.1", "2.2"]));
    assert_eq!(checked.get("lem-five#1.1")["cites"], json!(["F1"]));

    let file = "lean/Items/lem-five.lean";
    library.edit(file, "1 < n := by omega", "9 < n := by omega");
    library.edit(file, "Nat.lt_trans Nat.zero_lt_one s1_2", "Nat.zero_lt_of_lt s1_2");
    let checked = library.check();
    checked.exits(1).has(
        "lem-five=failed lem-five#F1=verified lem-five#1.1=verified lem-five#1.2=failed
         lem-five#2.1=verified lem-five#2.2=conditional lem-five#3.1=conditional
         lem-user=conditional lem-top=conditional",
    );
    assert_eq!(checked.get("lem-top")["rests_on"], json!(["lem-five"]));
    assert_eq!(checked.get("lem-five#3.1")["rests_on"], json!(["1.2"]));
    let line_of = |file, text| {
        library.read(file).lines().position(|line| line.contains(text)).map(|at| at + 1)
    };
    let error = checked.finding("step-failed", "lem-five");
    assert_eq!(error["file"], "items/lem-five.md");
    assert_eq!(error["line"], json!(line_of("items/lem-five.md", "1.2 Argument")));
    assert_eq!(error["related"][0]["file"], file);
    assert_eq!(error["related"][0]["line"], json!(line_of(file, "9 < n")));
    library
        .run(&["check"])
        .exits(1)
        .says("items/lem-five.md:")
        .says("lean/Items/lem-five.lean:")
        .says("omega could not");

    library.edit(file, "9 < n := by omega", "1 < n := by sorry");
    library
        .check()
        .exits(0)
        .has("lem-five=open lem-five#1.2=open lem-five#2.2=conditional lem-user=conditional");
    let narrowed = library.check_with(&["--only", "lem-user"]);
    assert_eq!(
        narrowed.has("lem-user=conditional").json["items"].as_array().map(Vec::len),
        Some(1)
    );
}

#[test]
fn each_way_of_failing_inside_a_step_costs_that_step_alone() {
    let ways = [
        ("wrong", r#"step "1.2" : 1 < n := by rfl"#, "rfl"),
        ("syntax", r#"step "1.2" : 1 < n := by exact (Nat.lt_trans h"#, "syntax error"),
        ("stray", "step \"1.2\" : 1 < n := by\n    omega\n    ] omega", "syntax error"),
        ("unknown", r#"step "1.2" : 1 < n := by nlinarith"#, "unknown tactic"),
        ("term", r#"step "1.2" : 1 < n := h"#, "mismatch"),
        ("term2", r#"step "1.2" : 1 < n := (h"#, "syntax error"),
        ("empty", r#"step "1.2" : 1 < n := by"#, "unsolved goals"),
        ("claim", r#"step "1.2" : 1 < nothing := by omega"#, "nothing"),
        ("unparsed", r#"step "1.2" : 1 < := by omega"#, "syntax error"),
        ("uncited", r#"step "1.2" : 1 < n := by exact Nat.lt_of_succ_lt s1_1"#, "s1_1"),
        ("ghost", r#"step "1.2" from [s9_9] : 1 < n := by omega"#, "s9_9"),
        (
            "slow",
            "step \"1.2\" : 1 < n := by\n    have : n = n + 1 := by repeat (first | apply Eq.symm | rfl)\n    omega",
            "timeout",
        ),
        (
            "kernel",
            "step \"1.2\" : 1 < n := by\n    have : 1 = 2 := by decide +kernel\n    omega",
            "decide",
        ),
    ];
    let library = Scratch::new();
    for (name, second, _) in ways {
        let lean = format!(
            "set_option maxHeartbeats 2000 in\n{}",
            five_steps(&format!("{name}_"), second)
        );
        library.item(&format!("lem-{name}"), &[], FIVE, &lean);
    }
    let checked = library.check();
    for (name, _, message) in ways {
        let statuses = "@=failed @#1.1=unreviewed @#1.2=failed @#2.1=unreviewed @#2.2=conditional @#3.1=conditional";
        checked.exits(1).has(&statuses.replace('@', &format!("lem-{name}")));
        let error = checked.finding("step-failed", &format!("lem-{name}"))["message"].to_string();
        assert!(error.contains(message), "{name}: {error}");
    }
}

#[test]
fn a_failure_between_steps_keeps_the_steps_and_one_outside_the_proof_loses_the_module() {
    let library = Scratch::new();
    let between =
        [("tactic", "rw [Nat.mul_comm]"), ("word", "no_such_tactic 3"), ("bracket", "exact (foo")];
    for (name, tactic) in between {
        library.item(
            &format!("lem-{name}"),
            &[],
            FIVE,
            &five_steps(&format!("{name}_"), &format!("{SOUND}\n  {tactic}")),
        );
    }
    library.item(
        "lem-end",
        &[],
        FIVE,
        &five_steps("end_", SOUND).replace("exact s3_1", "exact s1_1"),
    );
    library.item("lem-short", &[], FIVE, &five_steps("short", SOUND).replace("  exact s3_1", ""));
    // Mathlib has this word for `theorem`.
    let lemma = "macro m:declModifiers \"lemma\" n:declId s:declSig v:declVal : command => `($m:declModifiers theorem $n $s $v)\n";
    let proof = five_steps("other", SOUND).replace("exact s3_1", "no_such_tactic");
    library.item("lem-lemma", &[], FIVE, &format!("{lemma}{}", proof.replace("theorem", "lemma")));
    library.item("lem-term", &[], &[], "@[item] theorem term : 1 = 2 := rfl");
    library.item("lem-after", &["lem-term"], &[], "@[item] theorem after : 2 = 1 := term.symm");
    let branches = r#"@[item]
theorem branches (n : Nat) : 0 + n = n := by
  induction n with
  | zero => nlinarith
  | succ n ih =>
    step "1.1" : 0 + n = n := by exact ih
    step "2.1" from [s1_1] : 0 + (n + 1) = n + 1 := by omega
    exact s1_1"#;
    library.item("lem-branches", &[], &["1.1", "2.1 step 1.1"], branches);
    library.item(
        "lem-statement",
        &[],
        FIVE,
        &five_steps("statement", SOUND).replace("(h : 3 < n)", "(h : 3 < m)"),
    );
    library.item("lem-importer", &["lem-statement"], FIVE, &five_steps("importer", SOUND));
    library.item("lem-far", &["lem-importer"], &[], "@[item] theorem far : 1 = 1 := rfl");

    let checked = library.check();
    for name in ["tactic", "word", "bracket", "end", "short", "lemma"] {
        checked.has(
            &"@=failed @#1.2=unreviewed @#3.1=unreviewed".replace('@', &format!("lem-{name}")),
        );
        checked.finding("lean-error", &format!("lem-{name}"));
    }
    checked.exits(1).has(
        "lem-term=failed lem-after=conditional
         lem-branches=failed lem-branches#1.1=unreviewed lem-branches#2.1=unreviewed
         lem-statement=failed lem-statement#1.1=blocked lem-importer=blocked lem-importer#1.1=blocked lem-far=blocked",
    );
    let error = checked.finding("lean-error", "lem-statement");
    assert_eq!(
        (&error["file"], &error["line"]),
        (&json!("lean/Items/lem-statement.lean"), &json!(5))
    );
    assert_eq!(checked.get("lem-far")["rests_on"], json!(["lem-statement"]));
}

#[test]
fn proofs_can_assume_choose_define_and_split() {
    let library = Scratch::new();
    let scopes = r#"@[item]
theorem scopes (f : Nat → Nat) (A1 : ∀ n, ∃ m, f n < m) : ∀ n k : Nat, 0 < n → k < n → ∃ r, f n + 1 < r := by
  suppose "1.1" (n : Nat) : 0 < n
  define "1.2" next (k : Nat) : Nat := k + 1
  pick "2.1" ⟨m⟩ under s1_1 : f n < m := by exact A1 n
  suppose "2.2" (k : Nat) under s1_1 : k < n
  step "3.1" under s2_2 from [s2_1, s1_2] : f n + 1 < next m := by rw [s1_2]; omega
  step "4.1" from [s3_1] : ∀ n k : Nat, 0 < n → k < n → ∃ r, f n + 1 < r := by
    exact fun n k hn hk => ⟨_, s3_1 n hn k hk⟩
  exact s4_1

witness_for scopes := by exact ⟨id, fun n => ⟨n + 1, by simp⟩, 1, 0, by omega, by omega, trivial⟩"#;
    let tags = [
        "1.1",
        "1.2",
        "2.1 step 1.1",
        "2.2 step 1.1",
        "3.1 step 2.1, step 2.2, step 1.2",
        "4.1 step 3.1",
    ];
    library.item("lem-scopes", &[], &tags, scopes);
    let denial = r#"@[item]
theorem denial : ¬ ∀ n : Nat, n < 3 := by
  given "A1" : ∀ n : Nat, n < 3
  step "1.1" from [A1] : 3 < 3 := by exact A1 3
  step "2.1" from [s1_1] : False := by exact Nat.lt_irrefl _ s1_1
  exact s2_1"#;
    library.item("fs-small", &[], &["1.1 A1", "2.1 step 1.1"], denial);
    library.item("fs-affirmed", &[], &[], "@[item] theorem affirmed : 1 < 3 := by omega");
    let split = r#"@[item]
theorem split (b : Bool) : (b || !b) = true := by
  cases b
  · step "1.1" : (false || !false) = true := by rfl
    exact s1_1
  · step "1.1" : (true || !true) = true := by sorry
    exact s1_1"#;
    library.item("lem-split", &[], &["1.1"], split);
    let induction = r#"@[item]
theorem zero_add' (n : Nat) : 0 + n = n := by
  induction n with
  | zero =>
    step "1.1" : 0 + 0 = 0 := by sorry
    exact s1_1
  | succ n ih =>
    step "1.2" : 0 + (n + 1) = n + 1 := by rw [← Nat.add_assoc, ih]
    exact s1_2"#;
    library.item("lem-induction", &[], &["1.1", "1.2"], induction);
    let leak = r#"@[item]
theorem leak (n : Nat) (h : 0 < n) : ∃ k, n < k := by
  fact "F1" : 0 < n := by exact h
  step "1.1" : ∃ k, n < k := by sorry
  obtain ⟨k, hk⟩ := s1_1
  step "2.1" : n < k := by exact hk
  step "2.2" from [s1_1] : n < k := by exact hk
  exact ⟨k, s2_2⟩"#;
    library.item("lem-leak", &[], &["1.1 F1", "2.1", "2.2 step 1.1"], leak);
    let chosen = r#"@[item]
theorem chosen (n : Nat) : 0 < n := by
  pick "1.1" ⟨(c : Fin n)⟩ : c = c := by sorry
  obtain ⟨d⟩ : Nonempty (Fin n) := sorry
  have unrelated : { k : Nat // k < 0 } := sorry
  step "2.1" from [s1_1] : 0 < n := by exact c.pos
  step "2.2" : 0 < n := by exact d.pos
  step "2.3" : n ≤ n := by exact Nat.le_refl n
  exact s2_1"#;
    library.item("lem-chosen", &[], &["1.1", "2.1 step 1.1", "2.2", "2.3"], chosen);
    let build = r#"@[item]
def above (n : Nat) : { m : Nat // n < m } := by
  step "1.1" : n < n + 1 := by omega
  exact ⟨n + 1, s1_1⟩"#;
    library.item("def-above", &[], &["1.1"], build);
    library.item(
        "lem-borrowed",
        &[],
        &["1.1"],
        "attribute [item \"lem-borrowed\"] Nat.add_comm Nat.mul_comm",
    );
    library.item("lem-only-defined", &[], &[], "@[item] def claim : Prop := 1 = 2");
    library.item("rem-known", &[], &[], "@[item] theorem known : ∀ n : Nat, n < 2 ^ n := sorry");
    library.edit("items/rem-known.md", "deps:", "proved_here: false\ndeps:");
    library.item(
        "lem-on-known",
        &["rem-known"],
        &[],
        "@[item] theorem on_known : 1 < 2 ^ 1 := known 1",
    );
    library.accept().exits(0);

    let checked = library.check();
    checked.has(
        "lem-scopes=verified lem-scopes#1.1=given lem-scopes#1.2=defined lem-scopes#2.1=verified
         lem-scopes#2.2=given lem-scopes#4.1=verified
         fs-small=refuted fs-small#A1=given fs-small#2.1=verified fs-affirmed=failed
         lem-split=open lem-split#1.1=open lem-induction#1.1=open lem-induction#1.2=verified
         lem-leak#F1=failed lem-leak#2.1=failed lem-leak#2.2=conditional
         lem-chosen#2.1=conditional lem-chosen#2.2=open lem-chosen#2.3=verified
         def-above=defined def-above#1.1=verified lem-borrowed=verified lem-borrowed#1.1=unstated
         lem-only-defined=failed rem-known=assumed lem-on-known=conditional",
    );
    for (id, complete) in [("lem-scopes", true), ("fs-small", true), ("lem-borrowed", false)] {
        assert_eq!(checked.get(id)["complete"], complete, "{id}");
    }
    let cases = checked.get("lem-split#1.1")["lean"]["claim"].as_str().unwrap();
    assert!(
        cases.lines().count() == 2 && cases.lines().all(|it| it.starts_with("case")),
        "{cases}"
    );
    assert_eq!(checked.get("lem-scopes")["witness"], "verified");
    assert_eq!(checked.get("lem-on-known")["rests_on"], json!(["rem-known"]));
    checked.finding("not-a-negation", "fs-affirmed");
    checked.finding("not-a-theorem", "lem-only-defined");
    library.run(&["check", "--only", "fs-small"]).exits(0).says("FALSIFIED");
}

#[test]
fn uses_are_compared_with_citations_and_require_counts_complete_items() {
    let library = Scratch::new();
    library.item("lem-base", &[], &[], "@[item] theorem base : 0 < 1 := Nat.zero_lt_one");
    library.item("lem-middle", &["lem-base"], &[], "@[item] theorem middle : 0 < 1 := base");
    let lean = r#"@[item]
theorem cites : 0 < 1 := by
  fact "F1" : 0 < 1 := by exact base
  step "1.1" from [F1] : 0 < 1 := by exact F1
  step "1.2" from [F1] : 0 < 1 := by exact F1
  step "2.1" from [s1_1, s1_2, F1] : 0 < 1 ∧ 0 < 1 ∧ 0 < 1 := by exact ⟨s1_1, s1_2, F1⟩
  exact s2_1.1"#;
    library.item("lem-cites", &["lem-middle"], &["1.1 F1", "1.2", "2.1 step 1.1"], lean);
    library.item("lem-quiet", &["lem-base"], &[], "@[item] theorem quiet : 0 < 1 := base");
    library.edit("items/lem-quiet.md", "[lem-base]", "[]");
    library.accept().exits(0);
    let checked = library.check();
    let messages = |code| {
        checked
            .findings(code)
            .iter()
            .map(|found| found["message"].to_string())
            .collect::<Vec<_>>()
            .join("\n")
    };
    checked.exits(0);
    assert_eq!(
        messages("uncited-fact"),
        "\"the Lean proof of step 1.2 uses fact F1, which the prose does not cite\""
    );
    assert_eq!(
        messages("uncited-step"),
        "\"the Lean proof of step 2.1 uses step 1.2, which the prose does not cite\""
    );
    assert_eq!(checked.findings("undeclared-dependency").len(), 1);
    checked.finding("undeclared-dependency", "lem-quiet");

    library.write("library.toml", "require = \"all\"\n").check().exits(0);
    library.edit("lean/Items/lem-cites.lean", "exact s2_1.1", "exact Nat.zero_lt_one");
    let checked = library.check();
    assert_eq!(
        checked.exits(1).has("lem-cites=verified lem-cites#2.1=verified").get("lem-cites")["complete"],
        false
    );
    checked.finding("require-unmet", "lem-cites");
    library.run(&["check", "--no-lean"]).exits(0).says("`require` was skipped");
    library.write("library.toml", "require = [\"lem-base\"]\n").check().exits(0);
    library.edit(
        "lean/Items/lem-cites.lean",
        "  exact Nat.zero",
        "  step \"7.7\" : 1 = 1 := by rfl\n  exact Nat.zero",
    );
    library.check().exits(1).finding("unknown-label", "lem-cites");
}
