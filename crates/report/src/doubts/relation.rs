//! Whether two comparisons say the same, however their terms are arranged.
//!
//! Both are evaluated at a few fixed points. They agree if the differences of their sides are
//! proportional. A function of which nothing is known stands for one that only its name picks out.

use std::collections::BTreeSet;

use proofgraph_model::evidence::{Formula, Head};

use super::lean::plain_name;

const POINTS: usize = 4;

/// The most terms of a sum that are added up, and the most sums that may stand inside each other.
const MOST_TERMS: f64 = 40.0;
const MOST_NESTED: usize = 2;

/// The values of a term at each of the points.
#[derive(Clone, Copy)]
struct Values([f64; POINTS]);

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs()).max(1.0)
}

impl Values {
    fn of(term: &Formula) -> Self {
        Self(std::array::from_fn(|point| value(term, point, &[])))
    }

    fn map(self, f: impl Fn(usize, f64) -> f64) -> Self {
        Self(std::array::from_fn(|at| f(at, self.0[at])))
    }

    fn is(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(&a, b)| is_close(a, b))
    }

    fn is_zero(self) -> bool {
        self.is(Self([0.0; POINTS]))
    }

    /// The number, other than zero, by which `other` has to be multiplied to give these.
    fn ratio(self, other: Self) -> Option<f64> {
        let at = (0..POINTS).find(|&at| !is_close(other.0[at], 0.0))?;
        let ratio = self.0[at] / other.0[at];
        (!self.is_zero() && self.is(other.map(|_, it| it * ratio))).then_some(ratio)
    }
}

/// A small whole number that depends on a name and a point. No two letters share all of theirs.
fn sample(name: &str, point: usize) -> f64 {
    let code = name.chars().fold(0, |code, c| (code * 31 + c as usize) % 100_003);
    (2 + (code + point * (code / 11 + 3) + point * point * (code / 121)) % 11) as f64
}

/// `indices` are those of the sums around the term.
fn value(term: &Formula, point: usize, indices: &[(&str, f64)]) -> f64 {
    let of = |part| value(part, point, indices);
    let applied = |seed: f64| {
        let arguments = term.parts.iter().map(of);
        arguments.fold(seed, |sum, it| 3.0 + (sum * 1.3 + it * 0.7).sin())
    };
    match (term.head, &term.parts[..]) {
        (Head::Number, _) => term.name.parse().unwrap_or(f64::NAN),
        (Head::Variable, []) => match indices.iter().rfind(|it| it.0 == term.name) {
            Some(index) => index.1,
            None => sample(&plain_name(&term.name), point),
        },
        (Head::Variable, _) => applied(sample(&plain_name(&term.name), point)),
        (Head::Add, [a, b]) => of(a) + of(b),
        (Head::Subtract, [a, b]) => of(a) - of(b),
        (Head::Multiply, [a, b]) => of(a) * of(b),
        // The nudge keeps a divisor such as `x - 3` from being zero at a point.
        (Head::Divide, [a, b]) => of(a) / Some(of(b)).filter(|&it| it != 0.0).unwrap_or(0.37),
        (Head::Remainder, [a, b]) => of(a).rem_euclid(of(b)),
        (Head::Power, [a, b]) => of(a).powf(of(b)),
        (Head::Negate, [a]) => -of(a),
        (Head::Absolute, [a]) => of(a).abs(),
        (Head::Series, [first, stop, body]) => {
            let (first, count) = (of(first), of(stop) - of(first));
            if count > MOST_TERMS || indices.len() == MOST_NESTED {
                return f64::NAN;
            }
            let at = |k| value(body, point, &[indices, &[(&term.name, first + k as f64)]].concat());
            (0..count as usize).map(at).sum()
        }
        _ => applied(0.5),
    }
}

/// The variables of a term, but for the indices of its sums.
fn variables(term: &Formula) -> BTreeSet<String> {
    let named =
        |head| term.nodes().filter(move |it| it.head == head).map(|it| plain_name(&it.name));
    let indices = BTreeSet::from_iter(named(Head::Series));
    named(Head::Variable).filter(|name| !indices.contains(name)).collect()
}

/// The size of each summand of a term, at the first point.
fn summands(term: &Formula) -> Vec<f64> {
    match term.head {
        Head::Add | Head::Subtract | Head::Equal => term.parts.iter().flat_map(summands).collect(),
        _ => vec![value(term, 0, &[]).abs()],
    }
}

/// A comparison of two terms.
pub struct Relation<'a> {
    pub formula: &'a Formula,
    pub variables: BTreeSet<String>,
    /// For a divisibility or a congruence, the divisor.
    modulus: Option<Values>,
    sides: [Values; 2],
}

