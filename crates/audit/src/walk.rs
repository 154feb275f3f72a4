//! Moving about in terms. Nothing is ever substituted: a subterm is a node together with a scope,
//! which says what each of its loose variables stands for.

use proofgraph_kernel::{
    Checker, ConstId, Context, LevelId, LevelNode, Limits, Node, NodeId, Term,
};
use proofgraph_olean::{Annotations, Binder, Library, Name, Written};
use rustc_hash::FxHashMap;

use crate::error::{Error, MALFORMED, Result};

/// Shared subterms can unfold exponentially, so one declaration gets this many visits and no more.
const MOST_VISITS: u32 = 1 << 24;
const DEEPEST: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subterm {
    pub node: NodeId,
    pub scope: Scope,
}

/// What a bound variable stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variable {
    /// A variable, definition or assumption of a proof, by its number in the proof's route.
    Local(usize),
    /// A variable that is bound inside the term whose meaning is being written. Whoever writes it
    /// chooses the number.
    Bound(u32),
    /// The argument of a function that has been applied.
    Argument(Subterm),
}

/// A head that is no application, with its arguments.
#[derive(Clone)]
pub struct Spine {
    pub head: Subterm,
    pub arguments: Vec<Subterm>,
}

/// A term with all that is needed to read it.
#[derive(Clone, Copy)]
struct Source<'a> {
    term: &'a Term,
    annotations: &'a Annotations,
    universes: &'a [Name],
    root: Scope,
}

struct Frame<'a> {
    source: Source<'a>,
    /// The innermost binding and the scope around it, unless this is a term's root.
    binding: Option<(Variable, Scope)>,
    context: Context,
}

/// The scopes in some terms, with a type checker that knows their variables.
pub struct Walk<'a> {
    pub library: &'a Library,
    checker: Checker<'a>,
    frames: Vec<Frame<'a>>,
    /// Equal scopes are one scope, so that what is remembered about a subterm is found again.
    scopes: FxHashMap<(Scope, Variable, Context), Scope>,
    visits: u32,
    depth: u32,
}

/// Something that recurses over the subterms of a [`Walk`].
pub trait Walker<'a>: Sized {
    fn walk(&mut self) -> &mut Walk<'a>;

    /// Every recursion goes through here, which bounds it and grows the stack to fit.
    fn descend<T>(&mut self, visit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let walk = self.walk();
        walk.spend()?;
        if walk.depth == DEEPEST {
            return Err(Error::TooLarge);
        }
        walk.depth += 1;
        let result = stacker::maybe_grow(256 << 10, 16 << 20, || visit(self));
        self.walk().depth -= 1;
        result
    }
}

impl<'a> Walker<'a> for Walk<'a> {
    fn walk(&mut self) -> &mut Self {
        self
    }
}

/// Only a declaration that a kernel has rejected can be ill typed, and no answer about it counts.
fn unless_ill_typed(answer: std::result::Result<bool, proofgraph_kernel::Error>) -> Result<bool> {
    answer.or_else(|error| if error.is_limit() { Err(error.into()) } else { Ok(false) })
}

impl<'a> Walk<'a> {
    pub fn new(library: &'a Library) -> Self {
        let checker = Checker::new(library, Limits::default());
        let (frames, scopes) = Default::default();
        Self { library, checker, frames, scopes, visits: 0, depth: 0 }
    }

    pub fn spend(&mut self) -> Result<()> {
        self.visits += 1;
        if self.visits < MOST_VISITS { Ok(()) } else { Err(Error::TooLarge) }
    }

    pub fn enter(
        &mut self,
        (term, annotations): &'a (Term, Annotations),
        universes: &'a [Name],
    ) -> Result<Subterm> {
        let root = Scope(self.frames.len() as u32);
        let context = self.checker.context_of(term, universes.len() as u32)?;
        let source = Source { term, annotations, universes, root };
        self.frames.push(Frame { source, binding: None, context });
        Ok(Subterm { node: term.root(), scope: root })
    }

    /// The type of a constant, and then its value if that was read.
    pub fn enter_all(&mut self, constant: &'a Written) -> Result<Vec<Subterm>> {
        let terms = [&constant.ty].into_iter().chain(&constant.value);
        terms.map(|term| self.enter(term, &constant.universes)).collect()
    }

