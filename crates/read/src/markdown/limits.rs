//! What is looked for before a file is parsed, because the parsers would take it badly.

use regex::regex;

use super::yaml::{Node, Value};

/// The most cells in the tables of one file, with those that short rows leave out.
const MAX_CELLS: usize = 200_000;

/// Where the table begins that takes `text` past the limit on cells, and the refusal. The parser
/// fills up every short row, so a small file could make a huge table.
pub fn excess_cells(text: &str) -> Option<(usize, String)> {
    memchr::memchr(b'|', text.as_bytes())?;
    let (mut cells, mut columns, mut table, mut at) = (0, 0, 0, 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let ends_crlf = line == "\n" && text[..at].ends_with('\r');
        if line.trim_matches([' ', '\t', '\r', '\n']).is_empty() && !ends_crlf {
            columns = 0;
        } else if line.bytes().all(|byte| b"|-:> \t\r\n".contains(&byte)) {
            let width = line.split('|').filter(|cell| cell.contains('-')).count();
            table = if columns == 0 { at } else { table };
            columns = columns.max(width);
        } else {
            cells += columns;
        }
        if cells > MAX_CELLS {
            return Some((table, format!("its tables have more than {MAX_CELLS} cells")));
        }
        at += line.len();
    }
    None
}

/// Where front matter has a space that YAML takes for a letter, in a place that needs a real one:
/// in an indent, around a key's colon, or before a bracket or quotation mark. `start` is the offset
/// of `yaml` in the file, and `front` is as much of it as was parsed.
pub fn odd_space(yaml: &str, start: usize, front: &Node) -> Option<(usize, String)> {
    if yaml.is_ascii() {
        return None;
    }
    let places = regex!(
        r#"(?mx) ^ (?: [\ \t-]* (?: [\w-]+ :? )? ([\p{Zs}--\x20])
        | [\ \t-]* [\w-]+ : \ + ([\p{Zs}--\x20]) \s* [\[{"'] )"#
    );
    let mut scalars = Vec::new();
    collect_scalars(front, &mut scalars);
    places.captures_iter(yaml).find_map(|found| {
        let space = found.get(1).or(found.get(2))?;
        let (line, at) = (start + found.get_match().start(), start + space.start());
        // In the running text of a value it is a character like any other, and in front of a word
        // it is trimmed away.
        let around = scalars.get(scalars.partition_point(|range| range.end <= at));
        let follows_word = yaml[..space.start()].ends_with(char::is_alphanumeric);
        let is_text = around.filter(|range| range.start <= at).is_some_and(|range| {
            let value = yaml[range.start - start..range.end - start].trim_start();
            let is_trimmed = range.start == at
                && value.starts_with(char::is_alphanumeric)
                && !value.contains(':');
            let is_block = yaml[..range.start - start].trim_end().ends_with(['|', '>']);
            range.start < line || follows_word || is_trimmed || is_block
        });
        let code = space.as_str().chars().next().map_or(0, u32::from);
        let name = if code == 0xa0 { "a no-break space" } else { "an unusual space" };
        (!is_text).then(|| (at, format!("this is {name} (U+{code:04X}); type a plain space")))
    })
}

/// The ranges of the texts that are values, and not keys, in order.
fn collect_scalars(node: &Node, found: &mut Vec<std::ops::Range<usize>>) {
    for value in node.entries().map(|entry| entry.1).chain(node.list()) {
        match value.value {
            Value::Text(_) => found.push(value.range.clone()),
            _ => collect_scalars(value, found),
        }
    }
}
