//! Modules joined into one environment for the kernel.
//!
//! A library is built from a [`Listing`] of each module, which can be cached. It opens a module
//! when one of its constants is reached. A name is resolved in the module that uses it, so unrelated
//! modules may declare the same name. It means the first of these:
//!
//! 1. outside `Init`, the constant of the toolchain's `Init`;
//! 2. the module's own;
//! 3. that of the first, by name, of the project's modules that it imports at any depth;
//! 4. that of a pinned module that it imports at any depth. Several may declare it only as theorems.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{OnceLock, PoisonError, RwLock};

use fixedbitset::FixedBitSet;
use proofgraph_kernel::{ConstId, Constant, Environment, Primitives, Term};
use rustc_hash::FxHashMap;

use crate::declaration::{Stored, Written};
use crate::error::{Error, Fault, Result};
use crate::object::Field;
use crate::{Component, Listing, Module, Name};

/// A module that is to be part of a library.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub parts: Vec<PathBuf>,
    pub listing: Listing,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Only the toolchain's constants can be the kernel's primitives.
    Toolchain,
    /// A pinned package.
    Package,
    Project,
}

impl Member {
    /// Whether it is the toolchain's `Init`, or a module under that.
    pub fn is_init(&self) -> bool {
        self.origin == Origin::Toolchain
            && matches!(self.name.0.first(), Some(Component::Text(root)) if root == "Init")
    }
}

/// The position of a module among the members of a library.
pub type ModuleId = usize;

/// What [`Library::address`] gives.
pub type Address = (u64, u64);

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
            let fail = |fault| Error::in_module(&member.parts, fault);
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
        library.primitives = Primitives::new(|name| library.in_init(&Name::parse(name)));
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

    /// The constant at a position in a module.
    pub fn at(&self, module: ModuleId, position: u32) -> Option<ConstId> {
        let slot = &self.slots[module];
        ((position as usize) < slot.member.listing.keys.len())
            .then(|| ConstId(slot.first + position))
    }

    /// The module of a constant, and its position there.
    pub fn locate(&self, id: ConstId) -> (ModuleId, u32) {
        let module = self.slots.partition_point(|slot| slot.first <= id.0) - 1;
        (module, id.0 - self.slots[module].first)
    }

    pub fn name(&self, id: ConstId) -> std::result::Result<Name, Error> {
        self.name_of(id).map_err(|fault| self.error(self.locate(id).0, fault))
    }

    /// A constant with the names in it. Nothing of this is kept.
    pub fn written(&self, id: ConstId, with_value: bool) -> std::result::Result<Written, Error> {
        let (module, _) = self.locate(id);
        let resolve = |name: Field| self.resolve_field(module, name);
        let written = self.stored(id).and_then(|stored| stored.written(&resolve, with_value));
        written.map_err(|fault| self.error(module, fault))
    }

    /// Whether a constant is marked `unsafe` or `partial`. Its terms need not be readable.
    pub fn is_unsafe(&self, id: ConstId) -> bool {
        self.stored(id).and_then(Stored::is_safe).is_ok_and(|is_safe| !is_safe)
    }

    /// The constant that a name means in a module.
    pub fn resolve(&self, module: ModuleId, name: &Name) -> std::result::Result<ConstId, Error> {
        self.resolve_name(module, name).map_err(|fault| self.error(module, fault))
    }

    /// The constant of this name in the toolchain's `Init`.
    pub fn in_init(&self, name: &Name) -> Option<ConstId> {
        self.candidates(name, |module| self.member(module).is_init()).ok()?.pop()
    }

    /// Hashes of the names of a constant and of its module. They find it in another library too.
    pub fn address(&self, id: ConstId) -> Address {
        let (module, position) = self.locate(id);
        let Member { name, listing, .. } = self.member(module);
        (listing.keys[position as usize], name.key())
    }

    pub fn find(&self, address: Address) -> Option<ConstId> {
        self.with_key(address.0).find(|&id| self.address(id) == address)
    }

    /// The constants whose names have this hash, last first.
    fn with_key(&self, key: u64) -> impl Iterator<Item = ConstId> {
        let last = self.last_with_key.get(&key).copied();
        std::iter::successors(last, |id| self.earlier_with_key.get(id).copied())
    }

    /// Why the kernel is not given a constant or its value, if it is not.
    pub fn problem(&self, id: ConstId) -> Option<Error> {
        let fault = self.read_constant(id).and_then(|_| self.read_value(id)).err()?;
        Some(self.error(self.locate(id).0, fault))
    }

    fn error(&self, module: ModuleId, fault: Fault) -> Error {
        Error::in_module(&self.member(module).parts, fault)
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
        let mut found = Vec::new();
        for id in self.with_key(name.key()) {
            if filter(self.locate(id).0) && self.name_of(id)? == *name {
                found.push(id);
            }
        }
        Ok(found)
    }

    fn resolve_name(&self, module: ModuleId, name: &Name) -> Result<ConstId> {
        let Slot { member, scope, .. } = &self.slots[module];
        let overrides = |other| !member.is_init() && self.member(other).is_init();
        let is_visible = |other| other == module || scope.contains(other) || overrides(other);
        let found = self.candidates(name, is_visible)?;
        if let [only] = found[..] {
            return Ok(only);
        }
        let precedence = |id: ConstId| {
            let (other, _) = self.locate(id);
            let Member { name, origin, .. } = self.member(other);
            let rules = [overrides(other), other == module, *origin == Origin::Project];
            (rules.iter().position(|&applies| applies).unwrap_or(rules.len()), name.to_string(), id)
        };
        let best = found.iter().map(|&id| precedence(id)).min();
        let (rule, _, best) = best.ok_or_else(|| Fault::UnknownConstant(name.clone().into()))?;
        // Lean repeats the lemmas that it generates, in each module that needs them.
        for &id in found.iter().filter(|_| rule == 3) {
            if !self.stored(id)?.is_theorem() {
                return Err(Fault::AmbiguousConstant(name.clone().into()));
            }
        }
        Ok(best)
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
