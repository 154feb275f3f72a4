//! What a doubt is, and the kinds that there are.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

/// A sign, found with no model, that some Lean may not say what its prose says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Doubt {
    #[serde(rename = "code")]
    #[schemars(with = "String")]
    pub kind: DoubtKind,
    /// A clause about the pairing, with no capital and no full stop. Lean stands in backticks.
    pub message: String,
    /// Lean text that bears it out, such as the values of a counterexample.
    pub witness: Option<String>,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let witness = self.witness.as_ref().map(|it| format!(": `{it}`")).unwrap_or_default();
        write!(f, "{}{witness} ({})", self.message, self.kind.code())
    }
}

/// The kinds of doubt, with the gravest first. `docs/doubts.md` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DoubtKind {
    Trivial,
    Vacuous,
    Unsearched,
    RejectedBefore,
    Counterexample,
    Tautology,
    Circular,
    RepeatedClaim,
    HollowDefinition,
    ExistsImplies,
    TruncatedSubtraction,
    RoundedDivision,
    JunkValue,
    IdleVariable,
    NeedlessHypothesis,
    Negation,
    NumberSystem,
    Quantifier,
    Iff,
    Formula,
    Condition,
    Number,
    Keyword,
    LinkedDefinition,
}

impl DoubtKind {
    /// Its name in reports and in the lock.
    pub fn code(self) -> &'static str {
        match self {
            Self::Trivial => "trivial",
            Self::Vacuous => "vacuous",
            Self::Unsearched => "unsearched",
            Self::RejectedBefore => "rejected-before",
            Self::Counterexample => "counterexample",
            Self::Tautology => "tautology",
            Self::Circular => "circular",
            Self::RepeatedClaim => "repeated-claim",
            Self::HollowDefinition => "hollow-definition",
            Self::ExistsImplies => "exists-implies",
            Self::TruncatedSubtraction => "truncated-subtraction",
            Self::RoundedDivision => "rounded-division",
            Self::JunkValue => "junk-value",
            Self::IdleVariable => "idle-variable",
            Self::NeedlessHypothesis => "needless-hypothesis",
            Self::Negation => "negation",
            Self::NumberSystem => "number-system",
            Self::Quantifier => "quantifier",
            Self::Iff => "iff",
            Self::Formula => "formula",
            Self::Condition => "condition",
            Self::Number => "number",
            Self::Keyword => "keyword",
            Self::LinkedDefinition => "linked-definition",
        }
    }

    /// Whether a reviewer may accept the pairing in spite of it.
    pub fn can_be_answered(self) -> bool {
        !matches!(self, Self::Trivial | Self::Vacuous)
    }

    pub(super) fn because(self, message: impl Into<String>) -> Doubt {
        Doubt { kind: self, message: message.into(), witness: None }
    }
}

impl Serialize for DoubtKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}
