//! `proofgraph import`

use std::path::PathBuf;

use proofgraph_engine::init::{FileOutcome as File, import};
use proofgraph_model::Result;
use proofgraph_report::counted;

use crate::arguments::Outcome;
use crate::terminal::{self, PROGRESS};

#[derive(clap::Args)]
pub struct Args {
    /// A library page or a claim audit, saved as text
    file: PathBuf,
    /// The library's folder, which is made if it is not there
    #[arg(long, value_name = "PATH")]
    into: PathBuf,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let imported = import(&args.file, &args.into, args.config.as_deref(), &PROGRESS)?;

    let mut text = String::new();
    for (path, outcome) in &imported.files {
        match outcome {
            File::Written => text += &format!("wrote {}\n", path.display()),
            File::Kept => {
                text += &format!("kept {}, which differs from the page\n", path.display())
            }
            File::Unchanged => {}
        }
    }
    let state = if text.is_empty() { "was imported already" } else { "is imported" };
    let items = counted(imported.items, "item");
    let cited = counted(imported.prerequisites, "prerequisite");
    text += &format!("The page {} {state}: {items} and {cited}.\n", imported.page);
    if imported.files.iter().any(|(_, outcome)| *outcome == File::Written) {
        text += "`proofgraph sync --all` there writes a Lean skeleton for each item.\n";
    }
    terminal::print(&text)?;
    Ok(Outcome::Passed)
}
