//! How running text cites facts and steps: `[F1]`, `[A2, A3]`, `steps 1.1, 1.2 and 2.1`, `case 3.1`,
//! and another item's, as in `step 1.1 of [[lem-other]]`. The rules, the site and the fingerprints
//! all read this one grammar, and stored locks depend on it.

use std::ops::Range;

use regex::regex;

/// Whose fact or step a label names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The item in which the text stands.
    Own,
    /// The item that the link after the text leads to.
    Linked,
    /// It could be either, as the first in `step 1.1 and step 1.2 of [[lem-other]]`.
    Either,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    /// The bytes of the label in the text.
    pub label: Range<usize>,
    pub owner: Owner,
    /// The text calls it a case, and not a step.
    pub is_case: bool,
    /// It ends a range that the citation before it begins.
    pub ends_range: bool,
}

/// The labels that some text cites, in order. A range of labels is read as its two ends.
/// `link_follows` says that a `[[link]]` comes directly after the text.
pub fn citations(text: &str, link_follows: bool) -> Vec<Citation> {
    let lists = regex!(
        r"(?x) \[ [A-Z][0-9]+ (?: ,\s* [A-Z][0-9]+ )* \]
        | (?: [Ss]teps? | [Cc]ases? ) \s+ [0-9]+\.[0-9]+
          (?: (?: ,?\s+ (?:and|or|to|through) \s+ | ,\s* | \s* (?:--?|–) \s* ) [0-9]+\.[0-9]+ )*"
    );
    let lists: Vec<_> = lists.find_iter(text).collect();
    let mut owners = vec![Owner::Own; lists.len()];
    let possessive = regex!(r"^\s*(?:of|(?:of|in)\s+the\s+proof\s+of)\s*$");
    if link_follows && lists.last().is_some_and(|last| possessive.is_match(&text[last.end()..])) {
        let joint = regex!(r"^,?\s*(?:and|or|to|through)?\s*$");
        let is_fact = |at: usize| lists[at].as_str().starts_with('[');
        let is_joined = |&at: &usize| {
            is_fact(at) == is_fact(at + 1)
                && joint.is_match(&text[lists[at].end()..lists[at + 1].start()])
        };
        let last = lists.len() - 1;
        owners[last] = Owner::Linked;
        (0..last).rev().take_while(is_joined).for_each(|at| owners[at] = Owner::Either);
    }
    let labels = lists.iter().zip(owners).flat_map(|(list, owner)| {
        regex!(r"[A-Z][0-9]+|[0-9]+\.[0-9]+").find_iter(list.as_str()).map(move |label| Citation {
            label: list.start() + label.start()..list.start() + label.end(),
            owner,
            is_case: list.as_str().starts_with(['C', 'c']),
            ends_range: false,
        })
    });
    let mut found: Vec<_> = labels.collect();
    let range = regex!(r"^\]?\s*(?:--?|–|to|through)\s*(?:\[|[Ss]tep|[Cc]ase)?\s*$");
    for at in 1..found.len() {
        found[at].ends_range =
            range.is_match(&text[found[at - 1].label.end..found[at].label.start]);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::citations;

    #[test]
    fn a_label_belongs_to_the_item_that_the_words_after_it_name() {
        for (text, link_follows, expected) in [
            ("By [F1, A2] and steps 1.1--2.3 of ", false, "F1 Own A2 Own 1.1 Own 2.3 Own"),
            ("By [F1] and steps 1.1,\n2.3 of\n", true, "F1 Own 1.1 Linked 2.3 Linked"),
            ("step 1.1 and step 1.2 in the proof of ", true, "1.1 Either 1.2 Linked"),
            ("Step 1.1 is [F2] of ", true, "1.1 Own F2 Linked"),
            ("Step 2.3 is an application of ", true, "2.3 Own"),
            ("Put case 2.3 in ", true, "2.3 Own"),
        ] {
            let found = citations(text, link_follows).into_iter();
            let found = found.map(|found| format!("{} {:?}", &text[found.label], found.owner));
            assert_eq!(found.collect::<Vec<_>>().join(" "), expected);
        }
    }
}
