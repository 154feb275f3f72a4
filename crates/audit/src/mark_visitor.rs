//! Following steps through a proof.
//!
//! It finds each mark, with the variables and assumptions in its scope, and with what its own proof
//! uses directly. Each local carries the uses of whatever it was made from, and a term has the uses
//! of all its locals. So a step that reaches a label through `have`, `obtain` or `cases` is found to
//! use that label. An induction hypothesis does not carry the uses of the base case.
//!
//! Why a step's uses hide no gap: its proof can draw only on constants and on the locals in its
//! scope. Each of those locals is shown to the reviewer as an assumption, or is a label with a site
//! of its own, or has a value whose uses it carries.

use proofgraph_kernel::{Environment, Node, NodeId, Term};
use proofgraph_olean::{Brackets, Name};
use rustc_hash::FxHashSet;

use crate::error::{MALFORMED, Result};
use crate::marks::{Mark, is_constant};
use crate::route::{Route, RouteBuilder};
use crate::scan::Uses;
use crate::summary::{Local, MarkSite, Meaning, ModuleSummary};
use crate::view::ModuleView;
use crate::walk::{Spine, Subterm, Variable, Walk, Walker, children, telescope, unapplied};
use crate::{format_1, meaning, statement};

/// A local of the route.
struct Entered {
    ty: Subterm,
    uses: Uses,
    is_proof: bool,
    /// Its index among the module's locals, unless it is a label or a proved side fact.
    shown: Option<usize>,
}

pub struct MarkVisitor<'f, 'a> {
    view: &'f ModuleView<'f>,
    walk: &'f mut Walk<'a>,
    universes: &'a [Name],
    summary: &'f mut ModuleSummary,
    route: RouteBuilder,
    /// The nodes that have a mark in them.
    marked: FxHashSet<NodeId>,
    locals: Vec<Entered>,
    /// The locals in scope, outermost first.
    scope: Vec<usize>,
}

impl<'a> Walker<'a> for MarkVisitor<'_, 'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        self.walk
    }
}

/// For each argument of a function of this type, how many variables it binds if it is a branch:
/// an argument with the same conclusion as the function, as in a recursor.
fn branches(term: &Term, ty: NodeId) -> Vec<Option<usize>> {
    let conclusion = |ty, depth: usize| {
        let (domains, result) = telescope(term, ty);
        let Some(&Node::Var(index)) = unapplied(term, result).0 else { return None };
        let binder = (depth + domains.len()).checked_sub(index as usize + 1)?;
        Some((binder, domains.len()))
    };
    let goal = conclusion(ty, 0).map(|(binder, _)| binder);
    let branch = |(depth, domain)| conclusion(domain, depth).filter(|found| Some(found.0) == goal);
    telescope(term, ty).0.into_iter().enumerate().map(|at| Some(branch(at)?.1)).collect()
}

impl<'f, 'a> MarkVisitor<'f, 'a> {
    /// Adds the locals and sites of a proof to `summary`. Gives what its conclusion uses.
    pub fn run(
        view: &'f ModuleView<'f>,
        walk: &'f mut Walk<'a>,
        universes: &'a [Name],
        proof: Subterm,
        summary: &'f mut ModuleSummary,
    ) -> Result<(Uses, Route)> {
        let term = walk.term(proof);
        let mut marked = FxHashSet::default();
        for (id, node) in term.numbered_nodes() {
            let is_mark = is_constant(term, id, view.known.mark);
            if is_mark || children(node).any(|(child, _)| marked.contains(&child)) {
                marked.insert(id);
            }
        }
        let (route, locals, scope) = (RouteBuilder::new(term), Vec::new(), Vec::new());
        let mut mark_visitor =
            Self { view, walk, universes, summary, route, marked, locals, scope };
        Ok((mark_visitor.follow(proof, &[], &[])?, mark_visitor.route.route))
    }

