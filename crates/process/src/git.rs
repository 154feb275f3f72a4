//! Running git, and asking it which files came with a checkout.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use proofgraph_model::{Error, Result, WithPath};

/// What git sets for a hook. Any of it would send a command to the wrong tree or index.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"];

/// The user's git, with their settings, in `folder`. It runs no hook and no file monitor.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null()).env("GIT_OPTIONAL_LOCKS", "0");
    git.args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
    for name in HOOK_VARIABLES {
        git.env_remove(name);
    }
    git
}

/// [`command`] on the repository whose working tree is exactly `folder`. Git does not search for
/// one, so committed files that look like a bare repository are never taken for it.
pub fn in_work_tree(folder: &Path) -> Command {
    let mut git = command(folder);
    git.args(["--git-dir=.git", "--work-tree=."]);
    git
}

/// What the command prints, without its last line end.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let mut output = command.output().with_path("run", Path::new("git"))?;
    if !output.status.success() {
        return Err(Error::new(format!("git: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    output.stdout.pop_if(|byte| *byte == b'\n');
    Ok(output.stdout)
}

/// [`output`] as text.
pub fn text(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output(command)?).into_owned())
}

/// The roots of the working trees that hold a path, innermost first.
pub fn work_trees(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().filter(|folder| {
        let git = folder.join(".git");
        git.is_file() || git.join("HEAD").is_file()
    })
}

/// The files and links in the indexes of the repositories asked about so far.
#[derive(Default)]
pub struct Tracked {
    /// By working tree. The paths are sorted, and in lower case, since a file system may ignore case.
    paths: HashMap<PathBuf, Vec<String>>,
    /// The same as git spells them, each from the root of the file system.
    exact: HashSet<PathBuf>,
}

impl Tracked {
    /// A tracked file that is at `path`, lies under it, or is a link on the way to it. Submodules
    /// and the empty files that only keep a folder do not count.
    pub fn find(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        for root in work_trees(path).filter(|root| *root != path) {
            self.list(root)?;
            let tracked = &self.paths[root];
            let inner = path.strip_prefix(root).unwrap_or(path).to_string_lossy().to_lowercase();
            let mut on_the_way = Path::new(&inner).ancestors().filter_map(Path::to_str);
            let above =
                on_the_way.find(|step| tracked.binary_search_by(|t| (**t).cmp(step)).is_ok());
            let prefix = format!("{inner}/");
            let below = tracked.get(tracked.partition_point(|name| *name < prefix));
            let below = below.map(String::as_str).filter(|name| name.starts_with(&prefix));
            if let Some(name) = above.or(below) {
                return Ok(Some(root.join(name)));
            }
        }
        Ok(None)
    }

    /// Whether git tracks this very file.
    pub fn has(&mut self, file: &Path) -> Result<bool> {
        work_trees(file).try_for_each(|root| self.list(root))?;
        Ok(self.exact.contains(file))
    }

    fn list(&mut self, root: &Path) -> Result<()> {
        if self.paths.contains_key(root) {
            return Ok(());
        }
        let listing =
            text(in_work_tree(root).args(["ls-files", "--stage", "-z"])).map_err(|cause| {
                Error::new(format!(
                    "cannot tell which files git tracks in {}: {cause}",
                    root.display()
                ))
            })?;
        let entries = listing.split('\0').filter_map(|entry| entry.split_once('\t'));
        let counts = |(stage, name): &(&str, &str)| {
            let keeps_folder = name.ends_with("/.gitkeep") || name.ends_with("/.gitignore");
            let (is_submodule, is_link) =
                (stage.starts_with("160000"), stage.starts_with("120000"));
            is_link || !(is_submodule || keeps_folder)
        };
        let names: Vec<_> = entries.filter(counts).map(|(_, name)| name).collect();
        self.exact.extend(names.iter().map(|name| root.join(name)));
        let mut names: Vec<_> = names.into_iter().map(str::to_lowercase).collect();
        names.sort();
        self.paths.insert(root.to_owned(), names);
        Ok(())
    }
}
