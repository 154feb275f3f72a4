//! Seeded random declarations, each judged by Lean's kernel and by ours. Any that one accepts and
//! the other does not is a failure, unless Lean gives up on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use proofgraph_kernel::{Limits, check, declaration_of};
use rayon::prelude::*;

use crate::support::{FORGE, lean, open, seed};

const MUTATE: &str = include_str!("Mutate.lean");
const LEVELS: &str = include_str!("Levels.lean");

#[derive(Default)]
struct Tally {
    /// How many cases there were of each kind, verdict of Lean's and verdict of ours.
    counts: BTreeMap<(String, String, &'static str), usize>,
    differences: Vec<String>,
}

impl Tally {
    /// Runs `program` with `SEED COUNT MODULE…` in `folder`, unless its cases are there already.
    fn compare(&mut self, program: &str, arguments: &str, folder: &Path, others: &[PathBuf]) {
        let printed = std::fs::read_to_string(folder.join("verdicts")).unwrap_or_else(|_| {
            let program = [FORGE, include_str!("Judge.lean"), program].concat();
            std::fs::write(folder.join("Main.lean"), program).unwrap();
            let arguments = ["--run", "Main.lean"].into_iter().chain(arguments.split(' '));
            let printed = lean(folder, others, &Vec::from_iter(arguments));
            std::fs::write(folder.join("verdicts"), &printed).unwrap();
            printed
        });
        let (library, forged) = open(&[others, &[folder.to_owned()]].concat(), "Forged");

        let mut cases = vec![Vec::new(); printed.lines().count()];
        for id in library.constants(forged).filter(|&id| declaration_of(&library, id) == id) {
            let name = library.name(id).unwrap().to_string();
            cases[name[1..name.find('.').unwrap()].parse::<usize>().unwrap()].push(id);
        }
        assert!(cases.iter().all(|ids| !ids.is_empty()));
        let limits = Limits { steps: 1 << 26, ..Limits::default() };
        let judge =
            |ids: &Vec<_>| ids.iter().try_for_each(|&id| check(&library, id, limits).verdict);
        let verdicts: Vec<_> = cases.par_iter().map(judge).collect();

        for (number, (line, verdict)) in printed.lines().zip(verdicts).enumerate() {
            let [theirs, kind, _] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let ours = match verdict {
                Ok(()) => "accepted",
                Err(error) if error.is_limit() => "undecided",
                Err(_) => "rejected",
            };
            *self.counts.entry((kind.to_owned(), theirs.to_owned(), ours)).or_default() += 1;
            if theirs != "undecided" && (theirs == "accepted") != verdict.is_ok() {
                let difference = format!("{arguments}: m{number}: Lean {line}; ours {verdict:?}");
                self.differences.push(difference);
            }
        }
    }

    fn assert_agreement(&self) {
        for ((kind, theirs, ours), count) in &self.counts {
            println!("{kind:22} Lean: {theirs:12} ours: {ours:12} {count:6}");
        }
        assert!(self.differences.is_empty(), "{}", self.differences.join("\n"));
        let count = |verdict| -> usize {
            let counts = self.counts.iter().filter(|((_, theirs, _), _)| theirs == verdict);
            counts.map(|(_, count)| count).sum()
        };
        let all: usize = self.counts.values().sum();
        assert!(count("accepted") > all / 10 && count("rejected") > all / 10);
        assert!(count("undecided") < all / 100);
    }
}

fn assert_agreement(program: &str, arguments: &str) {
    let mut tally = Tally::default();
    let arguments = format!("{} {arguments}", seed());
    tally.compare(program, &arguments, tempfile::tempdir().unwrap().path(), &[]);
    tally.assert_agreement();
}

#[test]
fn the_kernels_agree_on_mutants() {
    assert_agreement(MUTATE, "2000 Init.Data.List.Lemmas");
}

#[test]
fn the_kernels_agree_on_levels() {
    assert_agreement(LEVELS, "3000 Init.Prelude");
}

/// Judges 10,000 cases. `MUTATE` names the modules to mutate, or else is `levels`. `LEAN_PATH` has
/// any folders beyond the toolchain's. If `KEEP` names a folder, the cases and Lean's verdicts are
/// kept there for another run.
#[test]
#[ignore = "takes minutes"]
fn the_kernels_agree_on_many_mutants() {
    let others =
        Vec::from_iter(std::env::var_os("LEAN_PATH").iter().flat_map(std::env::split_paths));
    let (seed, subject) = (seed(), std::env::var("MUTATE").unwrap_or("Lean".to_owned()));
    let (program, modules) =
        if subject == "levels" { (LEVELS, "Init.Prelude") } else { (MUTATE, &subject[..]) };
    let mut tally = Tally::default();
    let scratch = tempfile::tempdir().unwrap();
    let kept = std::env::var_os("KEEP").map_or(scratch.path().to_owned(), PathBuf::from);
    let folder = kept.join(format!("{subject}-{seed}"));
    std::fs::create_dir_all(&folder).unwrap();
    tally.compare(program, &format!("{seed} 10000 {modules}"), &folder, &others);
    tally.assert_agreement();
}
