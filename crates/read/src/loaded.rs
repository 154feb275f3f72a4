//! What every reader returns.

use proofgraph_model::{Diagnostic, Library};

/// A library, and the faults met while reading it.
#[derive(Debug)]
pub struct Loaded {
    pub library: Library,
    pub diagnostics: Vec<Diagnostic>,
}
