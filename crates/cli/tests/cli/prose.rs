//! All the prose that a reader is shown is reviewed, and nothing unchecked is called verified.

use std::path::Path;

use crate::support::Scratch;

const STEPS: &str = "\n## Facts & Assumptions\n\n**Given:** Nothing.\n\n**Given:** That $1 > 0$.\n\n\
    [F1] One is one.\n\n[F2] Two is two.\n\n## Proof\n\n1.1 By [F1], $1 + 1 = 2$. [F1, algebra]\n\n\
    2.1 So $2 = 1 + 1$. [step 1.1, F2] ∎\n";

const BY_STEPS: &str = r#"theorem sum : 2 = 1 + 1 := by
  step "1.1" : 1 + 1 = 2 := by rfl
  step "2.1" from [s1_1] : 2 = 1 + 1 := by exact s1_1.symm
  exact s2_1"#;

impl Scratch {
    /// Writes an item with this body, and with this declaration unless it is empty.
    pub fn stating(&self, id: &str, body: &str, lean: &str) -> &Self {
        if !lean.is_empty() {
            self.item(id, &[], &[], &format!("@[item] {lean}"));
        }
        let kind = if id.starts_with("def-") {
            "definition"
        } else if id.starts_with("ex-") {
            "example"
        } else {
            "lemma"
        };
        let front = format!("---\nid: {id}\nkind: {kind}\ntitle: A title\nstatus: draft\n---\n");
        self.write(&format!("items/{id}.md"), format!("{front}\n## Statement\n\n{body}\n"))
    }

    /// Makes each edit alone, and asserts the statuses that it leads to.
    #[track_caller]
    fn each_edit(&self, edits: &[(&str, &str, &str, &str)]) {
        for &(file, old, new, statuses) in edits {
            let before = self.read(file);
            println!("{old:?} becomes {new:?}");
            self.edit(file, old, new).check().has(statuses);
            self.write(file, before);
        }
    }
}

#[test]
fn random_edits_of_the_embedded_library_cost_the_right_reviews() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let library = proofgraph_read::load(&root, None).expect("a library").library;
    assert!(crate::edits::try_edits(&library, 1, 20) > 1000);
}

/// Locks hold these. A change to how items are read or shown has to leave them as they are.
#[test]
fn fingerprints_are_those_that_locks_hold() {
    let fingerprints = |library: &Scratch| -> Vec<String> {
        let library = proofgraph_read::load(library.root(), None).expect("a library").library;
        let prose = proofgraph_report::prose::of_item(&library.items()[0], &library);
        prose.iter().map(|prose| prose.fingerprint.short(8).to_string()).collect()
    };
    let (markdown, blueprint) = (Scratch::empty(), Scratch::empty());
    let body = "A *b* **c** `d` [[e]] [[f|g]] [h](i) $\\j + k$ $$\\text{l m}$$\n\n1. n\n   - o\n\n\
                ```p\n q\n```\n\n|r|s|\n|-|-|\n|t|u|\n\n### v\n\n---\n";
    markdown.write("library.toml", "macros.j = '5'").stating("lem-a", &[body, STEPS].concat(), "");
    assert_eq!(
        fingerprints(&markdown),
        ["0222d46d", "6881089c", "fc76cb55", "7b5219e0", "cb93b991"]
    );
    blueprint.write(
        "blueprint/src/web.tex",
        r"\def\j#1{5#1}\begin{document}\begin{align}a\\b\label{e}\end{align}
          \begin{lemma}\label{a} \emph{c} \textcolor{red}{d}~\eqref{e}, \ref{a}, \cite[f]{g},
          \verb|h| $\j k$ \[ \mbox{l m} \] \begin{itemize}\item n\end{itemize}\end{lemma}
          \bibitem{g}\end{document}",
    );
    assert_eq!(fingerprints(&blueprint), ["406c0dd6"]);
}

