//! What the texts of both lock formats have in common. Such a text lists the distinct subterms of a
//! term, one to a line, children first and from left to right. A line refers to earlier lines by
//! their numbers, from 0. Stored locks depend on every character of it.

use proofgraph_kernel::{ConstId, Environment, Kind, LevelId, LevelNode};
use proofgraph_olean::{Component, Library, Name, Origin};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::walk::{Subterm, Walk, Walker};

/// Writes a string so that it cannot be taken for what surrounds it.
pub type Quote = fn(&str) -> String;

pub struct Lines {
    quote: Quote,
    pub text: String,
    numbers: FxHashMap<String, usize>,
    /// The project's constants, which the text numbers as they first occur.
    pub own: Vec<ConstId>,
    /// The other constants, as they first occur.
    pub pinned: Vec<ConstId>,
    written: FxHashMap<ConstId, String>,
}

pub fn is_own(library: &Library, id: ConstId) -> bool {
    library.member(library.locate(id).0).origin == Origin::Project
}

pub fn name_text(name: &Name, quote: Quote) -> String {
    let text = |component: &Component| match component {
        Component::Text(text) => format!(".{}", quote(text)),
        Component::Number(number) => format!(".{number}"),
    };
    name.0.iter().map(text).collect()
}

/// A level, with each parameter as its position among `universes`.
pub fn level_text(walk: &mut Walk, id: LevelId, at: Subterm, universes: &[Name]) -> Result<String> {
    walk.descend(|walk| {
        let level = walk.level(id, at)?;
        let mut text = |id| level_text(walk, id, at, universes);
        Ok(match level {
            LevelNode::Zero => "0".to_owned(),
            LevelNode::Succ(a) => format!("(s {})", text(a)?),
            LevelNode::Max(a, b) => format!("(m {} {})", text(a)?, text(b)?),
            LevelNode::IMax(a, b) => format!("(i {} {})", text(a)?, text(b)?),
            LevelNode::Param(position) => {
                let name = walk.universe(position, at)?;
                format!("u{}", universes.iter().take_while(|&other| other != name).count())
            }
        })
    })
}

impl Lines {
    pub fn new(quote: Quote) -> Self {
        let (text, numbers, own, pinned, written) = Default::default();
        Self { quote, text, numbers, own, pinned, written }
    }

    /// Adds a line, unless the text has it already, and gives its number.
    pub fn add(&mut self, line: String) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(line).or_insert_with_key(|line| {
            self.text.extend([line, "\n"]);
            next
        })
    }

    /// A pinned constant is written by its name, and one of the project's by its number. A member
    /// of one of the project's inductive blocks has both.
    pub fn constant(&mut self, library: &Library, id: ConstId) -> Result<String> {
        if let Some(text) = self.written.get(&id) {
            return Ok(text.clone());
        }
        let name = library.name(id)?;
        let text = if is_own(library, id) {
            let member = match library.constant(id).map(|constant| &constant.kind) {
                Some(Kind::Inductive(_) | Kind::Constructor(_) | Kind::Recursor(_)) => {
                    name_text(&name.without_private_prefix(), self.quote)
                }
                _ => String::new(),
            };
            self.own.push(id);
            format!("#{}{member}", self.own.len() - 1)
        } else {
            self.pinned.push(id);
            name_text(&name, self.quote)
        };
        self.written.insert(id, text.clone());
        Ok(text)
    }
}
