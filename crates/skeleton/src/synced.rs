//! What came of bringing Lean files up to date.

use std::path::PathBuf;

use proofgraph_model::Error;

/// The most bytes in an item's Lean file.
pub const FILE_LIMIT: u64 = 16 << 20;

/// A file that `sync` wrote, or has something to say about.
pub struct Change {
    pub path: PathBuf,
    pub is_new: bool,
    pub notices: Vec<String>,
}

#[derive(Default)]
pub struct Synced {
    pub changes: Vec<Change>,
    /// The files that stand where the tactics belong, and that are somebody's own work.
    pub kept: Vec<PathBuf>,
    /// Why each file that could not be updated was left as it is.
    pub skipped: Vec<Error>,
}
