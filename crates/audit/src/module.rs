//! Summarising one module: its declarations, its tags, and the marks in its proofs.

use std::collections::{BTreeSet, HashSet};

use proofgraph_kernel::{ConstId, Error as KernelError, Kind};
use proofgraph_olean::{Component, Name, Written};

use crate::declaration::{Declaration, declarations, dispute};
use crate::error::{Error, Result};
use crate::lines::is_own;
use crate::mark_visitor::MarkVisitor;
use crate::signature::signature;
use crate::summary::{Block, ModuleSummary, Proof};
use crate::tag::tag;
use crate::view::ModuleView;
use crate::walk::Walk;

/// What the kernels say of one of the module's declarations.
#[derive(Default)]
pub struct Verdict {
    /// Why Lean's kernel did not accept it.
    pub rejected: Option<String>,
    /// Why ours did not, if Lean's did.
    pub disputed: Option<(KernelError, String)>,
}

/// `verdict` is asked about each declaration, which it is given with its members.
pub fn summarize_module(
    view: &ModuleView,
    verdict: &dyn Fn(ConstId, &[ConstId]) -> Verdict,
) -> Result<ModuleSummary> {
    let declarations = declarations(view)?;
    let mut summary = ModuleSummary::default();
    let (mut names, mut tags) = (HashSet::new(), Vec::new());
    for declaration in &declarations {
        // Summaries tell blocks apart by their printed names.
        let name = declaration.name.to_string();
        if !names.insert(name.clone()) {
            return Err(Error::SameName(name));
        }
        let verdict = verdict(declaration.id, &declaration.members);
        tags.extend(declaration.tag.iter().filter(|_| verdict.rejected.is_none()));
        let block = block(view, declaration, verdict, &mut summary);
        summary.blocks.push(block.map_err(|error| Error::In(name, error.into()))?);
    }
    let is_witness = |other: &&Declaration| {
        other.name.last_text() == Some("witness") && view.is_theorem(other.id)
    };
    let witnesses: Vec<_> = declarations.iter().filter(is_witness).collect();
    for (item, id) in tags {
        summary.tags.push(tag(view, item, *id, &witnesses)?);
    }
    let used = declarations.iter().flat_map(|declaration| &declaration.uses.constants);
    let pinned: BTreeSet<_> = used.filter(|&&id| !is_own(view.library, id)).collect();
    summary.pinned = pinned.into_iter().map(|&id| view.name(id)).collect::<Result<_>>()?;
    Ok(summary)
}

/// The tags that the prose gives: ids, each with the name of a declaration. A name that means
/// nothing in the module gets no tag.
pub fn summarize_names(view: &ModuleView, named: &[(String, String)]) -> Result<ModuleSummary> {
    let named_tag = |(item, name): &(String, String)| {
        Some(tag(view, item, view.library.resolve(view.module, &Name::parse(name)).ok()?, &[]))
    };
    Ok(ModuleSummary {
        tags: named.iter().filter_map(named_tag).collect::<Result<_>>()?,
        ..ModuleSummary::default()
    })
}

fn block(
    view: &ModuleView,
    declaration: &Declaration,
    verdict: Verdict,
    summary: &mut ModuleSummary,
) -> Result<Block> {
    let Declaration { id, name, members, uses, failures, .. } = declaration;
    let mut block = Block {
        name: name.to_string(),
        shown_name: name.without_private_prefix().to_string(),
        members: members.iter().map(|&member| view.name(member)).collect::<Result<_>>()?,
        is_axiom: matches!(view.kind(*id), Some(Kind::Axiom)),
        is_checkable: !view.library.is_unsafe(*id),
        rejected: verdict.rejected,
        disputed: verdict.disputed.map(|(error, why)| dispute(view, declaration, error, why)),
        direct_uses: view.direct_uses(uses)?,
        signature: None,
        proof: None,
        failures: failures.clone(),
    };
    let is_unreadable = block.disputed.as_ref().is_some_and(|it| it.terms.is_none());
    if block.rejected.is_some() || is_unreadable {
        return Ok(block);
    }
    // Nothing outside the module has a reason to mention the theorems that tactics make.
    let is_internal = |part: &Component| part.text().is_some_and(|text| text.starts_with('_'));
    if !(view.is_theorem(*id) && name.0.iter().any(is_internal)) {
        block.signature = Some(signature(view, declaration)?);
    }
    if view.known.mark.is_some_and(|mark| uses.constants.contains(&mark))
        && let Written { value: Some(value), universes, .. } = &view.library.written(*id, true)?
    {
        let mut walk = Walk::new(view.library);
        let proof = walk.enter(value, universes)?;
        let (conclusion, route) = MarkVisitor::run(view, &mut walk, universes, proof, summary)?;
        block.proof = Some(Proof { conclusion: view.direct_uses(&conclusion)?, route });
    }
    Ok(block)
}
