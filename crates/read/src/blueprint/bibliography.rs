//! The cited entries of a blueprint's BibTeX databases.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use biblatex::{Bibliography, ChunksExt, Entry, Field, RawBibliography, RawChunk};
use proofgraph_model::{Diagnostic, Spanned, files};

/// The most bytes in one database.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// The most groups and formulas in one field, and how deeply abbreviations may use each other.
const MAX_GROUPS: usize = 5000;
const MAX_DEPTH: usize = 16;
/// The field that stands for `crossref` and `xdata`.
const PARENT: &str = "inherits from";

pub struct Work {
    pub key: String,
    /// The entry as plain text, starting with the key in brackets.
    pub description: String,
    pub address: Option<String>,
}

/// The works with these keys, sorted by key. Only databases inside `folder` are opened.
pub fn cited(
    folder: &Path,
    databases: &[Spanned<String>],
    keys: &BTreeSet<String>,
) -> Result<Vec<Work>, Box<Diagnostic>> {
    let mut works = Vec::new();
    for name in databases.iter().filter(|_| !keys.is_empty()) {
        let file = format!("{}.bib", name.value.trim_end_matches(".bib"));
        let fault = |cause: String| Diagnostic::warning("tex-unsupported", cause).at(name.span);
        let path = folder.join(&file).canonicalize().ok().filter(|path| path.starts_with(folder));
        let Some(path) = path else { continue };
        let database = files::read_text(&path, MAX_FILE_BYTES).and_then(|text| parse(&text));
        let database = database.map_err(|cause| fault(format!("cannot read {file}: {cause}")))?;
        let entries = keys.iter().filter_map(|key| database.get(key));
        works.extend(entries.map(|entry| work(entry, &database)));
    }
    works.sort_by_cached_key(|work| work.description.to_lowercase());
    Ok(works)
}

/// The parser would follow abbreviations and cross-references round any loop. So the former are
/// measured first, and the latter are hidden from it.
fn parse(text: &str) -> Result<Bibliography, String> {
    let mut raw = RawBibliography::parse(text).map_err(|cause| cause.to_string())?;
    let abbreviations = raw.abbreviations.iter().rev().map(|pair| (pair.key.v, &pair.value.v));
    let (abbreviations, mut room) = (abbreviations.collect(), 4 * text.len() + (16 << 20));
    for entry in &mut raw.entries {
        for field in &mut entry.v.fields {
            let (name, mut groups) = (field.key.v, MAX_GROUPS);
            measure(&field.value.v, &abbreviations, MAX_DEPTH, (&mut groups, &mut room))
                .ok_or_else(|| {
                    format!(
                        "the {name} of `{}` is too long, or its abbreviations form a loop",
                        entry.v.key.v
                    )
                })?;
            if ["crossref", "xdata"].iter().any(|link| link.eq_ignore_ascii_case(name)) {
                field.key.v = PARENT;
            }
        }
    }
    Bibliography::from_raw(raw).map_err(|cause| cause.to_string())
}

/// Takes the groups and the bytes of an expanded field from what is left of each, if there are enough.
fn measure(
    field: &Field,
    abbreviations: &HashMap<&str, &Field>,
    depth: usize,
    (groups, bytes): (&mut usize, &mut usize),
) -> Option<()> {
    for chunk in field {
        let (RawChunk::Normal(text) | RawChunk::Abbreviation(text)) = chunk.v;
        *groups = groups.checked_sub(1 + text.matches(['{', '$']).count())?;
        *bytes = bytes.checked_sub(text.len())?;
        if let (RawChunk::Abbreviation(_), Some(meaning)) = (&chunk.v, abbreviations.get(text)) {
            measure(meaning, abbreviations, depth.checked_sub(1)?, (groups, bytes))?;
        }
    }
    Some(())
}

fn work(entry: &Entry, database: &Bibliography) -> Work {
    let own = |entry: &Entry, name| entry.get(name).map(|chunks| chunks.format_verbatim());
    let parent = own(entry, PARENT).and_then(|keys| database.get(keys.split(',').next()?.trim()));
    let field = |name| match own(entry, name) {
        None if name == "booktitle" => own(parent?, name).or_else(|| own(parent?, "title")),
        None => own(parent?, name),
        found => found,
    };
    let parts = ["author", "title", "journal", "booktitle", "publisher", "year"];
    let parts: Vec<_> = parts.into_iter().filter_map(field).collect();
    let parts: Vec<_> = parts.iter().map(|part| part.trim_end_matches('.')).collect();
    Work {
        key: entry.key.clone(),
        description: format!("[{}] {}.", entry.key, parts.join(". ")),
        address: field("url").or_else(|| Some(format!("https://doi.org/{}", field("doi")?))),
    }
}
