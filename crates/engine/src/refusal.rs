//! Why a pairing cannot be reviewed, or cannot be accepted.

use proofgraph_model::{ItemId, Library};
use proofgraph_report::queue::Waiting;
use proofgraph_report::review::{Pairing, Review, Reviews, unshowable};

/// Why an item's prose cannot be reviewed, if a file that holds some of it could not be read.
pub fn unreadable(library: &Library, id: ItemId, pairings: &[Pairing]) -> Option<String> {
    if library[id].markup.incomplete {
        return Some("its prose cannot be read".to_owned());
    }
    let mut linked = pairings.iter().flat_map(|pairing| &pairing.linked);
    let lost = linked.find(|linked| library[linked.id].markup.incomplete)?;
    Some(format!("it links {}, whose prose cannot be read", lost.name))
}

/// What no answer can overcome. `withdraws` is the reviewer, if they take back their own rejections.
pub fn refusal(
    Waiting { pairing, doubts, .. }: &Waiting,
    withdraws: Option<&str>,
) -> Option<String> {
    let is_withdrawn =
        withdraws.is_some_and(|by| pairing.entries.iter().all(|it| it.accepts() || it.by == by));
    match doubts.iter().find(|it| !it.kind.can_be_answered()) {
        _ if !is_withdrawn && let Review::Rejected(entry) = pairing.review => {
            Some(Reviews::rejection(entry))
        }
        _ if let Some(why) = &pairing.claim.unshowable => Some(unshowable(why)),
        doubt => doubt.map(|doubt| doubt.message.clone()),
    }
}
