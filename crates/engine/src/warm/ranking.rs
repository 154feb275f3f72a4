//! Ranking names and their descriptions by the words of a query.

use std::cmp::Reverse;

/// Words that say nothing of what is sought.
const IDLE: &[&str] = &["a", "an", "and", "for", "in", "is", "of", "or", "the", "to", "with"];

/// The starts of English words, each with what Lean's libraries write for it in names.
#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("absolute", "abs"), ("addit", "add"), ("antisymm", "antisymm"), ("associat", "assoc"),
    ("bounded", "bdd"), ("commut", "comm"), ("differen", "sub"), ("distribut", "distrib"),
    ("divide", "dvd"), ("divisib", "dvd"), ("division", "div"), ("divisor", "dvd"), ("equal", "eq"),
    ("greater", "lt"), ("infimum", "inf"), ("inject", "inj"), ("integer", "int"),
    ("intersect", "inter"), ("invers", "inv"), ("less", "le"), ("less", "lt"), ("maxim", "max"),
    ("member", "mem"), ("minim", "min"), ("monoton", "mono"), ("multipl", "mul"), ("natural", "nat"),
    ("negat", "neg"), ("nonnegat", "nonneg"), ("positiv", "pos"), ("power", "pow"),
    ("product", "mul"), ("product", "prod"), ("quotient", "div"), ("rational", "rat"),
    ("reciprocal", "inv"), ("reflexiv", "refl"), ("remainder", "mod"), ("square", "sq"),
    ("subtract", "sub"), ("sum", "add"), ("supremum", "sup"), ("symmetr", "symm"),
    ("transitiv", "trans"),
];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The best `limit` of the entries, each given with its name and its description. Only those that have
/// as many of the query's words as any has are kept, and that has to be at least half.
pub fn rank<T>(
    query: &str,
    entries: impl Iterator<Item = (T, String, String)>,
    limit: usize,
) -> Vec<T> {
    let query = query.trim().to_lowercase().replace("absolute value", "absolute");
    // In a name such as `le_of_lt`, even the small words count.
    let is_prose = query.contains(char::is_whitespace);
    let spellings = |word| {
        let word: &str = word;
        let short = ABBREVIATIONS.iter().filter(|pair| word.starts_with(pair.0)).map(|pair| pair.1);
        let singular = word.strip_suffix('s').filter(|stem| stem.len() > 2);
        [singular.unwrap_or(word), word].into_iter().chain(short).collect::<Vec<_>>()
    };
    let wanted = words(&query).filter(|word| !is_prose || !IDLE.contains(word));
    let wanted: Vec<_> = wanted.map(spellings).collect();
    let mut scored = Vec::new();
    for (entry, name, description) in entries {
        let [name, description] = [name, description].map(|text| text.to_lowercase());
        let score = |spellings: &Vec<&str>| {
            let is_in_name = spellings.iter().any(|spelling| name.contains(spelling));
            let is_long = spellings[0].len() > 3;
            match is_in_name && words(&name).any(|part| spellings.contains(&part)) {
                true => 3,
                false if is_long && name.contains(spellings[0]) => 2,
                false if is_long => usize::from(description.contains(spellings[0])),
                false => usize::from(words(&description).any(|word| word == spellings[1])),
            }
        };
        let scores: Vec<_> = wanted.iter().map(score).filter(|&score| score > 0).collect();
        if !scores.is_empty() && scores.len() * 2 >= wanted.len() {
            let is_spelt_so = (name.rsplit('.').next() == Some(&query), name.contains(&query));
            let merit = (scores.len(), is_spelt_so, scores.iter().sum::<usize>());
            scored.push(((Reverse(merit), name.len(), name), entry));
        }
    }
    scored.sort_by(|a, b| a.0.cmp(&b.0));
    let most = scored.first().map(|best| best.0.0.0.0);
    let best = scored.into_iter().take_while(|found| Some(found.0.0.0.0) == most);
    best.take(limit).map(|found| found.1).collect()
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn names_are_found_by_their_parts_by_english_and_by_their_documentation() {
        let entries = [
            ("Nat.mul_comm", ""),
            ("comm_mul", ""),
            ("mul_comm", ""),
            ("abs_add_le", "The triangle inequality."),
            ("triangle", ""),
            ("sq_nonneg", ""),
        ];
        let found = |query| {
            let entries = entries.iter().map(|&(name, doc)| (name, name.into(), doc.into()));
            rank(query, entries, 2).join(" ")
        };
        assert_eq!(found("mul_comm"), "mul_comm Nat.mul_comm");
        assert_eq!(found("nat multiplication is commutative"), "Nat.mul_comm");
        assert_eq!(found("Triangle inequality"), "abs_add_le");
        assert_eq!(found("squares are nonnegative"), "sq_nonneg");
        assert_eq!(found("a square root of two"), "");
    }
}
