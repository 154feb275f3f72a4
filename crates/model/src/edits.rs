//! Editing a user's text, and following its parts through an edit.

use std::ops::Range;

/// The text with some ranges of bytes replaced, in the text's own line ends. Edits at one place keep
/// their order, and bytes that two edits cover are removed once.
pub fn apply_edits(old: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut done) = (String::with_capacity(old.len()), 0);
    for (range, new) in edits {
        text += &old[done..range.start.max(done)];
        text += &new.replace('\n', line_end);
        done = range.end.max(done);
    }
    text + &old[done..]
}

/// A way in which a new thing can be like an old one.
pub type Likeness<'a, New, Old> = &'a dyn Fn(&New, &Old) -> bool;

/// Finds for each new thing the old one that it came from, and takes that out of `old`. The closest
/// likeness comes first, and pairs all that it can before the next is tried.
pub fn pair_off<New, Old>(
    new: &[New],
    old: &mut Vec<Old>,
    likenesses: &[Likeness<New, Old>],
) -> Vec<Option<Old>> {
    let mut found: Vec<_> = new.iter().map(|_| None).collect();
    for is_like in likenesses {
        for (new, found) in new.iter().zip(&mut found).filter(|pair| pair.1.is_none()) {
            *found = old.iter().position(|old| is_like(new, old)).map(|at| old.remove(at));
        }
    }
    found
}
