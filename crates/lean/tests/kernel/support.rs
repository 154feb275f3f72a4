//! Running Lean in a scratch folder, and opening what it wrote.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use proofgraph_olean::{Library, Listing, Member, Name, SearchPath};
use proofgraph_store::Quiet;
use proofgraph_toolchain::Toolchain;

pub static TOOLCHAIN: LazyLock<Toolchain> =
    LazyLock::new(|| Toolchain::find(Path::new("/nonexistent"), &Quiet).expect("tests need Lean"));

/// Helpers for Lean programs that write a module `Forged`.
pub const FORGE: &str = include_str!("Forge.lean");

/// The seed of the random tests, from the variable that `proptest!` reads too.
pub fn seed() -> u64 {
    std::env::var("PROPTEST_RNG_SEED").map_or(1, |seed| seed.parse().expect("a number"))
}

/// Runs `lean` in `folder`, where it also finds modules, and gives what it printed.
pub fn lean(folder: &Path, others: &[PathBuf], arguments: &[&str]) -> String {
    let path = std::env::join_paths(others.iter().map(PathBuf::as_path).chain([folder])).unwrap();
    let mut command = TOOLCHAIN.command(&TOOLCHAIN.program("lean"), folder);
    let output = command.env("LEAN_PATH", path).args(arguments).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {complaints}{printed}", output.status);
    printed
}

pub fn compile(folder: &Path, module: &str, source: &str) {
    let (file, olean) = (format!("{module}.lean"), format!("{module}.olean"));
    std::fs::write(folder.join(&file), source).unwrap();
    lean(folder, &[], &[&file, "-o", &olean]);
}

/// A module and all that it imports, with the module last.
pub fn members(folders: &[PathBuf], module: &str) -> Vec<Member> {
    let search = SearchPath { toolchain: &TOOLCHAIN.library(), others: folders };
    search.members(&[Name::parse(module)], &|_, parts| Listing::read(parts)).unwrap()
}

/// The same as a library, and the module's place in it.
pub fn open(folders: &[PathBuf], module: &str) -> (Library, usize) {
    let library = Library::new(members(folders, module)).unwrap();
    let last = library.members().len() - 1;
    (library, last)
}
