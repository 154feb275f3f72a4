//! Filling the holes of an item's Lean file.
//!
//! A warm Lean tries the candidates. What works there is compiled by a cold one, as a copy, and
//! audited. Only then is the user's file replaced, in one step.

mod bench;
mod erratum;
mod ladder;
mod outside;
mod rungs;
mod trial;

pub use bench::Workbench;
pub use erratum::erratum;
pub use ladder::{Ladder, Proof};
pub use outside::ask;
pub use rungs::Rung;
