//! Questions about the subterms of a term, for callers that walk one.
//!
//! A caller starts with [`Checker::enter`], and calls [`Checker::under`] at each binder. Every node
//! that is asked about is checked first, so an ill-typed one gives an error, not a wrong answer.

use crate::error::{Error, Result};
use crate::infer::Mode;
use crate::value::{Context, Value};
use crate::{Checker, ConstId, Node, NodeId, Term};

impl<'a> Checker<'a> {
    /// The context at the root of a term that has the given number of universe parameters.
    pub fn enter(&mut self, term: &'a Term, universes: u32) -> Result<Context> {
        let levels = self.params(universes)?;
        Ok(self.values.root(term, levels))
    }

    /// The context for the body of a `Lam`, `Pi` or `Let`.
    pub fn under(&mut self, binder: NodeId, context: Context) -> Result<Context> {
        match self.entry(binder, context)?.node {
            Node::Lam(domain, _) | Node::Pi(domain, _) => {
                self.check_sort(domain, context)?;
                let domain = self.eval(domain, context)?;
                let variable = self.values.variable(self.values.total_rank(context), domain);
                Ok(self.values.extend(context, variable, None))
            }
            Node::Let(ty, value, _) => self.enter_let(ty, value, context, Mode::Check),
            _ => Err(Error::Malformed),
        }
    }

    pub fn infer(&mut self, node: NodeId, context: Context) -> Result<Value> {
        self.infer_node(node, context, Mode::Check)
    }

    pub fn value(&mut self, node: NodeId, context: Context) -> Result<Value> {
        self.infer(node, context)?;
        self.eval(node, context)
    }

    pub fn is_proof(&mut self, node: NodeId, context: Context) -> Result<bool> {
        let ty = self.infer(node, context)?;
        self.is_proposition(ty)
    }

    /// Whether the node has the type `Prop`.
    pub fn is_statement(&mut self, node: NodeId, context: Context) -> Result<bool> {
        let ty = self.infer(node, context)?;
        Ok(self.whnf(ty)? == Value::PROP)
    }

    /// Whether two values are definitionally equal, and have equal types.
    pub fn are_equal(&mut self, a: Value, b: Value) -> Result<bool> {
        Ok(self.have_equal_types(a, b)? && self.equal(a, b)?)
    }

    /// The constant at the head of a value after reduction, with its arguments.
    pub fn reduced_head(&mut self, value: Value) -> Result<Option<(ConstId, Vec<Value>)>> {
        let value = self.whnf(value)?;
        let arguments = self.arguments(value)?.into_vec();
        Ok(self.values.head_constant(value).map(|(id, _)| (id, arguments)))
    }
}
