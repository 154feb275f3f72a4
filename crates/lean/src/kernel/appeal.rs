//! Asking Lean's kernel about a pinned declaration that ours does not accept.

use std::collections::BTreeSet;

use proofgraph_kernel::{ConstId, Limits, check};
use proofgraph_lake::{Project, start_tool};
use proofgraph_model::Result;
use proofgraph_olean::{Component, Library, ModuleId};
use proofgraph_toolchain::Tool;
use serde_json::json;

/// Replays the declaration on the pinned modules that have been `reached`. The inner error says why
/// Lean does not accept it.
///
/// Lean is told every constant of the declaration, so that none escapes it. It finds them by name, so
/// it is not asked if a name could lead it to another constant.
pub fn appeal(
    project: &Project,
    library: &Library,
    reached: &BTreeSet<ModuleId>,
    declaration: ConstId,
) -> Result<Result<(), String>> {
    let mut names = Vec::new();
    for member in check(library, declaration, Limits { steps: 0, ..Limits::default() }).members {
        let Ok(name) = library.name(member) else {
            return Ok(Err("its name cannot be read".into()));
        };
        if reached.iter().any(|&module| library.resolve(module, &name).is_ok_and(|it| it != member))
        {
            return Ok(Err(format!(
                "proofgraph's kernel does not accept it, and Lean's cannot be asked, because two pinned modules declare `{name}`"
            )));
        }
        names.push(name);
    }
    let reached = Vec::from_iter(reached.iter().filter_map(|&it| library.member(it).name.texts()));
    let mut running = start_tool(project, Tool::Replay, &["appeal"])?;
    let setup = json!({
        "modules": [], "pinnedImports": [], "pinnedFolders": project.pinned_folders(),
        "reached": reached,
    });
    running.send(&setup.to_string());
    let encode = |component: &Component| match component {
        Component::Text(text) => format!("s{text}"),
        Component::Number(number) => format!("n{number}"),
    };
    let names = names.iter().map(|name| Vec::from_iter(name.0.iter().map(encode)));
    running.send(&json!(Vec::from_iter(names)).to_string());
    let answer = std::iter::from_fn(|| running.next_line())
        .find_map(|line| serde_json::from_str::<(bool, String)>(&line).ok());
    Ok(match (answer, running.overruns.pop()) {
        (Some((true, _)), _) => Ok(()),
        (Some((false, why)), _) => Err(why),
        (None, Some(overrun)) => Err(format!("Lean was stopped on it: {}", overrun.limit)),
        (None, None) => Err("Lean crashed on it".to_owned()),
    })
}
