//! From the characters of one file to tokens, with LaTeX's usual category codes.

use proofgraph_model::{FileId, Span};

use super::token::{Kind, Token};

/// How far to look for the end of a web address or of `\verb`, in bytes.
const MAX_LOOKAHEAD: usize = 2000;

pub fn lex(text: &str, file: FileId) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len());
    let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
    // A percent sign before this offset is part of a web address, and starts no comment.
    let mut address_end = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let (kind, length) = match c {
            '\\' => verbatim(rest).unwrap_or_else(|| command(rest)),
            '{' => (Some(Kind::Open), 1),
            '}' => (Some(Kind::Close), 1),
            '$' => (Some(Kind::Dollar), 1),
            '%' if at >= address_end => blank(rest, tokens.last()),
            _ if c.is_whitespace() => blank(rest, tokens.last()),
            _ => (Some(Kind::Char(c)), c.len_utf8()),
        };
        if c == '\\' && (rest.starts_with("\\url{") || rest.starts_with("\\href{")) {
            address_end = at + near(rest).find(['}', '\n']).unwrap_or(0);
        }
        tokens.extend(kind.map(|kind| Token { kind, span: Span::new(file, at..at + length) }));
        at += length;
    }
    tokens
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_LOOKAHEAD)]
}

fn command(rest: &str) -> (Option<Kind>, usize) {
    let rest = &rest[1..];
    let word = rest.find(|c: char| !c.is_ascii_alphabetic() && c != '@').unwrap_or(rest.len());
    let (name, length) = match rest.chars().next() {
        None => (" ", 0),
        Some(c) if c.is_whitespace() => (" ", 0),
        Some(c) => (&rest[..word.max(c.len_utf8())], word.max(c.len_utf8())),
    };
    (Some(if name == "par" { Kind::Paragraph } else { Kind::Command(name.into()) }), 1 + length)
}

/// A run of white space and comments. A comment takes its line's end with it.
fn blank(rest: &str, before: Option<&Token>) -> (Option<Kind>, usize) {
    let (mut space, mut paragraph, mut line_is_empty, mut in_comment) =
        (false, false, false, false);
    let mut length = rest.len();
    for (at, c) in rest.char_indices() {
        match c {
            '\r' if rest[at + 1..].starts_with('\n') => {}
            '\n' | '\r' => {
                paragraph |= line_is_empty && !in_comment;
                space |= !in_comment;
                (line_is_empty, in_comment) = (true, false);
            }
            '%' => in_comment = true,
            _ if in_comment => {}
            _ if c.is_whitespace() => space |= !line_is_empty,
            _ => {
                length = at;
                break;
            }
        }
    }
    let swallows = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == ' ');
    let space = space && !before.and_then(Token::command).is_some_and(swallows);
    (if paragraph { Some(Kind::Paragraph) } else { space.then_some(Kind::Space) }, length)
}

/// Text that TeX does not read: `\verb|…|`, the verbatim environments, and `comment`.
fn verbatim(rest: &str) -> Option<(Option<Kind>, usize)> {
    if let Some(after) = rest.strip_prefix("\\verb").or_else(|| rest.strip_prefix("\\lstinline")) {
        let after = after.trim_start_matches('*');
        let mark = after.chars().next().filter(|c| c.is_ascii_punctuation() && *c != '}')?;
        let text =
            near(&after[1..]).lines().next()?.split_once(if mark == '{' { '}' } else { mark })?.0;
        let kind = Kind::Verbatim { block: false, text: text.into() };
        return Some((Some(kind), rest.len() - after.len() + text.len() + 2));
    }
    let after = rest.strip_prefix("\\begin{")?;
    let names = ["verbatim}", "Verbatim}", "lstlisting}", "minted}", "comment}"];
    let name = names.into_iter().find(|name| after.starts_with(name))?;
    let after = &after[name.len()..];
    // Left open, it is taken for an ordinary environment, whose missing end is then reported.
    let closer = format!("\\end{{{name}");
    let again = after.find(&rest[..rest.len() - after.len()]).unwrap_or(after.len());
    let (body, _) = after[..again].split_once(&closer)?;
    let after = &after[body.len() + closer.len()..];
    let mut lines: Vec<_> = body.trim_end().lines().collect();
    // The rest of the opening line holds options, if anything.
    if lines.first().is_some_and(|line| line.trim().is_empty() || line.starts_with(['[', '{'])) {
        lines.remove(0);
    }
    let kind = Kind::Verbatim { block: true, text: lines.join("\n").into() };
    Some(((name != "comment}").then_some(kind), rest.len() - after.len()))
}
