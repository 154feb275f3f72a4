//! What the importers of a declaration can rely on.

use proofgraph_kernel::{ConstId, Hint, Kind, Node, Term};
use proofgraph_olean::Name;

use crate::declaration::Declaration;
use crate::error::{MALFORMED, Result};
use crate::lines::{is_own, name_text};
use crate::summary::{InstanceType, Signature};
use crate::view::ModuleView;
use crate::walk::{Walk, telescope, unapplied};
use crate::{format_1, meaning};

pub fn signature(view: &ModuleView, declaration: &Declaration) -> Result<Signature> {
    let Declaration { id, name, members: stored, .. } = declaration;
    let read = |member| Ok((member, view.library.written(member, !view.is_theorem(member))?));
    let members = meaning::defining_members(view.library, *id).into_iter().map(read);
    let members = members.collect::<Result<Vec<_>>>()?;
    let universes = match stored[..] {
        [first, _, ..] => view.library.written(first, false)?.universes,
        _ => members.first().ok_or(MALFORMED)?.1.universes.clone(),
    };
    let mut walk = Walk::new(view.library);
    let text = meaning::of_declaration(&mut walk, &view.known, &members)?;
    let old = format_1::of_declaration(&mut walk, &view.known, &universes, &members)?;
    let is_type = |&&member: &&ConstId| matches!(view.kind(member), Some(Kind::Inductive(_)));
    let is_definition = matches!(view.kind(*id), Some(Kind::Definition(_)));
    Ok(Signature {
        meaning: view.meaning(text, old)?,
        types: stored.iter().filter(is_type).map(|&ty| view.name(ty)).collect::<Result<_>>()?,
        instance: if is_definition { instance_type(view, &members[0].1.ty.0)? } else { None },
        is_auxiliary: is_definition && is_made_up(&name.without_private_prefix()),
    })
}

/// What a definition of this type could be an instance of.
fn instance_type(view: &ModuleView, ty: &Term) -> Result<Option<InstanceType>> {
    let (class, arguments) = unapplied(ty, telescope(ty, ty.root()).1);
    let heads = [class].into_iter().chain(arguments.iter().map(|&node| unapplied(ty, node).0));
    let (mut texts, mut about) = (Vec::new(), Vec::new());
    for head in heads {
        texts.push(match head {
            Some(&Node::Const(id, _)) => {
                let is_alias = matches!(view.kind(id), Some(Kind::Definition(Hint::Abbreviation)));
                if is_own(view.library, id) && !is_alias {
                    about.push(view.reference(id)?);
                }
                name_text(&view.library.name(id)?, meaning::quote)
            }
            Some(Node::Nat(number)) => number.to_string(),
            _ => "_".to_owned(),
        });
    }
    let is_structure = matches!(class, Some(&Node::Const(id, _))
        if matches!(view.kind(id), Some(Kind::Inductive(ty)) if ty.constructors.len() == 1));
    let is_possible = !arguments.is_empty() && (is_structure || !about.is_empty());
    Ok(is_possible.then(|| InstanceType { heads: texts.join(" "), about }))
}

/// Whether Lean made the name up, as its `Name.isInternalDetail` decides that. Fingerprints leave
/// such a name out, since it can change when something else is edited.
fn is_made_up(name: &Name) -> bool {
    let is_numbered = |last: &str| {
        let mut rests =
            ["eq_", "match_", "proof_", "omega_"].into_iter().flat_map(|p| last.strip_prefix(p));
        rests.any(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '_'))
    };
    name.0.iter().any(|part| part.text().is_none_or(|text| text.starts_with('_')))
        || name.last_text().is_some_and(is_numbered)
}
