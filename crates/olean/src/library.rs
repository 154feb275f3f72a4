//! Modules joined into one environment for the kernel.
//!
//! A library is built from a [`Listing`] of each module, which can be cached. It opens a module
//! when one of its constants is reached. A name is resolved in the module that uses it: to that
//! module's own constant, or else to one of those that it imports, at any depth. So what a module
//! means depends on it and its imports alone, and unrelated modules may declare the same name.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{OnceLock, PoisonError, RwLock};

use fixedbitset::FixedBitSet;
use proofgraph_kernel::{ConstId, Constant, Environment, Primitives, Term};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::declaration::Stored;
use crate::error::{Error, Fault, Result};
use crate::object::Field;
use crate::{Module, Name};

/// What a library needs to know of a module without opening it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The components of the name of each module that it imports.
    pub imports: Vec<Vec<String>>,
    /// A hash of each constant's name. A match is confirmed against the name itself.
    keys: Vec<u64>,
}

impl Listing {
    pub fn read(parts: &[PathBuf]) -> std::result::Result<Self, Error> {
        let module = Module::open(parts)?;
        let imports = module.imports()?.into_iter().map(|name| match name.texts() {
            Some(texts) => Ok(texts.into_iter().map(str::to_owned).collect()),
            None => Err(Error { path: parts[0].clone(), fault: Fault::MissingImport(name.into()) }),
        });
        let imports = imports.collect::<std::result::Result<_, _>>()?;
        Ok(Self { imports, keys: module.names()?.iter().map(Name::key).collect() })
    }
}

/// A module that is to be part of a library.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub parts: Vec<PathBuf>,
    pub listing: Listing,
    /// Only the toolchain's constants can be the kernel's primitives.
    pub is_toolchain: bool,
}

/// The position of a module among the members of a library.
pub type ModuleId = usize;

struct Slot {
    member: Member,
    /// The id of its first constant. Its others follow in the order in which they are stored.
    first: u32,
    imports: Vec<ModuleId>,
    /// The modules that it imports at any depth.
    scope: FixedBitSet,
    module: OnceLock<Result<Module>>,
    resolved: RwLock<FxHashMap<u64, ConstId>>,
}

struct Loaded {
    constant: Constant,
    value: OnceLock<Option<Term>>,
}

pub struct Library {
    slots: Vec<Slot>,
    /// The last constant with each key, and for each constant the one before it with the same key.
    last_with_key: FxHashMap<u64, ConstId>,
    earlier_with_key: FxHashMap<ConstId, ConstId>,
    loaded: Vec<OnceLock<Option<Box<Loaded>>>>,
    primitives: Primitives,
}

impl Library {
    /// Each member has to come after those that it imports.
    pub fn new(members: Vec<Member>) -> std::result::Result<Self, Error> {
        let count: usize = members.iter().map(|member| member.listing.keys.len()).sum();
        let mut library = Self {
            slots: Vec::with_capacity(members.len()),
            last_with_key: FxHashMap::with_capacity_and_hasher(count, Default::default()),
            earlier_with_key: FxHashMap::default(),
            loaded: (0..count).map(|_| OnceLock::new()).collect(),
            primitives: Primitives::new(|_| None),
        };
        let (mut ids, mut next) = (FxHashMap::default(), 0u32);
        for (id, member) in members.into_iter().enumerate() {
            let fail =
                |fault| Error { path: member.parts.first().cloned().unwrap_or_default(), fault };
            let (mut imports, mut scope) = (Vec::new(), FixedBitSet::with_capacity(id));
            for name in member.listing.imports.iter().map(Name::from_texts) {
                let import: ModuleId =
                    *ids.get(&name).ok_or_else(|| fail(Fault::MissingImport(name.into())))?;
                scope.union_with(&library.slots[import].scope);
                scope.insert(import);
                imports.push(import);
            }
            let first = next;
            for &key in &member.listing.keys {
                if let Some(earlier) = library.last_with_key.insert(key, ConstId(next)) {
                    library.earlier_with_key.insert(ConstId(next), earlier);
                }
                next = next.checked_add(1).ok_or_else(|| fail(Fault::TooLarge("a library")))?;
            }
            ids.insert(member.name.clone(), id);
            let (module, resolved) = Default::default();
            library.slots.push(Slot { member, first, imports, scope, module, resolved });
        }
        library.primitives = Primitives::new(|name| library.in_toolchain(&Name::plain(name)));
        Ok(library)
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = &Member> {
        self.slots.iter().map(|slot| &slot.member)
    }

    pub fn member(&self, module: ModuleId) -> &Member {
        &self.slots[module].member
    }

    pub fn imports(&self, module: ModuleId) -> &[ModuleId] {
        &self.slots[module].imports
    }

    /// The constants of a module, in the order in which they are stored.
    pub fn constants(&self, module: ModuleId) -> impl ExactSizeIterator<Item = ConstId> + use<> {
        let slot = &self.slots[module];
        (slot.first..slot.first + slot.member.listing.keys.len() as u32).map(ConstId)
    }

    /// The module of a constant, and its position there.
    pub fn locate(&self, id: ConstId) -> (ModuleId, u32) {
        let module = self.slots.partition_point(|slot| slot.first <= id.0) - 1;
        (module, id.0 - self.slots[module].first)
    }

    pub fn name(&self, id: ConstId) -> std::result::Result<Name, Error> {
        self.name_of(id).map_err(|fault| self.error(self.locate(id).0, fault))
    }

    /// The constant that a name means in a module.
    pub fn resolve(&self, module: ModuleId, name: &Name) -> std::result::Result<ConstId, Error> {
        self.resolve_name(module, name).map_err(|fault| self.error(module, fault))
    }

    /// The constant of this name in the toolchain's `Init`, where no name is declared in two ways.
    pub fn in_toolchain(&self, name: &Name) -> Option<ConstId> {
        let is_init = |module| {
            let member = self.member(module);
            member.is_toolchain
                && member.name.texts().is_some_and(|texts| texts.first() == Some(&"Init"))
        };
        self.candidates(name, is_init).ok()?.pop()
    }

    /// Why the kernel is not given a constant or its value, if it is not.
    pub fn problem(&self, id: ConstId) -> Option<Error> {
        let fault = self.read_constant(id).and_then(|_| self.read_value(id)).err()?;
        Some(self.error(self.locate(id).0, fault))
    }

    fn error(&self, module: ModuleId, fault: Fault) -> Error {
        Error { path: self.member(module).parts.first().cloned().unwrap_or_default(), fault }
    }

    fn stored(&self, id: ConstId) -> Result<Stored<'_>> {
        let (module, position) = self.locate(id);
        let Slot { member, module, .. } = &self.slots[module];
        let module = module.get_or_init(|| {
            let module = Module::open(&member.parts).map_err(|error| error.fault)?;
            if module.count() == member.listing.keys.len() {
                Ok(module)
            } else {
                Err(Fault::Changed)
            }
        });
        module.as_ref().map_err(Fault::clone)?.stored(position as usize)
    }

