//! What a reviewer had before them. Files can change while they read, so a verdict that comes later
//! is recorded only if the pairing has nothing that they did not see.

use std::collections::BTreeSet;

use proofgraph_model::{Digest, digest};
use serde::{Deserialize, Serialize};

use super::pairing::Pairing;
use super::reviews::Reviews;
use crate::doubts::Doubt;

/// A hash of each thing that bears on a verdict. It is a set because a pairing can come to need less:
/// a definition that has been accepted meanwhile is no longer part of its users' reviews.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Seen(BTreeSet<Digest>);

impl Seen {
    pub fn covers(&self, now: &Seen) -> bool {
        self.0.is_superset(&now.0)
    }
}

impl Reviews<'_> {
    pub fn seen(&self, pairing: &Pairing, doubts: &[Doubt]) -> Seen {
        let &Pairing { item, prose, claim, .. } = pairing;
        let owners = claim.refers_to.iter().map(|&id| self.library[id].id.as_str());
        let mut seen = BTreeSet::from([
            self.hash(item, &[prose]),
            digest([claim.fingerprint.as_str()].into_iter().chain(owners)),
        ]);
        seen.extend(self.names(item, &prose.cites));
        seen.extend(
            self.neighbours(item, pairing.part)
                .iter()
                .zip(["after", "before"])
                .filter_map(|(name, side)| Some(digest([side, name.as_ref()?.as_str()]))),
        );
        let drawn = pairing.drawn.iter().map(|it| (self.hash(item, &[it.prose]), !it.is_reviewed));
        let linked = pairing.linked.iter().map(|it| (self.hash(it.id, &it.texts()), it.is_shown));
        for (hash, is_shown) in drawn.chain(linked) {
            seen.extend(is_shown.then(|| digest(["shown", hash.as_str()])));
            seen.insert(hash);
        }
        seen.extend(pairing.rejections().map(|entry| digest([Self::rejection(entry)])));
        seen.extend(doubts.iter().map(|doubt| digest([doubt.kind.code(), &doubt.message])));
        Seen(seen)
    }
}
