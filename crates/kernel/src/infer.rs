//! The typing rules.

use crate::checker::Checker;
use crate::error::{Error, Result, require};
use crate::level::table::{Level, Levels};
use crate::value::{Form, Memo, Value};
use crate::{ConstId, Context, Node, NodeId, Primitive, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Checks that the term is well typed. No part of it is evaluated before it is checked.
    Check,
    /// Only finds the type of a term that is known to have one.
    Trust,
}

impl<'a> Checker<'a> {
    pub(crate) fn infer_node(
        &mut self,
        node: NodeId,
        context: Context,
        mode: Mode,
    ) -> Result<Value> {
        let entry = self.entry(node, context)?;
        if let Node::Var(index) = entry.node {
            return self.type_of_binding(context, index);
        }
        if entry.parents <= 1 && mode == Mode::Check && !matches!(entry.node, Node::Let(..)) {
            // Its parent is checked once, and so is it.
            return self.descend(|this| this.infer_anew(node, context, mode));
        }
        let key = (node, self.values.relevant(context, entry.loose)?);
        if let Some(&(ty, is_checked)) = self.inferred.get(&key)
            && (is_checked || mode == Mode::Trust)
        {
            return Ok(ty);
        }
        let ty = self.descend(|this| this.infer_anew(node, context, mode))?;
        self.inferred.insert(key, (ty, mode == Mode::Check));
        Ok(ty)
    }

    fn type_of_binding(&mut self, context: Context, index: u32) -> Result<Value> {
        let binding = *self.values.lookup(context, index)?;
        binding.ty.map_or_else(|| self.type_of(binding.value), Ok)
    }

    fn infer_anew(&mut self, node: NodeId, context: Context, mode: Mode) -> Result<Value> {
        match self.entry(node, context)?.node {
            Node::Var(index) => self.type_of_binding(context, index),
            Node::Const(id, ref levels) => {
                let is_complete = self.constant(id)?.universes as usize == levels.len();
                require(is_complete, Error::UniverseCount(id))?;
                self.type_of_node(node, context)
            }
            Node::Sort(_) | Node::Nat(_) | Node::Str(_) => self.type_of_node(node, context),
            Node::Lam(..) | Node::Pi(..) if mode == Mode::Trust => self.type_of_node(node, context),
            Node::App(function, argument) => {
                let ty = self.infer_node(function, context, mode)?;
                let ty = self.as_pi(ty)?;
                if mode == Mode::Check {
                    let domain = self.domain(ty)?;
                    let was_eager = self.eager;
                    self.eager |= self.asks_for_eagerness(argument, context)?;
                    let fits = self.has_type(argument, context, domain);
                    self.eager = was_eager;
                    require(fits?, Error::ArgumentMismatch)?;
                }
                let is_needed = self.is_dependent(ty)?;
                let argument = if is_needed { self.eval(argument, context)? } else { Value::PROP };
                self.instantiate(ty, argument)
            }
            Node::Lam(domain, body) => {
                self.check_sort(domain, context)?;
                let function = self.eval(node, context)?;
                let variable = self.variable_for(function, function)?;
                let inner = self.values.extend(context, variable, None);
                let codomain = self.infer_node(body, inner, mode)?;
                if self.values.rank(codomain) >= self.values.rank(variable) {
                    return self.type_of(function);
                }
                let domain = self.domain(function)?;
                Ok(self.values.intern(Form::Arrow(domain, codomain)))
            }
            Node::Pi(domain, body) => {
                let from = self.check_sort(domain, context)?;
                let pi = self.eval(node, context)?;
                let variable = self.variable_for(pi, pi)?;
                let inner = self.values.extend(context, variable, None);
                let to = self.check_sort(body, inner)?;
                let level = self.imax(from, to)?;
                Ok(self.values.intern(Form::Sort(level)))
            }
            Node::Let(ty, value, body) => {
                let inner = self.enter_let(ty, value, context, mode)?;
                self.infer_node(body, inner, mode)
            }
            Node::Proj(structure, field, of) => {
                let ty = self.infer_node(of, context, mode)?;
                let of = self.eval(of, context)?;
                self.type_of_field(structure, field, of, ty)
            }
        }
    }

