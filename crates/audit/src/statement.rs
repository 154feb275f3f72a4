//! What the form of a statement says about it.

use proofgraph_kernel::{LevelId, LevelNode, Node, NodeId, Term};

use crate::error::Result;
use crate::marks::{Known, arguments_of, is_constant};
use crate::shapes::Shapes;
use crate::walk::{Subterm, Variable, Walk, Walker, telescope};

/// Whether it is `True`, after any variables.
pub fn is_trivial(known: &Known, term: &Term, statement: NodeId) -> bool {
    is_constant(term, telescope(term, statement).1, known.truth)
}

/// Whether it is the denial of a claim, after any variables, or a conjunction with one.
pub fn is_denial(known: &Known, term: &Term) -> bool {
    let mut denies = rustc_hash::FxHashSet::default();
    for (id, node) in term.numbered_nodes() {
        let count = |head| arguments_of(term, id, head).map(|arguments| arguments.len());
        let is_denial = match (node, arguments_of(term, id, known.and).as_deref()) {
            (Node::Pi(_, body), _) => denies.contains(body),
            (_, Some([left, right])) => denies.contains(left) || denies.contains(right),
            _ => {
                (count(known.not), count(known.ne)) == (Some(1), None)
                    || count(known.ne) == Some(3)
                    || is_constant(term, id, known.falsity)
            }
        };
        denies.extend(is_denial.then_some(id));
    }
    denies.contains(&term.root())
}

/// Whether `witness` says that the variables and hypotheses of `statement` are satisfiable: it has
/// an `∃` or an `∧` for each leading binder, and ends in `True`. All universes are taken as zero.
pub fn is_witness(
    walk: &mut Walk,
    known: &Known,
    mut statement: Subterm,
    mut witness: Subterm,
) -> Result<bool> {
    let (term, mut shapes) = (walk.term(witness), Shapes::default());
    let levels = |walk: &mut Walk, id, at| Ok(height(walk, id, at)?.to_string());
    for variable in (0..).map(Variable::Bound) {
        let &Node::Pi(domain, _) = walk.node(statement)? else { break };
        let pair = |head| <[NodeId; 2]>::try_from(arguments_of(term, witness.node, head)?).ok();
        let (other, rest) = match (pair(known.exists), pair(known.and)) {
            (Some([other, rest]), _) if matches!(term.node(rest), Some(Node::Lam(..))) => {
                (other, walk.body(witness.child(rest), variable, None)?)
            }
            (_, Some([other, rest])) => (other, witness.child(rest)),
            _ => return Ok(false),
        };
        let wanted = shapes.of(walk, statement.child(domain), &levels)?;
        if shapes.of(walk, witness.child(other), &levels)? != wanted {
            return Ok(false);
        }
        (statement, witness) = (walk.body(statement, variable, None)?, rest);
    }
    Ok(is_constant(term, witness.node, known.truth))
}

/// The value of a level whose parameters are all zero.
fn height(walk: &mut Walk, id: LevelId, at: Subterm) -> Result<u32> {
    walk.descend(|walk| {
        Ok(match walk.level(id, at)? {
            LevelNode::Zero | LevelNode::Param(_) => 0,
            LevelNode::Succ(a) => height(walk, a, at)? + 1,
            LevelNode::Max(a, b) => height(walk, a, at)?.max(height(walk, b, at)?),
            LevelNode::IMax(a, b) => match height(walk, b, at)? {
                0 => 0,
                b => height(walk, a, at)?.max(b),
            },
        })
    })
}
