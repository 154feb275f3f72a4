//! Checking all that some declarations rest on.
//!
//! A declaration is checked without waiting for those that it uses, so all can be checked at once.
//! That is safe, because checking ends whatever the environment holds. It is sound, because a
//! declaration counts only when all that it rests on is accepted and there is no cycle.

use std::sync::{Mutex, PoisonError};

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Checked, ConstId, Environment, Error, Limits, check, declaration_of};

/// Checks, in parallel, the declarations of `roots` and all that they rest on. It stops at those
/// for which `is_settled` holds. Each result comes after those that it uses, and a declaration
/// that lies on a cycle is rejected.
pub fn check_closure(
    environment: &dyn Environment,
    roots: &[ConstId],
    is_settled: &(dyn Fn(ConstId) -> bool + Sync),
    limits: Limits,
) -> Vec<Checked> {
    let walk = Walk { environment, is_settled, limits, state: Mutex::default() };
    let roots: Vec<_> = roots.iter().map(|&id| declaration_of(environment, id)).collect();
    rayon::scope(|scope| walk.visit(scope, &roots));
    let (_, checked) = walk.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    in_dependency_order(checked)
}

struct Walk<'a> {
    environment: &'a dyn Environment,
    is_settled: &'a (dyn Fn(ConstId) -> bool + Sync),
    limits: Limits,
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
                if !(self.is_settled)(id) {
                    let checked = check(self.environment, id, self.limits);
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
