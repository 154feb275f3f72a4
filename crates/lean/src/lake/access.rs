//! What each kind of contained process may read and write.

use std::fs;
use std::path::{Path, PathBuf};

use proofgraph_model::Result;

use super::paths::{is_hidden, is_in_view};
use super::{Package, Project};
use crate::git::{self, Tracked};
use crate::process::Access;

/// A package's entries, without the hidden ones, such as `.git` and `.env`, and without its links,
/// which could lead anywhere.
pub fn entries_in_view(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_plain = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| !kind.is_symlink());
    entries.filter(move |e| !is_hidden(&e.file_name()) && is_plain(e)).map(|entry| entry.path())
}

impl Access {
    /// Allows reading the files of the package in `origin`.
    pub(super) fn add_package(&mut self, origin: &Path) {
        self.list.push(origin.to_owned());
        self.read.extend(entries_in_view(origin));
    }

    /// Allows reading a package's files and its output, wherever that is.
    pub(super) fn add_built_package(&mut self, package: &Package) {
        self.add_package(&package.origin);
        self.read.push(package.build_folder());
        self.read.extend((package.folder != package.origin).then(|| package.folder.clone()));
    }
}

impl Project<'_> {
    /// Whether a build may read a file that is hidden, or outside its package. The file has to be Lean,
    /// or to have come from the author: any other could be a secret of the user's. `file` has no links.
    pub(super) fn may_read(&self, file: &Path, tracked: &mut Tracked) -> Result<bool> {
        let is_in_git = git::work_trees(&self.checkout).next().is_some();
        Ok(file.extension().is_some_and(|ending| ending == "lean")
            || match &self.lender {
                // The base's export has nothing but what a commit holds.
                Some(_) => file.starts_with(&self.checkout),
                None if is_in_git => file.starts_with(&self.checkout) && tracked.has(file)?,
                None => is_in_view(file, &self.checkout),
            })
    }

    /// Lets builds read those hidden files at the top of a package that came with it.
    pub(super) fn allow_hidden_files(&self, origin: &Path, tracked: &mut Tracked) -> Result<()> {
        for entry in fs::read_dir(origin).into_iter().flatten().flatten() {
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            if is_file && is_hidden(&entry.file_name()) && self.may_read(&entry.path(), tracked)? {
                self.watched().hidden.push(entry.path());
            }
        }
        Ok(())
    }

    /// Reading the toolchain, and the hidden files that came with the packages.
    pub(super) fn toolchain_access(&self) -> Access {
        let read =
            [&self.watched().hidden[..], std::slice::from_ref(&self.tools.toolchain.root)].concat();
        Access { read, ..Access::default() }
    }

    /// Reading the toolchain and the packages, and writing to the scratch folder.
    pub fn read_access(&self) -> Access {
        let mut access = self.toolchain_access();
        access.read.extend(self.watched().outside.iter().cloned());
        access.write.push(self.scratch.path().to_owned());
        self.packages.iter().for_each(|package| access.add_built_package(package));
        access
    }

    /// [`Self::read_access`], and writing to the output folders of the project's own packages.
    pub(super) fn build_access(&self) -> Access {
        let mut access = self.read_access();
        access.write.extend(self.untrusted().flat_map(Package::output_folders));
        access
    }
}
