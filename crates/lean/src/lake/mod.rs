//! A Lake project, and running Lake in it without trusting it.
//!
//! A lakefile is the author's code, as a module is. Both run contained and offline, and can write
//! only to the build folders of the project's own packages. Pinned packages are built beforehand, in
//! a workspace of our own where none of the author's code runs. Whatever compiled output is there
//! already is used as Lake would use it.

mod access;
mod artifacts;
pub mod build;
mod clones;
mod dependencies;
mod folders;
mod history;
mod includes;
mod lakefile;
mod log;
pub mod manifest;
mod mathlib;
pub mod modules;
mod packages;
mod paths;
mod pinned_workspace;
mod pins;
mod programs;
mod stamps;
mod stand_in;
mod views;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use proofgraph_model::{Config, Error, Limits, OnPath, Result, files};
use tempfile::TempDir;

pub use log::{Message, brief};
pub use manifest::{MANIFEST, NO_PACKAGES};
pub use mathlib::{CONDA, GET_ELAN, has_mathlib_mirror};
pub use packages::Package;

use self::modules::LeanLib;
use self::stamps::Seen;
use crate::git::Tracked;
use crate::process::{self, Access, Finished, Running};
use crate::tools::{Missing, Tool, Toolchain, Tools};
use crate::{Options, Progress, store};

pub fn has_lakefile(folder: &Path) -> bool {
    lakefile::LAKEFILES.iter().any(|name| folder.join(name).is_file())
}

pub struct Project<'a> {
    pub folder: PathBuf,
    pub tools: Tools,
    pub limits: Limits,
    pub kernel_exceptions: BTreeMap<String, String>,
    /// The project itself comes first.
    pub packages: Vec<Package>,
    /// Those of all the packages, in their order.
    pub libraries: Vec<LeanLib>,
    /// In the user's cache.
    pub state: PathBuf,
    /// The private temporary folder, which is also the home folder of the author's processes.
    pub scratch: TempDir,
    pub progress: &'a dyn Progress,
    /// What the reader of a report should know about the project.
    pub notes: Vec<String>,
    /// The folder that came from the author: see [`paths::checkout_of`].
    checkout: PathBuf,
    lender: Option<Lender>,
    /// Nothing that was kept about the project's own modules is used.
    pub fresh: bool,
    compile_mathlib: bool,
    watched: Mutex<Watched>,
}

/// The working tree, whose clones of dependencies the gate's base may use.
struct Lender {
    project: PathBuf,
    checkout: PathBuf,
}

/// The files that the evidence depends on, as they were when they were read.
#[derive(Default)]
struct Watched {
    configuration: Vec<Seen>,
    /// The sources and the output of the last build.
    build: Vec<Seen>,
    /// Those of its inputs that lie outside their packages, or in a hidden folder.
    outside: Vec<PathBuf>,
    /// The packages' hidden files that a build may read.
    hidden: Vec<PathBuf>,
}

impl<'a> Project<'a> {
    /// Finds Lean, fetches missing dependencies and asks Lake for the layout of the project in
    /// `folder`, which belongs to the library in `library`.
    pub fn open(
        library: &Path,
        folder: &Path,
        config: &Config,
        options: &Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        if !has_lakefile(folder) {
            let message = format!("{} has no lakefile", folder.display());
            return Err(Error::new(message).help("`proofgraph sync` sets up the Lake project"));
        }
        let folder = folder.canonicalize().on("open", folder)?;
        let (checkout, lender) = match &options.working_tree {
            None => (paths::checkout_of(library), None),
            // The base's export has no `.git`, and is laid out as the working tree is.
            Some(theirs) => {
                let checkout = paths::checkout_of(theirs);
                let depth = theirs.strip_prefix(&checkout).map_or(0, |inner| inner.iter().count());
                let way = pathdiff::diff_paths(&folder, library).unwrap_or_default();
                let lender = Lender { project: paths::resolved(&theirs.join(way)), checkout };
                let export = library.ancestors().nth(depth).unwrap_or(library);
                (export.to_owned(), Some(lender))
            }
        };
        let mut project = Self {
            tools: Tools::new(Toolchain::find(&folder, progress)?)?,
            state: store::state_folder(&folder)?,
            scratch: tempfile::tempdir().on("create a folder in", &std::env::temp_dir())?,
            folder,
            limits: config.limits,
            kernel_exceptions: config.lean.kernel_exceptions.clone(),
            packages: Vec::new(),
            libraries: Vec::new(),
            progress,
            notes: Vec::new(),
            checkout,
            lender,
            fresh: options.fresh,
            compile_mathlib: options.compile_mathlib,
            watched: Mutex::default(),
        };
        let mut tracked = Tracked::default();
        (project.packages, project.notes) = project.resolve(&mut tracked)?;
        project.libraries = LeanLib::all(&project.packages);
        project.place_packages(&mut tracked)?;
        project.ask_layout()?;
        Ok(project)
    }

