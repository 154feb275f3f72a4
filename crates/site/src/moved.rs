//! What a server answers for an address that the site does not have. A blueprint's page is named
//! after its chapter's title, so it moves whenever that is edited.

use std::collections::HashMap;

use crate::address::{At, Place};
use crate::{File, Site};

/// The pages that earlier versions of a site had, by their paths.
#[derive(Clone, Default)]
pub struct FormerPages(HashMap<String, FormerPage>);

#[derive(Clone)]
struct FormerPage {
    /// Its place in the reading order.
    position: usize,
    /// The ids of its items.
    items: Vec<String>,
}

impl Site<'_> {
    /// Adds this site's pages.
    pub fn remember_pages(&self, former: &mut FormerPages) {
        for (position, &page) in self.pages.iter().enumerate() {
            let items = self.items_on(page).into_iter().map(|id| self.library[id].id.clone());
            former
                .0
                .insert(self.path(At::Page(page)), FormerPage { position, items: items.collect() });
        }
    }

    /// The path of the page that now has the first of a former page's items or, if it had none, that
    /// stands in its place.
    pub fn successor(&self, former: &FormerPages, path: &str) -> Option<String> {
        let FormerPage { position, items } = former.0.get(path)?;
        let page = match items.is_empty() {
            true => self.pages.get(*position).copied(),
            false => items.iter().find_map(|id| self.home(self.find(id)?)),
        };
        Some(self.path(At::Page(page?)))
    }

    /// A page that says that there is none. It follows the server like any other, so it gives way to
    /// an item that comes back.
    pub fn missing_page(&self) -> File {
        let bytes = Place { site: self, at: At::Missing }.document().0.into_bytes().into();
        File { path: self.path(At::Missing), bytes }
    }
}
