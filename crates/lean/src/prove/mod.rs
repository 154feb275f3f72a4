//! Filling the holes of an item's Lean file.
//!
//! One Lean process tries all candidates on a scratch copy. What works there is compiled, again as
//! a copy, and audited. Only then is the user's file replaced, in one step.

mod holes;
mod outside;
mod screen;
mod search;
mod trial;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use proofgraph_model::{Error, ItemId, Library, OnPath, Result, files};
use tempfile::TempDir;

pub use holes::{Filling, Hole, Shape, holes};
pub use outside::ask;
pub use screen::screen;
pub use search::{Attempt, Found, Request};

use crate::lake::Project;
use crate::lake::build::Outcome;
use crate::lake::modules::Module;
use crate::process::Running;
use crate::{Audit, Evidence, Workspace};

/// The tactics that are tried in order, unless `prove.tactics` replaces them. Those that a file
/// does not import cost nothing.
pub const LADDER: &[&str] = &[
    "assumption",
    "omega",
    "decide",
    "grind",
    "simp_all",
    "decide +kernel",
    "grind [Rat.abs]",
    "norm_num",
    "ring",
    "linarith",
    "positivity",
    "nlinarith",
    "field_simp; ring",
    "simp_all [← Rat.not_lt, Rat.lt_div_iff, Rat.div_lt_iff] <;> grind",
    "open Lean.Grind in\n  grind [!OrderedRing.mul_pos_iff, !Field.IsOrdered.inv_pos_iff, !Rat.natCast_nonneg]",
    "aesop",
    "exact?",
];

/// The work on one item's file.
pub struct Bench<'a> {
    project: &'a Project<'a>,
    library: &'a Library,
    item: ItemId,
    /// Of the file as it is.
    audit: &'a Audit,
    /// What the item's module imports, and last that module.
    modules: Vec<Module>,
    outcomes: Vec<Outcome>,
    homes: Vec<Option<ItemId>>,
    /// Holds the compiled `ProofgraphSearch`.
    helper: PathBuf,
    /// Holds the copies of the file. Lean can only read it.
    scratch: TempDir,
    /// The fillings that have passed the audit together.
    kept: Vec<Filling>,
}

impl<'a> Bench<'a> {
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
            return Err(Error::new(format!("{id} has no Lean file that was audited")));
        };
        let modules = project.modules(std::slice::from_ref(name));
        let outcomes = project.build(&modules)?;
        let written = audit.statement.as_ref().and_then(|claim| claim.written.as_ref());
        let checked = written.map(|written| &library.sources[written.span.file].text);
        let module = modules.last().filter(|module| Some(&module.text) == checked);
        let (Some(module), Some(Outcome::Built { .. })) = (module, outcomes.last()) else {
            return Err(changed(id));
        };
        let scratch = tempfile::tempdir().on("create a folder in", &std::env::temp_dir())?;
        let asked =
            project.lake(&["query", "--json", &format!("+{}:setup", module.name)], |_| ())?;
        let setup = asked.log.lines().rfind(|line| line.starts_with('{') && asked.succeeded());
        let setup = setup
            .ok_or_else(|| Error::new(format!("Lake cannot set up {name}: {}", asked.cause())))?;
        files::write_unsynced(&scratch.path().join("setup.json"), setup.as_bytes())?;
        let owned = &workspace.files.owned;
        let home = |module: &Module| Some(*owned.iter().find(|own| *own.1 == module.name)?.0);
        let homes = modules.iter().map(home).collect();
        let (helper, kept) = (search::helper(project)?, Vec::new());
        Ok(Self { project, library, item, audit, modules, outcomes, homes, helper, scratch, kept })
    }

    fn module(&self) -> &Module {
        &self.modules[self.modules.len() - 1]
    }

    /// Starts Lean on `text` as the item's module. It can write only to the project's scratch
    /// folder.
    fn start(&self, file: &Path, text: &str, more: &[&OsStr]) -> Result<Running> {
        files::write_unsynced(file, text.as_bytes())?;
        let mut access = self.project.read_access();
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
        files::write_within(&self.library.root, source, holes::fill(text, &self.kept)).map(drop)
    }
}

fn changed(id: &str) -> Error {
    Error::new(format!("the Lean of {id} changed while `prove` ran, so it is left as it is"))
        .help("run `proofgraph prove` again")
}

/// The first error among the messages of `lean --json`.
fn first_error(log: &str) -> Option<String> {
    let mut messages = log.lines().flat_map(serde_json::from_str::<serde_json::Value>);
    let error = messages.find(|message| message["severity"] == "error")?;
    error["data"].as_str().map(str::to_owned)
}
