//! Seeded mutations of real declarations, each judged by Lean's kernel and by ours.

use std::collections::BTreeMap;
use std::path::PathBuf;

use proofgraph_kernel::{Limits, check, declaration_of};
use rayon::prelude::*;

use crate::support::{FORGE, lean, open};

/// How many mutants there were of each mutation, verdict of Lean's and verdict of ours.
type Tally = BTreeMap<(String, String, &'static str), usize>;

/// Adds to the tally, and describes each mutant on which the kernels disagree.
fn compare(
    seed: u32,
    count: u32,
    modules: &str,
    others: &[PathBuf],
    tally: &mut Tally,
) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let program = [FORGE, include_str!("Mutate.lean")].concat();
    std::fs::write(folder.path().join("Mutate.lean"), program).unwrap();
    let arguments = format!("--run Mutate.lean {seed} {count} {modules}");
    let printed = lean(folder.path(), others, &Vec::from_iter(arguments.split(' ')));
    let (library, forged) = open(&[others, &[folder.path().to_owned()]].concat(), "Forged");

    let mut mutants = vec![Vec::new(); count as usize];
    for id in library.constants(forged).filter(|&id| declaration_of(&library, id) == id) {
        let name = library.name(id).unwrap().to_string();
        mutants[name[1..name.find('.').unwrap()].parse::<usize>().unwrap()].push(id);
    }
    let limits = Limits { steps: 1 << 26, ..Limits::default() };
    let judge = |ids: &Vec<_>| ids.iter().try_for_each(|&id| check(&library, id, limits).verdict);
    let verdicts: Vec<_> = mutants.par_iter().map(judge).collect();

    assert_eq!(printed.lines().count(), verdicts.len(), "{printed}");
    assert!(mutants.iter().all(|ids| !ids.is_empty()));
    let undecided = printed.lines().filter(|line| line.starts_with("undecided")).count();
    assert!(undecided * 100 < verdicts.len(), "Lean gave up on {undecided} mutants");
    let mut differences = Vec::new();
    for (number, (line, verdict)) in printed.lines().zip(verdicts).enumerate() {
        let [theirs, mutation, _] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let ours = match verdict {
            Ok(()) => "accepted",
            Err(error) if error.is_limit() => "undecided",
            Err(_) => "rejected",
        };
        *tally.entry((mutation.to_owned(), theirs.to_owned(), ours)).or_default() += 1;
        let is_explained = matches!(
            (theirs, ours),
            ("equivalent" | "respelt" | "undecided", _)
                | ("twins", "rejected")
                | ("rejected", "undecided")
        );
        if theirs != ours && !is_explained {
            differences
                .push(format!("seed {seed}, mutant {number}: Lean {line}; ours {verdict:?}"));
        }
    }
    differences
}

#[test]
fn the_kernels_agree_on_mutants() {
    let mut tally = Tally::new();
    let differences = compare(1, 2000, "Init.Data.List.Lemmas", &[], &mut tally);
    assert_eq!(differences, [""; 0]);
    for verdict in ["accepted", "rejected"] {
        let counts = tally.iter().filter(|((_, theirs, _), _)| theirs == verdict);
        assert!(counts.map(|(_, count)| count).sum::<usize>() > 200, "{tally:?}");
    }
}

/// `MUTATE` names the modules, `LEAN_PATH` any folders beyond the toolchain's, and `SEEDS` a range
/// such as `1..11`. Each seed gives 10,000 mutants.
#[test]
#[ignore = "takes minutes"]
fn the_kernels_agree_on_many_mutants() {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let others =
        Vec::from_iter(std::env::var_os("LEAN_PATH").iter().flat_map(std::env::split_paths));
    let seeds = setting("SEEDS", "1..11");
    let (first, end) = seeds.split_once("..").expect("SEEDS is a range");
    let (mut tally, mut differences) = (Tally::new(), Vec::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        differences.extend(compare(seed, 10_000, &setting("MUTATE", "Lean"), &others, &mut tally));
    }
    for ((mutation, theirs, ours), count) in tally {
        println!("{mutation:22} Lean: {theirs:12} ours: {ours:12} {count:6}");
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
