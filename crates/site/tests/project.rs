//! A blueprint's title and authors, and its links to its repository and documentation.

use proofgraph_model::Book;
use proofgraph_report::{Inputs, assemble};
use proofgraph_rules::Graph;
use proofgraph_site::{Options, Site};

const TEX: &str = r"\title{\emph{The} $\pi$ project}
    \begin{lemma}\label{a}\lean{Nat.add_zero', «b#c»}\discussion{12} So.\end{lemma}
    \begin{lemma}\label{b}\lean{mul_one}\mathlibok So.\end{lemma}";

/// The front page and the two items' pages, of a blueprint with these addresses.
fn pages(github: Option<&str>, dochome: Option<&str>) -> [String; 3] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blueprint/src/web.tex");
    proofgraph_model::files::write_unsynced(&path, TEX.as_bytes()).unwrap();
    let mut library = proofgraph_read::load(folder.path(), None).unwrap().library;
    library.book = Book {
        title: library.config.title.clone(),
        authors: vec!["E. *Noether*".into()],
        github: github.map(Into::into),
        dochome: dochome.map(Into::into),
        ..Book::default()
    };
    let (library, graph) = (&library, &Graph::new(&library));
    let (evidence, lock) = (&Default::default(), &Default::default());
    let inputs = Inputs { library, graph, evidence, lock, only: None, no_lean: true };
    let report = assemble(&inputs, Vec::new());
    let site = Site::new(library, graph, &report, Options::default());
    ["index.html", "item/a.html", "item/b.html"]
        .map(|path| String::from_utf8(site.file(path).unwrap().bytes.into_owned()).unwrap())
}

#[track_caller]
fn has(page: &str, texts: &[&str]) {
    texts.iter().for_each(|text| assert!(page.contains(text), "no {text} in {page}"));
}

#[test]
fn names_link_to_documentation_and_source_and_a_node_to_its_discussion() {
    let [front, a, _] = pages(Some("https://git.example/o/r/"), Some("https://docs.example/d"));
    has(&front, &["<title>The π project<", "<h1><em>The</em> <math>", "E. <em>Noether</em>"]);
    has(
        &a,
        &[
            "\"https://docs.example/d/find/#doc/Nat.add_zero%27\"",
            "\"https://docs.example/d/find/#src/%C2%ABb%23c%C2%BB\"",
            "\"https://git.example/o/r/issues/12\"",
        ],
    );
    let [_, a, b] = pages(Some("https://git.example/o/r"), None);
    has(&a, &["\"https://git.example/o/r/search?type=code&amp;q=add_zero%27\""]);
    has(&b, &["/mathlib4_docs/find/#doc/mul_one\""]);
}

#[test]
fn only_web_addresses_become_links() {
    let [front, a, _] = pages(Some("javascript:alert(1)"), Some("javascript:alert(1)"));
    has(&a, &["Discussion #12", "<code>«b#c»</code>"]);
    assert!(!front.contains("javascript:") && !a.contains("javascript:"));
}
