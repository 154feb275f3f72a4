//! The reader of compiled modules, on sound files and on damaged ones.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proofgraph_kernel::{BigUint, Environment, Limits, Node, check};
use proofgraph_olean::{Fault, Index, Library, Listing, Member, Module, Name, Origin, parts_of};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tempfile::TempDir;

use crate::support::{compile, members, open, seed};

const SAMPLE: &str = r#"prelude
import Init.Core
def big : Nat := nat_lit 0x0123456789abcdef0123456789abcdef1
def «odd name».{u} (α : Sort u) (p : PProd α Nat) : String := let _ := p.2; "é"
theorem same : big = big := rfl
opaque hidden : Nat := 3
axiom given : False
set_option genSizeOf false in
inductive Tree | node (children : List Tree)
"#;

/// The bytes of the sample module, and the modules that it imports.
static COMPILED: LazyLock<(Vec<u8>, Vec<Member>)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    compile(folder.path(), "Sample", SAMPLE);
    let mut imports = members(&[folder.path().to_owned()], "Sample");
    (std::fs::read(&imports.pop().unwrap().parts[0]).unwrap(), imports)
});

/// The sample module with other bytes, which is the library's last.
fn with_bytes(folder: &TempDir, bytes: &[u8]) -> Result<(Library, usize), Fault> {
    let parts = vec![folder.path().join("Sample.olean")];
    std::fs::write(&parts[0], bytes).unwrap();
    let listing = Listing::read(&parts).map_err(|error| error.fault)?;
    let mut members = COMPILED.1.clone();
    members.push(Member { name: Name::parse("Sample"), parts, listing, origin: Origin::Project });
    Ok((Library::new(members).map_err(|error| error.fault)?, COMPILED.1.len()))
}

fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bytes[at..at + 8].try_into().unwrap())
}

fn set_word(bytes: &mut [u8], at: usize, word: u64) {
    bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
}

/// Where the objects with this tag, number of fields and size begin.
fn objects(bytes: &[u8], tag: u8, fields: u8, size: u8) -> Vec<usize> {
    let header = [0, 0, 0, 0, size, 0, fields, tag];
    let found: Vec<_> =
        (96..bytes.len() - 8).step_by(8).filter(|&at| bytes[at..at + 8] == header).collect();
    assert!(!found.is_empty());
    found
}

fn big_number(bytes: &[u8]) -> Option<BigUint> {
    let folder = tempfile::tempdir().unwrap();
    let (library, sample) = with_bytes(&folder, bytes).unwrap();
    let value = library.value(library.resolve(sample, &Name::parse("big")).unwrap())?;
    let Node::Nat(number) = value.node(value.root())? else { panic!("it is a literal") };
    Some(BigUint::clone(number))
}

#[test]
fn a_module_lists_its_imports_and_names() {
    let folder = tempfile::tempdir().unwrap();
    let source = "module\nprelude\npublic import Init.Core\nprivate def «a b» := 1\npublic theorem t : True := ⟨⟩";
    compile(folder.path(), "Parts", source);
    let parts = parts_of(&folder.path().join("Parts.olean"));
    let module = Module::open(&parts).unwrap();
    assert_eq!(module.imports().unwrap(), [Name::parse("Init.Core")]);
    let mut names: Vec<_> = module.names().unwrap().iter().map(Name::to_string).collect();
    names.sort();
    assert_eq!(names, ["_private.Parts.0.«a b»", "t"]);
    // Without the private part, the theorem would look like an axiom.
    assert_eq!(Module::open(&parts[..1]).err().unwrap().fault, Fault::MissingPart);
}

