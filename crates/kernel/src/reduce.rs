//! Reduction to weak head normal form.

use smallvec::SmallVec;

use crate::checker::Checker;
use crate::error::{Error, Result};
use crate::level::table::Levels;
use crate::value::{Arguments, Form, Memo, Value};
use crate::{ConstId, Hint, Kind, Primitive, Recursor};

impl<'a> Checker<'a> {
    /// Reduces the head as far as it goes.
    #[inline]
    pub(crate) fn whnf(&mut self, value: Value) -> Result<Value> {
        self.reduce(value, Memo::Whnf)
    }

    /// Reduces recursors and projections at the head, and leaves a definition there folded.
    pub(crate) fn whnf_core(&mut self, value: Value) -> Result<Value> {
        self.reduce(value, Memo::Core)
    }

    /// The same, but does not unfold what is projected either.
    pub(crate) fn whnf_cheap(&mut self, value: Value) -> Result<Value> {
        self.reduce(value, Memo::CheapCore)
    }

    #[inline]
    fn reduce(&mut self, value: Value, how: Memo) -> Result<Value> {
        if !matches!(self.values.form(value), Form::App(..) | Form::Const(..) | Form::Proj(..)) {
            return Ok(value);
        }
        match self.values.memo(value, how) {
            Some(known) => Ok(known),
            None => self.descend(|this| this.reduce_anew(value, how)),
        }
    }

    fn reduce_anew(&mut self, mut value: Value, how: Memo) -> Result<Value> {
        let mut passed = SmallVec::<[Value; 8]>::new();
        let result = loop {
            self.spend(1)?;
            if let Some(known) = self.values.memo(value, how) {
                break known;
            }
            passed.push(value);
            match self.step(value, how)? {
                Some(next) => value = next,
                None => break value,
            }
            // Only constants that rest on themselves can go round for ever without new values.
            if passed.len() > self.values.count() {
                return Err(Error::Cycle);
            }
        };
        for value in passed {
            self.values.remember(value, how, result);
        }
        Ok(result)
    }

