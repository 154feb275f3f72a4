//! A pairing of prose and Lean, with all that its reviewer is shown.

use std::collections::BTreeSet;

use proofgraph_model::evidence::{Claim, Evidence, Form};
use proofgraph_model::{ItemId, Kind, Label, Library, fact_label};

use crate::difference::Difference;
use crate::lock::{Entry, Reviewer, STATEMENT};
use crate::prose::Prose;

/// A statement, fact or step that has both prose and Lean. Its fingerprints in the current format
/// are `prose.fingerprint` and `claim.fingerprint`, whatever the format of its entries.
pub struct Pairing<'a> {
    pub item: ItemId,
    /// [`STATEMENT`], or a label.
    pub part: &'a str,
    pub prose: &'a Prose,
    /// The facts and steps that the prose draws on.
    pub drawn: Vec<Drawn<'a>>,
    /// The items that the prose draws on, at any depth.
    pub linked: Vec<Linked<'a>>,
    pub claim: &'a Claim,
    pub review: Review<'a>,
    /// Every review of it that is in force, whatever its verdict.
    pub entries: Vec<&'a Entry>,
    pub waits_for: Awaited,
}

/// What a pairing draws on that changed since it was accepted, and that is reviewed with its own
/// Lean. The pairing needs no new review, but it is stale until those have had theirs.
#[derive(Default)]
pub struct Awaited {
    pub items: Vec<ItemId>,
    /// The labels of facts and steps.
    pub parts: Vec<Label>,
}

#[derive(Clone, Copy)]
pub enum Review<'a> {
    /// One of the acceptances in force. There is no rejection in force.
    Accepted(&'a Entry),
    /// A reviewer found that this Lean does not say what this prose says.
    Rejected(&'a Entry),
    /// The entry was for an earlier form of it, or did not cover all of it.
    Stale(&'a Entry),
    Missing,
}

#[derive(Clone, Copy)]
pub struct Drawn<'a> {
    pub prose: &'a Prose,
    /// The text leads to it by labels. Otherwise it is drawn on only for being among the facts.
    pub is_mentioned: bool,
    /// Its own review answers for it: it has Lean, and its present prose was accepted.
    pub is_reviewed: bool,
}

pub struct Linked<'a> {
    pub id: ItemId,
    pub name: &'a str,
    pub kind: Kind,
    /// The prose of the linked item's statement.
    pub prose: &'a Prose,
    /// All the facts and steps that its statement draws on.
    pub parts: Vec<Drawn<'a>>,
    /// It has Lean, and its present prose was accepted.
    pub is_reviewed: bool,
    /// Some words link it, and not only a blueprint's `\uses`.
    pub is_named: bool,
    /// It has Lean of its own, and the Lean of the pairing rests on that.
    pub is_in_lean: bool,
    /// The reviewer of the prose that draws on it has to read it.
    pub is_shown: bool,
}

/// Why a claim that cannot be shown, for this reason, is not accepted.
pub fn unshowable(why: &str) -> String {
    format!("its Lean cannot be shown to a reviewer: {why}")
}

impl Pairing<'_> {
    pub fn is_accepted_by(&self, reviewer: Reviewer) -> bool {
        self.entries.iter().any(|entry| entry.accepts() && entry.reviewer == Some(reviewer))
    }

    pub fn rejections(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().copied().filter(|entry| !entry.accepts())
    }

    /// How many reviewers of different names have accepted it.
    pub fn reviewers(&self) -> usize {
        let accepting = self.entries.iter().filter(|entry| entry.accepts());
        accepting.map(|entry| entry.by.to_lowercase()).collect::<BTreeSet<_>>().len()
    }

    /// `item` or `item#label`.
    pub fn name(&self, library: &Library) -> String {
        let id = &library[self.item].id;
        if self.part == STATEMENT { id.clone() } else { format!("{id}#{}", self.part) }
    }

    /// The Lean in one piece: what is in scope, and then the claim.
    pub fn says(&self) -> String {
        let shown = self.claim.shown.replace("\n  ", " ");
        match &self.claim.context[..] {
            [] => shown,
            context => format!("{} ⊢ {shown}", context.join(", ")),
        }
    }

    /// All the Lean that a reviewer is shown: what is in scope, the claim, and the definitions.
    pub fn shown_lean(&self) -> String {
        let turnstile = if self.part == STATEMENT { "" } else { "⊢ " };
        let mut lines = self.claim.context.clone();
        lines.push(format!("{turnstile}{}", self.claim.shown));
        lines.extend(self.claim.definitions.iter().map(|shown| format!("where {shown}")));
        lines.join("\n")
    }

    /// The Lean of the definitions under it that a statement's review answers for, by their items.
    pub fn lean_beneath(&self, evidence: &Evidence) -> Vec<(ItemId, String)> {
        let lean = |&id: &ItemId| {
            let Claim { shown, definitions, .. } = evidence.audit(id)?.statement.as_ref()?;
            Some((id, Vec::from_iter([shown].into_iter().chain(definitions).cloned()).join("\n")))
        };
        self.claim.defined_by.iter().filter_map(lean).collect()
    }

    /// Whether its Lean has to deny its prose: it is a false statement, or has an erratum.
    pub fn denies(&self, library: &Library) -> bool {
        self.claim.form == Form::Denied
            || self.part == STATEMENT && library[self.item].states_falsehood
    }

    /// How the words of a stale pairing differ from those that were accepted.
    pub fn prose_change(&self) -> Option<Difference> {
        let Review::Stale(old) = self.review else { return None };
        Difference::between(old.text.as_ref()?, &self.prose.text)
    }

    /// The same for its Lean.
    pub fn lean_change(&self) -> Option<Difference> {
        let Review::Stale(old) = self.review else { return None };
        Difference::between(&old.says, &self.says())
    }

    /// A paragraph for each fact and step that it answers for, but for those that are shown apart.
    pub fn shown_parts(&self, is_shown_apart: impl Fn(&str) -> bool) -> String {
        let parts =
            self.drawn.iter().filter(|it| !it.is_reviewed && !is_shown_apart(&it.prose.part));
        parts.map(|part| format!("\n\n{}", part.shown())).collect()
    }
}

impl Drawn<'_> {
    pub fn shown(&self) -> String {
        let Prose { part, text, .. } = self.prose;
        match fact_label(part) {
            Some(_) => format!("[{part}] {text}"),
            None => format!("Step {part}: {text}"),
        }
    }
}

impl Linked<'_> {
    pub fn shown(&self) -> String {
        let text = format!("The {} `{}` says:\n\n{}", self.kind.name(), self.name, self.prose.text);
        self.parts.iter().fold(text, |text, part| text + "\n\n" + &part.shown())
    }

    pub(super) fn texts(&self) -> Vec<&Prose> {
        texts(self.prose, &self.parts)
    }
}

/// The texts whose hash stands for an item: its statement, and all that this draws on.
pub(super) fn texts<'p>(statement: &'p Prose, parts: &[Drawn<'p>]) -> Vec<&'p Prose> {
    [statement].into_iter().chain(parts.iter().map(|part| part.prose)).collect()
}
