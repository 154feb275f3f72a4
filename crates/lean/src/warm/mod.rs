//! A Lean that keeps a file's imports loaded, and is asked about that file many times. The other half
//! is `crates/toolchain/warm`.
//!
//! It runs the author's code in the very process that answers, so nothing that it says is evidence.

mod analysis;
mod goals;
mod open;
mod process;
mod search;

pub use analysis::{Connective, Counterexample, Outline, Scope, Start};
pub use goals::{Goal, Outcome, one_for_all};
pub use open::OpenLean;
pub use process::{Failure, LeanError, WarmLean};
pub use search::Declaration;
