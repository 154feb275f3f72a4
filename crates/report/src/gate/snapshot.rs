//! All that the gate needs to know of one checked library, in a form that can be kept on disk.
//!
//! Every name in it is resolved to an id. What it holds of Lean comes from the audit, and never
//! from the lock, which an author can edit.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_lean::{Claim, digest};
use proofgraph_model::{Config, Item, ItemId, Library, Stamp, Text, wording};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::errors::Seen;
use crate::lock::{Entry, STATEMENT};
use crate::review::{Pairing, Review, Reviews};
use crate::{Inputs, ItemReport, Report, Status};

#[derive(Default, Deserialize, Serialize)]
pub struct Snapshot {
    /// The library's own, whichever policy judged it. Absent where there is no library.
    pub config: Option<Config>,
    /// The toolchain, lakefiles and pins, by path from the library's root.
    pub project: BTreeMap<String, String>,
    /// Why it could not be checked in full.
    pub doubt: Option<String>,
    /// For each item whose Lean could not be audited, or may act otherwise elsewhere, a hash of that Lean.
    pub unsure: BTreeMap<String, String>,
    pub(super) ran_lean: bool,
    pub(super) items: Vec<ItemState>,
    /// The lock's entries, each with whether it accepts something that is there.
    pub(super) entries: Vec<(Seal, bool)>,
    pub(super) findings: Vec<Seen>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct ItemState {
    pub id: String,
    pub title: String,
    pub complete: bool,
    pub denies: bool,
    /// The items that it uses directly, in the prose or in Lean.
    pub deps: BTreeSet<String>,
    /// The items that its statuses depend on: what is unfinished, and the definitions in it.
    pub beneath: BTreeSet<String>,
    /// The other items that have a definition in its statement, facts or steps.
    pub definitions: BTreeSet<String>,
    pub statement: Part,
    /// Its facts and steps, if it has Lean.
    pub parts: Vec<Part>,
    /// Each review that it records, by its key in the front matter.
    pub stamps: BTreeMap<String, String>,
    /// All its prose, if it records a review.
    pub text: Option<Prose>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Part {
    pub label: String,
    pub status: Status,
    pub markdown: String,
    pub prose: Prose,
    pub lean: Option<Lean>,
    /// What is unfinished beneath it, at any depth.
    pub rests_on: Vec<String>,
    /// Who accepted it as it now is.
    pub reviewers: BTreeSet<String>,
    /// The lock has an entry for it, in this form or in another.
    pub has_entry: bool,
    /// Whether its prose, and whether its Lean, changed since it was accepted.
    pub drift: (bool, bool),
}

/// What some prose says: a hash of its wording, and what its links lead to.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(super) struct Prose {
    pub wording: String,
    pub links: Vec<String>,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Lean {
    pub fingerprint: String,
    pub shown: String,
}

/// The fields of a lock entry that decide anything, and its reviewer.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) struct Seal {
    pub item: String,
    pub prose: String,
    pub links: Vec<String>,
    pub lean: String,
    pub by: String,
}

impl Seal {
    fn of(entry: &Entry, library: &Library) -> Self {
        Self {
            item: id_of(library, &entry.item),
            prose: entry.prose.clone(),
            links: entry.links.iter().map(|link| id_of(library, link)).collect(),
            lean: entry.lean.clone(),
            by: entry.by.clone(),
        }
    }
}

impl ItemState {
    /// Its statement, and then its facts and steps.
    pub fn claims(&self) -> impl Iterator<Item = &Part> {
        [&self.statement].into_iter().chain(&self.parts)
    }
}

impl Part {
    pub fn is_accepted(&self) -> bool {
        !self.reviewers.is_empty()
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.lean.as_ref().map(|lean| lean.fingerprint.as_str())
    }
}

/// The id of the item that a name leads to, or else the name.
pub(super) fn id_of(library: &Library, name: &str) -> String {
    library.resolve(name).map_or(name, |id| &library[id].id).to_owned()
}

impl Snapshot {
    /// `report` is the one that was assembled from `inputs`.
    pub fn new(
        inputs: &Inputs,
        report: &Report,
        config: Config,
        project: BTreeMap<String, String>,
    ) -> Self {
        let Inputs { library, lock, evidence, .. } = inputs;
        let reviews = Reviews::new(library, lock, evidence);
        let state = |item: &ItemReport| {
            Some(ItemState::new(inputs, &reviews, library.resolve(&item.id)?, item))
        };
        let (mut items, in_force): (Vec<_>, Vec<_>) =
            report.items.par_iter().filter_map(state).unzip();
        let in_force: BTreeSet<&Entry> = in_force.into_iter().flatten().collect();
        let entry = |entry| (Seal::of(entry, library), in_force.contains(entry));
        items.dedup_by(|a, b| a.id == b.id);
        Self {
            config: Some(config),
            project,
            doubt: None,
            unsure: BTreeMap::new(),
            ran_lean: !inputs.no_lean,
            items,
            entries: lock.entries.iter().map(entry).collect(),
            findings: report.diagnostics.iter().map(Seen::of).collect(),
        }
    }
}

impl ItemState {
    /// Also gives the entries that accept something of the item.
    fn new<'a>(
        inputs: &Inputs<'a>,
        reviews: &'a Reviews<'a>,
        id: ItemId,
        report: &ItemReport,
    ) -> (Self, Vec<&'a Entry>) {
        let &Inputs { library, graph, evidence, .. } = inputs;
        let (item, audit) = (&library[id], evidence.audit(id));
        let pairings = audit.map(|audit| reviews.pairings(id, audit)).unwrap_or_default();
        let accepting = |pairing: &Pairing<'a>| match pairing.review {
            Review::Accepted(_) => pairing.entries.clone(),
            _ => Vec::new(),
        };
        let part = |label: &str, status, rests_on: &[String], texts: Vec<&Text>| {
            let pairing = pairings.iter().find(|pairing| pairing.part == label);
            let review = pairing.map_or(Review::Missing, |pairing| pairing.review);
            let markdown: Vec<_> = texts.iter().map(|text| text.markdown.trim()).collect();
            Part {
                label: label.to_owned(),
                status,
                markdown: markdown.join("\n\n"),
                prose: Prose::of(library, &texts, []),
                lean: pairing.map(|pairing| Lean::of(pairing.claim, label == STATEMENT)),
                rests_on: rests_on.to_vec(),
                reviewers: pairing.into_iter().flat_map(accepting).map(|e| e.by.clone()).collect(),
                has_entry: !matches!(review, Review::Missing)
                    || reviews.entries(id).iter().any(|entry| entry.part == label),
                drift: match (pairing, review) {
                    (Some(pairing), Review::Stale(entry)) => (
                        !reviews.differs_only_in_lean(pairing, entry),
                        !reviews.has_lean(pairing, entry),
                    ),
                    _ => (false, false),
                },
            }
        };
        let parts = item.parts().zip(report.parts()).filter(|_| evidence.items.contains_key(&id));
        let claims = pairings.iter().map(|pairing| pairing.claim);
        let name = |&id: &ItemId| library[id].id.clone();
        let definitions: BTreeSet<_> =
            claims.flat_map(|claim| &claim.defined_by).map(name).collect();
        let unfinished = report.parts().flat_map(|part| &part.rests_on).chain(&report.rests_on);
        let statement = item.statement().into_iter().chain(&item.given).collect();
        let stamps = stamps(item);
        let sections: Vec<_> = item.sections.iter().map(|section| &section.body).collect();
        let citations = item.steps.iter().flat_map(|step| step.cites());
        let state = Self {
            id: item.id.clone(),
            title: item.title.clone(),
            complete: report.complete,
            denies: item.states_falsehood,
            deps: graph.deps(id).iter().map(name).chain(report.uses.iter().cloned()).collect(),
            beneath: unfinished.cloned().chain(definitions.iter().cloned()).collect(),
            definitions,
            statement: part(STATEMENT, report.status, &report.rests_on, statement),
            parts: parts
                .map(|((label, text), state)| {
                    part(&label.value, state.status, &state.rests_on, vec![text])
                })
                .collect(),
            text: (!stamps.is_empty()).then(|| Prose::of(library, &sections, citations)),
            stamps,
        };
        (state, pairings.iter().flat_map(accepting).collect())
    }
}

