//! The pipeline that commands share: find the library, read it, and check it.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use proofgraph_lean::source::{ItemFiles, project_folder};
use proofgraph_lean::{Options, Progress, Workspace};
use proofgraph_model::evidence::Evidence;
use proofgraph_model::{Diagnostic, Error, Format, ItemId, Library, OnPath, Result};
use proofgraph_read::Loaded;
use proofgraph_report::lock::Lock;
use proofgraph_report::tasks::Standing;
use proofgraph_report::{Inputs, Report};
use proofgraph_rules::Graph;

use crate::terminal::PROGRESS;

/// Which library, and which part of it.
#[derive(Clone, Default, clap::Args)]
pub struct Target {
    /// The library's folder, or one file [default: the nearest library at or above this folder]
    pub path: Option<PathBuf>,
    /// Narrow the command to an item or a page; may be repeated
    #[arg(long, value_name = "ID")]
    pub only: Vec<String>,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// How much of Lean's work to do.
#[derive(Clone, Copy, Default, clap::Args)]
pub struct Effort {
    /// Start no Lean: items that have some are `unchecked`
    #[arg(long)]
    pub no_lean: bool,
    /// Build and replay the project's own modules again, leaving its build folder as it is
    #[arg(long, conflicts_with = "no_lean")]
    pub fresh: bool,
    /// Compile whatever Mathlib's download does not supply, which can take hours
    #[arg(long, conflicts_with = "no_lean")]
    pub compile_mathlib: bool,
}

/// A library that has been read. Other commands in it wait until this is dropped.
pub struct Session {
    pub library: Library,
    pub lock: Lock,
    /// The items that the command is narrowed to.
    pub only: Option<BTreeSet<ItemId>>,
    /// What the reader found.
    pub diagnostics: Vec<Diagnostic>,
    /// For the gate's base, the same library in the working tree.
    pub working_tree: Option<PathBuf>,
    held: Option<File>,
}

pub struct Checked {
    pub library: Library,
    pub graph: Graph,
    pub lock: Lock,
    pub evidence: Evidence,
    pub report: Report,
    pub workspace: Workspace<'static>,
    pub only: Option<BTreeSet<ItemId>>,
    _held: Option<File>,
}

impl Session {
    pub fn open(target: &Target) -> Result<Self> {
        let given = target.path.as_deref().unwrap_or(Path::new("."));
        let path = given.canonicalize().on("open", given)?;
        let root = match proofgraph_read::find_root(&path) {
            None if path.is_file() => return Self::saved_page(given, target),
            _ if target.config.is_some() && target.path.is_some() && path.is_dir() => path.clone(),
            found => found.unwrap_or_else(|| path.clone()),
        };
        let held = proofgraph_lean::hold(&root, &PROGRESS)?;
        let Loaded { library, diagnostics } =
            proofgraph_read::load(&root, target.config.as_deref())?;
        let mut only = narrow(&library, &target.only)?;
        if path.is_file() {
            match items_of_file(&library, &path) {
                Some(items) => only.get_or_insert_default().extend(items),
                None => return Self::saved_page(given, target),
            }
        }
        let lock = Lock::read(&library.root)?;
        Ok(Self { library, lock, only, diagnostics, working_tree: None, held: Some(held) })
    }

    fn saved_page(file: &Path, target: &Target) -> Result<Self> {
        let Loaded { library, diagnostics } = proofgraph_read::saved::load(file)?;
        let only = narrow(&library, &target.only)?;
        Ok(Self {
            library,
            lock: Lock::default(),
            only,
            diagnostics,
            working_tree: None,
            held: None,
        })
    }

    /// The items that the command is about.
    pub fn selected(&self) -> BTreeSet<ItemId> {
        self.only.clone().unwrap_or_else(|| self.library.iter().map(|(id, _)| id).collect())
    }

