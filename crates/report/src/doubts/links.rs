//! Definitions that a statement's prose links and its Lean does not use, and the other way round.

use proofgraph_model::evidence::{Evidence, Form};
use proofgraph_model::{ItemId, Library};

use super::kind::{Doubt, DoubtKind};
use super::subject::Subject;

pub fn one_sided(library: &Library, evidence: &Evidence, subject: &Subject) -> Option<Doubt> {
    let pairing = Some(subject.pairing).filter(|_| subject.is_statement())?;
    // A definition that only names pinned constants leaves no trace in the Lean of its users.
    let is_traceable = |id: ItemId| {
        let claim = evidence.audit(id).and_then(|audit| audit.statement.as_ref());
        let is_used = evidence
            .audits()
            .filter_map(|it| it.1.statement.as_ref())
            .any(|it| it.defined_by.contains(&id));
        library[id].kind.defines()
            && claim.is_some_and(|claim| {
                claim.form != Form::Placeholder && (is_used || !claim.definitions.is_empty())
            })
    };
    let links = subject.item.statement().into_iter().flat_map(|text| &text.links);
    let linked = Vec::from_iter(
        links.filter_map(|link| library.resolve(&link.value)).filter(|&id| id != pairing.item),
    );
    let unused =
        linked.iter().find(|&&id| !pairing.claim.defined_by.contains(&id) && is_traceable(id));
    if let Some(&id) = unused.filter(|_| !subject.defines()) {
        let message = format!(
            "the prose links the definition `{}`, which the Lean does not use",
            library[id].id
        );
        return Some(DoubtKind::LinkedDefinition.because(message));
    }
    None
}
