//! `check --base`: checking the merge base, and then the working tree under the base's policy.
//!
//! The base is checked in an export of the whole repository, which stays at one path in the user's
//! cache so that its Lean build is incremental. What was found there is kept for as long as the
//! tree and this program are the same.

pub mod git;
mod project;

use std::path::{Path, PathBuf};

use proofgraph_lean::{ItemEvidence, Progress, digest};
use proofgraph_model::{CONFIG_FILE, Config, Error, Format, OnPath, Result};
use proofgraph_report::gate::{self, Question, Snapshot, policy};
use proofgraph_report::lock::LOCK_FILE;
use proofgraph_report::{Inputs, Status};
use proofgraph_rules::Graph;
use walkdir::WalkDir;

use self::git::Repository;
use crate::session::{Checked, Effort, Session, Target};
use crate::terminal::PROGRESS;

#[derive(clap::Args)]
#[group(id = "comparison")]
pub struct Args {
    /// Report what got worse since the merge base of REF and HEAD, and fail on that alone
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// Approve the losses, acceptances and settings that have this digest; may be repeated
    #[arg(long, value_name = "DIGEST", requires = "base")]
    allow: Vec<String>,
    /// Ask for no approval, and fail only on new errors: for hooks, and for what is already merged
    #[arg(long, requires = "base")]
    errors_only: bool,
}

/// A checked base, and what its reader should be told about it.
type Base = (Snapshot, Vec<String>);

/// Checks the library, against the base if one is named.
pub fn check(target: &Target, effort: Effort, args: &Args) -> Result<Checked> {
    let mut session = Session::open(target)?;
    let Some(reference) = args.base.as_deref().map(str::trim) else { return session.check(effort) };
    if session.library.format == Format::SavedPage {
        return Err(Error::new("a saved page has no base to be compared with")
            .help("`proofgraph import` makes a library of it"));
    }
    let root = session.library.root.clone();
    let repository = Repository::around(&root)
        .map_err(|error| error.help("`--base` needs the library to be in a git repository"))?;
    let commit = repository.merge_base(reference)?;
    // Where a change removes the library that was asked for, one above it must not stand in.
    let asked = target.path.as_deref().unwrap_or(Path::new(".")).canonicalize();
    if let (Some(commit), Ok(asked)) = (&commit, asked)
        && asked != root
        && repository.has(commit, &asked.join(LOCK_FILE))
    {
        let message = format!("{} was a library at the base, and no longer is", asked.display());
        return Err(Error::new(message).help("if it has moved, check it in its new folder"));
    }
    let config =
        target.config.as_ref().map(|file| file.canonicalize().on("open", file)).transpose()?;
    let (base, notes) = match &commit {
        Some(commit) => Export::new(&repository, &root, config, effort)?.recall_or_check(commit)?,
        None => Base::default(),
    };

    let own = session.library.config.clone();
    if let Some(config) = &base.config {
        let judging = policy::judging(config, &session.library);
        submit(&mut session, judging);
    }
    let mut checked = session.check(effort)?;
    let question = Question {
        reference,
        commit: commit.as_deref(),
        base: &base,
        head: &snapshot(&checked, own, effort)?,
        is_narrowed: checked.only.is_some(),
        allowed: &args.allow,
        errors_only: args.errors_only,
    };
    checked.report.notes.extend(notes);
    if effort.no_lean {
        let note = "No Lean was run on either side, so a broken proof goes unseen.";
        checked.report.notes.push(note.to_owned());
    }
    gate::compare(&question, &checked.library, &mut checked.report);
    Ok(checked)
}

/// Puts the library under another policy. What is wrong with its own still counts.
fn submit(session: &mut Session, policy: Config) {
    let library = &mut session.library;
    if library.config != policy {
        let mut found = proofgraph_rules::check(library, &Graph::new(library));
        found.retain(|found| matches!(found.code, "unknown-rule" | "locked-rule"));
        session.diagnostics.extend(found);
        library.config = policy;
        // The faults of the base's policy are no part of the change.
        let is_open =
            |code: &str| proofgraph_rules::rules().any(|rule| rule.code == code && !rule.locked);
        library.config.rules.retain(|code, _| is_open(code));
        library.config.exceptions.retain(|exception| is_open(&exception.rule));
    }
}

fn snapshot(checked: &Checked, config: Config, effort: Effort) -> Result<Snapshot> {
    let Checked { library, graph, evidence, lock, report, only, .. } = checked;
    let inputs =
        Inputs { library, graph, evidence, lock, only: only.as_ref(), no_lean: effort.no_lean };
    Ok(Snapshot::new(&inputs, report, config, project::files(library)?))
}

/// The base's place in the cache. The hold on the library keeps other runs out of it.
struct Export<'a> {
    repository: &'a Repository,
    /// The library's, from the root of the repository.
    folder: &'a Path,
    /// What replaces `library.toml`.
    config: Option<PathBuf>,
    effort: Effort,
    state: PathBuf,
}

