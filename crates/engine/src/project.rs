//! The files that decide what Lean a library is built with: its toolchain, lakefiles and pins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proofgraph_lake::manifest::{Entry, MANIFEST, Manifest, Source};
use proofgraph_model::{Library, Result, WithPath, files};
use serde_json::json;

use crate::bounds;

const FILES: [&str; 4] =
    ["lean-toolchain", "lakefile.toml", "lakefile.lean", ".lake/package-overrides.json"];

/// The folder of each path dependency, from the library's root, and the lakefile that its entry in
/// the manifest names there.
fn local_packages(library: &Library) -> Vec<(PathBuf, Option<String>)> {
    let project = &library.config.paths.lean;
    let local = |package: Entry| match package.source {
        Source::Path { dir } => Some((project.join(dir), package.config_file)),
        Source::Git { .. } => None,
    };
    let packages = packages(&library.root.join(project)).unwrap_or_default();
    packages.into_iter().filter_map(local).collect()
}

/// Where Lake is sent by the manifest's path dependencies.
pub fn path_dependencies(library: &Library) -> Vec<PathBuf> {
    let places = |(folder, named): (PathBuf, Option<String>)| {
        let folder = library.root.join(folder);
        Vec::from_iter(named.iter().map(|name| folder.join(name)).chain([folder.clone()]))
    };
    local_packages(library).into_iter().flat_map(places).collect()
}

/// Those of the Lake project and of its path dependencies, by path from the library's root. `top`
/// is the root of the tree that the library is in.
pub fn files(library: &Library, top: &Path) -> Result<BTreeMap<String, String>> {
    let own = (library.config.paths.lean.clone(), None);
    let mut found = BTreeMap::new();
    let shown = |path: &Path| {
        let path = files::normalized(&library.root.join(path));
        pathdiff::diff_paths(&path, &library.root).unwrap_or(path).display().to_string()
    };
    for (folder, named) in local_packages(library).into_iter().chain([own]) {
        // What lies inside a git dependency changes only with that dependency's pin.
        if files::normalized(&folder).iter().any(|part| part == ".lake") {
            continue;
        }
        let named =
            named.iter().flat_map(|name| ["", ".lean", ".toml"].map(|end| format!("{name}{end}")));
        for name in FILES.map(str::to_owned).into_iter().chain(named) {
            let text = text(&library.root.join(&folder).join(&name), top)?;
            found.extend(text.map(|text| (shown(&folder.join(name)), text)));
        }
        // Lake writes a manifest where there is none, so only what it pins is compared. One that
        // cannot be read is compared whole.
        let place = library.root.join(&folder);
        let pins = match packages(&place) {
            Ok(packages) => Some(packages.iter().map(pin).collect::<String>()),
            Err(_) => text(&place.join(MANIFEST), top)?,
        };
        let pins = pins.filter(|pins| !pins.is_empty());
        found.extend(pins.map(|pins| (shown(&folder.join(MANIFEST)), pins)));
    }
    Ok(found)
}

/// The text goes into reports, so a file that could be anybody's secret gives only a hash.
fn text(path: &Path, top: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = std::fs::read(path).with_path("read", path)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let real = path.canonicalize().with_path("open", path)?;
    let is_lakes = FILES.iter().any(|name| real.ends_with(name));
    let is_own = !path.is_symlink() && bounds::stray(top, path).is_none();
    Ok(Some(match is_lakes || is_own {
        true => format!("{text}\n"),
        false => format!(
            "another file, not shown here, with the hash {}\n",
            proofgraph_model::digest([text])
        ),
    }))
}

/// The entries of the manifest in a folder, in the order in which Lake looks at them.
fn packages(folder: &Path) -> Result<Vec<Entry>> {
    let manifest = if folder.join(MANIFEST).is_file() { Manifest::of(folder)? } else { None };
    Ok(manifest.unwrap_or_default().packages)
}

/// A line with the fields of an entry that decide what is built.
fn pin(package: &Entry) -> String {
    let (package, keys) = (json!(package), ["name", "url", "rev", "subDir", "dir", "configFile"]);
    let fields = keys.into_iter().filter(|key| !package[key].is_null());
    fields.map(|key| format!("{key}={}", package[key])).collect::<Vec<_>>().join(" ") + "\n"
}
