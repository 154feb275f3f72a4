//! When a module's cached summary may be used again.
//!
//! A summary depends on three things: the module's own terms, which declaration each name in them
//! stands for, and what a kernel can see of those declarations, which is their types and the values
//! of definitions. The hash of the compiled files covers the first, and the key covers the other two:
//! it has the modules in scope that declare each name, and the identity of each block that is used,
//! which takes in the identities of the blocks beneath it. The proof of an imported theorem is in
//! neither, since no kernel looks into it. What that proof rests on is joined afresh on every run.
//!
//! A key is computed from other modules' summaries, so replaying one module can change the keys of
//! its importers. The audit therefore repeats until no key differs. That ends, because a round that
//! does not end it replays some module, and no module is replayed twice. One replay is enough, since
//! it reads the compiled files as they are now, and no summary.

use std::collections::{BTreeSet, HashMap};

use proofgraph_model::{Digest, digest};
use proofgraph_skeleton::ModuleName;

use super::blocks::Blocks;
use super::results::{ModuleAudit, ProjectAudit};

/// For each audited module, a hash of what each name in it now stands for.
pub fn keys(audit: &ProjectAudit) -> Vec<(usize, Digest)> {
    let blocks = Blocks::new(audit.audited());
    let mut declarers: HashMap<&str, Vec<(&str, usize)>> = HashMap::new();
    for (index, audited) in audit.audited() {
        for name in audited.summary.blocks.iter().flat_map(|block| &block.members) {
            declarers.entry(name).or_default().push((&audited.name, index));
        }
    }
    declarers.values_mut().for_each(|modules| modules.sort());
    let key = |index: usize, audited: &ModuleAudit| {
        let outside: BTreeSet<_> =
            audited.summary.references().filter(|r| r.0 != audited.name).collect();
        let names = outside.iter().map(|reference| &reference.1).chain(&audited.summary.pinned);
        let in_scope = names
            .filter_map(|name| Some((name, declarers.get(name.as_str())?)))
            .flat_map(|(name, all)| {
                let seen = all.iter().filter(|(_, module)| audit.scopes[index].contains(*module));
                seen.flat_map(|(module, _)| [name.as_str(), module])
            });
        // Two pinned modules may declare one name, so it matters which are imported.
        let pinned = digest(audit.pinned_imports[index].iter().map(ModuleName::to_string));
        let identities = outside.iter().map(|reference| blocks.identity(reference));
        digest([digest(identities.chain(in_scope)), pinned])
    };
    audit.audited().map(|(index, audited)| (index, key(index, audited))).collect()
}
