//! The scratch copy of an item's file on which candidates are tried.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use proofgraph_lake::{
    BuildOutcome, Module, Project, build, module_setups, read_access, read_modules,
};
use proofgraph_model::evidence::{Evidence, ItemAudit};
use proofgraph_model::{Error, ItemId, Library, Result, WithPath, digest, files};
use proofgraph_process::{self as process, Running};
use proofgraph_skeleton::{Filling, fill};
use proofgraph_store as store;
use tempfile::TempDir;

use crate::workspace::Workspace;

/// The work on one item's file.
pub struct Workbench<'a> {
    pub(super) project: &'a Project<'a>,
    pub(super) library: &'a Library,
    pub(super) item: ItemId,
    /// The audit of the item's file before any hole is filled.
    pub(super) audit: &'a ItemAudit,
    /// What the item's module imports, and last that module.
    pub(super) modules: Vec<Module>,
    pub(super) outcomes: Vec<BuildOutcome>,
    pub(super) homes: Vec<Option<ItemId>>,
    /// Holds the compiled `ProofgraphSearch`.
    helper: PathBuf,
    /// Holds the copies of the file. Lean can only read it.
    pub(super) scratch: TempDir,
    /// The fillings that have passed the audit together.
    pub(super) kept: Vec<Filling>,
}

impl<'a> Workbench<'a> {
    /// `evidence` is what the workspace has just gathered, with an audit of the item.
    pub fn open(
        workspace: &'a Workspace<'a>,
        library: &'a Library,
        evidence: &'a Evidence,
        item: ItemId,
    ) -> Result<Self> {
        let id = &library[item].id;
        let (Some(project), Some(name), Some(audit)) =
            (&workspace.project, workspace.files.owned.get(&item), evidence.audit(item))
        else {
            return Err(Error::new(format!("the Lean of {id} does not build, or states nothing"))
                .help(format!("`proofgraph why {id}` shows what to mend")));
        };
        let modules = read_modules(project, std::slice::from_ref(name));
        let outcomes = build(project, &modules)?;
        let written = audit.statement.as_ref().and_then(|claim| claim.written.as_ref());
        let checked = written.map(|written| &library.sources[written.span.file].text);
        let module = modules.last().filter(|module| Some(&module.text) == checked);
        let (Some(_), Some(BuildOutcome::Built { .. })) = (module, outcomes.last()) else {
            return Err(changed(id));
        };
        let scratch = tempfile::tempdir().with_path("create a folder in", &std::env::temp_dir())?;
        let setup = module_setups(project, &[name])?.concat();
        files::write_unsynced(&scratch.path().join("setup.json"), setup.as_bytes())?;
        let owned = &workspace.files.owned;
        let home = |module: &Module| Some(*owned.iter().find(|own| *own.1 == module.name)?.0);
        let homes = modules.iter().map(home).collect();
        let (helper, kept) = (helper(project)?, Vec::new());
        Ok(Self { project, library, item, audit, modules, outcomes, homes, helper, scratch, kept })
    }

    /// The item's file, as it was audited.
    pub fn text(&self) -> &str {
        &self.module().text
    }

    pub(super) fn module(&self) -> &Module {
        &self.modules[self.modules.len() - 1]
    }

    /// Starts Lean on `text` as the item's module. It can write only to the project's scratch
    /// folder.
    pub(super) fn start(&self, file: &Path, text: &str, more: &[&OsStr]) -> Result<Running> {
        files::write_unsynced(file, text.as_bytes())?;
        let mut access = read_access(self.project);
        access.read.extend([self.helper.clone(), self.scratch.path().to_owned()]);
        let mut path = OsStr::new("LEAN_PATH=").to_owned();
        path.push(&self.helper);
        let lean = self.project.tools.toolchain.program("lean");
        let arguments = [&*path, lean.as_ref(), "--json".as_ref(), "--setup=setup.json".as_ref()];
        let arguments = [&arguments[..], more, &[file.as_ref()]].concat();
        self.project.start(Path::new("/usr/bin/env"), arguments, self.scratch.path(), &access)
    }

    /// Writes what has passed the audit to the user's file.
    pub fn write(self) -> Result<()> {
        let Module { source, text, .. } = self.module();
        if self.kept.is_empty() {
            return Ok(());
        } else if files::read_optional(source)?.as_ref() != Some(text) {
            return Err(changed(&self.library[self.item].id));
        }
        files::write_within(&self.library.root, source, fill(text, &self.kept)).map(drop)
    }
}

fn changed(id: &str) -> Error {
    Error::new(format!("the Lean of {id} changed meanwhile, so it is left as it is"))
        .help("run the command again")
}

/// The first error among the messages of `lean --json`.
pub fn first_error(log: &str) -> Option<String> {
    let mut messages = log.lines().flat_map(serde_json::from_str::<serde_json::Value>);
    let error = messages.find(|message| message["severity"] == "error")?;
    error["data"].as_str().map(str::to_owned)
}

const HELPER: &str = include_str!("ProofgraphSearch.lean");

/// The folder of the compiled helper, which is built once for each toolchain.
fn helper(project: &Project) -> Result<PathBuf> {
    let name = format!("search-{}", digest([project.tools.id.as_str(), HELPER]).short(16));
    let folder = store::cache_folder()?.join("tools").join(name);
    std::fs::create_dir_all(&folder).with_path("create", &folder)?;
    let _dir_lock = store::lock_dir(&folder, project.progress)?;
    if !folder.join("ready").is_file() {
        files::write(&folder.join("ProofgraphSearch.lean"), HELPER)?;
        let toolchain = &project.tools.toolchain;
        let mut lean = toolchain.command(&toolchain.program("lean"), &folder);
        process::output(lean.args(["-o", "ProofgraphSearch.olean", "ProofgraphSearch.lean"]))?;
        files::write(&folder.join("ready"), "")?;
    }
    Ok(folder)
}
