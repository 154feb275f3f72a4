//! `proofgraph why`

use std::path::PathBuf;

use proofgraph_engine::questions;
use proofgraph_model::Result;
use proofgraph_report::view;

use crate::arguments::{Format, LeanArgs, Outcome, Target};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// An item, or one of its facts and steps, as in `lem-starter#2.1`
    #[arg(value_name = "ID[#STEP]")]
    name: String,
    /// The library's folder [default: the nearest library at or above this folder]
    path: Option<PathBuf>,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    lean: LeanArgs,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: Args) -> Result<Outcome> {
    let target = Target { path: args.path, config: args.config, only: Vec::new() };
    let explanation = questions::why(&target.engine(), &args.name, args.lean.effort())?;
    terminal::print(&match args.format {
        Format::Text => view::author::why(&explanation),
        Format::Json => format!("{:#}\n", serde_json::json!(explanation)),
    })?;
    Ok(Outcome::Passed)
}
