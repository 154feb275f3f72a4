//! The holes of a Lean file, and writing into them without touching anything else.

use std::ops::Range;

use proofgraph_model::apply_edits;
use proofgraph_model::evidence::{Hole, Shape};
use regex::regex;

use crate::outline::Outline;

const PROVED_BY: &str = "-- proved by:";

/// Text for a hole, and who wrote it.
#[derive(Clone, Debug)]
pub struct Filling {
    pub hole: Hole,
    pub text: String,
    pub place: Place,
    pub author: String,
}

/// How a filling's text comes to stand in the file.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// It takes the place of the hole.
    AsItIs,
    /// It is tactics, and the hole stands for a term.
    Term,
    /// It proves this claim, in an `erratum` after the hole's fact or step. The hole stays.
    Erratum(String),
}

/// Whether the text at `range` is no part of a longer name.
fn is_word(code: &str, range: &Range<usize>) -> bool {
    let continues = |c: char| c.is_alphanumeric() || "_'!?".contains(c);
    let before = &code[..range.start];
    !before.ends_with(|c| continues(c) || ".«".contains(c))
        && !code[range.end..].starts_with(continues)
}

/// Each `unstated%`, and each `sorry` that is not in an unstated or denied fact or step, in order.
pub fn holes(text: &str) -> Vec<Hole> {
    let outline = Outline::new(text);
    let (code, forms, tagged) = (&outline.code, outline.forms(), outline.tagged());
    let denied: Vec<_> = forms.iter().filter(|it| it.is_erratum).map(|it| it.label).collect();
    let declarations = Vec::from_iter(outline.declarations());
    let marks = regex!(r"(:\s*Prop\s*:=\s*|:\s*)?(unstated%(?: then unstated%)?)|sorry")
        .captures_iter(code);
    let hole = |found: regex::Captures| {
        let mut range = found.get_match().range();
        let form = forms.iter().rev().find(|form| form.range.contains(&range.start));
        let shape = match (found.get(1), found.get(2), form) {
            (_, Some(mark), Some(_)) => {
                range = mark.range();
                Shape::Claim
            }
            (Some(lead), _, None) if lead.as_str().contains(":=") => Shape::Definition,
            (Some(_), _, None) => Shape::Signature,
            (_, Some(_), None) => return None,
            (.., Some(form)) if code[form.range.clone()].contains("unstated%") => return None,
            (.., Some(form)) if !form.is_erratum && denied.contains(&form.label) => return None,
            _ if is_word(code, &range) => Shape::Proof,
            _ => return None,
        };
        // Beside facts and steps, a comment on the declaration would claim their proofs too.
        let declaration = tagged.as_ref().filter(|tagged| {
            tagged.contains(&range.start) && (forms.is_empty() || shape != Shape::Proof)
        });
        let home = form.map(|form| &form.range).or(declaration);
        let is_whole = home.is_none_or(|home| {
            home.end <= range.end
                && regex!(r":=\s*(?:by\s+)?$").is_match(&code[home.start..range.start])
        });
        let anchor = home.map_or(range.start, |home| home.start);
        let above = declarations[..declarations.partition_point(|it| it.1 < range.start)].last();
        let helper = above.filter(|it| form.is_none() && !outline.is_tagged(it.1));
        let helper = helper.map(|it| it.0.to_owned());
        Some(Hole {
            label: form.map(|form| form.label.into()),
            helper,
            shape,
            range,
            anchor,
            is_whole,
        })
    };
    marks.filter_map(hole).collect()
}

fn hanging(text: &str, indent: usize) -> String {
    text.replace('\n', &format!("\n{:indent$}", ""))
}

fn indentation(outline: &Outline, at: usize) -> usize {
    let line = &outline.text[outline.line_start(at)..];
    line.len() - line.trim_start_matches(' ').len()
}