    fn type_of_node(&mut self, node: NodeId, context: Context) -> Result<Value> {
        let value = self.eval(node, context)?;
        self.type_of(value)
    }

    pub(crate) fn enter_let(
        &mut self,
        ty: NodeId,
        value: NodeId,
        context: Context,
        mode: Mode,
    ) -> Result<Context> {
        if mode == Mode::Check {
            self.check_sort(ty, context)?;
        }
        let ty = self.eval(ty, context)?;
        require(mode == Mode::Trust || self.has_type(value, context, ty)?, Error::ValueMismatch)?;
        let value = self.eval(value, context)?;
        Ok(self.values.extend(context, value, Some(ty)))
    }

    /// Whether the node is `eagerReduce _ _`.
    fn asks_for_eagerness(&self, node: NodeId, context: Context) -> Result<bool> {
        let term = self.values.frame(context).term;
        let Node::App(function, _) = term.entry(node)?.node else { return Ok(false) };
        let Node::App(head, _) = term.entry(function)?.node else { return Ok(false) };
        let marker = self.primitives.get(Primitive::EagerReduce);
        Ok(matches!(term.entry(head)?.node, Node::Const(id, _) if Some(id) == marker))
    }

    /// Checks that a node is a type, and gives its universe.
    pub(crate) fn check_sort(&mut self, node: NodeId, context: Context) -> Result<Level> {
        let ty = self.infer_node(node, context, Mode::Check)?;
        self.as_sort(ty)
    }

    /// Checks a node, and compares its type with `expected`.
    pub(crate) fn has_type(
        &mut self,
        mut node: NodeId,
        mut context: Context,
        mut expected: Value,
    ) -> Result<bool> {
        // Entering a function together with its expected type saves inferring its type twice.
        while let entry = self.entry(node, context)?
            && let Node::Lam(domain, body) = entry.node
            && entry.parents <= 1
            && self.values.form(expected).is_pi()
        {
            self.check_sort(domain, context)?;
            let (domain, wanted) = (self.eval(domain, context)?, self.domain(expected)?);
            if !self.equal(wanted, domain)? {
                return Ok(false);
            }
            let rank = self.values.rank_in(context, entry.loose).max(self.values.rank(expected));
            let variable = self.values.variable(rank, domain);
            (node, context) = (body, self.values.extend(context, variable, None));
            expected = self.instantiate(expected, variable)?;
        }
        let ty = self.infer_node(node, context, Mode::Check)?;
        self.equal(expected, ty)
    }

    /// The type of a value. Values come from checked terms, so nothing is checked again.
    pub(crate) fn type_of(&mut self, value: Value) -> Result<Value> {
        if let Some(known) = self.values.memo(value, Memo::Type) {
            return Ok(known);
        }
        let ty = self.descend(|this| this.type_anew(value))?;
        Ok(self.values.remember(value, Memo::Type, ty))
    }

    fn type_anew(&mut self, value: Value) -> Result<Value> {
        match self.values.form(value) {
            Form::Var(_, ty) => Ok(ty),
            Form::Sort(level) => {
                let above = self.raise(level, 1)?;
                Ok(self.values.intern(Form::Sort(above)))
            }
            Form::Const(id, levels) => self.type_of_constant(id, levels),
            Form::App(function, argument) => {
                let ty = self.type_of(function)?;
                self.result_type(ty, &[argument])
            }
            Form::Lam(closure) | Form::Let(closure) => {
                Ok(self.values.closure(Form::LamType(closure), self.values.rank(value)))
            }
            Form::Pi(_) | Form::LamType(_) | Form::Arrow(..) => {
                let (domain, variable) = (self.domain(value)?, self.variable_for(value, value)?);
                let codomain = self.instantiate(value, variable)?;
                let (from, to) = (self.sort_of(domain)?, self.sort_of(codomain)?);
                let level = self.imax(from, to)?;
                Ok(self.values.intern(Form::Sort(level)))
            }
            Form::Proj(structure, field, of) => {
                let ty = self.type_of(of)?;
                self.type_of_field(structure, field, of, ty)
            }
            Form::Nat(_) => self.primitive_value(Primitive::Nat),
            Form::Str(_) => self.primitive_value(Primitive::String),
        }
    }