    fn uses_of(&mut self, at: Subterm) -> Result<Uses> {
        let (mut uses, loose) = Uses::of(self.walk, &self.view.known, at)?;
        for index in loose {
            let Variable::Local(local) = self.walk.lookup(at.scope, index)? else {
                return Err(MALFORMED);
            };
            uses.add(&self.locals[local].uses);
        }
        Ok(uses)
    }

    fn follow_each(&mut self, terms: &[Subterm]) -> Result<Vec<Uses>> {
        terms.iter().map(|&term| self.follow(term, &[], &[])).collect()
    }

    /// Visits the marks of `at` applied to `more`, and gives what that uses. `fed` has the uses of
    /// the further arguments that it will be given.
    fn follow(&mut self, at: Subterm, more: &[Subterm], fed: &[Uses]) -> Result<Uses> {
        let parts = || [&at].into_iter().chain(more);
        if !parts().any(|part| self.marked.contains(&part.node)) {
            return Ok(union(
                &parts().map(|&part| self.uses_of(part)).collect::<Result<Vec<_>>>()?,
            ));
        }
        self.descend(|this| {
            let spine = this.walk.applied(at, more)?;
            if let Some(mark) = this.view.known.mark(this.walk, &spine) {
                return this.mark(&mark, fed);
            }
            let head = spine.head;
            match (this.walk.node(head)?, &spine.arguments[..]) {
                (&Node::Proj(_, _, of), []) => this.follow(head.child(of), &[], &[]),
                (&Node::Let(_, value, _), []) => this.define(head, head.child(value), &[], fed),
                (Node::Lam(..), []) => this.assume(head, fed),
                (_, []) => this.uses_of(head),
                (Node::Lam(..), [value, more @ ..]) => this.define(head, *value, more, fed),
                _ => this.application(&spine, fed),
            }
        })
    }

    fn mark(&mut self, mark: &Mark, fed: &[Uses]) -> Result<Uses> {
        let own = union(&[self.follow(mark.proof, &[], &[])?, self.uses_of(mark.claim)?]);
        let label = Uses { sites: [self.summary.sites.len()].into(), ..Uses::default() };
        self.add_site(mark, &own)?;
        let mut all = self.follow_each(&mark.arguments)?;
        let rest = if let Node::Lam(..) = self.walk.node(mark.rest)? {
            let body = self.enter(mark.rest, None, label, false)?;
            self.follow_body(body, &[], &[&all[..], fed].concat())?
        } else {
            union(&[label, self.follow(mark.rest, &[], &[])?])
        };
        all.push(rest);
        Ok(union(&all))
    }

    fn assume(&mut self, function: Subterm, fed: &[Uses]) -> Result<Uses> {
        let mut uses = fed.first().cloned().unwrap_or_default();
        if self.walk.is_statement(self.domain(function)?)? {
            uses.hypothesis |= self.walk.binder(function)?.brackets != Brackets::Instance;
        } else {
            uses = uses.of_element();
        }
        let body = self.enter(function, None, uses, true)?;
        self.follow_body(body, &[], fed.get(1..).unwrap_or_default())
    }

    fn define(
        &mut self,
        binder: Subterm,
        value: Subterm,
        more: &[Subterm],
        fed: &[Uses],
    ) -> Result<Uses> {
        let uses = self.follow(value, &[], &[])?;
        let is_data = !self.walk.is_statement(self.domain(binder)?)?;
        let body = self.enter(binder, is_data.then_some(value), uses, is_data)?;
        self.follow_body(body, more, fed)
    }

