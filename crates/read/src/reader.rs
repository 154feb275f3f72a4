//! What a reader of folders is, and what each begins with: reading `library.toml`.

use std::path::{Path, PathBuf};

use proofgraph_model::files::read_text;
use proofgraph_model::{CONFIG_FILE, Config, InputFormat, Library, Result, SourceFile, WithPath};

use crate::loaded::Loaded;

/// The reader of a format whose libraries are folders.
pub struct Reader {
    /// A path in the folder that every such library has, unless its settings name another.
    pub landmark: &'static str,
    pub is_root: fn(&Path) -> bool,
    /// Reads the library at a canonical root, with any file that replaces `library.toml`.
    pub load: fn(PathBuf, Option<&Path>) -> Result<Loaded>,
    /// The folders, from the root, in which a new file may become part of the library.
    pub folders: fn(&Config) -> Vec<PathBuf>,
}

/// The most bytes in an item, a page or the configuration.
pub const MAX_FILE_BYTES: u64 = 1 << 20;

/// Reads the configuration of the library in `root`, and nothing else.
pub fn configure(root: PathBuf, format: InputFormat, file: Option<&Path>) -> Result<Library> {
    let own = root.join(CONFIG_FILE);
    let Some(path) = file.or(own.exists().then_some(&own)) else {
        return Ok(Library::new(root, format, Config::default()));
    };
    let text = read_text(path, MAX_FILE_BYTES).with_path("read", path)?;
    let mut library = Library::new(root, format, Config::parse(&text, path)?);
    let name = relative(&library.root, path);
    library.config_file = Some(library.sources.add(SourceFile::new(name, text)));
    Ok(library)
}

/// A path as reports show it.
pub fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned()
}
