//! Finding or installing Lean, and compiling our own Lean code with it: the tactics that users
//! import, the programs of the auditor, and the warm Lean.

mod compile;
mod sources;
mod toolchain;
mod tools;

pub use sources::{LAKEFILE, Tool, contents, has_current_tactics, tactics, tools_folder};
pub use toolchain::{
    FIRST_FOR_TACTICS, TESTED, Toolchain, caution, default_version, toolchain_file,
};
pub use tools::{Missing, Tools};
