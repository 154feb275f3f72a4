//! Definitional equality.
//!
//! Every `true` follows from the rules of the theory. A `false` only says that this strategy found
//! no derivation. Real proofs are tuned to the order in which Lean tries the rules, so the order
//! here is the one that is documented for Lean: definitions are unfolded lazily, by their hints.

use std::cmp::Ordering;

use crate::checker::Checker;
use crate::error::Result;
use crate::value::{Form, Value};
use crate::{ConstId, Hint, Kind, Primitive};

/// What came of unfolding one side of a comparison, or both.
enum Progress {
    Decided(bool),
    Unfolded(Value, Value),
    Stuck,
}

impl Checker<'_> {
    #[inline]
    pub(crate) fn equal(&mut self, a: Value, b: Value) -> Result<bool> {
        if a == b {
            return Ok(true);
        }
        let pair = (a.min(b), a.max(b));
        if let Some(&known) = self.compared.get(&pair) {
            return Ok(known);
        }
        let result = self.descend(|this| this.equal_anew(a, b))?;
        self.compared.insert(pair, result);
        Ok(result)
    }

    fn equal_anew(&mut self, a: Value, b: Value) -> Result<bool> {
        if let Some(result) = self.equal_at_a_glance(a, b)? {
            return Ok(result);
        }
        // A proof by `decide` compares a closed computation with `true`.
        for (computation, other) in [(a, b), (b, a)] {
            if self.is_primitive(other, Primitive::True)
                && self.may_compute(computation)
                && self.whnf(computation)? == other
            {
                return Ok(true);
            }
        }
        let given = (a, b);
        let (mut a, mut b) = (self.whnf_cheap(a)?, self.whnf_cheap(b)?);
        if (a, b) != given
            && let Some(result) = self.equal_at_a_glance(a, b)?
        {
            return Ok(result);
        }
        if let Some(result) = self.equal_as_proofs(a, b)? {
            return Ok(result);
        }
        loop {
            if let Some(result) = self.equal_as_numbers(a, b)? {
                return Ok(result);
            }
            match self.unfold_lazily(a, b)? {
                Progress::Decided(result) => return Ok(result),
                Progress::Unfolded(left, right) => (a, b) = (left, right),
                Progress::Stuck => return self.equal_when_stuck(a, b),
            }
        }
    }

    fn may_compute(&self, value: Value) -> bool {
        self.eager || self.values.rank(value) == 0
    }

    /// Decides the comparisons that need no reduction at the head.
    fn equal_at_a_glance(&mut self, a: Value, b: Value) -> Result<Option<bool>> {
        if a == b {
            return Ok(Some(true));
        }
        Ok(match (self.values.form(a), self.values.form(b)) {
            (Form::Sort(a), Form::Sort(b)) => Some(self.equal_level(a, b)?),
            (Form::Nat(_), Form::Nat(_)) | (Form::Str(_), Form::Str(_)) => Some(false),
            (left, right) if are_like_binders(left, right) => {
                Some(self.compare_binders(a, b, Self::equal)?)
            }
            _ => self.equal_as_written(a, b)?.then_some(true),
        })
    }

    fn compare_binders(
        &mut self,
        a: Value,
        b: Value,
        compare: impl Fn(&mut Self, Value, Value) -> Result<bool>,
    ) -> Result<bool> {
        let (left, right) = (self.domain(a)?, self.domain(b)?);
        if !compare(self, left, right)? {
            return Ok(false);
        }
        let variable = self.variable_for(a, b)?;
        let (left, right) = (self.instantiate(a, variable)?, self.instantiate(b, variable)?);
        compare(self, left, right)
    }

    /// Compares without reducing. Interning alone misses closures that are alike.
    pub(crate) fn equal_as_written(&mut self, a: Value, b: Value) -> Result<bool> {
        if a == b || self.values.outline(a) != self.values.outline(b) {
            return Ok(a == b);
        }
        let pair = (a.min(b), a.max(b));
        if let Some(&known) = self.compared_as_written.get(&pair) {
            return Ok(known);
        }
        let result = self.descend(|this| match (this.values.form(a), this.values.form(b)) {
            (Form::App(f, x), Form::App(g, y)) => {
                Ok(this.equal_as_written(f, g)? && this.equal_as_written(x, y)?)
            }
            (Form::Proj(s, i, x), Form::Proj(t, j, y)) => {
                Ok((s, i) == (t, j) && this.equal_as_written(x, y)?)
            }
            (left, right) if are_like_binders(left, right) => {
                this.compare_binders(a, b, Self::equal_as_written)
            }
            _ => Ok(false),
        })?;
        self.compared_as_written.insert(pair, result);
        Ok(result)
    }

    /// Two proofs are equal if they prove the same.
    fn equal_as_proofs(&mut self, a: Value, b: Value) -> Result<Option<bool>> {
        if matches!(self.values.form(a), Form::Sort(_) | Form::Pi(_) | Form::Nat(_)) {
            return Ok(None);
        }
        let left = self.type_of(a)?;
        if !self.is_proposition(left)? {
            return Ok(None);
        }
        let right = self.type_of(b)?;
        self.equal(left, right).map(Some)
    }

    fn equal_as_numbers(&mut self, a: Value, b: Value) -> Result<Option<bool>> {
        let is_numeral = |this: &Self, value| {
            this.values.as_number(value).is_some()
                || this.is_primitive(this.values.head(value), Primitive::Succ)
        };
        if is_numeral(self, a)
            && is_numeral(self, b)
            && let (Some(a), Some(b)) = (self.predecessor(a)?, self.predecessor(b)?)
        {
            return self.equal(a, b).map(Some);
        }
        if self.may_compute(a) && self.may_compute(b) {
            if let Some(a) = self.compute(a)? {
                return self.equal(a, b).map(Some);
            }
            if let Some(b) = self.compute(b)? {
                return self.equal(a, b).map(Some);
            }
        }
        Ok(None)
    }

    fn unfold_lazily(&mut self, a: Value, b: Value) -> Result<Progress> {
        self.spend(1)?;
        let (left, right) = (self.hint(a)?, self.hint(b)?);
        let (a, b) = match left.cmp(&right) {
            Ordering::Greater => match self.project_instead(b)? {
                Some(b) => (a, b),
                None => (self.unfold_once(a)?, b),
            },
            Ordering::Less => match self.project_instead(a)? {
                Some(a) => (a, b),
                None => (a, self.unfold_once(b)?),
            },
            Ordering::Equal if left.is_none() => return Ok(Progress::Stuck),
            Ordering::Equal => {
                if matches!(left, Some(Hint::Regular(_)))
                    && self.have_equal_constants(a, b)?
                    && self.have_equal_arguments(a, b)?
                {
                    return Ok(Progress::Decided(true));
                }
                (self.unfold_once(a)?, self.unfold_once(b)?)
            }
        };
        Ok(self.equal_at_a_glance(a, b)?.map_or(Progress::Unfolded(a, b), Progress::Decided))
    }

    fn unfold_once(&mut self, value: Value) -> Result<Value> {
        let unfolded = self.unfold(value)?;
        self.whnf_cheap(unfolded)
    }

    /// Reduces a projection at the head, which is often an instance's way of naming the other side.
    fn project_instead(&mut self, value: Value) -> Result<Option<Value>> {
        if !matches!(self.values.form(self.values.head(value)), Form::Proj(..)) {
            return Ok(None);
        }
        Ok(Some(self.whnf_core(value)?).filter(|&reduced| reduced != value))
    }

    fn have_equal_constants(&mut self, a: Value, b: Value) -> Result<bool> {
        match (self.values.head_constant(a), self.values.head_constant(b)) {
            (Some((f, left)), Some((g, right))) if f == g => self.equal_levels(left, right),
            _ => Ok(false),
        }
    }

    fn have_equal_arguments(&mut self, a: Value, b: Value) -> Result<bool> {
        let (left, right) = (self.arguments(a)?, self.arguments(b)?);
        self.all_equal(&left, &right)
    }

    pub(crate) fn all_equal(&mut self, left: &[Value], right: &[Value]) -> Result<bool> {
        if left.len() != right.len() {
            return Ok(false);
        }
        for (&a, &b) in left.iter().zip(right) {
            if !self.equal(a, b)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Compares two values that have no definition at the head.
    fn equal_when_stuck(&mut self, a: Value, b: Value) -> Result<bool> {
        let forms = (self.values.form(a), self.values.form(b));
        let is_congruent = match forms {
            (Form::Const(..), Form::Const(..)) => self.have_equal_constants(a, b)?,
            (Form::Proj(s, i, x), Form::Proj(t, j, y)) if (s, i) == (t, j) => {
                self.equal_in_field(s, i, x, y)?
            }
            _ => false,
        };
        if is_congruent {
            return Ok(true);
        }
        let reduced = (self.whnf_core(a)?, self.whnf_core(b)?);
        if reduced != (a, b) {
            return self.equal(reduced.0, reduced.1);
        }
        if let (Form::App(..), Form::App(..)) = forms {
            let (left, right) = (self.arguments(a)?, self.arguments(b)?);
            if left.len() == right.len()
                && self.equal(self.values.head(a), self.values.head(b))?
                && self.all_equal(&left, &right)?
            {
                return Ok(true);
            }
        }
        for (a, b) in [(a, b), (b, a)] {
            if self.equal_by_eta(a, b)? || self.equal_by_fields(a, b)? {
                return Ok(true);
            }
            if matches!(self.head_kind(b)?, Some((_, Kind::Constructor(_))))
                && let Some(spelt) = self.spell_out(a)?
            {
                return self.equal(spelt, b);
            }
        }
        self.equal_as_units(a, b)
    }

    /// Compares one field of two structures, and unfolds them no further than that needs.
    fn equal_in_field(&mut self, id: ConstId, field: u32, a: Value, b: Value) -> Result<bool> {
        let (mut a, mut b) = (self.whnf_cheap(a)?, self.whnf_cheap(b)?);
        loop {
            match self.unfold_lazily(a, b)? {
                Progress::Decided(true) => return Ok(true),
                Progress::Unfolded(left, right) => (a, b) = (left, right),
                Progress::Decided(false) | Progress::Stuck => break,
            }
        }
        match (self.field(id, field, a)?, self.field(id, field, b)?) {
            (Some(a), Some(b)) => self.equal(a, b),
            _ => self.equal(a, b),
        }
    }

    /// `fun x => f x` is `f`.
    fn equal_by_eta(&mut self, function: Value, other: Value) -> Result<bool> {
        if !self.values.form(function).is_lam() {
            return Ok(false);
        }
        let ty = self.type_of(other)?;
        let ty = self.whnf(ty)?;
        if !self.values.form(ty).is_pi() {
            return Ok(false);
        }
        let (left, right) = (self.domain(function)?, self.domain(ty)?);
        if !self.equal(left, right)? {
            return Ok(false);
        }
        let variable = self.variable_for(function, other)?;
        let (left, right) = (self.apply(function, &[variable])?, self.apply(other, &[variable])?);
        self.equal(left, right)
    }

    /// `s` is `⟨s.1, s.2⟩`.
    fn equal_by_fields(&mut self, other: Value, built: Value) -> Result<bool> {
        let Some((_, Kind::Constructor(constructor))) = self.head_kind(built)? else {
            return Ok(false);
        };
        let (arguments, params) = (self.arguments(built)?, constructor.params as usize);
        if arguments.len() != params + constructor.fields as usize
            || self.structure(constructor.inductive)?.is_none()
            || !self.have_equal_types(other, built)?
        {
            return Ok(false);
        }
        for (field, &given) in (0..).zip(&arguments[params..]) {
            let projection = self.values.intern(Form::Proj(constructor.inductive, field, other));
            if !self.equal(projection, given)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A structure with no fields has one element.
    fn equal_as_units(&mut self, a: Value, b: Value) -> Result<bool> {
        let ty = self.type_of(a)?;
        let ty = self.whnf(ty)?;
        let Some((id, _)) = self.values.head_constant(ty) else { return Ok(false) };
        let is_unit = self.structure(id)?.is_some_and(|constructor| constructor.fields == 0);
        Ok(is_unit && self.have_equal_types(a, b)?)
    }

    pub(crate) fn have_equal_types(&mut self, a: Value, b: Value) -> Result<bool> {
        let (left, right) = (self.type_of(a)?, self.type_of(b)?);
        self.equal(left, right)
    }
}

fn are_like_binders(a: Form, b: Form) -> bool {
    a.is_lam() && b.is_lam()
        || a.is_pi() && b.is_pi()
        || matches!((a, b), (Form::Let(_), Form::Let(_)))
}
