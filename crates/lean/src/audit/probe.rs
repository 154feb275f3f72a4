//! Asking the auditor whether statements assume a contradiction.

use proofgraph_model::{Error, Result};
use serde::Deserialize;
use serde_json::json;

use crate::lake::Project;
use crate::source::ModuleName;
use crate::tools::Tool;

/// A statement or step from whose assumptions a tactic derived `False`.
#[derive(Debug, Deserialize)]
pub struct Vacuous {
    pub id: String,
    /// Empty for the statement.
    pub label: String,
    pub tactic: String,
}

/// Probes the items of the modules, which are built, and the `named` declarations in them.
pub fn probe(
    project: &Project,
    modules: &[ModuleName],
    named: &[(String, String)],
) -> Result<Vec<Vacuous>> {
    if let Err(missing) = project.tool(Tool::Probe)? {
        project.progress.announce(&missing.explained());
        return Ok(Vec::new());
    }
    let packages = project.packages.iter().map(|package| package.library_folder());
    let folders: Vec<_> = [project.tools.toolchain.library()].into_iter().chain(packages).collect();
    let names: Vec<_> = modules.iter().map(|name| &name.0).collect();
    let mut running = project.start_tool(Tool::Probe, &[])?;
    running.send(&json!({ "folders": folders, "modules": names, "named": named }).to_string());
    let finished = running.finish(|_| ());
    let answer = finished.log.lines().next_back().and_then(|line| serde_json::from_str(line).ok());
    match answer.filter(|_| finished.succeeded()) {
        Some(found) => Ok(found),
        // Modules that declare the same name cannot be imported together.
        None if modules.len() > 1 => {
            let (first, second) = modules.split_at(modules.len() / 2);
            let mut found = probe(project, first, named)?;
            found.extend(probe(project, second, named)?);
            Ok(found)
        }
        None => {
            let name = modules.first().map(ModuleName::to_string).unwrap_or_default();
            Err(Error::new(format!("cannot check {name} for vacuity: {}", finished.cause())))
        }
    }
}
