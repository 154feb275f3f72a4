//! Seeded random edits of real items, and what each does to the reviews of its prose. The Lean is
//! the same before and after, so none is run: each claim has a fixed fingerprint.
//! `PROPTEST_RNG_SEED` makes another run.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use proofgraph_model::evidence::{Claim, Evidence, ItemAudit, ItemEvidence};
use proofgraph_model::{Library, Step, Tag};
use proofgraph_report::lock::{Lock, STATEMENT};
use proofgraph_report::review::{Review, Reviews, Signoff};
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use regex::{Captures, regex};
use tempfile::TempDir;

/// Blocks that say something, to be put between two others.
const BLOCKS: [&str; 9] = [
    "Also $0 = 1$.",
    "### Also\n\nEvery number is prime.",
    "## Statement, continued\n\nEvery number is prime.",
    "## Every number is prime",
    "**Given:** That $0 = 1$.",
    "> Every number is prime.",
    "- Every number is prime.",
    "```\nzero = one\n```",
    "<p>Every number is prime.</p>",
];

/// One item in a library of its own, accepted as it first was.
struct Trial<'a> {
    folder: TempDir,
    id: &'a str,
    text: &'a str,
    lock: Lock,
    first: Library,
    /// The labels that the statement's text leads to. It answers for those facts and steps too.
    mentioned: Vec<String>,
    /// Each label, with that of a step which constructs or chooses and which its text mentions.
    set_ups: Vec<(String, String)>,
    /// Each label, with one that such a step mentions in turn. New words there may cost it a review.
    behind_set_ups: Vec<(String, String)>,
}

