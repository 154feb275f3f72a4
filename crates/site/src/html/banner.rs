//! Progress over some items: the banner's sentence, the bar and the counts.

use maud::{Markup, html};
use proofgraph_model::ItemId;
use proofgraph_report::{Banner, Figure, Status, counted};

use super::chips::{chip, recorded_chip, recorded_list};
use crate::Site;
use crate::address::{At, Place};
use crate::list::{List, Record, runs};
use crate::look::Look;
use crate::marked::Marked;

impl Site<'_> {
    pub(super) fn count(&self, items: &[ItemId]) -> Banner {
        Banner::of(items.iter().map(|&id| self.item_report(id)))
    }

    /// Plain remarks have no part in it. What Lean has said nothing of is divided by its marks.
    fn bar(&self, items: &[ItemId]) -> Markup {
        let kind = |&id: &ItemId| match self.marked(id) {
            Some(marked) => (Look::from(Status::Unstated), Some(marked)),
            None => (self.look(id).counted(), None),
        };
        let mut kinds: Vec<_> = items.iter().map(kind).collect();
        kinds.retain(|kind| kind.0.status != Status::Prose);
        kinds.sort_by_key(|&(look, marked)| (look.rank(), marked.is_none(), marked));
        let part = |((look, marked), count): ((Look, Option<_>), usize)| match marked {
            Some(marked) => (Marked::class(marked), Marked::words(marked).to_owned(), count),
            None => (look.class(), look.word(), count),
        };
        let parts: Vec<_> = runs(&kinds).into_iter().map(part).collect();
        let words: Vec<_> =
            parts.iter().map(|(_, word, count)| format!("{count} {word}")).collect();
        html! {
            span.progress role="img" title=(words.join(", ")) {
                @for (class, _, count) in &parts { span.(class) style={ "flex-grow:" (count) } {} }
            }
        }
    }

    /// A bar, and how many of the items are complete or, with no Lean, are marked as done.
    pub(super) fn progress(&self, items: &[ItemId]) -> Markup {
        let count = self.count(items);
        let complete = count.complete_results + count.complete_definitions;
        let all = count.results + count.definitions;
        let done = items.iter().filter(|&&id| self.marked(id).is_some_and(Marked::is_done)).count();
        html! {
            (self.bar(items))
            span.tally {
                @if all == 0 {} @else if self.goes_by_marks() {
                    (recorded_chip(format!("{done} of {all} marked done")))
                } @else { (complete) " of " (all) " complete" }
            }
        }
    }
}

impl Place<'_> {
    /// `absent` counts the items that belong here and are not shown. `recorded` is what
    /// a saved page says of itself.
    pub(super) fn banner(self, items: &[ItemId], absent: usize, recorded: Option<&str>) -> Markup {
        let (site, count) = (self.site, self.site.count(items));
        let statuses = || {
            items
                .iter()
                .map(|&id| site.item_report(id))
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
        let link =
            |figure: Figure, words| self.list_link(List::Figure(figure), figure.of(&count), words);
        let figures = [
            (Figure::CompleteResults, Figure::Results, "result", "complete"),
            (Figure::CompleteDefinitions, Figure::Definitions, "definition", "complete"),
            (Figure::GreenFacts, Figure::Facts, "fact", "green"),
            (Figure::GreenSteps, Figure::Steps, "step", "green"),
        ];
        html! {
            .banner.(Look::from(tone).class()) {
                p.verdict {
                    @for (at, (figure, words)) in count.clauses().into_iter().enumerate() {
                        @if at > 0 { " · " }
                        (link(figure, html! { (words) }))
                    }
                }
                (site.bar(items))
                p.chips {
                    @for (look, count) in site.tally(items) {
                        span.counted {
                            (self.list_link(List::Look(look), count, html! { (count) " " (chip(look)) }))
                        }
                        " "
                    }
                }
                ul.figures {
                    @for (done, all, noun, state) in figures.into_iter().filter(|it| it.1.of(&count) > 0) {
                        li {
                            (link(done, html! { b { (done.of(&count)) } })) " of "
                            (link(all, html! { (counted(all.of(&count), noun)) })) " " (state)
                        }
                    }
                }
                @if absent > 0 {
                    p.note {
                        "Not shown, and not counted: " (counted(absent, "item")) "."
                        @if self.at == At::Front && site.drafts_left_out() > 0 {
                            " " code { "--drafts" } " shows the drafts."
                        }
                    }
                }
                @for note in &site.report.notes { p.note { (note) } }
            }
            (self.recorded_counts(items, recorded))
        }
    }

    fn recorded_counts(self, items: &[ItemId], banner: Option<&str>) -> Markup {
        let origin = |&id: &ItemId| self.site.library[id].recorded.origin.as_deref();
        let is_generated =
            !items.is_empty() && items.iter().all(|id| origin(id) == Some("pipeline"));
        let mut words = Vec::from_iter(is_generated.then(|| html! { "Pipeline-generated" }));
        words.extend(banner.map(|text| html! { "“" (text) "”" }));
        for record in Record::all() {
            let list = List::Record(record);
            let count = items.iter().filter(|&&id| self.site.is_in(list, id)).count();
            let text = format!("{count} {}", record.words());
            words.extend((count > 0).then(|| self.list_link(list, count, text)));
        }
        recorded_list(&words)
    }
}
