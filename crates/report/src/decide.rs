//! Deciding statuses. For each claim the rows of the status table are tried in order.

use std::collections::{BTreeSet, HashMap};

use proofgraph_model::evidence::{Audit, Claim, Evidence, Fault, Form, ItemEvidence, Support};
use proofgraph_model::{Binding, ItemId, Kind, Library, fact_label, listed_up_to};

use crate::lock::STATEMENT;
use crate::review::{Drawn, Pairing, Review, Reviews, unshowable};
use crate::{Status, counted};

const MOST_IN_A_REASON: usize = 5;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    pub reason: Option<String>,
    /// The code of the diagnostic that this calls for, if no other diagnostic says as much.
    pub code: Option<&'static str>,
}

impl Verdict {
    fn plain(status: Status) -> Self {
        Self { status, reason: None, code: None }
    }

    fn new(status: Status, reason: impl Into<String>) -> Self {
        Self { status, reason: Some(reason.into()), code: None }
    }

    fn raising(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }
}

pub struct Decided {
    pub statement: Verdict,
    /// For each of [`Item::parts`].
    pub parts: Vec<Verdict>,
    pub witness: Option<Verdict>,
    /// Why a green item is not complete.
    pub shortfall: Option<String>,
}

pub struct Decider<'a> {
    library: &'a Library,
    evidence: &'a Evidence,
    reviews: &'a Reviews<'a>,
    pairings: HashMap<ItemId, Vec<Pairing<'a>>>,
}

fn listed(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    listed_up_to(MOST_IN_A_REASON, names)
}

/// The `failed` and `blocked` rows.
fn trouble(support: &Support) -> Option<Verdict> {
    match &support.fault {
        Some(fault @ (Fault::Axiom(_) | Fault::Rejected(..) | Fault::Disputed(..))) => {
            Some(Verdict::new(Status::Failed, fault.to_string()).raising(fault.code()))
        }
        _ if support.failed => Some(
            Verdict::new(Status::Failed, "Lean rejected part of its proof").raising("lean-error"),
        ),
        Some(fault @ Fault::Unaudited(_)) => Some(Verdict::new(Status::Blocked, fault.to_string())),
        None => None,
    }
}

/// The `open` and `conditional` rows.
fn unfinished(support: &Support) -> Option<Verdict> {
    if support.gap {
        return Some(Verdict::new(Status::Open, "its proof has a `sorry`"));
    }
    let beneath = listed(support.labels.iter().chain(&support.rests_on));
    (!support.is_finished())
        .then(|| Verdict::new(Status::Conditional, format!("it rests on {beneath}")))
}

impl<'a> Decider<'a> {
    pub fn new(library: &'a Library, evidence: &'a Evidence, reviews: &'a Reviews<'a>) -> Self {
        let audits = evidence.audits();
        let pairings = audits.map(|(id, audit)| (id, reviews.pairings(id, audit))).collect();
        Self { library, evidence, reviews, pairings }
    }

