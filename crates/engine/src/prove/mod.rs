//! `prove`: choosing the holes to work on, and writing what closes them.

mod author;
mod job;
mod rounds;

use std::collections::BTreeSet;

use proofgraph_lean::prove::Workbench;
use proofgraph_model::evidence::Shape;
use proofgraph_model::{Binding, Error, ItemId, Result};
use proofgraph_report::tasks::{Action, Task};
use proofgraph_store::Progress;
use rayon::prelude::*;

use self::author::Author;
use crate::questions::{analysis, check_all};
use crate::{Checked, Effort, Engine};

pub use self::author::{Prover, program_name};
pub use self::job::{End, Job};

pub struct Proved {
    pub jobs: Vec<Job>,
    /// How many of the selected items could not be built.
    pub unchecked: usize,
}

/// Is given the jobs of each file, once that file is written.
pub type Show<'a> = dyn FnMut(&[Job]) -> Result<()> + 'a;

/// Tells the tasks apart from one check to the next, while their holes move.
type Key = (String, Action);

fn key(task: &Task) -> Key {
    (task.name(), task.action)
}

/// Tries each hole of the selected items, with the prover or else with the ladder of tactics.
pub fn prove(engine: &Engine, prover: Option<&Prover>, show: &mut Show) -> Result<Proved> {
    let (mut tried, mut jobs) = (Vec::new(), Vec::new());
    loop {
        let session = engine.open()?;
        if session.library.binding() != Binding::OwnFile {
            return Err(Error::new("`prove` writes only to the Lean files of a Markdown library")
                .help("`proofgraph next` lists what is left to do"));
        }
        let selected = session.selected();
        let (checked, _) = check_all(engine, session, Effort::default())?;
        let author =
            prover.map_or_else(|| Author::ladder(&checked.library.config.prove), Author::Prover);
        let tasks = choose(analysis(&checked).tasks(&selected), &tried, &author);
        tried.extend(tasks.iter().map(key));
        // A draft changes what there is to do, so the library is checked again after it.
        let has_drafts = tasks.iter().any(|task| task.action == Action::State);
        jobs.extend(work(&checked, tasks, &author, engine.progress, show)?);
        if !has_drafts {
            let is_lost = |id: &&ItemId| {
                checked.report.items[id.index()].fails_gate()
                    && checked.evidence.audit(**id).is_none()
            };
            return Ok(Proved { jobs, unchecked: selected.iter().filter(is_lost).count() });
        }
    }
}

/// The tasks to work on now: first the statements, those beneath before those above, then the
/// claims of facts and steps, and last the proofs.
fn choose(mut tasks: Vec<Task>, tried: &[Key], author: &Author) -> Vec<Task> {
    tasks.retain(|task| task.hole.is_some() && !tried.contains(&key(task)));
    tasks.retain(|task| match task.action {
        Action::State => author.can_draft(),
        Action::Prove => task.label.is_some() || task.waits_for.is_empty(),
    });
    let stage = |task: &Task| task.hole.as_ref().map(|hole| hole.takes.max(Shape::Signature));
    let first = tasks.iter().map(stage).min();
    tasks.retain(|task| Some(stage(task)) == first);
    let due: BTreeSet<_> = tasks.iter().map(|task| task.item.clone()).collect();
    let is_free = |task: &Task| !task.waits_for.iter().any(|name| due.contains(name));
    if tasks.iter().any(is_free) {
        tasks.retain(is_free);
    }
    tasks
}

/// Works on a few files side by side, and writes them before it goes on to the next.
fn work(
    checked: &Checked,
    tasks: Vec<Task>,
    author: &Author,
    progress: &dyn Progress,
    show: &mut Show,
) -> Result<Vec<Job>> {
    let Checked { library, graph, evidence, workspace, .. } = checked;
    let mut files: Vec<(ItemId, Vec<Job>)> = Vec::new();
    for task in tasks {
        let Some(id) = library.resolve(&task.item) else { continue };
        if files.last().is_none_or(|file| file.0 != id) {
            files.push((id, Vec::new()));
        }
        files.last_mut().into_iter().zip(Job::new(task)).for_each(|(file, job)| file.1.push(job));
    }
    for some in files.chunks_mut(author.width()) {
        let open = |file: &(ItemId, _)| Workbench::open(workspace, library, evidence, file.0);
        let mut benches = some.iter().map(open).collect::<Result<Vec<_>>>()?;
        benches.par_iter_mut().zip(&mut *some).try_for_each(|(bench, (id, jobs))| {
            rounds::run(bench, jobs, author, progress, &|used| graph.reaches(*id, used))
        })?;
        for (bench, (_, jobs)) in benches.into_iter().zip(some) {
            bench.write()?;
            jobs.sort_by_key(|job| job.hole.range.start);
            show(jobs)?;
        }
    }
    Ok(files.into_iter().flat_map(|file| file.1).collect())
}
