//! Reads any bytes as a compiled module, and checks all that it declares. Neither may panic, hang
//! or accept what cannot be read. `seeds/Olean.lean` writes inputs to start from.

#![no_main]

use std::path::{Path, PathBuf};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use proofgraph_kernel::{Limits, check};
use proofgraph_olean::{Library, Listing, Member, Name, Origin};

const LIMITS: Limits = Limits { steps: 1 << 14, bytes: 1 << 26, depth: 1 << 10 };

fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let parts = write_parts(folder.path(), bytes);
    // As the toolchain's `Init`, the module can declare the kernel's primitives.
    let library = Listing::read(&parts).and_then(|listing| {
        let name = Name::parse("Init");
        Library::new(vec![Member { name, parts, listing, origin: Origin::Toolchain }])
    });
    let library = match library {
        Ok(library) => library,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    for id in library.constants(0) {
        let name = library.name(id).expect("a listed name can be read");
        let is_accepted = check(&library, id, LIMITS).verdict.is_ok();
        // Fingerprints read the same terms with the names in them.
        let _ = library.written(id, true);
        if let Some(problem) = library.problem(id).map(|problem| problem.to_string()) {
            assert!(!is_accepted, "{name} is accepted, though {problem}");
        }
    }
});

// A module is made of words, and pointers break if bytes are inserted. So most mutations copy one
// word over another, or change a few bytes in place.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let (words, choice) = (size / 8, seed as usize / 8);
    if words < 2 || seed.is_multiple_of(8) {
        return fuzzer_mutate(bytes, size, most);
    }
    let (to, distance) = (choice % words, choice / words);
    if seed.is_multiple_of(2) {
        fuzzer_mutate(&mut bytes[8 * to..][..8], 8, 8);
    } else {
        let from = if seed % 4 == 1 { distance % words } else { to.saturating_sub(distance % 64) };
        bytes.copy_within(8 * from..8 * from + 8, 8 * to);
    }
    size.min(most)
});

/// The input is a module's parts, one after the other. Each begins with Lean's magic word.
fn write_parts(folder: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let further = (8..bytes.len()).step_by(8).filter(|&at| bytes[at..].starts_with(b"olean"));
    let bounds = Vec::from_iter([0].into_iter().chain(further.take(2)).chain([bytes.len()]));
    let write = |range: &[usize]| {
        let path = folder.join(range[0].to_string());
        std::fs::write(&path, &bytes[range[0]..range[1]]).unwrap();
        path
    };
    bounds.windows(2).map(write).collect()
}
