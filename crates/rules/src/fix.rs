//! Turns the repairs that findings carry into new texts for their files.

use std::collections::BTreeMap;

use proofgraph_model::{Diagnostic, Edit, FileId, Sources, apply_edits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repaired {
    pub file: FileId,
    /// The whole file, the same as before outside the edits.
    pub text: String,
    /// How many findings it repairs.
    pub repairs: usize,
}

/// The files that change. A repair is made whole or not at all: one that touches an earlier repair
/// is left for another round, after the library has been read again.
pub fn apply_fixes(sources: &Sources, diagnostics: &[Diagnostic]) -> Vec<Repaired> {
    let mut files: BTreeMap<FileId, (BTreeMap<u32, &Edit>, usize)> = BTreeMap::new();
    for fix in diagnostics.iter().map(|found| &found.fix).filter(|fix| !fix.is_empty()) {
        let (edits, repairs) = files.entry(fix[0].span.file).or_default();
        let touches = |edit: &Edit| {
            let before = edits.range(..=edit.span.end).next_back();
            before.is_some_and(|(_, other)| other.span.end >= edit.span.start)
        };
        if !fix.iter().any(touches) {
            edits.extend(fix.iter().map(|edit| (edit.span.start, edit)));
            *repairs += 1;
        }
    }
    let repair = |(file, (edits, repairs)): (FileId, (BTreeMap<u32, &Edit>, usize))| {
        let edits = edits.into_values().map(|edit| (edit.span.range(), edit.text.clone()));
        Repaired { file, text: apply_edits(&sources[file].text, edits.collect()), repairs }
    };
    files.into_iter().map(repair).collect()
}
