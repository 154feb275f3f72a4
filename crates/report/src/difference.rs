//! What changed in a text, word by word.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// How many unchanged words are kept on each side of a change.
const CONTEXT: usize = 4;
/// A longer stretch between the first change and the last is not compared, since the time can grow
/// with the square of its length.
const MOST_WORDS: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Unchanged words, with `…` for those far from any change.
    Same(String),
    Removed(String),
    Added(String),
}

/// It is written as in `… is [-even-] {+odd+} if …`.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub pieces: Vec<Piece>,
    /// How many words were replaced, removed or added.
    pub changed: usize,
    /// Fewer words stayed than changed, so the two texts are better read whole.
    pub is_rewrite: bool,
}

impl Difference {
    /// There is none if only the layout differs, or if the texts are too long to compare.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_whitespace()));
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        if old == new || old.len().max(new.len()) > head + tail + MOST_WORDS {
            return None;
        }
        let (mut pieces, mut changed, mut stayed) = (Vec::new(), 0, 0);
        for (tag, was, now) in
            capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple())
        {
            if tag != DiffTag::Equal {
                changed += was.len().max(now.len());
                pieces.extend((!was.is_empty()).then(|| Piece::Removed(old[was].join(" "))));
                pieces.extend((!now.is_empty()).then(|| Piece::Added(new[now].join(" "))));
                continue;
            }
            let head = if was.start == 0 && now.start == 0 { 0 } else { CONTEXT };
            let tail = if was.end == old.len() && now.end == new.len() { 0 } else { CONTEXT };
            let same = &old[was];
            stayed += same.len();
            pieces.push(Piece::Same(match same.len() > head + tail {
                true => [&same[..head], &["…"], &same[same.len() - tail..]].concat().join(" "),
                false => same.join(" "),
            }));
        }
        Some(Self { pieces, changed, is_rewrite: stayed < changed })
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Same(words) => words.clone(),
            Piece::Removed(words) => format!("[-{words}-]"),
            Piece::Added(words) => format!("{{+{words}+}}"),
        });
        f.write_str(&Vec::from_iter(pieces).join(" "))
    }
}

impl serde::Serialize for Difference {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Difference;

    #[test]
    fn only_the_words_near_a_change_are_shown() {
        let old = "a b c d e f even g h i j k l m n o p";
        let new = "a b c d e f\nodd g h i j k l m n o p q";
        let found = Difference::between(old, new).unwrap();
        assert_eq!(found.to_string(), "… c d e f [-even-] {+odd+} g h i j … m n o p {+q+}");
        assert_eq!((found.changed, found.is_rewrite), (2, false));
        assert_eq!(Difference::between("a  b", "a\nb"), None);
    }

    #[test]
    fn one_word_is_found_in_a_text_of_any_length() {
        let [old, new] = ["teh", "the"].map(|word| format!("{0}{word} {0}", "a ".repeat(20_000)));
        assert_eq!(Difference::between(&old, &new).unwrap().changed, 1);
    }
}
