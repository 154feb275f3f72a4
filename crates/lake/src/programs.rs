//! The programs that a build links. A linker marks its output as a program by changing its mode. The
//! sandbox cannot allow that for some files only, so it allows it for none, and we do it here.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use proofgraph_model::{Result, WithPath};
use proofgraph_process::Finished;

use crate::package::Package;

/// Runs a build of these packages and makes their programs executable. A target that runs a new
/// program has failed by then, so the build is run again, at most once for each program.
pub fn building(packages: &[&Package], build: impl Fn() -> Result<Finished>) -> Result<Finished> {
    let mut retries: usize = packages.iter().map(|package| package.lakefile.programs.len()).sum();
    loop {
        let (finished, mut has_new) = (build()?, false);
        for package in packages {
            has_new |= make_executable(package)?;
        }
        if finished.succeeded() || !has_new || retries == 0 {
            return Ok(finished);
        }
        retries -= 1;
    }
}

/// Says whether there was a program that could not be run.
fn make_executable(package: &Package) -> Result<bool> {
    let mut has_changed = false;
    for entry in fs::read_dir(package.build_folder().join("bin")).into_iter().flatten().flatten() {
        let path = entry.path();
        let mode = entry.metadata().ok().filter(|file| file.is_file()).map(|file| file.mode());
        if let Some(mode) = mode.filter(|mode| mode & 0o100 == 0)
            && path.extension().is_none()
            && package.is_in_build_folder(&path)
        {
            let executable = fs::Permissions::from_mode(mode | (mode & 0o444) >> 2);
            fs::set_permissions(&path, executable).with_path("write", &path)?;
            has_changed = true;
        }
    }
    Ok(has_changed)
}
