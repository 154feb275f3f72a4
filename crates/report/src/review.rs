//! Pairings of prose and Lean, and what the lock says of each.

use std::collections::HashMap;

use proofgraph_lean::{Audit, Claim, Form, digest};
use proofgraph_model::{Item, ItemId, Library, Text, proof_wording, wording};

use crate::lock::{Entry, Lock, STATEMENT};

/// A statement, fact or step that has both prose and Lean.
pub struct Pairing<'a> {
    /// [`STATEMENT`], or a label.
    pub part: &'a str,
    pub prose: Vec<&'a Text>,
    pub claim: &'a Claim,
    pub review: Review<'a>,
    fingerprint: String,
    links: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Review<'a> {
    Accepted(&'a Entry),
    /// The entry was for an earlier form of it.
    Stale(&'a Entry),
    Missing,
}

/// The fingerprint of the prose of a fact or step.
pub fn part_fingerprint(markdown: &str) -> String {
    digest(["part", &proof_wording(markdown)])
}

impl<'a> Pairing<'a> {
    fn new(part: &'a str, fingerprint: String, prose: Vec<&'a Text>, claim: &'a Claim) -> Self {
        let links =
            prose.iter().flat_map(|text| &text.links).map(|link| link.value.clone()).collect();
        Self { part, prose, claim, review: Review::Missing, fingerprint, links }
    }

    pub fn has_prose_of(&self, entry: &Entry, library: &Library) -> bool {
        let is_same = |(a, b): (&String, &String)| {
            a == b || library.resolve(a).is_some_and(|id| library.resolve(b) == Some(id))
        };
        self.fingerprint == entry.prose
            && self.links.len() == entry.links.len()
            && self.links.iter().zip(&entry.links).all(is_same)
    }

    /// The Lean in one piece: what is in scope, and then the claim.
    pub fn says(&self) -> String {
        let shown = self.claim.shown.replace("\n  ", " ");
        match &self.claim.context[..] {
            [] => shown,
            context => format!("{} ⊢ {shown}", context.join(", ")),
        }
    }

    pub fn entry(&self, item: &Item, by: &str, date: &str, sources: &str, pins: &str) -> Entry {
        Entry {
            item: item.id.clone(),
            part: self.part.to_owned(),
            by: by.to_owned(),
            date: date.to_owned(),
            prose: self.fingerprint.clone(),
            links: self.links.clone(),
            lean: self.claim.format_1.fingerprint.clone(),
            sources: sources[..12].to_owned(),
            pins: pins[..12].to_owned(),
            says: self.says(),
        }
    }
}

/// The lock's entries by item, following aliases.
pub struct Reviews<'a> {
    library: &'a Library,
    entries: HashMap<ItemId, Vec<&'a Entry>>,
}

impl<'a> Reviews<'a> {
    pub fn new(library: &'a Library, lock: &'a Lock) -> Self {
        let mut entries: HashMap<_, Vec<_>> = HashMap::new();
        for entry in &lock.entries {
            library
                .resolve(&entry.item)
                .into_iter()
                .for_each(|id| entries.entry(id).or_default().push(entry));
        }
        Self { library, entries }
    }

    pub fn entries(&self, id: ItemId) -> &[&'a Entry] {
        self.entries.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The item's pairings, the statement first.
    pub fn pairings(&self, id: ItemId, audit: &'a Audit) -> Vec<Pairing<'a>> {
        let item = &self.library[id];
        let role = match (item.states_falsehood, item.kind.defines()) {
            (true, _) => "false",
            (_, true) => "definition",
            _ => "true",
        };
        let prose: Vec<_> = item.statement().into_iter().chain(&item.given).collect();
        let words = prose.iter().map(|text| wording(&text.markdown));
        let fingerprint = digest([role.to_owned()].into_iter().chain(words));
        let statement = audit
            .statement
            .as_ref()
            .map(|claim| Pairing::new(STATEMENT, fingerprint, prose, claim));
        let parts = item.parts().filter_map(|(label, text)| {
            let claim = audit.parts.get(&label.value)?;
            Some(Pairing::new(&label.value, part_fingerprint(&text.markdown), vec![text], claim))
        });
        let mut pairings: Vec<_> = statement.into_iter().chain(parts).collect();
        pairings.retain(|pairing| pairing.claim.form != Form::Placeholder);

        let mut unused = self.entries(id).to_vec();
        for pairing in &mut pairings {
            let matches = |entry: &Entry| {
                entry.lean == pairing.claim.format_1.fingerprint
                    && pairing.has_prose_of(entry, self.library)
            };
            unused.retain(|entry| !matches(entry));
            let found = self.entries(id).iter().filter(|entry| matches(entry));
            if let Some(entry) = found.min_by_key(|entry| entry.part != pairing.part) {
                pairing.review = Review::Accepted(entry);
            }
        }
        // An entry that nothing matches any more belongs to what is most like it.
        let likenesses: [fn(&Pairing, &Entry) -> bool; 3] = [
            |pairing, entry| entry.prose == pairing.fingerprint,
            |pairing, entry| entry.lean == pairing.claim.format_1.fingerprint,
            |pairing, entry| entry.part == pairing.part,
        ];
        for is_like in likenesses {
            for pairing in
                pairings.iter_mut().filter(|pairing| matches!(pairing.review, Review::Missing))
            {
                if let Some(at) = unused.iter().position(|entry| is_like(pairing, entry)) {
                    pairing.review = Review::Stale(unused.remove(at));
                }
            }
        }
        pairings
    }

    /// What changed since a stale pairing was accepted.
    pub fn change(&self, pairing: &Pairing, entry: &Entry) -> String {
        let Entry { by, date, says: old, .. } = entry;
        let (since, new) = (format!("since {by} accepted it on {date}"), pairing.says());
        let what = match (
            pairing.has_prose_of(entry, self.library),
            entry.lean == pairing.claim.format_1.fingerprint,
        ) {
            (_, true) => return format!("its prose changed {since}"),
            (true, false) if *old == new => {
                return format!(
                    "a definition, instance or implicit argument in it changed {since}"
                );
            }
            (true, false) => "its Lean",
            (false, false) => "its prose and its Lean",
        };
        format!("{what} changed {since}\nwas: {old}\nnow: {new}")
    }
}
