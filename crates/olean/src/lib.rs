//! Reads Lean 4's compiled modules: `.olean` files with their `.server` and `.private` parts.
//!
//! Such a file is an image of Lean's heap, and Lean maps it into memory unchecked. Here it is only
//! bytes: every pointer, tag and size is checked, and the hashes and flags that Lean caches in
//! names and terms are ignored. Nothing is read from disk before it is needed.
//!
//! [`Module`] reads one module. [`Library`] joins modules into an environment for the kernel.

mod declaration;
mod error;
mod image;
mod index;
mod interface;
mod library;
mod module;
mod name;
mod object;
mod search;
mod term;

pub use declaration::Written;
pub use error::{Error, Fault};
pub use index::{Index, Listing};
pub use interface::interface;
pub use library::{Address, Library, Member, ModuleId, Origin};
pub use module::{Module, parts_of};
pub use name::{Component, Name};
pub use search::SearchPath;
pub use term::{Annotations, Binder, Brackets};
