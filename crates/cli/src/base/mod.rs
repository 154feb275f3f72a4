//! `check --base`: checking the merge base, and then the working tree under the base's policy.

mod bounds;
mod export;
pub mod git;
mod project;
mod sources;
mod tree;

use std::path::{Path, PathBuf};

use proofgraph_model::{Config, Error, Format, OnPath, Result, files};
use proofgraph_report::gate::{self, Question, Snapshot, policy};
use proofgraph_report::lock::LOCK_FILE;
use proofgraph_report::{Inputs, Status};
use proofgraph_rules::Graph;

use self::export::{Base, Export};
use self::git::Repository;
use crate::session::{Checked, Effort, Session, Target};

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

/// Checks the library, against the base if one is named.
pub fn check(target: &Target, effort: Effort, args: &Args) -> Result<Checked> {
    let mut session = Session::open(target)?;
    let Some(reference) = args.base.as_deref().map(str::trim) else { return session.check(effort) };
    if session.library.format == Format::SavedPage {
        return Err(Error::new("a saved page has no base to be compared with")
            .help("`proofgraph import` makes a library of it"));
    }
    let root = session.library.root.clone();
    let asked = as_named(target.path.as_deref().unwrap_or(Path::new(".")))?;
    let repository = Repository::judging(&root, &asked)
        .map_err(|error| error.help("`--base` needs the library to be in a git repository"))?;
    let commit = repository.merge_base(reference)?;
    // Where a change removes the library that was asked for, one above it must not stand in.
    if let (Some(commit), Ok(asked)) = (&commit, asked.canonicalize())
        && asked != root
        && repository.has(commit, &asked.join(LOCK_FILE))
    {
        let message = format!("{} was a library at the base, and no longer is", asked.display());
        return Err(Error::new(message).help("if it has moved, check it in its new folder"));
    }
    let config = target.config.as_deref().map(as_named).transpose()?;
    let export = Export::new(&repository, &root, &asked, config)?;
    let check_base = |effort| match &commit {
        Some(commit) => export.recall_or_check(commit, effort),
        None => Ok(Base::default()),
    };
    // With no sandbox the author's Lean could forge the verdict, so none of it is run.
    let no_lean = Effort { no_lean: true, ..Effort::default() };
    let is_refused = !effort.no_lean
        && !proofgraph_lean::has_sandbox()
        && !check_base(no_lean)?.0.config.is_some_and(|config| config.gate.allow_unsandboxed);
    let effort = if is_refused { no_lean } else { effort };
    let (base, notes) = check_base(effort)?;

    let strays: Vec<_> = bounds::strays(&repository.root, &session.library).into_keys().collect();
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
        head: &snapshot(&checked, own, effort, &repository.root)?,
        strays: &strays,
        lacks_sandbox: is_refused
            && checked.report.items.iter().any(|item| item.status == Status::Unchecked),
        is_narrowed: checked.only.is_some(),
        allowed: &args.allow,
        errors_only: args.errors_only,
    };
    checked.report.notes.extend(notes);
    if effort.no_lean {
        let note = "No Lean was run on either side, so a broken proof goes unseen.";
        checked.report.notes.push(note.to_owned());
    }
    let mut report = std::mem::take(&mut checked.report);
    gate::compare(&question, &inputs(&checked, effort), &mut report);
    checked.report = report;
    Ok(checked)
}

/// A path from the root of the file system, with the links in the user's own words left unfollowed.
fn as_named(path: &Path) -> Result<PathBuf> {
    Ok(files::normalized(&std::path::absolute(path).on("open", path)?))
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

fn inputs(checked: &Checked, effort: Effort) -> Inputs<'_> {
    let Checked { library, graph, evidence, lock, only, .. } = checked;
    Inputs { library, graph, evidence, lock, only: only.as_ref(), no_lean: effort.no_lean }
}

/// `top` is the root of the tree that the library is in.
fn snapshot(checked: &Checked, config: Config, effort: Effort, top: &Path) -> Result<Snapshot> {
    let Checked { library, evidence, report, .. } = checked;
    let project = project::files(library, top)?;
    let mut snapshot = Snapshot::new(&inputs(checked, effort), report, config, project);
    snapshot.unsure = sources::of_unsure(library, evidence);
    Ok(snapshot)
}