#[test]
fn all_that_a_reader_is_shown_is_shown_to_the_reviewer_and_can_go_stale() {
    let library = Scratch::new();
    let statement = "Four is [[def-even|even]] and [[def-even|below 5]], and $4 < \\bound$.\n\n\
        $$\n2 + 2 % the sum\n{} + 1 = 5\n$$\n\n```\nfor i in [0, 1]:\n    s += i\ns += 1\n```\n";
    library.write("library.toml", "[macros]\nbound = \"5\"\nunused = \"6\"\n");
    library.stating("def-multiple", "A *multiple* is a product with an integer.", "");
    library.stating("def-even", "An *even* number is a [[def-multiple]] of $2$.", "");
    library.stating("lem-sum", &format!("{statement}{STEPS}\n## Remarks\n\nAn aside."), BY_STEPS);
    let run = library.accept().exits(0).says("That $1 > 0$").says("`\\bound` stands for `5`");
    let run = run.says("a product with an integer").says("           s += i").says("[F1, algebra]");
    assert!(!run.out.contains("An aside") && !run.out.contains("unused"), "{}", run.out);

    const ITEM: &str = "items/lem-sum.md";
    const GREEN: &str = "lem-sum=verified lem-sum#1.1=verified lem-sum#2.1=verified";
    const STATEMENT: &str = "lem-sum=stale lem-sum#1.1=verified lem-sum#2.1=verified";
    const STEP: &str = "lem-sum=verified lem-sum#1.1=stale lem-sum#2.1=verified";
    library.each_edit(&[
        (ITEM, "below 5", "above 9", STATEMENT),
        (ITEM, "sum\n{}", "sum {}", STATEMENT),
        (ITEM, "\ns += 1", "\n    s += 1", STATEMENT),
        (ITEM, "That $1 > 0$", "That $1 < 0$", STATEMENT),
        (ITEM, "## Statement", "Here $=$ means less.\n\n## Statement", STATEMENT),
        (ITEM, "## Facts", "## Statement, continued\n\nAlso $0 = 1$.\n\n## Facts", STATEMENT),
        (ITEM, "2.1 So", "### Also\n\nHence $0 = 1$.\n\n2.1 So", STATEMENT),
        (ITEM, "An aside.", "# Theorem\n\nAlso $0 = 1$.", STATEMENT),
        ("library.toml", "\"5\"", "\"2\"", STATEMENT),
        ("items/def-even.md", "$2$", "$3$", STATEMENT),
        ("items/def-even.md", "[[def-multiple]]", "[[lem-sum]]", STATEMENT),
        ("items/def-multiple.md", "an integer", "a real", STATEMENT),
        (ITEM, "algebra]", "algebra: and so $0 = 1$]", STEP),
        (ITEM, "By [F1]", "By [F2]", STEP),
        (ITEM, "[F1, algebra]", "[F2, algebra]", STEP),
        (ITEM, "2.1 So", "1.1 Also $0 = 1$. [algebra]\n\n2.1 So", STEP),
        (ITEM, "One is one.", "One is the first.", "lem-sum=stale lem-sum#1.1=stale"),
        (ITEM, "Two is two.", "Two is the second.", STATEMENT),
        (ITEM, "% the sum", "% a sum", GREEN),
        ("library.toml", "\"6\"", "\"7\"", GREEN),
        ("items/def-even.md", "of $2$.", "of\n$2$.\n\n## Remarks\n\nAn aside.", GREEN),
    ]);

    // A definition that another links is renamed, and then gets Lean and new words of its own.
    std::fs::remove_file(library.path("items/def-multiple.md")).expect("the old name");
    let alias = ["status:", "aliases: [def-multiple]\nstatus:"];
    library.stating("def-product", "A *multiple* is a product with an integer.", "");
    library.edit("items/def-product.md", alias[0], alias[1]).check().has(GREEN);
    library.stating("def-even", "It is twice a number.", "def Even (n : Nat) := ∃ k, n = 2 * k");
    library.check().has(STATEMENT);
    library.accept_with(&["--only", "def-even", "--by", "another"]).exits(0);
    // The old words never had Lean, so nothing says that the new ones mean the same.
    library.accept().exits(0).says("Accepted 1 pairing in 1 item").says("twice a number");
    library.check().has(GREEN);
    library
        .edit("items/def-even.md", "twice", "double")
        .check()
        .has("def-even=stale lem-sum=stale");
    library.accept().exits(0).says("Accepted 1 pairing in 1 item");
    library.check().has(GREEN);
}

