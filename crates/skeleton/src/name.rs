//! Lean's names for modules and for the hypotheses of labels.

use std::path::{Path, PathBuf};

/// The components of a module's name. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleName(pub Vec<String>);

impl ModuleName {
    /// The module of a file, given by its path within a source folder, if Lean can name it.
    pub fn of(path: &Path) -> Option<Self> {
        let path = path.to_str()?.strip_suffix(".lean")?;
        Self::from_parts(path.split('/'))
    }

    /// The module that an `import` names in these words, such as `Items.«lem-a»`.
    pub fn parse(written: &str) -> Option<Self> {
        let part = regex::regex!(r"«[^»]+»|[\p{L}_][\p{L}\p{N}_'!?]*");
        let parts: Vec<_> = part.find_iter(written).map(|part| part.as_str()).collect();
        let name = Self::from_parts(parts.iter().map(|part| part.trim_matches(['«', '»'])));
        name.filter(|_| parts.join(".") == written)
    }

    pub fn from_parts<'a>(parts: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let parts: Vec<String> = parts.into_iter().map(str::to_owned).collect();
        let is_plain = |part: &String| {
            !matches!(part.as_str(), "" | "." | "..")
                && !part.contains(|c: char| c.is_control() || "/\\«»\":".contains(c))
        };
        (!parts.is_empty() && parts.iter().all(is_plain)).then_some(Self(parts))
    }

    /// Lake writes names with guillemets in some messages and without them in others.
    pub fn is_logged_as(&self, name: &str) -> bool {
        bare(name) == self.0.join(".")
    }

    pub fn file(&self, folder: &Path, ending: &str) -> PathBuf {
        folder.join(format!("{}.{ending}", self.0.join("/")))
    }
}

/// A name without its guillemets, as folders, logs and prose have it.
pub fn bare(name: &str) -> String {
    name.replace(['«', '»'], "")
}

/// A name's component as Lean reads it, in guillemets if need be.
pub fn escaped(part: &str) -> String {
    let is_plain = part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "_'".contains(c));
    if is_plain { part.to_owned() } else { format!("«{part}»") }
}

impl std::fmt::Display for ModuleName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.iter().map(|part| escaped(part)).collect::<Vec<_>>().join("."))
    }
}
