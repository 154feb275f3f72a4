//! Reading locks that are damaged, or that are no files.

use std::os::unix::fs::symlink;

use proofgraph_report::lock::{LOCK_FILE, Lock};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const LOCK: &str = r#"# proofgraph.lock, format 2

{"item":"lem-a","part":"1.1","by":"A","date":"d","prose":"p","lean":"l","sources":"s","pins":"","says":"⊢ é"}

{"item":"lem-b","part":"statement","format":2,"verdict":"accepted","by":"B","date":"d","prose":"p","links":["a"],"parts":{"F1":"h"},"lean":"l","sources":"s","pins":"","text":"a\nb","says":"t"}
"#;

const PIECES: &[&str] = &[
    "", "\"", "\\", "{", "}", "[", ",", ":", "\n", "\r", "é", "\u{feff}", "#", "=======", "null",
    "9",
];

#[test]
fn a_lock_that_is_no_file_or_is_too_large_is_refused_unread() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join(LOCK_FILE);
    std::fs::File::create(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    assert!(Lock::read(root.path()).unwrap_err().message.ends_with("the limit of 1024 MiB"));
    std::fs::remove_file(&path).unwrap();
    symlink(root.path(), &path).unwrap();
    assert!(Lock::read(root.path()).unwrap_err().message.ends_with("it is not a regular file"));
}

#[test]
fn line_ends_make_no_difference() {
    for end in ["\r\n", "\r"] {
        assert_eq!(Lock::parse(&LOCK.replace('\n', end)).unwrap().text(), LOCK);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_lock_names_a_line_or_is_written_back_whole(
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(PIECES)), 1..4),
    ) {
        let mut text = LOCK.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        match Lock::parse(&text) {
            Ok(mut lock) => {
                lock.entries.sort();
                prop_assert_eq!(Lock::parse(&lock.text()).unwrap(), lock);
            }
            Err(error) => prop_assert!(error.message.starts_with("proofgraph.lock:")),
        }
    }
}
