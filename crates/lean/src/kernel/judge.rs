//! Our kernel's verdict on the declarations of one of the project's modules.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use proofgraph_kernel::{Checked, ConstId, Error, Limits, check, check_closure, declaration_of};

use super::names::{Spellings, decode};
use super::{Finding, Kernel, explain, is_pinned, name_of};
use crate::audit::Refusal;
use crate::audit::facts::{Block, Facts, SORRY};

/// Declarations that need more memory than this are checked again, one at a time.
const BYTES_SIDE_BY_SIDE: usize = 1 << 29;

/// The declarations for which each printed name may stand. `None` is a name that we cannot resolve.
type Meanings<'s> = HashMap<&'s str, Vec<Option<ConstId>>>;

impl Kernel<'_> {
    /// Completes the auditor's facts on a module that [`Self::reach`] has been given. Whatever we
    /// cannot match with those facts counts as not accepted.
    pub fn judge(
        &self,
        module: usize,
        facts: &mut Facts,
        names: &Spellings,
    ) -> Result<(), Refusal> {
        let library = &self.catalog.library;
        if let Some(why) = self.catalog.unreadable.get(&module) {
            return Err(Refusal::Rejected(why.clone()));
        }
        let (Some(&id), Some(roots)) = (self.catalog.ids.get(&module), self.roots.get(&module))
        else {
            return Err(Refusal::Rejected("proofgraph's kernel has not read it".to_owned()));
        };
        let mut meanings = Meanings::new();
        for (printed, components) in names {
            let found = decode(components).and_then(|name| library.resolve(id, &name).ok());
            meanings.entry(printed).or_default().push(found.map(|id| declaration_of(library, id)));
        }
        facts.pinned_roots = roots.iter().map(|&root| library.address(root)).collect();
        facts.note_findings(|name| self.findings(name, &meanings));

        let declaration = |block: &Block| match meanings.get(block.name.as_str())?[..] {
            [Some(only)] if library.locate(only).0 == id => Some(only),
            _ => None,
        };
        let accepted = facts.blocks.iter().filter(|block| block.rejected.is_none());
        let checked = self.check_own(accepted.filter_map(declaration).collect())?;
        for block in facts.blocks.iter_mut().filter(|block| block.rejected.is_none()) {
            block.disputed = match declaration(block).and_then(|id| checked.get(&id)) {
                Some(checked) => self.objection(block, checked),
                None => Some("it does not find the declaration".to_owned()),
            };
        }
        Ok(())
    }

    /// All that is found in and beneath the pinned constant that a printed name stands for.
    fn findings(&self, name: &str, meanings: &Meanings) -> Vec<Finding> {
        let unchecked =
            || vec![Finding::Rejected(name.to_owned(), "no kernel has checked it".to_owned())];
        let of = |id: &Option<ConstId>| match id.and_then(|id| self.pinned.findings(id)) {
            Some(findings) => findings.cloned().collect(),
            None => unchecked(),
        };
        meanings.get(name).map_or_else(unchecked, |ids| ids.iter().flat_map(of).collect())
    }

    /// Checks some declarations of one module, within the limits that its replay had.
    fn check_own(&self, own: BTreeSet<ConstId>) -> Result<HashMap<ConstId, Checked>, Refusal> {
        let (library, given) = (&self.catalog.library, self.project.limits);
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
            return Err(Refusal::Stopped(limit));
        }
        Ok(checked.into_iter().map(|one| (one.members[0], one)).collect())
    }

    /// Why we do not vouch for a block that Lean accepts. Statuses are joined along the auditor's
    /// account of what it rests on, so that account must leave out nothing that we found.
    fn objection(&self, block: &Block, checked: &Checked) -> Option<String> {
        let library = &self.catalog.library;
        if let Err(error) = checked.verdict {
            return Some(explain(library, checked.members[0], error));
        }
        if checked.is_axiom != block.is_axiom || checked.members.len() != block.members.len() {
            return Some("it reads another kind of declaration".to_owned());
        }
        let is_told = |finding: &Finding| {
            block.basis.findings.iter().any(|(told, _)| told == finding)
                || block.basis.gap && matches!(finding, Finding::Axiom(name) if name == SORRY)
        };
        let is_accounted_for = |&&used: &&ConstId| {
            if is_pinned(library, used) {
                return self.pinned.findings(used).is_some_and(|mut found| found.all(is_told));
            }
            let (home, _) = library.locate(used);
            let is_home =
                |(name, _): &(String, String)| self.catalog.names.get(name) == Some(&home);
            block.basis.uses.iter().any(is_home)
        };
        let missed = checked.uses.iter().find(|used| !is_accounted_for(used))?;
        Some(format!("it takes `{}` for another declaration", name_of(library, *missed)))
    }
}
