//! The site's files: which there are, and the bytes of each.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::Site;
use crate::address::{At, Place};
use crate::look::Look;

/// Where live pages ask for the server's state. The answer is a version on one line, then whatever
/// the reader should be told.
pub const STATE_PATH: &str = "state.txt";
/// Where a server has its review page.
pub const REVIEW_PATH: &str = "review.html";

macro_rules! asset {
    ($name:literal) => {
        (concat!("assets/", $name), include_bytes!(concat!("../assets/", $name)))
    };
}

const ASSETS: [(&str, &[u8]); 7] = [
    asset!("site.js"),
    asset!("icon.svg"),
    asset!("fonts/math.woff2"),
    asset!("fonts/text.woff2"),
    asset!("fonts/text-bold.woff2"),
    asset!("fonts/text-italic.woff2"),
    asset!("fonts/LICENSE.txt"),
];
const STYLES: [&str; 5] = [
    include_str!("../assets/base.css"),
    include_str!("../assets/frame.css"),
    include_str!("../assets/prose.css"),
    include_str!("../assets/status.css"),
    include_str!("../assets/items.css"),
];

pub struct File {
    /// The path from the site's root, with `/` between folders.
    pub path: String,
    pub bytes: Cow<'static, [u8]>,
}

impl File {
    pub fn media_type(&self) -> &'static str {
        match self.path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some("woff2") => "font/woff2",
            _ => "text/plain; charset=utf-8",
        }
    }
}

enum Source {
    Html(At),
    Asset(&'static [u8]),
    Styles,
    SearchIndex,
}

impl Site<'_> {
    /// Every file, in a stable order.
    pub fn files(&self) -> Vec<File> {
        self.sources().into_par_iter().map(|(path, source)| self.render(path, source)).collect()
    }

    /// One file, if the site has it.
    pub fn file(&self, path: &str) -> Option<File> {
        let (path, source) = self.sources().into_iter().find(|(known, _)| known == path)?;
        Some(self.render(path, source))
    }

    fn sources(&self) -> Vec<(String, Source)> {
        let pages = self.pages.iter().map(|&index| At::Page(index));
        let places = [At::Front].into_iter().chain(pages).chain(self.items().map(At::Item));
        let mut sources: Vec<_> = places.map(|at| (self.path(at), Source::Html(at))).collect();
        sources.extend(ASSETS.map(|(path, bytes)| (path.to_owned(), Source::Asset(bytes))));
        sources.push(("assets/site.css".to_owned(), Source::Styles));
        sources.push(("assets/search-index.js".to_owned(), Source::SearchIndex));
        sources
    }

    fn render(&self, path: String, source: Source) -> File {
        let text = match source {
            Source::Asset(bytes) => return File { path, bytes: bytes.into() },
            Source::Html(at) => Place { site: self, at }.document().0,
            Source::Styles => STYLES.concat() + &Look::style_sheet(),
            Source::SearchIndex => self.search_index(),
        };
        File { path, bytes: text.into_bytes().into() }
    }

    /// A script, since a page opened from a file may load nothing else. Its columns are named in
    /// `search-index.d.ts`.
    fn search_index(&self) -> String {
        let pages = self.pages.iter().map(|&index| {
            let (path, title) = (self.path(At::Page(index)), &self.page_title(index).plain);
            let place = self.subject(index);
            serde_json::json!([path, title, "Page", place, "", "", self.library.pages[index].id])
        });
        let items = self.items().map(|id| {
            let item = &self.library[id];
            let names = item.aliases.iter().chain(&item.lean_names).map(|name| &name.value);
            let names = names.chain(&item.short).fold(item.id.clone(), |all, one| all + " " + one);
            let place = self.home(id).map_or("", |page| &self.page_title(page).plain);
            let (path, title) = (self.path(At::Item(id)), &self.title(id).plain);
            let (word, class) = (self.look(id).word(), self.look(id).class());
            serde_json::json!([path, title, self.kind(id), place, word, class, names])
        });
        let rows: String = pages.chain(items).map(|row| format!("{row},\n")).collect();
        format!("window.searchIndex = [\n{rows}];\n")
    }
}
