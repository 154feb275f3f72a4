//! Inductive types: their headers, their constructors, and strict positivity.
//!
//! A type in which the block is nested, such as `List (Tree α)`, is treated as one more member of
//! the block, with `List`'s constructors at those parameters. No auxiliary constant is made up, so
//! every stored term is type-checked just as it stands.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::checker::Checker;
use crate::error::{Error, Result, require};
use crate::level::table::{Level, Levels};
use crate::value::{Form, Value};
use crate::{ConstId, Constructor, Inductive, Kind, Node, Primitive, Term};

/// An inductive type applied to its parameters: one of the block's, or one that it is nested in.
#[derive(Clone)]
pub(crate) struct Family<'a> {
    pub stored: &'a Inductive,
    pub applied: Value,
    /// The type of that, which leads from the indices to a sort.
    pub ty: Value,
    /// Its constructors, applied to the same parameters.
    pub constructors: Vec<Value>,
}

/// A field of type `∀ variables, family indices`.
pub(crate) struct Recursion {
    pub variables: Vec<Value>,
    pub family: usize,
    pub indices: Vec<Value>,
}

/// A constructor, opened with a variable for each field.
pub(crate) struct Case {
    pub name: ConstId,
    pub fields: Vec<Value>,
    pub recursive_fields: Vec<(Value, Recursion)>,
    /// The constructor applied to the fields, and the indices of its type.
    pub built: Value,
    pub indices: Vec<Value>,
}

/// The state of checking one block of mutually inductive types.
pub(crate) struct Block<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub first: &'a Inductive,
    pub levels: Levels,
    pub params: Vec<Value>,
    /// The universe in which all the families live.
    pub sort: Level,
    pub families: Vec<Family<'a>>,
    /// Whether a field that has been met mentions one of the block's types.
    is_recursive: bool,
    /// The rank above which variables are still unused.
    rank: u32,
    mentions: FxHashMap<Value, bool>,
    searched: FxHashSet<Value>,
}

impl<'a> Checker<'a> {
    /// Checks the block whose first type is `id`. All its constants start out undeclared.
    pub(crate) fn check_inductive(&mut self, id: ConstId, first: &'a Inductive) -> Result<()> {
        let constant = self.stored(id)?;
        let universes = constant.universes;
        let levels = self.params_of(constant)?;
        (self.block, self.verbatim) = ((&first.block[..], levels), true);
        let mut block = Block {
            levels,
            checker: self,
            first,
            params: Vec::new(),
            sort: Level::ZERO,
            families: Vec::new(),
            is_recursive: false,
            rank: 0,
            mentions: FxHashMap::default(),
            searched: FxHashSet::default(),
        };
        block.check_headers(universes)?;
        block.check_stored_constructors(universes)?;
        block.find_nested_families()?;
        let cases = (0..block.families.len()).map(|family| block.cases(family));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        // Eta holds only for types that are not recursive, so the stored flags must be right.
        let mut own = block.families.iter().take(first.block.len());
        require(own.all(|own| own.stored.recursive == block.is_recursive), Error::BadInductive)?;
        block.checker.undeclared.clone_from(&first.recursors);
        block.check_recursors(universes, &cases)
    }

    pub(crate) fn stored_inductive(&self, id: ConstId) -> Result<&'a Inductive> {
        match &self.stored(id)?.kind {
            Kind::Inductive(inductive) => Ok(inductive),
            _ => Err(Error::BadInductive),
        }
    }
}

