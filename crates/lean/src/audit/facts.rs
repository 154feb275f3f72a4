//! What the auditor says of one module: direct facts only. `auditor/Auditor/Report.lean` writes it.

pub use proofgraph_model::evidence::Failure;
use proofgraph_olean::Address;
use serde::{Deserialize, Serialize};

use super::origins::Origins;
use crate::kernel::Finding;
use crate::store;

pub const SORRY: &str = "sorryAx";

/// A block of the project: the name of its module, and its own.
pub type Reference = (String, String);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Facts {
    /// In the order of replay.
    pub blocks: Vec<Block>,
    pub tags: Vec<Tag>,
    pub locals: Vec<Local>,
    /// A site comes after those that it uses.
    pub sites: Vec<Site>,
    /// Every trusted constant that the module names.
    #[serde(default)]
    pub trusted: Vec<String>,
    /// The pinned declarations from which our kernel walked.
    #[serde(default)]
    pub pinned_roots: Vec<Address>,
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
    pub disputed: Option<String>,
    pub basis: Basis,
    pub face: Option<Face>,
    /// For a block with marks in it, what its conclusion uses.
    pub conclusion: Option<Basis>,
    pub failures: Vec<Failure>,
}

/// What a term uses directly.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Basis {
    pub uses: Vec<Reference>,
    /// Trusted constants. [`Facts::note_findings`] turns them into `findings`.
    #[serde(default, skip_serializing)]
    trusted: Vec<String>,
    /// What our kernel found in or under a trusted constant, with that constant.
    #[serde(default)]
    pub findings: Vec<(Finding, String)>,
    pub sites: Vec<usize>,
    /// It has a `sorry`.
    pub gap: bool,
    /// It has a `sorry` that stands for something Lean rejected.
    pub synthetic: bool,
    /// It uses an assumption.
    pub hypothesis: bool,
}

/// What importers can rely on of a block.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Face {
    pub meaning: Meaning,
    /// The inductive types that it declares.
    pub types: Vec<String>,
    pub shape: Option<Shape>,
    /// It has a name that Lean made up, which can change when something else is edited.
    pub is_auxiliary: bool,
}

/// What a definition would be an instance of. Two of one shape compete for the same symbols.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Shape {
    /// The class, and the head of each of its arguments.
    pub heads: String,
    /// Those of the heads that are the project's.
    pub about: Vec<Reference>,
}

/// A term without its proofs, as `auditor/Auditor/Meaning.lean` writes it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Meaning {
    /// After [`Facts::settle`], the hash of the text and of `origins`.
    pub text: String,
    /// The block of each of the project's constants that the text numbers.
    pub uses: Vec<Reference>,
    /// The index in [`Facts::locals`] of each free variable that the text numbers.
    pub locals: Vec<usize>,
    /// Each constant of a trusted dependency, with the module that declares it.
    #[serde(default, skip_serializing)]
    origins: Vec<(String, String)>,
    /// The names and kinds of its binders. After [`Facts::settle`], their hash.
    pub spelling: String,
    pub format_1: OldMeaning,
}

/// A term as lock format 1 took it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct OldMeaning {
    /// After [`Facts::settle`], the hash of the text.
    pub text: String,
    pub uses: Vec<Reference>,
}

/// A declaration that is said to belong to an item.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Tag {
    pub id: String,
    pub name: String,
    /// Its name with any private prefix.
    pub declaration: String,
    pub is_theorem: bool,
    pub is_denial: bool,
    /// It defines a type or a proposition, rather than giving something of one.
    pub is_type: bool,
    pub is_true: bool,
    /// Uses the declaration and nothing else.
    pub basis: Basis,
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
pub struct Site {
    pub form: String,
    pub label: String,
    pub is_true: bool,
    /// It stands for a claim that Lean could not read.
    pub is_unreadable: bool,
    /// Indices of [`Facts::locals`].
    pub scope: Vec<usize>,
    pub basis: Basis,
    pub meaning: Meaning,
}

impl Facts {
    fn bases_mut(&mut self) -> impl Iterator<Item = &mut Basis> {
        let blocks =
            self.blocks.iter_mut().flat_map(|b| b.conclusion.iter_mut().chain([&mut b.basis]));
        let tags = self.tags.iter_mut().map(|tag| &mut tag.basis);
        blocks.chain(tags).chain(self.sites.iter_mut().map(|site| &mut site.basis))
    }

    /// Every block of the project that the module names.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.blocks.iter().flat_map(|block| &block.basis.uses)
    }

    /// Whether the same modules would give the same facts again. A rejection may be due to a name
    /// or a file that was missing, which no key would notice.
    pub fn is_lasting(&self) -> bool {
        let blocks = self.blocks.iter().filter(|block| block.is_checkable);
        let bases =
            blocks.clone().map(|block| &block.basis).chain(self.tags.iter().map(|t| &t.basis));
        let mut findings = bases.flat_map(|basis| &basis.findings);
        blocks.clone().all(|block| block.rejected.is_none() && block.disputed.is_none())
            && !findings.any(|(finding, _)| matches!(finding, Finding::Rejected(..)))
    }

    /// Adds to a fresh report what lies in and under each trusted constant.
    pub fn note_findings(&mut self, find: impl Fn(&str) -> Vec<Finding>) {
        let mut trusted = Vec::new();
        for basis in self.bases_mut() {
            for name in std::mem::take(&mut basis.trusted) {
                basis.findings.extend(find(&name).into_iter().map(|found| (found, name.clone())));
                trusted.push(name);
            }
        }
        trusted.sort();
        trusted.dedup();
        self.trusted = trusted;
    }

    /// Shrinks a fresh report to what is kept.
    pub fn settle(&mut self, origins: &mut Origins) {
        for failure in self.blocks.iter_mut().flat_map(|block| &mut block.failures) {
            failure.message = crate::lake::brief(&failure.message);
        }
        let faces = self.blocks.iter_mut().flat_map(|block| &mut block.face);
        let meanings = (faces.map(|face| &mut face.meaning))
            .chain(self.tags.iter_mut().map(|tag| &mut tag.meaning))
            .chain(self.locals.iter_mut().map(|local| &mut local.meaning))
            .chain(self.sites.iter_mut().map(|site| &mut site.meaning));
        for meaning in meanings {
            let pinned = std::mem::take(&mut meaning.origins).into_iter();
            let pinned = pinned.flat_map(|(name, module)| [name, origins.of(module)]);
            meaning.text = store::digest([meaning.text.clone()].into_iter().chain(pinned));
            meaning.spelling = store::digest([&meaning.spelling]);
            meaning.format_1.text = store::digest([&meaning.format_1.text]);
        }
    }
}
