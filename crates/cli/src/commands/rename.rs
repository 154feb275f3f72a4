//! `proofgraph rename`

use std::path::{Path, PathBuf};

use proofgraph_engine::rename::{Renamed, rename};
use proofgraph_model::{Result, listed_up_to};
use proofgraph_report::view::terminal::inline;

use crate::arguments::{Outcome, Target};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The item's id
    old: String,
    /// Its new id
    new: String,
    /// The library's folder [default: the nearest library at or above this folder]
    path: Option<PathBuf>,
    /// Use this file instead of library.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(Args { old, new, path, config }: Args) -> Result<Outcome> {
    let engine = Target { path, only: Vec::new(), config }.engine();
    let Renamed { moved, updated, stamped } = rename(&engine, &old, &new)?;
    let shown = |path: &Path| inline(&path.to_string_lossy());
    let moved =
        moved.iter().map(|[from, to]| format!("moved   {} to {}\n", shown(from), shown(to)));
    let mut text: String = moved.collect();
    text.extend(updated.iter().map(|path| format!("updated {}\n", shown(path))));
    if !stamped.is_empty() {
        let names = inline(&listed_up_to(20, stamped));
        text += &format!(
            "left    {names}: an edit would outdate a stamp, and the old id still works\n"
        );
    }
    terminal::print(&(text + &format!("The item is now {new}, and its reviews stay in force.\n")))?;
    Ok(Outcome::Passed)
}