impl<'a> Export<'a> {
    fn new(
        repository: &'a Repository,
        root: &'a Path,
        config: Option<PathBuf>,
        effort: Effort,
    ) -> Result<Self> {
        let folder = repository.relative(root).ok_or_else(|| {
            Error::new(format!("{} is outside git's working tree", root.display()))
        })?;
        let state = proofgraph_lean::state_folder(root)?.join("base");
        Ok(Self { repository, folder, config, effort, state })
    }

    fn tree(&self) -> PathBuf {
        self.state.join("tree")
    }

    fn recall_or_check(&self, commit: &str) -> Result<Base> {
        let program =
            std::env::current_exe().and_then(std::fs::read).on("read", "proofgraph".as_ref())?;
        let config = self.config.as_ref().map(|file| (file, std::fs::read(file).ok()));
        let asked = format!("{:?}", (self.repository.tree(commit)?, self.folder, config));
        let key = digest([asked.as_bytes(), &program]);
        let file = self.state.join(if self.effort.no_lean { "structure" } else { "checked" });
        let (known, base): (String, Base) = proofgraph_lean::load(&file);
        if known == key && !self.effort.fresh {
            return Ok(base);
        }
        PROGRESS.announce(&format!("Checking the base, {}", &commit[..10]));
        self.repository.export(commit, &self.tree(), &self.state)?;
        let (base, is_lasting) = self.check();
        if is_lasting {
            proofgraph_lean::save(&file, &(key, &base))?;
        }
        Ok(base)
    }

    /// Also says whether another run would find the same. A base that cannot be checked must not
    /// keep out the change that mends it, so that becomes a thing to approve.
    fn check(&self) -> (Base, bool) {
        let mut notes = Vec::new();
        let Some(target) = self.target(&mut notes) else {
            notes.push("The base has no library here, so everything counts as new.".to_owned());
            return ((Snapshot::default(), notes), true);
        };
        let mut attempt = |effort| {
            let checked = self.check_library(&target, effort)?;
            if checked.report.diagnostics.iter().any(|found| found.code == "limit-exceeded") {
                notes.push(
                    "The base hit a limit, so a loss in what that blocked goes unseen.".into(),
                );
            }
            // A module may have been lost to a busy machine, and that must not be remembered.
            let is_lost =
                |found: &_| matches!(found, ItemEvidence::Failed(_) | ItemEvidence::Blocked(..));
            let is_lasting = !checked.evidence.items.values().any(is_lost)
                && checked.report.items.iter().all(|item| item.status != Status::Blocked);
            Ok::<_, Error>((
                snapshot(&checked, checked.library.config.clone(), effort)?,
                is_lasting,
            ))
        };
        let why = match attempt(self.effort) {
            Ok((snapshot, is_lasting)) => return ((snapshot, notes), is_lasting),
            Err(error) => error.message.replace(&format!("{}/", self.tree().display()), ""),
        };
        let structure = attempt(Effort { no_lean: true, ..Effort::default() });
        let mut snapshot = structure.map(|found| found.0).unwrap_or_default();
        snapshot.doubt = Some(why);
        ((snapshot, notes), false)
    }

    /// Every check of the base starts here.
    fn check_library(&self, target: &Target, effort: Effort) -> Result<Checked> {
        Session::open(target)?.check(effort)
    }

    /// The library at the base, if there was one.
    fn target(&self, notes: &mut Vec<String>) -> Option<Target> {
        let exported = |file: &Path| Some(self.tree().join(self.repository.relative(file)?));
        let config = self.config.as_deref().map(|file| {
            exported(file).filter(|old| old.is_file()).unwrap_or_else(|| {
                notes
                    .push("The base lacks the file of `--config`, which judged both sides.".into());
                file.to_owned()
            })
        });
        let root = self.tree().join(self.folder);
        let root = match is_library(&root) || config.is_some() && root.is_dir() {
            true => root,
            false => {
                let old = self.moved_from()?;
                notes.push(format!("At the base, the library was in ./{}.", old.display()));
                self.tree().join(old)
            }
        };
        Some(Target { path: Some(root), config, ..Target::default() })
    }

    /// The one folder that was a library at the base and no longer is.
    fn moved_from(&self) -> Option<PathBuf> {
        let tree = self.tree();
        let entries = WalkDir::new(&tree).into_iter().filter_entry(|e| e.file_name() != ".lake");
        let folders = entries.flatten().filter(|entry| entry.file_type().is_dir());
        let mut gone = folders.filter_map(|entry| {
            let folder = entry.path().strip_prefix(&tree).ok()?;
            let was = [CONFIG_FILE, LOCK_FILE].iter().any(|name| entry.path().join(name).is_file());
            (was && is_library(entry.path()) && !is_library(&self.repository.root.join(folder)))
                .then(|| folder.to_owned())
        });
        gone.next().filter(|_| gone.next().is_none())
    }
}

fn is_library(folder: &Path) -> bool {
    proofgraph_read::find_root(folder).is_some_and(|root| root == folder)
}
