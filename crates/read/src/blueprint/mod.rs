//! A leanblueprint, read as it is: `blueprint/src/web.tex` and all that it inputs.
//!
//! Theorem environments become items, `\uses` their dependencies and chapters their pages. The TeX
//! is expanded once ([`tex`]) and then walked much as LaTeX is run: the first pass finds the
//! labels and the second resolves the references. A third is needed only if a label has moved, as
//! one in a distant proof does. Macros are expanded here, so nothing downstream needs them.

mod bibliography;
mod blocks;
mod contents;
mod diagram;
mod holders;
mod maths;
mod nodes;
mod numbering;
mod original;
mod pass;
mod prose;
mod references;
#[cfg(test)]
mod tests;
mod tex;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use proofgraph_model::{Binding, Diagnostic, InputFormat, Library, Paths, Result, WithPath};

use self::blocks::MAX_CELLS;
use self::contents::Contents;
use self::original::Readings;
use self::tex::{Kind, Macros, Token};
use crate::loaded::Loaded;
use crate::markdown;
use crate::reader::{Reader, configure};

/// The file that a blueprint starts from, relative to its repository.
pub const ENTRY: &str = "blueprint/src/web.tex";

const FORMAT: InputFormat = InputFormat {
    noun: "a blueprint",
    binding: Binding::Declarations,
    is_native: false,
    is_book: true,
    is_excerpt: false,
    has_steps: false,
};

pub(crate) const READER: Reader = Reader {
    landmark: ENTRY,
    is_root: is_blueprint,
    load,
    folders: |_| Vec::from_iter(Path::new(ENTRY).parent().map(Path::to_owned)),
};

/// A repository that also has Markdown items is read as those.
fn is_blueprint(folder: &Path) -> bool {
    folder.join(ENTRY).is_file() && !markdown::has_items(folder)
}

/// Reads the blueprint of the repository at `root`, which is a canonical path.
fn load(root: PathBuf, config: Option<&Path>) -> Result<Loaded> {
    let entry = root.join(ENTRY);
    let mut library = configure(root, FORMAT, config)?;
    // The Lake project is the repository itself, unless the configuration names another folder.
    let lean = &mut library.config.paths.lean;
    let named = library.config_file.is_some() && library.root.join(&lean).is_dir();
    if *lean == Paths::default().lean && !named {
        *lean = PathBuf::new();
    }
    let mut diagnostics = Vec::new();
    let Library { root, sources, .. } = &mut library;
    let all = tex::expand(root, &entry, Macros::All, sources, &mut diagnostics)?;
    let mut expand = |macros| tex::expand(root, &entry, macros, sources, &mut Vec::new());
    let written = expand(Macros::Authors)?;
    let again = expand(Macros::PreludeIn(written.clone()))?;
    let again =
        Some(again).filter(|it| it.iter().map(|it| &it.kind).ne(all.iter().map(|it| &it.kind)));
    let (preamble, body) = fold(all, &mut diagnostics);

    let folder = entry.parent().unwrap_or(&entry);
    let pass = |known: &Contents| pass::run(&preamble, &body, folder, known);
    let first = pass(&Contents::default());
    if first.cells > MAX_CELLS {
        return Err(format!("its tables have more than {MAX_CELLS} cells"))
            .with_path("read", &entry);
    }
    let mut contents = pass(&first);
    if !contents.places_agree(&first) {
        contents = pass(&contents);
    }
    contents.connect();
    let Contents { title, mut categories, pages, mut nodes, listed, diagnostics: found, .. } =
        contents;
    let body_of = |tokens| fold(tokens, &mut Vec::new()).1;
    let (written, again) = (body_of(written), again.map(body_of));
    let readings = Readings { written: &written, shown: &body, again: again.as_deref() };
    original::add(&mut nodes, &listed, readings).with_path("read", &entry)?;
    diagnostics.extend(found);
    let used: HashSet<_> = pages.iter().map(|page| &page.category).collect();
    categories.retain(|category| used.contains(&category.id));
    library.config.title = library.config.title.take().or(title);
    library.categories = categories;
    library.pages = pages;
    library.set_items(nodes);
    Ok(Loaded { library, diagnostics })
}

/// The folded tokens of the preamble and of the contents.
fn fold(mut preamble: Vec<Token>, diagnostics: &mut Vec<Diagnostic>) -> (Vec<Token>, Vec<Token>) {
    let start = preamble.iter().position(|token| token.kind == Kind::Begin("document".into()));
    let mut body = preamble.split_off(start.unwrap_or(0));
    if let Some(end) = body.iter().position(|token| token.kind == Kind::End("document".into())) {
        body.truncate(end + 1);
    }
    (tex::fold(preamble, &mut Vec::new()), tex::fold(body, diagnostics))
}
