//! The outline of a Lean file: its header, its tagged declarations and the forms in its proofs,
//! found by layout and keywords once comments and strings are blanked out.

use std::ops::Range;
use std::sync::OnceLock;

use regex::regex;

use crate::name::ModuleName;

pub struct Outline<'a> {
    pub text: &'a str,
    /// The text, with spaces for comments and `_` for what is inside strings, at the same offsets.
    pub code: String,
    /// The comments and strings that span lines, in order.
    blanked: Vec<Range<usize>>,
    lines: OnceLock<Vec<Line>>,
}

/// A line that has code.
struct Line {
    /// Without the white space at its end.
    range: Range<usize>,
    indent: usize,
    /// The index of the next line that is indented less.
    outer: usize,
}

/// A `fact`, `step` or other form.
#[derive(Clone, Debug)]
pub struct FormText<'a> {
    pub label: &'a str,
    /// Inside the quotation marks.
    pub label_range: Range<usize>,
    /// From the keyword to the end of the proof.
    pub range: Range<usize>,
    pub is_erratum: bool,
}

fn blank(code: &mut String, text: &str, filler: char) {
    code.extend(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { filler }));
}

/// The length of the block comment at the start of `text`. They nest.
fn block_comment(text: &str) -> usize {
    let mut depth = 0;
    for mark in regex!("/-|-/").find_iter(text) {
        depth += if mark.as_str() == "/-" { 1 } else { -1 };
        if depth == 0 {
            return mark.end();
        }
    }
    text.len()
}

