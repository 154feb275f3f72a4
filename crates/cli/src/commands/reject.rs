//! `proofgraph reject`

use std::path::PathBuf;

use proofgraph_engine::review::reject;
use proofgraph_model::{Error, Result};
use proofgraph_report::review::Signoff;
use proofgraph_report::view::terminal::inline;

use crate::arguments::{Outcome, ReviewerArgs, Target, today};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// An item's statement, or one of its facts and steps, as in `lem-starter#2.1`
    #[arg(value_name = "ID[#STEP]")]
    name: String,
    /// The library's folder [default: the nearest library at or above this folder]
    path: Option<PathBuf>,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Who read them
    #[arg(long, value_name = "NAME")]
    by: String,
    #[command(flatten)]
    reviewer: ReviewerArgs,
    /// How the Lean differs from the prose. Its author is told this
    #[arg(long, value_name = "TEXT")]
    why: String,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (by, why) = (inline(&args.by), inline(&args.why));
    if by.is_empty() || why.is_empty() {
        return Err(Error::new("`--by` needs the reviewer's name, and `--why` their reason"));
    }
    let signoff = Signoff { by: &by, reviewer: args.reviewer.reviewer(), date: &today() };
    let target = Target { path: args.path, config: args.config, only: Vec::new() };
    let name = reject(&target.engine(), &args.name, &signoff, &why)?;
    terminal::print(&format!("Rejected {}, by {by}.\n", inline(&name)))?;
    Ok(Outcome::Passed)
}
