//! `sync`: setting up the Lake project, writing skeletons and updating the files that exist.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use proofgraph_model::{CONFIG_FILE, Error, ItemId, Library, OnPath, Result, files};
use rayon::prelude::*;

use super::{ITEMS, ItemFiles, ModuleName, Outline, project_folder, skeleton, update};
use crate::{lake, tools};

/// A file that `sync` wrote, or has something to say about.
pub struct Change {
    pub path: PathBuf,
    pub is_new: bool,
    pub notices: Vec<String>,
}

/// Says whether the lock has, for an item and a label, this prose.
pub type Accepted<'a> = &'a (dyn Fn(ItemId, &str, &str) -> bool + Sync);

struct File {
    module: ModuleName,
    /// `None` if it is yet to be written.
    text: Option<String>,
    is_module: bool,
    /// The imports to add.
    imports: Vec<ModuleName>,
}

/// Updates the files of the `wanted` items, and writes the missing skeletons of those to `create`.
pub fn sync(
    library: &Library,
    wanted: &BTreeSet<ItemId>,
    create: &BTreeSet<ItemId>,
    accepted: Accepted,
) -> Result<Vec<Change>> {
    let project = project_folder(library);
    let common = common_imports(library)?;
    let is_module = common.iter().all(|name| may_be_module(library, name));
    let mut files = BTreeMap::new();
    for (item, module) in ItemFiles::find(library).owned {
        let path = module.file(&project, "lean");
        let text = std::fs::read_to_string(&path).on("read", &path)?;
        let is_module = Outline::new(&text).is_module();
        files.insert(item, File { module, text: Some(text), is_module, imports: Vec::new() });
    }
    // The prose of an item that could not be read whole would look as if it had lost its steps.
    let wanted: BTreeSet<_> =
        wanted.iter().copied().filter(|&id| !library[id].markup.incomplete).collect();
    for &item in wanted.intersection(create) {
        let id = &library[item].id;
        let module = ModuleName::from_parts([ITEMS, id]).ok_or_else(|| {
            Error::new(format!("the id {id:?} cannot name a Lean file"))
                .help("use letters, digits and hyphens")
        })?;
        let imports = common.iter().filter(|name| **name != module).cloned().collect();
        files.entry(item).or_insert(File { module, text: None, is_module, imports });
    }
    plan_imports(library, &wanted, &mut files);

    let mut changes = set_up(&project)?;
    let write = |(&item, file): (&ItemId, &File)| {
        let path = file.module.file(&project, "lean");
        let (text, notices) = match &file.text {
            None => (skeleton::skeleton(&library[item], &file.imports, file.is_module), Vec::new()),
            Some(old) => {
                let accepted = |label: &str, prose: &str| accepted(item, label, prose);
                let updated = update::update(&library[item], old, &file.imports, &accepted);
                (updated.text, updated.notices)
            }
        };
        // A skeleton is nobody's work yet, and waiting for the disk would cost more than all else.
        let is_worth_saying = match file.text {
            None => files::write_unsynced(&path, text.as_bytes()).map(|()| true)?,
            Some(_) => files::write(&path, text)? || !notices.is_empty(),
        };
        Ok(is_worth_saying.then_some(Change { path, is_new: file.text.is_none(), notices }))
    };
    let written: Vec<_> = files
        .par_iter()
        .filter(|(item, _)| wanted.contains(item))
        .map(write)
        .collect::<Result<_>>()?;
    changes.extend(written.into_iter().flatten());
    Ok(changes)
}

/// The modules that the settings have every new skeleton import.
fn common_imports(library: &Library) -> Result<Vec<ModuleName>> {
    let file = library.config_file.map_or(CONFIG_FILE, |file| &library.sources[file].path);
    let parse = |name: &String| {
        ModuleName::parse(name.trim()).ok_or_else(|| {
            Error::new(format!("{file}: `lean.imports` has {name:?}, which is no module's name"))
                .help("give each name as it stands after `import`, such as \"Mathlib.Tactic\"")
        })
    };
    library.config.lean.imports.iter().map(parse).collect()
}

