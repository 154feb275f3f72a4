//! What the probe finds out about the Lean of an item. The `report` crate makes doubts of it, and no
//! status depends on it. The files in `auditor/Auditor/Doubts` write these types.

use serde::{Deserialize, Serialize};

/// All that was found about one item.
#[derive(Debug, Default)]
pub struct Probed {
    pub examined: Vec<Examined>,
    /// Why some of its Lean could not be examined.
    pub failure: Option<String>,
}

/// What was found about a declaration, or about one place where a label stands.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Examined {
    /// Empty for a declaration.
    pub label: String,
    pub findings: Vec<Finding>,
    pub outline: Option<Outline>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Finding {
    pub kind: FindingKind,
    /// The term, name or tactic that it is about.
    pub subject: String,
    /// The values of the variables, unless the kind says otherwise.
    pub witness: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    /// A tactic derives `False` from the assumptions.
    Clash,
    Counterexample,
    /// A counterexample under which some hypothesis was only tried on samples.
    LikelyCounterexample,
    /// The two sides of the claim are the same.
    Reflexive,
    /// The conclusion is among the claim's own hypotheses.
    Circular,
    /// The claim of a step is among the hypotheses in its scope.
    Restated,
    /// A disjunction within the claim always holds.
    IdleCondition,
    AlwaysTrue,
    NeverTrue,
    /// A function gave one value on all samples, which is the witness.
    Constant,
    /// A definition does not use the argument that the witness names.
    IgnoredArgument,
    EmptyType,
    /// The proof does not mention a hypothesis.
    UnusedHypothesis,
    /// The claim held in all the cases that fail a hypothesis.
    SpareHypothesis,
    /// One of the last two, for a hypothesis that compares a variable with a number.
    SpareBound,
    Truncated,
    Rounded,
    ZeroDivisor,
    OutOfDomain,
    Wrapped,
    ExistsImplies,
    UnusedVariable,
    ShadowedVariable,
}

/// A claim, or the body of a definition, in the form in which it is compared with prose.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    /// The leading variables, each with its type as its one part.
    pub variables: Vec<Formula>,
    pub hypotheses: Vec<Formula>,
    pub conclusion: Formula,
    /// The constants and numerals in it, and in the definitions beneath it.
    pub vocabulary: Vec<String>,
    /// Nothing was left out for its size.
    pub is_whole: bool,
}

/// A term without its implicit arguments and casts, or a formula of the prose.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Formula {
    pub head: Head,
    /// The digits of a number, or the name of a constant or of a variable, bound here or not.
    pub name: String,
    pub parts: Vec<Formula>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Head {
    Number,
    /// Its parts, like those of a constant, are its arguments.
    Variable,
    Constant,
    /// Its parts, like those of the next two, are the variable's type and the body.
    All,
    Exists,
    Function,
    /// A sum or product. Its parts are the first index, the one after the last, and the term.
    Series,
    Implies,
    And,
    Or,
    Not,
    Iff,
    Equal,
    Unequal,
    Less,
    AtMost,
    Divides,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Negate,
    Absolute,
}

impl Formula {
    pub fn new(head: Head, parts: impl Into<Vec<Formula>>) -> Self {
        Self::named(head, "", parts)
    }

    pub fn named(head: Head, name: &str, parts: impl Into<Vec<Formula>>) -> Self {
        Self { head, name: name.to_owned(), parts: parts.into() }
    }

    /// Itself and all its parts at any depth, in the order in which they are written.
    pub fn nodes(&self) -> impl Iterator<Item = &Formula> {
        let mut unread = vec![self];
        std::iter::from_fn(move || {
            let next = unread.pop()?;
            unread.extend(next.parts.iter().rev());
            Some(next)
        })
    }

    pub fn has(&self, head: Head) -> bool {
        self.nodes().any(|node| node.head == head)
    }
}
