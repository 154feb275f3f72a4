//! Why a declaration is not accepted.

use serde::{Deserialize, Serialize};

use crate::{ConstId, Primitive};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Each message completes the sentence "The declaration is not accepted, because …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, thiserror::Error)]
pub enum Error {
    #[error("checking it takes more steps than the limit")]
    OutOfFuel,
    #[error("checking it takes more memory than the limit")]
    OutOfMemory,
    #[error("checking it goes deeper than the limit")]
    TooDeep,
    #[error("it computes a number that is larger than the limit")]
    NumberTooLarge,

    #[error("a term in it is malformed")]
    Malformed,
    #[error("it needs a constant that cannot be read, or is not declared before it")]
    Unavailable(ConstId),
    #[error("it needs a constant that the toolchain does not declare ({0:?})")]
    NoPrimitive(Primitive),
    #[error("it is, or uses, something `unsafe` or `partial`")]
    Unsafe(ConstId),
    #[error("it rests on itself")]
    Cycle,
    #[error("it has a variable that nothing binds")]
    LooseVariable,
    #[error("it has a universe parameter that it does not declare")]
    LooseUniverse,
    #[error("it gives a constant the wrong number of universes")]
    UniverseCount(ConstId),

    #[error("it uses as a type something that is not one")]
    NotAType,
    #[error("it applies something that is not a function")]
    NotAFunction,
    #[error("it gives a function an argument of the wrong type")]
    ArgumentMismatch,
    #[error("a proof or value in it does not have the stated type")]
    ValueMismatch,
    #[error("it is a theorem whose statement is not a proposition")]
    NotAProposition,
    #[error("it projects a field that the structure does not have")]
    NoSuchField,
    #[error("it projects data out of a proof")]
    DataFromProof,

    #[error("its inductive types do not agree with each other or with what is stored about them")]
    BadInductive,
    #[error("a constructor does not have the form that its inductive type requires")]
    BadConstructor,
    #[error("a constructor has a field in too large a universe")]
    FieldTooLarge,
    #[error("an inductive type occurs in its constructors other than strictly positively")]
    NotPositive,
    #[error("a recursor is not the one that follows from its inductive type")]
    BadRecursor,
    #[error("it is not the toolchain's quotient type")]
    BadQuotient,
}

impl Error {
    /// Whether the check was given up, which says nothing about the declaration.
    pub fn is_limit(self) -> bool {
        matches!(self, Self::OutOfFuel | Self::OutOfMemory | Self::TooDeep | Self::NumberTooLarge)
    }
}

pub(crate) fn require(condition: bool, otherwise: Error) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}
