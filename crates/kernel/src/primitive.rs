//! The constants to which the kernel gives a meaning of its own.

use serde::{Deserialize, Serialize};

use crate::ConstId;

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
