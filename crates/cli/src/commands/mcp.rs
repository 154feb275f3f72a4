//! `proofgraph mcp`

use std::path::PathBuf;

use proofgraph_model::Result;

use crate::arguments::Outcome;

#[derive(clap::Args)]
pub struct Args {
    /// The library's folder [default: the nearest library at or above this folder]
    path: Option<PathBuf>,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    crate::mcp::serve(args.path, args.config).map(|()| Outcome::Passed)
}
