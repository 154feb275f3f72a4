//! Telling whether the Lean of an item that could not be audited is still the same.

use std::collections::{BTreeMap, HashMap};

use proofgraph_lean::source::{ItemFiles, ModuleName, Outline};
use proofgraph_lean::{Evidence, Form, ItemEvidence, digest};
use proofgraph_model::Library;

/// The project's Lean files, by each name that an import could have for them.
struct Modules<'a> {
    texts: HashMap<&'a str, Vec<&'a str>>,
    hashes: HashMap<ModuleName, String>,
}

/// For each item whose Lean ran and gave no statement, a hash of its file and of all that it imports
/// from the project. An item with no file of its own rests on every file.
pub fn of_unaudited(library: &Library, evidence: &Evidence) -> BTreeMap<String, String> {
    let is_unaudited = |found: &ItemEvidence| match found {
        ItemEvidence::Unchecked => false,
        ItemEvidence::Failed(_) | ItemEvidence::Blocked(..) => true,
        ItemEvidence::Audited(audit) => audit
            .statement
            .as_ref()
            .is_none_or(|claim| claim.form == Form::Placeholder || claim.support.fault.is_some()),
    };
    let ids: Vec<_> = evidence.items.iter().filter(|item| is_unaudited(item.1)).collect();
    if ids.is_empty() {
        return BTreeMap::new();
    }
    let mut modules = Modules { texts: HashMap::new(), hashes: HashMap::new() };
    let mut all = Vec::new();
    for (_, source) in library.sources.iter() {
        let Some(path) = source.path.strip_suffix(".lean") else { continue };
        let starts = path.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        starts.for_each(|at| modules.texts.entry(&path[at..]).or_default().push(&source.text));
        all.push(hash_of_text(&source.text));
    }
    all.sort();
    let (all, owned) = (digest(all), ItemFiles::find(library).owned);
    let mut hash = |id| owned.get(id).map_or_else(|| all.clone(), |name| modules.hash(name));
    ids.into_iter().map(|(id, _)| (library[*id].id.clone(), hash(id))).collect()
}

fn hash_of_text(text: &str) -> String {
    digest(text.lines())
}

impl Modules<'_> {
    fn hash(&mut self, name: &ModuleName) -> String {
        if let Some(hash) = self.hashes.get(name) {
            return hash.clone();
        }
        // This stands in for the module if its imports form a cycle.
        self.hashes.insert(name.clone(), String::new());
        let mut parts = Vec::new();
        for text in self.texts.get(&*name.0.join("/")).cloned().unwrap_or_default() {
            parts.push(hash_of_text(text));
            parts.extend(Outline::new(text).imports().iter().map(|import| self.hash(import)));
        }
        let hash = digest(parts);
        self.hashes.insert(name.clone(), hash.clone());
        hash
    }
}
