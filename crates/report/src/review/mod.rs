//! Pairings of prose and Lean, and what the lock says of each.

mod hashes;
mod linked;
mod matching;
mod parts;
mod record;
mod rewording;

use std::collections::HashMap;
use std::sync::OnceLock;

use proofgraph_model::evidence::{Claim, Evidence, Form, ItemAudit};
use proofgraph_model::{ItemId, Library};

pub use self::linked::Linked;
pub use self::parts::Drawn;
pub use self::record::Signature;
pub use self::rewording::Earlier;
use crate::lock::{Entry, Lock, STATEMENT};
use crate::prose::{self, Prose};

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
    pub parts: Vec<String>,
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

/// Why a claim that cannot be shown, for this reason, is not accepted.
pub fn unshowable(why: &str) -> String {
    format!("its Lean cannot be shown to a reviewer: {why}")
}

impl Pairing<'_> {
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

    /// All the prose that a reviewer is shown, as Markdown: its own, and that of the facts, steps
    /// and items that it draws on and that no other review answers for.
    pub fn shown_prose(&self) -> String {
        let shown = self.linked.iter().filter(|linked| linked.is_shown);
        let text = self.prose.text.clone() + &self.shown_parts(|_| false);
        shown.fold(text, |text, linked| text + "\n\n" + &linked.shown())
    }

    /// A paragraph for each fact and step that it answers for, but for those that are shown apart.
    pub fn shown_parts(&self, is_shown_apart: impl Fn(&str) -> bool) -> String {
        let parts =
            self.drawn.iter().filter(|it| !it.is_reviewed && !is_shown_apart(&it.prose.part));
        parts.map(|part| format!("\n\n{}", part.shown())).collect()
    }
}

/// The lock's entries by item, following aliases, and the prose that they are compared with.
pub struct Reviews<'a> {
    library: &'a Library,
    evidence: &'a Evidence,
    entries: HashMap<ItemId, Vec<&'a Entry>>,
    /// For each item. Only that of items with Lean, and of what they link, is ever worked out.
    prose: Vec<OnceLock<Vec<Prose>>>,
}

impl<'a> Reviews<'a> {
    pub fn new(library: &'a Library, lock: &'a Lock, evidence: &'a Evidence) -> Self {
        let mut entries: HashMap<_, Vec<_>> = HashMap::new();
        for entry in &lock.entries {
            if let Some(id) = library.resolve(&entry.item) {
                entries.entry(id).or_default().push(entry);
            }
        }
        for entries in entries.values_mut() {
            let replaced: Vec<_> = entries.iter().filter_map(|e| e.replaces.as_ref()).collect();
            entries.retain(|e| !(e.is_format_1() && replaced.contains(&&record::key(e))));
        }
        let prose = library.items().iter().map(|_| OnceLock::new()).collect();
        Self { library, evidence, entries, prose }
    }

    /// The entries of an item, but for those in format 1 that a later one has replaced.
    pub fn entries(&self, id: ItemId) -> &[&'a Entry] {
        self.entries.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The prose of the item's statement, and then that of each of its labels.
    pub fn prose(&self, id: ItemId) -> &[Prose] {
        let of_item = || prose::of_item(&self.library[id], self.library);
        self.prose[id.index()].get_or_init(of_item)
    }

    /// Whether the fact or step with this Markdown was reviewed under the label `old`.
    pub fn had_label(&self, id: ItemId, old: &str, markdown: &str) -> bool {
        let entries = self.entries(id).iter().filter(|entry| entry.part == old);
        if entries.clone().next().is_none() {
            return false;
        }
        let mut parts = self.library[id].parts().filter(|part| part.1.markdown == markdown);
        parts.any(|(label, _)| {
            let prose = self.prose_of(id, &label.value);
            entries
                .clone()
                .any(|entry| prose.is_some_and(|prose| matching::has_words(prose, entry)))
        })
    }

    fn prose_of(&self, id: ItemId, label: &str) -> Option<&Prose> {
        let labelled = &self.prose(id)[1..];
        labelled
            .binary_search_by(|prose| prose.part.as_str().cmp(label))
            .ok()
            .map(|at| &labelled[at])
    }

    /// The item's pairings, the statement first and the others in the order of the prose.
    pub fn pairings<'r>(&'r self, id: ItemId, audit: &'r ItemAudit) -> Vec<Pairing<'r>> {
        let statement = audit.statement.as_ref().map(|claim| (&self.prose(id)[0], claim));
        let mut seen = std::collections::HashSet::new();
        let labels = self.library[id].parts().map(|part| &part.0.value).filter(|l| seen.insert(*l));
        let parts = labels.filter_map(|label| {
            let claim = audit.parts.get(label)?;
            Some((self.prose_of(id, label)?, claim))
        });
        let stated = statement.into_iter().chain(parts).filter(|p| p.1.form != Form::Placeholder);
        let mut pairings: Vec<_> = stated
            .map(|(prose, claim)| (prose, claim, self.drawn(id, prose)))
            .map(|(prose, claim, drawn)| Pairing {
                item: id,
                part: &prose.part,
                prose,
                linked: self.linked(id, (prose, claim), &drawn, |_| false),
                drawn,
                claim,
                review: Review::Missing,
                entries: Vec::new(),
                waits_for: Awaited::default(),
            })
            .collect();
        self.review(id, &mut pairings);
        pairings.iter_mut().for_each(|pairing| self.show_changed_items(pairing));
        pairings
    }

    /// The id of the item that a name leads to, or else the name.
    fn id_of<'n>(&'n self, name: &'n str) -> &'n str {
        self.library.resolve(name).map_or(name, |id| &self.library[id].id)
    }
}
