//! Constants as they are stored, and the environment that supplies them.
//!
//! Nothing in a [`Constant`] is believed: checking its declaration checks every field but the hint
//! and the ranks, which decide only the order in which definitions are unfolded and levels sorted.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Term;

/// A constant of an [`Environment`]. Names are the environment's business, so two constants of one
/// name are simply two constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct ConstId(pub u32);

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

macro_rules! primitives {
    ($($variant:ident = $name:literal,)*) => {
        /// A constant to which the kernel gives a meaning of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        pub enum Primitive { $($variant,)* }

        const PRIMITIVES: &[(Primitive, &str)] = &[$((Primitive::$variant, $name),)*];
    };
}

primitives! {
    Nat = "Nat",
    Zero = "Nat.zero",
    Succ = "Nat.succ",
    Add = "Nat.add",
    Sub = "Nat.sub",
    Mul = "Nat.mul",
    Div = "Nat.div",
    Mod = "Nat.mod",
    Gcd = "Nat.gcd",
    Pow = "Nat.pow",
    Beq = "Nat.beq",
    Ble = "Nat.ble",
    And = "Nat.land",
    Or = "Nat.lor",
    Xor = "Nat.xor",
    ShiftLeft = "Nat.shiftLeft",
    ShiftRight = "Nat.shiftRight",
    Log2 = "Nat.log2",
    True = "Bool.true",
    False = "Bool.false",
    String = "String",
    StringOfList = "String.ofList",
    StringMk = "String.mk",
    Char = "Char",
    CharOfNat = "Char.ofNat",
    Nil = "List.nil",
    Cons = "List.cons",
    Eq = "Eq",
    Quot = "Quot",
    QuotMk = "Quot.mk",
    QuotLift = "Quot.lift",
    QuotInd = "Quot.ind",
    EagerReduce = "eagerReduce",
    OptParam = "optParam",
    AutoParam = "autoParam",
    OutParam = "outParam",
    SemiOutParam = "semiOutParam",
}

/// Which constants are the primitives.
///
/// Literals and arithmetic are sound only if these are defined as Lean's `Init` defines them, so
/// they must come from the toolchain. Any other constant of the same name is an ordinary one.
#[derive(Clone, Debug)]
pub struct Primitives([Option<ConstId>; PRIMITIVES.len()]);

impl Primitives {
    /// `find` gives the toolchain's constant of a name such as `Nat.add`, if it has one.
    pub fn new(mut find: impl FnMut(&str) -> Option<ConstId>) -> Self {
        Self(std::array::from_fn(|index| find(PRIMITIVES[index].1)))
    }

    pub fn get(&self, primitive: Primitive) -> Option<ConstId> {
        self.0[primitive as usize]
    }

    /// Where there is no `String.ofList`, a string is a structure around its list of characters.
    pub(crate) fn string_of_list(&self) -> Primitive {
        self.get(Primitive::StringOfList).map_or(Primitive::StringMk, |_| Primitive::StringOfList)
    }

    pub(crate) fn identify(&self, id: ConstId) -> Option<Primitive> {
        self.0.iter().position(|&known| known == Some(id)).map(|index| PRIMITIVES[index].0)
    }
}
