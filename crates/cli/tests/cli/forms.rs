//! The forms for "Suppose X. Then Y", for recalling, and for parts, and the skeletons that choose them.

use serde_json::json;

use crate::support::Scratch;

const FILE: &str = "lean/Items/lem-a.lean";
const KNOWN: &str = "@[item] def Even (n : Nat) : Prop := ∃ k, n = 2 * k
@[item] structure Good {α : Type} (f : α → α) : Prop where
  inj : ∀ a b, f a = f b → a = b
  invol : ∀ a, f (f a) = a
theorem laws (a b : Nat) (h : 0 < a) : a ≠ 0 ∧ (∀ c, c + b = b + c) ∧ b < a + b :=
  ⟨by omega, fun _ => by omega, by omega⟩";
const PROOF: &str = r#"universe u v
theorem both {α : Type} [Inhabited α] (a : α) : True ∧ a = a := ⟨trivial, rfl⟩
theorem later (n : Nat) : n ≤ n * n := by
  have : n = n := rfl
  sorry
@[item] theorem t {β : Type v} (l : List β) (n : Nat) : Even (n + n) ∧ l.reverse.reverse = l := by
  fact "F1" := Even
  fact "F2" := clause% 3 laws
  fact "F3" := Good, List.reverse_reverse.{v}
  have : ∀ m : Nat, m = m := clause% 2 both
  fact "F4" := later
  suppose "1.1" (m : Nat) from [F2] : 0 < m then n < m + n := by exact F2 m n h1_1
  step "2.1" under s1_1 from [s1_1] : n ≤ m + n ∧ 0 < m := by exact ⟨Nat.le_of_lt s1_1, h1_1⟩
  suppose first (k : Nat)
  step "2.2" under first from [F1] : Even (k + k) := by exact (F1 _).2 ⟨k, by omega⟩
  pick "2.3" ⟨c⟩ under first : c = k + k := by exact ⟨_, rfl⟩
  step "2.4" under first from [s2_3] : c + 1 = k + k + 1 := by rw [s2_3]
  step "3.1" from [s2_2, F3] : Even (n + n) ∧ l.reverse.reverse = l := by exact ⟨s2_2 n, F3.2 l⟩
  exact s3_1"#;

#[test]
fn each_form_gives_its_claim_and_follows_a_renumbering() {
    let library = Scratch::new();
    library.item("def-a", &[], &[], KNOWN);
    let steps = ["1.1 F2, F4", "2.1 step 1.1", "2.2 F1", "2.3", "2.4 step 2.3", "3.1 step 2.2, F3"];
    library.item("lem-a", &["def-a"], &steps, PROOF);
    let faulty = r#"@[item] theorem u (n : Nat) (h : 0 < n) : n ≠ 0 := by
  fact "F1" := h
  fact "F2" := clause% 4 laws
  fact "F3" := 0 < 1
  suppose "1.1" (m : Nat) : m = n then m = 0 := by omega
  step "2.1" under s1_1 from [s1_1] : n = 0 := by omega
  step "2.2" : n = 0 := by exact s2_1 n rfl
  step "2.3" : n = 0 := by nlinarith
  omega"#;
    library.item("lem-b", &["def-a"], &["1.1 F1, F2, F3", "2.1 step 1.1", "2.2", "2.3"], faulty);
    library.accept();
    let checked = library.check();
    checked.has("lem-a#F1=verified lem-a#F2=verified lem-a#F3=verified lem-a#F4=open");
    checked.has("lem-a#1.1=verified lem-a#2.1=verified lem-a#2.4=verified lem-a#3.1=verified");
    for (name, claim) in [
        ("F1", "∀ (n_1 : Nat), Even n_1 ↔ ∃ (k : Nat), n_1 = 2 * k"),
        ("F2", "∀ (a b : Nat), 0 < a → b < a + b"),
        ("1.1", "n < m + n"),
        ("2.2", "∀ (k : Nat), Even (k + k)"),
    ] {
        assert_eq!(checked.get(&format!("lem-a#{name}"))["lean"]["claim"], claim);
    }
    let step = checked.get("lem-a#2.1");
    assert_eq!(
        [&step["lean"]["context"][4], &step["uses"]],
        [&json!("h1_1 : 0 < m"), &json!(["1.1"])]
    );
    assert_eq!(checked.get("lem-a#F4")["reason"], "there is a `sorry` in `later`, which it uses");
    library.run(&["why", "lem-a#F4"]).says("lem-a#F4 → later").says("lem-a.lean:9:3");

    checked.has(
        "lem-b#F1=failed lem-b#F2=failed lem-b#F3=failed lem-b#1.1=failed lem-b#2.1=conditional",
    );
    let errors = checked
        .findings("step-failed")
        .into_iter()
        .map(|it| format!("{} {}", it["message"], it["help"]));
    let errors = Vec::from_iter(errors).join("\n");
    for words in [
        "from 1 to 3",
        "a claim goes after",
        "so add `s2_1` there",
        "import the module",
        "goal lem-b#1.1",
    ] {
        assert!(errors.contains(words), "no {words:?} in {errors}");
    }

    library.run(&["sync"]).exits(0);
    library
        .edit("items/lem-a.md", "1.1", "1.4")
        .edit("items/lem-a.md", "F1", "F7")
        .run(&["sync"])
        .exits(0);
    assert!(!library.read(FILE).contains("1_1"), "{}", library.read(FILE));
    library.check().has("lem-a#1.4=verified lem-a#2.1=verified lem-a#2.2=verified");
}

