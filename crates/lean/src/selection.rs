//! Which of the project's modules a check covers, and which it leaves out.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use proofgraph_lake::{LeanLib, Module, Modules, Project, read_modules};
use proofgraph_model::{Error, ItemId, Result};
use proofgraph_skeleton::{ItemFiles, ModuleName, Outline};
use regex::regex;

/// The modules of the wanted items, with those of any item that may tag a declaration of theirs from
/// outside: a definition's item has a say in the statements that mention it.
pub fn of_items(
    project: &Project,
    files: &ItemFiles,
    only: Option<&BTreeSet<ItemId>>,
) -> Vec<Module> {
    let all = read_modules(project, &files.owned.values().cloned().collect::<Vec<_>>());
    let Some(only) = only else { return all };
    let mut roots: Vec<ModuleName> =
        only.iter().filter_map(|id| files.owned.get(id).cloned()).collect();
    let needed: BTreeSet<_> = read_modules(project, &roots).into_iter().map(|m| m.name).collect();
    let mut sees_needed: Vec<bool> = Vec::new();
    for module in &all {
        let imports_needed = module.imports.iter().any(|&import| sees_needed[import]);
        let tags = regex!(r#"(?s)\battribute\s*\[[^@]*?\bitem\s*""#);
        if imports_needed
            && module.text.contains("attribute")
            && tags.is_match(&Outline::new(&module.text).code)
        {
            roots.push(module.name.clone());
        }
        let is_needed = module.name.0[0] != "Proofgraph" && needed.contains(&module.name);
        sees_needed.push(imports_needed || is_needed);
    }
    read_modules(project, &roots)
}

fn root_libraries<'a>(project: &'a Project) -> impl Iterator<Item = &'a LeanLib> {
    project.libraries.iter().filter(|library| library.package == 0)
}

/// The libraries in which to look for the declarations that prose names: the `chosen` ones or, with
/// none, those that `lake build` builds and any other whose text declares one of the `names`.
pub fn libraries<'a>(
    project: &'a Project,
    chosen: &[String],
    names: &[&str],
) -> Result<Vec<&'a LeanLib>> {
    if !chosen.is_empty() {
        let find = |name: &String| {
            project.libraries.iter().find(|library| library.name == *name).ok_or_else(|| {
                Error::new(format!("`lean.libraries` names {name}, which is no `lean_lib`"))
            })
        };
        return chosen.iter().map(find).collect();
    }
    let last_parts: HashSet<_> = names.iter().filter_map(|name| name.rsplit('.').next()).collect();
    let declares = |(_, file): (ModuleName, PathBuf)| {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let declaration = regex!(
            r"\b(?:theorem|lemma|def|abbrev|instance|structure|class|inductive|axiom|opaque)\s+(?:[^\s:({\[]+\.)?([^\s:({\[.]+)"
        );
        declaration
            .captures_iter(&Outline::new(&text).code)
            .any(|found| last_parts.contains(&found[1]))
    };
    let has_default = root_libraries(project).any(|library| library.is_default);
    let is_wanted = |library: &&LeanLib| {
        !has_default || library.is_default || library.files().into_iter().any(declares)
    };
    Ok(root_libraries(project).filter(is_wanted).collect())
}

/// All the libraries of the project itself, if these are not all of them.
pub fn all_libraries<'a>(project: &'a Project, some: &[&LeanLib]) -> Option<Vec<&'a LeanLib>> {
    Some(root_libraries(project).collect::<Vec<_>>()).filter(|all| all.len() > some.len())
}

pub fn of_libraries(project: &Project, libraries: &[&LeanLib]) -> Vec<Module> {
    read_modules(project, &libraries.iter().flat_map(|library| library.roots()).collect::<Vec<_>>())
}

/// The modules of some libraries that are not among those `checked`, each with its file.
pub fn left_out<'a>(
    libraries: impl IntoIterator<Item = &'a LeanLib>,
    checked: &Modules,
) -> Vec<(ModuleName, PathBuf)> {
    let checked: HashSet<_> = checked.iter().map(|module| &module.name).collect();
    let files = libraries.into_iter().flat_map(LeanLib::files);
    let files: BTreeSet<_> = files.filter(|(name, _)| !checked.contains(name)).collect();
    files.into_iter().collect()
}
