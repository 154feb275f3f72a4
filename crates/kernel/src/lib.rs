//! A type checker for Lean 4 that shares no code with Lean's kernel and knows no file.
//!
//! It follows Mario Carneiro's *The Type Theory of Lean*, Lean's reference manual and *Type
//! Checking in Lean 4*. An [`Environment`] supplies constants, [`check`] judges one declaration,
//! and [`check_closure`] judges, in parallel, all that some declarations rest on.
//!
//! Terms are never substituted into. They are evaluated, in a context, to *values*: binders become
//! closures, and constants stay folded until a comparison needs them unfolded. Values are interned,
//! so most comparisons are of two integers, and each value remembers its type and its reducts.
//! All of that state belongs to one declaration, so no verdict depends on an earlier one.

mod checker;
mod closure;
mod constant;
mod declaration;
mod equal;
mod error;
mod eval;
mod ids;
mod inductive;
mod infer;
mod level;
mod literal;
mod maps;
mod primitive;
mod query;
mod quotient;
mod recursor;
mod reduce;
mod term;
mod value;

/// Verdicts that are stored hold only for the version that gave them.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub use checker::{Checker, Limits};
pub use closure::{Judge, check_closure};
pub use constant::{Constant, Constructor, Environment, Hint, Inductive, Kind, Recursor, Rule};
pub use declaration::{Checked, check, declaration_of, uses_of};
pub use error::Error;
pub use ids::{ConstId, Context};
pub use num_bigint::BigUint;
pub use primitive::{Primitive, Primitives};
pub use term::{LevelId, LevelNode, Node, NodeId, Term, TermBuilder};
pub use value::Value;
