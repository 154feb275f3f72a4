//! What an entry of a lock in format 1 is compared with.

use std::collections::HashMap;

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::Digest;

/// A claim as the releases that wrote lock format 1 saw it.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Format1 {
    pub fingerprint: Digest,
    /// What the text that those releases showed left out, if it left out anything that matters.
    pub hid: Option<String>,
    /// The name of each of the statement's own definitions, with the text that they showed of it.
    pub definitions: Vec<(String, String)>,
    /// The texts that they showed of its terms, with `_` for each variable.
    pub patterns: Vec<String>,
    /// The constructor of each of the statement's own structures, with the names of its fields.
    pub fields: Vec<(String, Vec<String>)>,
}

impl Format1 {
    /// Why an entry with this fingerprint, which recorded the text `says`, is not in force.
    ///
    /// The fingerprint has no names in it, so only the text tells that definitions or fields have
    /// swapped them.
    pub fn objection(&self, says: &str) -> Option<String> {
        if self.hid.is_some() {
            return self.hid.clone();
        }
        let recorded: Vec<_> = says.lines().map(words).collect();
        let mut definitions = self.definitions.iter();
        if let Some((name, _)) = definitions.find(|(_, text)| !recorded.contains(&words(text))) {
            return Some(format!(
                "it did not show what is now defined as `{name}` under that name"
            ));
        }
        let has_fields = |(constructor, fields): &&(String, Vec<String>)| {
            let front = format!("| {constructor} ");
            let mut lines = says.lines().filter_map(|line| line.strip_prefix(&front));
            lines.any(|line| binder_names(line).ends_with(fields))
        };
        if let Some((name, _)) = self.fields.iter().find(|structure| !has_fields(structure)) {
            return Some(format!(
                "it did not show the fields of `{name}` under their present names"
            ));
        }
        let is_renamed = self.patterns.iter().any(|pattern| !has_pattern(says, pattern));
        is_renamed.then(|| "it did not show its definitions under their present names".to_owned())
    }
}

/// The names of the binders that a text begins with, as in `(a : A) [b : B] : C`.
fn binder_names(text: &str) -> Vec<String> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' => {
                if depth == 0 {
                    names.extend(text[at + 1..].split(' ').next().map(str::to_owned));
                }
                depth += 1;
            }
            ')' | ']' => depth -= 1,
            ':' if depth == 0 => break,
            _ => {}
        }
    }
    names
}

/// Whether a text has the words of a pattern in a row, in which `_` stands for any variable and
/// `⋯` for any proof. Brackets and signs are left to the fingerprint.
fn has_pattern(text: &str, pattern: &str) -> bool {
    let [text, pattern] = [text, pattern].map(|text| {
        regex!(r"[^\s()\[\],;↑¬⁻-]+").find_iter(text).map(|word| word.as_str()).collect::<Vec<_>>()
    });
    let fits = |(word, wanted): (&&str, &&str)| {
        word == wanted || matches!(*wanted, "_" | "⋯") || wanted.starts_with("_.")
    };
    pattern.is_empty() || text.windows(pattern.len()).any(|row| row.iter().zip(&pattern).all(fits))
}

/// The words of a text, with numbers for its bound variables.
fn words(text: &str) -> Vec<String> {
    let mut bound = HashMap::new();
    let mut count = 0;
    let mut words = Vec::new();
    let name = regex!(r"[^\s\d()\[\],:;↑¬⁻-][^\s()\[\],:;.⁻]*");
    for found in regex!(r"[(\[]([^()\[\]:]+) : |[^\s()\[\],;↑¬⁻.-]+|\S").captures_iter(text) {
        let binders: Vec<_> = found.get(1).map_or("", |names| names.as_str()).split(' ').collect();
        if binders.iter().all(|word| name.find(word).is_some_and(|m| m.len() == word.len())) {
            for word in binders {
                count += 1;
                bound.insert(word, count);
                words.push(format!("bind {count}"));
            }
        } else {
            words.push(bound.get(&found[0]).map_or(found[0].to_owned(), |n| format!("var {n}")));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_may_rename_its_variables_and_nothing_else() {
        let text = "def IsEven (n : Nat) : Prop := ∃ (k m : Nat), -n = (2 : Int) * k ∧ ¬m⁻¹ = n.1";
        let definitions = vec![("IsEven".to_owned(), text.to_owned())];
        let old = Format1 { definitions, ..Format1::default() };
        let renamed =
            "def IsEven (a : Nat) : Prop := ∃ (b c : Nat), -a = (2 : Int) * b ∧ ¬c⁻¹ = a.1";
        assert_eq!(old.objection(&format!("theorem t : True\n{renamed}")), None);
        for (from, to) in [("IsEven", "IsOdd"), ("* b", "* c"), ("(2 :", "(3 :"), ("a.1", "a.2")] {
            assert!(old.objection(&renamed.replace(from, to)).is_some(), "{to}");
        }
    }

    #[test]
    fn constants_and_fields_keep_their_recorded_names() {
        let says = "theorem s : ∀ (n : Nat), IsEven n.1 ∧ ¬(IsOdd (-n))\n\
                    | Frac.mk (α : Type) (num : Fin (2 + 2)) [den : (k : Nat) → α] : Frac (id α)";
        let objects = |pattern: &str, fields: [&str; 2]| {
            let fields = vec![("Frac.mk".to_owned(), fields.map(str::to_owned).to_vec())];
            let old = Format1 { patterns: vec![pattern.to_owned()], fields, ..Format1::default() };
            old.objection(says).is_some()
        };
        let same = "∀ (_ : Nat), IsEven _.1 ∧ ¬(IsOdd (-_))";
        assert!(!objects(same, ["num", "den"]));
        assert!(!objects("IsOdd ⋯", ["num", "den"]));
        assert!(objects(same, ["den", "num"]));
        assert!(objects("∀ (_ : Nat), IsOdd _.1 ∧ ¬(IsEven (-_))", ["num", "den"]));
    }
}
