//! Recursors. Each part of one is derived from the inductive types, and the stored part has to be
//! the same term, up to the names of binders, and well typed.
//!
//! ```text
//! rec : ∀ params motives minors indices (major : family indices), motive indices major
//! motive : ∀ indices, family indices → Sort u
//! minor : ∀ fields hypotheses, motive indices (constructor fields)
//! rule = fun params motives minors fields =>
//!   minor fields (fun variables => rec … (field variables))…
//! ```
//!
//! Types and rules are built from one analysis of each constructor, so they cannot disagree.

use crate::error::{Error, Result, require};
use crate::inductive::{Block, Case, Family};
use crate::infer::Mode;
use crate::level::table::{Level, Levels};
use crate::value::{Form, Value};
use crate::{Kind, Recursor, Rule};

/// The variables with which every recursor of a block begins.
struct Premises {
    /// The levels of the recursors: that of the motives if it is a parameter, then the block's.
    levels: Levels,
    motives: Vec<Value>,
    minors: Vec<Value>,
    /// The parameters, motives and minor premises.
    all: Vec<Value>,
}

impl<'a> Block<'_, 'a> {
    pub fn check_recursors(&mut self, universes: u32, cases: &[Vec<Case>]) -> Result<()> {
        let recursors = &self.first.recursors;
        require(recursors.len() == self.families.len(), Error::BadRecursor)?;
        let mut levels = self.checker.levels.items(self.levels).to_vec();
        let mut target = Level::ZERO;
        if self.eliminates_into_any_sort(cases)? {
            target = self.checker.param(universes)?;
            levels.insert(0, target);
        }
        self.checker.exact_levels = true;
        self.checker.compared.retain(|_, are_equal| *are_equal);
        let (mut types, mut stored) = (Vec::new(), Vec::new());
        let list = self.checker.levels.list(&levels);
        for &id in recursors {
            let constant = self.checker.stored(id)?;
            let Kind::Recursor(recursor) = &constant.kind else { return Err(Error::BadRecursor) };
            require(constant.universes as usize == levels.len(), Error::BadRecursor)?;
            types.push(self.checker.check_type(&constant.ty, list)?.0);
            stored.push(recursor);
        }
        let premises =
            self.premises(*types.first().ok_or(Error::BadRecursor)?, list, target, cases)?;
        for (family, (&ty, recursor)) in types.iter().zip(&stored).enumerate() {
            self.check_counts(recursor, family, &premises, cases)?;
            let rest = self.enter_pi(ty, &premises.all)?;
            let arguments = self.indices_and_major(family)?;
            let result = self.checker.apply(premises.motives[family], &arguments)?;
            self.expect_pi(rest, &arguments, result)?;
        }

        self.checker.inert = std::mem::take(&mut self.checker.undeclared);
        let mut minors = premises.minors.iter();
        for (family, recursor) in stored.iter().enumerate() {
            for ((rule, case), &minor) in recursor.rules.iter().zip(&cases[family]).zip(&mut minors)
            {
                self.check_rule(rule, family, case, minor, &premises)?;
            }
        }
        Ok(())
    }

    /// A proposition may be taken apart into data only if its proof holds no information.
    fn eliminates_into_any_sort(&mut self, cases: &[Vec<Case>]) -> Result<bool> {
        if self.checker.levels.is_never_zero(self.sort) {
            return Ok(true);
        }
        let [cases] = cases else { return Ok(false) };
        let [case] = &cases[..] else { return Ok(cases.is_empty()) };
        for field in &case.fields {
            let ty = self.checker.type_of(*field)?;
            if !self.checker.is_proposition(ty)? && !case.indices.contains(field) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn check_counts(
        &self,
        stored: &Recursor,
        family: usize,
        premises: &Premises,
        cases: &[Vec<Case>],
    ) -> Result<()> {
        let has_no_fields =
            matches!(cases, [only] if matches!(&only[..], [case] if case.fields.is_empty()));
        let rules = stored.rules.iter().map(|rule| (rule.constructor, rule.fields as usize));
        let agrees = stored.block == self.first.block
            && stored.params == self.first.params
            && stored.indices == self.families[family].stored.indices
            && stored.motives as usize == premises.motives.len()
            && stored.minors as usize == premises.minors.len()
            && stored.k == (self.checker.levels.is_zero(self.sort) && has_no_fields)
            && rules.eq(cases[family].iter().map(|case| (case.name, case.fields.len())));
        require(agrees, Error::BadRecursor)
    }

    /// Checks the motives and minor premises of a recursor's type, and makes variables for them.
    fn premises(
        &mut self,
        ty: Value,
        levels: Levels,
        target: Level,
        cases: &[Vec<Case>],
    ) -> Result<Premises> {
        let mut rest = self.enter_pi(ty, &self.params.clone())?;
        let (mut motives, mut minors) = (Vec::new(), Vec::new());
        let sort = self.checker.values.intern(Form::Sort(target));
        for family in 0..cases.len() {
            let (motive, ty) = self.next_premise(&mut rest)?;
            let arguments = self.indices_and_major(family)?;
            self.expect_pi(ty, &arguments, sort)?;
            motives.push(motive);
        }
        for (family, cases) in cases.iter().enumerate() {
            for case in cases {
                let (minor, ty) = self.next_premise(&mut rest)?;
                let mut ty = self.enter_pi(ty, &case.fields)?;
                for (field, recursion) in &case.recursive_fields {
                    let (_, hypothesis) = self.next_premise(&mut ty)?;
                    let smaller = self.checker.apply(*field, &recursion.variables)?;
                    let claim = self.at(motives[recursion.family], &recursion.indices, smaller)?;
                    self.expect_pi(hypothesis, &recursion.variables, claim)?;
                }
                let claim = self.at(motives[family], &case.indices, case.built)?;
                self.expect_pi(ty, &[], claim)?;
                minors.push(minor);
            }
        }
        let all = [&self.params[..], &motives, &minors].concat();
        Ok(Premises { levels, motives, minors, all })
    }

    fn check_rule(
        &mut self,
        rule: &'a Rule,
        family: usize,
        case: &Case,
        minor: Value,
        premises: &Premises,
    ) -> Result<()> {
        let root = self.checker.values.root(&rule.value, premises.levels);
        let ty = self.checker.infer_node(rule.value.root(), root, Mode::Check)?;
        let variables = [&premises.all[..], &case.fields].concat();
        let claim = self.at(premises.motives[family], &case.indices, case.built)?;
        let ty = self.enter_with(ty, &variables, Error::BadRecursor)?;
        require(self.checker.equal(ty, claim)?, Error::BadRecursor)?;

        let function = self.checker.eval(rule.value.root(), root)?;
        let body = self.enter_as_written(function, &variables, Form::is_lam)?;
        let arguments = self.checker.arguments(body)?;
        let hypotheses = arguments.strip_prefix(&case.fields[..]).ok_or(Error::BadRecursor)?;
        require(self.checker.values.head(body) == minor, Error::BadRecursor)?;
        require(hypotheses.len() == case.recursive_fields.len(), Error::BadRecursor)?;
        for (&hypothesis, (field, recursion)) in hypotheses.iter().zip(&case.recursive_fields) {
            let stored = self.enter_as_written(hypothesis, &recursion.variables, Form::is_lam)?;
            let recursor = self.first.recursors[recursion.family];
            let recursor = self.checker.constant_value(recursor, premises.levels);
            let smaller = self.checker.apply(*field, &recursion.variables)?;
            let arguments = [&premises.all[..], &recursion.indices, &[smaller]].concat();
            let derived = self.checker.apply(recursor, &arguments)?;
            self.expect(stored, derived)?;
        }
        Ok(())
    }

    /// New variables for the indices of a family, and for an element of it.
    fn indices_and_major(&mut self, family: usize) -> Result<Vec<Value>> {
        let Family { applied, ty, .. } = self.families[family];
        let (mut variables, _) = self.telescope(ty)?;
        let major = self.checker.apply(applied, &variables)?;
        variables.push(self.variable(major));
        Ok(variables)
    }

    fn at(&mut self, motive: Value, indices: &[Value], major: Value) -> Result<Value> {
        self.checker.apply(motive, &[indices, &[major]].concat())
    }

    /// Enters a function type, and gives the new variable and its type.
    fn next_premise(&mut self, rest: &mut Value) -> Result<(Value, Value)> {
        require(self.checker.values.form(*rest).is_pi(), Error::BadRecursor)?;
        let ty = self.checker.domain(*rest)?;
        let variable = self.variable(ty);
        *rest = self.checker.instantiate(*rest, variable)?;
        Ok((variable, ty))
    }

    /// Enters a binder of the given kind for each variable, whose type it must state.
    fn enter_as_written(
        &mut self,
        mut binder: Value,
        variables: &[Value],
        is_kind: fn(Form) -> bool,
    ) -> Result<Value> {
        for &variable in variables {
            require(is_kind(self.checker.values.form(binder)), Error::BadRecursor)?;
            let (stored, derived) = (self.checker.domain(binder)?, self.checker.type_of(variable)?);
            self.expect(stored, derived)?;
            binder = self.checker.instantiate(binder, variable)?;
        }
        Ok(binder)
    }

    fn enter_pi(&mut self, ty: Value, variables: &[Value]) -> Result<Value> {
        self.enter_as_written(ty, variables, Form::is_pi)
    }

    /// Requires `ty` to be `∀ variables, result`.
    fn expect_pi(&mut self, ty: Value, variables: &[Value], result: Value) -> Result<()> {
        let rest = self.enter_pi(ty, variables)?;
        self.expect(rest, result)
    }

    fn expect(&mut self, stored: Value, derived: Value) -> Result<()> {
        require(self.checker.equal_as_written(stored, derived)?, Error::BadRecursor)
    }
}