impl<'a> Block<'_, 'a> {
    /// A variable that differs from all earlier ones.
    pub fn variable(&mut self, ty: Value) -> Value {
        let variable = self.checker.values.variable(self.rank, ty);
        self.rank = self.checker.values.rank(variable);
        variable
    }

    /// Enters a function type with a new variable, whose type is as a recursor states it.
    pub fn enter(&mut self, pi: &mut Value) -> Result<Value> {
        let domain = self.checker.domain(*pi)?;
        let domain = self.without_annotations(domain)?;
        let variable = self.variable(domain);
        *pi = self.checker.instantiate(*pi, variable)?;
        Ok(variable)
    }

    /// The type inside `optParam`, `autoParam`, `outParam` and `semiOutParam`.
    fn without_annotations(&mut self, mut ty: Value) -> Result<Value> {
        use Primitive::{AutoParam, OptParam, OutParam, SemiOutParam};
        while let Some((id, _)) = self.checker.values.head_constant(ty)
            && let (Some(OptParam | AutoParam), &[inner, _])
            | (Some(OutParam | SemiOutParam), &[inner]) =
                (self.checker.primitives.identify(id), &self.checker.arguments(ty)?[..])
        {
            self.checker.spend(1)?;
            ty = inner;
        }
        Ok(ty)
    }

    /// Enters every binder that reduction shows, and gives the variables and what is left.
    pub fn telescope(&mut self, mut ty: Value) -> Result<(Vec<Value>, Value)> {
        let mut variables = Vec::new();
        loop {
            ty = self.checker.whnf(ty)?;
            if !self.checker.values.form(ty).is_pi() {
                return Ok((variables, ty));
            }
            variables.push(self.enter(&mut ty)?);
        }
    }

    /// Enters a binder for each variable, whose type it must have, or else fails with `error`.
    pub fn enter_with(
        &mut self,
        mut binder: Value,
        given: &[Value],
        error: Error,
    ) -> Result<Value> {
        for &variable in given {
            binder = self.checker.whnf(binder)?;
            let domain =
                self.checker.domain(binder).map_err(|e| if e.is_limit() { e } else { error })?;
            let ty = self.checker.type_of(variable)?;
            require(self.checker.equal(domain, ty)?, error)?;
            binder = self.checker.instantiate(binder, variable)?;
        }
        Ok(binder)
    }

    fn check_headers(&mut self, universes: u32) -> Result<()> {
        let first = self.first;
        for (position, &id) in first.block.iter().enumerate() {
            let (constant, stored) = (self.checker.stored(id)?, self.checker.stored_inductive(id)?);
            let agrees = constant.universes == universes
                && (stored.params, &stored.block) == (first.params, &first.block)
                && stored.recursors == first.recursors
                && binders(&constant.ty).0 >= first.params;
            require(agrees, Error::BadInductive)?;
            let (ty, _) = self.checker.check_type(&constant.ty, self.levels)?;
            if position == 0 {
                let (mut variables, sort) = self.telescope(ty)?;
                variables.truncate(first.params as usize);
                (self.params, self.sort) = (variables, self.checker.as_sort(sort)?);
            }
            self.enter_with(ty, &self.params.clone(), Error::BadInductive)?;
        }
        self.checker.undeclared.retain(|id| !first.block.contains(id));
        first
            .block
            .iter()
            .try_for_each(|&id| self.add_family(id, self.levels, &self.params.clone()))
    }

    fn add_family(&mut self, id: ConstId, levels: Levels, params: &[Value]) -> Result<()> {
        let stored = self.checker.stored_inductive(id)?;
        let mut applied_to_params = |id| {
            let constant = self.checker.constant_value(id, levels);
            self.checker.apply(constant, params)
        };
        let applied = applied_to_params(id)?;
        let constructors = stored.constructors.iter().map(|&id| applied_to_params(id));
        let constructors = constructors.collect::<Result<_>>()?;

        let ty = self.type_at(id, applied)?;
        let (indices, sort) = self.telescope(ty)?;
        let sort = self.checker.as_sort(sort)?;
        require(indices.len() == stored.indices as usize, Error::BadInductive)?;
        require(self.checker.equal_level(sort, self.sort)?, Error::BadInductive)?;
        for index in indices {
            let ty = self.checker.type_of(index)?;
            require(!self.mentions_block(ty)?, Error::NotPositive)?;
        }
        self.families.push(Family { stored, applied, ty, constructors });
        Ok(())
    }

    fn check_stored_constructors(&mut self, universes: u32) -> Result<()> {
        for &inductive in &self.first.block {
            for (position, &id) in
                (0..).zip(&self.checker.stored_inductive(inductive)?.constructors)
            {
                let constant = self.checker.stored(id)?;
                let (ty, _) = self.checker.check_type(&constant.ty, self.levels)?;
                let params = self.first.params;
                let (binders, head) = binders(&constant.ty);
                let fields = binders.checked_sub(params).filter(|_| head == Some(inductive));
                let fields = fields.ok_or(Error::BadConstructor)?;
                let derived = Constructor { inductive, position, params, fields };
                let agrees =
                    matches!(&constant.kind, Kind::Constructor(stored) if *stored == derived);
                require(agrees && constant.universes == universes, Error::BadConstructor)?;
                self.enter_with(ty, &self.params.clone(), Error::BadConstructor)?;
            }
        }
        Ok(())
    }

    /// The type of a constant at the levels and parameters of a family. It may not be declared yet.
    fn type_at(&mut self, id: ConstId, family: Value) -> Result<Value> {
        let (head, levels) = self.checker.values.head_constant(family).ok_or(Error::Malformed)?;
        let ty = self.checker.eval_type(&self.checker.stored(id)?.ty, head, levels)?;
        let params = self.checker.arguments(family)?;
        self.checker.result_type(ty, &params)
    }

    fn constructor_type(&mut self, family: usize, position: usize) -> Result<Value> {
        let Family { stored, applied, .. } = self.families[family];
        self.type_at(stored.constructors[position], applied)
    }

    /// The parts of a value, with a new variable under a binder.
    fn parts(&mut self, value: Value) -> Result<Vec<Value>> {
        Ok(match self.checker.values.form(value) {
            Form::App(function, argument) => vec![function, argument],
            Form::Proj(_, _, of) => vec![of],
            form if form.is_pi() || matches!(form, Form::Lam(_) | Form::Let(_)) => {
                let (domain, mut body) = (self.checker.domain(value)?, value);
                self.enter(&mut body)?;
                vec![domain, body]
            }
            _ => Vec::new(),
        })
    }

    /// Calls `work` one level deeper in the checker's count.
    fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        Checker::descend_in(self, |block| block.checker, work)
    }

    fn mentions_block(&mut self, value: Value) -> Result<bool> {
        if let Form::Const(id, _) = self.checker.values.form(value) {
            return Ok(self.first.block.contains(&id));
        }
        if let Some(&known) = self.mentions.get(&value) {
            return Ok(known);
        }
        let parts = self.parts(value)?;
        let found = self.descend(|this| this.any_mentions_block(&parts))?;
        self.mentions.insert(value, found);
        Ok(found)
    }

    fn any_mentions_block(&mut self, values: &[Value]) -> Result<bool> {
        values.iter().try_fold(false, |found, &value| Ok(found || self.mentions_block(value)?))
    }

    /// Adds the nested families, in the order in which the constructors mention them.
    fn find_nested_families(&mut self) -> Result<()> {
        let mut family = 0;
        while family < self.families.len() {
            for position in 0..self.families[family].constructors.len() {
                let ty = self.constructor_type(family, position)?;
                self.search(ty)?;
            }
            // There is one recursor for each family, which also ends this search.
            require(self.families.len() <= self.first.recursors.len(), Error::BadRecursor)?;
            family += 1;
        }
        Ok(())
    }

    fn search(&mut self, value: Value) -> Result<()> {
        if !self.mentions_block(value)? || !self.searched.insert(value) {
            return Ok(());
        }
        if let Some((id, levels)) = self.checker.values.head_constant(value)
            && !self.first.block.contains(&id)
            && let Kind::Inductive(outer) = &self.checker.constant(id)?.kind
            && let Some(params) = self.checker.arguments(value)?.get(..outer.params as usize)
            && self.any_mentions_block(params)?
        {
            let values = &self.checker.values;
            let allowed = self.params.last().map_or(0, |&last| values.rank(last));
            require(params.iter().all(|&param| values.rank(param) <= allowed), Error::NotPositive)?;
            if self.as_family(value)?.is_none() {
                outer.block.iter().try_for_each(|&id| self.add_family(id, levels, params))?;
            }
            return Ok(());
        }
        let parts = self.parts(value)?;
        self.descend(|this| parts.into_iter().try_for_each(|part| this.search(part)))
    }

    /// The family of which a type is an instance, with the further arguments.
    fn as_family(&mut self, ty: Value) -> Result<Option<(usize, Vec<Value>)>> {
        let (head, arguments) = (self.checker.values.head(ty), self.checker.arguments(ty)?);
        self.checker.spend(self.families.len())?;
        for (position, family) in self.families.iter().enumerate() {
            if self.checker.values.head(family.applied) == head
                && let Some((params, rest)) =
                    arguments.split_at_checked(family.stored.params as usize)
                && let applied = self.checker.apply(head, params)?
                && self.checker.equal_as_written(applied, family.applied)?
            {
                return Ok(Some((position, rest.to_vec())));
            }
        }
        Ok(None)
    }

    /// The same, for a type with all its indices, none of which may mention the block.
    fn as_instance(&mut self, ty: Value) -> Result<Option<(usize, Vec<Value>)>> {
        let Some((family, indices)) = self.as_family(ty)? else { return Ok(None) };
        let is_complete = indices.len() == self.families[family].stored.indices as usize;
        Ok((is_complete && !self.any_mentions_block(&indices)?).then_some((family, indices)))
    }

    /// Checks the constructors of a family for positivity, universes and their result.
    fn cases(&mut self, family: usize) -> Result<Vec<Case>> {
        let Family { stored, constructors, .. } = self.families[family].clone();
        let mut cases = Vec::new();
        for (position, (&name, constructor)) in
            stored.constructors.iter().zip(constructors).enumerate()
        {
            let mut ty = self.constructor_type(family, position)?;
            let (mut fields, mut recursive_fields) = (Vec::new(), Vec::new());
            while self.checker.values.form(ty).is_pi() {
                let domain = self.checker.domain(ty)?;
                let level = self.checker.sort_of(domain)?;
                let fits = self.checker.levels.is_zero(self.sort)
                    || self.checker.level_at_most(level, self.sort)?;
                require(fits, Error::FieldTooLarge)?;
                self.is_recursive |= self.mentions_block(domain)?;
                let field = self.enter(&mut ty)?;
                fields.push(field);
                recursive_fields.extend(self.recursion(domain)?.map(|found| (field, found)));
            }
            let result = self.as_instance(ty)?.filter(|&(found, _)| found == family);
            let (_, indices) = result.ok_or(Error::BadConstructor)?;
            let built = self.checker.apply(constructor, &fields)?;
            cases.push(Case { name, fields, recursive_fields, built, indices });
        }
        Ok(cases)
    }

    /// Checks that the block occurs in a field's type strictly positively, or not at all.
    fn recursion(&mut self, mut ty: Value) -> Result<Option<Recursion>> {
        let (written, mut variables) = (ty, Vec::new());
        loop {
            if !self.mentions_block(ty)? {
                return Ok(None);
            }
            ty = self.checker.whnf(ty)?;
            if !self.checker.values.form(ty).is_pi() {
                break;
            }
            let domain = self.checker.domain(ty)?;
            require(!self.mentions_block(domain)?, Error::NotPositive)?;
            variables.push(self.enter(&mut ty)?);
        }
        if !self.mentions_block(ty)? {
            return Ok(None);
        }
        let (family, indices) = self.as_instance(ty)?.ok_or(Error::NotPositive)?;
        let is_own = family < self.first.block.len();
        require(is_own || self.names_family(written, family)?, Error::NotPositive)?;
        Ok(Some(Recursion { variables, family, indices }))
    }

    /// Whether a family is written in a type. Lean finds no nested type by unfolding a definition.
    fn names_family(&mut self, ty: Value, family: usize) -> Result<bool> {
        let (mut waiting, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(part) = waiting.pop() {
            if self.as_family(part)?.is_some_and(|(found, _)| found == family) {
                return Ok(true);
            }
            if seen.insert(part) && self.mentions_block(part)? {
                waiting.extend(self.parts(part)?);
            }
        }
        Ok(false)
    }
}

/// The number of binders with which a type is written, and the constant at the head of the rest.
fn binders(ty: &Term) -> (u32, Option<ConstId>) {
    let (mut node, mut binders) = (ty.node(ty.root()), 0);
    while let Some(&Node::Pi(_, body)) = node {
        (node, binders) = (ty.node(body), binders + 1);
    }
    while let Some(&Node::App(function, _)) = node {
        node = ty.node(function);
    }
    (binders, if let Some(&Node::Const(head, _)) = node { Some(head) } else { None })
}
