//! Terms as they are stored: a graph of nodes in which children come before their parents.

use num_bigint::BigUint;

use crate::ConstId;
use crate::error::{Error, Result};

/// A node of one [`Term`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

/// A universe level of one [`Term`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelNode {
    Zero,
    Succ(LevelId),
    Max(LevelId, LevelId),
    IMax(LevelId, LevelId),
    /// A universe parameter, by its position in the declaration's list.
    Param(u32),
}

/// Binder names, binder annotations and metadata mean nothing to a kernel, and are not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// A bound variable, by its de Bruijn index.
    Var(u32),
    Sort(LevelId),
    Const(ConstId, Box<[LevelId]>),
    App(NodeId, NodeId),
    /// The domain and the body.
    Lam(NodeId, NodeId),
    /// The domain and the codomain.
    Pi(NodeId, NodeId),
    /// The type, the value and the body.
    Let(NodeId, NodeId, NodeId),
    /// The structure, the position of the field, and the term that is projected.
    Proj(ConstId, u32, NodeId),
    Nat(Box<BigUint>),
    Str(Box<str>),
}

/// A superset of the bound variables that are loose in a node. It is exact if `bound <= 64`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Loose {
    /// One bit for each of the indices below 64.
    pub mask: u64,
    /// Every loose index is below this, and all those from 64 up to it count as loose.
    pub bound: u32,
}

impl Loose {
    fn union(self, other: Self) -> Self {
        Self { mask: self.mask | other.mask, bound: self.bound.max(other.bound) }
    }

    fn outside_binder(self) -> Self {
        let entering = u64::from(self.bound > 64) << 63;
        Self { mask: self.mask >> 1 | entering, bound: self.bound.saturating_sub(1) }
    }

    pub fn has_innermost(self) -> bool {
        self.mask & 1 == 1
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub node: Node,
    pub loose: Loose,
    /// How many nodes have this one as a child, counted up to 255.
    pub parents: u8,
}

/// A term with its subterms. It has no cycle, and need not be well typed or closed.
#[derive(Clone, Debug)]
pub struct Term {
    entries: Box<[Entry]>,
    levels: Box<[LevelNode]>,
    root: NodeId,
}

impl Term {
    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn node(&self, id: NodeId) -> Option<&Node> {
        self.entries.get(id.0 as usize).map(|entry| &entry.node)
    }

    pub fn level(&self, id: LevelId) -> Option<LevelNode> {
        self.levels.get(id.0 as usize).copied()
    }

    /// Every level once, parts first.
    pub fn levels(&self) -> &[LevelNode] {
        &self.levels
    }

    /// Every node once, children first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> {
        self.entries.iter().map(|entry| &entry.node)
    }

    pub(crate) fn entry(&self, id: NodeId) -> Result<&Entry> {
        self.entries.get(id.0 as usize).ok_or(Error::Malformed)
    }
}

/// Builds a [`Term`] from the leaves up. A child that has not been added is an error.
#[derive(Default)]
pub struct TermBuilder {
    entries: Vec<Entry>,
    levels: Vec<LevelNode>,
}

impl TermBuilder {
    pub fn level(&mut self, level: LevelNode) -> Result<LevelId> {
        let id = u32::try_from(self.levels.len()).map_err(|_| Error::OutOfMemory)?;
        match level {
            LevelNode::Succ(a) if a.0 >= id => return Err(Error::Malformed),
            LevelNode::Max(a, b) | LevelNode::IMax(a, b) if a.0.max(b.0) >= id => {
                return Err(Error::Malformed);
            }
            _ => self.levels.push(level),
        }
        Ok(LevelId(id))
    }

    pub fn node(&mut self, node: Node) -> Result<NodeId> {
        let id = u32::try_from(self.entries.len()).map_err(|_| Error::OutOfMemory)?;
        let loose = match node {
            Node::Var(index) => Loose {
                mask: 1u64.checked_shl(index).unwrap_or(0),
                bound: index.checked_add(1).ok_or(Error::LooseVariable)?,
            },
            Node::App(function, argument) => self.adopt(function)?.union(self.adopt(argument)?),
            Node::Lam(domain, body) | Node::Pi(domain, body) => {
                self.adopt(domain)?.union(self.adopt(body)?.outside_binder())
            }
            Node::Let(ty, value, body) => {
                self.adopt(ty)?.union(self.adopt(value)?).union(self.adopt(body)?.outside_binder())
            }
            Node::Proj(_, _, of) => self.adopt(of)?,
            Node::Sort(_) | Node::Const(..) | Node::Nat(_) | Node::Str(_) => Loose::default(),
        };
        self.entries.push(Entry { node, loose, parents: 0 });
        Ok(NodeId(id))
    }

    pub fn finish(self, root: NodeId) -> Term {
        Term { entries: self.entries.into(), levels: self.levels.into(), root }
    }

    fn adopt(&mut self, child: NodeId) -> Result<Loose> {
        let entry = self.entries.get_mut(child.0 as usize).ok_or(Error::Malformed)?;
        entry.parents = entry.parents.saturating_add(1);
        Ok(entry.loose)
    }
}
