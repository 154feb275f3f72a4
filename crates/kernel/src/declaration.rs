//! Checking one declaration: a constant, or a block of inductive types with its constructors and
//! recursors.

use crate::checker::{Checker, Limits};
use crate::error::{Error, Result, require};
use crate::level::table::{Level, Levels};
use crate::value::Value;
use crate::{ConstId, Environment, Kind, Node, Primitive, Term, quotient};

/// The verdict on one declaration.
///
/// `Ok` means that it is correct *if* all that it uses is correct, and none of that rests on it in
/// turn. Unless the verdict is [`Error::Unavailable`], `uses` is complete.
/// [`check_closure`](crate::check_closure) gives what is needed to settle that.
#[derive(Clone, Debug)]
pub struct Checked {
    /// Its constants. The first stands for the declaration.
    pub members: Vec<ConstId>,
    /// The other declarations that it mentions, or that its literals stand for.
    pub uses: Vec<ConstId>,
    pub verdict: std::result::Result<(), Error>,
    pub is_axiom: bool,
    pub steps: u64,
}

/// The constant that stands for the declaration of `id`: the first type of its block, or itself.
/// A constant that names a block which does not list it stands alone, and is rejected.
pub fn declaration_of(environment: &dyn Environment, id: ConstId) -> ConstId {
    let kind = |id| environment.constant(id).map(|constant| &constant.kind);
    let inductive = |id| match kind(id) {
        Some(Kind::Inductive(inductive)) => Some(inductive),
        _ => None,
    };
    let leader = || {
        let (block, ty) = match kind(id)? {
            Kind::Inductive(own) => (&own.block, id),
            Kind::Constructor(own) => {
                let ty = inductive(own.inductive).filter(|ty| ty.constructors.contains(&id))?;
                (&ty.block, own.inductive)
            }
            Kind::Recursor(own) => {
                let first = *own.block.first()?;
                (&inductive(first).filter(|ty| ty.recursors.contains(&id))?.block, first)
            }
            _ => return None,
        };
        let first = *block.first()?;
        let listed = &inductive(first)?.block;
        (listed.first() == Some(&first) && listed.contains(&ty)).then_some(first)
    };
    leader().unwrap_or(id)
}

/// Checks the declaration to which `id` belongs.
pub fn check(environment: &dyn Environment, id: ConstId, limits: Limits) -> Checked {
    let id = declaration_of(environment, id);
    let members = members(environment, id);
    let constant = environment.constant(id);
    let value = environment.value_once(id);
    let expected = match constant.map(|constant| &constant.kind) {
        Some(&Kind::Quotient(role)) => quotient::expected(id, role, environment.primitives()),
        _ => Err(Error::BadQuotient),
    };
    let mut checker = Checker::new(environment, limits);
    checker.undeclared.clone_from(&members);
    let verdict = checker.check_declaration(id, value.as_deref(), expected.as_ref());
    let uses = uses(environment, &members, value.as_deref());
    let is_axiom = constant.is_some_and(|constant| matches!(constant.kind, Kind::Axiom));
    Checked { members, uses, verdict, is_axiom, steps: checker.steps() }
}

/// What [`check`] would give as [`Checked::uses`], without checking anything.
pub fn uses_of(environment: &dyn Environment, id: ConstId) -> Vec<ConstId> {
    let id = declaration_of(environment, id);
    uses(environment, &members(environment, id), environment.value_once(id).as_deref())
}

/// The constants for which `id` stands, itself first.
fn members(environment: &dyn Environment, id: ConstId) -> Vec<ConstId> {
    let kind = |id| environment.constant(id).map(|constant| &constant.kind);
    let mut members = Vec::new();
    if let Some(Kind::Inductive(first)) = kind(id) {
        members.extend(&first.recursors);
        for &ty in first.block.iter().collect::<std::collections::BTreeSet<_>>() {
            members.push(ty);
            if let Some(Kind::Inductive(ty)) = kind(ty) {
                members.extend(&ty.constructors);
            }
        }
    }
    members.sort_unstable();
    members.dedup();
    members.retain(|&member| member != id && declaration_of(environment, member) == id);
    members.insert(0, id);
    members
}

fn uses(environment: &dyn Environment, members: &[ConstId], value: Option<&Term>) -> Vec<ConstId> {
    let mut terms = Vec::from_iter(value);
    for constant in members.iter().filter_map(|&member| environment.constant(member)) {
        terms.push(&constant.ty);
        if let Kind::Recursor(recursor) = &constant.kind {
            terms.extend(recursor.rules.iter().map(|rule| &rule.value));
        }
    }
    let primitives = environment.primitives();
    let string = [primitives.string_of_list(), Primitive::CharOfNat];
    let mut uses = Vec::new();
    for node in terms.into_iter().flat_map(Term::nodes) {
        match *node {
            Node::Const(id, _) | Node::Proj(id, ..) => uses.push(id),
            Node::Nat(_) => uses.extend(primitives.get(Primitive::Nat)),
            Node::Str(_) => uses.extend(string.iter().filter_map(|&part| primitives.get(part))),
            _ => {}
        }
    }
    uses.iter_mut().for_each(|used| *used = declaration_of(environment, *used));
    uses.sort_unstable();
    uses.dedup();
    uses.retain(|used| Some(used) != members.first());
    uses
}

impl<'a> Checker<'a> {
    fn check_declaration(
        &mut self,
        id: ConstId,
        value: Option<&'a Term>,
        quotient: std::result::Result<&'a (u32, Term), &Error>,
    ) -> Result<()> {
        let constant = self.stored(id)?;
        match &constant.kind {
            Kind::Inductive(first) => {
                // Every constant that the block lists has to be its own, and be listed once.
                let mut listed = [&first.block[..], &first.recursors].concat();
                for &ty in &first.block {
                    listed.extend(&self.stored_inductive(ty)?.constructors);
                    self.spend(listed.len())?;
                }
                listed.iter().try_for_each(|&member| self.stored(member).map(drop))?;
                let is_whole =
                    first.block.first() == Some(&id) && listed.len() == self.undeclared.len();
                require(is_whole, Error::BadInductive)?;
                return self.check_inductive(id, first);
            }
            Kind::Constructor(_) => return Err(Error::BadConstructor),
            Kind::Recursor(_) => return Err(Error::BadRecursor),
            Kind::Axiom | Kind::Quotient(_) => {}
            _ => require(value.is_some(), Error::Unavailable(id))?,
        }
        let levels = self.params_of(constant)?;
        let (ty, sort) = self.check_type(&constant.ty, levels)?;
        match constant.kind {
            Kind::Axiom => return Ok(()),
            Kind::Quotient(_) => {
                let (universes, expected) = quotient.map_err(|&error| error)?;
                require(*universes == constant.universes, Error::BadQuotient)?;
                let expected = self.eval_term(expected, levels)?;
                return require(self.equal_as_written(ty, expected)?, Error::BadQuotient);
            }
            Kind::Theorem => require(self.levels.is_zero(sort), Error::NotAProposition)?,
            _ => {}
        }
        let value = value.ok_or(Error::Unavailable(id))?;
        let root = self.values.root(value, levels);
        require(self.has_type(value.root(), root, ty)?, Error::ValueMismatch)
    }

    /// Checks that a closed term is a type, and gives its value and its universe.
    pub(crate) fn check_type(&mut self, term: &'a Term, levels: Levels) -> Result<(Value, Level)> {
        let root = self.values.root(term, levels);
        let sort = self.check_sort(term.root(), root)?;
        Ok((self.eval(term.root(), root)?, sort))
    }
}
