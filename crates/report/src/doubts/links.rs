//! Definitions that a statement's prose links and its Lean does not use, and the other way round.

use proofgraph_model::evidence::{Evidence, Form};
use proofgraph_model::{ItemId, Library};
use regex::regex;

use super::kind::{Doubt, DoubtKind};
use super::subject::Subject;

pub fn one_sided(library: &Library, evidence: &Evidence, subject: &Subject) -> Option<Doubt> {
    let pairing = Some(subject.pairing).filter(|_| subject.is_statement() && !subject.defines())?;
    let is_definition = |id: &ItemId| *id != pairing.item && library[*id].kind.defines();
    let links = subject.item.statement().into_iter().flat_map(|text| &text.links);
    let linked = links.filter_map(|link| library.resolve(&link.value)).filter(is_definition);
    let linked = Vec::from_iter(linked);
    let doubt = |message| Some(DoubtKind::LinkedDefinition.because(message));

    // A definition that only names pinned constants leaves no trace in the Lean of its users.
    let is_traceable = |id: ItemId| {
        evidence.audit(id).is_some_and(|audit| {
            audit.declares
                && audit.statement.as_ref().is_some_and(|it| it.form != Form::Placeholder)
        })
    };
    let is_unused = |id: &&ItemId| !pairing.claim.defined_by.contains(id) && is_traceable(**id);
    if let Some(&id) = linked.iter().find(is_unused) {
        let name = &library[id].id;
        return doubt(format!(
            "the prose links the definition `{name}`, which the Lean does not use"
        ));
    }

    // Prose that links no definition may be of a kind that never does.
    let is_beneath = |id: ItemId| {
        let mut claims = linked.iter().filter_map(|&it| evidence.audit(it)?.statement.as_ref());
        pairing.linked.iter().any(|it| it.id == id) || claims.any(|it| it.defined_by.contains(&id))
    };
    let text = subject.prose.text.to_lowercase();
    let is_spoken_of = |id: ItemId| {
        let title = library[id].title.to_lowercase();
        let mut stems = regex!(r"\b[a-z]{3,5}").find_iter(&title).map(|stem| stem.as_str());
        stems.any(|stem| !["the", "and", "for"].contains(&stem) && text.contains(stem))
    };
    let mut used = pairing.claim.refers_to.iter().copied().filter(is_definition);
    let id = used.find(|&id| !linked.is_empty() && !is_beneath(id) && !is_spoken_of(id))?;
    let name = &library[id].id;
    doubt(format!("the Lean uses the definition `{name}`, which the prose neither links nor names"))
}
