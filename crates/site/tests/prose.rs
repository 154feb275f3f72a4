//! How an item's text comes out: in order, with its citations linked, and never as markup.

use proofgraph_report::{Inputs, assemble};
use proofgraph_rules::Graph;
use proofgraph_site::{Options, Site};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::regex;

/// The card of a lemma with this body.
fn card(body: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let front = "---\nid: lem-a\nkind: lemma\ntitle: 1. *Own* title\nstatus: published\n---\n\n";
    proofgraph_model::files::write_unsynced(
        &folder.path().join("items/lem-a.md"),
        [front, body].concat().as_bytes(),
    )
    .unwrap();
    let library = &proofgraph_read::load(folder.path(), None).unwrap().library;
    let graph = &Graph::new(library);
    let (evidence, lock) = (&proofgraph_model::evidence::Evidence::default(), &Default::default());
    let inputs = Inputs { library, graph, evidence, lock, only: None, no_lean: true };
    let report = assemble(&inputs, Vec::new());
    let file =
        Site::new(library, graph, &report, Options::default()).file("item/lem-a.html").unwrap();
    let html = String::from_utf8(file.bytes.into_owned()).unwrap();
    html[html.find("<article").unwrap()..html.rfind("</article>").unwrap()].to_owned()
        + "</article>"
}

/// Its words, with `|` where a fact or step begins.
fn words(html: &str) -> String {
    let marked = html.replace("<div class=\"part\"", "|<div").replace("unstated</", "</");
    regex!("<[^>]*>").replace_all(&marked, " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn facts_steps_and_the_prose_around_them_appear_once_and_in_order() {
    let body = "## Facts & Assumptions\n\n**Given:** g\n\n[F1] one\n\nmore\n\n[F2]\n\n### Aside\n\nside\n\n\
        ## Proof\n\nopening\n\n[L1] late\n\n1.1 first [F1, given]\n\nafter its tags\n\n\
        1.2 untagged\n\n1.3 alone\n\n[F2]\n\n2.1 last [step 1.1] ∎\n\nclosing\n";
    let expected = "Facts &amp; Assumptions Given: g | F1 one more | F2 Aside side Proof opening \
        | L1 late | 1.1 first after its tags F1 given | 1.2 untagged | 1.3 alone F2 \
        | 2.1 last step 1.1 ∎ closing";
    assert_eq!(words(&card(body)), expected);
    assert_eq!(card(&body.replace('\n', "\r\n")), card(body));
}

#[test]
fn citations_are_linked_only_where_they_are_citations() {
    let cited = |text: &str| {
        let proof = "## Proof\n\n[F1] f\n\n[F2] g\n\n1.1 a\n\n1.2 b\n\n2.1";
        let html = card(&format!("{proof} {text} end."));
        let links = regex!(r##"<a class="cite" href="#([^"]*)""##).captures_iter(&html);
        links.map(|link| link[1].to_owned()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        cited("By [F1, F2] and Steps 1.1 and 1.2, or steps 1.1–1.2"),
        "F1 F2 1.1 1.2 1.1 1.2"
    );
    assert_eq!(cited("By [F2](ii)"), "F2");
    assert_eq!(cited("Not [F9], step 9.9, F1, 1.1, `[F1]`, $f[F1]$"), "");
    assert_eq!(cited("x\n\n## Remarks\n\nSee step 1.1 of another proof."), "");
}

#[test]
fn links_show_titles_and_bad_formulas_their_source() {
    let html =
        card("[[lem-a]] [[lem-a|so $x$]] [[lem-gone]] $\\nosuch<$ [w](HTTPS://example.org/?a&b)");
    for expected in [
        "lem-a.html\">1. <em>Own</em> title</a>",
        "lem-a.html\">so <math><mi>x</mi></math></a>",
        "Not on this site\">lem-gone</span>",
        ">\\nosuch&lt;</code>",
        "href=\"HTTPS://example.org/?a&amp;b\"",
    ] {
        assert!(html.contains(expected), "no {expected} in {html}");
    }
}

#[test]
fn words_that_markdown_would_drop_are_shown() {
    let html = card(
        "So.\n\n[Hypothesis]: small\n\n| A |\n|---|\n| one | surplus |\n\n[w]\n\n[w]: https://example.org",
    );
    assert!(html.contains("[Hypothesis]: small") && html.contains("one | surplus"), "{html}");
    assert!(html.contains("href=\"https://example.org\""), "{html}");
}

const PIECES: &str = "<planted>~<a planted=\"~\"~'~<~>~&~&lt;planted&gt;~$~$$~\\operatorname{~\\text{~}~x^2~\\~\
    [~]~[[~]]~[[lem-a|~](~)~![~https://example.org/~javascript:~`~```~*~**~|~\n|-|\n~\n~\n\n~\n\n> ~\n\n- ~\
    \n\n## Proof\n\n~\n\n[F1] ~\n\n1.1 ~ [F1]~step 1.1~∎~é~, ~ ";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_gives_balanced_tags_of_our_own(
        pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('~'))), 0..40)
    ) {
        let html = card(&pieces.concat());
        let mut open = Vec::new();
        for piece in html.split('<').skip(1) {
            let tag = regex!(r#"^(/?)([a-z0-9]+)((?: [a-z-]+(?:="[^"<>]*")?)*)(/?)>"#).captures(piece);
            let (_, [closes, name, attributes, empty]) = tag.expect("a well-formed tag").extract();
            let names = regex!(r#""[^"]*""#).replace_all(attributes, "");
            prop_assert!(name != "planted" && !names.contains("planted"), "{html}");
            prop_assert!(!attributes.contains("href=\"javascript"), "{html}");
            if closes == "/" {
                prop_assert_eq!(open.pop(), Some(name), "{}", html);
            } else if empty.is_empty() && !["br", "hr", "wbr"].contains(&name) {
                open.push(name);
            }
        }
        prop_assert!(open.is_empty());
    }
}

#[test]
fn a_fenced_diagram_is_drawn_if_it_can_be_and_the_forms_of_a_book_stay_text() {
    let fenced = |arrow| card(&format!("```tikzcd\nA \\arrow[{arrow}] & B\n```\n\n[[#a]] b<br>c"));
    assert!(fenced("r").contains("class=\"diagram\"") && !fenced("r").contains("<pre>"));
    assert!(fenced("wiggle").contains("<pre>A \\arrow[wiggle]"));
    assert!(fenced("r").contains("#a</span> b&lt;br&gt;c"));
}
