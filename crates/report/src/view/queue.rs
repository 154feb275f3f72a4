//! The text and the JSON of `review`.

use std::collections::HashSet;

use proofgraph_model::Library;
use serde_json::json;

use super::pairing::{prose_change, render_with_notes};
use crate::counted;
use crate::linked_prose::linked_prose;
use crate::queue::{Group, Waiting};
use crate::review::Review;

/// `width` is that of the terminal, if there is one.
pub fn text(library: &Library, groups: &[Group], width: Option<usize>) -> String {
    let (mut text, mut read) = (String::new(), HashSet::new());
    let notes = |Waiting { doubts, reason, .. }: &Waiting| {
        let doubts =
            doubts.iter().map(|it| format!("doubt: {} ({})\n", it.message, it.kind.code()));
        reason.iter().map(|why| format!("note:  {why}\n")).chain(doubts).collect::<String>()
    };
    for Group { item, waiting, .. } in groups {
        let pairings = Vec::from_iter(waiting.iter().map(|it| (&it.pairing, notes(it))));
        text += &render_with_notes(&library[*item], &pairings, width, &mut read);
    }
    let all = groups.iter().flat_map(|group| &group.waiting);
    let doubted = all.clone().filter(|it| !it.doubts.is_empty()).count();
    text + &match all.count() {
        0 => "Nothing waits for a review.\n".to_owned(),
        count => format!(
            "To review: {} in {}, {doubted} with a doubt. Record each with `proofgraph accept` or `proofgraph reject`.\n",
            counted(count, "pairing"),
            counted(groups.len(), "item")
        ),
    }
}

/// Each pairing has all that its reviewer answers for, so that it can be read alone.
pub fn json(library: &Library, groups: &[Group]) -> String {
    let one = |group: &Group, Waiting { pairing, doubts, reason }: &Waiting| {
        let prose = pairing.prose.text.clone() + &pairing.shown_parts(|_| false);
        json!({
            "item": library[group.item].id,
            "part": pairing.part,
            "review": match pairing.review {
                Review::Rejected(_) => "rejected",
                Review::Stale(_) => "stale",
                Review::Accepted(_) | Review::Missing => "missing",
            },
            "reason": reason,
            "dependents": group.dependents,
            "states_falsehood": library[group.item].states_falsehood,
            "prose": prose + &linked_prose(&pairing.linked, &mut HashSet::new()),
            "prose_change": prose_change(pairing),
            "lean": pairing.shown_lean(),
            "doubts": doubts,
        })
    };
    let pairings = groups.iter().flat_map(|group| group.waiting.iter().map(|it| one(group, it)));
    format!("{:#}\n", json!({ "schema": 1, "pairings": Vec::from_iter(pairings) }))
}
