//! The groups in which a graph of many items is drawn: one for each page, or for each part of a
//! page that is too long to be laid out quickly and read at once.

use proofgraph_model::ItemId;

use crate::Site;
use crate::slug::slug;

const MOST_IN_A_CHAPTER: usize = 120;

#[derive(Clone, Debug)]
pub struct Chapter {
    /// The page, unless these are the items that are on none.
    pub page: Option<usize>,
    /// Which part of the page it is, from 1, and how many parts the page has.
    part: (usize, usize),
    pub items: Vec<ItemId>,
}

impl Chapter {
    /// What follows the title of a page that has several parts.
    pub fn suffix(&self) -> String {
        let (part, parts) = self.part;
        if parts > 1 { format!(" ({part} of {parts})") } else { String::new() }
    }

    /// Its title, as plain text.
    pub fn title(&self, site: &Site) -> String {
        self.page.map_or("On no page", |page| &site.page_title(page).plain).to_owned()
            + &self.suffix()
    }

    /// Its name in addresses.
    pub fn slug(&self, site: &Site) -> String {
        let page =
            self.page.map_or_else(|| "no_page".to_owned(), |at| slug(&site.library.pages[at].id));
        if self.part.0 == 1 { page } else { format!("{page}.{}", self.part.0) }
    }

    /// The path, from the site's root, of the file that has its items' statements for the graph.
    pub fn statements_path(&self, site: &Site) -> String {
        format!("assets/statements/{}.js", self.slug(site))
    }
}

impl Site<'_> {
    /// The chapters of the items that are shown and wanted, in reading order. Each item is in one.
    pub(crate) fn chapters_of(&self, is_wanted: impl Fn(ItemId) -> bool) -> Vec<Chapter> {
        let items = self.in_reading_order().iter().filter(|&&id| is_wanted(id));
        let items: Vec<_> = items.map(|&id| (self.home(id), id)).collect();
        let mut chapters = Vec::new();
        for on_page in items.chunk_by(|a, b| a.0 == b.0) {
            let size = on_page.len().div_ceil(on_page.len().div_ceil(MOST_IN_A_CHAPTER));
            let parts = on_page.len().div_ceil(size);
            chapters.extend(on_page.chunks(size).zip(1..).map(|(items, part)| Chapter {
                page: items[0].0,
                part: (part, parts),
                items: items.iter().map(|item| item.1).collect(),
            }));
        }
        chapters
    }
}
