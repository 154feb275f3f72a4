//! Following an item's Lean file to its new name.

use std::collections::HashMap;
use std::path::Path;

use proofgraph_model::{Library, Result, apply_edits, files};
use rayon::prelude::*;
use regex::regex;

use crate::item_files::{ITEMS, ItemFiles, lean_files_in, project_folder};
use crate::name::ModuleName;
use crate::outline::Outline;
use crate::synced::{Change, FILE_LIMIT, Synced};

/// Where an item's file goes by its id and no longer by an alias, gives that id to every import and
/// tag that still has the alias.
pub fn follow_renamings(library: &Library) -> Synced {
    let (project, owned) = (project_folder(library), ItemFiles::find(library).owned);
    let mut moved = HashMap::new();
    for (&id, module) in owned.iter().filter(|(id, module)| module.0[1] == library[**id].id) {
        let aliases = library[id].aliases.iter().map(|alias| alias.value.as_str());
        let is_gone = |alias: &&str| {
            let old = ModuleName::from_parts([ITEMS, alias]);
            library.resolve(alias) == Some(id)
                && old.is_some_and(|old| !old.file(&project, "lean").exists())
        };
        moved.extend(aliases.filter(is_gone).map(|alias| (alias, module)));
    }
    let paths = if moved.is_empty() { Vec::new() } else { lean_files_in(&project) };
    let outcomes: Vec<_> = paths.par_iter().map(|path| follow(library, &moved, path)).collect();
    let mut synced = Synced::default();
    for outcome in outcomes {
        match outcome {
            Ok(change) => synced.changes.extend(change),
            Err(error) => synced.skipped.push(error),
        }
    }
    synced
}

fn follow(
    library: &Library,
    moved: &HashMap<&str, &ModuleName>,
    path: &Path,
) -> Result<Option<Change>> {
    // Whoever needs a file that cannot be read says so.
    let Ok(text) = files::read_text(path, FILE_LIMIT) else { return Ok(None) };
    let (outline, mut edits, mut notices) = (Outline::new(&text), Vec::new(), Vec::new());
    for (old, range) in outline.header().0 {
        if let [folder, name] = &old.0[..]
            && let Some(new) = moved.get(name.as_str()).filter(|_| folder == ITEMS)
        {
            notices.push(format!("imports {new}, which was {old}"));
            edits.push((range, new.to_string()));
        }
    }
    for tag in
        regex!(r#"[\[,]\s*item\s+"(_*)""#).captures_iter(&outline.code).flat_map(|it| it.get(1))
    {
        edits.extend(moved.get(&text[tag.range()]).map(|new| (tag.range(), new.0[1].clone())));
    }
    if edits.is_empty() {
        return Ok(None);
    }
    let is_changed = files::rewrite_within(&library.root, path, &text, &apply_edits(&text, edits))?;
    Ok(is_changed.then(|| Change { path: path.to_owned(), is_new: false, notices }))
}
