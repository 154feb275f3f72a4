//! Our kernel's verdicts on one of the project's modules, and the summary that has both kernels'.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use proofgraph_audit::{
    ModuleSummary, ModuleView, PinnedFinding, Surroundings, Verdict, summarize_module,
    summarize_names,
};
use proofgraph_kernel::{ConstId, Error, Limits, check, check_closure, declaration_of};
use proofgraph_lake::brief;
use proofgraph_model::Result;
use proofgraph_olean::ModuleId;

use super::Kernel;
use super::catalog::{explain, name_of};
use crate::audit::results::AuditFailure;

/// Declarations that need more memory than this are checked again, one at a time.
const BYTES_SIDE_BY_SIDE: usize = 1 << 29;

/// Our kernel's verdict on each declaration of a module.
pub struct Verdicts(HashMap<ConstId, Result<(), Error>>);

impl Surroundings for Kernel<'_> {
    fn module_name(&self, module: ModuleId) -> String {
        self.catalog.names.get(&module).cloned().unwrap_or_default()
    }

    fn origin(&self, module: ModuleId) -> String {
        self.origins.of(self.catalog.library.member(module).name.to_string())
    }

    fn findings(&self, declaration: ConstId) -> Vec<PinnedFinding> {
        let unchecked = || {
            let name = name_of(&self.catalog.library, declaration);
            vec![PinnedFinding::Rejected(name, "no kernel has checked it".to_owned())]
        };
        self.pinned.findings(declaration).map_or_else(unchecked, |found| found.cloned().collect())
    }
}

impl Kernel<'_> {
    /// The library's module for one that [`Self::reach`] has been given.
    fn reached_module(&self, module: usize) -> Result<ModuleId, AuditFailure> {
        if let Some(why) = self.catalog.unreadable.get(&module) {
            return Err(AuditFailure::Rejected(why.clone()));
        }
        let id = self.catalog.ids.get(&module).filter(|_| self.roots.contains_key(&module));
        id.copied().ok_or_else(|| AuditFailure::Rejected("proofgraph has not read it".to_owned()))
    }

    /// Checks the declarations of one module, within the limits that its replay has.
    pub fn check(&self, module: usize) -> Result<Verdicts, AuditFailure> {
        let (library, given) = (&self.catalog.library, self.project.limits);
        let constants = library.constants(self.reached_module(module)?);
        let own: BTreeSet<_> = constants.map(|id| declaration_of(library, id)).collect();
        let alone = (given.memory_mb as usize).saturating_mul(1 << 20);
        let within = |bytes| Limits { bytes, ..Limits::default() };
        let (start, time) = (Instant::now(), Duration::from_secs(given.seconds));
        let turn = Mutex::new(());
        let judge = |id| {
            (own.contains(&id) && start.elapsed() < time).then_some(())?;
            let checked = check(library, id, within(alone.min(BYTES_SIDE_BY_SIDE)));
            if checked.verdict != Err(Error::OutOfMemory) || alone <= BYTES_SIDE_BY_SIDE {
                return Some(checked);
            }
            let _turn = turn.lock();
            (start.elapsed() < time).then(|| check(library, id, within(alone)))
        };
        let checked = check_closure(&Vec::from_iter(own.iter().copied()), &judge);
        if checked.len() < own.len() {
            let limit = format!("proofgraph's kernel took more than {} seconds", given.seconds);
            return Err(AuditFailure::Stopped(limit));
        }
        Ok(Verdicts(checked.into_iter().map(|one| (one.members[0], one.verdict)).collect()))
    }

    /// The summary of a module. `rejections` has Lean's verdict on each of its constants, in the order
    /// in which they are stored. A constant without a verdict from each kernel is not accepted.
    pub fn summary(
        &self,
        module: usize,
        ours: &Verdicts,
        rejections: &[Option<String>],
    ) -> Result<ModuleSummary, AuditFailure> {
        let library = &self.catalog.library;
        let rejection = |&member: &ConstId| {
            let verdict = rejections.get(library.locate(member).1 as usize).cloned();
            verdict.unwrap_or_else(|| Some("Lean did not replay it".to_owned()))
        };
        let verdict = |id, members: &[ConstId]| {
            let rejected = members.iter().find_map(rejection);
            let checked = ours.0.get(&id).copied().unwrap_or(Err(Error::Unavailable(id)));
            let disputed = checked.err().filter(|_| rejected.is_none());
            Verdict {
                rejected,
                disputed: disputed.map(|error| (error, explain(library, id, error))),
            }
        };
        let mut summary = self.audit(module, |view| summarize_module(view, &verdict))?;
        for failure in summary.blocks.iter_mut().flat_map(|block| &mut block.failures) {
            failure.message = brief(&failure.message);
        }
        Ok(summary)
    }

    /// The tags that the prose gives. `module` is the one that imports all others.
    pub fn named(
        &self,
        module: usize,
        named: &[(String, String)],
    ) -> Result<ModuleSummary, AuditFailure> {
        self.audit(module, |view| summarize_names(view, named))
    }

    fn audit(
        &self,
        module: usize,
        take: impl FnOnce(&ModuleView) -> Result<ModuleSummary, proofgraph_audit::Error>,
    ) -> Result<ModuleSummary, AuditFailure> {
        let library = &self.catalog.library;
        let summary = take(&ModuleView::new(library, self.reached_module(module)?, self));
        let summary = summary.map_err(|error| AuditFailure::Rejected(error.to_string()))?;
        let pinned_roots = self.roots[&module].iter().map(|&root| library.address(root)).collect();
        Ok(ModuleSummary { pinned_roots, ..summary })
    }
}
