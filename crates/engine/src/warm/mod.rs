//! `goal`, `try` and `search`: the questions that are put to a warm Lean, and the edits that follow.
//!
//! A [`WarmSession`] keeps its Leans from one question to the next. It locks the library's folder only
//! to build an item's imports or to write, so several can work in one checkout.

mod attempt;
mod edit;
mod goal;
mod kept_library;
mod leases;
mod ranking;
mod search;
mod session;
mod target;
mod write;

pub use attempt::{Trial, Tried, Verdict, Writing};
pub use edit::{Edit, Edited, ItemText, Reading};
pub use goal::{Goals, HoleGoals};
pub use leases::{Assignment, Leases};
pub use proofgraph_lean::warm::{Declaration, LeanError};
pub use search::{Findings, FoundItem};
pub use session::WarmSession;
