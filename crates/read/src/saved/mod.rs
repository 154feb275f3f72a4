//! Web pages saved as text: a library page or a claim audit.
//!
//! [`load`] reads one alone, with every span pointing into the saved file. Nothing that a page
//! quotes is ever run, and what it asserts about itself is kept as recorded evidence.

mod audit;
mod chips;
mod citations;
mod import;
mod library_page;
mod outline;
mod plain;
#[cfg(test)]
mod tests;

use std::path::Path;

use proofgraph_model::{
    Category, Config, Diagnostic, Error, Format, Item, Kind, Library, Page, Result, SourceFile,
    Spanned, WithPath, files,
};

use crate::{Loaded, escape};
pub use import::{Imported, Outcome, import};

/// The largest saved page, in bytes.
const SIZE_LIMIT: u64 = 4 << 20;
/// The most items on a saved page, and the most bytes in the title of one.
const ITEM_LIMIT: usize = 500;
const TITLE_LIMIT: usize = 2000;
/// The longest part of an id that comes from a title.
const SLUG_LIMIT: usize = 64;
/// The category of every saved page.
const CATEGORY: &str = "imported";

/// What one saved page holds.
struct Reading {
    page: Page,
    /// In the page's order.
    items: Vec<Item>,
    outside: Vec<Outside>,
    diagnostics: Vec<Diagnostic>,
}

/// A result that the page cites from elsewhere.
#[derive(Default)]
struct Outside {
    /// Markdown, like the quotes.
    title: String,
    /// What the page's links to it point to, if it is linked.
    id: Option<String>,
    /// The id of each item that cites it, at the citation.
    cited_by: Vec<Spanned<String>>,
    quotes: Vec<String>,
}

/// Reads one saved page as a library of its own items.
pub fn load(file: &Path) -> Result<Loaded> {
    let text = read_file(file)?;
    let Reading { mut page, items, outside, mut diagnostics } = read(&text, file, |_| None)?;
    diagnostics.extend(outside.iter().map(outside_citation));
    let path = std::path::absolute(file).with_path("read", file)?;
    let root = path.parent().unwrap_or(&path).to_owned();
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut library = Library::new(root, Format::SavedPage, Config::default());
    library.sources.add(SourceFile::new(name, text));
    page.category = CATEGORY.to_owned();
    library.categories.push(Category { id: CATEGORY.to_owned(), title: "Saved page".to_owned() });
    library.pages.push(page);
    library.set_items(items);
    Ok(Loaded { library, diagnostics })
}

fn read_file(file: &Path) -> Result<String> {
    files::read_text(file, SIZE_LIMIT).with_path("read", file)
}

/// `outside_id` gives the id to link for a title from another page, or `None` to leave it as text.
fn read(
    text: &str,
    file: &Path,
    outside_id: impl FnMut(&str) -> Option<String>,
) -> Result<Reading> {
    let lines = plain::Plain::lines(text);
    let file = file.display();
    match outline::read(&lines) {
        Some(outline) if outline.entries.is_empty() => {
            Err(Error::new(format!("{file} is a library page with no items"))
                .help("each item starts with a line of chips that ends in \"Open item page →\""))
        }
        Some(outline) if outline.entries.len() > ITEM_LIMIT => {
            Err(Error::new(format!("{file} has more items than the limit of {ITEM_LIMIT}")))
        }
        Some(outline) if outline.entries.iter().any(|entry| entry.title.text.len() > TITLE_LIMIT) => {
            Err(Error::new(format!("{file} has a title longer than the limit of {TITLE_LIMIT} bytes")))
        }
        Some(outline) => Ok(library_page::read(&outline, outside_id)),
        None => audit::read(&lines).ok_or_else(|| {
            Error::new(format!("{file} is neither a saved library page nor a saved claim audit")).help(
                "a library page has the line \"4 · Definitions, theorems and proofs\", and a claim \
                 audit has the lines \"Registered claim\" and \"Verdict\"; save the page as plain text",
            )
        }),
    }
}

fn item_id(kind: Kind, title: &str) -> String {
    let title = title.strip_prefix("FALSE: ").unwrap_or(title);
    format!("{}{}", kind.prefix(), escape::slug(title, SLUG_LIMIT))
}

fn outside_citation(outside: &Outside) -> Diagnostic {
    let first = &outside.cited_by[0];
    let message = match outside.cited_by.len() {
        1 => format!("\"{}\" is cited here, and is not on this page", outside.title),
        n => format!("\"{}\" is cited by {n} facts, and is not on this page", outside.title),
    };
    Diagnostic::warning("outside-citation", message)
        .item(&first.value)
        .at(first.span)
        .help("`proofgraph import` makes it a prerequisite item")
}
