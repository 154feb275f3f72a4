//! Structures, classes, scopes and choices are shown as their authors wrote them.

use crate::shown::shown;
use crate::support::{Scratch, list};

const TYPES: &str = "@[item] structure Frac (α : Type) where
  (upper lower : α)
  {size : Nat}
  differ (a : α) : a = upper → a ≠ lower
@[item] class Pointed (α : Type) extends Mul α, Inhabited α where
  absorbs (a : α) : a * default = default
@[item] structure Both (p q : Prop) : Prop where intro :: (left : p) (right : q)
@[item] structure Tree where children : List Tree
@[item] inductive Pair | mk (first second : Nat)
@[item] def Pair.first (p : Pair) : Nat := p.2
@[item] def Pair.second (p : Pair) : Nat := p.2
@[item] structure Late where (n : Nat) (toMul : Mul (Fin n))";

const PROOF: &str = r#"@[item] theorem t (f : Nat → Nat) : f 0 ≤ f 0 := by
  pick "1.1" ⟨a, (b : Int)⟩ : ∃ k : Nat, f k < a ∧ b < 0 := ⟨f 0 + 1, -1, 0, by omega⟩
  suppose "1.2" (n : Nat) : 0 < n
  pick "2.1" ⟨m⟩ under s1_2 : f n < m := ⟨f n + 1, by omega⟩
  suppose "2.2" (k : Nat) under s1_2 : k < n
  step "3.1" under s2_2 from [s2_1] : ∀ j, j < k → f n < m + j := by omega
  step "4.1" from [s3_1] : 0 < a + 1 := sorry
  exact Nat.le_refl _"#;

/// The names are those that a `pick` leaves, but the second assumption does not imply the first.
const IMITATION: &str = r#"@[item] theorem u : 0 < 1 := by
  refine (fun (_ : (∃ _ : Empty, True) → ∀ _ : Nat, True → 1 < 2) => Nat.one_pos) ?_
  intro h c h_1
  step "1.1" : 1 < 2 := by omega
  exact s1_1"#;

#[test]
fn structures_scopes_and_choices_read_as_they_were_written() {
    let library = Scratch::new();
    library.item("def-types", &[], &[], TYPES).item("lem-b", &[], &["1.1"], IMITATION);
    library.item("lem-a", &[], &["1.1", "1.2", "2.1", "2.2", "3.1", "4.1 step 3.1"], PROOF);
    let checked = library.check();
    let types = checked.get("def-types")["lean"]["claim"].as_str().expect("a text");
    for text in [
        "structure Frac (α : Type) : Type where\n  upper : α\n  lower : α\n  {size : Nat}\n  \
         differ : ∀ (a : α), a = upper → a ≠ lower\n",
        "class Pointed (α : Type) : Type extends Mul α, Inhabited α where\n  \
         absorbs : ∀ (a : α), a * default = default\n",
        "structure Both (p : Prop) (q : Prop) : Prop where\n  intro ::\n  left : p\n  right : q\n",
        "inductive Tree : Type\n",
        "inductive Pair : Type\n",
        "structure Late : Type where\n  n : Nat\n  toMul : Mul (Fin n)",
    ] {
        assert!(types.contains(text), "no {text} in {types}");
    }

    let property = "∃ (k : Nat), f k < a ∧ b < 0";
    let first = format!("f : Nat → Nat pick: (a : Nat) (b : Int) such that {property}");
    assert_eq!(shown(&checked, "lem-a#1.1"), first);
    let (before, scope) =
        (format!("f : Nat → Nat a : Nat b : Int s1_1 : {property}"), "n : Nat s1_2 : 0 < n");
    let second = format!("{before} {scope} pick: (m : Nat) such that f n < m");
    assert_eq!(shown(&checked, "lem-a#2.1"), second);
    let chosen =
        "m : (n : Nat) → 0 < n → Nat s2_1 : ∀ (n : Nat) (s1_2_1 : 0 < n), f n < m n s1_2_1";
    let claim = "k : Nat s2_2 : k < n ∀ (j : Nat), j < k → f n < m n ⋯ + j";
    assert_eq!(shown(&checked, "lem-a#3.1"), format!("{before} {chosen} {scope} {claim}"));
    assert!(shown(&checked, "lem-b#1.1").contains("h : ∃ (x : Empty), True"));

    let next = library.run(&["next", "--format", "json"]).exits(0);
    let next: serde_json::Value = serde_json::from_str(&next.out).expect("JSON");
    let cited = "s3_1 : ∀ (n : Nat) (s1_2 : 0 < n) (k : Nat) (s2_2 : k < n), ∀ (j : Nat), j < k";
    assert!(list(&next["tasks"]).any(|task| task.to_string().contains(cited)), "{next:#}");
}
