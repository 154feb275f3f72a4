//! Checks any text as a saved page, and imports it. The files of an import must read back without
//! a fault, with the page's titles.

#![no_main]

use libfuzzer_sys::fuzz_target;
use proofgraph_fuzz::{check_with_both_line_ends, run_rules, use_one_thread, write};
use proofgraph_read::{load, saved};

fuzz_target!(init: use_one_thread(), |text: &str| {
    let folder = tempfile::tempdir().unwrap();
    let (file, root) = (folder.path().join("page.txt"), folder.path().join("library"));
    let read = |text: &str| {
        write(folder.path(), "page.txt", text);
        saved::load(&file)
    };
    let Some(alone) = check_with_both_line_ends(text, read) else { return };
    if let Err(refusal) = saved::import(&file, &root, None) {
        let is_damaged = alone.diagnostics.iter().any(|found| found.code == "saved-page-damaged");
        assert!(is_damaged || refusal.message.contains("limit"), "{refusal}");
        return assert!(!root.exists(), "a refused import wrote files");
    }
    let imported = load(&root, None).unwrap();
    assert_eq!(imported.diagnostics, []);
    let library = run_rules(imported).library;
    for item in alone.library.items().iter().filter(|item| !item.title.is_empty()) {
        assert_eq!(library[library.resolve(&item.id).unwrap()].title, item.title);
    }
});
