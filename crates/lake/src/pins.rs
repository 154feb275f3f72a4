//! Whether a git dependency is what its pin says.
//!
//! A clone's own index can be told to overlook an edit, so it is not used, and nor is the clone's
//! configuration: a repository of our own borrows its objects and compares its files.

use std::path::{Path, PathBuf};
use std::process::Command;

use proofgraph_model::digest;
use proofgraph_model::files::{self, normalized};
use proofgraph_process::git;
use proofgraph_store as store;

use crate::lakefile::LAKEFILES;

/// The index in which the clone's files were last seen. Git writes it again whenever one of them has
/// been touched.
pub fn index(clone: &Path, rev: &str, state: &Path) -> PathBuf {
    let name = digest([clone.as_os_str().as_encoded_bytes(), rev.as_bytes()]);
    state.join("pins").join(name).join("index")
}

/// How a clone differs from its pinned revision.
#[derive(Clone, Debug, PartialEq)]
pub enum PinState {
    /// It has each file unchanged, but for line ends and modes. These Lean files were added, which
    /// does no harm unless one is imported.
    Pinned { added: Vec<PathBuf> },
    /// With the first file that differs, if that is known.
    Modified(Option<String>),
}

pub fn compare(clone: &Path, rev: &str, state: &Path) -> PinState {
    if rev.len() != 40 || !rev.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return PinState::Modified(None);
    }
    let index = index(clone, rev, state);
    let own = index.parent().unwrap_or(&index);
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        // With `env_clear`, Rust would start git by copying this whole process, to search `PATH`.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name != "PATH") {
            git.env_remove(name);
        }
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DIR", own).env("GIT_WORK_TREE", clone);
        git.args(["-c", "core.autocrlf=input", "-c", "core.fileMode=false"]);
        git::text(git.current_dir(clone).args(arguments)).ok()
    };
    let compare = || {
        if !index.is_file() {
            std::fs::create_dir_all(own).ok()?;
            git(&["init", "--quiet", "--template="])?;
            let objects =
                git::text(git::in_work_tree(clone).args(["rev-parse", "--git-path", "objects"]));
            let objects = format!("{}\n", clone.join(objects.ok()?).display());
            files::write_unsynced(&own.join("objects/info/alternates"), objects.as_bytes()).ok()?;
            // Git does not check a subtree against its hash as it reads one. Given the tree twice,
            // it hashes what it read afresh.
            git(&["read-tree", rev, rev])?;
            let pinned =
                git(&["-c", "core.commitGraph=false", "rev-parse", &format!("{rev}^{{tree}}")])?;
            if git(&["write-tree"])? != pinned {
                store::remove(own).ok()?;
                return None;
            }
        }
        if git(&["update-index", "--refresh"]).is_none() {
            let changed = git(&["diff-files", "--name-only", "-z"])?;
            return Some(PinState::Modified(
                changed.split_terminator('\0').next().map(str::to_owned),
            ));
        }
        let added =
            git(&["ls-files", "-z", "--others", "--exclude=.lake", "*.lean", "*lakefile.*"])?;
        let added = added.split_terminator('\0');
        Some(match added.clone().find(|name| LAKEFILES.iter().any(|file| name.ends_with(file))) {
            Some(lakefile) => PinState::Modified(Some(lakefile.to_owned())),
            None => PinState::Pinned { added: added.map(|name| clone.join(name)).collect() },
        })
    };
    // The index is only a cache of what was seen before, so a refusal is asked again without it.
    let had_index = index.is_file();
    let found = match compare() {
        None | Some(PinState::Modified(_)) if had_index && store::remove(own).is_ok() => compare(),
        found => found,
    };
    found.unwrap_or(PinState::Modified(None))
}

#[derive(Clone)]
pub struct GitClone {
    /// Where the manifest has it, and where it is.
    pub usual: PathBuf,
    pub folder: PathBuf,
    pub rev: String,
    pub state: PinState,
}

impl GitClone {
    /// The folder of the clone that Lake would reach by this path, if there is one.
    pub fn package_at(&self, path: &Path) -> Option<PathBuf> {
        let path = normalized(path);
        let inner =
            [&self.usual, &self.folder].into_iter().find_map(|top| path.strip_prefix(top).ok())?;
        self.folder.join(inner).canonicalize().ok().filter(|real| real.starts_with(&self.folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_whose_objects_lie_is_modified() {
        let (clone, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let shell = |script: &str| {
            let script = format!(
                "commit() {{ git add . && git -c user.name=T -c user.email=t@example.org commit -qm x; }}; {script}"
            );
            proofgraph_process::output(
                Command::new("sh").args(["-ec", &script]).current_dir(&clone),
            )
            .unwrap()
        };
        let rev = shell(
            "git init -q 2>/dev/null; mkdir A; echo honest > A/B.lean; commit; git rev-parse HEAD",
        );
        let found = || compare(clone.path(), rev.trim(), state.path());
        assert_eq!(found(), PinState::Pinned { added: Vec::new() });
        shell("echo extra > A/C.lean");
        assert_eq!(found(), PinState::Pinned { added: vec![clone.path().join("A/C.lean")] });
        shell("echo extra > lakefile.lean");
        assert_eq!(found(), PinState::Modified(Some("lakefile.lean".into())));
        shell(
            r"rm A/C.lean lakefile.lean; echo forged > A/B.lean; commit
            object() { git rev-parse $1:A | sed 's,..,.git/objects/&/,'; }
            cp -f $(object HEAD) $(object HEAD~1)",
        );
        assert!(matches!(found(), PinState::Modified(_)));
    }
}
