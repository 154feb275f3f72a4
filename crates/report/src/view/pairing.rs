//! What a reviewer is shown: the prose beside the Lean as our printer writes it.

use std::collections::HashSet;

use proofgraph_model::evidence::Form;
use proofgraph_model::{Item, ItemId};

use super::difference;
use super::terminal::{BOLD, DIM, inert, inline};
use crate::linked_prose::linked_prose;
use crate::lock::STATEMENT;
use crate::review::{Pairing, Review};

/// Two columns if there is a terminal of enough `width`, and otherwise one under the other. A linked
/// item is shown once: `read` holds those that were shown before.
pub fn render(
    item: &Item,
    pairings: &[Pairing],
    width: Option<usize>,
    read: &mut HashSet<ItemId>,
) -> String {
    render_with_notes(
        item,
        &Vec::from_iter(pairings.iter().map(|it| (it, String::new()))),
        width,
        read,
    )
}

/// The same, with some lines of plain text under each pairing.
pub(super) fn render_with_notes(
    item: &Item,
    pairings: &[(&Pairing, String)],
    width: Option<usize>,
    read: &mut HashSet<ItemId>,
) -> String {
    let mut text = format!("{BOLD}{}{BOLD:#}  {}\n", inline(&item.id), inline(&item.title));
    for (pairing, notes) in pairings {
        let is_false = pairing.part == STATEMENT && item.states_falsehood;
        let note = if is_false { ", which is false: the Lean has to deny it" } else { "" };
        text += &format!("\n{DIM}── {}{note} ──{DIM:#}\n", inline(pairing.part));

        let is_shown_apart = |label: &str| pairings.iter().any(|other| other.0.part == label);
        let mut prose = pairing.prose.text.clone() + &pairing.shown_parts(is_shown_apart);
        prose += &linked_prose(&pairing.linked, read);
        if pairing.part == STATEMENT {
            read.insert(pairing.item);
        }

        let mut lean = pairing.shown_lean();
        if let Review::Stale(old) = pairing.review
            && old.says != pairing.says()
        {
            lean += &format!("\naccepted before: {}", old.says);
            if pairing.part == STATEMENT && pairing.claim.form == Form::Defined {
                lean +=
                    "\nIts users are not reviewed again, so each argument has to keep its role.";
            }
        }
        let prose = prose.replace('\t', "    ").replace("\n\n", "\n");
        text += &side_by_side(&inert(&prose), &inert(&lean), width);
        if let Some(change) = prose_change(pairing) {
            text += &format!("change: {}\n", inline(&change));
        }
        text += &inert(notes);
    }
    text + "\n"
}

/// How the words of a stale pairing differ from those that were accepted.
pub(super) fn prose_change(pairing: &Pairing) -> Option<String> {
    let Review::Stale(old) = pairing.review else { return None };
    difference::words(old.text.as_ref()?, &pairing.prose.text)
}

pub(super) fn side_by_side(prose: &str, lean: &str, width: Option<usize>) -> String {
    let Some(width) = width.filter(|&width| width >= 80) else {
        let under = |caption, text: &str| format!("{caption}{}\n", text.replace('\n', "\n       "));
        return under("prose: ", prose) + &under("Lean:  ", lean);
    };
    let left = width * 2 / 5;
    let options =
        |width| textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let prose = textwrap::wrap(prose, options(left));
    let lean: Vec<_> = lean
        .lines()
        .flat_map(|line| textwrap::wrap(line, options(width - left - 4).subsequent_indent("    ")))
        .collect();
    let row = |at| {
        let [prose, lean] = [&prose, &lean]
            .map(|lines| lines.get(at).map_or("", |line: &std::borrow::Cow<str>| line));
        format!("{prose:left$} {DIM}│{DIM:#} {lean}\n")
    };
    (0..prose.len().max(lean.len())).map(row).collect()
}