/// The range to replace, and the filling as it has to stand there.
fn lay_out(outline: &Outline, filling: &Filling) -> (Range<usize>, String) {
    let Filling { hole, text, place, .. } = filling;
    let Range { start, end } = hole.range;
    let column = outline.column(start);
    let block = match hole.label {
        Some(_) => indentation(outline, start).max(outline.column(hole.anchor)),
        None => indentation(outline, start),
    };
    let before = outline.code[outline.line_start(start)..start].trim_end();
    let ends_line = outline.code[end..outline.line_end(end)].trim().is_empty();
    let is_short = !text.contains('\n') && column + text.chars().count() <= 97;
    let below = format!("\n{:1$}{2}", "", block + 2, hanging(text, block + 2));
    let laid = match hole.shape {
        Shape::Proof if *place == Place::Term => match ends_line && before.ends_with(":=") {
            true if is_short => format!("by {text}"),
            true => format!("by{below}"),
            false => format!("(by {})", hanging(text, column + 4)),
        },
        Shape::Proof if ends_line && regex!(r"(?:^|\bby|=>|·)$").is_match(before) => {
            let gap = outline.line_start(start) + before.len()..start;
            let is_last = outline.block_end(start, block) <= end;
            let can_break = !before.is_empty() && !before.ends_with('·') && is_last;
            if !is_short && can_break && outline.text[gap.clone()].trim().is_empty() {
                return (gap.start..end, below);
            }
            hanging(text, column)
        }
        Shape::Proof if !text.contains(char::is_whitespace) => text.clone(),
        Shape::Proof => format!("({})", hanging(text, column + 1)),
        _ if outline.text[..start].ends_with(char::is_whitespace) => hanging(text, block + 4),
        _ => format!(" {}", hanging(text, block + 4)),
    };
    (start..end, laid)
}

/// The text of the erratum that a filling proves, if it is for one.
pub fn erratum_form(Filling { hole, text, place, .. }: &Filling) -> Option<String> {
    let (Place::Erratum(claim), Some(label)) = (place, &hole.label) else { return None };
    Some(format!("erratum \"{label}\" : {} := by\n  {}", hanging(claim, 4), hanging(text, 2)))
}

/// The erratum of a filling with its author, on the lines after its hole.
fn add_erratum(outline: &Outline, filling: &Filling) -> Option<(Range<usize>, String)> {
    let lines = format!("{PROVED_BY} {}\n{}\n", filling.author, erratum_form(filling)?);
    let lines = textwrap::indent(&lines, &" ".repeat(outline.column(filling.hole.anchor)));
    let at = outline.gap_below(filling.hole.range.end);
    Some((at..at, if outline.text[..at].ends_with('\n') { lines } else { format!("\n{lines}") }))
}

