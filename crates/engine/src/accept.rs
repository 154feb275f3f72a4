//! `accept`: which pairings may be accepted, and recording them in the lock.

use std::collections::BTreeSet;

use proofgraph_lean::Vacuous;
use proofgraph_model::evidence::{ItemAudit, ItemEvidence};
use proofgraph_model::{Binding, Error, Item, ItemId, Library, Result, files};
use proofgraph_report::lock::{LOCK_FILE, Lock, STATEMENT};
use proofgraph_report::review::{Pairing, Review, Reviews, Signoff, unshowable};

use crate::{Checked, Effort, Engine};

pub struct Request<'a> {
    pub signoff: Signoff<'a>,
    /// Accept again, as one group, only what an update of Lean or of a dependency has changed.
    pub only_updated: bool,
    /// Leave the lock as it is.
    pub dry_run: bool,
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

/// Checks the library, and then does as [`review`].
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
    review(engine, &session.check(Effort::default())?, request, reviewer)
}

/// Records what the reviewer agrees to. There is no result if they decline a group as a whole.
pub fn review(
    engine: &Engine,
    checked: &Checked,
    request: &Request,
    reviewer: &mut dyn Dialogue,
) -> Result<Option<Summary>> {
    let Checked { library, lock, evidence, workspace, .. } = checked;
    let reviews = Reviews::new(library, lock, evidence);
    let (proposals, refusals) = propose(engine, checked, &reviews, request.only_updated);
    let changed: BTreeSet<_> =
        proposals.iter().filter(|p| !p.new.is_empty()).map(|p| p.id).collect();
    let vacuous = workspace.probe(library, &changed)?;
    let mut accepted = Summary { refusals, ..Summary::default() };
    let (mut updated, mut rewritten) = (Lock::default(), BTreeSet::new());
    for mut proposal in proposals {
        engine.progress.check_cancelled()?;
        let item = &library[proposal.id];
        if !proposal.new.is_empty() {
            reviewer.show(item, &proposal.new)?;
        }
        accepted.refusals.extend(proposal.withdraw(item, &vacuous));
        let Proposal { id, new, rest, audit } = &proposal;
        if !new.is_empty() && !request.only_updated && !reviewer.agrees(Some(item))? {
            continue;
        }
        accepted.items += usize::from(!new.is_empty());
        accepted.pairings += new.len();
        accepted.upgraded +=
            rest.iter().filter(|p| p.entries.iter().any(|e| e.is_format_1())).count();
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
    only_updated: bool,
) -> (Vec<Proposal<'a>>, Vec<String>) {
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
                let (new, rest) = pairings.into_iter().partition(|pairing| match pairing.review {
                    _ if pairing.claim.is_unreadable => false,
                    Review::Accepted(_) => false,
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
    fn withdraw(&mut self, item: &Item, vacuous: &[Vacuous]) -> Vec<String> {
        let mut refusals = Vec::new();
        let mut is_refused = false;
        for pairing in std::mem::take(&mut self.new) {
            let is_statement = pairing.part == STATEMENT;
            let label = if is_statement { "" } else { pairing.part };
            let is_own =
                |id: &str| id == item.id || item.aliases.iter().any(|alias| alias.value == id);
            let found = vacuous.iter().find(|found| is_own(&found.id) && found.label == label);
            let why = match found.filter(|_| is_statement || !may_be_absurd(item, label)) {
                _ if let Review::Rejected(entry) = pairing.review => {
                    Some(Reviews::rejection(entry))
                }
                _ if let Some(why) = &pairing.claim.unshowable => Some(unshowable(why)),
                _ if pairing.claim.is_trivial => {
                    Some("its Lean is a bare `True`, which says nothing".to_owned())
                }
                Some(found) => Some(format!(
                    "it is vacuous: `{}` derives `False` from what it assumes",
                    found.tactic
                )),
                None => None,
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
fn unreadable(library: &Library, id: ItemId, pairings: &[Pairing]) -> Option<String> {
    if library[id].markup.incomplete {
        return Some("its prose cannot be read".to_owned());
    }
    let mut linked = pairings.iter().flat_map(|pairing| &pairing.linked);
    let lost = linked.find(|linked| library[linked.id].markup.incomplete)?;
    Some(format!("it links {}, whose prose cannot be read", lost.name))
}

/// Whether the prose means this step to stand under assumptions that cannot hold: in a proof by
/// contradiction, in a refutation, or as the empty base of an induction.
fn may_be_absurd(item: &Item, label: &str) -> bool {
    item.states_falsehood
        || item.proof_strategy.as_ref().is_some_and(|strategy| strategy.value == "contradiction")
        || item.steps.iter().any(|step| {
            step.has_tag("assume-contra") || step.label.value == label && step.has_tag("base")
        })
}
