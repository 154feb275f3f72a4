//! What a level means: a maximum of atoms, each plus a constant.
//!
//! That form is canonical for levels without `imax`. Others are compared by cases on whether a
//! parameter is zero, which decides equality and order completely.

use smallvec::{SmallVec, smallvec};

use super::table::{Atom, Base, Level, Maximum, Summand};
use crate::checker::Checker;
use crate::error::Result;

impl Checker<'_> {
    pub(super) fn meaning_of(&mut self, base: Base, offset: u64) -> Result<Maximum> {
        let meaning = |level| self.levels.meaning(level);
        let base = match base {
            Base::Zero => Maximum::ZERO,
            Base::Param(number) => return self.maximum(smallvec![(Atom::Param(number), offset)]),
            Base::Max(left, right) => self.join(meaning(left), meaning(right))?,
            Base::IMax(left, right) => self.join_unless_zero(meaning(left), meaning(right))?,
        };
        self.shift(base, offset)
    }

    fn shift(&mut self, level: Maximum, by: u64) -> Result<Maximum> {
        let raised = self.levels.summands(level).iter().map(|&(atom, offset)| (atom, offset + by));
        self.maximum(raised.chain([(Atom::Zero, by)]).collect())
    }

    fn join(&mut self, left: Maximum, right: Maximum) -> Result<Maximum> {
        let both = self.levels.summands(left).iter().chain(self.levels.summands(right).iter());
        self.maximum(both.copied().collect())
    }

    /// The meaning of `imax`.
    fn join_unless_zero(&mut self, left: Maximum, right: Maximum) -> Result<Maximum> {
        let at_most_one = matches!(self.levels.summands(left)[..], [] | [(Atom::Zero, 1)]);
        if right == Maximum::ZERO || left == right || at_most_one {
            Ok(right)
        } else if self.levels.is_positive(right) {
            self.join(left, right)
        } else {
            self.maximum(smallvec![(Atom::IMax(left, right), 0)])
        }
    }

    fn maximum(&mut self, mut summands: SmallVec<[Summand; 8]>) -> Result<Maximum> {
        self.spend(summands.len())?;
        summands.sort_unstable_by_key(|&(atom, offset)| (atom, std::cmp::Reverse(offset)));
        summands.dedup_by_key(|&mut (atom, _)| atom);
        let redundant = match &summands[..] {
            [(Atom::Zero, constant), rest @ ..] => {
                *constant == 0 || rest.iter().any(|(_, offset)| offset >= constant)
            }
            _ => false,
        };
        Ok(Maximum(self.levels.maxima.number(&summands[usize::from(redundant)..])))
    }

    fn substitute(&mut self, level: Maximum, param: u32, by: Maximum) -> Result<Maximum> {
        let mut result = Maximum::ZERO;
        for &(atom, offset) in self.levels.summands(level).clone().iter() {
            let base = match atom {
                Atom::Zero => Maximum::ZERO,
                Atom::Param(number) if number == param => by,
                Atom::Param(number) => self.meaning_of(Base::Param(number), 0)?,
                Atom::IMax(left, right) => self.descend(|this| {
                    let left = this.substitute(left, param, by)?;
                    let right = this.substitute(right, param, by)?;
                    this.join_unless_zero(left, right)
                })?,
            };
            let raised = self.shift(base, offset)?;
            result = self.join(result, raised)?;
        }
        Ok(result)
    }

    /// Whether `low <= high` for all values of the parameters.
    pub(super) fn is_always_at_most(&mut self, low: Level, high: Level) -> Result<bool> {
        self.at_most_by_cases(self.levels.meaning(low), self.levels.meaning(high))
    }

    fn at_most_by_cases(&mut self, low: Maximum, high: Maximum) -> Result<bool> {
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
        for case in [Maximum::ZERO, self.meaning_of(Base::Param(param), 1)?] {
            let low = self.substitute(low, param, case)?;
            let high = self.substitute(high, param, case)?;
            if !self.descend(|this| this.at_most_by_cases(low, high))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
