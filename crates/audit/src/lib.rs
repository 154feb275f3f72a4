//! From the terms of a compiled module to its [`Facts`]: what each declaration and each step uses,
//! and what it means. It starts no process, and decides no status.
//!
//! The facts are direct ones only, so they hold for as long as the module and the statements and
//! definitions that it reaches stay the same. The caller joins them over the whole graph.

mod declaration;
mod error;
mod face;
mod facts;
mod flow;
mod format_1;
mod lines;
mod marks;
mod meaning;
mod module;
mod route;
mod scan;
mod shapes;
mod statement;
mod tag;
mod view;
mod walk;

pub use error::Error;
pub use facts::*;
pub use module::{Verdict, module_facts, named_facts};
pub use route::Route;
pub use view::{ModuleView, Surroundings};
