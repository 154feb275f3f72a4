//! Lake's artifact cache, which a lakefile turns on with `enableArtifactCache`.
//!
//! The user's cache is shared with pinned packages, so the author's code never gets to write it.
//! Each run of Lake has an empty one of its own instead, and output that the user's Lake left only in
//! their cache is first copied to the build folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proofgraph_model::{Result, WithPath, files};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::modules::Module;
use crate::package::Package;
use crate::paths::users_cache;
use crate::project::Project;

/// Each output that a module's trace names: its name in an artifact cache, and its place in the
/// build folder.
fn outputs(package: &Package, trace: &Path) -> Vec<(String, PathBuf)> {
    let text = trace.is_file().then(|| fs::read(trace).ok()).flatten().unwrap_or_default();
    let json: Value = serde_json::from_slice(&text).unwrap_or_default();
    let values = json["outputs"].as_object().into_iter().flat_map(|outputs| outputs.values());
    let names = values.flat_map(|v| v.as_array().map_or(std::slice::from_ref(v), Vec::as_slice));
    let place = |name: &str| {
        let ending = name.split_once('.').filter(|_| !name.contains('/'))?.1;
        let beside = match ending {
            "c" | "bc" => {
                let inner = trace.strip_prefix(package.library_folder()).ok()?;
                package.build_folder().join("ir").join(inner)
            }
            _ => trace.to_owned(),
        };
        Some((name.to_owned(), beside.with_extension(ending)))
    };
    names.filter_map(Value::as_str).filter_map(place).collect()
}

/// Where the user's own Lake keeps its cache, by the rules of `Lake.Env`.
pub fn users_artifact_cache(project: &Project) -> PathBuf {
    let of_elan = project.tools.toolchain.root.join("lake/cache");
    match std::env::var_os("LAKE_CACHE_DIR") {
        Some(folder) if !folder.is_empty() => project.folder.join(folder),
        None if of_elan.is_dir() => of_elan,
        None if let Some(cache) = users_cache() => cache.join("lake"),
        _ => project.folder.join(".lake/cache"),
    }
}

/// Copies a module's output from the user's cache, if Lake took it from there and left no copy.
pub fn restore_artifacts(project: &Project, module: &Module) -> Result<()> {
    let package = &project.packages[module.package];
    if module.olean.exists() || project.fresh {
        return Ok(());
    }
    let cache = users_artifact_cache(project).join("artifacts");
    for (name, place) in outputs(package, &module.trace()) {
        if let Ok(bytes) = fs::read(cache.join(name))
            && !place.exists()
            && package.is_in_build_folder(&place)
        {
            files::write_unsynced(&place, &bytes)?;
        }
    }
    Ok(())
}

/// Gives a run of Lake its own cache, which lasts as long as the result. It has a link to each
/// file that is built already, or Lake would store them all again and write beside them.
pub fn lend_artifact_cache(project: &Project, lake: &mut Command) -> Result<TempDir> {
    let cache =
        tempfile::tempdir_in(&project.scratch).with_path("write", project.scratch.path())?;
    let artifacts = cache.path().join("artifacts");
    fs::create_dir(&artifacts).with_path("create", &artifacts)?;
    for package in project.packages.iter().filter(|p| p.lakefile.uses_artifact_cache()) {
        let files = WalkDir::new(package.library_folder()).into_iter().flatten();
        let traces = files.filter(|file| file.path().extension().is_some_and(|e| e == "trace"));
        for (name, place) in traces.flat_map(|trace| outputs(package, trace.path())) {
            let link = artifacts.join(name);
            if place.is_file() && !link.is_symlink() {
                std::os::unix::fs::symlink(&place, &link).with_path("create", &link)?;
            }
        }
    }
    lake.env("LAKE_CACHE_DIR", cache.path());
    Ok(cache)
}
