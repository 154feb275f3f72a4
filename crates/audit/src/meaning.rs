//! What a term means, in lock format 2. Stored locks depend on every character of this text.
//!
//! It leaves out what has no bearing on a statement: proofs, marks, the names and brackets of bound
//! variables, the default values of parameters, and the position of each `sorry`. Bound variables
//! are de Bruijn indices. Free variables are numbered as they first occur.

use std::fmt::Write;

use proofgraph_kernel::{ConstId, Environment, Kind, Node};
use proofgraph_olean::{Library, Name, Written};
use rustc_hash::FxHashMap;

use crate::error::{MALFORMED, Result};
use crate::lines::{Lines, level_text, name_text};
use crate::marks::Known;
use crate::walk::{Spine, Subterm, Variable, Walk, Walker};

/// The number of bytes comes first, so that nothing needs escaping.
pub fn quote(text: &str) -> String {
    format!("{}:{text}", text.len())
}

pub struct Text {
    pub lines: Lines,
    /// The free variables, as the text numbers them.
    pub locals: Vec<usize>,
    /// The names and brackets of the binders, which change how it is printed and not what it means.
    pub spelling: String,
}

struct Writer<'w, 'a> {
    walk: &'w mut Walk<'a>,
    known: &'w Known,
    universes: &'w [Name],
    text: Text,
    /// The line of each subterm under some number of binders.
    seen: FxHashMap<(Subterm, u32), usize>,
}

/// The meaning of some terms. Its last line is `heading` and their numbers.
pub fn of(
    walk: &mut Walk,
    known: &Known,
    universes: &[Name],
    heading: &str,
    terms: &[Subterm],
) -> Result<Text> {
    let spelling = format!("{universes:?}");
    let text = Text { lines: Lines::new(quote), locals: Vec::new(), spelling };
    let mut writer = Writer { walk, known, universes, text, seen: FxHashMap::default() };
    let mut last = heading.to_owned();
    for &term in terms {
        last += &format!(" {}", writer.term(term, 0)?);
    }
    writer.text.lines.add(last);
    Ok(writer.text)
}

/// The constants that say what a declaration is: itself, or the types and constructors of its
/// inductive block in the order in which they were declared.
pub fn defining_members(library: &Library, first: ConstId) -> Vec<ConstId> {
    let inductive = |id| match &library.constant(id)?.kind {
        Kind::Inductive(inductive) => Some(inductive),
        _ => None,
    };
    let Some(leader) = inductive(first) else { return vec![first] };
    let with_constructors = |&ty| {
        let constructors = inductive(ty).into_iter().flat_map(|ty| ty.constructors.iter().copied());
        [ty].into_iter().chain(constructors)
    };
    leader.block.iter().flat_map(with_constructors).collect()
}

/// The meaning of a declaration, given its [`defining_members`]. No kernel unfolds an `opaque`.
pub fn of_declaration<'a>(
    walk: &mut Walk<'a>,
    known: &Known,
    members: &'a [(ConstId, Written)],
) -> Result<Text> {
    let library = walk.library;
    let kind = |id| library.constant(id).map(|constant| &constant.kind).ok_or(MALFORMED);
    let shown = |name: &Name| name_text(&name.without_private_prefix(), quote);
    let (id, first) = members.first().ok_or(MALFORMED)?;
    let mut terms = Vec::new();
    for (_, member) in members {
        terms.push(walk.enter(&member.ty, &member.universes)?);
    }
    let mut words = vec![first.universes.len().to_string()];
    let keyword = match kind(*id)? {
        Kind::Definition(_) => {
            // The equation of a mutual definition names its partners, and its term does not.
            words.extend(first.group.iter().filter(|_| first.group.len() > 1).map(shown));
            terms.push(walk.enter(first.value.as_ref().ok_or(MALFORMED)?, &first.universes)?);
            "def"
        }
        Kind::Inductive(leader) => {
            words.push(leader.params.to_string());
            for &(id, _) in members {
                words.push(shown(&library.name(id)?));
            }
            for (at, &(id, _)) in members.iter().enumerate() {
                if let (Kind::Inductive(ty), Some((_, next))) = (kind(id)?, members.get(at + 1))
                    && (ty.constructors.len(), ty.indices) == (1, 0)
                {
                    words.push("fields".to_owned());
                    words.extend(field_names(next).skip(ty.params as usize));
                }
            }
            "inductive"
        }
        Kind::Theorem => "theorem",
        Kind::Opaque => "opaque",
        _ => "axiom",
    };
    of(walk, known, &first.universes, &format!("{keyword} {}", words.join(" ")), &terms)
}

/// The names of a constructor's parameters and fields. A reader takes a field for the projection of
/// that name, so they are part of what a structure means.
fn field_names(constructor: &Written) -> impl Iterator<Item = String> {
    let (term, annotations) = &constructor.ty;
    let binders = std::iter::successors(Some(term.root()), |&node| match term.node(node)? {
        &Node::Pi(_, body) => Some(body),
        _ => None,
    });
    binders.filter_map(|node| annotations.binders.get(&node)).map(|binder| {
        if binder.name.has_macro_scopes() { "_".to_owned() } else { name_text(&binder.name, quote) }
    })
}

impl<'a> Walker<'a> for Writer<'_, 'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        self.walk
    }
}

impl Writer<'_, '_> {
    fn line(&mut self, line: String) -> usize {
        self.text.lines.add(line)
    }

