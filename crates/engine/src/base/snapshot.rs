//! Reduces a checked library to what the gate compares.

use std::path::Path;

use proofgraph_model::evidence::ItemEvidence;
use proofgraph_model::{Config, Result};
use proofgraph_report::gate::Snapshot;
use proofgraph_skeleton::Outline;

use crate::imports::Closures;
use crate::{Checked, project};

/// `config` is the library's own, and `top` is the root of the tree that the library is in.
pub fn snapshot(checked: &Checked, config: Config, top: &Path) -> Result<Snapshot> {
    let Checked { library, evidence, report, .. } = checked;
    let project = project::files(library, top)?;
    let mut snapshot = Snapshot::new(&checked.inputs(), report, config, project);
    if evidence.run.is_some() {
        let mut closures = Closures::new(library, |_, text| looks_around(text));
        let checked =
            evidence.items.iter().filter(|(_, it)| !matches!(it, ItemEvidence::Unchecked));
        for (id, closure) in checked.map(|(&id, _)| (id, closures.of(id))) {
            if closure.is_flagged || evidence.audit(id).is_none() {
                snapshot.unsure.insert(library[id].id.clone(), closure.hash);
            }
        }
    }
    Ok(snapshot)
}

/// Whether a file names one of the usual ways for Lean to look at its surroundings, by which it
/// could tell the base from the change.
fn looks_around(text: &str) -> bool {
    let way = regex::regex!(
        r"(?-u:\b)(?:(?:Base|E)?IO(?:\.\w+)?|getFileName|fileName|include_str|unsafe\w*)(?-u:\b)"
    );
    // The tactics count heartbeats, which are the same everywhere.
    let has_way = |text: &str| way.find_iter(text).any(|it| !it.as_str().ends_with("Heartbeats"));
    has_way(text) && has_way(&Outline::new(text).code)
}