    pub fn pairing(&self, id: ItemId, part: &str) -> Option<&Pairing<'a>> {
        self.pairings.get(&id)?.iter().find(|pairing| pairing.part == part)
    }

    /// Says how many acceptances are in force with no record of something that their prose draws on.
    pub fn format_1_note(&self) -> Option<String> {
        let is_loose = |pairing: &&Pairing| {
            matches!(pairing.review, Review::Accepted(_))
                && pairing.entries.iter().all(|entry| entry.is_format_1())
                && (pairing.prose.reaches_out
                    || pairing.drawn.iter().any(|part| !part.is_reviewed)
                    || pairing.linked.iter().any(|linked| linked.is_shown))
        };
        let count = self.pairings.values().flatten().filter(is_loose).count();
        (count > 0).then(|| {
            format!(
                "For {} the lock is in format 1, which does not record the macros, facts, \
                 linked items and cited equations that the prose draws on. `proofgraph accept` \
                 records them as they are now.",
                counted(count, "pairing")
            )
        })
    }

    pub fn decide(&self, id: ItemId) -> Decided {
        let item = &self.library[id];
        let (statement, part) = match self.evidence.items.get(&id) {
            Some(ItemEvidence::Audited(audit)) => return self.audited(id, audit),
            Some(ItemEvidence::Unchecked) => {
                (Verdict::plain(Status::Unchecked), Verdict::plain(Status::Unchecked))
            }
            Some(ItemEvidence::Failed(why)) => (
                Verdict::new(Status::Failed, why),
                Verdict::new(Status::Blocked, "its module was not checked"),
            ),
            Some(ItemEvidence::Blocked(why, _)) => {
                (Verdict::new(Status::Blocked, why), Verdict::new(Status::Blocked, why))
            }
            None if item.kind == Kind::Remark && !item.unproved => {
                (Verdict::plain(Status::Prose), Verdict::plain(Status::Prose))
            }
            None => (Verdict::plain(Status::Unstated), Verdict::plain(Status::Unstated)),
        };
        Decided {
            statement,
            parts: vec![part; item.parts().count()],
            witness: None,
            shortfall: None,
        }
    }

    fn audited(&self, id: ItemId, audit: &Audit) -> Decided {
        let item = &self.library[id];
        let parts: Vec<_> =
            item.parts().map(|(label, _)| self.part(id, audit, &label.value)).collect();
        let witness = audit.witness.as_ref().map(|support| {
            trouble(support)
                .or_else(|| unfinished(support))
                .unwrap_or(Verdict::plain(Status::Verified))
        });
        let labelled = item.parts().map(|(label, _)| label.value.as_str()).zip(&parts);
        let failed: Vec<_> =
            labelled.filter(|(_, part)| part.status == Status::Failed).map(|part| part.0).collect();
        let statement = if !failed.is_empty() {
            Verdict::new(Status::Failed, format!("{} failed", listed(failed)))
        } else if let Some(why) =
            audit.failures.first().map(|found| &found.0.message).or(audit.rejection.as_ref())
        {
            Verdict::new(Status::Failed, why)
        } else if let Some(witness) =
            witness.clone().filter(|witness| witness.status == Status::Failed)
        {
            Verdict {
                reason: witness.reason.map(|why| format!("its witness fails: {why}")),
                ..witness
            }
        } else {
            self.statement(id, audit)
        };
        let shortfall = statement
            .status
            .is_green()
            .then(|| shortfall(self.library, id, audit, statement.status, &parts))
            .flatten();
        Decided { statement, parts, witness, shortfall }
    }

    fn statement(&self, id: ItemId, audit: &Audit) -> Verdict {
        let item = &self.library[id];
        let Some(claim) = &audit.statement else {
            let why = format!("nothing in its Lean file is tagged `@[item \"{}\"]`", item.id);
            return Verdict::new(Status::Unstated, why);
        };
        // A blueprint's "there is an isomorphism" is commonly the isomorphism itself.
        let only_defines = item.kind.defines()
            || matches!(item.kind, Kind::Example | Kind::Remark)
            || self.library.binding() == Binding::Declarations && audit.constructs;
        if claim.form != Form::Placeholder {
            if !audit.has_theorem && !only_defines {
                let why = "its Lean only defines something, and the prose claims a result";
                return Verdict::new(Status::Failed, why).raising("not-a-theorem");
            } else if item.states_falsehood && !audit.has_denial {
                let why = "the prose states something false, so the theorem has to be `¬ claim`";
                return Verdict::new(Status::Failed, why).raising("not-a-negation");
            }
        }
        let green = match (item.states_falsehood, item.kind.defines() || !audit.has_theorem) {
            (true, _) => Status::Refuted,
            (_, true) => Status::Defined,
            _ => Status::Verified,
        };
        match self.claim(id, STATEMENT, claim, green) {
            verdict if verdict.status == Status::Open && item.unproved => {
                Verdict::plain(Status::Assumed)
            }
            verdict => verdict,
        }
    }

    fn part(&self, id: ItemId, audit: &Audit, label: &str) -> Verdict {
        if let Some((failure, _)) = audit.failures.iter().find(|found| found.0.label == label) {
            return Verdict::new(Status::Failed, &failure.message);
        }
        match audit.parts.get(label) {
            None if audit.rejection.is_some() => {
                Verdict::new(Status::Blocked, "its item fails kernel replay")
            }
            None if !audit.failures.is_empty() && audit.written_labels.contains(label) => {
                Verdict::new(Status::Blocked, "the proof failed before Lean came to it")
            }
            None => Verdict::new(Status::Unstated, "the Lean proof does not have it"),
            Some(claim) if claim.uses_hypothesis && fact_label(label).is_some() => {
                let why = "a fact may use no hypothesis and no other label; one that is a hypothesis is a `given`";
                Verdict::new(Status::Failed, why).raising("step-failed")
            }
            Some(claim) => self.claim(
                id,
                label,
                claim,
                match claim.form {
                    Form::Defined => Status::Defined,
                    Form::Assumed => Status::Given,
                    Form::Placeholder | Form::Proved => Status::Verified,
                },
            ),
        }
    }

    /// The changed facts and steps that keep a pairing from being green. One that fails the check by
    /// its own review holds back nothing.
    fn awaited_parts<'p>(&self, pairing: &'p Pairing) -> Vec<&'p str> {
        let holds_back = |part: &&Drawn| {
            let review = self.pairing(pairing.item, &part.prose.part).map(|own| own.review);
            pairing.waits_for.parts.contains(&part.prose.part)
                && !matches!(review, Some(Review::Stale(_) | Review::Rejected(_)))
        };
        pairing.drawn.iter().filter(holds_back).map(|part| part.prose.part.as_str()).collect()
    }

    fn claim(&self, id: ItemId, part: &str, claim: &Claim, green: Status) -> Verdict {
        if let Some(verdict) = trouble(&claim.support) {
            return verdict;
        }
        let Some(pairing) = self.pairing(id, part) else { return Verdict::plain(Status::Unstated) };
        let definitions = |is_wanted: fn(Option<Review>) -> bool| -> BTreeSet<&str> {
            let review = |&id: &ItemId| self.pairing(id, STATEMENT).map(|pairing| pairing.review);
            let found = claim.defined_by.iter().filter(|id| is_wanted(review(id)));
            found.map(|&id| self.library[id].id.as_str()).collect()
        };
        let mut stale = definitions(|review| matches!(review, Some(Review::Stale(_))));
        let (defining, others): (Vec<_>, Vec<_>) = pairing
            .waits_for
            .items
            .iter()
            .map(|&id| &self.library[id])
            .partition(|it| it.kind.defines());
        stale.extend(defining.iter().map(|item| item.id.as_str()));
        let mut awaited = self.awaited_parts(pairing);
        awaited.extend(others.iter().map(|item| item.id.as_str()));
        let unreviewed = definitions(|review| !matches!(review, Some(Review::Accepted(_))));
        let stale_for = |why| Some(Verdict::new(Status::Stale, why).raising("stale"));
        let unaccepted = match (pairing.review, &claim.unshowable) {
            (Review::Missing, Some(why)) => Some(unshowable(why)),
            (Review::Missing, None) => Some(Status::Unreviewed.meaning().to_owned()),
            _ if unreviewed.is_empty() => None,
            _ => Some(format!("nobody has accepted the definition {}", listed(unreviewed))),
        };
        let objection = match pairing.review {
            Review::Stale(entry) if stale.is_empty() || !entry.is_format_1() => {
                stale_for(self.reviews.change(pairing, entry))
            }
            Review::Accepted(_) | Review::Stale(_) if !stale.is_empty() => stale_for(format!(
                "the definition {} under it has to be accepted again",
                listed(stale)
            )),
            Review::Accepted(_) if !awaited.is_empty() => stale_for(format!(
                "it draws on {}, whose new words have to be accepted",
                listed(awaited)
            )),
            Review::Rejected(entry) => {
                Some(Verdict::new(Status::Rejected, Reviews::rejection(entry)).raising("rejected"))
            }
            _ => None,
        };
        objection
            .or_else(|| unfinished(&claim.support))
            .or_else(|| unaccepted.map(|why| Verdict::new(Status::Unreviewed, why)))
            .unwrap_or(Verdict::plain(green))
    }
}

