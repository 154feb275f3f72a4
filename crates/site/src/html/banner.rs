//! Progress over some items: the banner's sentence, the bar and the counts.

use maud::{Markup, html};
use proofgraph_model::ItemId;
use proofgraph_report::{Banner, Status, counted};

use super::chips::{chip, recorded_list};
use crate::Site;
use crate::look::Look;

impl Site<'_> {
    pub(super) fn count(&self, items: &[ItemId]) -> Banner {
        Banner::of(items.iter().map(|&id| self.item_report(id)))
    }

    /// How many items have each look, the finished first. Plain remarks do not count.
    fn tally(&self, items: &[ItemId]) -> Vec<(Look, usize)> {
        let mut looks: Vec<_> = items.iter().map(|&id| self.look(id)).collect();
        looks.retain(|look| look.status != Status::Prose);
        looks.sort_by_key(|look| look.rank());
        looks.chunk_by(PartialEq::eq).map(|same| (same[0], same.len())).collect()
    }

    fn bar(&self, items: &[ItemId]) -> Markup {
        let tally = self.tally(items);
        let words: Vec<_> =
            tally.iter().map(|(s, count)| format!("{count} {}", s.word())).collect();
        html! {
            span.progress role="img" title=(words.join(", ")) {
                @for alike in tally.chunk_by(|a, b| a.0.colours().ink == b.0.colours().ink) {
                    @let count: usize = alike.iter().map(|row| row.1).sum();
                    span.(alike[0].0.class()) style={ "flex-grow:" (count) } {}
                }
            }
        }
    }

    /// A bar, and how many of the items are complete.
    pub(super) fn progress(&self, items: &[ItemId]) -> Markup {
        let count = self.count(items);
        let complete = count.complete_results + count.complete_definitions;
        html! {
            (self.bar(items))
            span.tally { (complete) " of " (count.results + count.definitions) " complete" }
        }
    }

    /// `absent` counts the items that belong here and are not shown. `recorded` is what
    /// a saved page says of itself.
    pub(super) fn banner(&self, items: &[ItemId], absent: usize, recorded: Option<&str>) -> Markup {
        let count = self.count(items);
        let statuses = || {
            items
                .iter()
                .map(|&id| self.item_report(id))
                .flat_map(|item| item.parts().map(|part| part.status).chain([item.status]))
        };
        let finished = count.results + count.definitions > 0
            && count.unchecked_facts == 0
            && (count.results, count.definitions)
                == (count.complete_results, count.complete_definitions);
        let tone = match statuses().filter(|status| status.fails_gate()).min() {
            Some(worst) => worst,
            None if finished && absent == 0 => Status::Verified,
            None => Status::Unstated,
        };
        let figures = [
            (count.complete_results, count.results, "result", "complete"),
            (count.complete_definitions, count.definitions, "definition", "complete"),
            (count.green_facts, count.facts, "fact", "green"),
            (count.green_steps, count.steps, "step", "green"),
        ];
        html! {
            .banner.(Look::from(tone).class()) {
                p.verdict { (count) }
                (self.bar(items))
                p.chips {
                    @for (look, count) in self.tally(items) {
                        span.counted { (count) " " (chip(look)) } " "
                    }
                }
                ul.figures {
                    @for (done, all, noun, state) in figures.into_iter().filter(|row| row.1 > 0) {
                        li { b { (done) } " of " (counted(all, noun)) " " (state) }
                    }
                }
                @if absent > 0 { p.note { "Not shown, and not counted: " (counted(absent, "item")) "." } }
                @for note in &self.report.notes { p.note { (note) } }
            }
            (self.recorded_counts(items, recorded))
        }
    }

    fn recorded_counts(&self, items: &[ItemId], banner: Option<&str>) -> Markup {
        let all = || items.iter().map(|&id| &self.library[id].recorded);
        let passed = |verdict: &Option<String>| verdict.as_deref() == Some("pass");
        let counts = [
            ("precheck pass", all().filter(|r| passed(&r.precheck)).count()),
            ("judge pass", all().flat_map(|r| &r.judge).filter(|j| passed(&j.verdict)).count()),
            ("audited", all().filter(|r| r.audited.is_some()).count()),
        ];
        let counts = counts.iter().filter(|row| row.1 > 0).map(|(name, n)| format!("{n} {name}"));
        let mut words: Vec<_> =
            banner.iter().map(|text| format!("“{text}”")).chain(counts).collect();
        if !items.is_empty() && all().all(|r| r.origin.as_deref() == Some("pipeline")) {
            words.insert(0, "Pipeline-generated".to_owned());
        }
        recorded_list(&words)
    }
}
