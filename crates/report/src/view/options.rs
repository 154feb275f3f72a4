//! What a format is told beside the report.

use std::path::{Component, Path, PathBuf};

pub struct Options<'a> {
    /// The library's folder, from the root of its repository.
    pub folder: &'a Path,
    /// Leave nothing out, however long the result.
    pub everything: bool,
    /// The width of the terminal, if the text goes to one.
    pub width: Option<usize>,
}

/// The path of a library's file from the root of the repository, in which the library is `folder`.
pub fn in_repository(folder: &Path, file: &str) -> String {
    let mut path = PathBuf::new();
    for part in folder.join(file).components().filter(|part| *part != Component::CurDir) {
        if part != Component::ParentDir || path.ends_with("..") || !path.pop() {
            path.push(part);
        }
    }
    path.to_string_lossy().into_owned()
}
