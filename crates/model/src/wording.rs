//! What a piece of prose says, apart from its layout and its numbering. Stored locks depend on
//! every character of the results.

use regex::{Captures, regex};

/// The words of some Markdown, without its line breaks, the targets of its links, or the numbers of
/// the results and equations that it mentions.
pub fn wording(markdown: &str) -> String {
    words(markdown, false)
}

/// The [`wording`] of a fact or step, which also leaves out the labels by which it mentions others.
pub fn proof_wording(markdown: &str) -> String {
    words(markdown, true)
}

/// The TeX of a formula without its comments, and without the spaces that TeX ignores.
pub fn formula_wording(tex: &str) -> String {
    let mut out = String::new();
    // The depth of braces, and the depth at which running text began.
    let (mut depth, mut text_depth) = (0_usize, None);
    let (mut last, mut is_spaced) = ("", false);
    for token in regex!(r"(?s)%[^\n]*\n?|\\(?:[A-Za-z]+|.)|.").find_iter(tex).map(|t| t.as_str()) {
        if token.starts_with('%') || token.trim().is_empty() {
            is_spaced |= !token.starts_with('%');
            continue;
        }
        // A macro may set two letters as text. After `\\`, a bracket with no space is a length.
        let matters = text_depth.is_some()
            || last.starts_with(char::is_alphabetic) && token.starts_with(char::is_alphabetic)
            || (last, token) == (r"\\", "[");
        if std::mem::take(&mut is_spaced) && matters && !out.ends_with(' ') {
            out.push(' ');
        }
        if token == "{" {
            let takes_text = regex!("text|box|emph|tag|operatorname").is_match(last);
            text_depth = text_depth.or(takes_text.then_some(depth));
            depth += 1;
        } else if token == "}" {
            depth = depth.saturating_sub(1);
            text_depth.take_if(|began| *began == depth);
        }
        match token.strip_prefix('\\').filter(|_| token != r"\\") {
            Some(name) => out.extend(["\\", name.trim(), " "]),
            None => out += token,
        }
        last = token;
    }
    out.trim_end().to_owned()
}

/// Its grammar of labels is frozen with lock format 1. `citation.rs` has the one that all else reads.
fn words(markdown: &str, in_proof: bool) -> String {
    let (mut counted, mut dollars) = (0, 0);
    let unquoted = regex!(r"(?m)^[ \t]*(?:> ?)+").replace_all(markdown, |line: &Captures| {
        // A `>` that begins a line of a formula is mathematics.
        let start = line.get_match().start();
        dollars += regex!(r"\$\$?").find_iter(&markdown[counted..start]).count();
        counted = start;
        if dollars % 2 == 1 { line[0].to_owned() } else { String::new() }
    });
    let words = unquoted.split_whitespace().collect::<Vec<_>>().join(" ");
    let mentions = regex!(
        r"(?x) (?<verbatim> \$\$ .*? \$\$ | \$ [^$]* \$ | `+ [^`]* `+ )
        | (?<link> \[\[ [^\]|]+ (?: \]\] | \| (?: (?: \p{L}+ \s )? \(? [\dA-Z.]*\d \)? \]\] )? ) )
        | \[ [A-Z]\d+ (?: ,\ [A-Z]\d+ )* \]
        | (?i: \b(?:steps?|cases?) ) \ [1-9]\d*\.[1-9]\d*
            (?: (?: ,?\ (?:and|or|to)\ | ,\ | --? | – ) [1-9]\d*\.[1-9]\d* )*"
    );
    let plain = mentions.replace_all(&words, |found: &Captures| {
        let text = &found[0];
        if found.name("verbatim").is_some() {
            regex!(r"\\tag\{[\dA-Z.]*\}").replace_all(text, "").into_owned()
        } else if found.name("link").is_some() {
            if text.ends_with("]]") { "[[]]" } else { "[[|" }.to_owned()
        } else if in_proof {
            regex!(r"[\d.]+").replace_all(text, "#").into_owned()
        } else {
            text.to_owned()
        }
    });
    plain.into_owned()
}

#[cfg(test)]
mod tests {
    use super::{formula_wording, proof_wording, wording};

    #[test]
    fn a_formula_keeps_only_the_spaces_and_lines_that_matter() {
        for (one, other) in [
            ("a+b", " a +\r\n b "),
            ("a % first\n + b", "a + b % second"),
            (r"\text{if a} x \\ y\ z", "\\text {if\n  a}x\\\\y\\\nz"),
        ] {
            assert_eq!(formula_wording(one), formula_wording(other));
        }
        for (one, other) in [
            ("a % first\n + b", "a % first + b"),
            (r"5 \% + b", r"5 \% + c"),
            (r"\in t", r"\int"),
            (r"\said{a typical}", r"\said{atypical}"),
            (r"\text{a {typical} one}", r"\text{a{typical} one}"),
            (r"a \\ [2pt]", r"a \\[2pt]"),
        ] {
            assert_ne!(formula_wording(one), formula_wording(other));
        }
    }

    #[test]
    fn layout_and_numbering_do_not_count() {
        assert_eq!(
            proof_wording("> By [F1, F2] and Steps 1.1\r\n> and 2.3,  [[def-a|even]]."),
            proof_wording("By [F3, F4] and Steps 2.1 and 3.1, [[def-b|even]]."),
        );
        assert_eq!(
            wording(r"By [[a|Lemma 2.3]], $$x \tag{1.1}$$"),
            wording(r"By [[a|Lemma 2.4]], $$x \tag{1.2}$$"),
        );
    }

    #[test]
    fn mathematics_counts() {
        for (one, other) in [
            ("$x = 1.1$", "$x = 1.2$"),
            ("It is 1.1.", "It is 1.2."),
            ("Take step 0.25.", "Take step 0.5."),
            ("$a[F1]$", "$a[F2]$"),
            ("$a\n> b$", "$a\n b$"),
            ("`[[1,2]]`", "`[[1,3]]`"),
            ("[[1,2],[3,4]]", "[[1,5],[3,4]]"),
            ("[[def-a|even]]", "[[def-a|odd]]"),
        ] {
            assert_ne!(proof_wording(one), proof_wording(other));
        }
        assert_ne!(wording("It converges with step 1.5."), wording("It converges with step 2.5."));
    }
}
