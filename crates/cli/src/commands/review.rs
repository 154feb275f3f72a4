//! `proofgraph review`

use proofgraph_engine::review::waiting;
use proofgraph_model::Result;
use proofgraph_report::view::queue;

use crate::arguments::{Format, Outcome, Target};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let engine = args.target.engine();
    let width = terminal_size::terminal_size().map(|size| usize::from(size.0.0));
    let (text, notes) = waiting(&engine, |library, groups| match args.format {
        Format::Json => queue::json(library, groups),
        Format::Text => queue::text(library, groups, width),
    })?;
    notes.iter().for_each(|note| engine.progress.announce(note));
    terminal::print(&text)?;
    Ok(Outcome::Passed)
}
