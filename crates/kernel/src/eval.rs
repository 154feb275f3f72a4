//! From terms to values. Evaluation applies functions and fills in `let`s, and unfolds nothing.

use num_bigint::BigUint;
use smallvec::SmallVec;

use crate::checker::Checker;
use crate::error::{Error, Result};
use crate::infer::Mode;
use crate::level::table::{Level, Levels};
use crate::term::Entry;
use crate::value::{Arguments, Closure, Form, Memo, Value};
use crate::{ConstId, Context, Node, NodeId, Primitive, Term};

impl<'a> Checker<'a> {
    /// The value of a term of a constant that is used at `levels`.
    pub(crate) fn eval_term(&mut self, term: &'a Term, levels: Levels) -> Result<Value> {
        let root = self.values.instance(term, levels);
        self.eval(term.root(), root)
    }

    pub(crate) fn entry(&self, node: NodeId, context: Context) -> Result<&'a Entry> {
        self.values.frame(context).term.entry(node)
    }

    pub(crate) fn eval(&mut self, node: NodeId, context: Context) -> Result<Value> {
        let entry = self.entry(node, context)?;
        if let Node::Var(index) = entry.node {
            return Ok(self.values.lookup(context, index)?.value);
        }
        let key = (node, self.values.relevant(context, entry.loose)?);
        if let Some(&known) = self.evaluated.get(&key) {
            return Ok(known);
        }
        let value = self.descend(|this| this.eval_anew(node, entry, context))?;
        self.evaluated.insert(key, value);
        Ok(value)
    }

    fn eval_anew(&mut self, node: NodeId, entry: &'a Entry, context: Context) -> Result<Value> {
        Ok(match entry.node {
            Node::Var(index) => self.values.lookup(context, index)?.value,
            Node::Sort(level) => {
                let level = self.eval_level(level, context)?;
                self.values.intern(Form::Sort(level))
            }
            Node::Const(id, ref given) => {
                self.spend(given.len())?;
                let levels = given.iter().map(|&level| self.eval_level(level, context));
                let levels = levels.collect::<Result<SmallVec<[Level; 8]>>>()?;
                let levels = self.levels.list(&levels);
                self.constant_value(id, levels)
            }
            Node::App(function, argument) if self.verbatim => {
                let function = self.eval(function, context)?;
                let argument = self.eval(argument, context)?;
                self.values.application(function, argument)
            }
            Node::App(mut function, last) => {
                let mut arguments = Arguments::new();
                arguments.push(self.eval(last, context)?);
                while let Entry { node: Node::App(inner, argument), parents: 1, .. } =
                    *self.entry(function, context)?
                {
                    arguments.push(self.eval(argument, context)?);
                    function = inner;
                }
                arguments.reverse();
                let function = self.eval(function, context)?;
                self.apply(function, &arguments)?
            }
            Node::Lam(..) | Node::Pi(..) => {
                let form = if matches!(entry.node, Node::Lam(..)) { Form::Lam } else { Form::Pi };
                let rank = self.values.rank_in(context, entry.loose);
                self.values.closure(form((node, context)), rank)
            }
            Node::Let(_, value, _) if self.verbatim => {
                let rank = self.values.rank_in(context, entry.loose);
                let binder = self.values.closure(Form::Let((node, context)), rank);
                let value = self.eval(value, context)?;
                self.values.application(binder, value)
            }
            Node::Let(_, value, body) => {
                let value = self.eval(value, context)?;
                let inner = self.values.extend(context, value, None);
                self.eval(body, inner)?
            }
            Node::Proj(structure, field, of) => {
                let of = self.eval(of, context)?;
                self.values.intern(Form::Proj(structure, field, of))
            }
            Node::Nat(ref number) => self.number(BigUint::clone(number))?,
            Node::Str(ref text) => {
                self.spend(text.len() / 8)?;
                self.values.string(text)
            }
        })
    }

    /// `Nat.zero` becomes a literal, unless evaluation is verbatim.
    pub(crate) fn constant_value(&mut self, id: ConstId, levels: Levels) -> Value {
        let is_zero = Some(id) == self.primitives.get(Primitive::Zero) && levels == Levels::NONE;
        if is_zero && !self.verbatim {
            return self.values.number(BigUint::ZERO);
        }
        self.values.intern(Form::Const(id, levels))
    }

    pub(crate) fn apply(&mut self, mut function: Value, mut arguments: &[Value]) -> Result<Value> {
        self.spend(arguments.len())?;
        while !arguments.is_empty()
            && let Form::Lam((mut node, mut context)) = self.values.form(function)
        {
            let term = self.values.frame(context).term;
            while let [argument, rest @ ..] = arguments
                && let Node::Lam(_, body) = term.entry(node)?.node
            {
                let is_used = term.entry(body)?.loose.has_innermost();
                let argument = if is_used { *argument } else { Value::PROP };
                (node, context) = (body, self.values.extend(context, argument, None));
                arguments = rest;
            }
            function = self.eval(node, context)?;
        }
        Ok(arguments.iter().fold(function, |f, &argument| self.values.application(f, argument)))
    }

    /// The arguments to which the head of a value is applied, first to last.
    pub(crate) fn arguments(&mut self, mut value: Value) -> Result<Arguments> {
        let mut arguments = Arguments::new();
        while let Form::App(function, argument) = self.values.form(value) {
            arguments.push(argument);
            value = function;
        }
        arguments.reverse();
        self.spend(arguments.len() / 4)?;
        Ok(arguments)
    }

    fn binder_parts(&self, (node, context): Closure) -> Result<(NodeId, NodeId)> {
        match self.entry(node, context)?.node {
            Node::Lam(domain, body) | Node::Pi(domain, body) | Node::Let(domain, _, body) => {
                Ok((domain, body))
            }
            _ => Err(Error::Malformed),
        }
    }

    /// The domain of a function or of a function type.
    pub(crate) fn domain(&mut self, binder: Value) -> Result<Value> {
        match self.values.form(binder) {
            Form::Arrow(domain, _) => Ok(domain),
            Form::Lam(closure)
            | Form::Pi(closure)
            | Form::Let(closure)
            | Form::LamType(closure) => {
                if let Some(known) = self.values.memo(binder, Memo::Opened) {
                    return Ok(known);
                }
                let domain = self.eval(self.binder_parts(closure)?.0, closure.1)?;
                Ok(self.values.remember(binder, Memo::Opened, domain))
            }
            _ => Err(Error::NotAFunction),
        }
    }

    /// False only if the body of a function or function type does not mention its variable.
    pub(crate) fn is_dependent(&self, binder: Value) -> Result<bool> {
        match self.values.form(binder) {
            Form::Lam(closure)
            | Form::Pi(closure)
            | Form::Let(closure)
            | Form::LamType(closure) => {
                Ok(self.entry(self.binder_parts(closure)?.1, closure.1)?.loose.has_innermost())
            }
            _ => Ok(false),
        }
    }

    /// The body of a function or of a function type, for the given argument.
    pub(crate) fn instantiate(&mut self, binder: Value, argument: Value) -> Result<Value> {
        self.spend(1)?;
        let argument = if self.is_dependent(binder)? { argument } else { Value::PROP };
        match self.values.form(binder) {
            Form::Arrow(_, codomain) => Ok(codomain),
            Form::Lam(closure) | Form::Pi(closure) | Form::Let(closure) => {
                let inner = self.values.extend(closure.1, argument, None);
                self.eval(self.binder_parts(closure)?.1, inner)
            }
            Form::LamType(closure) => {
                let domain = self.domain(binder)?;
                let is_plain =
                    matches!(self.values.form(argument), Form::Var(_, ty) if ty == domain);
                let inner = self.values.extend(closure.1, argument, (!is_plain).then_some(domain));
                self.infer_node(self.binder_parts(closure)?.1, inner, Mode::Trust)
            }
            _ => Err(Error::NotAFunction),
        }
    }

    /// A variable for the domain of `binder` that occurs neither in it nor in `other`.
    pub(crate) fn variable_for(&mut self, binder: Value, other: Value) -> Result<Value> {
        let domain = self.domain(binder)?;
        Ok(self.values.variable(self.values.rank(binder).max(self.values.rank(other)), domain))
    }
}
