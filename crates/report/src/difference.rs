//! What changed in a text, word by word.

use std::ops::Range;

use regex::regex;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// How many unchanged words are kept on each side of a change.
const CONTEXT: usize = 8;
/// A longer stretch between the first change and the last is not compared, since the time can grow
/// with the square of its length.
const MOST_WORDS: usize = 5000;

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Unchanged words and the spaces around them, with `…` for those far from any change.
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
        let [old, new] = [old, new].map(Words::of);
        let [was, now] = [&old, &new].map(Words::list);
        let head = was.iter().zip(&now).take_while(|(a, b)| a == b).count();
        let tail = was.iter().rev().zip(now.iter().rev()).take_while(|(a, b)| a == b).count();
        if was == now || was.len().max(now.len()) > head + tail + MOST_WORDS {
            return None;
        }
        let (mut pieces, mut changed, mut stayed) = (Vec::new(), 0, 0);
        for (tag, gone, kept) in
            capture_diff_slices(Algorithm::Myers, &was, &now).iter().map(|op| op.as_tag_tuple())
        {
            if tag != DiffTag::Equal {
                changed += gone.len().max(kept.len());
                pieces.extend(
                    (!gone.is_empty()).then(|| Piece::Removed(old.text(gone).trim().into())),
                );
                pieces
                    .extend((!kept.is_empty()).then(|| Piece::Added(new.text(kept).trim().into())));
                continue;
            }
            let head = if gone.start == 0 && kept.start == 0 { 0 } else { CONTEXT };
            let tail = if gone.end == was.len() && kept.end == now.len() { 0 } else { CONTEXT };
            stayed += kept.len();
            pieces.push(Piece::Same(match kept.len() > head + tail {
                true => {
                    let ends = [kept.start..kept.start + head, kept.end - tail..kept.end];
                    ends.map(|end| if end.is_empty() { "" } else { new.text(end) }).join("…")
                }
                false => new.text(kept).to_owned(),
            }));
        }
        Some(Self { pieces, changed, is_rewrite: stayed < changed })
    }
}

/// A text with single spaces, and its words. Each sign and each TeX command is a word too, or a whole
/// formula would be one.
struct Words(String, Vec<Range<usize>>);

impl Words {
    fn of(text: &str) -> Self {
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let words = regex!(r"\\?\w+|\S").find_iter(&text).map(|word| word.range()).collect();
        Self(text, words)
    }

    fn list(&self) -> Vec<&str> {
        self.1.iter().map(|word| &self.0[word.clone()]).collect()
    }

    /// Some of its words, with any space on either side.
    fn text(&self, words: Range<usize>) -> &str {
        let start = words.start.checked_sub(1).map_or(0, |before| self.1[before].end);
        &self.0[start..self.1.get(words.end).map_or(self.0.len(), |after| after.start)]
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut gap = "";
        for piece in &self.pieces {
            match piece {
                Piece::Same(words) => f.write_str(words)?,
                Piece::Removed(words) => write!(f, "[-{words}-]")?,
                Piece::Added(words) => write!(f, "{gap}{{+{words}+}}")?,
            }
            gap = if matches!(piece, Piece::Removed(_)) { " " } else { "" };
        }
        Ok(())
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
        let old = "a b c d e f g h i even j k l m n o p q r s t u v w $x<y$.";
        let new = "a b c d e f g h i\nodd j k l m n o p q r s t u v w $x\\le y$.";
        let found = Difference::between(old, new).unwrap();
        let expected =
            "… b c d e f g h i [-even-] {+odd+} j k l m n o p q r s t u v w $x[-<-] {+\\le+} y$.";
        assert_eq!(found.to_string(), expected);
        assert_eq!((found.changed, found.is_rewrite), (2, false));
        assert_eq!(Difference::between("a  b", "a\nb"), None);
    }

    #[test]
    fn one_word_is_found_in_a_text_of_any_length() {
        let [old, new] = ["teh", "the"].map(|word| format!("{0}{word} {0}", "a ".repeat(20_000)));
        assert_eq!(Difference::between(&old, &new).unwrap().changed, 1);
    }
}
