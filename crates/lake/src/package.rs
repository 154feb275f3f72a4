//! One package of a project.

use std::fs;
use std::path::{Component, Path, PathBuf};

use proofgraph_model::files::normalized;
use proofgraph_process::git;
use proofgraph_skeleton::bare;

use crate::lakefile::{Lakefile, Settings};
use crate::manifest::{Entry, Manifest};
use crate::paths::resolved;
use crate::pins::GitClone;

pub struct Package {
    /// As Lake writes it, perhaps in guillemets. Empty for the project itself.
    pub name: String,
    /// The folder that has its files.
    pub origin: PathBuf,
    /// The folder in which Lake finds it: the origin, or a stand-in for it.
    pub folder: PathBuf,
    /// The revision of a git dependency that is unmodified, as are all that it requires.
    pub pin: Option<String>,
    /// It is a git dependency, and yet not pinned.
    pub modified: bool,
    pub(crate) lakefile: Lakefile,
    pub(crate) config_file: String,
    pub(crate) settings: Settings,
    /// The project has none.
    pub(crate) entry: Option<Entry>,
    pub(crate) clone: Option<GitClone>,
    /// The Lean files in a pinned package's clone that are not of its revision.
    pub(crate) added: Vec<PathBuf>,
    /// Where Lake says that its compiled modules go, within the build folder.
    pub(crate) library_dir: PathBuf,
}

impl Package {
    pub fn build_folder(&self) -> PathBuf {
        normalized(&self.folder.join(self.lakefile.build_dir()))
    }

    pub fn library_folder(&self) -> PathBuf {
        self.build_folder().join(&self.library_dir)
    }

    pub(crate) fn requires(&self, other: &Package) -> bool {
        self.lakefile.require.iter().any(|required| bare(&required.name) == bare(&other.name))
    }

    /// The folders to which Lake writes as it builds a package that is not pinned.
    pub(crate) fn output_folders(&self) -> [PathBuf; 2] {
        [self.build_folder(), self.folder.join(".lake/config")]
    }

    /// Whether a path in the build folder really is there. A build can leave links behind, and we
    /// must not write or remove through them.
    pub(crate) fn is_in_build_folder(&self, path: &Path) -> bool {
        resolved(path.parent().unwrap_or(path)).starts_with(resolved(&self.build_folder()))
    }

    /// How many folders above the package its lakefile reaches with `..`.
    pub(crate) fn parent_depth(&self) -> usize {
        let lakefile = &self.lakefile;
        let sources = lakefile.libraries.iter().map(|library| lakefile.source_dir(library));
        let parent_depth = sources
            .chain([lakefile.build_dir().to_owned()])
            .map(|path| path.components().filter(|part| *part == Component::ParentDir).count());
        parent_depth.max().unwrap_or(0)
    }

    /// Whether it lies in a clone that Lake made. Another commit may take it as pinned.
    pub(crate) fn is_cloned(&self, checkout: &Path) -> bool {
        let is_lakes = |root: &Path| {
            let head = fs::read_to_string(root.join(".git/HEAD"));
            root != checkout
                && root.starts_with(checkout)
                && head.is_ok_and(|head| !head.starts_with("ref:"))
        };
        let inner = self.origin.strip_prefix(checkout).unwrap_or(&self.origin);
        self.modified
            || inner.iter().any(|part| part == ".lake")
            || git::work_trees(&self.origin).next().is_some_and(is_lakes)
    }

    pub(crate) fn is_mathlib(&self) -> bool {
        self.name == "mathlib" && self.lakefile.programs.iter().any(|p| p.name == "cache")
    }
}

/// A manifest in which each package is a plain folder, so that Lake never asks git about it.
pub fn as_paths<'a>(packages: impl Iterator<Item = (&'a Package, &'a PathBuf)>) -> String {
    let entry = |(p, folder): (&Package, &PathBuf)| {
        Entry::at(&p.name, folder.clone(), Some(p.config_file.clone()))
    };
    Manifest { packages_dir: None, packages: packages.map(entry).collect() }.text()
}

pub(crate) fn arguments_for(settings: &Settings) -> impl Iterator<Item = String> {
    settings.iter().map(|(name, value)| format!("-K{name}={value}"))
}
