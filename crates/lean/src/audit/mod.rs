//! The incremental audit. A module's facts are kept for as long as its build output, and every
//! statement and definition that it reaches, stay as they were.

pub mod blocks;
mod exceptions;
pub mod printer;
pub mod probe;
mod replay;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fixedbitset::FixedBitSet;
use proofgraph_model::Result;
use proofgraph_olean::Address;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::blocks::Blocks;
use self::exceptions::Disagreement;
use self::replay::Replay;
use crate::ambiguity::Ambiguous;
use crate::kernel::{self, Tally};
use crate::lake::Project;
use crate::lake::build::Outcome;
use crate::lake::modules::Modules;
use crate::source::ModuleName;
use crate::store;
use crate::tools::{Missing, Tool};
use proofgraph_audit::Facts;

#[derive(Deserialize, Serialize)]
pub struct Audited {
    pub name: String,
    /// Of its build output.
    pub hash: String,
    /// Of what it reaches in other modules.
    key: String,
    pub facts: Facts,
}

/// Why a module that was built has no facts.
pub enum Refusal {
    Rejected(String),
    /// Says which limit its replay passed.
    Stopped(String),
}

#[derive(Default, Deserialize, Serialize)]
struct Cache {
    /// The auditor, our kernel and the trusted code.
    key: String,
    modules: BTreeMap<String, Audited>,
    /// The last facts on the prose's names, each with the key of all that they were looked up in.
    named: Vec<(String, Facts)>,
}

pub struct Audit {
    /// For each module, if it was built and needs an audit.
    pub modules: Vec<Option<Result<Audited, Refusal>>>,
    /// The tags that the prose itself gives.
    pub named: Facts,
    /// The prose's names that were not looked up, because several modules declare them.
    pub ambiguous: Ambiguous,
    pub disagreements: Vec<Disagreement>,
    /// Why nothing at all was audited.
    pub missing: Option<Missing>,
    /// How many modules were replayed.
    pub replayed: usize,
    /// The pinned declarations beneath the audited modules and the prose's names.
    pub pinned_tally: Tally,
    /// The `Setup` of `auditor/Auditor/World.lean`.
    setup: Value,
    /// For each module, itself and all that it imports.
    scopes: Vec<FixedBitSet>,
    /// For each module, the trusted modules that those import, but for the tactics' own.
    pinned: Vec<BTreeSet<ModuleName>>,
}

impl Audit {
    pub fn audited(&self) -> impl Iterator<Item = (usize, &Audited)> {
        let found = self.modules.iter().enumerate();
        found.filter_map(|(index, verdict)| Some((index, verdict.as_ref()?.as_ref().ok()?)))
    }

    /// The pinned declarations that the facts so far rest on directly.
    fn pinned_roots(&self) -> BTreeSet<Address> {
        let facts = self.audited().map(|(_, audited)| &audited.facts).chain([&self.named]);
        facts.flat_map(|facts| &facts.pinned_roots).copied().collect()
    }

    pub fn pinned_imports(&self, module: usize) -> &BTreeSet<ModuleName> {
        &self.pinned[module]
    }

    /// For each audited module, a hash of what each name in it now stands for.
    fn keys(&self) -> Vec<(usize, String)> {
        let blocks = Blocks::new(self.audited());
        let mut declarers: HashMap<&str, Vec<(&str, usize)>> = HashMap::new();
        for (index, audited) in self.audited() {
            for name in audited.facts.blocks.iter().flat_map(|block| &block.members) {
                declarers.entry(name).or_default().push((&audited.name, index));
            }
        }
        declarers.values_mut().for_each(|modules| modules.sort());
        let key = |index: usize, audited: &Audited| {
            let outside: BTreeSet<_> =
                audited.facts.references().filter(|r| r.0 != audited.name).collect();
            let names = outside.iter().map(|reference| &reference.1).chain(&audited.facts.pinned);
            let in_scope = names
                .filter_map(|name| Some((name, declarers.get(name.as_str())?)))
                .flat_map(|(name, all)| {
                    let seen =
                        all.iter().filter(|(_, module)| self.scopes[index].contains(*module));
                    seen.flat_map(|(module, _)| [name.as_str(), module])
                });
            // Two trusted modules may declare one name, so it matters which are imported.
            let pinned = store::digest(self.pinned[index].iter().map(ModuleName::to_string));
            let identities = outside.iter().map(|reference| blocks.identity(reference));
            store::digest([store::digest(identities.chain(in_scope)), pinned])
        };
        self.audited().map(|(index, audited)| (index, key(index, audited))).collect()
    }
}

