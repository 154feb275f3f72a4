//! The names of files and anchors. They hold nothing that a URL or a file system treats specially.

/// The longest id that is its own slug.
const LONGEST: usize = 120;

/// A plain id as it is. Any other is simplified and given its hash, so that no two meet, even
/// where the file system ignores case.
pub fn slug(id: &str) -> String {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if (1..=LONGEST).contains(&id.len()) && id.chars().all(plain) {
        return id.to_owned();
    }
    let letters = id.chars().take(LONGEST).map(|c| c.to_ascii_lowercase());
    let simple: String = letters.map(|c| if plain(c) { c } else { '-' }).collect();
    format!("{simple}_{}", &blake3::hash(id.as_bytes()).to_hex()[..12])
}
