//! Guesses what a misspelt name meant.

/// The known name nearest to `name`, if it is near enough to be a slip. Of equals, the least wins.
pub fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let allowed = (name.len() / 4).clamp(1, 3);
    let letters = letter_counts(&name);
    let distance = |known: &str| {
        // The right words behind a wrong or missing prefix, as in `lem-rolle` for `thm-rolle`.
        let words = known.split_once('-').map(|(_, words)| words);
        if words == Some(&name) || words.is_some() && words == name.split_once('-').map(|n| n.1) {
            return Some(allowed);
        }
        // Two cheap bounds spare most names the quadratic comparison.
        if known.len().abs_diff(name.len()) > allowed || known.len() > 200 {
            return None;
        }
        let apart = letter_counts(known).into_iter().zip(letters).map(|(a, b)| a.abs_diff(b));
        (apart.sum::<usize>() <= 2 * allowed)
            .then(|| strsim::osa_distance(&name, &known.to_lowercase()))
            .filter(|&distance| distance <= allowed)
    };
    known.filter_map(|known| Some((distance(known)?, known))).min().map(|(_, known)| known)
}

/// Upper and lower case share a slot.
fn letter_counts(name: &str) -> [usize; 32] {
    let mut counts = [0; 32];
    name.bytes().for_each(|byte| counts[usize::from(byte % 32)] += 1);
    counts
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn finds_slips_and_nothing_far() {
        let guess = |name| suggest(name, ["thm-rolle", "lem-even-square", "def-even"].into_iter());
        for name in ["thm-role", "thm-rlole", "THM-Rolle", "lem-rolle", "rolle"] {
            assert_eq!(guess(name), Some("thm-rolle"), "{name}");
        }
        assert_eq!(guess("def-odd"), None);
        assert_eq!(guess(""), None);
    }
}
