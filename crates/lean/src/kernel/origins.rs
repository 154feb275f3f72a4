//! Where a constant of a pinned package comes from, as far as that could change its meaning.
//!
//! Two modules may declare one name, so a fingerprint has to say which was imported. But the
//! modules that a library's root imports can be imported together, and so agree on every name.
//! They all count as the root, and a declaration can move among them without making anything stale.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use proofgraph_lake::Project;
use proofgraph_skeleton::{ModuleName, Outline};

pub struct Origins {
    packages: Vec<PathBuf>,
    /// The modules that each root imports, for the roots that have been read.
    roots: RefCell<HashMap<ModuleName, HashSet<ModuleName>>>,
}

impl Origins {
    pub fn new(project: &Project) -> Self {
        let packages = project.pinned_packages().map(|package| package.folder.clone()).collect();
        Self { packages, roots: RefCell::default() }
    }

    pub fn of(&self, module: String) -> String {
        let Some(name) = ModuleName::parse(&module) else { return module };
        let root = ModuleName(name.0[..1].to_vec());
        let mut roots = self.roots.borrow_mut();
        let imported = roots.entry(root.clone()).or_insert_with(|| {
            let read = |folder: &PathBuf| fs::read_to_string(root.file(folder, "lean")).ok();
            let text = self.packages.iter().find_map(read).unwrap_or_default();
            Outline::new(&text).imports().into_iter().collect()
        });
        if imported.contains(&name) { root.to_string() } else { module }
    }
}
