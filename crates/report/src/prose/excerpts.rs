//! What some prose cites that stands outside its item and is no item's statement: a fact or step of
//! another item, or a page. Each is quoted after the prose, with all that it cites in turn, so it is
//! shown and hashed as the item's own words are.

use std::collections::HashMap;

use proofgraph_model::{ItemId, Label, Library, fact_label};

use super::draft::Draft;
use super::markdown::Words;
use super::parts::{Labels, labels, within};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Part(ItemId, Label),
    /// An index in the library's pages.
    Page(usize),
}

#[derive(Default)]
pub struct Excerpts {
    /// What each excerpt is called, as in "step 1.1 of `lem-other`".
    pub names: Vec<String>,
    /// Each excerpt as Markdown, with its name in front.
    pub shown: Vec<String>,
    /// What the fingerprint has of them. It is empty if the prose cites none.
    pub words: String,
    /// The targets of their links.
    pub links: Vec<String>,
    /// The links of the prose itself that lead to them.
    pub entered_by: Vec<String>,
}

struct Collector<'a> {
    library: &'a Library,
    labels: HashMap<ItemId, Labels<'a>>,
    /// The sources in the order in which they are first cited, which gives each its number.
    sources: Vec<Source>,
    numbers: HashMap<Source, usize>,
    found: Excerpts,
}

pub fn cited_by(words: &Words, library: &Library) -> Excerpts {
    let (labels, sources, numbers, found) = Default::default();
    let mut collector = Collector { library, labels, sources, numbers, found };
    collector.found.entered_by = collector.follow(words);
    let mut done = 0;
    while let Some(source) = collector.sources.get(done).cloned() {
        collector.quote(&source);
        done += 1;
    }
    collector.found
}

impl Collector<'_> {
    /// A citation stands for the number of its source, so labels and names may change freely.
    fn cite(&mut self, source: Source) {
        let number = *self.numbers.entry(source.clone()).or_insert_with(|| {
            self.sources.push(source);
            self.sources.len() - 1
        });
        self.found.words += &format!("\0cites {number}\0");
    }

    /// Notes the sources that some words cite, and gives the links that lead to them.
    fn follow(&mut self, words: &Words) -> Vec<String> {
        let (library, mut entered_by) = (self.library, Vec::new());
        for foreign in &words.foreign {
            let link = &words.links[foreign.link];
            let has_label = |&id: &ItemId| {
                let known = self.labels.entry(id).or_insert_with(|| labels(&library[id]));
                known.contains_key(foreign.label.as_str())
            };
            match library.resolve(link).filter(has_label) {
                Some(id) => {
                    self.cite(Source::Part(id, foreign.label.clone()));
                    entered_by.push(link.clone());
                }
                None if foreign.may_be_own => {}
                None => self.found.words += &format!("\0absent {}\0", foreign.label),
            }
        }
        for link in words.proofs.iter().map(|&link| &words.links[link]) {
            let Some(id) = library.resolve(link) else { continue };
            self.labels.entry(id).or_insert_with(|| labels(&library[id]));
            library[id].parts().for_each(|part| self.cite(Source::Part(id, part.0.value.clone())));
            entered_by.push(link.clone());
        }
        for link in words.links.iter().filter(|link| library.resolve(link).is_none()) {
            if let Some(page) = library.pages.iter().position(|page| page.id == *link) {
                self.cite(Source::Page(page));
                entered_by.push(link.clone());
            }
        }
        entered_by
    }

    fn quote(&mut self, source: &Source) {
        let (library, none) = (self.library, Labels::new());
        let (name, draft) = match source {
            Source::Part(id, label) => {
                let noun = if fact_label(label).is_some() { "fact" } else { "step" };
                let draft = Draft::of_part(&library[*id], &self.labels[id], label);
                (format!("{noun} {label} of `{}`", library[*id].id), draft)
            }
            Source::Page(index) => {
                let (page, mut draft) = (&library.pages[*index], Draft::new(&none));
                draft.add(&page.summary.markdown);
                // "With the notation of" a page means that of its definitions too.
                let items = library.items_on(page).map(|id| &library[id]);
                for item in items.filter(|item| item.kind.defines()) {
                    draft.show(&format!("It has the definition [[{}]].", item.id));
                    draft.wording.mark("defines");
                    draft.wording.words.links.push(item.id.clone());
                }
                (format!("the page `{}`", page.id), draft)
            }
        };
        let (text, words) = (draft.text, draft.wording.finish());
        self.found.shown.push(format!("It cites {name}:\n\n{text}"));
        self.found.names.push(name);
        self.found.words += &format!("\0excerpt\0{}", words.text);
        if let Source::Part(id, _) = source {
            for label in words.mentions.iter().cloned().chain(within(&library[*id], &words.ranges))
            {
                self.cite(Source::Part(*id, label));
            }
        }
        self.follow(&words);
        self.found.links.extend(words.links);
    }
}
