//! The summary of one module: all that the rest of a check needs to know of its terms.

use proofgraph_model::evidence::Failure;
use proofgraph_model::{Digest, Label};
use proofgraph_olean::Address;
use serde::{Deserialize, Serialize};

use crate::Route;

pub const SORRY: &str = "sorryAx";

/// A block of the project: the name of its module, and its own.
pub type BlockRef = (String, String);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct ModuleSummary {
    /// A block comes after those that it uses.
    pub blocks: Vec<Block>,
    pub tags: Vec<ItemTag>,
    pub locals: Vec<Local>,
    /// A site comes after those that it uses.
    pub sites: Vec<MarkSite>,
    /// Every pinned constant that the module names.
    pub pinned: Vec<String>,
    /// The pinned declarations from which our kernel walked.
    pub pinned_roots: Vec<Address>,
}

/// What is worth telling about a pinned declaration, which is named first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum PinnedFinding {
    /// It is an axiom other than the standard three.
    Axiom(String),
    /// Neither kernel accepts it, for this reason.
    Rejected(String, String),
    /// Only Lean's kernel accepts it. Ours does not, for this reason.
    Doubted(String, String),
}

/// One declaration, or one inductive type with its constructors and recursors.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Block {
    pub name: String,
    pub shown_name: String,
    pub members: Vec<String>,
    pub is_axiom: bool,
    /// It is neither `unsafe` nor `partial`.
    pub is_checkable: bool,
    /// Why Lean's kernel did not accept it.
    pub rejected: Option<String>,
    /// Why ours did not, if Lean's did.
    pub disputed: Option<Dispute>,
    pub direct_uses: DirectUses,
    pub signature: Option<Signature>,
    pub proof: Option<Proof>,
    pub failures: Vec<Failure>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Dispute {
    pub why: String,
    /// The hash of the block's terms, proofs included. It is missing if they cannot be read, or rest
    /// on something that cannot be checked.
    pub terms: Option<Digest>,
    /// Our kernel would say the same again, whatever the limits and the other files.
    pub is_lasting: bool,
}

/// The value of a block that has marks in it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Proof {
    pub conclusion: DirectUses,
    pub route: Route,
}

/// What a term uses directly.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct DirectUses {
    pub uses: Vec<BlockRef>,
    /// What our kernel found in or under a pinned constant, with that constant.
    pub findings: Vec<(PinnedFinding, String)>,
    pub sites: Vec<usize>,
    /// The sites that vouch for the existence of a variable in it.
    pub choices: Vec<usize>,
    /// It has a `sorry`.
    pub gap: bool,
    /// It has a `sorry` that stands for something Lean rejected.
    pub synthetic: bool,
    /// It uses an assumption.
    pub hypothesis: bool,
}

/// What importers can rely on of a block.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Signature {
    pub meaning: Meaning,
    /// The inductive types that it declares.
    pub types: Vec<String>,
    pub instance: Option<InstanceType>,
    /// It has a name that Lean made up, which can change when something else is edited.
    pub is_auxiliary: bool,
}

/// What a definition would be an instance of. Two with the same heads compete for the
/// same symbols.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct InstanceType {
    /// The class, and the head of each of its arguments.
    pub heads: String,
    /// Those of the heads that are the project's.
    pub about: Vec<BlockRef>,
}

/// A term without its proofs, in both lock formats.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Meaning {
    /// The hash of its text, and of where each constant of a pinned package comes from.
    pub text: Digest,
    /// The block of each of the project's constants that the text numbers.
    pub uses: Vec<BlockRef>,
    /// The index in [`ModuleSummary::locals`] of each free variable that the text numbers.
    pub locals: Vec<usize>,
    /// The hash of the names and brackets of its binders.
    pub spelling: Digest,
    pub format_1: OldMeaning,
}

/// A term as lock format 1 took it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct OldMeaning {
    /// The hash of its text.
    pub text: Digest,
    pub uses: Vec<BlockRef>,
}

/// A declaration that is said to belong to an item.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct ItemTag {
    pub id: String,
    pub name: String,
    /// Its name with any private prefix.
    pub declaration: String,
    pub is_theorem: bool,
    pub is_denial: bool,
    /// It defines a type or a proposition, rather than giving something of one.
    pub is_type: bool,
    pub is_trivial: bool,
    /// Uses the declaration and nothing else.
    pub direct_uses: DirectUses,
    pub meaning: Meaning,
    /// It is a theorem with variables or hypotheses.
    pub assumes: bool,
    /// The block of this module that shows that its hypotheses can hold.
    pub witness: Option<String>,
}

/// A variable, definition or assumption in the scope of some site.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Local {
    pub name: String,
    pub meaning: Meaning,
    pub is_hypothesis: bool,
    pub is_definition: bool,
}

/// One place where a label stands in a proof term.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct MarkSite {
    pub form: String,
    pub label: Label,
    pub is_trivial: bool,
    /// It stands for a claim that Lean could not read.
    pub is_unreadable: bool,
    /// Indices of [`ModuleSummary::locals`].
    pub scope: Vec<usize>,
    pub direct_uses: DirectUses,
    pub meaning: Meaning,
}

impl ModuleSummary {
    /// Every block of the project that the module names.
    pub fn references(&self) -> impl Iterator<Item = &BlockRef> {
        self.blocks.iter().flat_map(|block| &block.direct_uses.uses)
    }

    /// Whether the same modules would give the same summary again. A rejection may be due to a name
    /// or a file that was missing, which no key would notice.
    pub fn is_lasting(&self) -> bool {
        let blocks = self.blocks.iter().filter(|block| block.is_checkable);
        let all_uses = blocks
            .clone()
            .map(|block| &block.direct_uses)
            .chain(self.tags.iter().map(|t| &t.direct_uses));
        let mut findings = all_uses.flat_map(|direct_uses| &direct_uses.findings);
        blocks.clone().all(|block| {
            block.rejected.is_none()
                && block.disputed.as_ref().is_none_or(|dispute| dispute.is_lasting)
        }) && !findings.any(|(finding, _)| matches!(finding, PinnedFinding::Rejected(..)))
    }
}
