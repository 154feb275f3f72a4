//! The cited entries of a blueprint's BibTeX databases.

use std::path::Path;

use biblatex::{Bibliography, ChunksExt, Entry};
use proofgraph_model::{Diagnostic, Spanned, files};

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
    keys: &[String],
) -> Result<Vec<Work>, Box<Diagnostic>> {
    let mut works = Vec::new();
    for name in databases.iter().filter(|_| !keys.is_empty()) {
        let file = format!("{}.bib", name.value.trim_end_matches(".bib"));
        let fault = |cause: String| Diagnostic::warning("tex-unsupported", cause).at(name.span);
        let path = folder.join(&file).canonicalize().ok().filter(|path| path.starts_with(folder));
        let text = path.map_or(Ok(None), |path| files::read_optional(&path));
        let Some(text) = text.map_err(|error| fault(error.message))? else { continue };
        let database = Bibliography::parse(&text);
        let database = database.map_err(|cause| fault(format!("cannot read {file}: {cause}")))?;
        works.extend(keys.iter().filter_map(|key| database.get(key)).map(work));
    }
    works.sort_by_key(|work| work.description.to_lowercase());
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
