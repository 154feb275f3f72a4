//! `proofgraph prove`

use proofgraph_engine::prove::{End, Job, Proved, Prover, prove};
use proofgraph_model::Result;
use proofgraph_report::counted;
use proofgraph_report::tasks::Action;
use proofgraph_report::view::terminal::{BOLD, inert, inline};

use crate::arguments::{Outcome, Target};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Ask this shell command and not the tactics: it reads a task as JSON and prints Lean
    #[arg(long, value_name = "COMMAND")]
    with: Option<String>,
    /// The prover's name in `proved by` comments [default: the name of its program]
    #[arg(long, requires = "with")]
    name: Option<String>,
    /// How often the prover may try one task
    #[arg(long, requires = "with", default_value = "3", value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The time for one reply of the prover
    #[arg(long, requires = "with", value_name = "SECONDS", default_value = "300")]
    timeout: u64,
}

pub fn run(args: Args) -> Result<Outcome> {
    let prover = |command| Prover::new(command, args.name.as_deref(), args.rounds, args.timeout);
    let prover = args.with.as_deref().map(prover).transpose()?;
    let mut show = |jobs: &[Job]| terminal::print(&jobs.iter().map(line).collect::<String>());
    let Proved { jobs, unchecked } = prove(&args.target.engine(), prover.as_ref(), &mut show)?;
    terminal::print(&summary(&jobs, unchecked))?;
    prover.map_or(Ok(()), Prover::finish)?;
    let is_refuted = jobs.iter().any(|job| matches!(job.end, End::Refuted(_)));
    Ok(Outcome::of(!is_refuted && unchecked == 0))
}

fn line(job: &Job) -> String {
    let is_draft = job.task.action == Action::State;
    let (verb, detail) = match &job.end {
        End::Filled(text) => (if is_draft { "drafted" } else { "proved" }, text.clone()),
        End::Refuted(values) if values.is_empty() => ("false", "it computes to false".to_owned()),
        End::Refuted(values) => ("false", format!("counterexample: {values}")),
        End::Open => {
            (if is_draft { "unstated" } else { "open" }, job.given_up.clone().unwrap_or_default())
        }
    };
    let name = inline(&job.task.name());
    let detail = inert(&detail);
    match detail.lines().count() {
        0 | 1 => format!("{verb:<9}{BOLD}{name}{BOLD:#}  {detail}\n"),
        _ => {
            let lines = detail.lines().take(12).map(|line| format!("{:11}{line}\n", ""));
            format!("{verb:<9}{BOLD}{name}{BOLD:#}\n{}", lines.collect::<String>())
        }
    }
}

fn summary(jobs: &[Job], unchecked: usize) -> String {
    let count = |action, is_it: fn(&End) -> bool| {
        jobs.iter().filter(|job| job.task.action == action && is_it(&job.end)).count()
    };
    let filled = |action| count(action, |end| matches!(end, End::Filled(_)));
    let mut text = match count(Action::Prove, |_| true) {
        0 => "No stated fact, step or statement has a gap to close".to_owned(),
        gaps => format!("{} of {} closed", filled(Action::Prove), counted(gaps, "gap")),
    };
    let refuted = count(Action::Prove, |end| matches!(end, End::Refuted(_)));
    text.extend((refuted > 0).then(|| format!(" · {refuted} false as stated")));
    text += ".\n";
    if filled(Action::State) > 0 {
        let drafts = counted(filled(Action::State), "draft");
        text +=
            &format!("{drafts} to review: read each beside its prose with `proofgraph accept`.\n");
    }
    if unchecked > 0 {
        let items = counted(unchecked, "item");
        text += &format!("{items} could not be built; `proofgraph check` shows the errors.\n");
    }
    text
}
