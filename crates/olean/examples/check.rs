//! Checks every declaration of some compiled modules, and all that those rest on.
//!
//! ```text
//! cargo run --release -p proofgraph-olean --example check -- TOOLCHAIN/lib/lean[:FOLDER…] MODULE…
//! ```
//!
//! A module stands for itself and for the modules under its name that it imports, so `Init` is all
//! of `Init`. What is `unsafe` or `partial` is left out, as in Lean's own replay. With a last
//! argument `--fresh`, every imported module is checked in full, as `leanchecker --fresh` does.

use std::path::PathBuf;
use std::process::ExitCode;

use proofgraph_kernel::{Environment, Limits, check, check_closure, declaration_of};
use proofgraph_olean::{Library, Listing, Name, SearchPath};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let is_fresh = std::env::args().any(|argument| argument == "--fresh");
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--fresh");
    let folders: Vec<PathBuf> =
        std::env::split_paths(&arguments.next().unwrap_or_default()).collect();
    let modules: Vec<Name> = arguments.map(|name| Name::parse(&name)).collect();
    let (toolchain, others) = folders.split_first().ok_or("no folder is given")?;
    let library = Library::new(
        SearchPath { toolchain, others }.members(&modules, &|_, parts| Listing::read(parts))?,
    )?;

    let is_wanted =
        |name: &Name| is_fresh || modules.iter().any(|module| name.0.starts_with(&module.0));
    let wanted = library.members().enumerate().filter(|(_, member)| is_wanted(&member.name));
    let roots: Vec<_> = wanted
        .flat_map(|(module, _)| library.constants(module))
        .filter(|&id| library.constant(id).is_none_or(|constant| constant.safe))
        .map(|id| declaration_of(&library, id))
        .collect();
    // This is the memory that a project's own declarations have by default.
    let limits = Limits { bytes: 8 << 30, ..Limits::default() };
    let mut checked = check_closure(&roots, &|id| Some(check(&library, id, limits)));

    let mut rejected = 0;
    for one in &checked {
        let Err(error) = one.verdict else { continue };
        rejected += 1;
        let why = library.problem(one.members[0]).map_or(error.to_string(), |e| e.to_string());
        println!("{}: {why}", library.name(one.members[0])?);
    }
    checked.sort_by_key(|one| std::cmp::Reverse(one.steps));
    for one in checked.iter().take(5) {
        println!("{:>12} steps: {}", one.steps, library.name(one.members[0])?);
    }
    let constants: usize = checked.iter().map(|one| one.members.len()).sum();
    let steps: u64 = checked.iter().map(|one| one.steps).sum();
    println!(
        "{constants} constants in {} declarations, {steps} steps, {rejected} rejected",
        checked.len()
    );
    Ok(if rejected == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
