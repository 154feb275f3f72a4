//! The numbers by which every part of the kernel refers to constants and contexts.

use serde::{Deserialize, Serialize};

/// A constant of an [`Environment`]. Names are the environment's business, so two constants of one
/// name are simply two constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct ConstId(pub u32);

/// A term, the levels at which it is read, and a value for each binder that has been entered.
/// It belongs to one [`Checker`](crate::Checker), and is meaningless to any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Context(pub(crate) u32);
