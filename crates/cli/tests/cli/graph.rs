//! `graph`: what is drawn, and that titles stay text in each language.

use crate::site::chain;
use crate::site_graph::long_blueprint;
use crate::support::{Scratch, prose};

fn arrows(scratch: &Scratch, arguments: &str) -> String {
    let arguments: Vec<_> = ["graph"].into_iter().chain(arguments.split_whitespace()).collect();
    let dot = scratch.run(&arguments).exits(0).out;
    let arrows = dot.lines().filter(|line| line.contains("\" -> \""));
    let mut arrows: Vec<_> = arrows.map(|line| line.replace(['"', ' ', ';'], "")).collect();
    arrows.sort();
    arrows.join(" ")
}

#[test]
fn it_draws_landmarks_neighbourhoods_and_steps_without_implied_arrows() {
    let scratch = chain();
    scratch.write("items/lem-d.md", prose("lem-d", &["lem-c"], &[]));
    assert_eq!(arrows(&scratch, ""), "def-a->lem-b lem-b->lem-c lem-c->lem-d");
    assert_eq!(arrows(&scratch, "--only advanced"), "lem-b->lem-c");
    assert_eq!(arrows(&scratch, "--only lem-d"), "lem-c->lem-d");
    assert_eq!(arrows(&scratch, "items/lem-d.md --depth 2"), arrows(&scratch, ""));
    assert_eq!(arrows(&scratch, "--only lem-b --steps"), "1.1->2.1 F1->1.1 F2->2.1");
    for id in ["def-a", "lem-d"] {
        scratch.edit(&format!("items/{id}.md"), "deps:", "landmark: true\ndeps:");
    }
    assert_eq!(arrows(&scratch, ""), "def-a->lem-d");
    assert_eq!(arrows(&scratch, "--all"), "def-a->lem-b lem-b->lem-c lem-c->lem-d");

    scratch.edit("items/def-a.md", "deps: []", "deps: [lem-d]");
    assert_eq!(arrows(&scratch, ""), "def-a->lem-d lem-d->def-a");
    scratch.run(&["graph", "--all", "--format", "svg"]).exits(0).says("Lemma · unstated");
    scratch.run(&["graph", "--steps"]).exits(2).says("4 are selected");
    scratch.run(&["graph", "--steps", "--only", "def-a"]).exits(2).says("no facts or steps");
    scratch.run(&["graph", "--only", "lem-bb"]).exits(2).says("did you mean `lem-b`");
}

#[test]
fn a_title_stays_text() {
    let scratch = chain();
    scratch.edit("items/def-a.md", "\"Title of def-a\"", r#"'"] <b> \N &amp;lt; $x^2$'"#);
    for (format, title) in [
        ("dot", r#"label="\"] <b> \\N &amp;lt; x²\nDefinition · unstated""#),
        ("mermaid", "(\"#34;#93; #60;b#62; #92;N #38;lt#59; x²<br>Definition · unstated\")"),
        ("svg", r">&quot;] &lt;b&gt; \N &amp;lt; x²</text>"),
    ] {
        scratch.run(&["graph", "--format", format]).exits(0).says(title);
    }
}

#[test]
fn a_large_picture_is_drawn_by_chapters_with_every_box_linked() {
    let scratch = long_blueprint(2, 317);
    let run = scratch.run(&[
        "graph",
        "--no-lean",
        "--format",
        "svg",
        "--site",
        "https://example.org/a&b",
    ]);
    let svg = run.exits(0).says(">1 · Topic 0 (3 of 3)<").says("marked formalised").out;
    assert_eq!(svg.matches("<a href=\"https://example.org/a&amp;b/item/n").count(), 634);
    let arrows =
        scratch.run(&["graph", "--no-lean"]).says("filled,dashed").out.matches("\" -> \"").count();
    assert_eq!(svg.matches("<path ").count(), arrows);
    let places = regex::regex!(r#"<g transform="translate\((\d+) (\d+)"#).find_iter(&svg);
    assert_eq!(places.map(|it| it.as_str()).collect::<std::collections::HashSet<_>>().len(), 6);

    let steps = ["graph", "--format", "svg", "--only", "lem-b", "--steps"];
    chain().run(&steps).says("<a href=\"item/lem-b.html#2.1\">");
}
