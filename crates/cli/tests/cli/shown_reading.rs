//! A text reads to a person as it does to Lean, and a definition reads as it was written.

use crate::shown::{blueprint, shown};
use crate::support::Scratch;

/// A term over `x : Rat`, `m n : Nat`, `k : Int` and `f : Nat → Rat`, and how it is shown.
const SCALARS: &[(&str, &str)] = &[
    ("x ^ (0 + 1 / 2)", "x ^ (0 + (1 / 2 : Nat))"),
    ("x ^ (1 / (1 + 1))", "x ^ (1 / (1 + 1) : Nat)"),
    ("x ^ (1 / n)", "x ^ (1 / n : Nat)"),
    ("x ^ (m - n)", "x ^ (m - n : Nat)"),
    ("x ^ (k / 2)", "x ^ (k / 2 : Int)"),
    ("x ^ max (1 / 2) n", "x ^ max (1 / 2 : Nat) n"),
    ("x ^ (if n = 0 then 1 / 2 else n)", "x ^ if n = 0 then (1 / 2 : Nat) else n"),
    ("(1 / 2 * n) • x", "((1 / 2 : Nat) * n) • x"),
    ("Pow.pow x (1 / n)", "Pow.pow x (1 / n : Nat)"),
    ("id (HPow.hPow x) (1 / n)", "id (HPow.hPow x) (1 / n : Nat)"),
    ("x ^ (-1 : Int)", "x ^ (-1"),
    ("x ^ (k - 1)", "x ^ (k - 1) ="),
    ("x ^ (2 * n + 1)", "x ^ (2 * n + 1) ="),
    ("(x / 2) • x", "(x / 2) • x ="),
    ("f (n / 2) ^ 2", "f (n / 2) ^ 2 ="),
];

#[test]
fn what_is_rounded_in_an_exponent_or_a_multiple_has_its_type() {
    let mut lean = "attribute [local instance] Lean.Grind.Semiring.nsmul\n".to_owned();
    let binders = "(x : Rat) (m n : Nat) (k : Int) (f : Nat → Rat)";
    for (at, (source, _)) in SCALARS.iter().enumerate() {
        lean += &format!("theorem t{at} {binders} : {source} = x := sorry\n");
    }
    let names = (0..SCALARS.len()).map(|at| (format!("t{at}"), format!("t{at}")));
    let checked = blueprint(&lean, names).check();
    for (at, (_, part)) in SCALARS.iter().enumerate() {
        let text = shown(&checked, &format!("t{at}"));
        assert!(text.contains(part), "no {part} in {text}");
    }
}

const HONEST: &str = "@[item] def ack : Nat → Nat → Nat
  | 0, n => n + 1 | m + 1, 0 => ack m 1 | m + 1, n + 1 => ack m (ack (m + 1) n)
@[item] inductive Rose | node (cs : List Rose)
@[item] def Rose.size : Rose → Nat | .node cs => 1 + (cs.map Rose.size).sum
@[item] def first (l : List Nat) : Nat := match h : l with | [] => 0 | _ :: _ => l.head (by simp [h])
mutual
@[item] def ping (n : Nat) : Nat := if n = 0 then 0 else pong (n - 1)
@[item] def pong (n : Nat) : Nat := if n = 0 then 1 else ping (n / 2)
end";

const FORGED: &str = "@[item] def down : Nat → Nat | 0 => 0 | n + 1 => down n
@[item] def down._unary (n : Nat) : Nat := n + 41";

#[test]
fn a_recursion_is_shown_once_and_as_it_was_written() {
    let library = Scratch::new();
    library.item("def-honest", &[], &[], HONEST).item("def-forged", &[], &[], FORGED);
    let checked = library.check();
    let text = shown(&checked, "def-honest");
    for part in [
        "ack m (ack (m + 1) n)",
        "1 + (List.map Rose.size cs).sum",
        "match h : l with",
        "else ping (n / 2)",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    for word in ["_unary", "_mutual", "WellFounded", "match_", "sizeOf"] {
        assert!(!text.contains(word), "{word} in {text}");
    }
    assert!(shown(&checked, "def-forged").contains("def down._unary (n : Nat) : Nat := n + 41"));
}