/// Whether an import uses the module system, or has no source here to tell by.
fn may_be_module(library: &Library, name: &ModuleName) -> bool {
    let project = project_folder(library);
    let packages = std::fs::read_dir(project.join(".lake/packages")).into_iter().flatten();
    // An adopted project is the library's root, or a folder in it.
    let beside = std::fs::read_dir(&library.root).into_iter().flatten();
    let others = packages.chain(beside).flatten().map(|entry| entry.path());
    let mut folders = [project, library.root.clone()].into_iter().chain(others);
    let source =
        folders.find_map(|folder| std::fs::read_to_string(name.file(&folder, "lean")).ok());
    source.is_none_or(|text| Outline::new(&text).is_module())
}

/// Writes the tactics and, where there is no Lake project, the files that make one.
fn set_up(project: &Path) -> Result<Vec<Change>> {
    let toolchain = format!("leanprover/lean4:v{}\n", tools::PINNED);
    let mut wanted =
        if tools::has_current_tactics(project) { Vec::new() } else { tools::tactics() };
    if !lake::has_lakefile(project) {
        let new = [
            ("lean-toolchain", toolchain.as_str()),
            (".gitignore", "/.lake\n"),
            (lake::MANIFEST, lake::NO_PACKAGES),
            ("lakefile.toml", tools::LAKEFILE),
        ];
        let missing = new.into_iter().filter(|(name, _)| !project.join(name).exists());
        wanted.extend(missing.map(|(name, text)| (Path::new(name), text.as_bytes())));
    }
    let mut changes = Vec::new();
    for (name, bytes) in wanted {
        let path = project.join(name);
        let is_new = !path.exists();
        if files::write(&path, bytes)? {
            changes.push(Change { path, is_new, notices: Vec::new() });
        }
    }
    Ok(changes)
}

/// Gives each wanted file an import for each dependency that has a file, unless it would close a
/// cycle. A `module` cannot import a file that is none, so a new file that has to is none either.
fn plan_imports(library: &Library, wanted: &BTreeSet<ItemId>, files: &mut BTreeMap<ItemId, File>) {
    let items: HashMap<_, _> =
        files.iter().map(|(&item, file)| (file.module.clone(), item)).collect();
    let mut graph = DiGraphMap::<ItemId, ()>::new();
    for (&item, file) in files.iter() {
        graph.add_node(item);
        let imports = file.text.iter().flat_map(|text| Outline::new(text).imports());
        graph.extend(imports.filter_map(|name| Some((item, *items.get(&name)?))));
    }
    let mut planned = Vec::new();
    for &item in wanted.iter().filter(|item| files.contains_key(item)) {
        let deps = library[item].deps.iter().filter_map(|dep| library.resolve(&dep.value));
        for dep in deps.filter(|dep| files.contains_key(dep)) {
            let is_reached = match files[&item].text {
                Some(_) => has_path_connecting(&graph, item, dep, None),
                None => item == dep || graph.contains_edge(item, dep),
            };
            if !is_reached {
                graph.add_edge(item, dep, ());
                planned.push((item, dep));
            }
        }
    }
    let order = petgraph::algo::kosaraju_scc(&graph);
    let rank: HashMap<_, _> = (0..)
        .zip(&order)
        .flat_map(|(at, cycle)| cycle.iter().map(move |&item| (item, at)))
        .collect();
    planned.retain(|(item, dep)| rank[item] != rank[dep]);
    planned.sort_by_key(|(item, _)| rank[item]);
    for (item, dep) in planned {
        let (module, is_module) = (files[&dep].module.clone(), files[&dep].is_module);
        let Some(file) = files.get_mut(&item) else { continue };
        file.is_module &= is_module || file.text.is_some();
        if is_module || !file.is_module {
            file.imports.push(module);
        }
    }
}