/// For each module, itself and all that it imports.
fn scopes(modules: &Modules) -> Vec<FixedBitSet> {
    let mut scopes: Vec<FixedBitSet> = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let mut scope = FixedBitSet::with_capacity(modules.len());
        scope.insert(index);
        module.imports.iter().for_each(|&import| scope.union_with(&scopes[import]));
        scopes.push(scope);
    }
    scopes
}

fn pinned_imports(modules: &Modules) -> Vec<BTreeSet<ModuleName>> {
    let mut pinned: Vec<BTreeSet<ModuleName>> = Vec::new();
    for module in modules {
        let own = module.trusted_imports.iter().filter(|_| !module.is_tactics());
        let inherited = module.imports.iter().flat_map(|&import| &pinned[import]);
        pinned.push(own.chain(inherited).collect::<BTreeSet<_>>().into_iter().cloned().collect());
    }
    pinned
}

/// What the Lean programs are told. After the modules comes one more, in whose scope the prose's
/// names are looked up.
fn setup(project: &Project, modules: &Modules, outcomes: &[Outcome]) -> Value {
    let mut entries = Vec::new();
    for (module, outcome) in modules.iter().zip(outcomes) {
        let parts = match outcome {
            Outcome::Built { parts, .. } if !module.is_tactics() => &parts[..],
            _ => &[],
        };
        let name = module.name.to_string();
        entries.push(json!({ "name": name, "parts": parts, "imports": module.imports }));
    }
    let all: Vec<_> = (0..modules.len()).collect();
    entries.push(json!({ "name": "the prose", "parts": [], "imports": all }));
    let imports: BTreeSet<_> =
        modules.iter().flat_map(|m| &m.trusted_imports).map(|n| &n.0).collect();
    let folders = kernel::pinned_folders(project);
    json!({ "modules": entries, "trustedImports": imports, "trustedFolders": folders })
}

