//! Readers: each input format becomes the one model. A reader reports what it could not read and
//! keeps the rest; judging what it did read is left to the rules.

pub mod blueprint;
mod escape;
mod inputs;
mod loaded;
mod markdown;
pub mod saved;
#[cfg(test)]
mod testing;

use std::path::{Path, PathBuf};

use proofgraph_model::{CONFIG_FILE, Error, Result, WithPath};

pub use inputs::{InputPaths, inputs};
pub use loaded::Loaded;

/// The reader of a format whose libraries are folders.
struct Reader {
    /// A path in the folder that every such library has, unless its settings name another.
    landmark: &'static str,
    is_root: fn(&Path) -> bool,
    /// Reads the library at a canonical root, with any file that replaces `library.toml`.
    load: fn(PathBuf, Option<&Path>) -> Result<Loaded>,
}

/// The first reader that recognises a folder reads it.
const READERS: &[Reader] = &[
    Reader { landmark: blueprint::ENTRY, is_root: blueprint::is_blueprint, load: blueprint::load },
    Reader { landmark: "items", is_root: markdown::is_library, load: markdown::load },
];

fn reader_of(folder: &Path) -> Option<&'static Reader> {
    READERS.iter().find(|reader| (reader.is_root)(folder))
}

/// The paths in a folder by which it can be a library.
pub fn landmarks() -> impl Iterator<Item = &'static str> {
    [CONFIG_FILE].into_iter().chain(READERS.iter().map(|reader| reader.landmark))
}

/// The nearest library at or above a file or folder.
pub fn find_root(start: &Path) -> Option<PathBuf> {
    let start = start.canonicalize().ok()?;
    start.ancestors().find(|folder| reader_of(folder).is_some()).map(Path::to_owned)
}

/// Reads the library in `root`. `config` replaces its `library.toml`.
pub fn load(root: &Path, config: Option<&Path>) -> Result<Loaded> {
    let root = root.canonicalize().with_path("open", root)?;
    match reader_of(&root) {
        Some(reader) => (reader.load)(root, config),
        None if config.is_some() => markdown::load(root, config),
        None => {
            let message = format!(
                "{} is not a library: it has no {CONFIG_FILE}, no items/*.md and no {}",
                root.display(),
                blueprint::ENTRY
            );
            Err(Error::new(message).help("`proofgraph init` starts one"))
        }
    }
}