    fn step(&mut self, value: Value, how: Memo) -> Result<Option<Value>> {
        match self.values.form(self.values.head(value)) {
            Form::Const(id, levels) => match &self.constant(id)?.kind {
                Kind::Recursor(recursor) if !self.inert.contains(&id) => {
                    self.reduce_recursor(value, recursor, levels)
                }
                Kind::Quotient(Primitive::QuotLift) => self.reduce_quotient(value, 5),
                Kind::Quotient(Primitive::QuotInd) => self.reduce_quotient(value, 4),
                Kind::Constructor(_) if self.is_primitive(value, Primitive::Zero) => {
                    self.number(0u8.into()).map(Some)
                }
                Kind::Definition(_) | Kind::Theorem if matches!(how, Memo::Whnf) => {
                    match self.compute(value)? {
                        Some(result) => Ok(Some(result)),
                        None => self.unfold(value).map(Some),
                    }
                }
                _ => Ok(None),
            },
            Form::Proj(structure, field, of) => {
                let is_cheap = matches!(how, Memo::CheapCore);
                let of = if is_cheap { self.whnf_cheap(of)? } else { self.whnf(of)? };
                let Some(field) = self.field(structure, field, of)? else { return Ok(None) };
                let arguments = self.arguments(value)?;
                self.apply(field, &arguments).map(Some)
            }
            Form::Lam(_) | Form::Let(_) => {
                let arguments = self.arguments(value)?;
                let [first, rest @ ..] = &arguments[..] else { return Ok(None) };
                let body = self.instantiate(self.values.head(value), *first)?;
                self.apply(body, rest).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The hint of the constant at the head, if that can be unfolded.
    pub(crate) fn hint(&self, value: Value) -> Result<Option<Hint>> {
        Ok(match self.head_kind(value)? {
            Some((_, Kind::Definition(hint))) => Some(*hint),
            Some((_, Kind::Theorem)) => Some(Hint::Opaque),
            _ => None,
        })
    }

    /// Replaces the definition or theorem at the head by its value.
    pub(crate) fn unfold(&mut self, value: Value) -> Result<Value> {
        if let Some(known) = self.values.memo(value, Memo::Opened) {
            return Ok(known);
        }
        let head = self.values.head(value);
        let result = if head == value {
            let (id, levels) = self.values.head_constant(head).ok_or(Error::Malformed)?;
            self.eval_term(self.environment.value(id).ok_or(Error::Unavailable(id))?, levels)?
        } else {
            let (function, arguments) = (self.unfold(head)?, self.arguments(value)?);
            self.apply(function, &arguments)?
        };
        Ok(self.values.remember(value, Memo::Opened, result))
    }

    /// A field of `of`, if that is the structure's constructor with all its arguments.
    pub(crate) fn field(&mut self, id: ConstId, field: u32, of: Value) -> Result<Option<Value>> {
        let of = self.string_as_constructor(of)?;
        let Some((_, Kind::Constructor(constructor))) = self.head_kind(of)? else {
            return Ok(None);
        };
        let (arguments, params) = (self.arguments(of)?, constructor.params as usize);
        if constructor.inductive != id || arguments.len() != params + constructor.fields as usize {
            return Ok(None);
        }
        Ok(arguments.get(params + field as usize).copied())
    }

    /// `Quot.lift f _ (Quot.mk _ a)` and `Quot.ind f (Quot.mk _ a)` reduce to `f a`.
    fn reduce_quotient(&mut self, value: Value, position: usize) -> Result<Option<Value>> {
        let mut arguments = self.arguments(value)?;
        let Some(&major) = arguments.get(position) else { return Ok(None) };
        let major = self.whnf(major)?;
        if let Some((_, Kind::Quotient(Primitive::QuotMk))) = self.head_kind(major)?
            && let [_, _, representative] = self.arguments(major)?[..]
        {
            arguments[position] = representative;
            return self.apply(arguments[3], &arguments[position..]).map(Some);
        }
        Ok(None)
    }

    fn reduce_recursor(
        &mut self,
        value: Value,
        recursor: &'a Recursor,
        levels: Levels,
    ) -> Result<Option<Value>> {
        let arguments = self.arguments(value)?;
        let leading =
            recursor.params as usize + recursor.motives as usize + recursor.minors as usize;
        let position = leading + recursor.indices as usize;
        let Some(&major) = arguments.get(position) else { return Ok(None) };
        let Some((name, fields)) = self.take_apart(major, recursor)? else { return Ok(None) };
        let rule = recursor.rules.iter().find(|rule| rule.constructor == name);
        let Some(rule) = rule.filter(|rule| rule.fields as usize == fields.len()) else {
            return Ok(None);
        };
        let mut given = Arguments::from_slice(&arguments[..leading]);
        given.extend_from_slice(&fields);
        given.extend_from_slice(&arguments[position + 1..]);
        let function = self.eval_term(&rule.value, levels)?;
        self.apply(function, &given).map(Some)
    }

    /// The constructor and the fields of a recursor's major premise.
    fn take_apart(
        &mut self,
        major: Value,
        recursor: &Recursor,
    ) -> Result<Option<(ConstId, Arguments)>> {
        if recursor.k
            && let [rule] = &recursor.rules[..]
            && self.could_be(major, rule.constructor, recursor.params as usize)?
        {
            return Ok(Some((rule.constructor, Arguments::new())));
        }
        let major = self.whnf(major)?;
        if self.values.as_number(major).is_some() {
            return Ok(Some(match self.predecessor(major)? {
                Some(below) => (self.primitive(Primitive::Succ)?, Arguments::from_slice(&[below])),
                None => (self.primitive(Primitive::Zero)?, Arguments::new()),
            }));
        }
        let major = self.string_as_constructor(major)?;
        if let Some((name, Kind::Constructor(constructor))) = self.head_kind(major)? {
            let arguments = self.arguments(major)?;
            let fields = arguments.get(constructor.params as usize..);
            return Ok(fields.map(|fields| (name, Arguments::from_slice(fields))));
        }
        let [rule] = &recursor.rules[..] else { return Ok(None) };
        Ok(self.eta_fields(major, rule.constructor)?.map(|fields| (rule.constructor, fields)))
    }

    /// Whether a constructor without fields has the type of `proof`, and so is equal to it.
    fn could_be(&mut self, proof: Value, constructor: ConstId, params: usize) -> Result<bool> {
        let Kind::Constructor(stored) = &self.constant(constructor)?.kind else { return Ok(false) };
        let ty = self.type_of(proof)?;
        let ty = self.whnf(ty)?;
        let arguments = self.arguments(ty)?;
        match (self.values.head_constant(ty), arguments.get(..params)) {
            (Some((id, levels)), Some(params)) if id == stored.inductive => {
                let own = self.type_of_constant(constructor, levels)?;
                let own = self.result_type(own, params)?;
                self.equal(ty, own)
            }
            _ => Ok(false),
        }
    }

    /// The projections of a value, if `constructor` is that of a structure and it is no proof.
    fn eta_fields(&mut self, value: Value, constructor: ConstId) -> Result<Option<Arguments>> {
        let Kind::Constructor(stored) = &self.constant(constructor)?.kind else { return Ok(None) };
        let id = stored.inductive;
        if self.structure(id)?.is_none() {
            return Ok(None);
        }
        let ty = self.type_of(value)?;
        let ty = self.whnf(ty)?;
        if self.values.head_constant(ty).is_none_or(|(head, _)| head != id)
            || self.is_proposition(ty)?
        {
            return Ok(None);
        }
        let fields = (0..stored.fields).map(|field| {
            self.spend(1)?;
            Ok(self.values.intern(Form::Proj(id, field, value)))
        });
        fields.collect::<Result<_>>().map(Some)
    }
}
