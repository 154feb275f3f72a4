//! What changed in a text, word by word.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// How many unchanged words are kept on each side of a change.
const CONTEXT: usize = 4;
/// Longer texts are not compared, since the time can grow with the square of their length.
const MOST_WORDS: usize = 5000;

/// The changes, as in `… is [-even-] {+odd+} if …`. There are none if only the layout differs.
pub fn words(old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_whitespace()));
    if old == new || old.len().max(new.len()) > MOST_WORDS {
        return None;
    }
    let mut pieces = Vec::new();
    for (tag, was, now) in
        capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|op| op.as_tag_tuple())
    {
        if tag != DiffTag::Equal {
            pieces.extend((!was.is_empty()).then(|| format!("[-{}-]", old[was].join(" "))));
            pieces.extend((!now.is_empty()).then(|| format!("{{+{}+}}", new[now].join(" "))));
            continue;
        }
        let head = if was.start == 0 && now.start == 0 { 0 } else { CONTEXT };
        let tail = if was.end == old.len() && now.end == new.len() { 0 } else { CONTEXT };
        let same = &old[was];
        pieces.push(match same.len() > head + tail {
            true => [&same[..head], &["…"], &same[same.len() - tail..]].concat().join(" "),
            false => same.join(" "),
        });
    }
    Some(pieces.join(" "))
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn only_the_words_near_a_change_are_shown() {
        let old = "a b c d e f even g h i j k l m n o p";
        let new = "a b c d e f\nodd g h i j k l m n o p q";
        let expected = "… c d e f [-even-] {+odd+} g h i j … m n o p {+q+}";
        assert_eq!(words(old, new).as_deref(), Some(expected));
        assert_eq!(words("a  b", "a\nb"), None);
    }
}
