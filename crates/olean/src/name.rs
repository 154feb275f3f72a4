//! Lean's hierarchical names.

use std::cmp::Ordering;
use std::fmt;
use std::path::PathBuf;

use proofgraph_kernel::BigUint;
use rustc_hash::FxHashMap;

/// `Nat.add` has two components. The string `«1»` and the number `1` are different components.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub Vec<Component>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Component {
    Text(String),
    Number(BigUint),
}

impl Component {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Number(_) => None,
        }
    }
}

impl Name {
    pub fn from_texts<S: Into<String>>(texts: impl IntoIterator<Item = S>) -> Self {
        Self(texts.into_iter().map(|text| Component::Text(text.into())).collect())
    }

    /// Reads a name as Lean source writes it, with `«»` around a component that needs them.
    pub fn parse(text: &str) -> Self {
        let mut is_quoted = false;
        let pieces = text.split(|c| {
            is_quoted = c == '«' || is_quoted && c != '»';
            c == '.' && !is_quoted
        });
        let component = |piece: &str| match piece.parse() {
            Ok(number) if piece.bytes().all(|b| b.is_ascii_digit()) => Component::Number(number),
            _ => {
                let quoted = piece.strip_prefix('«').and_then(|rest| rest.strip_suffix('»'));
                Component::Text(quoted.unwrap_or(piece).to_owned())
            }
        };
        Self(pieces.map(component).collect())
    }

    pub fn child(&self, text: impl Into<String>) -> Self {
        Self(self.0.iter().cloned().chain([Component::Text(text.into())]).collect())
    }

    /// The last component, if it is a text.
    pub fn last_text(&self) -> Option<&str> {
        self.0.last()?.text()
    }

    /// Whether it is one that a macro made, and that nobody can write.
    pub fn has_macro_scopes(&self) -> bool {
        self.0.iter().rev().find_map(Component::text) == Some("_hyg")
    }

    pub fn without_macro_scopes(&self) -> Self {
        let mark = self.0.iter().rposition(|component| component.text() == Some("_@"));
        let end = if self.has_macro_scopes() { mark.unwrap_or(0) } else { self.0.len() };
        Self(self.0[..end].to_vec())
    }

    /// The name as its author wrote it. Lean puts `_private.MODULE.0` before a private one.
    pub fn without_private_prefix(&self) -> Self {
        if self.0.first().and_then(Component::text) != Some("_private") {
            return self.clone();
        }
        let number = self.0.iter().position(|component| component.text().is_none());
        let end = number.filter(|&at| self.0[at] == Component::Number(BigUint::ZERO));
        Self(self.0[end.map_or(0, |at| at + 1)..].to_vec())
    }

    /// Lean's own order, `Name.cmp`. It compares the kinds of the components from the end, then the
    /// lengths, and only then the components from the start.
    pub fn cmp_as_lean(&self, other: &Self) -> Ordering {
        let kinds = |name: &Self| Vec::from_iter(name.0.iter().rev().map(|c| c.text().is_some()));
        kinds(self).cmp(&kinds(other)).then_with(|| self.cmp(other))
    }

    /// The components, if none is a number.
    pub fn texts(&self) -> Option<Vec<&str>> {
        self.0.iter().map(Component::text).collect()
    }

    /// Where the module of this name is, inside a folder of compiled modules. A name that would
    /// lead out of the folder has no such place.
    pub fn module_path(&self) -> Option<PathBuf> {
        let texts = self.texts()?;
        let is_plain =
            |text: &&str| !matches!(*text, "" | "." | "..") && !text.contains(['/', '\\']);
        (!texts.is_empty() && texts.iter().all(is_plain))
            .then(|| format!("{}.olean", texts.join("/")).into())
    }

    /// A hash that is the same in every run, for indexes that are stored.
    pub(crate) fn key(&self) -> u64 {
        let mut bytes = Vec::with_capacity(128);
        for component in &self.0 {
            // Neither separator occurs in UTF-8.
            match component {
                Component::Text(text) => bytes.extend(text.bytes().chain([0xff])),
                Component::Number(number) => bytes.extend(number.to_string().bytes().chain([0xfe])),
            }
        }
        blake3::hash(&bytes).as_bytes().first_chunk().map_or(0, |&first| u64::from_le_bytes(first))
    }
}

/// Writes the name as Lean's `Name.toString` does: with `«»` around a component that is not an
/// identifier, unless it is a name that no source could have.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let last = self.0.iter().rev().find_map(Component::text).unwrap_or_default();
        let first = self.0.first().and_then(Component::text).unwrap_or_default();
        let is_unwritable = last.contains('✝')
            || matches!(last, "_inaccessible" | "_hyg")
            || first.starts_with(['#', '?']);
        let is_bare = |text: &str| is_unwritable || is_identifier(text) || text.contains('»');
        for (position, component) in self.0.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { "." })?;
            match component {
                Component::Number(number) => write!(f, "{number}")?,
                Component::Text(text) if is_bare(text) => f.write_str(text)?,
                Component::Text(text) => write!(f, "«{text}»")?,
            }
        }
        Ok(())
    }
}

/// For each universe parameter, by its position, its place in the order of their names.
pub(crate) fn ranks(universes: &Universes) -> Box<[u32]> {
    let mut sorted = Vec::from_iter(universes);
    sorted.sort_unstable();
    let mut ranks = vec![0; sorted.len()];
    (0..).zip(sorted).for_each(|(rank, (_, &position))| ranks[position as usize] = rank);
    ranks.into()
}

/// Follows `isIdFirst` and `isIdRest` in Lean's `Init.Meta`.
fn is_identifier(text: &str) -> bool {
    let is_first = |c: char| {
        c.is_ascii_alphabetic()
            || matches!(c, '_' | 'α'..='ω' | 'Α'..='Ω' | 'À'..='ſ') && !"λΠΣ×÷".contains(c)
            || matches!(c, 'ϊ'..='ϻ' | 'ἀ'..='῾' | '℀'..='⅏' | '𝒜'..='𝖟')
    };
    let is_rest = |c: char| {
        is_first(c)
            || matches!(c, '0'..='9' | '\'' | '!' | '?' | '₀'..='₉' | 'ₐ'..='ₜ' | 'ᵢ'..='ᵪ' | 'ⱼ')
    };
    text.starts_with(is_first) && text.chars().all(is_rest)
}

/// The position of each universe parameter of a declaration.
pub(crate) type Universes = FxHashMap<Name, u32>;