    pub(crate) fn type_of_constant(&mut self, id: ConstId, levels: Levels) -> Result<Value> {
        self.eval_type(&self.constant(id)?.ty, id, levels)
    }

    /// The value of `ty`, which belongs to `owner`. Nothing is substituted if that is one of the
    /// inductive types being checked, at its own parameters.
    pub(crate) fn eval_type(&mut self, ty: &'a Term, owner: ConstId, at: Levels) -> Result<Value> {
        if at != self.block.1 || !self.block.0.contains(&owner) {
            return self.eval_term(ty, at);
        }
        let root = self.values.root(ty, at);
        self.eval(ty.root(), root)
    }

    /// The type of a function of type `ty` that is applied to `arguments`.
    pub(crate) fn result_type(&mut self, ty: Value, arguments: &[Value]) -> Result<Value> {
        arguments.iter().try_fold(ty, |ty, &argument| {
            let pi = self.as_pi(ty)?;
            self.instantiate(pi, argument)
        })
    }

    fn type_of_field(&mut self, id: ConstId, field: u32, of: Value, ty: Value) -> Result<Value> {
        let ty = self.whnf(ty)?;
        let head = self.values.head_constant(ty).filter(|&(head, _)| head == id);
        let (_, levels) = head.ok_or(Error::NoSuchField)?;
        let (inductive, name, constructor) =
            self.sole_constructor(id)?.ok_or(Error::NoSuchField)?;
        let (arguments, params) = (self.arguments(ty)?, inductive.params as usize);
        let is_complete = arguments.len() == params + inductive.indices as usize;
        require(is_complete && field < constructor.fields, Error::NoSuchField)?;

        let is_proof = self.is_proposition(ty)?;
        let rest = self.type_of_constant(name, levels)?;
        let mut rest = self.result_type(rest, &arguments[..params])?;
        for earlier in 0..field {
            let pi = self.as_pi(rest)?;
            if is_proof && self.is_dependent(pi)? {
                let domain = self.domain(pi)?;
                require(self.is_proposition(domain)?, Error::DataFromProof)?;
            }
            let projection = self.values.intern(Form::Proj(id, earlier, of));
            rest = self.instantiate(pi, projection)?;
        }
        let pi = self.as_pi(rest)?;
        let domain = self.domain(pi)?;
        require(!is_proof || self.is_proposition(domain)?, Error::DataFromProof)?;
        Ok(domain)
    }

    /// The universe of a type. A type whose universe cannot be computed is an error, and is never
    /// taken for one that is not a proposition.
    pub(crate) fn sort_of(&mut self, ty: Value) -> Result<Level> {
        let sort = self.type_of(ty)?;
        self.as_sort(sort)
    }

    pub(crate) fn is_proposition(&mut self, ty: Value) -> Result<bool> {
        let sort = self.sort_of(ty)?;
        Ok(self.levels.is_zero(sort))
    }

    /// Whether the value is `Prop`, however that is spelt.
    pub(crate) fn is_prop(&mut self, value: Value) -> Result<bool> {
        let value = self.whnf(value)?;
        Ok(matches!(self.values.form(value), Form::Sort(level) if self.levels.is_zero(level)))
    }

    pub(crate) fn as_sort(&mut self, ty: Value) -> Result<Level> {
        let ty = self.whnf(ty)?;
        match self.values.form(ty) {
            Form::Sort(level) => Ok(level),
            _ => Err(Error::NotAType),
        }
    }

    pub(crate) fn as_pi(&mut self, ty: Value) -> Result<Value> {
        let ty = self.whnf(ty)?;
        require(self.values.form(ty).is_pi(), Error::NotAFunction)?;
        Ok(ty)
    }
}