/// Audits the modules that were built. `named` pairs ids with the declarations that their prose
/// names.
pub fn run(
    project: &Project,
    modules: &Modules,
    outcomes: &[Outcome],
    named: &[(String, String)],
) -> Result<Audit> {
    let path = project.state.join("audit");
    let key = store::digest([&project.tools.id, &kernel::version(), &project.pins()]);
    let mut cache: Cache = store::load(&path);
    if project.fresh || cache.key != key {
        cache = Cache { key, ..Cache::default() };
    }
    let hash_of = |index: usize| match &outcomes[index] {
        Outcome::Built { hash, .. } if !modules[index].is_tactics() => Some(hash),
        _ => None,
    };
    let mut audit = Audit {
        modules: Vec::new(),
        named: Facts::default(),
        ambiguous: Ambiguous::default(),
        disagreements: Vec::new(),
        missing: project.tool(Tool::Replay)?.err(),
        replayed: 0,
        pinned_tally: Tally::default(),
        setup: setup(project, modules, outcomes),
        scopes: scopes(modules),
        pinned: pinned_imports(modules),
    };
    if audit.missing.is_some() {
        audit.modules.resize_with(modules.len(), || None);
        return Ok(audit);
    }
    let mut wanted = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        let known = hash_of(index).and_then(|hash| {
            let known = cache.modules.remove(&module.name.to_string());
            let known = known.filter(|known| known.hash == *hash);
            if known.is_none() {
                tracing::debug!(module = %module.name, "replaying: its compiled files are new");
                wanted.push(index);
            }
            known
        });
        audit.modules.push(known.map(Ok));
    }

    let mut replay = Replay { project, setup: audit.setup.clone(), running: None };
    let mut kernel = kernel::OnDemand::new(project, modules, outcomes);
    let mut is_new = FixedBitSet::with_capacity(modules.len());
    loop {
        let total = audit.replayed + wanted.len();
        if !wanted.is_empty() {
            let kernel = kernel.get()?.reach(&wanted, &[], &BTreeSet::new())?;
            replay.audit(kernel, &wanted, &mut |index, verdict| {
                let name = modules[index].name.to_string();
                audit.replayed += 1;
                project.progress.advance("Replaying", audit.replayed, total, &name);
                let (hash, key) = (hash_of(index).cloned().unwrap_or_default(), String::new());
                audit.modules[index] =
                    Some(verdict.map(|facts| Audited { name, hash, key, facts }));
                is_new.insert(index);
            })?;
        }
        wanted.clear();
        for (index, key) in audit.keys() {
            let Some(Ok(audited)) = &mut audit.modules[index] else { continue };
            if is_new.contains(index) {
                audited.key = key;
            } else if audited.key != key {
                tracing::debug!(module = audited.name, "replaying: something that it uses changed");
                wanted.push(index);
            }
        }
        if wanted.is_empty() {
            break;
        }
    }
    drop(replay);
    audit.ambiguous = Ambiguous::among(named.iter().map(|(_, name)| name.as_str()), &audit);
    let mut named = named.to_vec();
    named.retain(|(_, name)| !audit.ambiguous.contains(name));
    let built = (0..modules.len()).map(|index| (modules[index].name.to_string(), hash_of(index)));
    let imports =
        (&audit.setup["trustedImports"], modules.iter().map(|m| &m.imports).collect::<Vec<_>>());
    let named_key = store::digest([json!([named, built.collect::<Vec<_>>(), imports]).to_string()]);
    let is_looked_up = !named.is_empty() && cache.named.iter().all(|kept| kept.0 != named_key);
    if is_looked_up {
        let (prose, names) = (modules.len(), Vec::from_iter(named.iter().map(|pair| &*pair.1)));
        let verdict = kernel.get()?.reach(&[prose], &names, &BTreeSet::new())?.named(prose, &named);
        let facts = verdict.map_err(|(Refusal::Rejected(why) | Refusal::Stopped(why))| {
            proofgraph_model::Error::new(format!("cannot look up the prose's Lean names: {why}"))
        })?;
        // One check looks in the likeliest libraries, and then perhaps in all.
        cache.named.truncate(1);
        cache.named.insert(0, (named_key.clone(), facts));
    }
    if (audit.replayed > 0 || is_looked_up) && project.changed_file().is_none() {
        save(&path, &cache, &audit)?;
    }
    audit.named = cache.named.into_iter().find(|kept| kept.0 == named_key).unwrap_or_default().1;
    audit.make_exceptions(&project.kernel_exceptions);
    audit.pinned_tally = kernel.tally(&audit.pinned_roots(), &cache.key)?;
    Ok(audit)
}

/// Keeps the lasting facts of this run beside those of the modules that it did not involve.
fn save(path: &std::path::Path, cache: &Cache, audit: &Audit) -> Result<()> {
    #[derive(Serialize)]
    struct Kept<'a> {
        key: &'a str,
        modules: BTreeMap<&'a str, &'a Audited>,
        named: Vec<&'a (String, Facts)>,
    }
    let all = cache.modules.values().chain(audit.audited().map(|(_, audited)| audited));
    let modules = all
        .filter(|audited| audited.facts.is_lasting())
        .map(|audited| (audited.name.as_str(), audited))
        .collect();
    let named = cache.named.iter().filter(|(_, facts)| facts.is_lasting()).collect();
    store::save(path, &Kept { key: &cache.key, modules, named })
}
