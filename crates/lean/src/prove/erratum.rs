//! From a counterexample to an erratum: the denial of a fact or step, with its proof.

use proofgraph_model::Result;
use proofgraph_model::evidence::Hole;
use proofgraph_skeleton::{Filling, Place, fill, holes, sanitize_reply};

use crate::warm::{Counterexample, WarmLean};

/// The tactics that are tried on the claim once the values are put in.
const COMPUTING: [&str; 5] = ["decide", "decide +kernel", "norm_num", "simp", "grind"];

/// The erratum for the fact or step whose whole proof is the hole, if Lean can state and prove one.
pub fn erratum(
    lean: &mut WarmLean,
    text: &str,
    hole: &Hole,
    counterexample: &Counterexample,
    seconds: u64,
) -> Result<Option<Filling>> {
    let denial = counterexample.denial.as_deref().and_then(|denial| sanitize_reply(denial).ok());
    let Some(denial) = denial.filter(|_| hole.is_whole && hole.label.is_some()) else {
        return Ok(None);
    };
    let filling = |proof: &str| Filling {
        hole: hole.clone(),
        text: proof.to_owned(),
        place: Place::Erratum(denial.clone()),
        author: "counterexample".to_owned(),
    };
    let stated = fill(text, &[filling("sorry")]);
    let is_its = |found: &Hole| found.label == hole.label && found.anchor > hole.anchor;
    let own = Vec::from_iter(holes(&stated).into_iter().find(is_its));
    let goals = lean.goals_at(&stated, &own)?.concat();
    let argument = |(_, value): &(_, String)| match value.chars().all(char::is_alphanumeric) {
        true => format!(" {value}"),
        false => format!(" ({value})"),
    };
    let arguments: String = counterexample.values.iter().map(argument).collect();
    for tactic in COMPUTING {
        let proof = match &*arguments {
            "" => tactic.to_owned(),
            _ => format!("exact fun h => absurd (h{arguments}) (by {tactic})"),
        };
        if lean.attempt_all(&goals, &proof, seconds)?.is_ok_and(|it| it.proof.is_some()) {
            return Ok(Some(filling(&proof)));
        }
    }
    Ok(None)
}