/// The length of the string at the start of `text`, given all of it, or the opening of a raw one.
fn string_length(token: &str, text: &str) -> usize {
    let Some(opening) = token.strip_prefix('r') else { return token.len() };
    let closing: String = opening.chars().rev().collect();
    text[token.len()..].find(&closing).map_or(text.len(), |at| token.len() + at + closing.len())
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        // A string that is never closed runs to the end of the file, as it does for Lean.
        let tokens = regex!(
            r##"^\u{feff}|--[^\n]*|/-|\br#*"|"(?:[^"\\]|\\(?s:.))*"|"(?:[^"\\]|\\(?s:.))+\\?\z|'\\?"'|«[^«»\n]*»"##
        );
        let (mut code, mut blanked) = (String::with_capacity(text.len()), Vec::new());
        while let Some(found) = tokens.find_at(text, code.len()) {
            code += &text[code.len()..found.start()];
            let rest = &text[found.start()..];
            match found.as_str() {
                "/-" => blank(&mut code, &rest[..block_comment(rest)], ' '),
                space if space.starts_with(['-', '\u{feff}']) => blank(&mut code, space, ' '),
                string if string.starts_with(['"', 'r']) => {
                    let length = string_length(string, rest);
                    code.push('"');
                    code.extend(std::iter::repeat_n('_', length - 2));
                    code.push(if rest[..length].ends_with(['"', '#']) { '"' } else { '_' });
                }
                other => code += other,
            }
            if text[found.start()..code.len()].contains('\n') {
                blanked.push(found.start()..code.len());
            }
        }
        code += &text[code.len()..];
        Self { text, code, blanked, lines: OnceLock::new() }
    }

    /// Whether the file uses Lean's module system.
    pub fn is_module(&self) -> bool {
        regex!(r"^\s*module\b").is_match(&self.code)
    }

    /// The imported modules with the places of their names, and where the last import, or whatever
    /// else there is of a header, ends.
    pub fn header(&self) -> (Vec<(ModuleName, Range<usize>)>, usize) {
        let mut end =
            regex!(r"^(?:\s*module\b)?(?:\s*prelude\b)?").find(&self.code).map_or(0, |m| m.end());
        let import =
            regex!(r"^\s*(?:public\s+)?(?:meta\s+)?import\s+(?:all\s+)?((?:«[^»]*»|[^\s«])+)");
        let mut imports = Vec::new();
        while let Some((all, [name])) = import.captures(&self.code[end..]).map(|c| c.extract()) {
            let parts = regex!("«[^»]*»|[^.«]+").find_iter(name);
            let module = ModuleName::from_parts(parts.map(|p| p.as_str().trim_matches(['«', '»'])));
            end += all.len();
            imports.extend(module.map(|module| (module, end - name.len()..end)));
        }
        (imports, end)
    }

    pub fn imports(&self) -> Vec<ModuleName> {
        self.header().0.into_iter().map(|import| import.0).collect()
    }

    pub fn line_start(&self, at: usize) -> usize {
        let first = if self.text.starts_with('\u{feff}') { at.min(3) } else { 0 };
        self.text[..at].rfind('\n').map_or(first, |end| end + 1)
    }

    /// Where the next line starts.
    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end + 1)
    }

    /// The comment or string that began on an earlier line, and that is still open at `at`.
    fn open_at(&self, at: usize) -> Option<&Range<usize>> {
        let next = self.blanked.partition_point(|range| range.end <= at);
        self.blanked.get(next).filter(|range| range.start < at)
    }

    /// The nearest place above `at` where a whole line can be added, outside comments and strings.
    pub fn gap_above(&self, at: usize) -> usize {
        let mut start = self.line_start(at);
        while let Some(open) = self.open_at(start) {
            start = self.line_start(open.start);
        }
        start
    }

    /// Like [`Self::gap_above`], but below.
    pub fn gap_below(&self, at: usize) -> usize {
        let mut end = self.line_end(at);
        while let Some(open) = self.open_at(end) {
            end = self.line_end(open.end);
        }
        end
    }

    /// How many spaces begin the line of `at`.
    pub fn indent(&self, at: usize) -> usize {
        self.text[self.line_start(at)..].bytes().take_while(|&byte| byte == b' ').count()
    }

    pub fn column(&self, at: usize) -> usize {
        self.text[self.line_start(at)..at].chars().count()
    }

    fn lines(&self) -> &[Line] {
        self.lines.get_or_init(|| {
            let (mut lines, mut open, mut start) = (Vec::<Line>::new(), Vec::<usize>::new(), 0);
            for line in self.code.split_inclusive('\n') {
                if let Some(indent) = line.find(|c: char| !c.is_whitespace()) {
                    while let Some(inner) = open.pop_if(|&mut inner| lines[inner].indent > indent) {
                        lines[inner].outer = lines.len();
                    }
                    open.push(lines.len());
                    let range = start..start + line.trim_end().len();
                    lines.push(Line { range, indent, outer: usize::MAX });
                }
                start += line.len();
            }
            lines
        })
    }

    /// The longest line, not counting a comment at its end.
    pub fn longest_line(&self) -> Range<usize> {
        self.lines()
            .iter()
            .map(|line| line.range.clone())
            .max_by_key(Range::len)
            .unwrap_or_default()
    }

    /// Where the code ends that goes on from `at` over the lines indented past `column`.
    pub fn block_end(&self, at: usize, column: usize) -> usize {
        let lines = self.lines();
        let mut next = lines.partition_point(|line| line.range.start <= at);
        while let Some(line) = lines.get(next).filter(|line| line.indent > column) {
            next = line.outer;
        }
        lines[..next.min(lines.len())].last().map_or(at, |line| line.range.end.max(at))
    }

    pub fn forms(&self) -> Vec<FormText<'a>> {
        let form =
            regex!(r#"(?m)(?:^|[\s(;·])(fact|step|pick|given|suppose|define|erratum)\s+"(_*)""#);
        let found = form.captures_iter(&self.code).filter_map(|found| {
            let (start, label) = (found.get(1)?.start(), found.get(2)?.range());
            let end = self.block_end(start, self.column(start)).max(label.end + 1);
            Some(FormText {
                label: &self.text[label.clone()],
                label_range: label,
                range: start..end,
                is_erratum: &found[1] == "erratum",
            })
        });
        found.collect()
    }

    /// From the first `item` attribute to the end of the last declaration that has one.
    pub fn tagged(&self) -> Option<Range<usize>> {
        let mut tags =
            regex!(r#"(?:@|attribute\s*)\[[^\]]*\bitem\s+"_*"[^\]]*\]\s*"#).find_iter(&self.code);
        let first = tags.next()?;
        let last = tags.last().unwrap_or(first);
        Some(first.start()..self.block_end(last.end(), self.column(last.start())))
    }

    /// Whether the declaration whose keyword stands at `at` has an `item` attribute before it.
    pub fn is_tagged(&self, at: usize) -> bool {
        let before = &self.code[self.code.floor_char_boundary(at.saturating_sub(1024))..at];
        regex!(r#"@\[[^\]]*\bitem\s+"_*"[^\]]*\](?:\s*(?:public|private|protected|noncomputable))*\s*$"#)
            .is_match(before)
    }

    /// The name of each declaration as it is written, and where the declaration starts.
    pub fn declarations(&self) -> impl Iterator<Item = (&str, usize)> {
        let declarations = regex!(
            r"\b(?:theorem|lemma|def|abbrev|instance|structure|(?:class\s+)?inductive|class|axiom|opaque)\s+([^\s:({\[]*[^\s:({\[.])"
        );
        let found = declarations.captures_iter(&self.code);
        found.filter_map(|found| Some((found.get(1)?.as_str(), found.get_match().start())))
    }

    /// The start of each line of the run of `--` comments just above the line of `at`, last first.
    pub fn comments_above(&self, at: usize) -> impl Iterator<Item = (usize, &'a str)> {
        let (text, mut start) = (self.text, self.gap_above(at));
        text[..start].split_inclusive('\n').rev().map_while(move |line| {
            start -= line.len();
            let is_comment = line.trim_start().starts_with("--") && self.open_at(start).is_none();
            is_comment.then_some((start, line))
        })
    }

    /// The name in a comment `-- proved by: name` above a form or declaration.
    pub fn proved_by(&self, at: usize) -> Option<String> {
        let mut comments = self.comments_above(at);
        comments.find_map(|(_, line)| {
            Some(line.trim().strip_prefix("-- proved by:")?.trim().to_owned())
        })
    }
}
