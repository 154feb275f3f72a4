//! Universe levels, kept in a normal form: a maximum of atoms, each plus a constant.
//!
//! The form is canonical for levels without `imax`. Others are compared by cases on whether a
//! parameter is zero, which decides equality and order completely.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::checker::{Checker, bytes_of};
use crate::error::{Error, Result};
use crate::value::Context;
use crate::{LevelId, LevelNode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(u32);

/// The levels at which a constant is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Levels(u32);

impl Level {
    /// A level that is zero for all values of its parameters has this normal form.
    pub const ZERO: Self = Self(0);
}

impl Levels {
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Atom {
    Zero,
    Param(u32),
    /// The second level is zero for some values of the parameters, and not for others.
    IMax(Level, Level),
}

type Summand = (Atom, u64);

/// Gives each distinct list a number. The empty list has the number 0.
struct Lists<T> {
    lists: Vec<Rc<[T]>>,
    numbers: FxHashMap<Rc<[T]>, u32>,
    bytes: usize,
}

impl<T: Copy + Eq + std::hash::Hash> Lists<T> {
    fn new() -> Self {
        Self { lists: vec![Rc::default()], numbers: FxHashMap::default(), bytes: 0 }
    }

    fn number(&mut self, list: &[T]) -> u32 {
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
    maxima: Lists<Summand>,
    lists: Lists<Level>,
    evaluated: FxHashMap<(LevelId, Context), Level>,
}

impl LevelTable {
    pub fn new() -> Self {
        Self { maxima: Lists::new(), lists: Lists::new(), evaluated: FxHashMap::default() }
    }

    pub fn bytes(&self) -> usize {
        self.maxima.bytes + self.lists.bytes + bytes_of(&self.evaluated)
    }

    pub fn list(&mut self, levels: &[Level]) -> Levels {
        Levels(self.lists.number(levels))
    }

    pub fn items(&self, levels: Levels) -> &Rc<[Level]> {
        &self.lists.lists[levels.0 as usize]
    }

    pub fn param(&mut self, position: u32) -> Level {
        Level(self.maxima.number(&[(Atom::Param(position), 0)]))
    }

    pub fn is_never_zero(&self, level: Level) -> bool {
        self.summands(level).iter().any(|&(_, offset)| offset > 0)
    }

    fn summands(&self, level: Level) -> &Rc<[Summand]> {
        &self.maxima.lists[level.0 as usize]
    }

    /// A parameter on which it depends whether some `imax` in the level is a `max`.
    fn undecided_param(&self, mut level: Level) -> Option<u32> {
        let mut inside = false;
        loop {
            level = match self.summands(level).last()?.0 {
                Atom::IMax(_, right) => right,
                Atom::Param(position) if inside => return Some(position),
                _ => return None,
            };
            inside = true;
        }
    }
}

impl Checker<'_> {
    /// The first `count` parameters, as the levels at which a declaration is checked.
    pub(crate) fn params(&mut self, count: u32) -> Result<Levels> {
        let mut params = Vec::new();
        for position in 0..count {
            self.spend(1)?;
            params.push(self.levels.param(position));
        }
        Ok(self.levels.list(&params))
    }

    pub(crate) fn eval_level(&mut self, id: LevelId, context: Context) -> Result<Level> {
        let frame = self.values.frame(context);
        let node = frame.term.level(id).ok_or(Error::Malformed)?;
        let (left, right) = match node {
            LevelNode::Zero => return Ok(Level::ZERO),
            LevelNode::Param(position) => {
                let given = self.levels.items(frame.levels).get(position as usize);
                return given.copied().ok_or(Error::LooseUniverse);
            }
            LevelNode::Succ(below) => (below, below),
            LevelNode::Max(left, right) | LevelNode::IMax(left, right) => (left, right),
        };
        if let Some(&known) = self.levels.evaluated.get(&(id, frame.root)) {
            return Ok(known);
        }
        let (left, right) = self.descend(|this| {
            Ok((this.eval_level(left, context)?, this.eval_level(right, context)?))
        })?;
        let level = match node {
            LevelNode::Succ(_) => self.raise(left, 1)?,
            LevelNode::Max(..) => self.max(left, right)?,
            _ => self.imax(left, right)?,
        };
        self.levels.evaluated.insert((id, frame.root), level);
        Ok(level)
    }

    pub(crate) fn raise(&mut self, level: Level, by: u64) -> Result<Level> {
        let raised = self.levels.summands(level).iter().map(|&(atom, offset)| (atom, offset + by));
        self.maximum(raised.chain([(Atom::Zero, by)]).collect())
    }

    fn max(&mut self, left: Level, right: Level) -> Result<Level> {
        let both = self.levels.summands(left).iter().chain(self.levels.summands(right).iter());
        self.maximum(both.copied().collect())
    }

    pub(crate) fn imax(&mut self, left: Level, right: Level) -> Result<Level> {
        let at_most_one = matches!(self.levels.summands(left)[..], [] | [(Atom::Zero, 1)]);
        if right == Level::ZERO || left == right || at_most_one {
            Ok(right)
        } else if self.levels.is_never_zero(right) {
            self.max(left, right)
        } else {
            Ok(Level(self.levels.maxima.number(&[(Atom::IMax(left, right), 0)])))
        }
    }

    fn maximum(&mut self, mut summands: SmallVec<[Summand; 8]>) -> Result<Level> {
        self.spend(summands.len())?;
        summands.sort_unstable_by_key(|&(atom, offset)| (atom, std::cmp::Reverse(offset)));
        summands.dedup_by_key(|&mut (atom, _)| atom);
        let redundant = match &summands[..] {
            [(Atom::Zero, constant), rest @ ..] => {
                *constant == 0 || rest.iter().any(|(_, offset)| offset >= constant)
            }
            _ => false,
        };
        Ok(Level(self.levels.maxima.number(&summands[usize::from(redundant)..])))
    }

    fn substitute(&mut self, level: Level, param: u32, by: Level) -> Result<Level> {
        let mut result = Level::ZERO;
        for &(atom, offset) in self.levels.summands(level).clone().iter() {
            let base = match atom {
                Atom::Zero => Level::ZERO,
                Atom::Param(position) if position == param => by,
                Atom::Param(position) => self.levels.param(position),
                Atom::IMax(left, right) => self.descend(|this| {
                    let left = this.substitute(left, param, by)?;
                    let right = this.substitute(right, param, by)?;
                    this.imax(left, right)
                })?,
            };
            let raised = self.raise(base, offset)?;
            result = self.max(result, raised)?;
        }
        Ok(result)
    }

    /// Whether `low <= high` for all values of the parameters.
    pub(crate) fn level_at_most(&mut self, low: Level, high: Level) -> Result<bool> {
        let (lows, highs) = (self.levels.summands(low).clone(), self.levels.summands(high).clone());
        self.spend(lows.len().saturating_mul(highs.len()))?;
        let is_covered = |&(atom, offset): &Summand| {
            highs.iter().any(|&(other, by)| offset <= by && (atom == other || atom == Atom::Zero))
        };
        if lows.iter().all(is_covered) {
            return Ok(true);
        }
        let undecided = self.levels.undecided_param(low).or(self.levels.undecided_param(high));
        let Some(param) = undecided else { return Ok(false) };
        let itself = self.levels.param(param);
        for case in [Level::ZERO, self.raise(itself, 1)?] {
            let low = self.substitute(low, param, case)?;
            let high = self.substitute(high, param, case)?;
            if !self.descend(|this| this.level_at_most(low, high))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(crate) fn equal_level(&mut self, a: Level, b: Level) -> Result<bool> {
        Ok(a == b || self.level_at_most(a, b)? && self.level_at_most(b, a)?)
    }

    pub(crate) fn equal_levels(&mut self, a: Levels, b: Levels) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        let (a, b) = (self.levels.items(a).clone(), self.levels.items(b).clone());
        self.spend(a.len())?;
        for (&a, &b) in a.iter().zip(b.iter()) {
            if !self.equal_level(a, b)? {
                return Ok(false);
            }
        }
        Ok(a.len() == b.len())
    }
}
