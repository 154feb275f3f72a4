//! `accept`: which pairings may be accepted, and recording them in the lock.

use std::collections::BTreeSet;

use proofgraph_model::evidence::{ItemAudit, ItemEvidence};
use proofgraph_model::{Binding, Error, Item, ItemId, Library, Result, files};
use proofgraph_report::doubts::Doubts;
use proofgraph_report::lock::{Entry, LOCK_FILE, Lock, Reviewer, STATEMENT};
use proofgraph_report::review::{Pairing, Review, Reviews, Signoff, unshowable};

use crate::{Checked, Effort, Engine, doubts};

pub struct Request<'a> {
    pub signoff: Signoff<'a>,
    /// Accept again, as one group, only what an update of Lean or of a dependency has changed.
    pub only_updated: bool,
    /// Also review what only others have accepted.
    pub again: bool,
    /// Items with one label each, or `statement`. Of such an item nothing else is accepted.
    pub parts: &'a [(String, String)],
    /// Leave the lock as it is.
    pub dry_run: bool,
}

impl Request<'_> {
    /// Whether the pairing is accepted, and this reviewer could add to its reviews.
    fn is_new_to(&self, pairing: &Pairing) -> bool {
        let Signoff { by, reviewer, .. } = self.signoff;
        let is_theirs =
            |entry: &&Entry| entry.by == by && (reviewer.is_none() || entry.reviewer == reviewer);
        matches!(pairing.review, Review::Accepted(_))
            && !(self.only_updated || by.is_empty() || pairing.entries.iter().any(is_theirs))
    }
}

/// How the reviewer is shown the prose and the Lean, and asked about them.
pub trait Dialogue {
    /// Shows the pairings of an item that wait for a review, even those that will be refused.
    fn show(&mut self, item: &Item, pairings: &[Pairing]) -> Result<()>;

    /// Whether the prose and the Lean say the same, in an item or else in all that was shown.
    fn agrees(&mut self, item: Option<&Item>) -> Result<bool>;
}

#[derive(Debug, Default, PartialEq)]
pub struct Summary {
    pub items: usize,
    pub pairings: usize,
    /// How many pairings had their entries rewritten from lock format 1.
    pub upgraded: usize,
    /// How many pairings only others have accepted, and were not asked about.
    pub by_others: usize,
    /// The name of each item or part that cannot be accepted, with the reason.
    pub refusals: Vec<String>,
}

/// An item's pairings: those that are to be accepted, and the others.
struct Proposal<'a> {
    id: ItemId,
    new: Vec<Pairing<'a>>,
    rest: Vec<Pairing<'a>>,
    audit: &'a ItemAudit,
}

/// Checks the library, and then does as [`record`].
pub fn accept(
    engine: &Engine,
    request: &Request,
    reviewer: &mut dyn Dialogue,
) -> Result<Option<Summary>> {
    let session = engine.open()?;
    if session.library.binding() == Binding::Unbound {
        return Err(Error::new(format!("{} has no Lean", session.library.format.noun))
            .help("`proofgraph import` makes a library of it"));
    }
    record(engine, &session.check(Effort::default())?, request, reviewer)
}

/// Records what the reviewer agrees to. There is no result if they decline a group as a whole.
pub fn record(
    engine: &Engine,
    checked: &Checked,
    request: &Request,
    reviewer: &mut dyn Dialogue,
) -> Result<Option<Summary>> {
    let Checked { library, lock, evidence, .. } = checked;
    let reviews = Reviews::new(library, lock, evidence);
    let (proposals, refusals) = propose(engine, checked, &reviews, request);
    let changed: BTreeSet<_> =
        proposals.iter().filter(|p| !p.new.is_empty()).map(|p| p.id).collect();
    let doubts = doubts::find(checked, &reviews, &changed)?;
    let mut accepted = Summary { refusals, ..Summary::default() };
    let (mut updated, mut rewritten) = (Lock::default(), BTreeSet::new());
    for mut proposal in proposals {
        engine.progress.check_cancelled()?;
        let item = &library[proposal.id];
        if !proposal.new.is_empty() {
            reviewer.show(item, &proposal.new)?;
        }
        let withdraws = engine.names(library, proposal.id).then_some(request.signoff.by);
        accepted.by_others += proposal.rest.iter().filter(|it| request.is_new_to(it)).count();
        accepted.refusals.extend(proposal.refuse(item, &doubts, withdraws));
        let Proposal { id, new, rest, audit } = &proposal;
        if !new.is_empty() && !request.only_updated && !reviewer.agrees(Some(item))? {
            continue;
        }
        accepted.items += usize::from(!new.is_empty());
        accepted.pairings += new.len();
        let seconded = new.iter().filter(|it| matches!(it.review, Review::Accepted(_)));
        accepted.upgraded += (rest.iter().chain(seconded))
            .filter(|it| it.entries.iter().any(|entry| entry.is_format_1()))
            .count();
        let mut own = Lock::default();
        reviews.record(&mut own, (*id, audit), [new, rest], &request.signoff);
        updated.entries.extend(own.entries);
        rewritten.insert(*id);
    }
    let is_kept = |item| library.resolve(item).is_none_or(|id| !rewritten.contains(&id));
    updated.entries.extend(lock.entries.iter().filter(|entry| is_kept(&entry.item)).cloned());
    if accepted.pairings > 0 && request.only_updated && !reviewer.agrees(None)? {
        return Ok(None);
    }
    if !request.dry_run && updated.text() != lock.text() {
        files::write_within(&library.root, &library.root.join(LOCK_FILE), updated.text())?;
    }
    Ok(Some(accepted))
}

