//! `proofgraph mcp`

use proofgraph_model::Result;

use crate::arguments::{Folder, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
}

pub fn run(args: Args) -> Result<Outcome> {
    crate::mcp::serve(args.folder.path, args.folder.config).map(|()| Outcome::Passed)
}
