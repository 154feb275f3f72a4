//! Reads the comparisons in a formula of the prose, such as `0 \le a < m` or `d \mid n`. Whatever
//! lies outside a small grammar of arithmetic is left unread.

use proofgraph_model::evidence::{Formula, Head};
use regex::regex;

use super::lean::Lean;

/// A longer clause is left unread, which also bounds the depth of the parser.
const MOST_TOKENS: usize = 200;

const GREEK: &str = "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ \
    kappa κ lambda λ mu μ nu ν xi ξ rho ρ sigma σ tau τ phi φ varphi φ chi χ psi ψ omega ω Delta Δ";

/// A comparison that the prose makes.
pub struct Comparison {
    pub formula: Formula,
    /// The TeX of its clause.
    pub source: String,
    pub role: Role,
}

/// What a comparison is to the chain, such as `a = b \le c`, that it is taken from.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is written as it stands, in a chain that is no calculation.
    Stated,
    /// It compares the ends of a calculation, which is a chain of three terms or more with an `=`.
    Result,
    /// It follows from the chain, and the Lean may have it or not.
    Implied,
}

/// The comparisons in some TeX. `lean` tells a function from a factor, as in `f(x)` and `n(n+1)`.
pub fn comparisons(tex: &str, lean: &Lean) -> Vec<Comparison> {
    let breaks = regex!(
        r"\\(?:q?quad|implies|iff|[Ll]ongrightarrow|Rightarrow|Leftrightarrow|land|lor|wedge|vee)\b|\\text\w*\{[^{}]*\}|;"
    );
    let mut found = Vec::new();
    for clause in breaks.split(tex).flat_map(between_commas) {
        let mut parser = Parser { tokens: tokens(clause), at: 0, lean, is_in_bars: false };
        let chain = (parser.tokens.len() <= MOST_TOKENS).then(|| parser.chain()).flatten();
        let source = clause.trim().trim_end_matches('.');
        found.extend(chain.into_iter().flatten().map(|(formula, role)| Comparison {
            formula,
            source: source.to_owned(),
            role,
        }));
    }
    found
}

/// Splits at the commas that stand in no bracket.
fn between_commas(tex: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut last) = (0_i32, ' ');
    tex.split(move |c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        std::mem::replace(&mut last, c) != '\\' && c == ',' && depth == 0
    })
}

fn tokens(tex: &str) -> Vec<&str> {
    let layout = regex!(r"^(?:\\(?:left|right|[bB]igg?[lr]?|displaystyle|limits|[,;:! ])|[&.~])$");
    let all = regex!(r"\\[A-Za-z]+|\\.|[0-9]+(?:\.[0-9]+)?|\S").find_iter(tex);
    all.map(|token| token.as_str()).filter(|token| !layout.is_match(token)).collect()
}

