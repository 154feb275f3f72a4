//! Everything that touches Lean: its installation, the items' Lean files, contained Lake builds,
//! the auditor, and the evidence that results. It decides no status.

pub mod adopt;
mod ambiguity;
mod audit;
mod evidence;
pub mod git;
mod kernel;
mod lake;
mod places;
mod process;
mod progress;
pub mod prove;
mod selection;
pub mod source;
mod store;
mod tools;
mod workspace;

pub use audit::probe::Vacuous;
pub(crate) use evidence::*;
pub use lake::manifest;
pub use places::places;
pub use process::has_sandbox;
pub use progress::{Progress, Quiet};
pub use store::{cache_folder, hold, load, remove, save, state_folder, try_hold};
pub use tools::{Toolchain, contents, tools_folder};
pub use workspace::{Options, Workspace};
