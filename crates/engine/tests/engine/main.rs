//! The engine without Lean: evidence that is written down here goes in, and statuses, locks, verdicts
//! of the gate and reports come out.

mod accept;
mod gate;
mod jobs;
mod snapshots;
mod statuses;
mod support;