#[test]
fn a_name_means_what_its_module_imports() {
    let folder = tempfile::tempdir().unwrap();
    let folders = [folder.path().to_owned()];
    let module = |name, imports: &[&str], text: &str| {
        let imports: String = imports.iter().map(|name| format!("import {name}\n")).collect();
        compile(folder.path(), name, &format!("prelude\nimport Init.Core\n{imports}{text}"));
    };
    module("A", &[], "def x := 1\ntheorem a : x = 1 := rfl");
    module("B", &[], "def y := 2");
    module("Both", &["A", "B"], "theorem both : x = 1 := a");
    // Lean would now refuse to import both.
    module("B", &[], "def x := 2\ntheorem b : x = 2 := rfl");
    let (library, both) = open(&folders, "Both");
    let find = |name| library.resolve(both, &Name::parse(name));
    let verdict = |name| check(&library, find(name).unwrap(), Limits::default()).verdict;
    assert_eq!((verdict("a"), verdict("b")), (Ok(()), Ok(())));
    assert!(verdict("both").is_err());
    let ambiguous = Fault::AmbiguousConstant(Name::parse("x").into());
    assert_eq!(library.problem(find("both").unwrap()).unwrap().fault, ambiguous);
}

#[test]
fn an_index_keeps_what_it_knows_until_the_file_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let parts = [folder.path().join("Sample.olean")];
    std::fs::write(&parts[0], &COMPILED.0).unwrap();
    let first = Index::default();
    let (listing, hash) = (first.listing(&parts).unwrap(), first.hash(&parts).unwrap());
    let mut stored = first.to_bytes().unwrap();

    let second = Index::from_bytes(&stored);
    assert_eq!(
        (second.listing(&parts), second.hash(&parts)),
        (Ok(listing.clone()), Ok(hash.clone()))
    );
    assert_eq!(second.to_bytes(), None, "nothing had to be read");

    *stored.last_mut().unwrap() ^= 1;
    let damaged = Index::from_bytes(&stored);
    assert_eq!((damaged.listing(&parts), damaged.hash(&parts)), (Ok(listing), Ok(hash.clone())));

    std::fs::write(&parts[0], [&COMPILED.0[..], &[0; 8]].concat()).unwrap();
    assert_eq!(second.require_unchanged(&parts).unwrap_err().fault, Fault::Changed);
    second.listing(&parts).unwrap();
    assert_ne!(second.hash(&parts).unwrap(), hash);
}

#[test]
fn names_are_read_as_they_are_written() {
    for text in ["Nat.add", "_private.A.0.b", "«a.b».«1».α₁'", "Items.«lem-x»"] {
        assert_eq!(Name::parse(text).to_string(), text);
    }
    assert_eq!(Name::parse("«a.b».c"), Name::from_texts(["a.b", "c"]));
    assert_eq!(Name::from_texts(["..", "A"]).module_path(), None);
}

#[test]
fn unknown_layouts_and_other_files_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = COMPILED.0.clone();
    bytes[5] = 3;
    assert_eq!(
        with_bytes(&folder, &bytes).err(),
        Some(Fault::UnknownLayout { version: 3, flags: bytes[6] })
    );
    for other in [&b""[..], b"olean\x02\x01", SAMPLE.as_bytes()] {
        assert_eq!(with_bytes(&folder, other).err(), Some(Fault::NotAModule));
    }
    let missing = Module::open(&[PathBuf::from("Missing.olean")]).err().unwrap();
    assert_eq!(missing.path, Path::new("Missing.olean"));
}

#[test]
fn the_first_layout_is_read() {
    // Its header is 32 bytes shorter, so the same addresses need a base that much higher.
    let bytes = &COMPILED.0;
    let base = word(bytes, 80) + 32;
    let older = [&b"olean\x01"[..], &[b'0'; 42], &base.to_le_bytes(), &bytes[88..]].concat();
    assert_eq!(big_number(&older), big_number(bytes));
}

