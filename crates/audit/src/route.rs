//! Where the locals and claims of a proof are. The printer and the search for contradictions run in
//! Lean, and follow a route to the very subterms that were fingerprinted.

use proofgraph_kernel::{NodeId, Term};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::{MALFORMED, Result};
use crate::marks::Mark;
use crate::walk::{Subterm, Walk, children};

/// `auditor/Auditor/Route.lean` reads this.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Route {
    /// The subterms after the whole proof, which is number 0: each as an earlier subterm, and which
    /// child of that it is.
    subterms: Vec<(usize, usize)>,
    locals: Vec<RouteLocal>,
    /// One for each of the proof's sites, in their order.
    claims: Vec<RouteClaim>,
}

/// A subterm, and the local that the innermost binder around it stands for.
type Position = (usize, Option<usize>);

#[derive(Clone, Debug, Deserialize, Serialize)]
struct RouteLocal {
    binder: Position,
    value: Option<Position>,
    /// The last of the locals that are in scope where it is introduced.
    after: Option<usize>,
    /// It is neither a label nor a proved side fact, and so is among the module's locals.
    is_shown: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct RouteClaim {
    form: String,
    label: String,
    claim: Position,
    /// The subterm that goes on from the claim.
    rest: usize,
    after: Option<usize>,
}

pub struct RouteBuilder {
    pub route: Route,
    /// One parent of each node, with which child of that it is.
    parents: FxHashMap<NodeId, (NodeId, usize)>,
    numbers: FxHashMap<NodeId, usize>,
}

impl RouteBuilder {
    pub fn new(proof: &Term) -> Self {
        let (mut parents, mut waiting) = (FxHashMap::default(), vec![proof.root()]);
        while let Some(parent) = waiting.pop() {
            for (which, (child, _)) in proof.node(parent).into_iter().flat_map(children).enumerate()
            {
                parents.entry(child).or_insert_with(|| {
                    waiting.push(child);
                    (parent, which)
                });
            }
        }
        Self {
            route: Route::default(),
            parents,
            numbers: [(proof.root(), 0)].into_iter().collect(),
        }
    }

    fn position(&mut self, walk: &Walk, at: Subterm) -> Result<Position> {
        let (mut node, mut path) = (at.node, Vec::new());
        while !self.numbers.contains_key(&node) {
            let &(parent, which) = self.parents.get(&node).ok_or(MALFORMED)?;
            path.push((node, which));
            node = parent;
        }
        let mut number = self.numbers[&node];
        for (node, which) in path.into_iter().rev() {
            self.route.subterms.push((number, which));
            number = self.route.subterms.len();
            self.numbers.insert(node, number);
        }
        Ok((number, walk.innermost_local(at.scope)))
    }

    /// Adds a local, and gives its number.
    pub fn local(
        &mut self,
        walk: &Walk,
        binder: Subterm,
        value: Option<Subterm>,
        after: Option<usize>,
        is_shown: bool,
    ) -> Result<usize> {
        let binder = self.position(walk, binder)?;
        let value = value.map(|value| self.position(walk, value)).transpose()?;
        self.route.locals.push(RouteLocal { binder, value, after, is_shown });
        Ok(self.route.locals.len() - 1)
    }

    pub fn claim(&mut self, walk: &Walk, mark: &Mark, after: Option<usize>) -> Result<()> {
        let (form, label) = (mark.form.to_owned(), mark.label.to_owned());
        let claim = self.position(walk, mark.claim)?;
        let (rest, _) = self.position(walk, mark.rest)?;
        self.route.claims.push(RouteClaim { form, label, claim, rest, after });
        Ok(())
    }
}
