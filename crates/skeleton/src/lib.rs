//! Lean as text: where the items' files are, what is in them, and keeping them in step with the
//! prose. It starts no process, and nothing here is evidence.

mod focus;
mod holes;
mod item_files;
mod label_matching;
mod labels;
mod name;
mod outline;
mod placeholder;
mod places;
mod quote;
mod renaming;
mod reply;
mod skeleton;
mod sync;
mod synced;
#[cfg(test)]
mod tests;
mod update;

pub use focus::{Focused, focus, whole_proof};
pub use holes::{Filling, Place, erratum_form, fill, holes};
pub use item_files::{ITEMS, ItemFiles, lean_files_in, project_folder};
pub use name::{ModuleName, bare, escaped};
pub use outline::{FormText, Outline};
pub use places::places;
pub use renaming::follow_renamings;
pub use reply::{LONGEST_REPLY, sanitize_reply, sanitize_trial};
pub use sync::{Accepted, sync};
pub use synced::{Change, Synced};
