//! The sites of the real library, the real blueprints and the saved pages.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::web::{Browser, faults, pages};
use crate::{corpus, shared};

fn site(path: &Path) -> TempDir {
    let out = TempDir::new().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_proofgraph"));
    command.args(["site", "--no-lean", "--drafts", "--out"]).args([out.path(), path]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(faults(out.path()), [""; 0], "in the site of {}", path.display());
    out
}

#[test]
#[ignore = "needs $PROOFGRAPH_SHARED"]
fn the_corpus_renders_whole_and_can_be_searched() {
    let out = site(&corpus());
    let pages = pages(out.path());
    let items: Vec<_> = pages.iter().filter(|page| page.0.starts_with("item/")).collect();
    let chapters = pages.keys().filter(|name| name.starts_with("page/"));
    assert_eq!((items.len(), chapters.count()), (2859, 184));
    let parts: usize = items.iter().map(|page| page.1.matches("class=\"part\"").count()).sum();
    assert_eq!(parts, 10_301 + 12_922);
    // A step that was not found in its section would leave its tag list in the prose.
    let left: Vec<_> = items.iter().filter(|page| page.1.contains("] ∎")).map(|p| p.0).collect();
    assert!(left.is_empty(), "{left:?}");

    let mut browser = Browser::start();
    browser.open_file(&out.path().join("index.html"));
    let id = "thm-multinomial-theorem";
    assert_eq!(browser.search(id)[0], format!("item/{id}.html"));
    let all = browser.search("LINDELOF");
    assert!(all.len() > 5 && all == browser.search("lindelöf"), "{all:?}");
    let found = browser.search("counterexample lindelof");
    assert_eq!(found, ["item/cex-lindelofness-is-not-productive-worked.html"]);
    for formula in ["R^n", "x^2", r"$\mathbb{R}^n$"] {
        assert!(browser.search(formula).len() > 5, "{formula}");
    }
    browser.search("counterexample lindelof");
    browser.press("Enter");
    browser.wait_for(&format!("location.pathname.endsWith('{}')", found[0]));
    browser.resize(360);
    for name in pages.keys().step_by(101) {
        browser.open_file(&out.path().join(name));
        assert!(browser.fits(), "{name} is wider than a phone");
    }
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
#[ignore = "needs $PROOFGRAPH_SHARED"]
fn the_blueprints_and_saved_pages_render() {
    let saved = std::fs::read_dir(shared("pages")).unwrap().map(|entry| entry.unwrap().path());
    for path in saved.chain(["blueprints/pfr", "blueprints/FLT"].map(shared)) {
        let pages = pages(site(&path).path());
        assert!(pages.keys().any(|name| name.starts_with("item/")));
    }
}
