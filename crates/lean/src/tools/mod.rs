//! A Lean toolchain, and the tools that are compiled with it from this crate's own sources.

mod compile;
mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs};

use include_dir::{Dir, include_dir};
use proofgraph_model::{OnPath, Result};

pub use toolchain::{
    FIRST_FOR_TACTICS, TESTED, Toolchain, caution, default_version, toolchain_file,
};

use crate::{Progress, store};

static TACTICS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tactics");
static AUDITOR: Dir = include_dir!("$CARGO_MANIFEST_DIR/auditor");

/// The Lake configuration of a new library.
pub const LAKEFILE: &str = include_str!("lakefile.toml");

/// Each file of an embedded folder, at any depth, with its path.
pub fn contents(folder: &'static Dir) -> Vec<(&'static Path, &'static [u8])> {
    let own = folder.files().map(|file| (file.path(), file.contents()));
    own.chain(folder.dirs().flat_map(contents)).collect()
}

/// The files of the tactics, by their paths in a Lake project.
pub fn tactics() -> Vec<(&'static Path, &'static [u8])> {
    contents(&TACTICS)
}

/// Whether the project has the tactics just as this crate has them.
pub fn has_current_tactics(project: &Path) -> bool {
    tactics().iter().all(|(path, bytes)| {
        let text = fs::read_to_string(project.join(path)).unwrap_or_default();
        text.replace("\r\n", "\n").as_bytes() == *bytes
    })
}

/// The hash of a toolchain and of the Lean sources in this crate.
fn tools_id(toolchain: &Toolchain) -> String {
    let sources = contents(&AUDITOR).into_iter().chain(tactics()).map(|file| file.1);
    let home = toolchain.root.as_os_str().as_encoded_bytes();
    store::digest(sources.chain([home, toolchain.build.as_bytes()]))
}

/// The folder of a cache in which the tools are compiled for this toolchain.
pub fn tools_folder(cache: &Path, toolchain: &Toolchain) -> PathBuf {
    cache.join("tools").join(&tools_id(toolchain)[..16])
}

/// A part of proofgraph that is written in Lean.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Tool {
    /// Runs Lean's kernel. It is the only program that a verdict needs.
    Replay,
    Printer,
    Probe,
    Tactics,
}

impl Tool {
    /// The name of its Lake target.
    fn target(self) -> &'static str {
        match self {
            Self::Replay => "replay",
            Self::Printer => "printer",
            Self::Probe => "probe",
            Self::Tactics => "Proofgraph",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Replay => "replay program",
            Self::Printer => "printer",
            Self::Probe => "vacuity probe",
            Self::Tactics => "tactic library",
        }
    }

    /// What is lost without it.
    fn loss(self) -> &'static str {
        match self {
            Self::Replay => "no proof can be checked",
            Self::Printer => "no statement can be shown, and nothing new can be accepted",
            Self::Probe => "nothing was checked for contradictory assumptions",
            Self::Tactics => "no file that imports Proofgraph can be built",
        }
    }
}

/// A tool that does not compile with the user's Lean.
#[derive(Clone, Debug)]
pub struct Missing {
    pub tool: Tool,
    version: String,
    /// The first error.
    cause: String,
}

impl Missing {
    /// Says what is missing, what follows from that, and what Lean said.
    pub fn explained(&self) -> String {
        format!("{self}, so {}: {}", self.tool.loss(), self.cause)
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "proofgraph's {} does not compile with Lean {}", self.tool.title(), self.version)
    }
}

pub struct Tools {
    pub toolchain: Toolchain,
    /// Hash of the toolchain and of the tools' sources.
    pub id: String,
    folder: PathBuf,
    /// A failure may have a passing cause, such as a full disk, so the next run tries again.
    missing: Mutex<BTreeMap<Tool, Missing>>,
}

impl Tools {
    /// Compiles nothing yet.
    pub fn new(toolchain: Toolchain) -> Result<Self> {
        let folder = tools_folder(&store::cache_folder()?, &toolchain);
        fs::create_dir_all(&folder).on("create", &folder)?;
        Ok(Self { id: tools_id(&toolchain), toolchain, folder, missing: Mutex::default() })
    }

    /// The path of a program, or the build folder of a new library in which only the tactics are
    /// built. Each tool is compiled when it is first asked for, once for each toolchain.
    pub fn get(&self, tool: Tool, progress: &dyn Progress) -> Result<Result<PathBuf, Missing>> {
        let mut missing = self.missing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = missing.get(&tool) {
            return Ok(Err(known.clone()));
        }
        Ok(compile::once(self, tool, progress)?.map_err(|cause| {
            let found = Missing { tool, version: self.toolchain.version.clone(), cause };
            missing.entry(tool).or_insert(found).clone()
        }))
    }

    /// The tools that this run has asked for in vain.
    pub fn missing(&self) -> Vec<Missing> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }
}
