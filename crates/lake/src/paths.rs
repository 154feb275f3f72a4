//! Reasoning about paths that an author may have chosen.

use std::path::{Component, Path, PathBuf};

use proofgraph_model::files;
use proofgraph_process::git;

/// An absolute path with its links followed. Its end need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    files::resolve(path, |_| ()).unwrap_or(path.to_owned())
}

/// Whether a path is under `folder`, and in nothing hidden there but `.lake`.
pub fn is_in_view(path: &Path, folder: &Path) -> bool {
    path.strip_prefix(folder).is_ok_and(|inner| !inner.iter().any(is_hidden))
}

pub fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name != ".lake" && name.as_encoded_bytes().starts_with(b".")
}

/// Whether a path is relative and has no `..`.
pub fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

pub fn overlap(one: &Path, other: &Path) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// The folder that a library's author has a say in: its git working tree, or else its own folder. A
/// repository of the whole home folder is the user's, and not the library's.
pub fn checkout_of(library: &Path) -> PathBuf {
    let is_home = |root: &Path| dirs::home_dir().is_some_and(|home| home.starts_with(root));
    git::work_trees(library).next().filter(|root| !is_home(root)).unwrap_or(library).to_owned()
}

/// The folder under which Lake and Mathlib keep their caches, on every system.
pub fn users_cache() -> Option<PathBuf> {
    std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".cache")))
}