    fn name_of(&self, id: ConstId) -> Result<Name> {
        self.stored(id)?.name()?.name()
    }

    /// The constants of a name in the modules that pass the filter, last first.
    fn candidates(&self, name: &Name, filter: impl Fn(ModuleId) -> bool) -> Result<Vec<ConstId>> {
        let last = self.last_with_key.get(&name.key()).copied();
        let mut found = Vec::new();
        for id in std::iter::successors(last, |id| self.earlier_with_key.get(id).copied()) {
            if filter(self.locate(id).0) && self.name_of(id)? == *name {
                found.push(id);
            }
        }
        Ok(found)
    }

    fn resolve_name(&self, module: ModuleId, name: &Name) -> Result<ConstId> {
        let scope = &self.slots[module].scope;
        let found = self.candidates(name, |other| other == module || scope.contains(other))?;
        match found[..] {
            [] => Err(Fault::UnknownConstant(name.clone().into())),
            [last, ..] if found.len() == 1 || self.locate(last).0 == module => Ok(last),
            [last, ..] => {
                // Lean repeats the lemmas that it generates, in each module that needs them.
                for &id in &found {
                    if !self.stored(id)?.is_theorem() {
                        return Err(Fault::AmbiguousConstant(name.clone().into()));
                    }
                }
                let module_name = |id: &ConstId| &self.member(self.locate(*id).0).name;
                Ok(found.iter().copied().min_by_key(module_name).unwrap_or(last))
            }
        }
    }

    fn resolve_field(&self, module: ModuleId, name: Field) -> Result<ConstId> {
        let resolved = &self.slots[module].resolved;
        if let Some(&id) =
            resolved.read().unwrap_or_else(PoisonError::into_inner).get(&name.identity())
        {
            return Ok(id);
        }
        let id = self.resolve_name(module, &name.name()?)?;
        resolved.write().unwrap_or_else(PoisonError::into_inner).insert(name.identity(), id);
        Ok(id)
    }

    fn read_constant(&self, id: ConstId) -> Result<Constant> {
        let (module, _) = self.locate(id);
        let recursor = |name: &Name| {
            let id = self.candidates(name, |other| other == module).ok()?.pop()?;
            self.stored(id).ok()?.is_recursor().then_some(id)
        };
        self.stored(id)?.constant(&|name| self.resolve_field(module, name), &recursor)
    }

    fn read_value(&self, id: ConstId) -> Result<Option<Term>> {
        let (module, _) = self.locate(id);
        self.stored(id)?.value(&|name| self.resolve_field(module, name))
    }

    fn loaded(&self, id: ConstId) -> Option<&Loaded> {
        let load = || {
            Some(Box::new(Loaded {
                constant: self.read_constant(id).ok()?,
                value: OnceLock::new(),
            }))
        };
        self.loaded.get(id.0 as usize)?.get_or_init(load).as_deref()
    }
}

impl Environment for Library {
    fn constant(&self, id: ConstId) -> Option<&Constant> {
        self.loaded(id).map(|loaded| &loaded.constant)
    }

    fn value(&self, id: ConstId) -> Option<&Term> {
        self.loaded(id)?.value.get_or_init(|| self.read_value(id).ok()?).as_ref()
    }

    fn value_once(&self, id: ConstId) -> Option<Cow<'_, Term>> {
        match self.loaded(id)?.value.get() {
            Some(kept) => kept.as_ref().map(Cow::Borrowed),
            None => self.read_value(id).ok()?.map(Cow::Owned),
        }
    }

    fn primitives(&self) -> &Primitives {
        &self.primitives
    }
}
