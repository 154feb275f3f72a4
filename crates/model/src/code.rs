//! The codes of diagnostics.

use schemars::JsonSchema;
use serde::Serialize;

/// Names the rule that a diagnostic is about, as in `item-cycle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct Code(pub &'static str);

macro_rules! shared_codes {
    ($($constant:ident = $name:literal,)*) => {
        impl Code {
            $(pub const $constant: Self = Self($name);)*
            /// The codes that statuses and the gate raise or look for. A test holds each to a rule.
            pub const SHARED: &[Self] = &[$(Self::$constant),*];
        }
    };
}

shared_codes! {
    B_LEAF_CONTENT = "b-leaf-content",
    B_LEAF_LEGACY = "b-leaf-legacy",
    DEAD_NAME = "dead-name",
    DISPROVED = "disproved",
    FORBIDDEN_AXIOM = "forbidden-axiom",
    KERNELS_DISAGREE = "kernels-disagree",
    LEAN_ERROR = "lean-error",
    LIMIT_EXCEEDED = "limit-exceeded",
    LOCKED_RULE = "locked-rule",
    MARKED_NOT_PROVED = "marked-not-proved",
    NO_SANDBOX = "no-sandbox",
    NOT_A_NEGATION = "not-a-negation",
    NOT_A_THEOREM = "not-a-theorem",
    PROVED_NOT_MARKED = "proved-not-marked",
    REJECTED = "rejected",
    REPLAY_FAILED = "replay-failed",
    REQUIRE_UNMET = "require-unmet",
    STALE = "stale",
    STAMP_KEPT = "stamp-kept",
    STEP_FAILED = "step-failed",
    UNCITED_FACT = "uncited-fact",
    UNCITED_STEP = "uncited-step",
    UNDECLARED_DEPENDENCY = "undeclared-dependency",
    UNKNOWN_LABEL = "unknown-label",
    UNKNOWN_RULE = "unknown-rule",
    UNMATCHED_ENTRY = "unmatched-entry",
    UNNEEDED_CITATION = "unneeded-citation",
    UNSUPPORTED_LEAN = "unsupported-lean",
    UNUSED_DEPENDENCY = "unused-dependency",
}

impl From<&'static str> for Code {
    fn from(name: &'static str) -> Self {
        Self(name)
    }
}

impl PartialEq<&str> for Code {
    fn eq(&self, name: &&str) -> bool {
        self.0 == *name
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.0)
    }
}
