//! The least of a file that Lean has to elaborate in order to reach some holes.
//!
//! A step sees the claims of other steps and never their proofs, so those proofs are left out. Lines
//! keep their numbers, and so Lean's messages fit the user's file.

use std::ops::Range;

use proofgraph_model::apply_edits;
use proofgraph_model::evidence::{Hole, Shape};
use regex::regex;

use crate::outline::Outline;

pub struct Focused {
    pub text: String,
    /// The line and the column, both from 1, of the `sorry` that stands for each hole.
    pub places: Vec<(usize, usize)>,
}

/// What follows the `:=` of the form or theorem at `range`, if that can be told from brackets alone.
fn proof_within(outline: &Outline, range: &Range<usize>) -> Option<Range<usize>> {
    let code = &outline.code[range.clone()];
    if regex!(r#"^(?:given|define)\b|^fact\s+"_*"\s*:="#).is_match(code) {
        return None;
    }
    let (mut depth, mut bindings, mut start) = (0_usize, 0, None);
    for token in regex!(r"[(\[{⟨⦃)\]}⟩⦄]|:=|\b(?:let|have)I?\b").find_iter(code) {
        match token.as_str() {
            "(" | "[" | "{" | "⟨" | "⦃" => depth += 1,
            ")" | "]" | "}" | "⟩" | "⦄" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ":=" if bindings > 0 => bindings -= 1,
            ":=" => {
                start = Some(token.end());
                break;
            }
            _ => bindings += 1,
        }
    }
    let proof = code[start?..].trim_start();
    // A form in brackets, as in `(step … := by simp) <;> rfl`, does not run to the end of its line.
    let stands_alone = outline.code[outline.line_start(range.start)..range.start]
        .chars()
        .all(|c| c.is_whitespace() || c == '·');
    (stands_alone && !proof.is_empty()).then(|| range.end - proof.len()..range.end)
}

/// All of the proof of a fact or step as one hole, whatever stands there now. With no label, it is
/// the proof of the item's only theorem. A proof with facts or steps inside it has no such hole.
pub fn whole_proof(text: &str, label: Option<&str>) -> Option<Hole> {
    let outline = Outline::new(text);
    let forms = outline.forms();
    let home = match label {
        Some(label) => forms.iter().find(|form| form.label == label)?.range.clone(),
        None => outline.tagged().filter(|tagged| {
            let code = &outline.code[tagged.clone()];
            let declared = outline.declarations().filter(|found| tagged.contains(&found.1));
            declared.count() == 1 && regex!(r"\b(?:theorem|lemma)\b").is_match(code)
        })?,
    };
    let range = proof_within(&outline, &home)?;
    let (label, anchor) = (label.map(Into::into), home.start);
    let is_plain = !forms.iter().any(|form| range.contains(&form.range.start));
    is_plain.then_some(Hole {
        label,
        helper: None,
        shape: Shape::Proof,
        range,
        anchor,
        is_whole: true,
    })
}

/// The text with a `sorry` for each of the holes, and for the proof of every other fact and step. A
/// hole for a signature or a definition stays as it is.
pub fn focus(text: &str, holes: &[Hole]) -> Focused {
    let outline = Outline::new(text);
    let forms = outline.forms();
    let is_needed = |range: &Range<usize>| {
        holes.iter().any(|hole| hole.range.start < range.end && range.start < hole.range.end)
            || forms.iter().any(|form| range.contains(&form.range.start))
            // Open steps stay as they are, so that one elaboration serves them all.
            || regex!(r"^(?:by\s+)?sorry$").is_match(&outline.code[range.clone()])
    };
    let proofs = forms.iter().filter_map(|form| proof_within(&outline, &form.range));
    let gap = |range: Range<usize>| {
        let lines = "\n".repeat(text[range.clone()].matches('\n').count());
        (range, format!("sorry{lines}"))
    };
    let own = holes.iter().filter_map(|Hole { shape, range, .. }| match shape {
        Shape::Proof => Some(gap(range.clone())),
        Shape::Claim => Some((range.clone(), text[range.clone()].replace("unstated%", "sorry"))),
        Shape::Signature | Shape::Definition => None,
    });
    let edits: Vec<_> = proofs.filter(|proof| !is_needed(proof)).map(gap).chain(own).collect();
    let place = |hole: &Hole| {
        let earlier = edits.iter().filter(|edit| edit.0.end <= hole.range.start).cloned();
        let before = apply_edits(&text[..hole.range.start], earlier.collect());
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, last_line.chars().count() + 1)
    };
    let places = holes.iter().map(place).collect();
    Focused { text: apply_edits(text, edits), places }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::holes::holes;

    const TEXT: &str = "@[item \"a\"] theorem a (n := 1) : p := by\n  \
        step \"1.1\" : let x := f (y := 2); x = x := by\n    have h := g\n    simp\n  \
        define \"1.2\" q := 3\n  (step \"1.3\" : p := by simp) <;> skip\n  \
        step \"1.4\" : p := by sorry\n  step \"2.1\" : é := by exact ⟨é, sorry⟩\n  exact s2_1\n";

    #[test]
    fn other_proofs_are_left_out_and_lines_keep_their_numbers() {
        let expected = TEXT.replace("by\n    have h := g\n    simp", "sorry\n\n");
        for line_end in ["\n", "\r\n"] {
            let text = TEXT.replace('\n', line_end);
            let focused = focus(&text, &holes(&text)[1..]);
            assert_eq!(focused.text, expected.replace('\n', line_end));
            assert_eq!(focused.places, [(8, 34)]);
        }
    }

    #[test]
    fn a_whole_proof_follows_the_claim_and_holds_no_step() {
        let proof = |text: &'static str, label| Some(&text[whole_proof(text, label)?.range]);
        assert_eq!(proof(TEXT, Some("1.1")), Some("by\n    have h := g\n    simp"));
        assert_eq!([Some("1.2"), Some("1.3"), None].map(|label| proof(TEXT, label)), [None; 3]);
        assert_eq!(proof("@[item \"a\"]\ntheorem a (n := 1) : p :=\n  h\n", None), Some("h"));
    }
}
