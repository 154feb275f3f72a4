//! Checking all that some declarations rest on.
//!
//! A declaration is checked without waiting for those that it uses, so all can be checked at once.
//! That is safe, because checking ends whatever the environment holds. It is sound, because a
//! declaration counts only when all that it rests on is accepted and there is no cycle.

use std::sync::{Mutex, PoisonError};

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Checked, ConstId, Error};

/// Gives the verdict on a declaration, by [`check`](crate::check) or from a cache. `None` leaves
/// the declaration out, with all that is reached only through it.
pub type Judge<'a> = &'a (dyn Fn(ConstId) -> Option<Checked> + Sync);

/// Judges, in parallel, some declarations and all that they rest on. Each result comes after those
/// that it uses, and a declaration that lies on a cycle is rejected.
///
/// `declarations` are what [`declaration_of`](crate::declaration_of) gives.
pub fn check_closure(declarations: &[ConstId], judge: Judge) -> Vec<Checked> {
    let walk = Walk { judge, state: Mutex::default() };
    rayon::scope(|scope| walk.visit(scope, declarations));
    let (_, checked) = walk.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    in_dependency_order(checked)
}

struct Walk<'a> {
    judge: Judge<'a>,
    /// The declarations that have been met, and the results so far.
    state: Mutex<(FxHashSet<ConstId>, Vec<Checked>)>,
}

impl Walk<'_> {
    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, declarations: &[ConstId]) {
        let lock = || self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut state = lock();
        let new: Vec<_> = declarations.iter().copied().filter(|&id| state.0.insert(id)).collect();
        drop(state);
        for id in new {
            scope.spawn(move |scope| {
                if let Some(checked) = (self.judge)(id) {
                    self.visit(scope, &checked.uses);
                    lock().1.push(checked);
                }
            });
        }
    }
}

/// Puts each declaration after those that it uses, and rejects those that lie on a cycle.
fn in_dependency_order(mut checked: Vec<Checked>) -> Vec<Checked> {
    checked.sort_unstable_by_key(|one| one.members[0]);
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: FxHashMap<ConstId, NodeIndex> =
        checked.iter().map(|one| (one.members[0], graph.add_node(()))).collect();
    for (from, one) in checked.iter().enumerate() {
        for &to in one.uses.iter().filter_map(|used| nodes.get(used)) {
            graph.add_edge(NodeIndex::new(from), to, ());
        }
    }
    let mut waiting: Vec<_> = checked.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(waiting.len());
    for component in petgraph::algo::kosaraju_scc(&graph) {
        for mut one in component.iter().filter_map(|node| waiting[node.index()].take()) {
            if component.len() > 1 {
                one.verdict = Err(Error::Cycle);
            }
            ordered.push(one);
        }
    }
    ordered
}
