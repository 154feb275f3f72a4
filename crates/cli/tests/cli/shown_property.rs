//! Different terms are never shown alike, and Lean reads each text as its term.
//!
//! Statements are generated in families. The members of one have the same symbols in the same
//! order, and differ only in what a careless printer leaves out.

use std::collections::HashMap;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::shown::blueprint;
use crate::support::{Run, lake};

const TYPES: [&str; 4] = ["Nat", "Int", "Rat", "(Fin 3)"];

/// Writes a statement with every argument given, so that different sources are different terms.
struct Generator {
    /// Chooses the symbols.
    visible: TestRng,
    /// Chooses types, instances, universes, brackets and what a name refers to.
    hidden: TestRng,
}

fn seeded(seed: u8) -> TestRng {
    let run = std::env::var("PROPTEST_RNG_SEED").map_or(0, |run| run.parse().expect("a number"));
    let bytes: Vec<_> = u64::to_le_bytes(run).repeat(4).iter().map(|byte| byte ^ seed).collect();
    TestRng::from_seed(RngAlgorithm::ChaCha, &bytes)
}

fn choose<T: Copy>(rng: &mut TestRng, all: &[T]) -> T {
    all[rng.random_range(0..all.len())]
}

impl Generator {
    fn is_odd(&mut self) -> bool {
        self.hidden.random_ratio(1, 5)
    }

    fn number(&mut self, of: &str, depth: u32) -> String {
        let shape = self.visible.random_range(0..if depth == 0 { 2 } else { 7 });
        let literal = self.visible.random_range(0..4);
        if shape == 0 {
            return match self.is_odd() {
                true => format!("(@OfNat.ofNat {of} (nat_lit {literal}) ⟨{}⟩)", literal + 1),
                false => format!("({literal} : {of})"),
            };
        }
        if shape == 1 {
            let cast = |term: &str| match of {
                "Nat" => term.to_owned(),
                "(Fin 3)" => format!("(Fin.ofNat 3 {term})"),
                _ => format!("(@Nat.cast {of} _ {term})"),
            };
            let function = choose(&mut self.hidden, &["id", "_root_.id"]);
            return match self.is_odd() {
                true => {
                    format!("(HSub.hSub {} ({literal} : {of}))", cast(&format!("({function} n)")))
                }
                false => cast(&format!("({function} n - {literal})")),
            };
        }
        let [a, b] = [(); 2].map(|()| self.number(of, depth - 1));
        let Some(class) = ["Add", "Sub", "Mul", "Div"].get(shape - 2) else {
            return format!("(@ite {of} (n = 0) _ {a} {b})");
        };
        let instance = match (self.is_odd(), self.hidden.random()) {
            (false, _) => "_".to_owned(),
            (true, true) => "(_root_.id ⟨fun a _ => a⟩)".to_owned(),
            (true, false) => format!("(@instH{class} {of} ⟨fun _ b => b⟩)"),
        };
        format!("(@H{class}.h{class} {of} {of} {of} {instance} {a} {b})")
    }

    fn atom(&mut self) -> String {
        if self.visible.random_ratio(1, 6) {
            return format!("(Nonempty PUnit.{{{}}})", choose(&mut self.hidden, &["1", "2", "u"]));
        }
        let of = choose(&mut self.hidden, &TYPES);
        let depth = self.visible.random_range(0..3);
        let [a, b] = [depth, 0].map(|depth| self.number(of, depth));
        let instance = if self.is_odd() { "⟨fun _ _ => True⟩" } else { "_" };
        match self.visible.random() {
            true => format!("(@Eq {of} {a} {b})"),
            false => format!("(@LE.le {of} {instance} {a} {b})"),
        }
    }

    /// Joins atoms in their order, with the brackets and the scope of each prefix left to chance.
    fn statement(&mut self) -> String {
        let count = self.visible.random_range(1..4);
        let mut parts: Vec<_> = (0..count)
            .map(|_| {
                let prefix =
                    choose(&mut self.visible, &["", "", "¬ ", "∀ _ : Int, ", "∃ _ : Rat, "]);
                (choose(&mut self.visible, &["→", "↔", "∧", "∨"]), prefix, self.atom())
            })
            .collect();
        while parts.len() > 1 {
            let at = self.hidden.random_range(1..parts.len());
            let (connective, prefix, right) = parts.remove(at);
            let (_, outer, left) = &mut parts[at - 1];
            let inner = if self.hidden.random() { std::mem::take(outer) } else { "" };
            *left = format!("(({inner}{left}) {connective} ({prefix}{right}))");
        }
        format!("∀ (id : Nat → Nat) (n : Nat), {}{}", parts[0].1, parts[0].2)
    }
}

#[test]
fn different_terms_are_never_shown_alike() {
    let members = (0..30).flat_map(|family| (0..6).map(move |member| (family, member)));
    let generate = |(family, member): (u8, u8)| {
        Generator { visible: seeded(family), hidden: seeded(40 + family * 6 + member) }.statement()
    };
    let sources: Vec<_> = members.map(generate).collect();
    let declare = |(at, source)| format!("theorem t{at} : {source} := sorry\n");
    let lean: String = sources.iter().enumerate().map(declare).collect();
    let nodes = (0..sources.len()).map(|at| (format!("t{at}"), format!("t{at}")));
    let library = blueprint(&format!("universe u\n{lean}"), nodes);
    let checked = library.check();

    let mut seen = HashMap::new();
    let mut equations = "universe u\nset_option linter.unusedVariables false\n".to_owned();
    for (at, source) in sources.iter().enumerate() {
        let claim = checked.get(&format!("t{at}"))["lean"]["claim"].as_str().expect("a claim");
        let text = claim.strip_prefix(&format!("theorem t{at} :")).expect(claim);
        let words = text.split_whitespace().collect::<Vec<_>>();
        assert_eq!(*seen.entry(words).or_insert(source), source, "both are shown as {text}");
        equations += &format!(
            "def shown{at} : Prop :={text}\ndef source{at} : Prop := {source}\n\
             example : shown{at}{0} = source{at}{0} := by\n  \
             delta shown{at} source{at}; with_reducible_and_instances rfl\n",
            if source.contains(".{u}") { ".{u}" } else { "" }
        );
    }
    assert!(seen.len() > 150, "only {} statements differ", seen.len());
    let file = library.write("Equations.lean", equations).path("Equations.lean");
    Run::of(lake().args(["env", "lean"]).arg(file)).exits(0);
}
