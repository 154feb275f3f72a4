//! Outlines any text as an item's Lean file, fills its holes, and has `sync` update it. Ranges must
//! be whole characters of the text, and `sync` must keep the user's work.

#![no_main]

use std::collections::BTreeSet;

use libfuzzer_sys::fuzz_target;
use proofgraph_fuzz::{use_one_thread, write};
use proofgraph_model::hypothesis_name;
use proofgraph_skeleton::{Filling, Outline, Place, Synced, fill, holes, sync};

const PATH: &str = "lean/Items/lem-a.lean";
/// Each fact and step ends with the label under which the lock is said to have it.
const ITEM: &str = "---\ndeps: [lem-b]\n---\nA claim.\n## Proof\n[F1] It was F2\n\n[F2] It is new\n\n\
    1.1 It is new [F1]\n\n2.1 It was 1.1 [step 1.1, F2]\n\n3.1 It was 2.1 [step 2.1]";

fuzz_target!(init: use_one_thread(), |text: &str| {
    check_outline(text);
    check_sync(text);
});

fn check_outline(text: &str) {
    let (outline, holes) = (Outline::new(text), holes(text));
    assert_eq!(outline.code.len(), text.len());
    let forms = outline.forms().into_iter().flat_map(|form| [form.range, form.label_range]);
    let starts = outline.declarations().map(|it| it.1).chain([outline.header().1]);
    let others = starts.map(|at| at..at).chain(holes.iter().map(|hole| hole.range.clone()));
    for range in forms.chain(outline.tagged()).chain(others) {
        assert!(text.get(range.clone()).is_some(), "{range:?} is broken");
        outline.proved_by(range.start);
    }
    for (proof, place) in [("★", Place::Term), ("★\n  rfl", Place::AsItIs)] {
        let filling =
            |hole| Filling { hole, text: proof.into(), place: place.clone(), author: "A".into() };
        let filled = fill(text, &Vec::from_iter(holes.iter().cloned().map(filling)));
        assert!(filled.matches('★').count() >= holes.len(), "a hole is not filled");
    }
}

fn check_sync(old: &str) {
    let folder = tempfile::tempdir().unwrap();
    let others = [("items/lem-b.md", "---\n---\n"), ("lean/Items/lem-b.lean", "module")];
    for (path, text) in [(PATH, old), ("items/lem-a.md", ITEM)].into_iter().chain(others) {
        write(folder.path(), path, text);
    }
    let library = proofgraph_read::load(folder.path(), None).unwrap().library;
    let wanted = BTreeSet::from_iter(library.resolve("lem-a"));
    let accepted = |_, label: &str, prose: &str| prose.ends_with(label);
    let synced = sync(&library, &wanted, &wanted, &accepted, |_, _| Ok(Synced::default())).unwrap();
    let new = std::fs::read_to_string(folder.path().join(PATH)).unwrap();
    assert!(synced.skipped.is_empty() || new == old, "a skipped file changed");

    // Only quotations, placeholders, labels and the commas between labels may go.
    let labels = Outline::new(old).forms().into_iter().map(|form| form.label);
    let renamed: String = labels.map(|label| hypothesis_name(label) + label).collect();
    let is_ours = |line: &str| {
        line.trim_start().starts_with("--| ") || line.trim_end().ends_with("unstated% := by sorry")
    };
    let lines = old.trim_start_matches('\u{feff}').lines().filter(|line| !is_ours(line));
    let is_work = |c: &char| !renamed.contains(*c) && !" ,«»\r".contains(*c);
    let mut kept = new.chars();
    assert!(lines.flat_map(str::chars).filter(is_work).all(|c| kept.any(|it| it == c)), "{new}");
}