    fn frame(&self, scope: Scope) -> &Frame<'a> {
        &self.frames[scope.0 as usize]
    }

    pub fn term(&self, at: Subterm) -> &'a Term {
        self.frame(at.scope).source.term
    }

    pub fn node(&self, at: Subterm) -> Result<&'a Node> {
        self.term(at).node(at.node).ok_or(MALFORMED)
    }

    pub fn binder(&self, at: Subterm) -> Result<&'a Binder> {
        self.frame(at.scope).source.annotations.binders.get(&at.node).ok_or(MALFORMED)
    }

    pub fn level(&self, id: LevelId, at: Subterm) -> Result<LevelNode> {
        self.term(at).level(id).ok_or(MALFORMED)
    }

    pub fn universe(&self, position: u32, at: Subterm) -> Result<&'a Name> {
        self.frame(at.scope).source.universes.get(position as usize).ok_or(MALFORMED)
    }

    pub fn constant(&self, at: Subterm) -> Option<ConstId> {
        match self.node(at) {
            Ok(&Node::Const(id, _)) => Some(id),
            _ => None,
        }
    }

    /// The same subterm in the root scope, if it has no variable from outside its innermost `inner`
    /// binders. It then means the same wherever it stands.
    pub fn lifted(&self, at: Subterm, inner: u32) -> Option<Subterm> {
        let Source { term, root, .. } = self.frame(at.scope).source;
        (term.loose_bound(at.node) <= inner).then_some(Subterm { node: at.node, scope: root })
    }

    pub fn lookup(&self, mut scope: Scope, index: u32) -> Result<Variable> {
        for _ in 0..index {
            scope = self.frame(scope).binding.ok_or(MALFORMED)?.1;
        }
        Ok(self.frame(scope).binding.ok_or(MALFORMED)?.0)
    }

    /// The innermost local of a scope, if that is what it ends in.
    pub fn innermost_local(&self, scope: Scope) -> Option<usize> {
        match self.frame(scope).binding {
            Some((Variable::Local(local), _)) => Some(local),
            _ => None,
        }
    }

    /// The body of a `Lam`, `Pi` or `Let`. The types in it may depend on `value`, if there is one.
    pub fn body(
        &mut self,
        at: Subterm,
        binding: Variable,
        value: Option<Subterm>,
    ) -> Result<Subterm> {
        let (&Node::Lam(ty, body) | &Node::Pi(ty, body) | &Node::Let(ty, _, body)) =
            self.node(at)?
        else {
            return Err(MALFORMED);
        };
        let &Frame { source, context, .. } = self.frame(at.scope);
        let context = match value {
            Some(value) => {
                self.checker.define((value.node, self.frame(value.scope).context), context)?
            }
            None => self.checker.assume(ty, context)?,
        };
        let next = Scope(self.frames.len() as u32);
        let scope = *self.scopes.entry((at.scope, binding, context)).or_insert(next);
        if scope == next {
            self.frames.push(Frame { source, binding: Some((binding, at.scope)), context });
        }
        Ok(Subterm { node: body, scope })
    }

    pub fn spine(&mut self, at: Subterm) -> Result<Spine> {
        self.applied(at, &[])
    }

    /// The spine of a function that is applied to some more arguments.
    pub fn applied(&mut self, mut head: Subterm, more: &[Subterm]) -> Result<Spine> {
        let mut arguments: Vec<_> = more.iter().rev().copied().collect();
        loop {
            self.spend()?;
            match *self.node(head)? {
                Node::App(function, argument) => {
                    arguments.push(head.child(argument));
                    head = head.child(function);
                }
                Node::Var(index) => match self.lookup(head.scope, index)? {
                    Variable::Argument(argument) => head = argument,
                    _ => break,
                },
                _ => break,
            }
        }
        arguments.reverse();
        Ok(Spine { head, arguments })
    }

    /// The function in an application that has metadata around it, and the arguments after that.
    pub fn wrapped_function(&self, mut at: Subterm) -> Option<Spine> {
        let wrapped = &self.frame(at.scope).source.annotations.wrapped;
        let mut arguments = Vec::new();
        while let &Node::App(function, argument) = self.node(at).ok()? {
            arguments.insert(0, at.child(argument));
            if wrapped.contains(&at.node) {
                return Some(Spine { head: at.child(function), arguments });
            }
            at = at.child(function);
        }
        None
    }

    /// Gives the arguments to the function's leading binders, as far as both go.
    pub fn beta(&mut self, mut function: Subterm, mut arguments: &[Subterm]) -> Result<Spine> {
        while let (Node::Lam(..), [argument, rest @ ..]) = (self.node(function)?, arguments) {
            function = self.body(function, Variable::Argument(*argument), Some(*argument))?;
            arguments = rest;
        }
        self.applied(function, arguments)
    }

    pub fn is_proof(&mut self, at: Subterm) -> Result<bool> {
        unless_ill_typed(self.checker.is_proof(at.node, self.frame(at.scope).context))
    }

    pub fn is_statement(&mut self, at: Subterm) -> Result<bool> {
        unless_ill_typed(self.checker.is_statement(at.node, self.frame(at.scope).context))
    }

    pub fn ends_in_sort(&mut self, at: Subterm) -> Result<bool> {
        unless_ill_typed(self.checker.ends_in_sort(at.node, self.frame(at.scope).context))
    }
}

impl Subterm {
    /// A child that is under no further binder.
    pub fn child(self, node: NodeId) -> Self {
        Self { node, scope: self.scope }
    }
}

/// The children of a node in Lean's order, each with whether the node binds a variable in it.
pub fn children(node: &Node) -> impl Iterator<Item = (NodeId, bool)> {
    let (free, bound) = match *node {
        Node::App(function, argument) => ([Some(function), Some(argument)], None),
        Node::Lam(ty, body) | Node::Pi(ty, body) => ([Some(ty), None], Some(body)),
        Node::Let(ty, value, body) => ([Some(ty), Some(value)], Some(body)),
        Node::Proj(_, _, of) => ([Some(of), None], None),
        _ => ([None, None], None),
    };
    free.into_iter().flatten().map(|child| (child, false)).chain(bound.map(|child| (child, true)))
}

/// The head of an application as it is written, and its arguments.
pub fn unapplied(term: &Term, mut node: NodeId) -> (Option<&Node>, Vec<NodeId>) {
    let mut arguments = Vec::new();
    while let Some(&Node::App(function, argument)) = term.node(node) {
        arguments.push(argument);
        node = function;
    }
    arguments.reverse();
    (term.node(node), arguments)
}

/// The domains of the leading `Pi`s of a type as it is written, and what comes after them.
pub fn telescope(term: &Term, mut node: NodeId) -> (Vec<NodeId>, NodeId) {
    let mut domains = Vec::new();
    while let Some(&Node::Pi(domain, body)) = term.node(node) {
        domains.push(domain);
        node = body;
    }
    (domains, node)
}
