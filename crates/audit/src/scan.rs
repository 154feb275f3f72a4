//! What a term mentions.

use std::collections::BTreeSet;

use proofgraph_kernel::{ConstId, Node, NodeId, Term};
use proofgraph_model::evidence::Failure;
use rustc_hash::FxHashSet;

use crate::error::{MALFORMED, Result};
use crate::marks::{Known, arguments_of, is_constant, string};
use crate::walk::{Subterm, Walk, children};

/// What a term uses directly.
#[derive(Clone, Default)]
pub struct Uses {
    pub constants: BTreeSet<ConstId>,
    /// Marks, by their numbers in the module.
    pub sites: BTreeSet<usize>,
    /// The marks that vouch for the existence of a variable in it, as a `pick` does.
    pub choices: BTreeSet<usize>,
    /// It has a `sorry` that Lean put in the place of something it rejected.
    pub synthetic: bool,
    /// It uses an assumption that is not an instance.
    pub hypothesis: bool,
}

impl Uses {
    pub fn add(&mut self, other: &Self) {
        self.constants.extend(&other.constants);
        self.sites.extend(&other.sites);
        self.choices.extend(&other.choices);
        self.synthetic |= other.synthetic;
        self.hypothesis |= other.hypothesis;
    }

    /// What a variable carries that was taken out of a term with these uses. Mentioning it cites no
    /// label and uses no hypothesis, but rests on every gap in that term.
    pub fn of_element(&self) -> Self {
        let choices = &self.choices | &self.sites;
        Self { sites: BTreeSet::new(), choices, hypothesis: false, ..self.clone() }
    }

    pub fn note(&mut self, known: &Known, term: &Term, node: &Node) {
        match *node {
            Node::Const(id, _) | Node::Proj(id, ..) => drop(self.constants.insert(id)),
            Node::App(function, flag) if is_constant(term, flag, known.bool_true) => {
                let arguments = arguments_of(term, function, known.sorry);
                self.synthetic |= arguments.is_some_and(|arguments| arguments.len() == 1);
            }
            _ => {}
        }
    }

    /// What a subterm mentions, and the de Bruijn indices of its loose variables.
    pub fn of(walk: &mut Walk, known: &Known, at: Subterm) -> Result<(Self, BTreeSet<u32>)> {
        let term = walk.term(at);
        let (mut uses, mut loose) = (Self::default(), BTreeSet::new());
        let (mut seen, mut waiting) = (FxHashSet::default(), vec![(at.node, 0)]);
        while let Some((id, depth)) = waiting.pop() {
            // How many binders lie above a node matters only if it has a variable from outside them.
            if !seen.insert((id, depth.min(term.loose_bound(id)))) {
                continue;
            }
            walk.spend()?;
            let node = term.node(id).ok_or(MALFORMED)?;
            if let Node::Var(index) = node {
                loose.extend(index.checked_sub(depth));
            }
            uses.note(known, term, node);
            waiting.extend(children(node).map(|(child, binds)| (child, depth + u32::from(binds))));
        }
        Ok((uses, loose))
    }
}

/// The error that a node records, if it is `Proofgraph.failure label message line column`. It
/// explains a failure, and never decides one.
pub fn failure(known: &Known, term: &Term, node: &Node) -> Option<Failure> {
    let number = |node: NodeId| match term.node(node)? {
        Node::Nat(number) => Some(u32::try_from(&**number).unwrap_or(0).min(i32::MAX as u32)),
        _ => None,
    };
    let &Node::App(function, column) = node else { return None };
    let column = number(column)?;
    let &[label, message, line] = &arguments_of(term, function, known.failure)?[..] else {
        return None;
    };
    let (label, message) = (string(term, label)?.to_owned(), string(term, message)?.to_owned());
    Some(Failure { line: number(line)?, column, label: label.into(), message })
}
