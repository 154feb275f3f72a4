//! Who proposes the text for a hole: the ladder of tactics, or an outside prover.

use std::path::Path;
use std::sync::Mutex;

use proofgraph_lean::prove::{Attempt, LADDER, ask};
use proofgraph_model::{Error, Prove, Result, hypothesis_name};
use proofgraph_report::view::terminal::inline;
use proofgraph_skeleton::sanitize_reply;
use proofgraph_store::Progress;
use serde_json::json;

use super::job::Job;

/// A command that fails this often in a row is asked no more.
const MOST_FAILURES: usize = 3;

pub enum Author<'a> {
    Ladder(Vec<String>),
    Prover(&'a Prover),
}

pub struct Prover {
    command: String,
    name: String,
    rounds: usize,
    seconds: u64,
    /// Why its latest runs failed, since the last that did not.
    failures: Mutex<Vec<Error>>,
}

/// The script that a command runs or else its program. The rest of it may hold a secret.
pub fn program_name(command: &str) -> Option<&str> {
    let words = command.split_whitespace().filter(|word| !word.contains('='));
    let words: Vec<_> =
        words.map(|word| Path::new(word.trim_matches(['"', '\'']))).take(2).collect();
    words.iter().rfind(|word| word.is_file()).or(words.first())?.file_name()?.to_str()
}

impl Prover {
    pub fn new(command: &str, name: Option<&str>, rounds: u16, seconds: u64) -> Result<Self> {
        let name = inline(name.or(program_name(command)).unwrap_or_default());
        if name.is_empty() {
            return Err(Error::new("the prover has no name").help("give a command, and `--name`"));
        }
        let (command, rounds) = (command.to_owned(), rounds.into());
        Ok(Self { command, name, rounds, seconds, failures: Mutex::default() })
    }

    /// Its next reply that is fit to be tried, or why there is none.
    fn reply(&self, job: &mut Job, progress: &dyn Progress) -> Result<String, String> {
        let mut failures = self.failures.lock().expect("no holder panics");
        while job.attempts.len() < self.rounds {
            if failures.len() >= MOST_FAILURES || progress.is_cancelled() {
                return Err("the prover was not asked".to_owned());
            }
            progress.advance("Asking", job.attempts.len() + 1, self.rounds, &job.task.name());
            let mut task = json!(job.task);
            task["attempts"] = json!(job.attempts);
            let reply =
                ask(&self.command, &format!("{task}\n"), self.seconds).map_err(|error| {
                    failures.push(error.clone());
                    format!("the prover failed: {error}")
                })?;
            failures.clear();
            if reply.trim().is_empty() {
                return Err("the prover passed".to_owned());
            }
            match sanitize_reply(&reply) {
                Ok(text) => return Ok(text),
                Err(error) => {
                    let lean = reply[..reply.floor_char_boundary(4096)].to_owned();
                    job.attempts.push(Attempt { lean, error });
                }
            }
        }
        Err(job.attempts.last().map(|attempt| attempt.error.clone()).unwrap_or_default())
    }

    /// An error if its last run failed.
    pub fn finish(self) -> Result<()> {
        match self.failures.into_inner().expect("no holder panics").pop() {
            Some(error) => Err(Error::new(format!("the prover {} failed: {error}", self.name))),
            None => Ok(()),
        }
    }
}

impl Author<'_> {
    pub fn ladder(settings: &Prove) -> Self {
        let built_in = || LADDER.iter().map(|&tactic| tactic.to_owned()).collect();
        Self::Ladder(settings.tactics.clone().unwrap_or_else(built_in))
    }

    pub fn can_draft(&self) -> bool {
        matches!(self, Self::Prover(_))
    }

    /// How many files to work on at once.
    pub fn width(&self) -> usize {
        let asked = std::env::var("LEAN_NUM_THREADS").ok().and_then(|count| count.parse().ok());
        match self {
            Self::Ladder(_) => asked.unwrap_or(rayon::current_num_threads()).max(1),
            Self::Prover(_) => 1,
        }
    }

    /// Who is credited with a candidate that worked.
    pub fn name(&self, candidate: &str) -> String {
        match self {
            Self::Ladder(_) if candidate.len() > 24 => "tactics".to_owned(),
            Self::Ladder(_) => format!("tactic {}", inline(candidate)),
            Self::Prover(prover) => format!("prover {}", prover.name),
        }
    }

    /// What to try next. With nothing, the job is given up.
    pub fn propose(&self, job: &mut Job, progress: &dyn Progress) -> Vec<String> {
        let proposal = match self {
            Self::Prover(prover) => prover.reply(job, progress).map(|reply| vec![reply]),
            Self::Ladder(tactics) => {
                // A conclusion has to come from the last step for its item to be complete.
                let last = job.task.cites.iter().filter(|_| job.task.label.is_none());
                let last =
                    last.filter(|step| step.lean.is_some()).map(|step| hypothesis_name(&step.name));
                let all = last.map(|name| format!("exact {name}")).chain(tactics.iter().cloned());
                let is_new = |text: &String| job.attempts.iter().all(|tried| tried.lean != *text);
                let new: Vec<_> = all.filter(is_new).collect();
                if new.is_empty() { Err("no tactic closes it".to_owned()) } else { Ok(new) }
            }
        };
        proposal.unwrap_or_else(|why| {
            job.given_up = Some(why);
            Vec::new()
        })
    }
}
