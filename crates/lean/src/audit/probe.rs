//! Asking Lean whether statements assume a contradiction.

use std::collections::{HashMap, HashSet};

use proofgraph_audit::Route;
use proofgraph_lake::{Project, start_tool};
use proofgraph_model::{Error, Result};
use proofgraph_skeleton::ModuleName;
use proofgraph_toolchain::Tool;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::results::ProjectAudit;

/// A statement or step from whose assumptions a tactic derived `False`.
#[derive(Debug, Deserialize)]
pub struct Vacuous {
    pub id: String,
    /// Empty for the statement.
    pub label: String,
    pub tactic: String,
}

/// A theorem of an item.
#[derive(Serialize)]
pub struct Target {
    pub id: String,
    declaration: String,
    /// The route through its proof, if that has marks.
    route: Option<Route>,
    /// The module that tags it, unless the prose names it.
    #[serde(skip)]
    module: Option<String>,
}

pub fn targets(audit: ProjectAudit) -> Vec<Target> {
    let (mut routes, mut tags) = (HashMap::new(), Vec::new());
    for audited in audit.modules.into_iter().flatten().flatten() {
        for block in audited.summary.blocks {
            routes
                .extend(block.proof.map(|proof| ((audited.name.clone(), block.name), proof.route)));
        }
        tags.extend(audited.summary.tags.into_iter().map(|tag| (Some(audited.name.clone()), tag)));
    }
    tags.extend(audit.named.tags.into_iter().map(|tag| (None, tag)));
    let target = |(module, tag): (_, proofgraph_audit::ItemTag)| {
        let route = tag.direct_uses.uses.first().and_then(|block| routes.get(block)).cloned();
        Target { id: tag.id, declaration: tag.declaration, route, module }
    };
    tags.into_iter().filter(|(_, tag)| tag.is_theorem).map(target).collect()
}

/// Probes the targets that the prose names, and those that these modules tag. They are built.
pub fn probe(
    project: &Project,
    modules: &[ModuleName],
    targets: &[&Target],
) -> Result<Vec<Vacuous>> {
    if let Err(missing) = project.tool(Tool::Probe)? {
        project.progress.announce(&missing.explained());
        return Ok(Vec::new());
    }
    let packages = project.packages.iter().map(|package| package.library_folder());
    let folders: Vec<_> = [project.tools.toolchain.library()].into_iter().chain(packages).collect();
    let names: Vec<_> = modules.iter().map(|name| &name.0).collect();
    let own: HashSet<_> = modules.iter().map(ModuleName::to_string).collect();
    let mut targets = targets.to_vec();
    targets.retain(|target| target.module.as_ref().is_none_or(|module| own.contains(module)));
    let mut running = start_tool(project, Tool::Probe, &[])?;
    running.send(&json!({ "folders": folders, "modules": names, "targets": targets }).to_string());
    let finished = running.finish(|_| ());
    let answer = finished.log.lines().next_back().and_then(|line| serde_json::from_str(line).ok());
    match answer.filter(|_| finished.succeeded()) {
        Some(found) => Ok(found),
        // Modules that declare the same name cannot be imported together.
        None if modules.len() > 1 => {
            let (first, second) = modules.split_at(modules.len() / 2);
            let mut found = probe(project, first, &targets)?;
            found.extend(probe(project, second, &targets)?);
            Ok(found)
        }
        None => {
            let name = modules.first().map(ModuleName::to_string).unwrap_or_default();
            Err(Error::new(format!("cannot check {name} for vacuity: {}", finished.cause()))
                .help("mend that module, or name items of other modules with `--only`"))
        }
    }
}