#[test]
fn a_blueprint_is_reviewed_by_its_source_and_hides_no_sorry() {
    const TEX: &str = "blueprint/src/web.tex";
    let library = Scratch::empty();
    library.write("lakefile.toml", "name = \"bp\"\n[[lean_lib]]\nname = \"Bp\"\n").write(
        "Bp.lean",
        "theorem four : 2 + 2 = 4 := rfl\ndef data : Nat := 0\nprivate theorem gap : 1 = 2 := sorry\n\
         theorem hidden : 1 = 2 := gap\ntheorem above : 2 = 1 := hidden.symm\n",
    );
    library.write(
        TEX,
        r"\newtheorem{theorem}{Theorem}\newtheorem{definition}{Definition}\newcommand{\bound}{5}
\begin{document}\chapter{A}
\begin{align} 2+2 &= 4 \label{e1} \\ 2+2 &= 5 \label{e2} \end{align}
\begin{definition}\label{small} Small is below $7$. \end{definition}
\begin{theorem}[A title]\label{four}\lean{four}\leanok
  Equation \eqref{e1} holds, \mbox{and} $4 < \bound$ is small (\ref{small}).
\end{theorem}\begin{proof}\leanok Clear. \end{proof}
\begin{theorem}\label{data}\lean{data}\leanok One is two. \end{theorem}
\begin{theorem}\label{hidden}\lean{hidden}\leanok So it is. \end{theorem}\begin{proof}\leanok So. \end{proof}
\begin{theorem}\label{above}\lean{above}\leanok And back. \end{theorem}\begin{proof}\leanok So. \end{proof}
\end{document}",
    );
    library.accept().exits(0).says("2+2 &= 4").says("Small is below $7$");
    let checked = library.check();
    let message = &checked.exits(1).finding("marked-not-proved", "hidden")["message"];
    assert!(message.as_str().is_some_and(|text| text.contains("gap")), "{message}");
    assert_eq!(checked.findings("marked-not-proved").len(), 1, "a node's gap is no hidden one");
    assert_eq!(checked.has("data=defined").get("data")["complete"], false);
    let banner = "4 results · 1 verified by Lean · 1 only defined · 1 written proof unchecked";
    library.run(&["check"]).says(banner);

    library.each_edit(&[
        (TEX, "{5}", "{2}", "four=stale"),
        (TEX, "eqref{e1}", "eqref{e2}", "four=stale"),
        (TEX, "&= 4", "&= 9", "four=stale"),
        (TEX, "$7$", "$3$", "four=stale"),
        (TEX, "\\mbox{and}", "\\mbox{or}", "four=stale"),
        (TEX, "\\chapter{A}", "\\def\\text#1{not #1}\\chapter{A}", "four=stale"),
        (TEX, "e1", "first", "four=verified"),
        (TEX, "< \\bound", "<5", "four=verified"),
        (
            TEX,
            "\\chapter{A}",
            "\\chapter{B}\\chapter{A}\\begin{equation}1\\end{equation}",
            "four=verified",
        ),
        (
            TEX,
            "[A title]\\label{four}",
            "[Another]\r\n \\uses{small}% why\r\n\\label{four}",
            "four=verified",
        ),
        (TEX, "Clear.", "By adding.", "four=verified"),
    ]);
}

#[test]
fn the_banner_says_what_is_unchecked() {
    let library = Scratch::new();
    library.write("library.toml", "require = \"all\"\n");
    library.stating("lem-facts", &format!("Two is a sum.\n{STEPS}"), BY_STEPS).accept().exits(0);
    library.run(&["check"]).says("1 result · 1 verified by Lean · 2 facts unchecked");

    library.stating("ex-defines", "There is an odd perfect number.", "def Claim := 1 = 2");
    let plain = "Two is two.\n\n## Proof\n\nAll numbers are equal.";
    let accepted = library.stating("lem-plain", plain, "theorem two : 2 = 2 := rfl").accept();
    let checked = library.check();
    checked.exits(1).has("ex-defines=defined lem-plain=verified");
    for id in ["ex-defines", "lem-plain"] {
        assert_eq!(checked.get(id)["complete"], false);
        checked.finding("require-unmet", id);
    }
    let banner = "3 results · 1 verified by Lean · 1 only defined · 2 facts unchecked · \
                  1 written proof unchecked";
    for format in ["text", "markdown", "github"] {
        library.run(&["check", "--format", format]).says(banner);
    }
    library.run(&["site", "--drafts", "--out", "site"]);
    assert!(
        regex::regex!("</?a[^>]*>")
            .replace_all(&library.read("site/index.html"), "")
            .contains(&format!(">{banner}"))
    );

    let shown = checked.get("lem-plain")["lean"]["claim"].as_str().expect("a claim");
    accepted.exits(0).says(shown);
    let page = library.read("site/item/lem-plain.html");
    assert!(page.contains(shown) && page.contains("written proof unchecked"), "{page}");
}