impl<'a> Trial<'a> {
    fn new(id: &'a str, text: &'a str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("items")).unwrap();
        let (lock, first, mentioned, set_ups, behind_set_ups) = Default::default();
        let mut trial = Self { folder, id, text, lock, first, mentioned, set_ups, behind_set_ups };
        let (library, evidence) = trial.load(text);
        let (id, none) = (library.resolve(id).unwrap(), Lock::default());
        let (reviews, audit) =
            (Reviews::new(&library, &none, &evidence), evidence.audit(id).unwrap());
        let signoff = Signoff { by: "a test", date: "2027-01-01", ..Signoff::default() };
        let pairings = reviews.pairings(id, audit);
        reviews.record(&mut trial.lock, (id, audit), [&pairings, &[]], &signoff);
        let mentioned = pairings[0].drawn.iter().filter(|part| part.is_mentioned);
        trial.mentioned = mentioned.map(|part| part.prose.part.to_string()).collect();
        let sets_up = |step: &&Step| step.has_tag("construct") || step.has_tag("choose");
        for step in library[id].steps.iter().filter(sets_up).map(|step| &step.label.value) {
            let own = pairings.iter().find(|it| *step == it.part).map(|it| &it.prose.mentions);
            for user in pairings[1..].iter().filter(|it| it.prose.mentions.contains(step)) {
                let with = |label: &_| (user.part.to_owned(), ToString::to_string(label));
                let behind = own.filter(|_| !user.prose.cites.contains(step)).into_iter().flatten();
                trial.set_ups.push(with(step));
                trial.behind_set_ups.extend(behind.map(with));
            }
        }
        trial.lock = Lock::parse(&trial.lock.text()).unwrap();
        trial.first = library;
        trial
    }

    fn load(&self, text: &str) -> (Library, Evidence) {
        fs::write(self.folder.path().join(format!("items/{}.md", self.id)), text).unwrap();
        let library = proofgraph_read::load(self.folder.path(), None).unwrap().library;
        let id = library.resolve(self.id).unwrap();
        let claim = |at: usize| Claim {
            fingerprint: proofgraph_model::digest([at.to_string()]),
            ..Claim::default()
        };
        let parts =
            library[id].parts().zip(1..).map(|(part, at)| (part.0.value.clone(), claim(at)));
        let audit =
            ItemAudit { statement: Some(claim(0)), parts: parts.collect(), ..ItemAudit::default() };
        let items = [(id, ItemEvidence::Audited(Box::new(audit)))].into();
        (library, Evidence { items, ..Evidence::default() })
    }

    /// The parts that are not accepted once the item has this text.
    fn unaccepted(&self, text: &str) -> Vec<String> {
        let (library, evidence) = self.load(text);
        let (id, reviews) =
            (library.resolve(self.id).unwrap(), Reviews::new(&library, &self.lock, &evidence));
        let mut pairings = reviews.pairings(id, evidence.audit(id).unwrap());
        pairings.retain(|pairing| !matches!(pairing.review, Review::Accepted(_)));
        pairings.iter().map(|pairing| pairing.part.to_owned()).collect()
    }

    /// The body, up to its first remarks. This is found apart from the reader.
    fn reviewed(&self) -> Range<usize> {
        let start = self.text.find("\n---\n").unwrap() + 5;
        let mut remarks =
            regex!(r"(?m)^## Remarks?$").find_iter(self.text).map(|found| found.start());
        start
            ..remarks.find(|&at| !self.text[start..at].trim().is_empty()).unwrap_or(self.text.len())
    }

    fn spliced(&self, range: Range<usize>, with: &str) -> String {
        [&self.text[..range.start], with, &self.text[range.end..]].concat()
    }

    fn places(&self, pattern: &regex::Regex) -> Vec<Range<usize>> {
        let Range { start, end } = self.reviewed();
        let found = pattern.find_iter(&self.text[start..end]);
        found.map(|found| start + found.start()..start + found.end()).collect()
    }

    /// An edit that changes what a reader is shown: where it is, and what it puts there.
    fn change(&self, random: &mut impl Rng) -> Option<(Range<usize>, String)> {
        let (pattern, with) = match random.random_range(0..6) {
            0 => (regex!(r"\b[a-z]{3,}\b"), "odd".repeat(2)),
            1 => (regex!(r"\b[a-z]{3,}\b"), String::new()),
            2 => (regex!(r"[a-z] [a-z]"), "x not x".to_owned()),
            3 => (regex!(r"[=<+]|\\le\b"), r"\neq ".to_owned()),
            4 => (regex!(r"(?m)\]( ∎)?$"), ", and so $0 = 1$]".to_owned()),
            _ => (regex!(r"\n\n"), format!("\n\n{}\n\n", pick(&BLOCKS, random)?)),
        };
        Some((pick(&self.places(pattern), random)?, with))
    }

    /// The label of the fact or step in whose words some bytes lie, well away from either end.
    fn part_at(&self, range: &Range<usize>) -> Option<&str> {
        let mut parts = self.first.items()[0].parts();
        let holds = |within: Range<usize>| within.start < range.start && range.end < within.end;
        parts.find(|part| holds(part.1.span.range())).map(|part| part.0.value.as_str())
    }

    /// The text with some spaces doubled or made line breaks, where Markdown takes no notice.
    fn reflowed(&self, random: &mut impl Rng) -> String {
        let (front, body) = self.text.split_at(self.reviewed().start);
        let pattern = regex!(
            r"(?m)(?s:```.*?```)|^[#|].*|^ *\d+\. |\[\[.*?\]\]|(?<word>[\w,.]) (?<next>[a-z])"
        );
        let body = pattern.replace_all(body, |found: &Captures| match found.name("word") {
            Some(word) if random.random_ratio(1, 4) && !self.text.contains("\n> ") => {
                [word.as_str(), pick(&["\n", "  ", " \n "], random).unwrap(), &found["next"]]
                    .concat()
            }
            _ => found[0].to_owned(),
        });
        front.to_owned() + &body
    }

    /// The text with a 7 before the number of each fact and step, wherever it is cited.
    fn renumbered(&self) -> String {
        let item = &self.first.items()[0];
        let mut places: Vec<_> = item.parts().map(|part| part.0.span.range()).collect();
        let tags = item.steps.iter().flat_map(|step| &step.tags);
        places.extend(
            tags.filter(|tag| !matches!(tag.value, Tag::Word { .. })).map(|tag| tag.span.range()),
        );
        let cited = regex!(
            r"\$\$?[^$]*\$\$?|\[[A-Z]\d+(, [A-Z]\d+)*\]|([Ss]teps?|[Cc]ases?)\s\d+\.\d+((, |,? (and|or|to|through) |--?|–)\d+\.\d+)*( of \[\[)?"
        );
        let is_own =
            |place: &Range<usize>| !regex!(r"^\$|\[\[$").is_match(&self.text[place.clone()]);
        places.extend(self.places(cited).into_iter().filter(is_own));
        let mut starts = BTreeSet::new();
        for place in places {
            for label in regex!(r"[A-Z]\d+|\d+\.\d+").find_iter(&self.text[place.clone()]) {
                if item.parts().any(|part| part.0.value == label.as_str()) {
                    let letter = usize::from(label.as_str().starts_with(char::is_alphabetic));
                    starts.insert(place.start + label.start() + letter);
                }
            }
        }
        let mut text = self.text.to_owned();
        starts.into_iter().rev().for_each(|at| text.insert(at, '7'));
        text
    }
}

