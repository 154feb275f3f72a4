//! Constants as they are stored, and the environment that supplies them.
//!
//! Nothing in a [`Constant`] is believed: checking its declaration checks every field but the hint
//! and the ranks, which decide only the order in which definitions are unfolded and levels sorted.

use std::borrow::Cow;

use crate::{ConstId, Primitive, Primitives, Term};

#[derive(Clone, Debug)]
pub struct Constant {
    /// The number of universe parameters.
    pub universes: u32,
    /// For each of them, its place in the order of their names, by which Lean sorts a `max`.
    pub universe_ranks: Box<[u32]>,
    pub ty: Term,
    pub kind: Kind,
    /// False for what is `unsafe` or `partial`, which can be neither checked nor used.
    pub safe: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Axiom,
    Definition(Hint),
    Theorem,
    Opaque,
    /// `Quot`, `Quot.mk`, `Quot.lift` or `Quot.ind`.
    Quotient(Primitive),
    Inductive(Inductive),
    Constructor(Constructor),
    Recursor(Recursor),
}

/// Of two definitions that are compared, the one with the greater hint is unfolded first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    Opaque,
    Regular(u32),
    Abbreviation,
}

#[derive(Clone, Debug)]
pub struct Inductive {
    pub params: u32,
    pub indices: u32,
    /// The types that are declared together, this one included.
    pub block: Vec<ConstId>,
    pub constructors: Vec<ConstId>,
    /// The block's recursors: one for each of its types, then one for each nested type.
    pub recursors: Vec<ConstId>,
    /// Whether a field of one of the block's constructors mentions one of its types.
    pub recursive: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constructor {
    pub inductive: ConstId,
    /// The position among the constructors of its type.
    pub position: u32,
    pub params: u32,
    pub fields: u32,
}

#[derive(Clone, Debug)]
pub struct Recursor {
    pub block: Vec<ConstId>,
    pub params: u32,
    pub motives: u32,
    pub minors: u32,
    pub indices: u32,
    pub rules: Vec<Rule>,
    /// Whether it reduces on any proof of the right type, as `Eq.rec` does.
    pub k: bool,
}

/// What a recursor reduces to on one constructor.
#[derive(Clone, Debug)]
pub struct Rule {
    pub constructor: ConstId,
    pub fields: u32,
    /// A function of the parameters, motives, minor premises and fields.
    pub value: Term,
}

/// Supplies constants, which it may load lazily. It has to give the same answers every time.
pub trait Environment: Sync {
    fn constant(&self, id: ConstId) -> Option<&Constant>;

    /// The value of a definition, theorem or opaque constant, for unfolding it.
    fn value(&self, id: ConstId) -> Option<&Term>;

    /// The same value, for checking it. Most proofs are needed only then, and need not be kept.
    fn value_once(&self, id: ConstId) -> Option<Cow<'_, Term>> {
        self.value(id).map(Cow::Borrowed)
    }

    fn primitives(&self) -> &Primitives;
}
