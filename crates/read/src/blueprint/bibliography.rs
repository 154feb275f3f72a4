//! The cited entries of a blueprint's BibTeX databases.

use std::collections::BTreeSet;
use std::path::Path;

use biblatex::{Bibliography, ChunksExt, Entry};
use proofgraph_model::{Diagnostic, Spanned, files};

/// The most bytes in one database.
const FILE_LIMIT: u64 = 64 << 20;

pub struct Work {
    pub key: String,
    /// Plain text, starting with the key in brackets.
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
        let text = files::read_text(&path, FILE_LIMIT);
        let text = text.map_err(|cause| fault(format!("cannot read {file}: {cause}")))?;
        let database = Bibliography::parse(&text);
        let database = database.map_err(|cause| fault(format!("cannot read {file}: {cause}")))?;
        works.extend(keys.iter().filter_map(|key| database.get(key)).map(work));
    }
    works.sort_by_cached_key(|work| work.description.to_lowercase());
    Ok(works)
}

fn work(entry: &Entry) -> Work {
    let field = |name| entry.get(name).map(|chunks| chunks.format_verbatim());
    let parts = ["author", "title", "journal", "booktitle", "publisher", "year"];
    let parts: Vec<_> = parts.into_iter().filter_map(field).collect();
    let parts: Vec<_> = parts.iter().map(|part| part.trim_end_matches('.')).collect();
    Work {
        key: entry.key.clone(),
        description: format!("[{}] {}.", entry.key, parts.join(". ")),
        address: field("url").or_else(|| Some(format!("https://doi.org/{}", field("doi")?))),
    }
}
