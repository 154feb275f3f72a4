//! Real Lean on the outside inputs: the files that prove nothing, and the skeletons of real prose.

use std::process::Command;

use crate::faithfulness::assert_rates;
use crate::shared;
use crate::support::{Run, Scratch, list, prose};

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn each_lean_case_gets_the_verdict_on_its_first_line() {
    let library = Scratch::new();
    let mut cases = Vec::new();
    for file in std::fs::read_dir(shared("lean-cases")).unwrap().flatten() {
        let (text, name) = (std::fs::read_to_string(file.path()).unwrap(), file.file_name());
        let name = name.to_str().unwrap().trim_end_matches(".lean").to_owned();
        let id = format!("lem-{}", name.to_lowercase());
        let target = match name.as_str() {
            "DupA" | "DupD" => "p",
            "DupB" | "DupC" => "q",
            "ShadowedDef" => "_root_.Paper.target",
            _ => "target",
        };
        let lean = match text.split_once("\nmodule\n") {
            Some((_, rest)) => format!("module\npublic import Proofgraph\n{rest}"),
            None => format!("import Proofgraph\n{text}"),
        };
        let lean = ["A", "B", "C", "D"].iter().fold(lean, |lean, part| {
            lean.replace(
                &format!("Cases.Dup{part}"),
                &format!("Items.«lem-dup{}»", part.to_lowercase()),
            )
        });
        library.write(&format!("items/{id}.md"), prose(&id, &[], &[]));
        library.write(
            &format!("lean/Items/{id}.lean"),
            format!("{lean}\nattribute [item \"{id}\"] {target}\n"),
        );
        cases.push((id, text));
    }
    assert_eq!(cases.len(), 45);
    let before = library.check();
    library.accept();
    let after = library.check();
    for (id, text) in cases {
        let [before, after] =
            [&before, &after].map(|checked| checked.get(&id)["status"].as_str().unwrap());
        let is_right = match id.as_str() {
            // A new library turns `autoImplicit` off, which makes the typo an error.
            "lem-autoimplicit" => after == "failed",
            // The kernel accepts these, and `accept` does not.
            "lem-vacuous"
            | "lem-initializer"
            | "lem-notation"
            | "lem-variableinclude"
            | "lem-variableinstance" => after == "unreviewed",
            _ if text.starts_with("-- VERIFIED") => after == "verified",
            _ if text.starts_with("-- WRONG STATEMENT") => before == "unreviewed",
            _ if text.starts_with("-- TRUSTS THE COMPILER") => after == "failed",
            _ => ["failed", "open", "conditional", "unstated"].contains(&after),
        };
        assert!(is_right, "{id} is {before}, and after `accept` {after}");
    }
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn doubts_catch_most_unfaithful_statements_and_spare_the_faithful() {
    assert_rates(&std::fs::read_to_string(shared("faithfulness/cases.jsonl")).unwrap());
}

/// Asserts that Lean built the skeletons and came to each step, and gives their number.
fn steps_of_skeletons(library: &Scratch, only: &[&str]) -> usize {
    library.run(&["sync", "--all"]).exits(0);
    library.run(&["sync"]).exits(0).says("up to date");
    let checked = library.check_with(only);
    let items: Vec<_> = list(&checked.exits(0).json["items"]).collect();
    assert!(
        items.iter().all(|item| item["status"] == "prose" || item["lean"]["claim"] == "unstated%")
    );
    let steps: Vec<_> = items.iter().flat_map(|item| list(&item["steps"])).collect();
    assert!(
        steps
            .iter()
            .all(|step| step["status"] == "unstated" && step["lean"]["location"].is_object())
    );
    steps.len()
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn the_skeletons_of_the_saved_page_build() {
    let library = Scratch::empty();
    let pages = std::fs::read_dir(shared("pages")).unwrap().flatten();
    let page =
        pages.filter(|page| page.file_name().to_string_lossy().starts_with("001_")).last().unwrap();
    library.run(&["import", &page.path().to_string_lossy(), "--into", "."]).exits(0);
    assert_eq!(steps_of_skeletons(&library, &[]), 32);
}

#[test]
#[ignore = "needs PROOFGRAPH_SHARED"]
fn the_skeletons_of_three_real_pages_build() {
    let library = Scratch::empty();
    let copy = "cp -R \"$0\"/items \"$0\"/library . && chmod -R u+w .";
    Run::of(
        Command::new("sh").args(["-c", copy]).arg(shared("corpus")).current_dir(library.root()),
    )
    .exits(0);
    let pages =
        ["suprema-and-infima", "eulerian-and-hamiltonian-graphs", "monoids-groups-and-subgroups"];
    assert_eq!(
        steps_of_skeletons(&library, pages.map(|page| ["--only", page]).as_flattened()),
        308
    );
}
