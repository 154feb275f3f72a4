//! `review` and `reject`: listing what waits for a reviewer, and recording verdicts on single
//! pairings, whether they come from the command line, the review page or an outside model.

pub mod outside;
mod queue;
mod rulings;

pub use crate::selection::find_pairing;
pub use queue::{Asked, waiting};
pub use rulings::{Ruling, Verdict, record_rulings, reject, rule};
