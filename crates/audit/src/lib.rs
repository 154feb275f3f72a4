//! From the terms of a compiled module to its [`ModuleSummary`]: what each declaration and each step
//! uses, and what it means. It starts no process, and decides no status.
//!
//! A summary has direct uses only, so it is valid for as long as the module and the statements and
//! definitions that it reaches stay the same. The caller joins summaries over the whole graph.

mod declaration;
mod error;
mod format_1;
mod lines;
mod mark_visitor;
mod marks;
mod meaning;
mod module;
mod route;
mod scan;
mod shapes;
mod signature;
mod statement;
mod summary;
mod tag;
mod view;
mod walk;

pub use error::Error;
pub use module::{Verdict, summarize_module, summarize_names};
pub use route::Route;
pub use summary::*;
pub use view::{ModuleView, Surroundings};
