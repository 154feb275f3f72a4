//! Questions about the outlines of a pairing's Lean. There is one outline for each declaration, or
//! for each place where a label stands.

use proofgraph_model::evidence::{Formula, Head, Outline};
use regex::{Regex, regex};

pub struct Lean<'a> {
    pub outlines: Vec<&'a Outline>,
}

/// A variable's name as prose and Lean can both write it: `x₁` and `x_1` are `x1`.
pub fn plain_name(name: &str) -> String {
    let digit = |c: char| ('₀'..='₉').position(|it| it == c).map(|at| char::from(b'0' + at as u8));
    name.chars().filter(|&c| c != '_').map(|c| digit(c).unwrap_or(c)).collect()
}

impl<'a> Lean<'a> {
    pub fn new(outlines: Vec<&'a Outline>) -> Self {
        Self { outlines }
    }

    pub fn is_whole(&self) -> bool {
        !self.outlines.is_empty() && self.outlines.iter().all(|outline| outline.is_whole)
    }

    /// The outline, if there is just one.
    pub fn sole(&self) -> Option<&'a Outline> {
        self.outlines.first().copied().filter(|_| self.outlines.len() == 1)
    }

    /// Every part of the hypotheses and conclusions.
    pub fn nodes(&self) -> impl Iterator<Item = &'a Formula> {
        let tops = self.outlines.iter().flat_map(|it| it.hypotheses.iter().chain([&it.conclusion]));
        tops.flat_map(Formula::nodes)
    }

    /// Whatever binds a variable. The first part of each is the variable's type.
    pub fn binders(&self) -> impl Iterator<Item = &'a Formula> {
        let inner =
            self.nodes().filter(|it| matches!(it.head, Head::All | Head::Exists | Head::Function));
        self.outlines
            .iter()
            .flat_map(|it| &it.variables)
            .chain(inner)
            .filter(|it| !it.parts.is_empty())
    }

    /// Whether a constant or numeral in it, or in a definition beneath it, matches.
    pub fn mentions(&self, pattern: &Regex) -> bool {
        self.vocabulary().any(|word| pattern.is_match(word))
    }

    pub fn vocabulary(&self) -> impl Iterator<Item = &'a str> {
        self.outlines.iter().flat_map(|it| &it.vocabulary).map(String::as_str)
    }

    /// Whether it speaks only of numbers, and of lists, sets and functions of them. Other types and
    /// classes carry conditions that the outline does not show.
    pub fn is_elementary(&self) -> bool {
        let plain = regex!(r"^(?:Nat|Int|Rat|Real|Complex|Bool|Fin|List|Finset|Set|Prod|Sort)$");
        let mut types = self.binders().flat_map(|binder| binder.parts[0].nodes());
        types.all(|node| node.head != Head::Constant || plain.is_match(&node.name))
    }

    /// Whether it has a variable of this plain name, and if so whether that takes arguments.
    pub fn takes_arguments(&self, name: &str) -> Option<bool> {
        let uses =
            self.nodes().filter(|it| it.head == Head::Variable && plain_name(&it.name) == name);
        uses.map(|it| !it.parts.is_empty()).max()
    }

    /// Whether a variable is a natural number or an integer, wherever it is bound.
    pub fn is_whole_number(&self, name: &str) -> bool {
        let mut binders = self.binders().filter(|it| plain_name(&it.name) == name);
        binders.all(|binder| {
            let last = binder.parts[0].nodes().last();
            last.is_none_or(|it| !matches!(it.name.as_str(), "Rat" | "Real"))
        })
    }
}