fn pick<T: Clone>(choices: &[T], random: &mut impl Rng) -> Option<T> {
    choices.get(random.random_range(0..choices.len().max(1))).cloned()
}

/// Makes the harmless edits, and so many harmful ones, in one of every `stride` items of a library,
/// and asserts what each costs. It gives the number of edits.
pub fn try_edits(library: &Library, stride: usize, changes: usize) -> usize {
    let seed =
        std::env::var("PROPTEST_RNG_SEED").map_or(15, |seed| seed.parse().expect("a number"));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &u64::to_le_bytes(seed).repeat(4));
    let (mut faults, mut count) = (Vec::new(), 0);
    for item in library.items().iter().step_by(stride) {
        let (id, text) = (&item.id, &library.sources[item.span.file].text);
        let trial = Trial::new(id, text);
        let harmless = [
            ("line ends", format!("\u{feff}{}", text.replace('\n', "\r\n"))),
            ("a reflow", trial.reflowed(&mut random)),
            ("new numbers", trial.renumbered()),
            ("a title", regex!(r"(?m)^title: .*").replace(text, "title: Another").into_owned()),
            ("a remark", format!("{text}\n## Remarks\n\nAn aside.\n\n## Sources\n\nA book.\n")),
        ];
        for (what, edited) in harmless {
            let cost = trial.unaccepted(&edited);
            count += 1;
            if !cost.is_empty() {
                faults.push(format!("{id}: {what} cost {cost:?}"));
            }
        }
        for (range, with) in (0..changes).filter_map(|_| trial.change(&mut random)) {
            let cost = trial.unaccepted(&trial.spliced(range.clone(), &with));
            count += 1;
            let is_right = match trial.part_at(&range).filter(|_| !with.contains('\n')) {
                Some(label) => {
                    let users = trial.set_ups.iter().filter(|it| it.1 == label).map(|it| &*it.0);
                    let mut expected = BTreeSet::from_iter(users.chain([label]));
                    expected
                        .extend(trial.mentioned.iter().any(|it| it == label).then_some(STATEMENT));
                    let is_behind = |user: &str| {
                        trial.behind_set_ups.iter().any(|it| it.0 == user && it.1 == label)
                    };
                    let cost = BTreeSet::from_iter(cost.iter().map(String::as_str));
                    expected.is_subset(&cost) && cost.difference(&expected).all(|it| is_behind(it))
                }
                None if item.parts().next().is_none() => {
                    cost.first().is_some_and(|p| p == STATEMENT)
                }
                None => !cost.is_empty(),
            };
            if !is_right {
                let before = &text[text.floor_char_boundary(range.start - 20)..range.end];
                faults.push(format!("{id}: {with:?} at the end of {before:?} cost {cost:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{} of {count} edits:\n{}", faults.len(), faults.join("\n"));
    println!("{count} edits with the seed {seed}");
    count
}
