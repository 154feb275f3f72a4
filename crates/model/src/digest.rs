//! The hash that locks, caches and the gate share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A hash in hexadecimal digits, or the start of one. The default is empty, and no input has it.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, JsonSchema,
)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct Digest(String);

/// The hash of some fields, each kept apart from its neighbours.
pub fn digest<T: AsRef<[u8]>>(fields: impl IntoIterator<Item = T>) -> Digest {
    let mut hasher = blake3::Hasher::new();
    for field in fields {
        let field = field.as_ref();
        hasher.update(&(field.len() as u64).to_le_bytes()).update(field);
    }
    Digest(hasher.finalize().to_hex()[..40].to_owned())
}

impl Digest {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Its first digits.
    pub fn short(&self, digits: usize) -> Self {
        Self(self.0.chars().take(digits).collect())
    }

    pub fn starts_with(&self, start: &Self) -> bool {
        self.0.starts_with(&start.0)
    }
}

impl AsRef<[u8]> for Digest {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

/// Files in the cache are named after hashes.
impl AsRef<std::path::Path> for Digest {
    fn as_ref(&self) -> &std::path::Path {
        self.0.as_ref()
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.0)
    }
}
