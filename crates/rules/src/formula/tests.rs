//! Formulas that the converter does not take as they are written.

use regex::regex;

use super::Renderer;

fn render(tex: &str) -> Result<String, String> {
    Renderer::new(&Default::default()).render(tex, true).map_err(|error| error.message)
}

fn diagram(body: &str) -> Result<String, String> {
    render(&format!(r"\begin{{tikzcd}}{body}\end{{tikzcd}}"))
}

/// The text of each object and label of a diagram, with its place.
fn places(html: &str) -> Vec<(String, [f64; 2])> {
    let pieces = regex!(r#"left:([\d.]+)em;top:([\d.]+)em[^>]*>(.*?)</span>"#).captures_iter(html);
    let text = |mathml: &str| regex!("<[^>]*>").replace_all(mathml, "").into_owned();
    pieces.map(|it| (text(&it[3]), [1, 2].map(|at| it[at].parse().unwrap()))).collect()
}

#[test]
fn other_spellings_render_as_the_plain_one() {
    for (tex, plain) in [
        (r"\begin{cases}a\\[2pt]b\\ [0,1]\end{cases}", r"\begin{cases}a\\b\\{}[0,1]\end{cases}"),
        (r"\mathop{A}\displaylimits_x\mathop{B}\limits_y", r"\mathop{A}_x\mathop{B}_y"),
        (r"\left<a\sp2\right>", r"\left\langle a^2\right\rangle"),
        (
            r"\begin{array}[t]{@{}*{2}{c}|p{1cm}}a&b&c\end{array}",
            r"\begin{array}{cc|l}a&b&c\end{array}",
        ),
        (r"\begin{pmatrix*}[r]a\end{pmatrix*}", r"\begin{pmatrix}a\end{pmatrix}"),
    ] {
        let [one, other] =
            [tex, plain].map(|tex| render(tex).unwrap().replace("<mrow></mrow>", ""));
        assert_eq!(one, other);
    }
}

#[test]
fn a_tag_may_hold_mathematics() {
    let tagged = render(r"\begin{align}a\tag{H$_\delta$}\\b\tag*{x}\end{align}").unwrap();
    assert!(
        tagged.contains("<mi>δ</mi>") && tagged.matches("<mtext>(</mtext>").count() == 1,
        "{tagged}"
    );
    assert!(render(r"a\tag{$\unheard$}").unwrap_err().contains("unheard"));
}

#[test]
fn each_way_of_writing_a_square_draws_the_same() {
    let square = diagram(r#"A\arrow[r,"f"]\arrow[d,"g"']&B\\C&"#).unwrap();
    let [(_, a), (_, b), (_, c), (_, f), (_, g)] = places(&square)[..] else { panic!("{square}") };
    assert!(a[1] == b[1] && a[0] < f[0] && f[0] < b[0] && f[1] < a[1], "`f` is above its arrow");
    assert!(a[0] == c[0] && a[1] < g[1] && g[1] < c[1] && g[0] < a[0], "`g` is left of its arrow");
    for other in [
        diagram(r#"A&B\\C&\arrow["f",from=1-1,to=1-2]\arrow["g"{swap},from=1-1,to=2-1]"#),
        diagram(r"A\rar{f}\arrow{d}[swap]{g}&B\\C&"),
        diagram(r#"[ampersand replacement=\&]A\ar[r,"f"]\ar[d,swap,"g"]\&B\\C\&"#),
        render(r"\xymatrix@C=1em{A\ar[r]^f\ar[d]_{g}&B\\C&}"),
        render(r"\begin{CD}A@>f>>B\\@VgVV@.\\C@.\end{CD}"),
    ] {
        assert_eq!(other.as_ref(), Ok(&square));
    }
}

#[test]
fn each_kind_of_arrow_looks_different() {
    let options = "rightarrow,hook,hook',two heads,tail,maps to,dashed,dotted,squiggly,Rightarrow,equal,\
        no head,leftarrow,leftrightarrow,harpoon,bend left,bend right,shift left,phantom,red,loop above";
    let drawn = options.split(',').map(|option| diagram(&format!(r"A\ar[r,{option}]&B")).unwrap());
    assert_eq!(std::collections::HashSet::<_>::from_iter(drawn).len(), options.split(',').count());
    let between = r#"[0]\ar[r,bend left,""{name=U}]\ar[r,bend right,""'{name=D}]&B\ar[Rightarrow,from=U,to=D]"#;
    assert_eq!(diagram(between).unwrap().matches("<path").count(), 6);
}

#[test]
fn a_diagram_that_is_not_understood_is_refused() {
    for (body, cause) in [
        (r"A\ar[r,wiggle]&B", "option `wiggle`"),
        (r"A\ar[l]&B", "leads out"),
        (r"A\ar[to=X]", "named `X`"),
        (r"A\ar[r,shift left=NaN]&B", "not known"),
        (r#"A\ar[r,"\operatorname{<b>}"]&B"#, "markup"),
        (&"&".repeat(100), "more than 60"),
    ] {
        assert!(diagram(body).unwrap_err().contains(cause), "{body}");
    }
}
