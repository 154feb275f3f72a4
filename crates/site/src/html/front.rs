//! The front page: progress by subject and page, what holds back the most, and where the files
//! claim more than Lean has shown.

use std::cmp::Reverse;

use maud::{Markup, html};
use proofgraph_model::{Code, ItemId, Severity};
use proofgraph_report::{Status, counted};

use super::chips::{legend, recorded_list, reviews};
use super::frame::{Section, with_contents};
use super::lists::folded;
use crate::address::Place;

/// How many items are named as holding others back.
const BOTTLENECKS: usize = 10;
/// How many recorded claims are listed among those that Lean has not looked at.
const UNTESTED: usize = 8;
/// With more pages than this, subjects start folded.
const FEW_PAGES: usize = 30;

impl Place<'_> {
    pub fn front(self) -> Markup {
        let site = self.site;
        let items: Vec<_> = site.items().collect();
        let opening = html! {
            h1 { (site.name()) }
            p.lead {
                (counted(items.len(), "item")) " on " (counted(site.pages.len(), "page"))
                ", with what Lean's kernel makes of each statement and each step."
            }
            (site.banner(&items, site.library.items().len() - items.len(), None))
            @if !site.report.passed { (self.failure()) }
        };
        let sections = [
            Section::new("Subjects", "Progress by subject", self.subjects(&items)),
            Section::new("Bottlenecks", "What holds back the most", self.bottlenecks(&items)),
            Section::new("Claims", "Recorded, but not borne out by Lean", self.claims(&items)),
            Section::new("Legend", "How to read the chips", legend()),
        ];
        self.frame(site.name(), with_contents(opening, &sections, false))
    }

    /// The errors, but for those that could quote something that is left out.
    fn failure(self) -> Markup {
        let site = self.site;
        let is_shown = |name| site.find(name).is_some() || site.find_page(name).is_some();
        let errors = site.report.diagnostics.iter().filter(|d| d.severity == Severity::Error);
        let errors: Vec<_> = errors.filter(|d| d.item.as_deref().is_none_or(is_shown)).collect();
        html! {
            p.warning { "This library does not pass its check." }
            @if !errors.is_empty() {
                details.more {
                    summary { (counted(errors.len(), "error")) }
                    (self.findings(&errors))
                }
            }
        }
    }

    fn subjects(self, items: &[ItemId]) -> Markup {
        let site = self.site;
        let category = |page: &usize| &site.library.pages[*page].category;
        let subjects: Vec<_> = site.pages.chunk_by(|a, b| category(a) == category(b)).collect();
        let loose = items.iter().filter(|&&id| site.home(id).is_none());
        let loose: Vec<_> = loose.map(|&id| &site.library[id].id).collect();
        html! {
            @for pages in &subjects {
                @let title = site.subject(pages[0]);
                @let all = site.listed(pages.iter().flat_map(|&p| site.library.pages[p].listed()));
                details.subject open[site.pages.len() <= FEW_PAGES || subjects.len() == 1] {
                    summary {
                        span {
                            b { @if title.is_empty() { "Pages" } @else { (title) } }
                            " " small { (counted(pages.len(), "page")) }
                        }
                        (site.progress(&all))
                    }
                    ul.pages {
                        @for &page in *pages { li { (self.page_row(page, &site.items_on(page))) } }
                    }
                }
            }
            @if !loose.is_empty() {
                details.subject open[subjects.is_empty()] {
                    summary {
                        span { b { "On no page" } " " small { (counted(loose.len(), "item")) } }
                    }
                    (self.rows(loose))
                }
            }
        }
    }

    /// The items with work of their own left, by how many unfinished items rest on them.
    fn bottlenecks(self, items: &[ItemId]) -> Markup {
        let site = self.site;
        let status = |id| site.look(id).status;
        let unfinished = |id| site.is_unfinished(id);
        let own_work = |id| !matches!(status(id), Status::Conditional | Status::Unchecked);
        let held = site.graph.dependents([], unfinished);
        let open = items.iter().filter(|&&id| unfinished(id) && own_work(id));
        let mut open: Vec<_> = open.map(|&id| (id, held[id.index()])).collect();
        open.sort_by_key(|&(_, held)| Reverse(held));
        let row = |&(id, held): &(ItemId, usize)| {
            self.item_row(
                id,
                html! {
                    @if held > 0 { small { "holds back " (counted(held, "item")) } }
                },
            )
        };
        let rows: Vec<_> = open.iter().take(BOTTLENECKS).map(row).collect();
        html! {
            @if !rows.is_empty() { (folded("rows", &rows)) }
            @else if items.iter().any(|&id| unfinished(id)) {
                p.quiet { "This run found no open item to name." }
            } @else { p.quiet { "Nothing: no statement is waiting." } }
        }
    }

    fn claims(self, items: &[ItemId]) -> Markup {
        let site = self.site;
        let status = |id| site.look(id).status;
        let claims = items.iter().map(|&id| (id, self.unsupported(id)));
        let (mut untested, mut tested): (Vec<_>, Vec<_>) = claims
            .filter(|(_, words)| !words.is_empty())
            .partition(|&(id, _)| matches!(status(id), Status::Unstated | Status::Unchecked));
        tested.sort_by_key(|&(id, _)| status(id));
        untested.sort_by_key(|&(id, _)| Reverse(site.graph.users(id).len()));
        let list = |claims: &[(ItemId, Vec<String>)]| {
            let rows = claims.iter().map(|(id, words)| self.item_row(*id, recorded_list(words)));
            folded("rows", &rows.collect::<Vec<_>>())
        };
        let boasts = site.pages.iter().filter_map(|&page| {
            let banner = site.library.pages[page].recorded_banner.as_ref()?;
            let count = site.count(&site.items_on(page));
            (count.complete_results < count.results).then(|| {
                html! {
                    span.kind { "Page" }
                    div {
                        (self.page_link(page)) (recorded_list(&[format!("“{banner}”")]))
                        small { "Computed: " (count) }
                    }
                }
            })
        });
        let boasts: Vec<_> = boasts.collect();
        html! {
            @if boasts.is_empty() && tested.is_empty() && untested.is_empty() {
                p.quiet { "No file claims more than Lean has shown." }
            }
            (folded("rows", &boasts))
            (list(&tested))
            @if !untested.is_empty() {
                p.quiet {
                    "Recorded as checked, and not put to Lean: " (counted(untested.len(), "item")) "."
                    @if untested.len() > UNTESTED { " These are the most used." }
                }
                (list(&untested[..untested.len().min(UNTESTED)]))
            }
        }
    }

    /// The item's recorded claims that go beyond its status.
    fn unsupported(self, id: ItemId) -> Vec<String> {
        let (item, status) = (&self.site.library[id], self.site.look(id).status);
        if !self.site.is_unfinished(id) {
            return Vec::new();
        }
        let mut words = reviews(&item.recorded);
        if let Some(blueprint) = &item.recorded.blueprint {
            // A blueprint's marks claim that there is Lean, and not that anybody has reviewed it.
            let mut parts = blueprint.proof.iter().chain([&blueprint.statement]);
            let has_no_lean = status <= Status::Unstated && parts.any(|p| p.done().count() > 0);
            if has_no_lean
                || self.site.findings(id).iter().any(|f| f.code == Code::MARKED_NOT_PROVED)
            {
                words.extend(blueprint.chips());
            }
        }
        words
    }
}
