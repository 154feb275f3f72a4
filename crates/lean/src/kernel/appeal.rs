//! Asking Lean's kernel about a pinned declaration that ours does not accept.

use proofgraph_lake::{Project, start_tool};
use proofgraph_model::Result;
use proofgraph_olean::{Component, Name};
use proofgraph_toolchain::Tool;
use serde_json::json;

/// Replays the declaration on the pinned modules that have been reached. The inner error says why
/// Lean does not accept it.
pub fn appeal(
    project: &Project,
    reached: Vec<Vec<&str>>,
    name: Option<Name>,
) -> Result<Result<(), String>> {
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
    running.send(&json!(Vec::from_iter(name.unwrap_or_default().0.iter().map(encode))).to_string());
    let answer = std::iter::from_fn(|| running.next_line())
        .find_map(|line| serde_json::from_str::<(bool, String)>(&line).ok());
    Ok(match (answer, running.overruns.pop()) {
        (Some((true, _)), _) => Ok(()),
        (Some((false, why)), _) => Err(why),
        (None, Some(overrun)) => Err(format!("Lean was stopped on it: {}", overrun.limit)),
        (None, None) => Err("Lean crashed on it".to_owned()),
    })
}
