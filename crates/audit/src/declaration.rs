//! The declarations of a module, with all that their terms mention.

use std::collections::BTreeMap;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use proofgraph_kernel::{
    ConstId, Environment, Error as KernelError, Kind, Node, Term, declaration_of,
};
use proofgraph_model::evidence::Failure;
use proofgraph_model::{Digest, digest};
use proofgraph_olean::Name;

use crate::error::Result;
use crate::scan::{self, Uses};
use crate::summary::Dispute;
use crate::view::ModuleView;

/// One declaration of the module, with all that its terms mention.
pub struct Declaration {
    pub id: ConstId,
    pub name: Name,
    /// In the order in which they are stored.
    pub members: Vec<ConstId>,
    pub uses: Uses,
    pub failures: Vec<Failure>,
    pub tag: Option<(String, ConstId)>,
}

/// The module's declarations, each after those that it uses, and otherwise by name. On a cycle
/// one comes too early, and whoever joins the summaries takes that for a fault.
pub fn declarations(view: &ModuleView) -> Result<Vec<Declaration>> {
    let mut members: BTreeMap<ConstId, Vec<ConstId>> = BTreeMap::new();
    for id in view.library.constants(view.module) {
        // A name that `Init` has too means the constant of `Init`.
        if view.library.in_init(&view.library.name(id)?).is_none() {
            members.entry(declaration_of(view.library, id)).or_default().push(id);
        }
    }
    let scan = |(id, members)| scan(view, id, members);
    let mut sorted = members.into_iter().map(scan).collect::<Result<Vec<_>>>()?;
    sorted.sort_by(|a, b| a.name.cmp_as_lean(&b.name));

    let mut graph = DiGraph::<(), ()>::new();
    let nodes: BTreeMap<_, _> = sorted.iter().map(|one| (one.id, graph.add_node(()))).collect();
    for one in &sorted {
        let used = one.uses.constants.iter().map(|&id| declaration_of(view.library, id));
        graph.extend_with_edges(used.filter_map(|id| Some((nodes[&one.id], *nodes.get(&id)?))));
    }
    let mut waiting: Vec<_> = sorted.into_iter().map(Some).collect();
    let (mut search, mut ordered) = (DfsPostOrder::empty(&graph), Vec::new());
    for start in (0..waiting.len()).map(NodeIndex::new) {
        search.move_to(start);
        while let Some(node) = search.next(&graph) {
            ordered.extend(waiting[node.index()].take());
        }
    }
    Ok(ordered)
}

/// The types of some constants, and the rules of the recursors among them.
fn terms<'t>(view: &'t ModuleView, members: &'t [ConstId]) -> impl Iterator<Item = &'t Term> {
    members.iter().filter_map(|&member| view.library.constant(member)).flat_map(|constant| {
        let rules = match &constant.kind {
            Kind::Recursor(recursor) => &recursor.rules[..],
            _ => &[],
        };
        [&constant.ty].into_iter().chain(rules.iter().map(|rule| &rule.value))
    })
}

/// What cannot be read mentions nothing. Our kernel does not accept it.
fn scan(view: &ModuleView, id: ConstId, members: Vec<ConstId>) -> Result<Declaration> {
    let value = view.library.value_once(id);
    let (mut uses, mut failures) = (Uses::default(), Vec::new());
    for term in terms(view, &members).chain(value.as_deref()) {
        for node in term.nodes() {
            uses.note(&view.known, term, node);
            failures.extend(scan::failure(&view.known, term, node));
        }
    }
    uses.constants.retain(|used| !members.contains(used));
    let tag = value.as_deref().and_then(|value| view.known.tag(value));
    let tag = tag.map(|(item, declaration)| (item.to_owned(), declaration));
    Ok(Declaration { id, name: view.library.name(id)?, members, uses, failures, tag })
}

pub fn dispute(
    view: &ModuleView,
    declaration: &Declaration,
    error: KernelError,
    why: String,
) -> Dispute {
    let text = |node: &Node| match node {
        Node::Const(id, levels) => Ok(format!("{:?} {levels:?}", view.library.name(*id)?)),
        Node::Proj(id, field, of) => Ok(format!("{:?} {field} {of:?}", view.library.name(*id)?)),
        _ => Ok(format!("{node:?}")),
    };
    let hash = || -> Result<Digest> {
        let value = view.library.value_once(declaration.id);
        let terms = terms(view, &declaration.members).chain(value.as_deref());
        let texts = terms
            .flat_map(|term| term.nodes().map(text).chain([Ok(format!("{:?}", term.levels()))]));
        Ok(digest(texts.collect::<Result<Vec<_>>>()?))
    };
    let is_whole =
        !matches!(error, KernelError::Unavailable(_) | KernelError::Cycle | KernelError::Unsafe(_));
    let is_lasting = is_whole && error != KernelError::OutOfMemory;
    Dispute { why, terms: hash().ok().filter(|_| is_whole), is_lasting }
}