/// A proposal for each selected item that can be reviewed, and why each other one cannot.
fn propose<'a>(
    engine: &Engine,
    checked: &'a Checked,
    reviews: &'a Reviews,
    request: &Request,
) -> (Vec<Proposal<'a>>, Vec<String>) {
    let (only_updated, is_person) =
        (request.only_updated, request.signoff.reviewer == Some(Reviewer::Person));
    let Checked { library, evidence, only, .. } = checked;
    let pins = evidence.run.as_ref().map(|run| run.pins.clone()).unwrap_or_default();
    let mut refusals = Vec::new();
    let mut proposals = Vec::new();
    for (id, Item { id: name, .. }) in library.iter() {
        if only.as_ref().is_some_and(|only| !only.contains(&id)) {
            continue;
        }
        let pairings = evidence.audit(id).map(|audit| (reviews.pairings(id, audit), audit));
        match (pairings.filter(|found| !found.0.is_empty()), evidence.items.get(&id)) {
            (Some((pairings, audit)), _) => {
                if let Some(why) = unreadable(library, id, &pairings) {
                    refusals.push(format!("{name}: {why}; see `proofgraph check`"));
                    continue;
                }
                let asked =
                    request.parts.iter().filter(|part| library.resolve(&part.0) == Some(id));
                let asked: Vec<_> = asked.map(|part| &part.1).collect();
                let is_it =
                    |pairing: &Pairing, label: &str| pairing.part.eq_ignore_ascii_case(label);
                for label in
                    asked.iter().filter(|label| !pairings.iter().any(|it| is_it(it, label)))
                {
                    refusals
                        .push(format!("{name}#{label}: there is no such fact or step with Lean"));
                }
                let (new, rest) = pairings.into_iter().partition(|pairing| match pairing.review {
                    _ if pairing.claim.is_unreadable => false,
                    _ if !asked.is_empty() && !asked.iter().any(|label| is_it(pairing, label)) => {
                        false
                    }
                    Review::Accepted(_) => {
                        request.is_new_to(pairing)
                            && (request.again
                                || is_person && !pairing.is_accepted_by(Reviewer::Person))
                    }
                    Review::Stale(entry) if only_updated => {
                        reviews.differs_only_in_lean(pairing, entry)
                            && audit.sources.starts_with(&entry.sources)
                            && !pins.starts_with(&entry.pins)
                    }
                    Review::Rejected(_) | Review::Stale(_) | Review::Missing => !only_updated,
                });
                proposals.push(Proposal { id, new, rest, audit });
            }
            (None, Some(ItemEvidence::Failed(why) | ItemEvidence::Blocked(why, _))) => {
                refusals.push(format!("{name}: its Lean could not be checked: {why}"));
            }
            (None, _) if engine.names(library, id) => {
                refusals.push(format!("{name}: it has no Lean statement yet"));
            }
            (None, _) => {}
        }
    }
    (proposals, refusals)
}

impl Proposal<'_> {
    /// Takes out what cannot be accepted, and says why. A refused statement takes its steps along.
    /// `withdraws` is the reviewer, if they take back their own rejections.
    fn refuse(&mut self, item: &Item, doubts: &Doubts, withdraws: Option<&str>) -> Vec<String> {
        let mut refusals = Vec::new();
        let mut is_refused = false;
        for pairing in std::mem::take(&mut self.new) {
            let is_statement = pairing.part == STATEMENT;
            let label = pairing.part;
            let is_withdrawn = withdraws
                .is_some_and(|by| pairing.entries.iter().all(|it| it.accepts() || it.by == by));
            let why = match doubts.of(&pairing).iter().find(|it| !it.kind.can_be_answered()) {
                _ if !is_withdrawn && let Review::Rejected(entry) = pairing.review => {
                    Some(Reviews::rejection(entry))
                }
                _ if let Some(why) = &pairing.claim.unshowable => Some(unshowable(why)),
                doubt => doubt.map(|doubt| doubt.message.clone()),
            };
            is_refused |= is_statement && why.is_some();
            let place = if is_statement { item.id.clone() } else { format!("{}#{label}", item.id) };
            if why.is_some() || is_refused { &mut self.rest } else { &mut self.new }.push(pairing);
            refusals.extend(why.map(|why| format!("{place}: {why}")));
        }
        refusals
    }
}

/// Why an item's prose cannot be reviewed, if a file that holds some of it could not be read.
pub(crate) fn unreadable(library: &Library, id: ItemId, pairings: &[Pairing]) -> Option<String> {
    if library[id].markup.incomplete {
        return Some("its prose cannot be read".to_owned());
    }
    let mut linked = pairings.iter().flat_map(|pairing| &pairing.linked);
    let lost = linked.find(|linked| library[linked.id].markup.incomplete)?;
    Some(format!("it links {}, whose prose cannot be read", lost.name))
}
