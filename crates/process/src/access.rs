//! The rights of a contained process.

use std::path::{Path, PathBuf};

/// What a contained process may touch, beyond the system's programs and libraries.
#[derive(Clone, Default)]
pub struct Access {
    pub read: Vec<PathBuf>,
    /// Folders whose entries it may list, at any depth, but not read.
    pub list: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub network: bool,
}

impl Access {
    /// Allows reading a file or a folder of certificates. Systems fill such a folder with links to
    /// other places, so each entry is named too.
    pub fn add_certificates(&mut self, path: &Path) {
        let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
        self.read.extend(entries.map(|entry| entry.path()).chain([path.to_owned()]));
    }
}
