//! A blueprint on the site, and the fingerprints that its statements have always had.

use std::collections::BTreeMap;
use std::path::Path;

use proofgraph_model::Library;
use proofgraph_report::{Inputs, assemble, prose};
use proofgraph_rules::Graph;
use proofgraph_site::{Options, Site};
use regex::regex;

fn library() -> Library {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/book");
    proofgraph_read::load(&folder, None).unwrap().library
}

fn pages() -> BTreeMap<String, String> {
    let library = &library();
    let graph = &Graph::new(library);
    let (evidence, lock) = (&Default::default(), &Default::default());
    let inputs = Inputs { library, graph, evidence, lock, only: None, no_lean: true };
    let report = assemble(&inputs, Vec::new());
    let site = Site::new(library, graph, &report, Options::default());
    let pages = library.pages.iter().map(|page| format!("page/{}.html", page.id));
    let paths = pages.chain(library.items().iter().map(|item| format!("item/{}.html", item.id)));
    let html = |path: &str| String::from_utf8(site.file(path).unwrap().bytes.into_owned()).unwrap();
    paths.map(|path| (path.clone(), html(&path))).collect()
}

/// Users' locks hold these, in formats 2 and 1.
#[test]
fn statements_keep_their_fingerprints() {
    let (library, mut found, mut partial) = (library(), String::new(), Vec::new());
    for item in library.items() {
        let (prose, id) = (&prose::of_item(item, &library)[0], &item.id);
        found +=
            &format!("{id} F2 {}\n{id} F1 {}\n", prose.fingerprint, prose.format_1.fingerprint);
        partial.extend(prose.format_1.hid.is_some().then_some(id));
    }
    assert_eq!(found, include_str!("book/fingerprints.txt"));
    assert_eq!(partial, ["beside", "table"], "release 0.1.0 did not show all of these");
}

#[test]
fn each_link_to_an_anchor_finds_it_once() {
    let (pages, mut links) = (pages(), 0);
    for (path, html) in &pages {
        for link in regex!(r#"href="(?:\.\./)?([^"\#]*)\#(At-[^"]*)""#).captures_iter(html) {
            let target = &pages[if link[1].is_empty() { path } else { &link[1] }];
            assert_eq!(target.matches(&format!("id=\"{}\"", &link[2])).count(), 1, "{}", &link[0]);
            links += 1;
        }
    }
    assert!(links > 15, "{links}");
}

#[test]
fn the_forms_of_a_book_are_drawn() {
    let pages = pages();
    let page = &pages["page/forms.html"];
    for expected in [
        "Conjecture 1.1",
        "<ul class=\"labelled\">",
        "<td colspan=\"2\">Wide</td>",
        "up<br>down",
        "<img class=\"picture\" src=\"data:image/svg+xml,%3Csvg",
        "elsewhere in the text",
    ] {
        assert!(page.contains(expected), "no {expected}");
    }
    assert_eq!(page.matches("class=\"diagram\"").count(), 3);
    assert!(!page.contains("bad-formula") && !page.contains("[["));
    for path in ["page/later.html", "item/refs.html"] {
        assert!(pages[path].contains("<mi>g</mi><mo>=</mo><mi>h</mi>"), "{path}");
    }
}
