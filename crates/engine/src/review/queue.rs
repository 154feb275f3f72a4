//! Finding what a reviewer is asked about.

use proofgraph_model::evidence::ItemEvidence;
use proofgraph_model::{Code, RequiredReviews, Result};
use proofgraph_report::queue::{Group, queue};
use proofgraph_report::review::{Reviews, Signoff};

use crate::{Checked, Effort, Engine, doubts};

/// Who reviews, and whether they also want what only others have accepted.
#[derive(Clone, Copy, Default)]
pub struct Asked<'a> {
    pub signoff: Signoff<'a>,
    pub again: bool,
}

/// Checks the library, and gives `show` what waits in it. The result comes with a note on each item
/// whose Lean could not be checked, and so could not be listed, and on further reviews that are required.
pub fn waiting<T>(
    engine: &Engine,
    Asked { signoff, again }: Asked,
    show: impl FnOnce(&Checked, &[Group]) -> T,
) -> Result<(T, Vec<String>)> {
    let checked = engine.check(Effort::default())?;
    let Checked { library, lock, evidence, only, .. } = &checked;
    let reviews = Reviews::new(library, lock, evidence);
    let is_wanted = |id| only.as_ref().is_none_or(|only| only.contains(&id));
    let audits = evidence.audits().filter(|&(id, _)| is_wanted(id));
    let pairings = audits.flat_map(|(id, audit)| reviews.pairings(id, audit));
    let pairings: Vec<_> = pairings.filter(|pairing| signoff.is_asked(pairing, again)).collect();
    let doubts = doubts::find(&checked, &reviews, &pairings.iter().map(|it| it.item).collect())?;
    let lost = evidence.items.iter().filter(|&(&id, found)| {
        is_wanted(id) && matches!(found, ItemEvidence::Failed(_) | ItemEvidence::Blocked(..))
    });
    let notes = lost.map(|(&id, _)| {
        format!("{} is not listed, because its Lean could not be checked", library[id].id)
    });
    let unmet = checked.report.diagnostics.iter().filter(|it| it.code == Code::REQUIRE_UNMET);
    let wants_more =
        pairings.is_empty() && library.config.require_reviews != RequiredReviews::default();
    let unmet = unmet.filter(|_| wants_more).take(1);
    let notes = notes.chain(
        unmet.map(|it| format!("{}: {}", it.message, it.help.as_deref().unwrap_or("see `check`"))),
    );
    Ok((show(&checked, &queue(&checked.inputs(), &reviews, pairings, &doubts)), notes.collect()))
}