fn stamps(item: &Item) -> BTreeMap<String, String> {
    let recorded = &item.recorded;
    let whole = |stamp: &Stamp| format!("{:?}", [&stamp.by, &stamp.verdict, &stamp.date]);
    let stamps = [
        ("judge", recorded.judge.as_ref().map(whole)),
        ("audited", recorded.audited.clone()),
        ("verified", recorded.verified.as_ref().map(whole)),
    ];
    stamps.into_iter().filter_map(|(key, stamp)| Some((key.to_owned(), stamp?))).collect()
}

impl Prose {
    fn of<'a>(library: &Library, texts: &[&Text], more: impl IntoIterator<Item = &'a str>) -> Self {
        let words = texts.iter().map(|text| wording(&text.markdown));
        let links = texts.iter().flat_map(|text| &text.links);
        Self {
            wording: digest(words.chain(more.into_iter().map(str::to_owned))),
            links: links.map(|link| id_of(library, &link.value)).collect(),
        }
    }
}

impl Lean {
    fn of(claim: &Claim, is_statement: bool) -> Self {
        let mut lines = claim.context.clone();
        lines.push(format!("{}{}", if is_statement { "" } else { "⊢ " }, claim.shown));
        lines.extend(claim.definitions.iter().map(|shown| format!("where {shown}")));
        Self { fingerprint: claim.fingerprint.clone(), shown: lines.join("\n") }
    }
}