/// What keeps an item whose statement is green from being complete.
fn shortfall(
    library: &Library,
    id: ItemId,
    audit: &Audit,
    status: Status,
    parts: &[Verdict],
) -> Option<String> {
    let item = &library[id];
    if status == Status::Defined && item.kind.is_result() {
        return Some("its Lean only defines something, and proves nothing".to_owned());
    }
    // A named declaration cannot have steps. The banner says that the proof is unchecked.
    if item.has_plain_proof() && library.binding() != Binding::Declarations {
        return Some(
            "its written proof has no numbered steps, so Lean cannot follow it".to_owned(),
        );
    }
    let steps = item.steps.iter().zip(&parts[item.facts.len()..]);
    let lacking: Vec<_> = steps
        .filter(|(_, part)| !part.status.is_green())
        .map(|(step, _)| &step.label.value)
        .collect();
    if !lacking.is_empty() {
        return Some(format!("its written proof is not checked at {}", listed(lacking)));
    }
    if let Some(label) =
        audit.parts.keys().find(|label| item.parts().all(|part| part.0.value != **label))
    {
        return Some(format!("its Lean has a step {label} that the prose lacks"));
    }
    let last = &item.steps.last()?.label.value;
    let has_step =
        |labels: &BTreeSet<String>| labels.iter().any(|label| fact_label(label).is_none());
    let follows = audit.conclusions.iter().any(|labels| labels.contains(last))
        && audit.conclusions.iter().all(has_step);
    (!follows).then(|| format!("its conclusion does not come from its last step, {last}"))
}
