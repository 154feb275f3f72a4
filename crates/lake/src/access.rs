//! What each kind of contained process may read and write.

use std::fs;
use std::path::{Path, PathBuf};

use proofgraph_model::Result;
use proofgraph_process::Access;
use proofgraph_process::git::{self, Tracked};

use crate::package::Package;
use crate::paths::{is_hidden, is_in_view};
use crate::project::Project;

/// A package's entries, without the hidden ones, such as `.git` and `.env`, and without its links,
/// which could lead anywhere.
pub fn entries_in_view(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let is_plain = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| !kind.is_symlink());
    entries.filter(move |e| !is_hidden(&e.file_name()) && is_plain(e)).map(|entry| entry.path())
}

/// Allows reading the files of the package in `origin`.
pub fn add_package(access: &mut Access, origin: &Path) {
    access.list.push(origin.to_owned());
    access.read.extend(entries_in_view(origin));
}

/// Allows reading a package's files and its output, wherever that is.
pub fn add_built_package(access: &mut Access, package: &Package) {
    add_package(access, &package.origin);
    access.read.push(package.build_folder());
    access.read.extend((package.folder != package.origin).then(|| package.folder.clone()));
}

/// Whether a build may read a file that is hidden, or outside its package. The file has to be Lean,
/// or to have come from the author: any other could be a secret of the user's. `file` has no links.
pub fn may_read(project: &Project, file: &Path, tracked: &mut Tracked) -> Result<bool> {
    let is_in_git = git::work_trees(&project.checkout).next().is_some();
    Ok(file.extension().is_some_and(|ending| ending == "lean")
        || match &project.working_tree {
            // The base's export has nothing but what a commit holds.
            Some(_) => file.starts_with(&project.checkout),
            None if is_in_git => file.starts_with(&project.checkout) && tracked.has(file)?,
            None => is_in_view(file, &project.checkout),
        })
}

/// Lets builds read those hidden files at the top of a package that came with it.
pub fn allow_hidden_files(project: &Project, origin: &Path, tracked: &mut Tracked) -> Result<()> {
    for entry in fs::read_dir(origin).into_iter().flatten().flatten() {
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_file && is_hidden(&entry.file_name()) && may_read(project, &entry.path(), tracked)? {
            project.watched().hidden.push(entry.path());
        }
    }
    Ok(())
}

/// Reading the toolchain, and the hidden files that came with the packages.
pub fn toolchain_access(project: &Project) -> Access {
    let read = [&project.watched().hidden[..], std::slice::from_ref(&project.tools.toolchain.root)]
        .concat();
    Access { read, ..Access::default() }
}

/// Reading the toolchain and the packages, and writing to the scratch folder.
pub fn read_access(project: &Project) -> Access {
    let mut access = toolchain_access(project);
    access.read.extend(project.watched().outside.iter().cloned());
    access.write.push(project.scratch.path().to_owned());
    project.packages.iter().for_each(|package| add_built_package(&mut access, package));
    access
}

/// [`read_access`], and writing to the output folders of the project's own packages.
pub fn build_access(project: &Project) -> Access {
    let mut access = read_access(project);
    access.write.extend(project.own_packages().flat_map(Package::output_folders));
    access
}
