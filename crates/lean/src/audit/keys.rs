//! The keys under which the audits of modules are kept.

use std::collections::{BTreeSet, HashMap};

use proofgraph_model::digest;
use proofgraph_skeleton::ModuleName;

use super::blocks::Blocks;
use super::results::{ModuleAudit, ProjectAudit};

/// For each audited module, a hash of what each name in it now stands for.
pub fn keys(audit: &ProjectAudit) -> Vec<(usize, String)> {
    let blocks = Blocks::new(audit.audited());
    let mut declarers: HashMap<&str, Vec<(&str, usize)>> = HashMap::new();
    for (index, audited) in audit.audited() {
        for name in audited.facts.blocks.iter().flat_map(|block| &block.members) {
            declarers.entry(name).or_default().push((&audited.name, index));
        }
    }
    declarers.values_mut().for_each(|modules| modules.sort());
    let key = |index: usize, audited: &ModuleAudit| {
        let outside: BTreeSet<_> =
            audited.facts.references().filter(|r| r.0 != audited.name).collect();
        let names = outside.iter().map(|reference| &reference.1).chain(&audited.facts.pinned);
        let in_scope = names
            .filter_map(|name| Some((name, declarers.get(name.as_str())?)))
            .flat_map(|(name, all)| {
                let seen = all.iter().filter(|(_, module)| audit.scopes[index].contains(*module));
                seen.flat_map(|(module, _)| [name.as_str(), module])
            });
        // Two trusted modules may declare one name, so it matters which are imported.
        let pinned = digest(audit.pinned[index].iter().map(ModuleName::to_string));
        let identities = outside.iter().map(|reference| blocks.identity(reference));
        digest([digest(identities.chain(in_scope)), pinned])
    };
    audit.audited().map(|(index, audited)| (index, key(index, audited))).collect()
}
