//! Checks any text as a blueprint. Form feeds divide it into `web.tex`, a file that it may input,
//! and a bibliography.

#![no_main]

use libfuzzer_sys::fuzz_target;
use proofgraph_fuzz::{check_with_both_line_ends, use_one_thread, write};

fuzz_target!(init: use_one_thread(), |text: &str| {
    let folder = tempfile::tempdir().unwrap();
    check_with_both_line_ends(text, |text| {
        for (name, text) in ["web.tex", "content.tex", "works.bib"].iter().zip(text.split('\x0c')) {
            write(folder.path(), &format!("blueprint/src/{name}"), text);
        }
        proofgraph_read::load(folder.path(), None)
    });
});
