//! Verdicts on pinned declarations, kept in the user's cache for all libraries.
//!
//! Each module has one record, named after the hash of its contents and of the contents of all that
//! it imports. So a verdict is used only for the very declaration that it was given on. A record
//! holds direct uses alone, and what follows from them is worked out on each walk.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::OnceLock;

use proofgraph_kernel::{Checked, ConstId, Error};
use proofgraph_model::{Digest, Result, digest};
use proofgraph_olean::ModuleId;
use proofgraph_store as store;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::catalog::{Catalog, cannot_read, kernel_cache};

#[derive(Clone, Default, Deserialize, Serialize)]
struct Record {
    /// The names of the modules that `uses` refer to.
    modules: Vec<String>,
    /// Each declaration by its position in the module.
    declarations: BTreeMap<u32, Entry>,
}

#[derive(Clone, Deserialize, Serialize)]
struct Entry {
    error: Option<Error>,
    is_axiom: bool,
    /// For each declaration that it uses, an index of `modules` and a position in that module.
    uses: Vec<(u32, u32)>,
}

struct Slot {
    /// `None` if the module cannot be hashed. Its verdicts are then neither looked up nor kept.
    key: OnceLock<Option<Digest>>,
    /// The record, and the library's module for each name in it.
    record: OnceLock<(Record, Vec<Option<ModuleId>>)>,
}

pub struct Records {
    folder: PathBuf,
    ids: HashMap<String, ModuleId>,
    slots: Vec<Slot>,
}

impl Records {
    pub fn new(catalog: &Catalog) -> Result<Self> {
        let members = catalog.library.members();
        let slots =
            (0..members.len()).map(|_| Slot { key: OnceLock::new(), record: OnceLock::new() });
        let ids = members.enumerate().map(|(id, member)| (member.name.to_string(), id)).collect();
        Ok(Self { folder: kernel_cache()?.join("verdicts"), ids, slots: slots.collect() })
    }

    fn key(&self, catalog: &Catalog, module: ModuleId) -> Option<&Digest> {
        let compute = || {
            let member = catalog.library.member(module);
            let mut fields =
                vec![member.name.to_string(), catalog.index(member).hash(&member.parts).ok()?];
            // Outside `Init`, a name can mean a constant of `Init` even if that is not imported.
            let init = self.ids.get("Init").filter(|_| !member.is_init());
            for &import in catalog.library.imports(module).iter().chain(init) {
                fields.push(self.key(catalog, import)?.to_string());
            }
            Some(digest(fields))
        };
        self.slots[module].key.get_or_init(compute).as_ref()
    }

    fn record(&self, catalog: &Catalog, module: ModuleId) -> &(Record, Vec<Option<ModuleId>>) {
        self.slots[module].record.get_or_init(|| {
            let path = self.key(catalog, module).map(|key| self.folder.join(key));
            let record: Record = path.map(|path| store::load(&path)).unwrap_or_default();
            let ids = record.modules.iter().map(|name| self.ids.get(name).copied()).collect();
            (record, ids)
        })
    }

    /// The verdict that is kept on a declaration. It has no members but the first, and no steps.
    pub fn get(&self, catalog: &Catalog, id: ConstId) -> Option<Checked> {
        let (module, position) = catalog.library.locate(id);
        let (record, ids) = self.record(catalog, module);
        let Entry { error, is_axiom, uses } = record.declarations.get(&position)?;
        let find = |&(module, position): &(u32, u32)| {
            catalog.library.at((*ids.get(module as usize)?)?, position)
        };
        let uses = uses.iter().map(find).collect::<Option<_>>()?;
        let verdict = error.map_or(Ok(()), Err);
        Some(Checked { members: vec![id], uses, verdict, is_axiom: *is_axiom, steps: 0 })
    }

    /// Adds verdicts to the records on disk. A verdict that another command adds meanwhile may be
    /// lost, and is then only worked out again.
    pub fn keep(&mut self, catalog: &Catalog, verdicts: &[&Checked]) -> Result<()> {
        let library = &catalog.library;
        let mut by_module: BTreeMap<ModuleId, Vec<&Checked>> = BTreeMap::new();
        for &checked in verdicts {
            by_module.entry(library.locate(checked.members[0]).0).or_default().push(checked);
        }
        if by_module.is_empty() {
            return Ok(());
        }
        for (member, _) in
            library.members().zip(&self.slots).filter(|(_, slot)| slot.key.get().is_some())
        {
            catalog.index(member).require_unchanged(&member.parts).map_err(cannot_read)?;
        }
        by_module.par_iter().try_for_each(|(&module, verdicts)| {
            let Some(key) = self.key(catalog, module) else { return Ok(()) };
            let (mut record, mut ids) = self.record(catalog, module).clone();
            for checked in verdicts {
                let place = |&used: &ConstId| {
                    let (module, position) = library.locate(used);
                    let index =
                        ids.iter().position(|&id| id == Some(module)).unwrap_or_else(|| {
                            record.modules.push(library.member(module).name.to_string());
                            ids.push(Some(module));
                            ids.len() - 1
                        });
                    (index as u32, position)
                };
                let uses = checked.uses.iter().map(place).collect();
                let entry =
                    Entry { error: checked.verdict.err(), is_axiom: checked.is_axiom, uses };
                record.declarations.insert(library.locate(checked.members[0]).1, entry);
            }
            store::save(&self.folder.join(key), &record)
        })?;
        by_module.keys().for_each(|&module| drop(self.slots[module].record.take()));
        Ok(())
    }
}
