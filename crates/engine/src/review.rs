//! `review` and `reject`: listing what waits for a reviewer, and recording that a pairing is wrong.

use proofgraph_model::evidence::ItemEvidence;
use proofgraph_model::{Error, Library, Result, files};
use proofgraph_report::lock::{Entry, LOCK_FILE, STATEMENT};
use proofgraph_report::queue::{Group, queue};
use proofgraph_report::review::{Pairing, Review, Reviews, Signoff};

use crate::accept::unreadable;
use crate::{Checked, Effort, Engine, doubts, selection};

/// Checks the library, and gives `show` what waits in it. The result comes with a note on each item
/// whose Lean could not be checked, and so could not be listed.
pub fn waiting<T>(
    engine: &Engine,
    show: impl FnOnce(&Library, &[Group]) -> T,
) -> Result<(T, Vec<String>)> {
    let checked = engine.check(Effort::default())?;
    let Checked { library, lock, evidence, only, .. } = &checked;
    let (inputs, reviews) = (checked.inputs(), Reviews::new(library, lock, evidence));
    let waits = |it: &Pairing| !matches!(it.review, Review::Accepted(_));
    let items = evidence.audits().filter(|&(id, audit)| {
        only.as_ref().is_none_or(|only| only.contains(&id))
            && reviews.pairings(id, audit).iter().any(waits)
    });
    let doubts = doubts::find(&checked, &reviews, &items.map(|it| it.0).collect())?;
    let lost = evidence.items.iter().filter_map(|(id, found)| match found {
        _ if only.as_ref().is_some_and(|only| !only.contains(id)) => None,
        ItemEvidence::Failed(_) | ItemEvidence::Blocked(..) => Some(format!(
            "{} is not listed, because its Lean could not be checked",
            library[*id].id
        )),
        _ => None,
    });
    Ok((show(library, &queue(&inputs, &reviews, &doubts)), lost.collect()))
}

/// Checks the item that `ID` or `ID#STEP` names, and then does as [`record_rejection`].
pub fn reject(engine: &Engine, name: &str, signoff: &Signoff, why: &str) -> Result<String> {
    let mut session = engine.open()?;
    session.only = Some([selection::find(&session.library, name)?.0].into());
    record_rejection(&session.check(Effort::default())?, name, signoff, why)
}

/// Rejects a pairing as it now stands, in place of any earlier rejection of it by the same reviewer.
/// It gives the pairing's name.
pub fn record_rejection(
    checked: &Checked,
    name: &str,
    signoff: &Signoff,
    why: &str,
) -> Result<String> {
    let Checked { library, lock, evidence, .. } = checked;
    let (id, at) = selection::find(library, name)?;
    let part = at.and_then(|at| library[id].parts().nth(at)).map_or(STATEMENT, |it| &it.0.value);
    let reviews = Reviews::new(library, lock, evidence);
    let audit = evidence.audit(id);
    let pairings = audit.map(|audit| reviews.pairings(id, audit)).unwrap_or_default();
    let Some((audit, pairing)) = audit.zip(pairings.iter().find(|it| it.part == part)) else {
        let message = format!("{name} has no Lean that was checked, so there is nothing to reject");
        return Err(Error::new(message).help(format!("`proofgraph why {name}` says why")));
    };
    if let Some(why) = unreadable(library, id, &pairings) {
        return Err(
            Error::new(format!("cannot reject {name}: {why}")).help("see `proofgraph check`")
        );
    }
    // The acceptances are brought up to date first. One that recorded less than the rejection does
    // could otherwise outlast it.
    let mut updated = lock.clone();
    reviews.record(&mut updated, (id, audit), [&[], &pairings], signoff);
    let rejection = reviews.rejecting(pairing, audit, signoff, why);
    let key = |it: &Entry| {
        (
            it.item.clone(),
            it.part.clone(),
            it.verdict,
            it.by.clone(),
            it.prose.clone(),
            it.lean.clone(),
        )
    };
    updated.entries.retain(|it| key(it) != key(&rejection));
    updated.entries.push(rejection);
    files::write_within(&library.root, &library.root.join(LOCK_FILE), updated.text())?;
    Ok(pairing.name(library))
}