    fn constant(&mut self, id: ConstId) -> Result<String> {
        self.text.lines.constant(self.walk.library, id)
    }

    fn apply(&mut self, function: usize, argument: usize) -> usize {
        self.line(format!("app {function} {argument}"))
    }

    /// `depth` is the number of binders around it in the text.
    fn term(&mut self, at: Subterm, depth: u32) -> Result<usize> {
        let key = self.walk.lifted(at, 0).map_or((at, depth), |closed| (closed, 0));
        if let Some(&line) = self.seen.get(&key) {
            return Ok(line);
        }
        let line = if self.walk.is_proof(at)? {
            self.line("proof".to_owned())
        } else {
            let spine = self.walk.spine(at)?;
            self.application(spine, depth)?
        };
        self.seen.insert(key, line);
        Ok(line)
    }

    fn application(&mut self, spine: Spine, depth: u32) -> Result<usize> {
        self.descend(|this| {
            if let Some(mark) = this.known.mark(this.walk, &spine) {
                let rest = this.walk.beta(mark.rest, &mark.given())?;
                return this.application(rest, depth);
            }
            let head = this.walk.constant(spine.head);
            let (mut line, arguments) = match spine.arguments[..] {
                [ty, _] if head.is_some() && this.known.defaults.contains(&head) => {
                    return this.term(ty, depth);
                }
                [ty, _, ref rest @ ..] if head.is_some() && head == this.known.sorry => {
                    this.sorry(spine.head, ty, rest, depth)?
                }
                ref arguments => (this.head(spine.head, depth)?, arguments),
            };
            for &argument in arguments {
                let argument = this.term(argument, depth)?;
                line = this.apply(line, argument);
            }
            Ok(line)
        })
    }

    /// Writes a `sorry` without its position, and gives the arguments that are left.
    fn sorry<'s>(
        &mut self,
        head: Subterm,
        mut ty: Subterm,
        mut rest: &'s [Subterm],
        depth: u32,
    ) -> Result<(usize, &'s [Subterm])> {
        if let (&Node::Pi(domain, _), [label, after @ ..]) = (self.walk.node(ty)?, rest)
            && let Some(domain) = self.walk.constant(ty.child(domain))
            && self.known.sorry_labels.contains(&Some(domain))
        {
            (ty, rest) = (self.walk.body(ty, Variable::Argument(*label), Some(*label))?, after);
        }
        let (head, ty) = (self.head(head, depth)?, self.term(ty, depth)?);
        let typed = self.apply(head, ty);
        let flag = self.constant(self.known.bool_false.ok_or(MALFORMED)?)?;
        let flag = self.line(format!("const {flag}"));
        Ok((self.apply(typed, flag), rest))
    }

    fn head(&mut self, at: Subterm, depth: u32) -> Result<usize> {
        let line = match *self.walk.node(at)? {
            Node::Var(index) => match self.walk.lookup(at.scope, index)? {
                Variable::Bound(level) => {
                    format!("var {}", depth.checked_sub(level + 1).ok_or(MALFORMED)?)
                }
                Variable::Local(local) => {
                    let locals = &mut self.text.locals;
                    let number = locals.iter().take_while(|&&other| other != local).count();
                    locals.extend((number == locals.len()).then_some(local));
                    format!("local {number}")
                }
                Variable::Argument(_) => return Err(MALFORMED),
            },
            Node::Sort(level) => {
                format!("sort {}", level_text(self.walk, level, at, self.universes)?)
            }
            Node::Const(id, ref levels) => {
                let mut line = format!("const {}", self.constant(id)?);
                for &level in levels {
                    line += &format!(" {}", level_text(self.walk, level, at, self.universes)?);
                }
                line
            }
            Node::Nat(ref number) => format!("nat {number}"),
            Node::Str(ref text) => format!("string {}", quote(text)),
            Node::Proj(id, field, of) => {
                format!("field {} {field} {}", self.constant(id)?, self.term(at.child(of), depth)?)
            }
            Node::Lam(ty, _) => format!("fun {}", self.binder(at, &[at.child(ty)], depth)?),
            Node::Pi(ty, _) => format!("all {}", self.binder(at, &[at.child(ty)], depth)?),
            Node::Let(_, value, _) if self.walk.is_proof(at.child(value))? => {
                // Each use of the variable is a proof, so the binder is left out.
                let body = self.walk.body(at, Variable::Bound(u32::MAX - 1), None)?;
                return self.term(body, depth);
            }
            Node::Let(ty, value, _) => {
                format!("let {}", self.binder(at, &[at.child(ty), at.child(value)], depth)?)
            }
            Node::App(..) => return Err(MALFORMED),
        };
        Ok(self.line(line))
    }

    /// The lines of a binder's `parts`, which are its type and any value, and of its body.
    fn binder(&mut self, at: Subterm, parts: &[Subterm], depth: u32) -> Result<String> {
        let binder = self.walk.binder(at)?;
        let name = binder.name.without_macro_scopes();
        let _ = write!(self.text.spelling, " {name:?} {:?}", binder.brackets);
        let mut lines = String::new();
        for &part in parts {
            lines += &format!("{} ", self.term(part, depth)?);
        }
        let body = self.walk.body(at, Variable::Bound(depth), parts.get(1).copied())?;
        Ok(format!("{lines}{}", self.term(body, depth + 1)?))
    }
}
