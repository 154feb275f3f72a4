//! Finding the groups and the separators in TeX that is a string.

/// Each character that is outside all braces and environments and is no part of a command, and each
/// such command, with its offset. The braces of an outermost group are among them.
pub fn outermost(tex: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0_usize;
    regex::regex!(r"(?s)\\(?:(?:begin|end)\{[^{}]*\}|[a-zA-Z]+|.)|.").find_iter(tex).filter_map(
        move |found| {
            let token = found.as_str();
            depth = depth.saturating_sub(usize::from(token == "}" || token.starts_with(r"\end{")));
            let is_outermost = depth == 0;
            depth += usize::from(token == "{" || token.starts_with(r"\begin{"));
            is_outermost.then_some((found.start(), token))
        },
    )
}

/// The parts between the outermost separators. With `quotes`, those between two `"` do not count.
pub fn split<'a>(tex: &'a str, separators: &[&str], quotes: bool) -> Vec<&'a str> {
    let (mut parts, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, token) in outermost(tex) {
        is_quoted ^= quotes && token == "\"";
        if separators.contains(&token) && !is_quoted {
            parts.push(&tex[start..at]);
            start = at + token.len();
        }
    }
    parts.push(&tex[start..]);
    parts
}

/// Takes what stands between two delimiters, if the first comes next.
pub fn take_between<'a>(rest: &mut &'a str, open: &str, close: &str) -> Option<&'a str> {
    let text = rest.trim_start();
    text.starts_with(open).then_some(())?;
    let mut is_quoted = false;
    let (end, _) = outermost(text).skip(1).find(|&(_, token)| {
        is_quoted ^= token == "\"" && open == "[";
        token == close && !is_quoted
    })?;
    *rest = &text[end + close.len()..];
    Some(&text[open.len()..end])
}

/// The text without the braces around all of it, if it has those.
pub fn unbraced(tex: &str) -> &str {
    let mut rest = tex;
    take_between(&mut rest, "{", "}").filter(|_| rest.trim().is_empty()).unwrap_or(tex).trim()
}
