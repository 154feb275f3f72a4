//! The entries of a BibTeX database. One that cannot be read costs no other.

use std::collections::HashMap;
use std::ops::Range;

use biblatex::{Bibliography, Field, RawBibliography, RawChunk};
use regex::regex;

/// The most groups and formulas in one field, and how deeply abbreviations may use each other.
const MAX_GROUPS: usize = 5000;
const MAX_DEPTH: usize = 16;
/// The field that stands for `crossref` and `xdata`.
pub const PARENT: &str = "inherits from";

pub struct Entry {
    pub key: String,
    /// Where the key is written.
    pub place: Range<usize>,
    /// The TeX of each field, by its name in lower case.
    pub fields: HashMap<String, String>,
}

#[derive(Default)]
pub struct Database {
    pub entries: Vec<Entry>,
    pub faults: Vec<(Range<usize>, String)>,
    /// All of it can be read by the strictest rules.
    pub is_flawless: bool,
}

pub fn read(text: &str) -> Database {
    let mut database = Database::default();
    let whole = RawBibliography::parse(text);
    let is_whole = whole.is_ok();
    let mut pieces = Vec::from_iter(whole.map(|raw| (0, raw)));
    if !is_whole {
        let starts: Vec<_> =
            regex!(r"(?m)^[ \t]*@\w+\s*[{(]").find_iter(text).map(|it| it.range()).collect();
        for (at, start) in starts.iter().enumerate() {
            let end = starts.get(at + 1).map_or(text.len(), |next| next.start);
            match RawBibliography::parse(&text[start.start..end]) {
                Ok(raw) => pieces.push((start.start, raw)),
                Err(cause) => database
                    .faults
                    .push((start.clone(), format!("this entry cannot be read: {}", cause.kind))),
            }
        }
    }
    let abbreviations = pieces.iter().flat_map(|(_, raw)| &raw.abbreviations).rev();
    let abbreviations = abbreviations.map(|pair| (pair.key.v, &pair.value.v)).collect();
    let mut room = 4 * text.len() + (16 << 20);
    for (offset, entry) in
        pieces.iter().flat_map(|(at, raw)| raw.entries.iter().map(move |it| (at, &it.v)))
    {
        let (key, place) =
            (entry.key.v, offset + entry.key.span.start..offset + entry.key.span.end);
        let fields = entry.fields.iter().map(|field| {
            let (mut tex, mut groups) = (String::new(), MAX_GROUPS);
            let name = field.key.v.to_lowercase();
            match spell(
                &field.value.v,
                &abbreviations,
                MAX_DEPTH,
                (&mut groups, &mut room),
                &mut tex,
            ) {
                Some(()) => Ok((if is_parent(&name) { PARENT.to_owned() } else { name }, tex)),
                None => Err(format!(
                    "the {name} of `{key}` is too long, or its abbreviations form a loop"
                )),
            }
        });
        match fields.collect() {
            Ok(fields) => database.entries.push(Entry { key: key.to_owned(), place, fields }),
            Err(cause) => database.faults.push((place, cause)),
        }
    }
    // The strict parser would follow abbreviations and cross-references round any loop. The former
    // have just been measured, and the latter are hidden from it.
    if let Some((_, mut raw)) = pieces.pop().filter(|_| is_whole && database.faults.is_empty()) {
        let fields = raw.entries.iter_mut().flat_map(|entry| &mut entry.v.fields);
        fields.filter(|field| is_parent(field.key.v)).for_each(|field| field.key.v = PARENT);
        database.is_flawless = Bibliography::from_raw(raw).is_ok();
    }
    database
}

fn is_parent(field: &str) -> bool {
    ["crossref", "xdata"].iter().any(|name| name.eq_ignore_ascii_case(field))
}

/// Writes a field without its abbreviations, if enough groups and bytes are left for that.
fn spell(
    field: &Field,
    abbreviations: &HashMap<&str, &Field>,
    depth: usize,
    (groups, bytes): (&mut usize, &mut usize),
    out: &mut String,
) -> Option<()> {
    for chunk in field {
        let (RawChunk::Normal(text) | RawChunk::Abbreviation(text)) = chunk.v;
        *groups = groups.checked_sub(1 + text.matches(['{', '$']).count())?;
        *bytes = bytes.checked_sub(text.len())?;
        match (&chunk.v, abbreviations.get(text)) {
            (RawChunk::Abbreviation(_), Some(meaning)) => {
                spell(meaning, abbreviations, depth.checked_sub(1)?, (groups, bytes), out)?;
            }
            _ => out.push_str(text),
        }
    }
    Some(())
}