    pub fn trusted(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.pin.is_some())
    }

    pub fn untrusted(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.pin.is_none())
    }

    /// A hash that names all the pinned code. Locks record it.
    pub fn pins(&self) -> String {
        let pins = self.trusted().flat_map(|package| &package.pin);
        store::digest(pins.chain([&self.tools.toolchain.version]))
    }

    /// A hash of the toolchain, the pins and all that the lakefiles declare.
    fn configuration(&self) -> String {
        let describe = |package: &Package| {
            let Package { name, origin, pin, lakefile, settings, .. } = package;
            format!("{:?}", (name, origin, pin, lakefile, settings))
        };
        store::digest(self.packages.iter().map(describe).chain([self.tools.id.clone()]))
    }

    fn watched(&self) -> MutexGuard<'_, Watched> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn watch_configuration(&self, path: PathBuf) {
        let files = &mut self.watched().configuration;
        files.retain(|seen| seen.path != path);
        files.push(Seen::now(path));
    }

    /// A lakefile, source or compiled file that has been written to since it was read. Whatever was
    /// worked out meanwhile may be about two different versions, and must not be kept.
    pub fn changed_file(&self) -> Option<PathBuf> {
        let watched = self.watched();
        let mut files = watched.configuration.iter().chain(&watched.build);
        files.find(|seen| seen.has_changed()).map(|seen| seen.path.clone())
    }

    /// A command for a program of the toolchain, or for one that an absolute path names.
    fn command(&self, program: impl AsRef<Path>, folder: &Path, home: &Path) -> Command {
        let toolchain = &self.tools.toolchain;
        let mut command = toolchain.command(&toolchain.root.join("bin").join(program), folder);
        command.envs(["HOME", "TMPDIR"].map(|name| (name, home)));
        command
    }

    fn contained(
        &self,
        command: &mut Command,
        access: &Access,
        limits: Option<Limits>,
    ) -> Result<Running> {
        self.progress.go_on()?;
        tracing::debug!(program = ?command.get_program(), "starting");
        process::contain(command, access)?;
        Running::start(command, limits)
    }

    /// Starts a program in `folder`, contained and under the limits.
    pub fn start(
        &self,
        program: &Path,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
        folder: &Path,
        access: &Access,
    ) -> Result<Running> {
        let mut command = self.command(program, folder, self.scratch.path());
        self.contained(command.args(arguments), access, Some(self.limits))
    }

    /// Where a tool is, once it has been compiled.
    pub fn tool(&self, tool: Tool) -> Result<Result<PathBuf, Missing>> {
        self.tools.get(tool, self.progress)
    }

    /// Starts one of our own programs, which may read the project and write only temporary files.
    pub fn start_tool(&self, tool: Tool, arguments: &[&str]) -> Result<Running> {
        let program = self.tool(tool)?.map_err(|missing| Error::new(missing.to_string()))?;
        let mut access = self.read_access();
        access.read.push(program.clone());
        self.start(&program, arguments, self.scratch.path(), &access)
    }

    /// Runs Lake in the project. It is given each package as a plain folder.
    pub fn lake(&self, arguments: &[&str], watch: impl FnMut(&str)) -> Result<Finished> {
        let (root, home) = (&self.packages[0], self.scratch.path());
        let mut access = self.build_access();
        let views = (0..self.packages.len()).map(|at| self.view_of(at, &mut access));
        let views = views.collect::<Result<Vec<_>>>()?;
        let placed = || self.packages.iter().zip(&views);
        let overrides = home.join("packages.json");
        store::remove(&overrides)?;
        files::write_unsynced(&overrides, packages::as_paths(placed().skip(1)).as_bytes())?;
        let mut lake = self.command("lake", &views[0], home);
        lake.args(["--no-ansi", "--no-cache", "--packages"]).arg(overrides);
        lake.args(packages::arguments_for(&root.settings)).args(arguments);
        let _cache = self.lend_artifact_cache(&mut lake)?;
        let mut finished = self.contained(&mut lake, &access, Some(self.limits))?.finish(watch);
        for (package, view) in placed().filter(|(package, view)| package.folder != **view) {
            let [view, folder] = [view, &package.folder].map(|path| path.to_string_lossy());
            finished.log = finished.log.replace(&*view, &folder);
        }
        Ok(finished)
    }

    /// Passes Lake's count of finished jobs on to the user.
    fn show_jobs(&self, phase: &'static str) -> impl FnMut(&str) {
        move |line| {
            if let Some((done, total, job)) = log::job(line) {
                self.progress.advance(phase, done, total, job);
            }
        }
    }
}

impl Drop for Project<'_> {
    fn drop(&mut self) {
        if self.fresh {
            // If this fails, the next check removes it.
            let _ = store::remove(&self.state.join(folders::FRESH));
        }
    }
}