fn number(digits: &str) -> Formula {
    Formula::named(Head::Number, digits, [])
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    at: usize,
    lean: &'a Lean<'a>,
    /// The next bar closes an absolute value.
    is_in_bars: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).copied().unwrap_or_default()
    }

    fn next(&mut self) -> &'a str {
        self.at += 1;
        self.tokens.get(self.at - 1).copied().unwrap_or_default()
    }

    /// Takes the next token if it is one of these.
    fn take(&mut self, tokens: &[&str]) -> Option<&'a str> {
        tokens.contains(&self.peek()).then(|| self.next())
    }

    /// All the tokens, as terms with relations between them.
    fn chain(&mut self) -> Option<Vec<(Formula, Role)>> {
        let (mut terms, mut signs) = (vec![self.sum()?], Vec::new());
        while !matches!(self.peek(), "" | r"\pmod") {
            signs.push(self.next());
            terms.push(self.sum()?);
        }
        let modulus = match self.take(&[r"\pmod"]) {
            Some(_) => Some(self.argument()?),
            None => None,
        };
        let compare = |sign: &str, a: &Formula, b: &Formula| {
            let (a, b) = (a.clone(), b.clone());
            Some(match sign {
                "=" => Formula::new(Head::Equal, [a, b]),
                r"\ne" | r"\neq" | "≠" => Formula::new(Head::Unequal, [a, b]),
                "<" | r"\lt" => Formula::new(Head::Less, [a, b]),
                ">" | r"\gt" => Formula::new(Head::Less, [b, a]),
                r"\le" | r"\leq" | r"\leqslant" | "≤" => Formula::new(Head::AtMost, [a, b]),
                r"\ge" | r"\geq" | r"\geqslant" | "≥" => Formula::new(Head::AtMost, [b, a]),
                r"\mid" | r"\nmid" | "∣" => Formula::new(Head::Divides, [a, b]),
                r"\equiv" => {
                    let difference = Formula::new(Head::Subtract, [a, b]);
                    Formula::new(Head::Divides, [modulus.clone()?, difference])
                }
                _ => return None,
            })
        };
        let (mut found, is_calculation) = (Vec::new(), signs.len() > 1 && signs.contains(&"="));
        for (first, a) in terms.iter().enumerate() {
            for (last, b) in terms.iter().enumerate().skip(first + 1) {
                // The ends of a chain are compared by its strictest sign.
                let signs = signs[first..last].iter();
                let sign = signs.max_by_key(|&&it| (it != "=", ["<", ">"].contains(&it)))?;
                let role = match last - first {
                    1 if !is_calculation => Role::Stated,
                    length if is_calculation && length + 1 == terms.len() => Role::Result,
                    _ => Role::Implied,
                };
                found.push((compare(sign, a, b)?, role));
            }
        }
        self.peek().is_empty().then_some(found)
    }

    fn sum(&mut self) -> Option<Formula> {
        let mut sum = match self.take(&["-"]) {
            Some(_) => Formula::new(Head::Negate, [self.product()?]),
            None => self.product()?,
        };
        while let Some(sign) = self.take(&["+", "-"]) {
            let head = if sign == "+" { Head::Add } else { Head::Subtract };
            sum = Formula::new(head, [sum, self.product()?]);
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Formula> {
        let mut product = self.factors()?;
        while let Some(sign) = self.take(&[r"\cdot", r"\times", "*", "/", r"\bmod"]) {
            let head = match sign {
                "/" => Head::Divide,
                r"\bmod" => Head::Remainder,
                _ => Head::Multiply,
            };
            product = Formula::new(head, [product, self.factors()?]);
        }
        Some(product)
    }

    /// Factors that stand side by side.
    fn factors(&mut self) -> Option<Formula> {
        let mut product = self.power()?;
        loop {
            let (at, is_in_bars) = (self.at, self.is_in_bars);
            if self.peek() == "|" && is_in_bars {
                return Some(product);
            }
            match self.power() {
                Some(factor) => product = Formula::new(Head::Multiply, [product, factor]),
                // Nothing is read twice: a factor that begins and then fails spoils the clause.
                None if self.at > at + 1 => return None,
                None => {
                    (self.at, self.is_in_bars) = (at, is_in_bars);
                    return Some(product);
                }
            }
        }
    }

    fn power(&mut self) -> Option<Formula> {
        let mut base = self.atom()?;
        while let Some(sign) = self.take(&["^", "!"]) {
            base = match sign {
                "^" => Formula::new(Head::Power, [base, self.argument()?]),
                _ => Formula::new(Head::Constant, [base]),
            };
        }
        Some(base)
    }

    /// The argument of a command or a script: a group, or one character.
    fn argument(&mut self) -> Option<Formula> {
        let token = self.peek();
        if token.len() > 1 && token.starts_with(|c: char| c.is_ascii_digit()) {
            self.tokens[self.at] = &token[1..];
            return Some(number(&token[..1]));
        }
        match letter(token) {
            Some(name) => self.take(&[token]).map(|_| Formula::named(Head::Variable, name, [])),
            None => self.atom(),
        }
    }

    fn closed_by(&mut self, closers: &[&str], is_in_bars: bool) -> Option<Formula> {
        let outer = std::mem::replace(&mut self.is_in_bars, is_in_bars);
        let inner = self.sum()?;
        self.is_in_bars = outer;
        self.take(closers).map(|_| inner)
    }

    /// The terms in a pair of parentheses.
    fn arguments(&mut self) -> Option<Vec<Formula>> {
        self.take(&["("])?;
        let mut all = vec![self.closed_by(&[",", ")"], false)?];
        while self.tokens[self.at - 1] == "," {
            all.push(self.closed_by(&[",", ")"], false)?);
        }
        Some(all)
    }

    fn atom(&mut self) -> Option<Formula> {
        match self.next() {
            "(" => self.closed_by(&[")"], false),
            "{" => self.closed_by(&["}"], false),
            "|" | r"\lvert" => {
                Some(Formula::new(Head::Absolute, [self.closed_by(&["|", r"\rvert"], true)?]))
            }
            r"\frac" | r"\dfrac" | r"\tfrac" => {
                Some(Formula::new(Head::Divide, [self.argument()?, self.argument()?]))
            }
            r"\sqrt" => Some(Formula::new(Head::Constant, [self.argument()?])),
            r"\binom" => Some(Formula::new(Head::Constant, [self.argument()?, self.argument()?])),
            r"\gcd" | r"\max" | r"\min" => Some(Formula::new(Head::Constant, self.arguments()?)),
            r"\sum" | r"\prod" => self.series(),
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => Some(number(digits)),
            token => self.variable(letter(token)?),
        }
    }

    /// What follows a letter. With arguments, one that Lean has no variable for stands for a constant.
    fn variable(&mut self, name: &str) -> Option<Formula> {
        let (mut name, mut parts) = (name.to_owned(), Vec::new());
        if self.take(&["_"]).is_some() {
            let index = self.argument()?;
            let joined = format!("{name}{}", index.name);
            match index.parts.is_empty() && self.lean.takes_arguments(&joined).is_some() {
                true => name = joined,
                false => parts.push(index),
            }
        }
        name.extend(self.take(&["'"]));
        let known = self.lean.takes_arguments(&name);
        if self.peek() == "(" && known != Some(false) {
            parts.extend(self.arguments()?);
        }
        let is_constant = known != Some(true) && !parts.is_empty();
        Some(Formula::named(
            if is_constant { Head::Constant } else { Head::Variable },
            &name,
            parts,
        ))
    }

    /// What follows `\sum`: a range as in `_{k=1}^{n}`, `_{k<n}` or `_{k \le n}`, and the term.
    fn series(&mut self) -> Option<Formula> {
        let after = |last| Formula::new(Head::Add, [last, number("1")]);
        self.take(&["_"]).and(self.take(&["{"]))?;
        let (index, sign) = (letter(self.next())?, self.next());
        let bound = self.closed_by(&["}"], false)?;
        let (first, stop) = match sign {
            "=" => (bound, after(self.take(&["^"]).and_then(|_| self.argument())?)),
            "<" => (number("0"), bound),
            r"\le" | r"\leq" => (number("0"), after(bound)),
            _ => return None,
        };
        Some(Formula::named(Head::Series, index, [first, stop, self.product()?]))
    }
}

/// The Latin or Greek letter that a token is.
pub fn letter(token: &str) -> Option<&str> {
    match token.strip_prefix('\\') {
        Some(command) => GREEK.split(' ').skip_while(|name| *name != command).nth(1),
        None => {
            Some(token).filter(|it| it.chars().count() == 1 && it.chars().all(char::is_alphabetic))
        }
    }
}
