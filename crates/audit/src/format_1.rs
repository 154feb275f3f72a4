//! What a term means, in lock format 1. Stored locks depend on every character of this text.
//!
//! It has no proofs and no marks. A variable is the number of variables outside it. A binder that
//! occurs again has the line that it got the first time, even if it now has more binders around it.

use proofgraph_kernel::{ConstId, Environment, Kind, Node};
use proofgraph_olean::{Name, Written};
use rustc_hash::FxHashMap;

use crate::error::{MALFORMED, Result};
use crate::lines::{Lines, level_text, name_text};
use crate::marks::Known;
use crate::shapes::Shapes;
use crate::walk::{Spine, Subterm, Variable, Walk, Walker};

/// As Lean's `String.quote` writes it.
fn quote(text: &str) -> String {
    let escaped = |c: char| match c {
        '\n' => "\\n".to_owned(),
        '\t' => "\\t".to_owned(),
        '\\' | '"' => format!("\\{c}"),
        _ if c.is_ascii_control() => format!("\\x{:02x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

struct Writer<'w, 'a> {
    walk: &'w mut Walk<'a>,
    known: &'w Known,
    universes: &'w [Name],
    variables: &'w [usize],
    lines: Lines,
    seen: FxHashMap<Subterm, usize>,
    shapes: Shapes,
    /// The line of each binder so far, by its shape.
    binders: FxHashMap<usize, usize>,
    /// For each binder that has been entered, the number of variables outside it.
    depths: Vec<usize>,
}

/// The meaning of some terms under a heading. `variables` are the locals in scope that are not
/// proofs, outermost first.
pub fn of(
    walk: &mut Walk,
    known: &Known,
    universes: &[Name],
    variables: &[usize],
    heading: &str,
    terms: &[Subterm],
) -> Result<Lines> {
    let (lines, (seen, shapes, binders, depths)) = (Lines::new(quote), Default::default());
    let mut writer =
        Writer { walk, known, universes, variables, lines, seen, shapes, binders, depths };
    let numbers = writer.terms(terms, variables.len())?;
    writer.lines.add(format!("{heading} {numbers}"));
    Ok(writer.lines)
}

/// The meaning of a declaration, given its members but for any recursors. Their universes are
/// numbered as among `universes`, which are those of the member that is stored first.
pub fn of_declaration<'a>(
    walk: &mut Walk<'a>,
    known: &Known,
    universes: &[Name],
    members: &'a [(ConstId, Written)],
) -> Result<Lines> {
    let library = walk.library;
    let mut sorted = Vec::new();
    for (id, member) in members {
        sorted.push((library.name(*id)?, &library.constant(*id).ok_or(MALFORMED)?.kind, member));
    }
    sorted.sort_by(|a, b| a.0.cmp_as_lean(&b.0));
    let shown = |name: &Name| name_text(&name.without_private_prefix(), quote);
    let (mut terms, mut named) = (Vec::new(), Vec::new());
    for (name, kind, member) in &sorted {
        terms.extend(walk.enter_all(member)?);
        let (relatives, params) = match kind {
            Kind::Inductive(ty) => ([&ty.block[..], &ty.constructors].concat(), ty.params),
            Kind::Constructor(constructor) => (vec![constructor.inductive], 0),
            _ => (Vec::new(), 0),
        };
        let relatives = relatives.into_iter().map(|id| Ok(shown(&library.name(id)?)));
        let relatives = relatives.collect::<Result<Vec<_>>>()?.join(", ");
        named.push(format!("({}, ([{relatives}], {params}))", shown(name)));
    }
    let heading = match sorted.first().ok_or(MALFORMED)?.1 {
        Kind::Definition(_) => "def".to_owned(),
        Kind::Theorem => "theorem".to_owned(),
        // Nothing but its name tells one such constant from another of the same shape.
        _ => format!("#[{}]", named.join(", ")),
    };
    of(walk, known, universes, &[], &heading, &terms)
}

impl<'a> Walker<'a> for Writer<'_, 'a> {
    fn walk(&mut self) -> &mut Walk<'a> {
        self.walk
    }
}

impl Writer<'_, '_> {
    fn terms(&mut self, terms: &[Subterm], depth: usize) -> Result<String> {
        let numbers = terms.iter().map(|&term| Ok(self.term(term, depth)?.to_string()));
        Ok(format!("#[{}]", numbers.collect::<Result<Vec<_>>>()?.join(", ")))
    }

    /// `depth` is the number of variables around it.
    fn term(&mut self, at: Subterm, depth: usize) -> Result<usize> {
        let key = self.walk.lifted(at, 0).unwrap_or(at);
        if let Some(&line) = self.seen.get(&key) {
            return Ok(line);
        }
        let line = if self.walk.is_proof(at)? {
            self.lines.add("proof".to_owned())
        } else {
            let spine = self.walk.wrapped_function(at).map_or_else(|| self.walk.spine(at), Ok)?;
            self.application(spine, depth)?
        };
        self.seen.insert(key, line);
        Ok(line)
    }

    fn application(&mut self, spine: Spine, depth: usize) -> Result<usize> {
        self.descend(|this| {
            if let Some(mark) = this.known.mark(this.walk, &spine) {
                let rest = this.walk.beta(mark.rest, &mark.given())?;
                return this.application(rest, depth);
            }
            if spine.arguments.is_empty() {
                return this.head(spine.head, depth);
            }
            let head = this.term(spine.head, depth)?;
            let arguments = this.terms(&spine.arguments, depth)?;
            Ok(this.lines.add(format!("app {head} {arguments}")))
        })
    }

    fn head(&mut self, at: Subterm, depth: usize) -> Result<usize> {
        let (library, universes) = (self.walk.library, self.universes);
        let line = match *self.walk.node(at)? {
            Node::Var(index) => {
                let number = match self.walk.lookup(at.scope, index)? {
                    Variable::Bound(binder) => self.depths.get(binder as usize).copied(),
                    Variable::Local(local) => self.variables.iter().position(|&own| own == local),
                    Variable::Argument(_) => None,
                };
                format!("var {}", number.ok_or(MALFORMED)?)
            }
            Node::Sort(level) => format!("sort {}", level_text(self.walk, level, at, universes)?),
            Node::Const(id, ref levels) => {
                let name = self.lines.constant(library, id)?;
                let levels =
                    levels.iter().map(|&level| level_text(self.walk, level, at, universes));
                format!("const {name} [{}]", levels.collect::<Result<Vec<_>>>()?.join(", "))
            }
            Node::Nat(ref number) => format!("nat {number}"),
            Node::Str(ref text) => format!("string {}", quote(text)),
            Node::Proj(id, field, of) => {
                let name = self.lines.constant(library, id)?;
                format!("field {name} {field} {}", self.term(at.child(of), depth)?)
            }
            Node::Lam(ty, _) => return self.binder("fun", at, &[at.child(ty)], depth),
            Node::Pi(ty, _) => return self.binder("all", at, &[at.child(ty)], depth),
            Node::Let(_, value, _) if self.walk.is_proof(at.child(value))? => {
                let body = self.body(at, None, depth)?;
                return self.term(body, depth);
            }
            Node::Let(ty, value, _) => {
                return self.binder("let", at, &[at.child(ty), at.child(value)], depth);
            }
            Node::App(..) => return Err(MALFORMED),
        };
        Ok(self.lines.add(line))
    }

    fn body(&mut self, at: Subterm, value: Option<Subterm>, depth: usize) -> Result<Subterm> {
        self.depths.push(depth);
        self.walk.body(at, Variable::Bound(self.depths.len() as u32 - 1), value)
    }

    /// `parts` are the binder's type and any value.
    fn binder(
        &mut self,
        kind: &str,
        at: Subterm,
        parts: &[Subterm],
        depth: usize,
    ) -> Result<usize> {
        let universes = self.universes;
        let shape =
            self.shapes.of(self.walk, at, &|walk, id, at| level_text(walk, id, at, universes))?;
        if let Some(&line) = self.binders.get(&shape) {
            return Ok(line);
        }
        let mut line = format!("{kind} {depth}");
        for &part in parts {
            line += &format!(" {}", self.term(part, depth)?);
        }
        let body = self.body(at, parts.get(1).copied(), depth)?;
        line += &format!(" {}", self.term(body, depth + 1)?);
        let line = self.lines.add(line);
        self.binders.insert(shape, line);
        Ok(line)
    }
}
