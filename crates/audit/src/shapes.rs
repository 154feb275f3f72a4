//! Telling whether two subterms are written alike, but for the names of their bound variables.

use proofgraph_kernel::{LevelId, Node};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::walk::{Subterm, Variable, Walk, Walker, children};

/// Gives the text by which levels are compared.
pub type LevelText<'l> = &'l dyn Fn(&mut Walk, LevelId, Subterm) -> Result<String>;

/// Numbers subterms, so that two have the same number if and only if they are written alike.
#[derive(Default)]
pub struct Shapes {
    numbers: FxHashMap<(String, Vec<usize>), usize>,
    seen: FxHashMap<(Subterm, u32), usize>,
}

impl Shapes {
    pub fn of(&mut self, walk: &mut Walk, at: Subterm, levels: LevelText) -> Result<usize> {
        self.under(walk, at, 0, levels)
    }

    /// `inner` is the number of binders that have been passed since the scope of `at`.
    fn under(
        &mut self,
        walk: &mut Walk,
        at: Subterm,
        inner: u32,
        levels: LevelText,
    ) -> Result<usize> {
        let key = walk.lifted(at, inner).map_or((at, inner), |closed| (closed, u32::MAX));
        if let Some(&number) = self.seen.get(&key) {
            return Ok(number);
        }
        let node = walk.node(at)?;
        let label = match *node {
            Node::Var(index) if index < inner => format!("var {index}"),
            Node::Var(index) => match walk.lookup(at.scope, index - inner)? {
                Variable::Local(number) => format!("local {number}"),
                Variable::Bound(number) => format!("bound {number}"),
                Variable::Argument(argument) => {
                    return walk.descend(|walk| self.of(walk, argument, levels));
                }
            },
            Node::Sort(level) => format!("sort {}", levels(walk, level, at)?),
            Node::Const(id, ref given) => {
                let given = given.iter().map(|&level| levels(walk, level, at));
                format!("const {} {:?}", id.0, given.collect::<Result<Vec<_>>>()?)
            }
            Node::Proj(id, field, _) => format!("field {} {field}", id.0),
            Node::Nat(_) | Node::Str(_) => format!("{node:?}"),
            Node::App(..) => "app".to_owned(),
            Node::Lam(..) => "fun".to_owned(),
            Node::Pi(..) => "all".to_owned(),
            Node::Let(..) => "let".to_owned(),
        };
        let mut parts = Vec::new();
        for (child, binds) in children(node) {
            let inner = inner + u32::from(binds);
            parts.push(walk.descend(|walk| self.under(walk, at.child(child), inner, levels))?);
        }
        let next = self.numbers.len();
        let number = *self.numbers.entry((label, parts)).or_insert(next);
        self.seen.insert(key, number);
        Ok(number)
    }
}