    /// The variables of a branch carry the uses of the other arguments, such as what is taken apart.
    fn application(&mut self, Spine { head, arguments }: &Spine, fed: &[Uses]) -> Result<Uses> {
        let branches = match *self.walk.node(*head)? {
            Node::Const(id, _) => {
                let constant = self.walk.library.constant(id);
                constant.map(|constant| branches(&constant.ty, constant.ty.root()))
            }
            Node::Var(index) => match self.walk.lookup(head.scope, index)? {
                Variable::Local(local) => {
                    Some(branches(self.walk.term(*head), self.locals[local].ty.node))
                }
                _ => None,
            },
            _ => None,
        };
        let branches = branches.unwrap_or_default();
        let mut sources = self.follow(*head, &[], &[])?;
        for (&argument, _) in arguments.iter().zip(&branches).filter(|pair| pair.1.is_none()) {
            sources.add(&self.follow(argument, &[], &[])?);
        }
        let extra = self.follow_each(arguments.get(branches.len()..).unwrap_or_default())?;
        let mut uses = union(&extra);
        uses.add(&sources);
        for (&argument, branch) in arguments.iter().zip(&branches) {
            if let &Some(arity) = branch {
                let fed = [&vec![sources.clone(); arity][..], &extra, fed].concat();
                uses.add(&self.follow(argument, &[], &fed)?);
            }
        }
        Ok(uses)
    }

    fn domain(&self, binder: Subterm) -> Result<Subterm> {
        let (ty, _) = children(self.walk.node(binder)?).next().ok_or(MALFORMED)?;
        Ok(binder.child(ty))
    }

    /// Brings a binder's variable into scope, and gives the body, for [`Self::follow_body`].
    fn enter(
        &mut self,
        binder: Subterm,
        value: Option<Subterm>,
        uses: Uses,
        is_shown: bool,
    ) -> Result<Subterm> {
        let ty = self.domain(binder)?;
        let is_proof = !is_shown || self.walk.is_statement(ty)?;
        let shown = is_shown.then_some(self.summary.locals.len());
        if is_shown {
            let written = self.walk.binder(binder)?;
            let local = Local {
                name: written.name.without_macro_scopes().to_string(),
                meaning: self.meaning("local", &Vec::from_iter([ty].into_iter().chain(value)))?,
                is_hypothesis: is_proof && written.brackets != Brackets::Instance,
                is_definition: value.is_some(),
            };
            self.summary.locals.push(local);
        }
        let after = self.scope.last().copied();
        let local = self.route.local(self.walk, binder, value, after, is_shown)?;
        self.locals.push(Entered { ty, uses, is_proof, shown });
        self.scope.push(local);
        self.walk.body(binder, Variable::Local(local), value)
    }

    /// Follows the body of the innermost local's binder, after which that local is out of scope.
    fn follow_body(&mut self, body: Subterm, more: &[Subterm], fed: &[Uses]) -> Result<Uses> {
        let uses = self.follow(body, more, fed);
        self.scope.pop();
        uses
    }

    fn add_site(&mut self, mark: &Mark, uses: &Uses) -> Result<()> {
        let (known, term) = (&self.view.known, self.walk.term(mark.claim));
        let site = MarkSite {
            form: mark.form.to_owned(),
            label: mark.label.into(),
            is_trivial: statement::is_trivial(known, term, mark.claim.node),
            is_unreadable: is_constant(term, mark.claim.node, known.unreadable),
            scope: self.scope.iter().filter_map(|&local| self.locals[local].shown).collect(),
            direct_uses: self.view.direct_uses(uses)?,
            meaning: self.meaning("claim", &[mark.claim])?,
        };
        self.summary.sites.push(site);
        self.route.claim(self.walk, mark, self.scope.last().copied())
    }

    fn meaning(&mut self, heading: &str, terms: &[Subterm]) -> Result<Meaning> {
        let (known, universes) = (&self.view.known, self.universes);
        let mut variables = self.scope.clone();
        variables.retain(|&local| !self.locals[local].is_proof);
        let mut text = meaning::of(self.walk, known, universes, heading, terms)?;
        for local in &mut text.locals {
            *local = self.locals[*local].shown.ok_or(MALFORMED)?;
        }
        let old = format_1::of(self.walk, known, universes, &variables, heading, terms)?;
        self.view.meaning(text, old)
    }
}

fn union(all: &[Uses]) -> Uses {
    let mut union = Uses::default();
    all.iter().for_each(|uses| union.add(uses));
    union
}