impl<'a> Relation<'a> {
    /// There is none if the formula is no comparison, or cannot be evaluated.
    pub fn new(formula: &'a Formula) -> Option<Self> {
        let dividend = |term: &'a Formula| match (term.head, &term.parts[..]) {
            (Head::Remainder, [a, modulus]) => (a, Some(modulus)),
            _ => (term, None),
        };
        let zero = Values([0.0; POINTS]);
        let (modulus, sides) = match (formula.head, &formula.parts[..]) {
            (Head::Divides, [modulus, a]) => (Some(modulus), [zero, Values::of(a)]),
            (Head::Constant, [modulus, a, b]) if formula.name.ends_with(".ModEq") => {
                (Some(modulus), [a, b].map(Values::of))
            }
            (Head::Equal | Head::Unequal, [a, b]) => {
                let (a, b) = (dividend(a), dividend(b));
                (a.1.or(b.1), [a.0, b.0].map(Values::of))
            }
            (Head::Less | Head::AtMost, [a, b]) => (None, [a, b].map(Values::of)),
            _ => return None,
        };
        let modulus = modulus.map(Values::of);
        let is_finite = sides.iter().chain(&modulus).flat_map(|it| it.0).all(f64::is_finite);
        is_finite.then(|| Self { formula, variables: variables(formula), modulus, sides })
    }

    fn difference(&self) -> Values {
        self.sides[1].map(|at, it| {
            if is_close(it, self.sides[0].0[at]) { 0.0 } else { it - self.sides[0].0[at] }
        })
    }

    fn is_order(&self) -> bool {
        matches!(self.formula.head, Head::Less | Head::AtMost)
    }

    /// Whether it compares one variable with a number.
    pub fn is_bound(&self) -> bool {
        let has = |head| self.formula.parts.iter().any(|it| it.head == head && it.parts.is_empty());
        self.variables.len() == 1 && has(Head::Variable) && has(Head::Number)
    }

    /// Whether it says the same as `other` or its denial does, since either may stand under a negation.
    /// `is_whole` says that the variables are whole numbers, for which `0 < n` is `1 ≤ n`.
    pub fn agrees_with(&self, other: &Self, is_whole: bool) -> bool {
        let (ours, theirs) = (self.difference(), other.difference());
        if self.modulus.is_some() || other.modulus.is_some() {
            let is_same = self.modulus.zip(other.modulus).is_some_and(|(a, b)| a.is(b));
            return is_same && ours.ratio(theirs).is_some_and(|ratio| is_close(ratio.abs(), 1.0));
        }
        let is_strict = |it: &Self| it.formula.head == Head::Less;
        match (self.is_order(), other.is_order()) {
            // An identity has no difference to go by, so its terms have to be the same.
            (false, false) if ours.is_zero() && theirs.is_zero() => {
                let [mut ours, mut theirs] = [self, other].map(|it| summands(it.formula));
                [&mut ours, &mut theirs].into_iter().for_each(|it| it.sort_by(f64::total_cmp));
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(&a, b)| is_close(a, b))
            }
            (false, false) => ours.ratio(theirs).is_some(),
            (true, true) => {
                let is_alike = is_strict(self) == is_strict(other);
                let slack =
                    |it: &Self| it.difference().map(|_, gap| gap - f64::from(is_strict(it)));
                ours.ratio(theirs).is_some_and(|ratio| (ratio > 0.0) == is_alike)
                    || ours.is_zero() && theirs.is_zero() && is_alike
                    || is_whole && slack(self).is(slack(other))
                    || is_whole && slack(self).is(slack(other).map(|_, gap| -1.0 - gap))
            }
            // For a natural number, `n ≠ 0` is `0 < n` and `1 ≤ n`.
            _ => {
                let (order, equation) = if self.is_order() { (self, other) } else { (other, self) };
                let gap = order.difference().map(|_, gap| gap + f64::from(!is_strict(order)));
                is_whole && equation.is_bound() && gap.ratio(equation.difference()).is_some()
            }
        }
    }

    /// Its symbols, in order of their names. A constant counts by its number of arguments alone.
    fn symbols(&self) -> Vec<(Head, String)> {
        let symbol = |it: &Formula| match it.head {
            Head::Number | Head::Variable => (it.head, plain_name(&it.name)),
            Head::Constant => (it.head, it.parts.len().to_string()),
            head => (head, String::new()),
        };
        let mut symbols = Vec::from_iter(self.formula.nodes().map(symbol));
        symbols.sort();
        symbols
    }

    /// Whether `other` looks like a slip in copying it: all but a few symbols are the same.
    pub fn resembles(&self, other: &Self) -> bool {
        let (ours, mut theirs) = (self.symbols(), other.symbols());
        let size = ours.len().max(theirs.len());
        let mut differing = Vec::new();
        for symbol in ours {
            match theirs.binary_search(&symbol) {
                Ok(at) => drop(theirs.remove(at)),
                Err(_) => differing.push(symbol),
            }
        }
        differing.append(&mut theirs);
        let allowed = if size < 9 { 2 } else { 4 };
        self.variables == other.variables
            && differing.len() <= allowed
            && differing.iter().all(|symbol| symbol.0 != Head::Constant)
    }

    /// Whether one side, which is more than a symbol, is the same in both and the other is not.
    pub fn shares_a_side_with(&self, other: &Self) -> bool {
        let is_plain = |it: &Self| it.modulus.is_none() && !it.formula.has(Head::Constant);
        let is_shared = |at: usize| {
            !self.formula.parts[at].parts.is_empty()
                && other.sides.iter().any(|it| it.is(self.sides[at]))
        };
        self.variables == other.variables
            && is_plain(self)
            && is_plain(other)
            && is_shared(0) != is_shared(1)
    }
}
