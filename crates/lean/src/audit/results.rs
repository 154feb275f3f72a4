//! What the audit finds, for each module and for the project.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use proofgraph_audit::ModuleSummary;
use proofgraph_model::evidence::Tally;
use proofgraph_model::{Digest, Result};
use proofgraph_olean::Address;
use proofgraph_skeleton::ModuleName;
use proofgraph_toolchain::Missing;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ambiguity::Ambiguous;

#[derive(Deserialize, Serialize)]
pub struct ModuleAudit {
    pub name: String,
    /// The hash of the module's compiled files.
    pub hash: Digest,
    /// The hash of what its names stood for in other modules when it was replayed.
    pub key: Digest,
    pub summary: ModuleSummary,
}

/// Why a module that was built has no summary.
pub enum AuditFailure {
    Rejected(String),
    /// Says which limit its replay passed.
    Stopped(String),
}

/// A declaration that only Lean's kernel accepts, although ours could read all of it.
pub struct Disagreement {
    pub module: usize,
    pub name: String,
    /// The hash of its terms, and of the statements and definitions in them. An exception names it,
    /// so that nothing but the declaration that was approved is let through.
    pub hash: Digest,
    pub is_excepted: bool,
}

pub struct ProjectAudit {
    /// For each module, if it was built and needs an audit.
    pub modules: Vec<Option<Result<ModuleAudit, AuditFailure>>>,
    /// The tags that the prose itself gives.
    pub named: ModuleSummary,
    /// The prose's names that were not looked up, because several modules declare them.
    pub ambiguous: Ambiguous,
    pub disagreements: Vec<Disagreement>,
    /// Why nothing at all was audited.
    pub missing: Option<Missing>,
    /// How many modules were replayed.
    pub replayed: usize,
    /// The pinned declarations beneath the audited modules and the prose's names.
    pub pinned_tally: Tally,
    /// The `Setup` of `auditor/Auditor/ModuleTable.lean`.
    pub setup: Value,
    /// For each module, itself and all that it imports.
    pub scopes: Vec<FixedBitSet>,
    /// For each module, the pinned modules that those import, but for the tactics' own.
    pub pinned_imports: Vec<BTreeSet<ModuleName>>,
}

impl ProjectAudit {
    pub fn audited(&self) -> impl Iterator<Item = (usize, &ModuleAudit)> {
        let found = self.modules.iter().enumerate();
        found.filter_map(|(index, verdict)| Some((index, verdict.as_ref()?.as_ref().ok()?)))
    }

    /// The pinned declarations that the summaries so far rest on directly.
    pub fn pinned_roots(&self) -> BTreeSet<Address> {
        let summary = self.audited().map(|(_, audited)| &audited.summary).chain([&self.named]);
        summary.flat_map(|summary| &summary.pinned_roots).copied().collect()
    }
}
