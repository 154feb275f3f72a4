//! The state of checking one declaration, and the limits on it.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result, require};
use crate::level::table::{LevelTable, Levels};
use crate::maps::{bytes_of, table};
use crate::value::{Value, ValueTable};
use crate::{
    ConstId, Constant, Constructor, Context, Environment, Inductive, Kind, NodeId, Primitive,
    Primitives,
};

/// Bounds on checking one declaration. They are counted and not timed, so a verdict is the same
/// on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u64,
    /// The size of the tables of values, and an estimate of the stack's.
    pub bytes: usize,
    pub depth: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1 << 31, bytes: 1 << 31, depth: 1 << 22 }
    }
}

/// Infers and compares types in one environment. It remembers all that it has computed.
pub struct Checker<'a> {
    pub(crate) environment: &'a dyn Environment,
    pub(crate) primitives: &'a Primitives,
    pub(crate) levels: LevelTable,
    pub(crate) values: ValueTable<'a>,
    pub(crate) evaluated: FxHashMap<(NodeId, Context), Value>,
    /// The type of a node, and whether the node has been checked to be well typed.
    pub(crate) inferred: FxHashMap<(NodeId, Context), (Value, bool)>,
    /// Definitional equality as it is decided here is not transitive, so it is kept by pair.
    pub(crate) compared: FxHashMap<(Value, Value), bool>,
    pub(crate) compared_as_written: FxHashMap<(Value, Value), bool>,
    /// The constants of the declaration being checked that may not be used yet.
    pub(crate) undeclared: Vec<ConstId>,
    /// The recursors being checked, whose rules may not be used yet.
    pub(crate) inert: Vec<ConstId>,
    /// Set under `eagerReduce`, which asks for computation even on terms with variables.
    pub(crate) eager: bool,
    /// Set for inductive types, whose rules go by how terms are written. Evaluation then keeps
    /// `let`s, applied functions and `Nat.zero` as they are, and leaves them to reduction.
    pub(crate) verbatim: bool,
    /// The inductive types being checked, and their own universe parameters.
    pub(crate) block: (&'a [ConstId], Levels),
    /// Set for the types of recursors and their rules, which Lean does not check. Levels that are
    /// equal then need not have the same normal form.
    pub(crate) exact_levels: bool,
    limits: Limits,
    steps: u64,
    next_inspection: u64,
    depth: u32,
}

const STEPS_BETWEEN_INSPECTIONS: u64 = 1 << 12;
const CALLS_BETWEEN_STACK_CHECKS: u32 = 32;
/// Enough for that many calls, even in a build that is not optimised.
const STACK_RESERVE: usize = 512 << 10;
const STACK_PER_CALL: usize = 1 << 10;
const STACK_SEGMENT: usize = 16 << 20;

impl<'a> Checker<'a> {
    pub fn new(environment: &'a dyn Environment, limits: Limits) -> Self {
        Self {
            environment,
            primitives: environment.primitives(),
            levels: LevelTable::new(),
            values: ValueTable::new(),
            evaluated: table(),
            inferred: table(),
            compared: FxHashMap::default(),
            compared_as_written: FxHashMap::default(),
            undeclared: Vec::new(),
            inert: Vec::new(),
            eager: false,
            verbatim: false,
            block: (&[], Levels::NONE),
            exact_levels: false,
            limits,
            steps: 0,
            next_inspection: 0,
            depth: 0,
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Every loop and every recursion spends steps in proportion to its work.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.steps < self.next_inspection { Ok(()) } else { self.inspect() }
    }

    #[cold]
    fn inspect(&mut self) -> Result<()> {
        require(self.steps <= self.limits.steps, Error::OutOfFuel)?;
        let bytes = self.levels.bytes()
            + self.values.bytes()
            + bytes_of(&self.evaluated)
            + bytes_of(&self.inferred)
            + bytes_of(&self.compared)
            + bytes_of(&self.compared_as_written)
            + self.depth as usize * STACK_PER_CALL;
        // The second bound keeps every table far below 2^32 entries, so that ids cannot wrap.
        require(bytes <= self.limits.bytes && (bytes as u64) < 1 << 35, Error::OutOfMemory)?;
        self.next_inspection = self.steps.saturating_add(STEPS_BETWEEN_INSPECTIONS);
        Ok(())
    }

    /// Every recursion goes through here, which bounds its depth and grows the stack to fit.
    #[inline]
    pub(crate) fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Self::descend_in(self, |this| this, work)
    }

    /// The same, for work on some state that holds a checker.
    #[inline]
    pub(crate) fn descend_in<S, T>(
        state: &mut S,
        checker: impl Fn(&mut S) -> &mut Self,
        work: impl FnOnce(&mut S) -> Result<T>,
    ) -> Result<T> {
        let this = checker(state);
        this.spend(1)?;
        let depth = this.depth;
        let result = if depth.is_multiple_of(CALLS_BETWEEN_STACK_CHECKS) {
            require(depth < this.limits.depth, Error::TooDeep)?;
            this.depth += 1;
            with_stack(|| work(state))
        } else {
            this.depth += 1;
            work(state)
        };
        checker(state).depth = depth;
        result
    }

    /// A constant as it is stored, even if it may not be used yet.
    pub(crate) fn stored(&self, id: ConstId) -> Result<&'a Constant> {
        let constant = self.environment.constant(id).ok_or(Error::Unavailable(id))?;
        require(constant.safe, Error::Unsafe(id))?;
        Ok(constant)
    }

    pub(crate) fn constant(&self, id: ConstId) -> Result<&'a Constant> {
        require(!self.undeclared.contains(&id), Error::Unavailable(id))?;
        self.stored(id)
    }

    pub(crate) fn primitive(&self, primitive: Primitive) -> Result<ConstId> {
        self.primitives.get(primitive).ok_or(Error::NoPrimitive(primitive))
    }

    /// The constant at the head of a value, if there is one.
    pub(crate) fn head_kind(&self, value: Value) -> Result<Option<(ConstId, &'a Kind)>> {
        let Some((id, _)) = self.values.head_constant(value) else { return Ok(None) };
        Ok(Some((id, &self.constant(id)?.kind)))
    }

    /// The one constructor of an inductive type, if it has exactly one and that is declared.
    pub(crate) fn sole_constructor(
        &self,
        id: ConstId,
    ) -> Result<Option<(&'a Inductive, ConstId, &'a Constructor)>> {
        if let Kind::Inductive(inductive) = &self.constant(id)?.kind
            && let [only] = inductive.constructors[..]
            && !self.undeclared.contains(&only)
            && let Kind::Constructor(constructor) = &self.stored(only)?.kind
        {
            return Ok(Some((inductive, only, constructor)));
        }
        Ok(None)
    }

    /// The constructor of a type that has eta: one with one constructor, no index and no recursion.
    pub(crate) fn structure(&self, id: ConstId) -> Result<Option<&'a Constructor>> {
        let sole = self.sole_constructor(id)?;
        Ok(sole.filter(|(ty, ..)| ty.indices == 0 && !ty.recursive).map(|(.., only)| only))
    }
}

#[inline(never)]
fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, work)
}
