//! Literals, and arithmetic on the toolchain's natural numbers.

use std::rc::Rc;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::Primitive;
use crate::checker::Checker;
use crate::error::{Error, Result, require};
use crate::level::table::{Level, Levels};
use crate::value::{Form, Value};

/// No product, power or shift may have more bits than this.
const MOST_BITS: u64 = 1 << 27;

/// How far `x + n` is unfolded in the hope that a term with variables is a literal after all.
/// Giving up loses nothing but speed, since the operation's definition is then unfolded.
const MOST_SUCCESSORS_OF_OPEN_TERM: u64 = 64;

impl Checker<'_> {
    pub(crate) fn primitive_value(&mut self, primitive: Primitive) -> Result<Value> {
        Ok(self.constant_value(self.primitive(primitive)?, Levels::NONE))
    }

    pub(crate) fn is_primitive(&self, value: Value, primitive: Primitive) -> bool {
        let wanted = self.primitives.get(primitive);
        matches!(self.values.form(value), Form::Const(id, _) if Some(id) == wanted)
    }

    pub(crate) fn number(&mut self, number: BigUint) -> Result<Value> {
        self.spend(words(&number))?;
        Ok(self.values.number(number))
    }

    /// `n`, if the value is `Nat.succ n` or the literal `n + 1`.
    pub(crate) fn predecessor(&mut self, value: Value) -> Result<Option<Value>> {
        if let Some(number) = self.values.as_number(value) {
            return if number.bits() == 0 {
                Ok(None)
            } else {
                self.number(&**number - 1u8).map(Some)
            };
        }
        Ok(match self.values.form(value) {
            Form::App(function, below) if self.is_primitive(function, Primitive::Succ) => {
                Some(below)
            }
            _ => None,
        })
    }

    /// The number to which a value reduces, if any.
    fn reduce_to_number(&mut self, mut value: Value) -> Result<Option<Rc<BigUint>>> {
        let mut successors = 0u64;
        loop {
            self.spend(1)?;
            value = self.whnf(value)?;
            if let Some(number) = self.values.as_number(value).cloned() {
                return Ok(Some(if successors == 0 {
                    number
                } else {
                    Rc::new(&*number + successors)
                }));
            }
            let is_worth_it = self.eager
                || self.values.rank(value) == 0
                || successors < MOST_SUCCESSORS_OF_OPEN_TERM;
            match self.predecessor(value)? {
                Some(below) if is_worth_it => (value, successors) = (below, successors + 1),
                _ => return Ok(None),
            }
        }
    }

    /// The result of an operation whose arguments reduce to numbers.
    pub(crate) fn compute(&mut self, value: Value) -> Result<Option<Value>> {
        use Primitive::*;
        let Form::App(function, last) = self.values.form(value) else { return Ok(None) };
        let (head, first) = match self.values.form(function) {
            Form::App(head, first) => (head, Some(first)),
            _ => (function, None),
        };
        let Form::Const(id, Levels::NONE) = self.values.form(head) else { return Ok(None) };
        match (self.primitives.identify(id), first) {
            (Some(Log2), None) => match self.reduce_to_number(last)? {
                Some(number) => self.number(number.bits().saturating_sub(1).into()).map(Some),
                None => Ok(None),
            },
            (
                Some(
                    operation @ (Add | Sub | Mul | Div | Mod | Gcd | Pow | Beq | Ble | And | Or
                    | Xor | ShiftLeft | ShiftRight),
                ),
                Some(first),
            ) => {
                let Some(a) = self.reduce_to_number(first)? else { return Ok(None) };
                let Some(b) = self.reduce_to_number(last)? else { return Ok(None) };
                self.operate(operation, &a, &b).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn operate(&mut self, operation: Primitive, a: &BigUint, b: &BigUint) -> Result<Value> {
        use Primitive::*;
        self.spend(words(a) + words(b))?;
        let (is_a_zero, is_b_zero) = (a.bits() == 0, b.bits() == 0);
        let count = u64::try_from(b).unwrap_or(u64::MAX);
        let result = match operation {
            Beq => return self.primitive_value(if a == b { True } else { False }),
            Ble => return self.primitive_value(if a <= b { True } else { False }),
            Add => a + b,
            Sub if a <= b => BigUint::ZERO,
            Sub => a - b,
            Mul => {
                require(a.bits() + b.bits() <= MOST_BITS, Error::NumberTooLarge)?;
                self.spend(cost_of_product(words(a), words(b)))?;
                a * b
            }
            Div if is_b_zero => BigUint::ZERO,
            Mod if is_b_zero => a.clone(),
            Div | Mod => {
                self.spend(words(a).saturating_sub(words(b)).saturating_mul(words(b)) / 16)?;
                if operation == Div { a / b } else { a % b }
            }
            Gcd if is_a_zero || is_b_zero => a + b,
            Gcd => {
                self.spend(words(a).saturating_mul(words(b)).saturating_mul(4))?;
                let (small, large) = (a.min(b), a.max(b));
                small.gcd(&(large % small))
            }
            Pow if is_b_zero => BigUint::from(1u8),
            Pow if a.bits() <= 1 => a.clone(),
            Pow => {
                let bits = a.bits().saturating_mul(count);
                require(bits <= MOST_BITS, Error::NumberTooLarge)?;
                self.spend(cost_of_product(bits as usize / 64, bits as usize / 64))?;
                a.pow(count as u32)
            }
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            ShiftLeft if is_a_zero => BigUint::ZERO,
            ShiftLeft => {
                require(a.bits().saturating_add(count) <= MOST_BITS, Error::NumberTooLarge)?;
                a << count
            }
            ShiftRight if count >= a.bits() => BigUint::ZERO,
            ShiftRight => a >> count,
            _ => return Err(Error::Malformed),
        };
        self.number(result)
    }

    /// Spells a string literal out with the constructor of `String`, and leaves all else as it is.
    pub(crate) fn string_as_constructor(&mut self, value: Value) -> Result<Value> {
        match self.spell_out(value)? {
            Some(spelt) => self.whnf(spelt),
            None => Ok(value),
        }
    }

    /// `String.ofList [Char.ofNat _, …]`, if the value is a string literal.
    pub(crate) fn spell_out(&mut self, value: Value) -> Result<Option<Value>> {
        let Some(text) = self.values.as_string(value) else { return Ok(None) };
        let levels = self.levels.list(&[Level::ZERO]);
        let nil = self.constant_value(self.primitive(Primitive::Nil)?, levels);
        let cons = self.constant_value(self.primitive(Primitive::Cons)?, levels);
        let char = self.primitive_value(Primitive::Char)?;
        let of_nat = self.primitive_value(Primitive::CharOfNat)?;
        let mut list = self.apply(nil, &[char])?;
        for character in text.chars().rev() {
            let code = self.number(u32::from(character).into())?;
            let character = self.apply(of_nat, &[code])?;
            list = self.apply(cons, &[char, character, list])?;
        }
        let of_list = self.primitive_value(self.primitives.string_of_list())?;
        self.apply(of_list, &[list]).map(Some)
    }
}

fn words(number: &BigUint) -> usize {
    number.bits().div_ceil(64) as usize
}

/// Long numbers are multiplied in about `n^1.5` operations on words.
fn cost_of_product(a: usize, b: usize) -> usize {
    a.max(b).saturating_mul(a.min(b).isqrt()) / 4
}
