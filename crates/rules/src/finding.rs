//! How a rule reports what it finds.

use proofgraph_model::{Diagnostic, Span};

pub(crate) type Findings = Vec<Diagnostic>;

/// A finding. Running the rule fills in its code, severity and item.
pub(crate) fn found(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("", message).at(span)
}

/// Adds a guess at what was meant, if there is one.
pub(crate) fn hint(found: Diagnostic, guess: Option<&str>) -> Diagnostic {
    match guess {
        Some(guess) => found.help(format!("did you mean `{guess}`?")),
        None => found,
    }
}
