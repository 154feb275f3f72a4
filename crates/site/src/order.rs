//! The order in which pages are listed.

use std::collections::{HashMap, HashSet};

use crate::Site;

impl Site<'_> {
    /// The pages that are shown. They follow the plan if there is one, and otherwise come after
    /// what they rest on. Each subject stands where its first page does.
    pub(crate) fn reading_order(&self) -> Vec<usize> {
        let pages = &self.library.pages;
        let mut unseen: HashSet<_> = self.report.pages.iter().map(|page| &page.id).collect();
        let shown =
            |&at: &usize| unseen.remove(&pages[at].id) && (self.options.drafts || !pages[at].draft);
        let mut shown: Vec<_> = (0..pages.len()).filter(shown).collect();
        let places: HashMap<&str, f64> = match &self.library.plan {
            Some(plan) => plan.pages.iter().map(|page| (&*page.id, page.order)).collect(),
            None if self.library.format.is_book => HashMap::new(),
            None => shown.iter().map(|&at| (&*pages[at].id, self.pages_beneath(at))).collect(),
        };
        // A page of examples follows the page that it is named after.
        let place = |at: usize| {
            let id = pages[at].id.as_str();
            let main = id.strip_suffix("-examples").filter(|main| places.contains_key(main));
            let main = main.unwrap_or(id);
            places.get(main).map_or((f64::MAX, "", false), |&place| (place, main, main != id))
        };
        shown.sort_by(|&a, &b| {
            let (a, b) = (place(a), place(b));
            a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2)))
        });
        let mut subjects = HashMap::new();
        for (place, &at) in shown.iter().enumerate() {
            subjects.entry(&pages[at].category).or_insert(place);
        }
        shown.sort_by_key(|&at| subjects[&pages[at].category]);
        shown
    }

    fn pages_beneath(&self, page: usize) -> f64 {
        let beneath = self.beneath(&self.items_on(page));
        let mut homes: Vec<_> = beneath.into_iter().filter_map(|id| self.graph.home(id)).collect();
        homes.sort_unstable();
        homes.dedup();
        homes.iter().filter(|&&home| home != page).count() as f64
    }
}