    pub fn check(self, effort: Effort) -> Result<Checked> {
        let Self { mut library, lock, only, mut diagnostics, working_tree, held } = self;
        let graph = Graph::new(&library);
        diagnostics.extend(proofgraph_rules::check(&library, &graph));
        let mut workspace = Workspace::new(&library, &PROGRESS);
        let Effort { no_lean, fresh, compile_mathlib } = effort;
        let options = Options { no_lean, fresh, compile_mathlib, working_tree, only: only.clone() };
        let evidence = workspace.check(&mut library, &options);
        PROGRESS.clear();
        let evidence = evidence?;
        let inputs = Inputs {
            library: &library,
            graph: &graph,
            evidence: &evidence,
            lock: &lock,
            only: only.as_ref(),
            no_lean,
        };
        let report = proofgraph_report::assemble(&inputs, diagnostics);
        Ok(Checked { library, graph, lock, evidence, report, workspace, only, _held: held })
    }

    /// Checks, announces what the check left out, and reports on every item. Those that a narrowed
    /// check did not come to are `unchecked`.
    pub fn survey(self, effort: Effort) -> Result<Checked> {
        let mut checked = self.check(effort)?;
        checked.evidence.notes.iter().for_each(|note| PROGRESS.announce(note));
        if checked.only.is_some() {
            let Checked { library, graph, evidence, lock, .. } = &checked;
            let inputs = Inputs { library, graph, evidence, lock, only: None, no_lean: false };
            checked.report = proofgraph_report::assemble(&inputs, Vec::new());
        }
        Ok(checked)
    }
}

impl Checked {
    /// It has to come from [`Session::survey`].
    pub fn standing(&self) -> Standing<'_> {
        let Self { library, graph, evidence, report, .. } = self;
        Standing {
            library,
            graph,
            evidence,
            report,
            places: proofgraph_lean::places(library, evidence),
        }
    }
}

/// The items of a page or the one item, or an error that suggests a name.
pub fn select(library: &Library, name: &str) -> Result<Vec<ItemId>> {
    library.select(name).ok_or_else(|| {
        let items = library.items().iter().map(|item| item.id.as_str());
        let known = items.chain(library.pages.iter().map(|page| page.id.as_str()));
        let error = Error::new(format!("there is no item or page `{name}`"));
        match proofgraph_rules::suggest(name, known) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error,
        }
    })
}

fn narrow(library: &Library, names: &[String]) -> Result<Option<BTreeSet<ItemId>>> {
    let selected = names.iter().map(|name| select(library, name)).collect::<Result<Vec<_>>>()?;
    Ok((!names.is_empty()).then(|| selected.into_iter().flatten().collect()))
}

/// The items that a file of the library stands for. One that is no item's or page's own, such as a
/// Lean helper, stands for them all.
fn items_of_file(library: &Library, file: &Path) -> Option<Vec<ItemId>> {
    let is_it = |path: PathBuf| {
        path.file_name() == file.file_name() && path.canonicalize().is_ok_and(|path| path == file)
    };
    let source = library
        .sources
        .iter()
        .find(|(_, source)| is_it(library.root.join(&source.path)))
        .map(|found| found.0);
    let mut items: Vec<_> = library
        .iter()
        .filter(|(_, item)| Some(item.span.file) == source)
        .map(|(id, _)| id)
        .collect();
    if items.is_empty() {
        let pages = library.pages.iter().filter(|page| Some(page.span.file) == source);
        items.extend(pages.flat_map(|page| library.items_on(page)));
    }
    let is_lean = file.extension().is_some_and(|ending| ending == "lean");
    if is_lean && library.format == Format::Markdown {
        let (project, files) = (project_folder(library), ItemFiles::find(library).owned);
        items.extend(
            files
                .iter()
                .filter(|(_, module)| is_it(module.file(&project, "lean")))
                .map(|(&id, _)| id),
        );
    }
    match items.is_empty() {
        true => (source.is_some() || is_lean).then(|| library.iter().map(|(id, _)| id).collect()),
        false => Some(items),
    }
}
