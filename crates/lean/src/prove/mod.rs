//! Filling the holes of an item's Lean file.
//!
//! One Lean process tries all candidates on a scratch copy. What works there is compiled, again as
//! a copy, and audited. Only then is the user's file replaced, in one step.

mod bench;
mod outside;
mod search;
mod trial;

pub use bench::Workbench;
pub use outside::ask;
pub use search::{Attempt, Found, LADDER, Request};
