//! Lean's hierarchical names.

use std::fmt;
use std::path::PathBuf;

use proofgraph_kernel::BigUint;

/// `Nat.add` has two components. The string `«1»` and the number `1` are different components.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub Vec<Component>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Component {
    Text(String),
    Number(BigUint),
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

    /// The components, if none is a number.
    pub fn texts(&self) -> Option<Vec<&str>> {
        let texts = self.0.iter().map(|component| match component {
            Component::Text(text) => Some(text.as_str()),
            Component::Number(_) => None,
        });
        texts.collect()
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

/// Writes the name as Lean source, with `«»` around a component that is not an identifier.
impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, component) in self.0.iter().enumerate() {
            f.write_str(if position == 0 { "" } else { "." })?;
            match component {
                Component::Number(number) => write!(f, "{number}")?,
                Component::Text(text) if is_identifier(text) => f.write_str(text)?,
                Component::Text(text) => write!(f, "«{text}»")?,
            }
        }
        Ok(())
    }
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