#[test]
fn big_numbers_are_read_in_both_representations() {
    let mut bytes = COMPILED.0.clone();
    let expected = BigUint::parse_bytes(b"0123456789abcdef0123456789abcdef1", 16).unwrap();
    assert_eq!(big_number(&bytes), Some(expected));

    // Two limbs of GMP's leave room for two portable digits.
    let [at] = objects(&bytes, 250, 0, 40)[..] else { panic!("there is one big number") };
    let digits = word(&bytes, 80) + at as u64 + 32;
    bytes[6] = 0;
    for (position, value) in [0, 2, digits, u64::MAX].into_iter().enumerate() {
        set_word(&mut bytes, at + 8 + 8 * position, value);
    }
    assert_eq!(big_number(&bytes), Some(u64::MAX.into()));
    bytes[at + 8] = 1;
    assert_eq!(big_number(&bytes), None, "a negative number is refused");
}

#[test]
fn cached_fields_are_ignored_and_cycles_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let verdicts = |bytes: &[u8]| {
        let (library, sample) = with_bytes(&folder, bytes).unwrap();
        let verdict = |id| (check(&library, id, Limits::default()).verdict, library.problem(id));
        library.constants(sample).map(verdict).collect::<Vec<_>>()
    };
    let mut bytes = COMPILED.0.clone();
    let (sound, applications) = (verdicts(&bytes), objects(&bytes, 5, 2, 32));
    assert!(sound.iter().filter(|(verdict, _)| verdict.is_ok()).count() > 10);
    for at in applications.iter().chain(&objects(&bytes, 1, 2, 32)) {
        set_word(&mut bytes, at + 24, 0);
    }
    assert_eq!(verdicts(&bytes), sound);

    for &at in &applications {
        set_word(&mut bytes, at + 8, word(&COMPILED.0, 80) + at as u64);
    }
    let faults: Vec<_> = verdicts(&bytes).into_iter().filter_map(|(_, problem)| problem).collect();
    let is_cycle = |fault: &Fault| matches!(fault, Fault::Damaged { expected, .. } if expected.contains("earlier"));
    assert!(!faults.is_empty() && faults.iter().all(|error| is_cycle(&error.fault)), "{faults:?}");
}

/// Damages the sample in a few places, and reads and checks all of it. Neither may panic or hang.
fn fuzz(rounds: u32) {
    let folder = tempfile::tempdir().unwrap();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed().to_le_bytes().repeat(4));
    // The constants come first in the file, and end with the array of them.
    let (sound, base) = (&COMPILED.0, word(&COMPILED.0, 80));
    let root = (word(sound, 88) - base) as usize;
    let words = (word(sound, root + 32) - base).max(word(sound, root + 24) - base) as usize / 8;
    let (mut refused, mut rejected) = (0, 0);
    for _ in 0..rounds {
        let mut bytes = sound.clone();
        for _ in 0..random.random_range(1..8) {
            let (at, other) =
                (8 * random.random_range(0..words), 8 * random.random_range(0..words));
            let nearby = at.saturating_sub(8 * random.random_range(1..40));
            let new = match random.random_range(0..6) {
                0 => word(&bytes, at) ^ 1 << random.random_range(0..64),
                1 => [0, 1, 3, u64::MAX, u32::MAX.into(), 1 << 63][random.random_range(0..6)],
                2 => base + other as u64,
                3 => word(&bytes, other),
                _ => word(&bytes, nearby),
            };
            set_word(&mut bytes, at, new);
        }
        if random.random_range(0..50) == 0 {
            bytes.truncate(random.random_range(0..bytes.len()));
        }
        let Ok((library, sample)) = with_bytes(&folder, &bytes) else {
            refused += 1;
            continue;
        };
        let limits = Limits { steps: 1 << 20, ..Limits::default() };
        for id in library.constants(sample) {
            let verdict = check(&library, id, limits).verdict;
            assert!(
                verdict.is_err() || library.problem(id).is_none(),
                "what is unreadable is accepted"
            );
            rejected += u32::from(verdict.is_err());
        }
    }
    assert!(
        refused > rounds / 100 && refused < rounds / 2 && rejected > rounds,
        "{refused}, {rejected}"
    );
}

#[test]
fn damage_never_causes_a_panic() {
    fuzz(500);
}

#[test]
#[ignore = "takes minutes"]
fn much_damage_never_causes_a_panic() {
    fuzz(30_000);
}
