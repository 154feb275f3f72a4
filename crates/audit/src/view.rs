//! What constants mean in the module under audit, and how its summary refers to them.

use std::collections::BTreeSet;

use proofgraph_kernel::{ConstId, Environment, Kind, declaration_of};
use proofgraph_model::digest;
use proofgraph_olean::{Library, ModuleId, Origin};

use crate::error::Result;
use crate::lines::{Lines, is_own, name_text};
use crate::marks::Known;
use crate::meaning::{self, Text};
use crate::scan::Uses;
use crate::summary::{BlockRef, DirectUses, Meaning, OldMeaning, PinnedFinding};

/// What an audit has to be told of all that lies outside the module.
pub trait Surroundings {
    /// The name by which summaries refer to one of the project's modules.
    fn module_name(&self, module: ModuleId) -> String;

    /// What a fingerprint says of where the constants of a pinned package's module come from.
    fn origin(&self, module: ModuleId) -> String;

    /// All that is found in and beneath a pinned declaration.
    fn findings(&self, declaration: ConstId) -> Vec<PinnedFinding>;
}

/// A library as one of its modules sees it.
pub struct ModuleView<'a> {
    pub(crate) library: &'a Library,
    pub(crate) module: ModuleId,
    surroundings: &'a dyn Surroundings,
    pub(crate) known: Known,
}

impl<'a> ModuleView<'a> {
    pub fn new(library: &'a Library, module: ModuleId, surroundings: &'a dyn Surroundings) -> Self {
        Self { library, module, surroundings, known: Known::new(library, module) }
    }

    pub(crate) fn name(&self, id: ConstId) -> Result<String> {
        Ok(self.library.name(id)?.to_string())
    }

    pub(crate) fn kind(&self, id: ConstId) -> Option<&'a Kind> {
        self.library.constant(id).map(|constant| &constant.kind)
    }

    pub(crate) fn is_theorem(&self, id: ConstId) -> bool {
        matches!(self.kind(id), Some(Kind::Theorem))
    }

    pub(crate) fn reference(&self, id: ConstId) -> Result<BlockRef> {
        let module = self.surroundings.module_name(self.library.locate(id).0);
        Ok((module, self.name(declaration_of(self.library, id))?))
    }

    pub(crate) fn references(&self, constants: &[ConstId]) -> Result<Vec<BlockRef>> {
        constants.iter().map(|&id| self.reference(id)).collect()
    }

    pub(crate) fn direct_uses(&self, uses: &Uses) -> Result<DirectUses> {
        let (mut own, mut findings, mut gap) = (BTreeSet::new(), Vec::new(), false);
        for &id in &uses.constants {
            if is_own(self.library, id) {
                own.insert(self.reference(id)?);
            } else if Some(id) == self.known.sorry {
                gap = true;
            } else {
                for finding in self.surroundings.findings(declaration_of(self.library, id)) {
                    findings.push((finding, self.name(id)?));
                }
            }
        }
        let &Uses { ref sites, ref choices, synthetic, hypothesis, .. } = uses;
        let [sites, choices] = [sites, choices].map(|set| set.iter().copied().collect());
        let uses = Vec::from_iter(own);
        Ok(DirectUses { uses, findings, sites, choices, gap, synthetic, hypothesis })
    }

    pub(crate) fn meaning(
        &self,
        Text { lines, locals, spelling }: Text,
        old: Lines,
    ) -> Result<Meaning> {
        let mut fields = vec![lines.text];
        for id in lines.pinned {
            let (module, _) = self.library.locate(id);
            if self.library.member(module).origin == Origin::Package {
                fields.push(name_text(&self.library.name(id)?, meaning::quote));
                fields.push(self.surroundings.origin(module));
            }
        }
        Ok(Meaning {
            text: digest(fields),
            uses: self.references(&lines.own)?,
            locals,
            spelling: digest([spelling]),
            format_1: OldMeaning { text: digest([&old.text]), uses: self.references(&old.own)? },
        })
    }
}
