//! What a blueprint says of its project: its authors, and the links to its repository, its
//! discussions and the documentation of its Lean.

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use proofgraph_model::ItemId;

use crate::address::Place;
use crate::marked::Marked;
use crate::prose::{self, outside};

/// Where a name that is marked `\mathlibok` is documented, if the blueprint has no `\dochome`.
const MATHLIB_DOCS: &str = "https://leanprover-community.github.io/mathlib4_docs";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');

/// A web address to which a path can be added.
fn base(written: &Option<String>) -> Option<&str> {
    Some(outside(written.as_deref()?)?.trim_end_matches('/'))
}

fn escaped(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

impl Place<'_> {
    /// The authors, and the project's own addresses.
    pub fn byline(self) -> Markup {
        let book = &self.site.library.book;
        let author = |name: &String| prose::title(&self.site.formulas, name, "").html;
        let places = [
            ("Home page", &book.home),
            ("Repository", &book.github),
            ("Lean documentation", &book.dochome),
        ];
        let links = places.into_iter().filter_map(|(words, written)| {
            Some(html! { a href=(base(written)?) rel="noreferrer" { (words) } })
        });
        let pieces: Vec<_> = book.authors.iter().map(author).chain(links).collect();
        html! {
            @if !pieces.is_empty() {
                p.byline { @for (at, piece) in pieces.iter().enumerate() { @if at > 0 { " · " } (piece) } }
            }
        }
    }

    /// The item's Lean names, each with links to its documentation and its source.
    ///
    /// doc-gen4's `find` page leads to both. Without documentation, GitHub's search finds the source.
    pub fn lean_names(self, id: ItemId) -> Markup {
        let (item, book) = (&self.site.library[id], &self.site.library.book);
        let in_mathlib = (Marked::of(item) == Some(Marked::InMathlib)).then_some(MATHLIB_DOCS);
        let docs = base(&book.dochome).or(in_mathlib);
        let named = |name: &str| {
            let find = |view| Some(format!("{}/find/#{view}/{}", docs?, escaped(name)));
            // Inside a namespace, only the last part of a name is written.
            let written = escaped(name.rsplit('.').next().unwrap_or(name));
            let search = || Some(format!("{}/search?type=code&q={written}", base(&book.github)?));
            html! {
                span.aside {
                    @match find("doc") {
                        Some(url) => a href=(url) rel="noreferrer" title="Its documentation" { code { (name) } },
                        None => code { (name) },
                    }
                    @if let Some(url) = find("src").or_else(search) {
                        " (" a href=(url) rel="noreferrer" { "source" } ")"
                    }
                }
            }
        };
        html! { @for name in &item.lean_names { " " (named(&name.value)) } }
    }

    /// The issues that the item's `\discussion` names.
    pub fn discussions(self, id: ItemId) -> Markup {
        let marks = self.site.library[id].recorded.blueprint.iter();
        html! {
            @for number in marks.flat_map(|marks| &marks.discussions) {
                @let words = format!("Discussion #{number}");
                " "
                @match base(&self.site.library.book.github) {
                    Some(github) => {
                        a.aside href={ (github) "/issues/" (escaped(number)) } rel="noreferrer" { (words) }
                    }
                    None => span.aside { (words) },
                }
            }
        }
    }
}
