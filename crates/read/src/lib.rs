//! Readers: each input format becomes the one model. A reader reports what it could not read and
//! keeps the rest; judging what it did read is left to the rules.

pub mod blueprint;
mod escape;
mod inputs;
pub mod markdown;
pub mod saved;
#[cfg(test)]
mod testing;

use std::path::{Path, PathBuf};

use proofgraph_model::{CONFIG_FILE, Diagnostic, Error, Library, OnPath, Result};

pub use inputs::{InputPaths, inputs};

/// A library, and the faults met while reading it.
#[derive(Debug)]
pub struct Loaded {
    pub library: Library,
    pub diagnostics: Vec<Diagnostic>,
}

/// The nearest library at or above a file or folder.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    let start = start.canonicalize().ok()?;
    start
        .ancestors()
        .find(|folder| markdown::is_library(folder) || blueprint::is_blueprint(folder))
        .map(Path::to_owned)
}

/// Reads the library in `root`. `config` replaces its `library.toml`.
pub fn load(root: &Path, config: Option<&Path>) -> Result<Loaded> {
    let root = root.canonicalize().on("open", root)?;
    if blueprint::is_blueprint(&root) {
        return blueprint::load(root, config);
    }
    if config.is_none() && !markdown::is_library(&root) {
        let message = format!(
            "{} is not a library: it has no {CONFIG_FILE}, no items/*.md and no {}",
            root.display(),
            blueprint::ENTRY
        );
        return Err(Error::new(message).help("`proofgraph init` starts one"));
    }
    markdown::load(root, config)
}
