//! The files that decide what Lean a library is built with: its toolchain, lakefiles and pins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proofgraph_model::{Library, OnPath, Result, files};
use serde_json::Value;

use super::bounds;

const MANIFEST: &str = "lake-manifest.json";
const FILES: [&str; 4] =
    ["lean-toolchain", "lakefile.toml", "lakefile.lean", ".lake/package-overrides.json"];

/// The folder of each path dependency, from the library's root, and the files that its entry in the
/// manifest names there.
fn local_packages(library: &Library) -> Vec<(PathBuf, Vec<String>)> {
    let project = &library.config.paths.lean;
    let local = |package: &Value| {
        let named = ["configFile", "manifestFile"].iter().filter_map(|key| package[key].as_str());
        Some((project.join(package["dir"].as_str()?), named.map(str::to_owned).collect()))
    };
    packages(&library.root.join(project)).iter().filter_map(local).collect()
}

/// Where Lake is sent by the manifest's path dependencies.
pub fn path_dependencies(library: &Library) -> Vec<PathBuf> {
    let places = |(folder, named): (PathBuf, Vec<String>)| {
        let folder = library.root.join(folder);
        Vec::from_iter(named.iter().map(|name| folder.join(name)).chain([folder.clone()]))
    };
    local_packages(library).into_iter().flat_map(places).collect()
}

/// Those of the Lake project and of its path dependencies, by path from the library's root. `top`
/// is the root of the tree that the library is in.
pub fn files(library: &Library, top: &Path) -> Result<BTreeMap<String, String>> {
    let own = (library.config.paths.lean.clone(), Vec::new());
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
        let named = named.iter().filter(|name| !name.ends_with(".json"));
        let named = named.flat_map(|name| ["", ".lean", ".toml"].map(|end| format!("{name}{end}")));
        for name in FILES.map(str::to_owned).into_iter().chain(named) {
            let text = text(&library.root.join(&folder).join(&name), top)?;
            found.extend(text.map(|text| (shown(&folder.join(name)), text)));
        }
        // Lake writes a manifest where there is none, so only what it pins is compared.
        let pins = pins(&library.root.join(&folder));
        if !pins.is_empty() {
            found.insert(shown(&folder.join(MANIFEST)), pins);
        }
    }
    Ok(found)
}

/// The text goes into reports, so a file that could be anybody's secret gives only a hash.
fn text(path: &Path, top: &Path) -> Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = std::fs::read(path).on("read", path)?;
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let real = path.canonicalize().on("open", path)?;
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

/// A manifest that cannot be read pins nothing, and stops any run of Lean.
fn packages(folder: &Path) -> Vec<Value> {
    let path = folder.join(MANIFEST);
    let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten();
    let manifest: Value = serde_json::from_slice(&bytes.unwrap_or_default()).unwrap_or_default();
    manifest["packages"].as_array().cloned().unwrap_or_default()
}

/// A line for each package, in the order in which Lake looks at them.
fn pins(folder: &Path) -> String {
    let line = |package: &Value| {
        let keys = ["name", "url", "rev", "subDir", "dir", "configFile"].into_iter();
        let fields = keys.filter(|key| !package[key].is_null());
        fields.map(|key| format!("{key}={}", package[key])).collect::<Vec<_>>().join(" ") + "\n"
    };
    packages(folder).iter().map(line).collect()
}
