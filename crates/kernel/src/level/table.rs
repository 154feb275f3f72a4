//! The table that gives each level a number, and keeps its spelling and its meaning.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::maps::bytes_of;
use crate::{Context, LevelId};

/// Two of these are the same number only if they are spelt alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(pub(super) u32);

/// The levels at which a constant is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Levels(u32);

impl Level {
    /// Other spellings are zero too, which [`LevelTable::is_zero`] knows.
    pub const ZERO: Self = Self(0);
}

impl Levels {
    pub const NONE: Self = Self(0);
}

/// A level that is no successor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Base {
    Zero,
    Max(Level, Level),
    IMax(Level, Level),
    /// Parameters are numbered in the order of their names.
    Param(u32),
}

/// A base, and the number that is added to it.
pub(super) type Spelling = (Base, u64);

pub(super) struct Slot {
    pub(super) spelling: Spelling,
    pub(super) depth: usize,
    pub(super) meaning: Maximum,
    pub(super) normal: Option<Level>,
}

/// Gives each distinct list a number. The empty list has the number 0.
pub(super) struct Lists<T> {
    lists: Vec<Rc<[T]>>,
    numbers: FxHashMap<Rc<[T]>, u32>,
    bytes: usize,
}

impl<T: Copy + Eq + std::hash::Hash> Lists<T> {
    pub(super) fn new() -> Self {
        Self { lists: vec![Rc::default()], numbers: FxHashMap::default(), bytes: 0 }
    }

    pub(super) fn number(&mut self, list: &[T]) -> u32 {
        if list.is_empty() {
            return 0;
        }
        if let Some(&number) = self.numbers.get(list) {
            return number;
        }
        let (number, list) = (self.lists.len() as u32, Rc::<[T]>::from(list));
        self.bytes += 96 + size_of_val(&*list);
        self.lists.push(list.clone());
        self.numbers.insert(list, number);
        number
    }
}

pub(crate) struct LevelTable {
    pub(super) slots: Vec<Slot>,
    pub(super) spelt: FxHashMap<Spelling, Level>,
    pub(super) maxima: Lists<Summand>,
    lists: Lists<Level>,
    /// The level of a node, and whether the node has a parameter in it.
    pub(super) evaluated: FxHashMap<(LevelId, Context), (Level, bool)>,
}

impl LevelTable {
    pub fn new() -> Self {
        let zero =
            Slot { spelling: (Base::Zero, 0), depth: 1, meaning: Maximum::ZERO, normal: None };
        Self {
            slots: vec![zero],
            spelt: FxHashMap::default(),
            maxima: Lists::new(),
            lists: Lists::new(),
            evaluated: FxHashMap::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
            + bytes_of(&self.spelt)
            + self.maxima.bytes
            + self.lists.bytes
            + bytes_of(&self.evaluated)
    }

    pub fn list(&mut self, levels: &[Level]) -> Levels {
        Levels(self.lists.number(levels))
    }

    pub fn items(&self, levels: Levels) -> &Rc<[Level]> {
        &self.lists.lists[levels.0 as usize]
    }

    /// Whether the level is zero for all values of its parameters.
    pub fn is_zero(&self, level: Level) -> bool {
        self.meaning(level) == Maximum::ZERO
    }

    pub fn is_never_zero(&self, level: Level) -> bool {
        self.is_positive(self.meaning(level))
    }

    pub(super) fn spelling(&self, level: Level) -> Spelling {
        self.slots[level.0 as usize].spelling
    }

    pub(super) fn depth(&self, level: Level) -> usize {
        self.slots[level.0 as usize].depth
    }

    pub(super) fn meaning(&self, level: Level) -> Maximum {
        self.slots[level.0 as usize].meaning
    }

    pub(super) fn is_positive(&self, level: Maximum) -> bool {
        self.summands(level).iter().any(|&(_, offset)| offset > 0)
    }

    pub(super) fn summands(&self, level: Maximum) -> &Rc<[Summand]> {
        &self.maxima.lists[level.0 as usize]
    }

    /// A parameter on which it depends whether some `imax` in the level is a `max`.
    pub(super) fn undecided_param(&self, mut level: Maximum) -> Option<u32> {
        let mut inside = false;
        loop {
            level = match self.summands(level).last()?.0 {
                Atom::IMax(_, right) => right,
                Atom::Param(number) if inside => return Some(number),
                _ => return None,
            };
            inside = true;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Maximum(pub(super) u32);

impl Maximum {
    /// Every level that is zero for all values of its parameters has this form.
    pub const ZERO: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Atom {
    Zero,
    Param(u32),
    /// The second level is zero for some values of the parameters, and not for others.
    IMax(Maximum, Maximum),
}

pub(super) type Summand = (Atom, u64);
