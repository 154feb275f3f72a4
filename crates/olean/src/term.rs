//! From Lean's `Expr` and `Level` objects to the kernel's terms. Sharing is kept.

use proofgraph_kernel::{ConstId, LevelId, LevelNode, Node, NodeId, Term, TermBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Name;
use crate::error::{Fault, Result};
use crate::image::Place;
use crate::name::Universes;
use crate::object::{Field, Object};

const DEEPEST_TERM: u32 = 1 << 18;

/// Gives the constant that a name means in the module being read.
pub(crate) type Resolve<'r> = &'r dyn Fn(Field) -> Result<ConstId>;

/// How a bound variable was written.
#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Name,
    pub brackets: Brackets,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    Explicit,
    Implicit,
    StrictImplicit,
    Instance,
}

/// What is stored with a term, and means nothing to a kernel.
#[derive(Debug, Default)]
pub struct Annotations {
    /// The variable of each `Lam`, `Pi` and `Let`.
    pub binders: FxHashMap<NodeId, Binder>,
    /// The applications whose function has metadata around it.
    pub wrapped: FxHashSet<NodeId>,
}

pub(crate) fn read_term(root: Field, universes: &Universes, resolve: Resolve) -> Result<Term> {
    read_annotated(root, universes, resolve, None)
}

/// Reads a term, and fills in `annotations` if there are any.
pub(crate) fn read_annotated(
    root: Field,
    universes: &Universes,
    resolve: Resolve,
    annotations: Option<&mut Annotations>,
) -> Result<Term> {
    let mut reader = Reader {
        universes,
        resolve,
        annotations,
        builder: TermBuilder::default(),
        nodes: FxHashMap::with_capacity_and_hasher(112, Default::default()),
        levels: FxHashMap::default(),
        depth: 0,
    };
    let root = reader.node(root)?;
    Ok(reader.builder.finish(root))
}

impl Annotations {
    fn note(&mut self, id: NodeId, object: Object) -> Result<()> {
        use Brackets::{Explicit, Implicit, Instance, StrictImplicit};
        let brackets = match object.tag {
            5 if object.field(0)?.object()?.tag == 10 => {
                self.wrapped.insert(id);
                return Ok(());
            }
            // The first eight bytes of an expression's scalars are what Lean caches about it.
            6 | 7 => {
                [Explicit, Implicit, StrictImplicit, Instance][usize::from(object.byte(8, 4)?)]
            }
            8 => Explicit,
            _ => return Ok(()),
        };
        self.binders.insert(id, Binder { name: object.field(0)?.name()?, brackets });
        Ok(())
    }
}

struct Reader<'r> {
    universes: &'r Universes,
    resolve: Resolve<'r>,
    annotations: Option<&'r mut Annotations>,
    builder: TermBuilder,
    nodes: FxHashMap<Place, NodeId>,
    levels: FxHashMap<u64, LevelId>,
    depth: u32,
}

impl Reader<'_> {
    fn descend<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST_TERM {
            return Err(Fault::TooLarge("a term"));
        }
        self.depth += 1;
        let result = stacker::maybe_grow(128 << 10, 16 << 20, || read(self));
        self.depth -= 1;
        result
    }

    fn node(&mut self, field: Field) -> Result<NodeId> {
        let place = field.place()?;
        if let Some(&known) = self.nodes.get(&place) {
            return Ok(known);
        }
        let id = self.descend(|this| this.node_anew(field))?;
        self.nodes.insert(place, id);
        Ok(id)
    }

    fn node_anew(&mut self, field: Field) -> Result<NodeId> {
        let object = field.object()?;
        let part = |position| object.field(position);
        let node = match (object.tag, object.fields) {
            (0, 1) => Node::Var(part(0)?.count()?),
            (3, 1) => Node::Sort(self.level(part(0)?)?),
            (4, 2) => {
                let levels = part(1)?.list(|level| self.level(level))?;
                Node::Const((self.resolve)(part(0)?)?, levels.into())
            }
            (5, 2) => Node::App(self.node(part(0)?)?, self.node(part(1)?)?),
            (6, 3) => Node::Lam(self.node(part(1)?)?, self.node(part(2)?)?),
            (7, 3) => Node::Pi(self.node(part(1)?)?, self.node(part(2)?)?),
            (8, 4) => Node::Let(self.node(part(1)?)?, self.node(part(2)?)?, self.node(part(3)?)?),
            (9, 1) => {
                let literal = part(0)?.object()?;
                match (literal.tag, literal.fields) {
                    (0, 1) => Node::Nat(literal.field(0)?.number()?.into()),
                    (1, 1) => Node::Str(literal.field(0)?.string()?.into()),
                    _ => return Err(literal.damaged("a literal")),
                }
            }
            // Metadata means nothing.
            (10, 2) => return self.node(part(1)?),
            (11, 3) => {
                Node::Proj((self.resolve)(part(0)?)?, part(1)?.count()?, self.node(part(2)?)?)
            }
            _ => return Err(object.damaged("a term without free variables or metavariables")),
        };
        let id = self.builder.node(node).map_err(|_| Fault::TooLarge("a term"))?;
        if let Some(annotations) = &mut self.annotations {
            annotations.note(id, object)?;
        }
        Ok(id)
    }

    fn level(&mut self, field: Field) -> Result<LevelId> {
        if let Some(&known) = self.levels.get(&field.identity()) {
            return Ok(known);
        }
        let level = self.level_anew(field)?;
        let id = self.builder.level(level).map_err(|_| Fault::TooLarge("a term"))?;
        self.levels.insert(field.identity(), id);
        Ok(id)
    }

    fn level_anew(&mut self, field: Field) -> Result<LevelNode> {
        if field.small() == Some(0) {
            return Ok(LevelNode::Zero);
        }
        let object = field.object()?;
        let mut part = |position| self.descend(|this| this.level(object.field(position)?));
        Ok(match (object.tag, object.fields) {
            (0, 0) => LevelNode::Zero,
            (1, 1) => LevelNode::Succ(part(0)?),
            (2, 2) => LevelNode::Max(part(0)?, part(1)?),
            (3, 2) => LevelNode::IMax(part(0)?, part(1)?),
            (4, 1) => {
                let name = object.field(0)?.name()?;
                let position = self.universes.get(&name).copied();
                LevelNode::Param(position.ok_or_else(|| Fault::BadUniverse(name.into()))?)
            }
            _ => return Err(object.damaged("a universe level without metavariables")),
        })
    }
}
