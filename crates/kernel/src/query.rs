//! Questions about the subterms of a term, for callers that walk one.
//!
//! A caller starts with [`Checker::context_of`], and extends the context at each binder. The term is
//! taken to be well typed: nothing is checked, and the answers on any other term mean nothing.

use crate::error::Result;
use crate::infer::Mode;
use crate::value::Form;
use crate::{Checker, Context, Node, NodeId, Term};

impl Term {
    /// Every node once with its id, children first.
    pub fn numbered_nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        (0..).map(NodeId).zip(self.nodes())
    }

    /// Every bound variable that is loose in the node has an index below this.
    pub fn loose_bound(&self, node: NodeId) -> u32 {
        self.entry(node).map_or(0, |entry| entry.loose.bound)
    }
}

impl<'a> Checker<'a> {
    /// The context at the root of a term that has the given number of universe parameters.
    pub fn context_of(&mut self, term: &'a Term, universes: u32) -> Result<Context> {
        let levels = self.params(universes)?;
        Ok(self.values.root(term, levels))
    }

    /// The context under a binder whose variable has the type `ty`, and no known value.
    pub fn assume(&mut self, ty: NodeId, context: Context) -> Result<Context> {
        let ty = self.eval(ty, context)?;
        let variable = self.values.variable(self.values.total_rank(context), ty);
        Ok(self.values.extend(context, variable, None))
    }

    /// The context under a binder whose variable stands for a node in some context.
    pub fn define(&mut self, value: (NodeId, Context), context: Context) -> Result<Context> {
        let value = self.eval(value.0, value.1)?;
        Ok(self.values.extend(context, value, None))
    }

    pub fn is_proof(&mut self, node: NodeId, context: Context) -> Result<bool> {
        let ty = self.infer_node(node, context, Mode::Trust)?;
        self.is_proposition(ty)
    }

    /// Whether the node has the type `Prop`.
    pub fn is_statement(&mut self, node: NodeId, context: Context) -> Result<bool> {
        let ty = self.infer_node(node, context, Mode::Trust)?;
        self.is_prop(ty)
    }

    /// Whether the node is a sort, or a function type that ends in one.
    pub fn ends_in_sort(&mut self, node: NodeId, context: Context) -> Result<bool> {
        let mut ty = self.eval(node, context)?;
        loop {
            self.spend(1)?;
            ty = self.whnf(ty)?;
            if !self.values.form(ty).is_pi() {
                return Ok(matches!(self.values.form(ty), Form::Sort(_)));
            }
            let variable = self.variable_for(ty, ty)?;
            ty = self.instantiate(ty, variable)?;
        }
    }
}
