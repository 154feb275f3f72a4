//! Stand-ins for packages. A stand-in is a folder of links to a package's files, with build folders
//! of its own, so that Lake builds the same sources there and leaves the package's own output alone.

use std::fs;
use std::path::{Path, PathBuf};

use proofgraph_model::{Result, WithPath};
use proofgraph_store as store;
use walkdir::WalkDir;

/// Makes `copy` a folder with a link to each entry of `folder` but `.git`. The paths in
/// `left_out` get no link, and keep whatever an earlier build put in their place.
pub fn link_tree(folder: &Path, copy: &Path, left_out: &[PathBuf]) -> Result<()> {
    if copy.is_symlink() {
        store::remove(copy)?;
    }
    fs::create_dir_all(copy).with_path("create", copy)?;
    for entry in fs::read_dir(copy).with_path("read", copy)?.flatten() {
        let original = folder.join(entry.file_name());
        if entry.path().is_symlink() || !left_out.iter().any(|path| path.starts_with(&original)) {
            store::remove(&entry.path())?;
        }
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (original, link) = (entry.path(), copy.join(entry.file_name()));
        match left_out.iter().find(|path| path.starts_with(&original)) {
            Some(_) if left_out.contains(&original) => {}
            Some(_) => link_tree(&original, &link, left_out)?,
            None if entry.file_name() == ".git" => {}
            None => std::os::unix::fs::symlink(&original, &link).with_path("create", &link)?,
        }
    }
    Ok(())
}

/// Copies the plain files under `folder` to `copy`, which does not exist. It appears whole or not
/// at all.
pub fn copy_tree(folder: &Path, copy: &Path) -> Result<()> {
    let partial = copy.with_extension("partial");
    store::remove(&partial)?;
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let place = partial.join(entry.path().strip_prefix(folder).with_path("copy", folder)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&place).with_path("create", &place)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &place).with_path("write", &place)?;
        }
    }
    fs::rename(&partial, copy).with_path("create", copy)
}
