//! The hash that locks, caches and the gate share.

/// The hash of some fields, each kept apart from its neighbours.
pub fn digest<T: AsRef<[u8]>>(fields: impl IntoIterator<Item = T>) -> String {
    let mut hasher = blake3::Hasher::new();
    for field in fields {
        let field = field.as_ref();
        hasher.update(&(field.len() as u64).to_le_bytes()).update(field);
    }
    hasher.finalize().to_hex()[..40].to_owned()
}
