//! Views of packages, for versions of Lake that cannot work in a package's own folder when contained.
//!
//! Up to Lean 4.30, Lake compiles each `lakefile.lean` into the `.lake` of that very package, where
//! the author's code must not write. It is therefore shown a folder of links to the package's files
//! and build folder, with a `.lake` that it may write. Before 4.22, Lean names a module after the real
//! path of its source, so there a view has copies of the sources.

use std::path::{Path, PathBuf};

use proofgraph_model::files::{self, normalized};
use proofgraph_model::{Result, WithPath, digest};
use proofgraph_process::Access;
use proofgraph_store as store;

use crate::modules::read_source;
use crate::project::{FRESH, Project};
use crate::stand_in;

/// The first minor version in which every release keeps compiled lakefiles in the workspace.
const SHARES_CONFIGURATIONS: u32 = 31;
/// The first minor version in which Lake tells Lean the name of the module.
const NAMES_MODULES: u32 = 22;

/// The folder in which Lake is to find a package. If that is a view, it is brought up to date and
/// added to `access`.
pub fn view_of(project: &Project, at: usize, access: &mut Access) -> Result<PathBuf> {
    let (package, minor) = (&project.packages[at], project.tools.toolchain.minor);
    let folder = &package.folder;
    let is_compiled = minor < SHARES_CONFIGURATIONS && !package.config_file.ends_with(".toml");
    let needs_copies = minor < NAMES_MODULES && package.pin.is_none();
    if !(is_compiled || needs_copies && *folder != package.origin) {
        return Ok(folder.clone());
    }

    let top = folder.ancestors().nth(package.parent_depth()).unwrap_or(folder);
    // Lake keeps to the settings with which it first compiled a lakefile.
    let name = digest([format!("{:?}", (folder, &package.pin, &package.settings))]);
    let copy = project.state.join(if project.fresh { FRESH } else { "views" }).join(name.short(16));
    let in_view = |path: &Path| normalized(&copy.join(path.strip_prefix(top).unwrap_or(path)));

    let libraries = project.libraries.iter().filter(|lib| needs_copies && lib.package == at);
    let sources: Vec<_> = libraries.flat_map(|library| library.files()).map(|m| m.1).collect();
    let in_folder = |source: &PathBuf| {
        let way = pathdiff::diff_paths(source, &package.origin).unwrap_or_default();
        normalized(&folder.join(way))
    };
    let compiled = Path::new(package.config_file.rsplit('/').next().unwrap_or_default());
    let compiled = ["olean", "olean.trace", "olean.lock"].map(|end| compiled.with_extension(end));
    let lakes = compiled.into_iter().chain(["config".into()]);
    let lakes = lakes.map(|name| folder.join(".lake").join(name));
    let left_out: Vec<_> = sources.iter().map(in_folder).chain(lakes).collect();
    stand_in::link_tree(top, &copy, &left_out)?;
    for source in &sources {
        let place = in_view(&in_folder(source));
        match read_source(source) {
            Ok(text) => files::write(&place, text).map(drop)?,
            Err(_) => store::remove(&place)?,
        }
    }

    let view = in_view(folder);
    let lake = view.join(".lake");
    std::fs::create_dir_all(&lake).with_path("create", &lake)?;
    access.write.push(lake);
    access.read.push(copy);
    Ok(view)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::process::Command;

    use proofgraph_process as process;
    use proofgraph_skeleton::ModuleName;
    use proofgraph_store::Quiet;
    use proofgraph_toolchain::Tool;

    use super::*;
    use crate::folders::ask_layout;
    use crate::{BuildOutcome, OpenOptions, build, open, read_modules};

    /// A lakefile that writes where Lake 4.24 would, once the file `old` is beside the project's.
    fn lakefile(name: &str, root: &Path, rest: &str) -> String {
        format!(
            "import Lake\nopen Lake DSL\npackage {name}\nlean_lib {name}\n{rest}\n\
             #eval show IO _ from do if ← System.FilePath.pathExists {:?} then\n  \
             IO.FS.writeFile (__dir__ / \".lake/lakefile.olean.lock\") \"\"\n",
            root.join("old")
        )
    }

    /// Refuses a source behind a link, as Lean 4.21 would.
    const NO_LINKS: &str = "#eval show IO _ from do\n  \
        unless (← IO.FS.realPath \"Own/Inner.lean\") == (← IO.currentDir) / \"Own/Inner.lean\" do\n    \
        throw (.userError \"not in the root folder\")\n";

    #[test]
    fn an_old_lake_builds_in_place_and_writes_no_package_s_lake_folder() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        let (root, upstream) = (top.join("own"), top.join("upstream"));
        let write = |path: PathBuf, text: &str| assert!(files::write(&path, text).unwrap());
        write(upstream.join("lakefile.lean"), &lakefile("Pinned", &root, ""));
        write(upstream.join("Pinned.lean"), "def one := 1\n");
        for arguments in ["init", "add .", "-c user.name=T -c user.email=t@t commit -m first"] {
            let mut git = Command::new("git");
            process::output(git.args(arguments.split(' ')).current_dir(&upstream)).unwrap();
        }
        let requirement = format!("require Pinned from git {upstream:?}");
        write(root.join("lakefile.lean"), &lakefile("Own", &root, &requirement));
        write(root.join("Own/Inner.lean"), &format!("import Pinned\n{NO_LINKS}"));

        let mut project =
            open(&root, &root, &Default::default(), &OpenOptions::default(), &Quiet).unwrap();
        project.tools.toolchain.minor = 21;
        write(root.join("old"), "old");
        store::remove(&project.state.join("layout")).unwrap();
        ask_layout(&mut project).unwrap();
        let build = |text: &str| {
            write(root.join("Own.lean"), &format!("import Own.Inner\n{text}\n"));
            build(&project, &read_modules(&project, &[ModuleName(vec!["Own".into()])])).unwrap()
        };
        let outcomes = build("example : one = 1 := rfl");
        assert!(matches!(outcomes[..], [BuildOutcome::Built { .. }, BuildOutcome::Built { .. }]));
        assert!(!root.join(".lake/lakefile.olean.lock").exists());
        assert!(project.packages[0].library_folder().starts_with(root.join(".lake/build")));
        let outcomes = build("example : one = 2 := rfl");
        assert!(matches!(&outcomes[1], BuildOutcome::Failed(errors) if errors[0].line == 2));

        let missing = project.tool(Tool::Tactics).unwrap().unwrap_err();
        assert!(missing.explained().ends_with("step proofs need Lean 4.27 or later"));

        let toolchain = &project.tools.toolchain;
        let mut lake = toolchain.command(&toolchain.program("lake"), &root);
        process::output(lake.args(["build", "--no-build", "+Own.Inner"])).unwrap();
        fs::remove_dir_all(&project.state).unwrap();
    }
}