/// The comment that names the authors of the fillings at one anchor, after any that it had.
fn credit(outline: &Outline, fillings: &[&Filling]) -> (Range<usize>, String) {
    let Hole { anchor, shape, .. } = fillings[0].hole;
    let mark = if shape == Shape::Proof { PROVED_BY } else { "-- drafted by:" };
    let mut names = Vec::new();
    for Filling { hole, author, .. } in fillings {
        let is_part = shape == Shape::Proof && !hole.is_whole;
        let name = format!("{author}{}", if is_part { " (in part)" } else { "" });
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let names = names.join(", ");
    match outline.comments_above(anchor).find(|(_, line)| line.trim_start().starts_with(mark)) {
        Some((start, line)) if fillings[0].hole.is_whole => {
            let name = start + line.find(mark).unwrap_or(0) + mark.len();
            (name..start + line.trim_end().len(), format!(" {names}"))
        }
        Some((start, line)) => {
            let end = start + line.trim_end().len();
            (end..end, format!(", {names}"))
        }
        None => {
            let (start, indent) = (outline.line_start(anchor), indentation(outline, anchor));
            (start..start, format!("{:indent$}{mark} {names}\n", ""))
        }
    }
}

/// The text with its holes filled, and a comment above each that says who wrote it.
pub fn fill(text: &str, fillings: &[Filling]) -> String {
    let outline = Outline::new(text);
    let place = |filling: &Filling| (filling.hole.anchor, filling.hole.shape);
    let (errata, mut sorted): (Vec<_>, Vec<_>) =
        fillings.iter().partition(|filling| matches!(filling.place, Place::Erratum(_)));
    sorted.sort_by_key(|filling| place(filling));
    // An erratum goes before the comment of the step that follows it.
    let errata = errata.iter().filter_map(|filling| add_erratum(&outline, filling));
    let credits = sorted.chunk_by(|a, b| place(a) == place(b)).map(|same| credit(&outline, same));
    let laid = sorted.iter().map(|filling| lay_out(&outline, filling));
    apply_edits(text, errata.chain(credits).chain(laid).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn filled(text: &str, with: &str, is_term: bool) -> String {
        let place = if is_term { Place::Term } else { Place::AsItIs };
        let filling =
            |hole| Filling { hole, text: with.into(), place: place.clone(), author: "X".into() };
        fill(text, &holes(text).into_iter().map(filling).collect::<Vec<_>>())
    }

    #[test]
    fn only_code_has_holes() {
        let text = "@[item \"a\"]\ntheorem a : unstated% := by -- sorry\n  \
            step \"1.1\" : unstated% := by sorry\n  step \"2.1\" : sorry' = \"sorry\" := by sorry\n  \
            exact x.sorry /- sorry -/ sorry\ndef b : Prop := unstated%\n";
        let found = holes(text);
        let found: Vec<_> =
            found.iter().map(|h| (h.label.as_deref(), h.shape, &text[h.range.clone()])).collect();
        let expected = [
            (None, Shape::Signature, ": unstated%"),
            (Some("1.1"), Shape::Claim, "unstated%"),
            (Some("2.1"), Shape::Proof, "sorry"),
            (None, Shape::Proof, "sorry"),
            (None, Shape::Definition, ": Prop := unstated%"),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn a_proof_is_laid_out_for_its_place() {
        let (step, credit) = ("  step \"1.1\" : p :=", "  -- proved by: X");
        for (old, is_term, new, part) in [
            ("by sorry", false, "by\n    a\n    b", ""),
            ("by\n    sorry", false, "by\n    a\n    b", ""),
            ("by\n    c <;> sorry", false, "by\n    c <;> (a\n           b)", " (in part)"),
            ("by\n    · sorry", false, "by\n    · a\n      b", " (in part)"),
            (
                "by\n    exact f sorry",
                true,
                "by\n    exact f (by a\n                b)",
                " (in part)",
            ),
        ] {
            let (old, new) = (format!("{step} {old}\n"), format!("{credit}{part}\n{step} {new}\n"));
            assert_eq!(filled(&old, "a\nb", is_term), new);
            let crlf = |text: &str| text.replace('\n', "\r\n");
            assert_eq!(filled(&crlf(&old), "a\nb", is_term), crlf(&new));
        }
    }

    #[test]
    fn an_earlier_author_is_kept_unless_nothing_of_theirs_is_left() {
        let step = |proof| format!("-- proved by: Y\nstep \"1.1\" : p := by {proof}\n");
        assert!(
            filled(&step("a; sorry"), "b", false).starts_with("-- proved by: Y, X (in part)\n")
        );
        assert!(filled(&step("sorry"), "b", false).starts_with("-- proved by: X\n"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn filling_keeps_all_other_code(
            text in r#"(sorry|unstated%|step "1\.1"|@\[item "a"\]| := |by| : |\n|  | |·|é|-- |/-|-/){0,24}"#
        ) {
            let words = |text: &str| Outline::new(text).code.split_whitespace().collect::<String>();
            let blanks = holes(&text).into_iter().map(|hole| (hole.range, " ".into())).collect();
            let new = words(&filled(&text, "Z", false)).replace('Z', "");
            prop_assert_eq!(new, words(&apply_edits(&text, blanks)));
        }
    }
}
