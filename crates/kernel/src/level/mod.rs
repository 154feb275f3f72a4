//! Universe levels, as they are spelt.
//!
//! Two levels are equal, or in order, only if two comparisons both say so. The one in [`exact`]
//! decides the question, and soundness rests on it alone. The one in [`normal`] misses the true
//! relations that Lean misses, so that nothing is accepted here that Lean would reject.

mod exact;
mod normal;
pub(crate) mod table;

use self::table::{Base, Level, Levels, Slot, Spelling};
use crate::checker::Checker;
use crate::error::{Error, Result};
use crate::{Constant, Context, LevelId, LevelNode};

impl Checker<'_> {
    fn spell(&mut self, spelling @ (base, offset): Spelling) -> Result<Level> {
        if spelling == (Base::Zero, 0) {
            return Ok(Level::ZERO);
        }
        if let Some(&known) = self.levels.spelt.get(&spelling) {
            return Ok(known);
        }
        let meaning = self.meaning_of(base, offset)?;
        let depth = match base {
            Base::Max(a, b) | Base::IMax(a, b) => {
                1 + self.levels.depth(a).max(self.levels.depth(b))
            }
            Base::Zero | Base::Param(_) => 1,
        };
        let level = Level(self.levels.slots.len() as u32);
        self.levels.slots.push(Slot { spelling, depth, meaning, normal: None });
        self.levels.spelt.insert(spelling, level);
        Ok(level)
    }

    pub(crate) fn param(&mut self, number: u32) -> Result<Level> {
        self.spell((Base::Param(number), 0))
    }

    /// The parameters whose numbers are below `count`.
    pub(crate) fn params(&mut self, count: u32) -> Result<Levels> {
        let params = (0..count).map(|number| self.param(number)).collect::<Result<Vec<_>>>()?;
        Ok(self.levels.list(&params))
    }

    /// The levels at which a declaration is checked: a different parameter for each of its own.
    pub(crate) fn params_of(&mut self, constant: &Constant) -> Result<Levels> {
        let params = self.params(constant.universes)?;
        let mut params = self.levels.items(params).to_vec();
        let mut positions = Vec::from_iter(0..params.len());
        positions.sort_by_key(|&position| constant.universe_ranks.get(position));
        for (number, position) in (0..).zip(positions) {
            params[position] = self.param(number)?;
        }
        Ok(self.levels.list(&params))
    }

    pub(crate) fn eval_level(&mut self, id: LevelId, context: Context) -> Result<Level> {
        Ok(self.eval_level_node(id, context)?.0)
    }

    fn eval_level_node(&mut self, id: LevelId, context: Context) -> Result<(Level, bool)> {
        let frame = self.values.frame(context);
        let node = frame.term.level(id).ok_or(Error::Malformed)?;
        let (left, right) = match node {
            LevelNode::Zero => return Ok((Level::ZERO, false)),
            LevelNode::Param(position) => {
                let given = self.levels.items(frame.levels).get(position as usize);
                return Ok((*given.ok_or(Error::LooseUniverse)?, true));
            }
            LevelNode::Succ(below) => (below, below),
            LevelNode::Max(left, right) | LevelNode::IMax(left, right) => (left, right),
        };
        if let Some(&known) = self.levels.evaluated.get(&(id, frame.root)) {
            return Ok(known);
        }
        let ((left, in_left), (right, in_right)) = self.descend(|this| {
            Ok((this.eval_level_node(left, context)?, this.eval_level_node(right, context)?))
        })?;
        // Lean simplifies the parts of a level into which it substitutes, and no others.
        let has_param = in_left || in_right;
        let level = match (node, has_param && frame.is_instance) {
            (LevelNode::Succ(_), _) => self.raise(left, 1)?,
            (LevelNode::Max(..), true) => self.max(left, right)?,
            (LevelNode::Max(..), false) => self.spell((Base::Max(left, right), 0))?,
            (_, true) => self.imax(left, right)?,
            (_, false) => self.spell((Base::IMax(left, right), 0))?,
        };
        self.levels.evaluated.insert((id, frame.root), (level, has_param));
        Ok((level, has_param))
    }

    pub(crate) fn raise(&mut self, level: Level, by: u64) -> Result<Level> {
        let (base, offset) = self.levels.spelling(level);
        self.spell((base, offset + by))
    }

    /// `max left right`, or one of the two if its spelling shows that it is the greater.
    fn max(&mut self, left: Level, right: Level) -> Result<Level> {
        let absorbs = |high, low| {
            let ((base, offset), (other, by)) =
                (self.levels.spelling(high), self.levels.spelling(low));
            low == Level::ZERO
                || base == other && offset >= by
                || matches!((base, offset), (Base::Max(a, b), 0) if low == a || low == b)
        };
        if absorbs(left, right) {
            Ok(left)
        } else if absorbs(right, left) {
            Ok(right)
        } else {
            self.spell((Base::Max(left, right), 0))
        }
    }

    /// `imax left right`, simplified in the same manner.
    pub(crate) fn imax(&mut self, left: Level, right: Level) -> Result<Level> {
        let at_most_one = matches!(self.levels.spelling(left), (Base::Zero, 0 | 1));
        if self.levels.is_never_zero(right) {
            self.max(left, right)
        } else if right == Level::ZERO || left == right || at_most_one {
            Ok(right)
        } else {
            self.spell((Base::IMax(left, right), 0))
        }
    }

    pub(crate) fn level_at_most(&mut self, low: Level, high: Level) -> Result<bool> {
        Ok(self.is_plainly_at_most(low, high)? && self.is_always_at_most(low, high)?)
    }

    pub(crate) fn equal_level(&mut self, a: Level, b: Level) -> Result<bool> {
        Ok(a == b
            || (self.exact_levels || self.normalize(a)? == self.normalize(b)?)
                && self.is_always_at_most(a, b)?
                && self.is_always_at_most(b, a)?)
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
