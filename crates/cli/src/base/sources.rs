//! Finding the items whose check says little about them, and whether their Lean is still the same.

use std::collections::{BTreeMap, HashMap};

use proofgraph_lean::source::{ItemFiles, ModuleName, Outline};
use proofgraph_model::evidence::{Evidence, ItemEvidence};
use proofgraph_model::{Library, digest};

/// Some Lean text, with all that it imports from the project.
#[derive(Clone, Default)]
struct Summary {
    hash: String,
    /// It names one of the usual ways for Lean to look at its surroundings.
    looks_around: bool,
}

impl Summary {
    fn of(text: &str) -> Self {
        let way = regex::regex!(
            r"(?-u:\b)(?:(?:Base|E)?IO(?:\.\w+)?|getFileName|fileName|include_str|unsafe\w*)(?-u:\b)"
        );
        // The tactics count heartbeats, which are the same everywhere.
        let has_way =
            |text: &str| way.find_iter(text).any(|it| !it.as_str().ends_with("Heartbeats"));
        let looks_around = has_way(text) && has_way(&Outline::new(text).code);
        Self { hash: digest(text.lines()), looks_around }
    }

    fn join(parts: &[Self]) -> Self {
        let hash = digest(parts.iter().map(|part| &part.hash));
        Self { hash, looks_around: parts.iter().any(|part| part.looks_around) }
    }
}

/// The project's Lean files, by each name that an import could have for them.
#[derive(Default)]
struct Modules<'a> {
    files: HashMap<&'a str, Vec<(&'a str, Summary)>>,
    summaries: HashMap<ModuleName, Summary>,
}

/// A hash of the Lean of each item that could not be audited, or whose Lean could tell the
/// base from the change. An item with no file of its own rests on every file.
pub fn of_unsure(library: &Library, evidence: &Evidence) -> BTreeMap<String, String> {
    if evidence.run.is_none() {
        return BTreeMap::new();
    }
    let (mut modules, mut all) = (Modules::default(), Vec::new());
    for (_, source) in library.sources.iter() {
        let Some(path) = source.path.strip_suffix(".lean") else { continue };
        let summary = Summary::of(&source.text);
        for start in path.match_indices('/').map(|(at, _)| at + 1).chain([0]) {
            modules.files.entry(&path[start..]).or_default().push((&source.text, summary.clone()));
        }
        all.push(summary);
    }
    all.sort_by(|a, b| a.hash.cmp(&b.hash));
    let (all, owned) = (Summary::join(&all), ItemFiles::find(library).owned);
    let unsure = evidence.items.iter().filter_map(|(id, found)| {
        let is_judged = match found {
            ItemEvidence::Unchecked => return None,
            ItemEvidence::Failed(_) | ItemEvidence::Blocked(..) => false,
            ItemEvidence::Audited(_) => true,
        };
        let summary = owned.get(id).map_or_else(|| all.clone(), |name| modules.summary(name));
        (!is_judged || summary.looks_around).then(|| (library[*id].id.clone(), summary.hash))
    });
    unsure.collect()
}

impl Modules<'_> {
    fn summary(&mut self, name: &ModuleName) -> Summary {
        if let Some(summary) = self.summaries.get(name) {
            return summary.clone();
        }
        // This stands in for the module if its imports form a cycle.
        self.summaries.insert(name.clone(), Summary::default());
        let mut parts = Vec::new();
        for (text, own) in self.files.get(&*name.0.join("/")).cloned().unwrap_or_default() {
            parts.push(own);
            parts.extend(Outline::new(text).imports().iter().map(|import| self.summary(import)));
        }
        let summary = Summary::join(&parts);
        self.summaries.insert(name.clone(), summary.clone());
        summary
    }
}
