//! Checks a library in which one item, or one page, is any text. Then it makes the repairs of
//! `--fix`, which must come to an end and leave readable what was readable.

#![no_main]

use libfuzzer_sys::fuzz_target;
use proofgraph_fuzz::{check_with_both_line_ends, run_rules, use_one_thread, write};
use proofgraph_model::Level;
use proofgraph_read::{Loaded, load};
use proofgraph_rules::{apply_fixes, rules};

/// An item for the input to cite.
const NEIGHBOUR: &str = "---\nid: lem-half\nkind: lemma\n---\n## Proof\n[F1] A\n\n1.1 B [F1] ∎";
/// `--fix` stops after this many rounds.
const MAX_ROUNDS: usize = 16;

fuzz_target!(init: use_one_thread(), |text: &str| {
    let folder = tempfile::tempdir().unwrap();
    let off = rules().filter(|rule| rule.level == Level::Off);
    let levels: String = off.map(|rule| format!("{}='error'\n", rule.code)).collect();
    write(folder.path(), "library.toml", &format!("[rules]\n{levels}"));
    write(folder.path(), "items/lem-half.md", NEIGHBOUR);
    let path = if text.contains("page:") { "library/a/parity.md" } else { "items/lem-square.md" };
    let read = |text: &str| {
        write(folder.path(), path, text);
        load(folder.path(), None)
    };
    let mut checked = check_with_both_line_ends(text, read).expect("a broken file is a finding");
    for _ in 0..MAX_ROUNDS {
        let repaired = apply_fixes(&checked.library.sources, &checked.diagnostics).pop();
        let Some(repaired) = repaired else { return };
        let before = std::mem::replace(&mut checked, run_rules(read(&repaired.text).unwrap()));
        assert!(is_readable(&checked) || !is_readable(&before), "a repair broke the file");
    }
    panic!("the repairs do not end");
});

fn is_readable(Loaded { library, .. }: &Loaded) -> bool {
    let items = library.items().iter().map(|item| &item.markup);
    !items.chain(library.pages.iter().map(|page| &page.markup)).any(|markup| markup.incomplete)
}
