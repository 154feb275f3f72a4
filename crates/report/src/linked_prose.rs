//! The prose of linked items, as a reviewer or a maintainer is shown it.

use std::collections::HashSet;

use proofgraph_model::ItemId;

use crate::review::Linked;

/// A paragraph for each item that goes with the pairing. One that was `shown` is only named.
pub fn linked_prose(linked: &[Linked], shown: &mut HashSet<ItemId>) -> String {
    let due = linked.iter().filter(|linked| linked.is_shown);
    let (new, old): (Vec<_>, Vec<_>) = due.partition(|linked| shown.insert(linked.id));
    let mut text: String = new.iter().map(|linked| format!("\n\n{}", linked.shown())).collect();
    if !old.is_empty() {
        let names: Vec<_> = old.iter().map(|linked| linked.name).collect();
        text += &format!("\n\n(It draws on {}, shown above.)", names.join(", "));
    }
    text
}
