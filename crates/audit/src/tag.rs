//! The declarations that are said to belong to an item.

use proofgraph_kernel::{ConstId, LevelNode, Node, Term, TermBuilder};
use proofgraph_olean::{Annotations, Written};

use crate::declaration::Declaration;
use crate::error::Result;
use crate::scan::Uses;
use crate::summary::ItemTag;
use crate::view::ModuleView;
use crate::walk::Walk;
use crate::{format_1, meaning, statement};

/// `witnesses` are the theorems that could show its hypotheses to be satisfiable.
pub fn tag(
    view: &ModuleView,
    item: &str,
    id: ConstId,
    witnesses: &[&Declaration],
) -> Result<ItemTag> {
    let name = view.library.name(id)?;
    let Written { ty, universes, .. } = &view.library.written(id, false)?;
    let itself = (constant_term(id, universes.len())?, Annotations::default());
    let read = |witness: &&Declaration| {
        Ok((witness.name.to_string(), view.library.written(witness.id, false)?))
    };
    let witnesses = witnesses.iter().map(read).collect::<Result<Vec<_>>>()?;

    let mut walk = Walk::new(view.library);
    let statement = walk.enter(ty, universes)?;
    let is_theorem = walk.is_statement(statement)?;
    let subject = [if is_theorem { statement } else { walk.enter(&itself, universes)? }];
    let text = meaning::of(&mut walk, &view.known, universes, "item", &subject)?;
    let old = format_1::of(&mut walk, &view.known, universes, &[], "item", &subject)?;
    let mut witness = None;
    for (name, other) in witnesses.iter().filter(|_| is_theorem) {
        let other = walk.enter(&other.ty, &other.universes)?;
        if statement::is_witness(&mut walk, &view.known, statement, other)? {
            witness = Some(name.clone());
            break;
        }
    }
    Ok(ItemTag {
        id: item.to_owned(),
        name: name.without_private_prefix().to_string(),
        declaration: name.to_string(),
        is_theorem,
        is_denial: statement::is_denial(&view.known, &ty.0),
        is_type: walk.ends_in_sort(statement)?,
        is_trivial: statement::is_trivial(&view.known, &ty.0, statement.node),
        direct_uses: view.direct_uses(&Uses { constants: [id].into(), ..Uses::default() })?,
        meaning: view.meaning(text, old)?,
        assumes: is_theorem && matches!(walk.node(statement)?, Node::Pi(..)),
        witness,
    })
}

/// A constant at its own universe parameters.
fn constant_term(id: ConstId, universes: usize) -> Result<Term> {
    let mut builder = TermBuilder::default();
    let levels = (0..universes as u32).map(|position| builder.level(LevelNode::Param(position)));
    let node = Node::Const(id, levels.collect::<std::result::Result<_, _>>()?);
    let root = builder.node(node)?;
    Ok(builder.finish(root))
}
