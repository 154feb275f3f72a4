//! The rounds on one file: propose, try, audit, and propose again with the errors.

use proofgraph_lean::prove::{Attempt, Request, Workbench};
use proofgraph_model::evidence::Shape;
use proofgraph_model::{ItemId, Result};
use proofgraph_skeleton::{Filling, sanitize_reply};
use proofgraph_store::Progress;

use super::author::Author;
use super::job::{End, Job};

/// Gives each job the goal that Lean has at its hole, and ends those that no proof could close.
fn find_goals(bench: &Workbench, jobs: &mut [Job]) -> Result<()> {
    let ask = |job| Request { hole: job, candidates: Vec::new(), refute: true };
    let all = bench.search(jobs.iter().map(|job| ask(&job.hole)).collect())?;
    for (job, found) in jobs.iter_mut().zip(all) {
        job.end = found.counterexample.map_or(End::Open, End::Refuted);
        match found.goal {
            Some(goal) => job.task.goal = Some(goal),
            None => job.given_up = Some("Lean has no proposition to prove there".to_owned()),
        }
    }
    Ok(())
}

/// Leaves what passed the audit in the bench, and how each job ended in the job.
pub fn run(
    bench: &mut Workbench,
    jobs: &mut [Job],
    author: &Author,
    progress: &dyn Progress,
    may_use: &dyn Fn(ItemId) -> bool,
) -> Result<()> {
    if author.can_draft() && jobs.iter().all(|job| job.hole.shape == Shape::Proof) {
        find_goals(bench, jobs)?;
    }
    loop {
        progress.check_cancelled()?;
        let mut live: Vec<_> = jobs.iter_mut().filter(|job| job.is_live()).collect();
        let proposals: Vec<_> = live.iter_mut().map(|job| author.propose(job, progress)).collect();
        let (mut live, proposals): (Vec<_>, Vec<_>) =
            live.into_iter().zip(proposals).filter(|(_, texts)| !texts.is_empty()).unzip();
        if live.is_empty() {
            return Ok(());
        }
        let refute = !author.can_draft();
        let requests = live.iter().zip(proposals);
        let requests =
            requests.map(|(job, candidates)| Request { hole: &job.hole, candidates, refute });
        let all = bench.search(requests.collect())?;
        let (mut batch, mut sources) = (Vec::new(), Vec::new());
        for (job, mut found) in live.iter_mut().zip(all) {
            job.attempts.append(&mut found.failures);
            let Some((candidate, text)) = found.answer() else {
                job.end = found.counterexample.map_or(End::Open, End::Refuted);
                continue;
            };
            let lean = candidate.to_owned();
            match sanitize_reply(&text) {
                Ok(text) => {
                    job.end = End::Filled(text.clone());
                    let (hole, author) = (job.hole.clone(), author.name(candidate));
                    batch.push(Filling { hole, text, is_term: found.is_term, author });
                    sources.push((job, lean));
                }
                Err(error) => job.attempts.push(Attempt { lean, error }),
            }
        }
        for (filling, error) in bench.settle(batch, may_use)? {
            for (job, lean) in sources.iter_mut().filter(|(job, _)| job.hole == filling.hole) {
                job.end = End::Open;
                job.attempts.push(Attempt { lean: lean.clone(), error: error.clone() });
            }
        }
    }
}
