//! `lake-manifest.json`, in which Lake pins a project's dependencies.

use std::path::{Path, PathBuf};

use proofgraph_model::{Result, WithPath, files};
use proofgraph_skeleton::bare;
use serde::{Deserialize, Serialize};

pub const MANIFEST: &str = "lake-manifest.json";
pub const NO_PACKAGES: &str =
    "{\"version\": \"1.1.0\", \"packagesDir\": \".lake/packages\", \"packages\": []}\n";
/// Where Lake clones git dependencies, unless the project says otherwise.
pub const PACKAGES: &str = ".lake/packages";

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub packages_dir: Option<PathBuf>,
    #[serde(default)]
    pub packages: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// As Lake writes it, perhaps in guillemets.
    pub name: String,
    #[serde(default)]
    pub scope: String,
    /// A dependency requires it, and the project itself does not.
    #[serde(default)]
    pub inherited: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_file: Option<String>,
    #[serde(flatten)]
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Source {
    Path { dir: PathBuf },
    Git { url: String, rev: String, input_rev: Option<String>, sub_dir: Option<PathBuf> },
}

impl Entry {
    /// An entry for a package that is a plain folder.
    pub fn at(name: &str, dir: PathBuf, config_file: Option<String>) -> Self {
        let (name, scope, source) = (name.to_owned(), String::new(), Source::Path { dir });
        Self { name, scope, inherited: false, config_file, source }
    }

    /// The revision of a git dependency.
    pub fn rev(&self) -> Option<&str> {
        match &self.source {
            Source::Git { rev, .. } => Some(rev),
            Source::Path { .. } => None,
        }
    }

    /// The entry as a project has it that requires this entry's project, which lies at `way`.
    pub fn inherited_through(mut self, way: &Path) -> Self {
        if let Source::Path { dir } = &mut self.source {
            *dir = way.join(&*dir);
        }
        Self { inherited: true, ..self }
    }
}

impl Manifest {
    /// The manifest of the package in `folder`, if it has one.
    pub fn of(folder: &Path) -> Result<Option<Self>> {
        Self::read(&folder.join(MANIFEST))
    }

    pub fn read(path: &Path) -> Result<Option<Self>> {
        let text = files::read_optional(path)?;
        text.map(|text| serde_json::from_str(&text).with_path("read", path)).transpose()
    }

    /// Of several entries with one name, Lake takes the last.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.packages.iter().rfind(|entry| bare(&entry.name) == bare(name))
    }

    pub fn packages_dir(&self) -> &Path {
        self.packages_dir.as_deref().unwrap_or(Path::new(PACKAGES))
    }

    pub fn text(&self) -> String {
        let (folder, packages) = (self.packages_dir(), &self.packages);
        let json =
            serde_json::json!({ "version": "1.1.0", "packagesDir": folder, "packages": packages });
        format!("{json:#}\n")
    }
}
