//! Lake packages, git repositories and blueprints for the tests of the Lake layer.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::support::{Run, Scratch, lake};

pub fn toolchain_file() -> String {
    format!("leanprover/lean4:v{}\n", crate::support::TOOLCHAIN.version)
}

/// The inode and the change time of each file in a build folder, but for Lake's notes of hashes.
pub type Compiled = BTreeMap<PathBuf, (u64, i64, i64)>;

pub fn compiled(folder: &Path) -> Compiled {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    let is_compiled = |path: &Path| {
        path.iter().any(|part| part == "build" || part == "out")
            && path.extension().is_none_or(|end| end != "hash" && end != "nobuild")
    };
    let stamp = |entry: walkdir::DirEntry| {
        let file = entry.metadata().ok().filter(std::fs::Metadata::is_file)?;
        let name = entry.path().strip_prefix(folder).ok().filter(|name| is_compiled(name))?;
        Some((name.to_owned(), (file.ino(), file.ctime(), file.ctime_nsec())))
    };
    files.filter_map(stamp).collect()
}

/// The modules whose compiled files were written or removed between two looks.
pub fn recompiled(before: &Compiled, after: &Compiled) -> Vec<String> {
    let changed = before.keys().chain(after.keys()).filter(|f| before.get(*f) != after.get(*f));
    let mut names: Vec<_> =
        changed.filter_map(|file| Some(file.file_prefix()?.to_str()?.to_owned())).collect();
    names.sort();
    names.dedup();
    names
}

impl Scratch {
    /// A committed package `name` with the library `Name`, whose root file has `lean` in it.
    pub fn package(name: &str, lean: &str) -> Self {
        let (package, library) = (Self::empty(), name[..1].to_uppercase() + &name[1..]);
        let lakefile = format!("name = \"{name}\"\n[[lean_lib]]\nname = \"{library}\"\n");
        package.write("lakefile.toml", lakefile).write(&format!("{library}.lean"), lean);
        package.write(".gitignore", "/.lake\n").commit_all();
        package
    }

    /// A blueprint with a finished theorem for each of the Lean `names`, and no lakefile yet.
    pub fn blueprint_of(names: &[&str]) -> Self {
        let node = |name: &&str| {
            format!(
                "\\begin{{theorem}}\\label{{{name}}}\\lean{{{name}}}\\leanok So.\\end{{theorem}}\n\
                 \\begin{{proof}}\\leanok Clear.\\end{{proof}}\n"
            )
        };
        let nodes: String = names.iter().map(node).collect();
        let web = format!(
            "\\newtheorem{{theorem}}{{Theorem}}\\begin{{document}}\\chapter{{One}}\n{nodes}\\end{{document}}\n"
        );
        let blueprint = Self::empty();
        blueprint.write("blueprint/src/web.tex", web).write("lean-toolchain", toolchain_file());
        blueprint.write(".gitignore", "/.lake\n");
        blueprint
    }

    /// Commits everything, and gives the commit.
    pub fn commit_all(&self) -> String {
        for command in ["init", "add --all", "commit --allow-empty --message change"] {
            self.git("", &command.split(' ').collect::<Vec<_>>());
        }
        self.git("", &["rev-parse", "HEAD"])
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.root().display())
    }

    /// The table of a `lakefile.toml` that requires this repository as `name`.
    pub fn required_as(&self, name: &str) -> String {
        format!("\n[[require]]\nname = \"{name}\"\ngit = \"{}\"\n", self.url())
    }

    /// Runs plain Lake in a folder of the scratch. It has to succeed.
    #[track_caller]
    pub fn lake(&self, folder: &str, arguments: &[&str]) -> Run {
        Run::of(lake().args(arguments).current_dir(self.path(folder))).exits(0)
    }

    /// The modules that are compiled while `work` runs.
    pub fn compiled_by<T>(&self, work: impl FnOnce() -> T) -> Vec<String> {
        let before = compiled(self.root());
        work();
        recompiled(&before, &compiled(self.root()))
    }
}
