//! The statements and definitions that changed, and what rests on each.

use std::cmp::Reverse;
use std::collections::HashMap;

use proofgraph_rules::Graph;

use super::ChangedStatement;
use super::matching::{Matching, Pair};
use super::snapshot::ItemState;

pub fn changed(matching: &Matching, graph: &Graph) -> Vec<ChangedStatement> {
    let changed = |&(old, new): &Pair<ItemState>| {
        let (item, old, new) = (new?, &old?.statement, &new?.statement);
        let prose = matching.prose_differs(old, new);
        let lean = old.fingerprint().zip(new.fingerprint()).is_some_and(|(a, b)| a != b);
        let item = item.id.clone();
        (prose || lean).then(|| ChangedStatement { item, prose, lean, ..Default::default() })
    };
    let mut found: Vec<_> = matching.items.values().filter_map(changed).collect();
    if found.is_empty() {
        return found;
    }
    let (library, mut mentions) = (matching.library, HashMap::<&str, Vec<String>>::new());
    let mut in_lean = Vec::new();
    for item in &matching.head.items {
        let used = item.deps.iter().chain(&item.definitions);
        in_lean
            .extend(used.filter_map(|used| library.resolve(&item.id).zip(library.resolve(used))));
        for definition in item.definitions.iter().filter(|definition| **definition != item.id) {
            mentions.entry(definition).or_default().push(item.id.clone());
        }
    }
    let dependents = graph.dependents(in_lean, |_| true);
    for statement in &mut found {
        statement.dependents =
            library.resolve(&statement.item).map_or(0, |id| dependents[id.index()]);
        statement.mentioned_by = mentions.remove(&*statement.item).unwrap_or_default();
    }
    found.sort_by_key(|statement| Reverse(statement.dependents));
    found
}
