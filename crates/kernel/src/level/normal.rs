//! Comparing levels by their normal forms, which is incomplete in the way that Lean is.
//!
//! It follows `normalize` and `geq` of Lean's library (`Lean.Level`), but for the points at which
//! Lean's kernel is seen to answer otherwise. Tests compare the two on random levels.

use std::cmp::Ordering;

use super::table::{Base, Level, LevelTable};
use crate::checker::Checker;
use crate::error::Result;

impl LevelTable {
    /// The order of the operands of a `max` in normal form.
    fn order(&self, mut a: Level, mut b: Level) -> Ordering {
        let kind = |base| match base {
            Base::Zero => (0, 0),
            Base::Max(..) => (1, 0),
            Base::IMax(..) => (2, 0),
            Base::Param(number) => (3, number),
        };
        loop {
            let ((left, offset), (right, by)) = (self.spelling(a), self.spelling(b));
            (a, b) = match (left, right) {
                _ if left == right => return offset.cmp(&by),
                (Base::Max(p, q), Base::Max(r, s)) | (Base::IMax(p, q), Base::IMax(r, s)) => {
                    if p == r { (q, s) } else { (p, r) }
                }
                _ => return kind(left).cmp(&kind(right)),
            };
        }
    }
}

impl Checker<'_> {
    /// What an `imax` simplifies to is not normalised again, so `imax (u + 1) 1` is not `u + 1`.
    pub(super) fn normalize(&mut self, level: Level) -> Result<Level> {
        if let Some(known) = self.levels.slots[level.0 as usize].normal {
            return Ok(known);
        }
        let normal = self.descend(|this| match this.levels.spelling(level) {
            (Base::Zero | Base::Param(_), _) => Ok(level),
            (Base::Max(left, right), offset) => this.normalize_max(left, right, offset),
            (Base::IMax(left, right), offset) => {
                let (left, right) = (this.normalize(left)?, this.normalize(right)?);
                let simplified = this.imax(left, right)?;
                this.raise(simplified, offset)
            }
        })?;
        self.levels.slots[level.0 as usize].normal = Some(normal);
        Ok(normal)
    }

    fn normalize_max(&mut self, left: Level, right: Level, offset: u64) -> Result<Level> {
        let mut operands = Vec::new();
        for operand in self.operands(vec![left, right])? {
            operands.push(self.normalize(operand)?);
        }
        let mut operands = self.operands(operands)?;
        let deepest = operands.iter().map(|&operand| self.levels.depth(operand)).max();
        self.spend(deepest.unwrap_or(0).saturating_mul(operands.len()))?;
        let table = &self.levels;
        operands.sort_by(|&a, &b| table.order(b, a));
        operands.dedup_by_key(|operand| table.spelling(*operand).0);
        if let [others @ .., last] = &operands[..]
            && let (Base::Zero, constant) = table.spelling(*last)
            && others.iter().any(|&other| table.spelling(other).1 >= constant)
        {
            operands.pop();
        }
        operands.into_iter().try_fold(Level::ZERO, |rest, operand| {
            let raised = self.raise(operand, offset)?;
            self.max(raised, rest)
        })
    }

    /// The levels, with each `max` replaced by its operands.
    fn operands(&mut self, mut waiting: Vec<Level>) -> Result<Vec<Level>> {
        let (mut operands, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        while let Some(level) = waiting.pop() {
            self.spend(1)?;
            match self.levels.spelling(level) {
                _ if !seen.insert(level) => {}
                (Base::Max(left, right), 0) => waiting.extend([left, right]),
                _ => operands.push(level),
            }
        }
        Ok(operands)
    }

    /// Whether the normal forms show that `low <= high`, with no cases on a parameter.
    pub(super) fn is_plainly_at_most(&mut self, low: Level, high: Level) -> Result<bool> {
        let (low, high) = (self.normalize(low)?, self.normalize(high)?);
        if low == high || low == Level::ZERO {
            return Ok(true);
        }
        self.descend(|this| {
            let (lower, higher) = (this.levels.spelling(low), this.levels.spelling(high));
            if let (Base::Max(a, b), 0) = higher
                && !matches!(lower, (Base::Max(..), 0))
                && (this.is_plainly_at_most(low, a)? || this.is_plainly_at_most(low, b)?)
            {
                return Ok(true);
            }
            match (lower, higher) {
                ((Base::Max(a, b) | Base::IMax(a, b), 0), _) => {
                    Ok(this.is_plainly_at_most(a, high)? && this.is_plainly_at_most(b, high)?)
                }
                (_, (Base::IMax(_, right), 0)) => this.is_plainly_at_most(low, right),
                ((base, offset), (other, by)) if base == other || base == Base::Zero => {
                    Ok(offset <= by)
                }
                ((base, offset), (other, by)) if offset == by && offset > 0 => {
                    let (low, high) = (this.spell((base, 0))?, this.spell((other, 0))?);
                    this.is_plainly_at_most(low, high)
                }
                _ => Ok(false),
            }
        })
    }
}
