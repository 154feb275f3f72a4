//! Which item, fact and step of the base became which of the change.

use std::collections::{BTreeMap, HashMap, HashSet};

use proofgraph_model::{Library, Likeness, Location, pair_off};

use super::snapshot::{ClaimState, ItemState, LockKey, Snapshot, Wording, id_of};
use crate::Report;
use crate::lock::STATEMENT;

/// One thing at the base and in the change. At least one side is there.
pub type Pair<'a, T> = (Option<&'a T>, Option<&'a T>);

pub struct Matching<'a> {
    pub base: &'a Snapshot,
    pub head: &'a Snapshot,
    pub library: &'a Library,
    pub report: &'a Report,
    pub is_narrowed: bool,
    /// Each item by its present id, or by its last one if it was deleted.
    pub items: BTreeMap<&'a str, Pair<'a, ItemState>>,
    renamed: HashMap<&'a str, &'a str>,
}

impl<'a> Matching<'a> {
    pub fn new(
        base: &'a Snapshot,
        head: &'a Snapshot,
        library: &'a Library,
        report: &'a Report,
        is_narrowed: bool,
    ) -> Self {
        // An alias renames an item only to a new id, and only one item to each. Otherwise a
        // deletion could hide behind an alias on some other verified item.
        let mut taken: HashSet<&str> = base.items.iter().map(|item| item.id.as_str()).collect();
        let mut renamed = HashMap::new();
        for item in &base.items {
            let heir = library.resolve(&item.id).map(|id| library[id].id.as_str());
            if let Some(heir) = heir.filter(|&heir| taken.insert(heir)) {
                renamed.insert(item.id.as_str(), heir);
            }
        }
        let mut items: BTreeMap<_, Pair<_>> =
            head.items.iter().map(|item| (item.id.as_str(), (None, Some(item)))).collect();
        for item in &base.items {
            let id = renamed.get(item.id.as_str()).copied().unwrap_or(&item.id);
            if !is_narrowed || items.contains_key(id) {
                items.entry(id).or_default().0 = Some(item);
            }
        }
        Self { base, head, library, report, is_narrowed, items, renamed }
    }

    /// What a name of the base is called now.
    pub fn now<'b>(&'b self, name: &'b str) -> &'b str {
        self.renamed.get(name).copied().unwrap_or(name)
    }

    /// The id that a name leads to in the change.
    pub fn resolve(&self, name: &str) -> String {
        id_of(self.library, name)
    }

    /// An entry of the base, in present names.
    pub fn key_now(&self, key: &LockKey) -> LockKey {
        let links = key.links.iter().map(|link| self.now(link).to_owned()).collect();
        LockKey { item: self.now(&key.item).to_owned(), links, ..key.clone() }
    }

    /// Whether the change touches Lean of an item of the base that may have acted otherwise there.
    pub fn alters_unsure(&self, id: &str) -> bool {
        let unsure = self.base.unsure.get(id);
        unsure.is_some() && unsure != self.head.unsure.get(self.now(id))
    }

    /// Whether two forms of a statement, fact or step differ in their prose.
    pub fn prose_differs(&self, old: &ClaimState, new: &ClaimState) -> bool {
        match (&old.pairing, &new.pairing) {
            (Some(old), Some(new)) => !self.says_the_same(&old.prose, &new.prose),
            _ => !self.says_the_same(&old.prose, &new.prose),
        }
    }

    pub fn says_the_same(&self, old: &Wording, new: &Wording) -> bool {
        old.wording == new.wording && old.links.iter().map(|link| self.now(link)).eq(&new.links)
    }

    /// Facts and steps are matched by content, so that renumbering them changes nothing. Those of
    /// the change come first, in their order.
    pub fn parts(&self, (old, new): Pair<'a, ItemState>) -> Vec<Pair<'a, ClaimState>> {
        let [mut old, new] =
            [old, new].map(|item| Vec::from_iter(item.into_iter().flat_map(|it| &it.parts)));
        let prose = |a: &&ClaimState, b: &&ClaimState| a.prose.wording == b.prose.wording;
        let lean = |a: &&ClaimState, b: &&ClaimState| {
            a.pairing.is_some() && a.fingerprint() == b.fingerprint()
        };
        let likenesses: [Likeness<&ClaimState, &ClaimState>; 6] = [
            &|a, b| prose(a, b) && lean(a, b) && a.label == b.label,
            &|a, b| prose(a, b) && lean(a, b),
            &|a, b| prose(a, b) && a.label == b.label,
            &prose,
            &lean,
            &|a, b| a.label == b.label,
        ];
        let kept = pair_off(&new, &mut old, &likenesses).into_iter().zip(new.into_iter().map(Some));
        kept.chain(old.into_iter().map(|part| (Some(part), None))).collect()
    }

    /// The statement, and then [`Self::parts`].
    pub fn claims(&self, pair: Pair<'a, ItemState>) -> Vec<Pair<'a, ClaimState>> {
        let statement = (pair.0.map(|item| &item.statement), pair.1.map(|item| &item.statement));
        [statement].into_iter().chain(self.parts(pair)).collect()
    }

    /// Where a statement, fact or step stands now, and why it is not green.
    pub fn lookup(&self, id: &str, label: &str) -> Option<(&'a Location, Option<&'a String>)> {
        let item = self.report.item(id)?;
        if label == STATEMENT {
            return Some((&item.location, item.reason.as_ref()));
        }
        let part = item.parts().find(|part| part.label == label)?;
        Some((&part.location, part.reason.as_ref()))
    }
}