const PROSE: &str = r"---
id: lem-a
kind: lemma
title: No largest
deps: [def-a]
---

## Statement

There is no largest even number.

## Facts & Assumptions

**Given:** The natural numbers.

[A1] Assume that zero is a number.

[F1] That $n$ is even means that $n = 2k$ for some $k$ ([[def-a]]).

[F2] Sums of even numbers are even ([[def-a]]).

## Proof

1.1 Suppose that $m$ is the largest. [assume-contra]

1.2 Suppose that $n$ is even. Then so is $n + 2$. [F2]

1.3 Suppose $2 = 0$; that is impossible. [algebra]

2.1 Fix a number $\delta_0$ with $m = 2\delta_0$. [step 1.1, F1, choose]

3.1 Put $q' := m + 2$. [step 2.1, construct]

4.1 So $m$ is not the largest. [step 3.1, step 1.1]

5.1 That cannot be. [step 4.1, step 1.2, discharge-contradiction] ∎
";

#[test]
fn a_skeleton_chooses_each_form_from_the_prose_and_says_nothing() {
    let library = Scratch::new();
    library.item("def-a", &[], &[], KNOWN).write("items/lem-a.md", PROSE);
    library.run(&["sync", "--only", "lem-a"]).exits(0);
    let forms = || {
        let text = library.read(FILE);
        Vec::from_iter(
            text.lines()
                .filter(|line| line.contains(" \"") && line.starts_with("  "))
                .map(|it| it.trim().to_owned()),
        )
    };
    assert_eq!(
        forms(),
        [
            r#"given "A1" : unstated%"#,
            r#"fact "F1" := unstated%"#,
            r#"fact "F2" : unstated% := by sorry"#,
            r#"suppose "1.1" : unstated%"#,
            r#"suppose "1.2" from [F2] : unstated% then unstated% := by sorry"#,
            r#"step "1.3" : unstated% := by sorry"#,
            r#"pick "2.1" ⟨δ0⟩ under s1_1 from [s1_1, F1] : unstated% := by sorry"#,
            r#"define "3.1" q' under s1_1 := unstated%"#,
            r#"step "4.1" under s1_1 from [s3_1, s1_1] : unstated% := by sorry"#,
            r#"step "5.1" from [s4_1, s1_2] : unstated% := by sorry"#,
        ]
    );
    library.edit(FILE, "lem_a : unstated%", "lem_a (n : Nat) : ∃ m, n < m ∧ Even m");
    library.run(&["try", "lem-a#F1", "Even", "--write"]).exits(0);
    library.run(&["try", "lem-a#1.2", "Even n then Even (n + 2)", "--write"]).exits(0);
    let checked = library.check();
    checked
        .has("lem-a=open lem-a#F1=unreviewed lem-a#1.2=open lem-a#A1=unstated lem-a#1.1=unstated");
    checked.has("lem-a#2.1=unstated lem-a#3.1=unstated lem-a#4.1=unstated");

    let gone = PROSE.lines().filter(|line| !line.starts_with("1.1") && !line.starts_with("3.1"));
    library.write("items/lem-a.md", Vec::from_iter(gone).join("\n")).run(&["sync"]).exits(0);
    assert_eq!(forms()[6], r#"step "4.1" from [] : unstated% := by sorry"#);
    library.check().has("lem-a=open lem-a#2.1=unstated lem-a#4.1=unstated");
}
