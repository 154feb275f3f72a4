//! `check --fix`: writes the repairs that findings carry.

use std::collections::BTreeMap;

use proofgraph_model::{Diagnostic, Error, Format, Library, Result, files};
use proofgraph_report::Finding;
use proofgraph_report::view::terminal::inert;
use proofgraph_rules::{Graph, Repaired, apply_fixes, apply_policy, check};

use crate::session::{Effort, Session, Target};

/// One repair may uncover another, or have to wait for its neighbour.
const MAX_ROUNDS: usize = 16;

/// Repairs what the target selects, and says on standard error what it changed.
pub fn repair(target: &Target, effort: Effort) -> Result<()> {
    let mut made = BTreeMap::new();
    let outcome = repair_rounds(target, effort, &mut made);
    for (path, count) in &made {
        eprintln!("fixed {count} in {}", inert(path));
    }
    outcome
}

fn repair_rounds(
    target: &Target,
    effort: Effort,
    made: &mut BTreeMap<String, usize>,
) -> Result<()> {
    for _ in 0..MAX_ROUNDS {
        let session = Session::open(target)?;
        // Either stays alive for the round, and keeps other commands out of the library.
        let checked;
        let (library, found) = match session.library.format {
            Format::SavedPage => {
                return Err(Error::new("`--fix` does not edit a saved page")
                    .help("`proofgraph import` turns it into items that can be edited"));
            }
            Format::Markdown => (&session.library, structural(&session)),
            Format::Blueprint => {
                checked = session.check(Effort { fresh: false, ..effort })?;
                (&checked.library, checked.report.diagnostics.iter().map(repair_of).collect())
            }
        };
        let repaired = apply_fixes(&library.sources, &found);
        if repaired.is_empty() {
            break;
        }
        for file in repaired {
            write(library, &file)?;
            *made.entry(library.sources[file.file].path.clone()).or_default() += file.repairs;
        }
    }
    Ok(())
}

/// What the structure rules find in the selected part of the library.
fn structural(session: &Session) -> Vec<Diagnostic> {
    let library = &session.library;
    let mut found = check(library, &Graph::new(library));
    apply_policy(&library.config, &mut found);
    found.retain(|finding| is_selected(session, finding));
    found
}

/// A blueprint's repairs follow from what Lean says, so they come from a full report.
fn repair_of(finding: &Finding) -> Diagnostic {
    Diagnostic { fix: finding.fix.clone(), ..Diagnostic::new(finding.severity, finding.code, "") }
}

/// Whether a finding is about a selected item, or a page whose items are all selected.
fn is_selected(session: &Session, finding: &Diagnostic) -> bool {
    let Some(only) = &session.only else { return true };
    let items = finding.item.as_deref().and_then(|id| session.library.select(id));
    items.is_some_and(|items| items.iter().all(|id| only.contains(id)))
}

fn write(library: &Library, repaired: &Repaired) -> Result<()> {
    let source = &library.sources[repaired.file];
    let path = library.root.join(&source.path);
    files::rewrite_within(&library.root, &path, &source.text, &repaired.text).map(drop)
}
