//! Finds the holes and the unfinished helpers in the text of the Lean files that were checked.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::evidence::{BlockerKind, Evidence, LeanPlaces};
use proofgraph_model::{Library, Span};

use crate::holes::holes;
use crate::outline::Outline;

/// The places in the Lean files that a check added to the library's sources.
pub fn places(library: &Library, evidence: &Evidence) -> LeanPlaces {
    let (mut places, mut unfinished) = (LeanPlaces::default(), BTreeSet::new());
    for (id, audit) in evidence.audits() {
        if let Some(written) = audit.statement.as_ref().and_then(|claim| claim.written.as_ref()) {
            places.holes.insert(id, holes(&library.sources[written.span.file].text));
        }
        let claims = audit.statement.iter().chain(audit.parts.values());
        let rested_on = claims.flat_map(|claim| &claim.blockers.rests_on);
        unfinished.extend(rested_on.filter(|it| it.kind == BlockerKind::Helper).map(|it| &it.name));
    }
    // Inside a namespace, a declaration is written with only the end of its full name.
    let mut by_ending: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    for name in unfinished {
        let starts = name.match_indices('.').map(|(at, _)| at + 1).chain([0]);
        starts.for_each(|start| by_ending.entry(&name[start..]).or_default().push(name));
    }
    let files = library.sources.iter().filter(|(_, file)| file.path.ends_with(".lean"));
    for (id, file) in files.filter(|_| !by_ending.is_empty()) {
        for (written, at) in Outline::new(&file.text).declarations() {
            for &name in by_ending.get(written).into_iter().flatten() {
                places.helpers.entry(name.clone()).or_insert(Span::new(id, at..at));
            }
        }
    }
    places
}
