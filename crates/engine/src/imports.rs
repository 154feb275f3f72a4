//! The Lean text that each item rests on: its own file, and all that it imports from the project.

use std::collections::{BTreeMap, HashMap};

use proofgraph_model::{Digest, FileId, ItemId, Library, digest};
use proofgraph_skeleton::{ItemFiles, ModuleName, Outline};

/// What is known of a set of Lean files.
#[derive(Clone, Default)]
pub struct Closure {
    pub hash: Digest,
    /// One of the files met the test that [`Closures::new`] was given.
    pub is_flagged: bool,
}

impl Closure {
    fn join(parts: &[Self]) -> Self {
        let hash = digest(parts.iter().map(|part| &part.hash));
        Self { hash, is_flagged: parts.iter().any(|part| part.is_flagged) }
    }
}

pub struct Closures<'a> {
    /// The project's Lean files, by each name that an import could have for them.
    files: HashMap<&'a str, Vec<(&'a str, Closure)>>,
    owned: BTreeMap<ItemId, ModuleName>,
    all: Closure,
    known: HashMap<ModuleName, Closure>,
}

impl<'a> Closures<'a> {
    /// It looks at the Lean files among the library's sources.
    pub fn new(library: &'a Library, is_flagged: impl Fn(FileId, &str) -> bool) -> Self {
        let (mut files, mut all) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (id, source) in library.sources.iter() {
            let Some(path) = source.path.strip_suffix(".lean") else { continue };
            let text = source.text.as_str();
            let own = Closure { hash: digest(text.lines()), is_flagged: is_flagged(id, text) };
            for start in path.match_indices('/').map(|(at, _)| at + 1).chain([0]) {
                files.entry(&path[start..]).or_default().push((text, own.clone()));
            }
            all.push(own);
        }
        all.sort_by(|a, b| a.hash.cmp(&b.hash));
        let owned = ItemFiles::find(library).owned;
        Self { files, owned, all: Closure::join(&all), known: HashMap::new() }
    }

    /// An item with no file of its own rests on every file.
    pub fn of(&mut self, id: ItemId) -> Closure {
        match self.owned.get(&id).cloned() {
            Some(name) => self.of_module(&name),
            None => self.all.clone(),
        }
    }

    fn of_module(&mut self, name: &ModuleName) -> Closure {
        if let Some(closure) = self.known.get(name) {
            return closure.clone();
        }
        // This stands in for the module if its imports form a cycle.
        self.known.insert(name.clone(), Closure::default());
        let mut parts = Vec::new();
        for (text, own) in self.files.get(&*name.0.join("/")).cloned().unwrap_or_default() {
            parts.push(own);
            parts.extend(Outline::new(text).imports().iter().map(|import| self.of_module(import)));
        }
        let closure = Closure::join(&parts);
        self.known.insert(name.clone(), closure.clone());
        closure
    }
}
