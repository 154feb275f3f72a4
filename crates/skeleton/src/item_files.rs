//! Where the items' Lean files are.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proofgraph_model::{ItemId, Library};
use walkdir::WalkDir;

use crate::ModuleName;

/// The Lake library, and the folder, that holds a file for each item.
pub const ITEMS: &str = "Items";

pub fn project_folder(library: &Library) -> PathBuf {
    library.root.join(&library.config.paths.lean).components().collect()
}

/// The Lean files in a folder at any depth, sorted, leaving out what is hidden.
pub fn lean_files_in(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let paths = shown.flatten().map(walkdir::DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("lean")))
        .collect()
}

#[derive(Default)]
pub struct ItemFiles {
    /// Each item's module, which is named after its id or, failing that, one of its aliases.
    pub owned: BTreeMap<ItemId, ModuleName>,
    pub unowned: Vec<PathBuf>,
}

impl ItemFiles {
    pub fn find(library: &Library) -> Self {
        let project = project_folder(library);
        let mut paths = lean_files_in(&project.join(ITEMS));
        let is_id = |path: &Path| {
            let stem = path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
            library.resolve(stem).is_some_and(|item| library[item].id == stem)
        };
        paths.sort_by_cached_key(|path| !is_id(path));
        let mut files = Self::default();
        for path in paths {
            let name = path.strip_prefix(&project).ok().and_then(ModuleName::of);
            let item = name
                .as_ref()
                .filter(|name| name.0.len() == 2)
                .and_then(|name| library.resolve(&name.0[1]));
            match item.filter(|item| !files.owned.contains_key(item)).zip(name) {
                Some((item, name)) => drop(files.owned.insert(item, name)),
                None => files.unowned.push(path),
            }
        }
        files
    }
}
