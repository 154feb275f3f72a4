//! The four constants of quotient types. Each must be the toolchain's, and have its usual type.

use std::cell::RefCell;

use crate::error::{Error, Result, require};
use crate::{ConstId, LevelNode, Node, NodeId, Primitive, Primitives, Term, TermBuilder};

/// The number of universe parameters and the type that a constant of quotients must have.
pub(crate) fn expected(id: ConstId, role: Primitive, all: &Primitives) -> Result<(u32, Term)> {
    require(all.get(role) == Some(id), Error::BadQuotient)?;
    let s = Speller { builder: RefCell::default(), primitives: all };
    // Variables are de Bruijn indices. Each type begins `∀ (α : Sort u) (r : α → α → Prop)`.
    let quot = |r: u32| s.app(s.constant(Primitive::Quot, 0), [s.var(r + 1), s.var(r)]);
    let (universes, rest) = match role {
        Primitive::Quot => (1, s.sort(LevelNode::Param(0))),
        // α → Quot r
        Primitive::QuotMk => (1, s.pi([s.var(1)], quot(1))),
        // ∀ (β : Sort v) (f : α → β), (∀ a b, r a b → f a = f b) → Quot r → β
        Primitive::QuotLift => {
            let images = [s.var(4), s.app(s.var(3), [s.var(2)]), s.app(s.var(3), [s.var(1)])];
            let respects = s.pi(
                [s.var(3), s.var(4), s.app(s.var(4), [s.var(1), s.var(0)])],
                s.app(s.constant(Primitive::Eq, 1), images),
            );
            let function = s.pi([s.var(2)], s.var(1));
            (2, s.pi([s.sort(LevelNode::Param(1)), function, respects, quot(3)], s.var(3)))
        }
        // ∀ β : Quot r → Prop, (∀ a, β (Quot.mk r a)) → ∀ q, β q
        Primitive::QuotInd => {
            let class = s.app(s.constant(Primitive::QuotMk, 0), [s.var(3), s.var(2), s.var(0)]);
            let motive = s.pi([quot(0)], s.sort(LevelNode::Zero));
            let premise = s.pi([s.var(2)], s.app(s.var(1), [class]));
            (1, s.pi([motive, premise, quot(2)], s.app(s.var(2), [s.var(0)])))
        }
        _ => return Err(Error::BadQuotient),
    };
    let relation = s.pi([s.var(0), s.var(1)], s.sort(LevelNode::Zero));
    let root = s.pi([s.sort(LevelNode::Param(0)), relation], rest)?;
    Ok((universes, s.builder.into_inner().finish(root)))
}

/// Lets terms be written as nested calls.
struct Speller<'a> {
    builder: RefCell<TermBuilder>,
    primitives: &'a Primitives,
}

type Spelt = Result<NodeId>;

impl Speller<'_> {
    fn node(&self, node: Node) -> Spelt {
        self.builder.borrow_mut().node(node)
    }

    fn var(&self, index: u32) -> Spelt {
        self.node(Node::Var(index))
    }

    fn sort(&self, level: LevelNode) -> Spelt {
        let level = self.builder.borrow_mut().level(level)?;
        self.node(Node::Sort(level))
    }

    fn constant(&self, primitive: Primitive, universe: u32) -> Spelt {
        let id = self.primitives.get(primitive).ok_or(Error::NoPrimitive(primitive))?;
        let level = self.builder.borrow_mut().level(LevelNode::Param(universe))?;
        self.node(Node::Const(id, [level].into()))
    }

    fn app<const N: usize>(&self, function: Spelt, arguments: [Spelt; N]) -> Spelt {
        arguments.into_iter().try_fold(function?, |f, argument| self.node(Node::App(f, argument?)))
    }

    fn pi<const N: usize>(&self, domains: [Spelt; N], body: Spelt) -> Spelt {
        domains.into_iter().try_rfold(body?, |body, domain| self.node(Node::Pi(domain?, body)))
    }
}
