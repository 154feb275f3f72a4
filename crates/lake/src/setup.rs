//! Setting up a Lake project, and renewing its copy of the tactics.
//!
//! A file of the tactics is replaced only if proofgraph wrote it as it now is. A record of
//! checksums beside the tactics tells that, whichever release wrote them.

use std::fs;
use std::path::Path;

use proofgraph_model::{Result, WithPath, digest, files};
use proofgraph_skeleton::{Change, Synced};
use proofgraph_toolchain::{LAKEFILE, default_version, tactics, toolchain_file};

use crate::lakefile::has_lakefile;
use crate::manifest::{MANIFEST, NO_PACKAGES};

const RECORD: &str = "Proofgraph/checksums.txt";
const HEADING: &str = "# `proofgraph sync` renews a file only if it has its checksum here.\n";
/// The record of release 0.1.0, which wrote none.
const FIRST_RECORD: &str = include_str!("first-checksums.txt");

/// A file's line in the record. Line ends and a byte order mark are no edit.
fn record_line(name: &Path, bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    format!("{} {}", digest([text.trim_start_matches('\u{feff}')]), name.display())
}

/// Writes the tactics and, where there is no Lake project, the files that make one.
pub fn set_up(root: &Path, project: &Path) -> Result<Synced> {
    let mut synced = Synced::default();
    let mut write = |name: &Path, bytes: &[u8]| {
        let path = project.join(name);
        let is_new = !path.exists();
        if files::write_within(root, &path, bytes)? {
            synced.changes.push(Change { path, is_new, notices: Vec::new() });
        }
        Result::Ok(())
    };
    let record_file = project.join(RECORD);
    let old_record = record_file.is_file().then(|| fs::read(&record_file).ok()).flatten();
    let old_record = old_record.unwrap_or_default();
    let old_record = String::from_utf8_lossy(&old_record).replace("\r\n", "\n");
    let (mut record, mut kept) = (HEADING.to_owned(), Vec::new());
    for (name, bytes) in tactics() {
        let (path, mut line) = (project.join(name), record_line(name, bytes));
        let old = path.is_file().then(|| fs::read(&path).with_path("read", &path)).transpose()?;
        let mut known = old_record.lines().chain(FIRST_RECORD.lines()).map(str::trim);
        match old.map(|old| record_line(name, &old)) {
            Some(old) if old == line => {}
            Some(old) if !known.any(|known| known == old) => {
                // The old checksum stays, so that the file is renewed if the edit is undone.
                let ending = format!(" {}", name.display());
                let written = old_record.lines().find(|line| line.ends_with(&ending));
                line = written.map_or(line, str::to_owned);
                kept.push(path);
            }
            _ => write(name, bytes)?,
        }
        record += &format!("{line}\n");
    }
    // Written through a link, the record could take the place of any file of the library.
    if record != old_record && !record_file.is_symlink() {
        write(RECORD.as_ref(), record.as_bytes())?;
    }
    if !has_lakefile(project) {
        let toolchain = toolchain_file(&default_version()?);
        let new = [
            ("lean-toolchain", toolchain.as_str()),
            (".gitignore", "/.lake\n"),
            (MANIFEST, NO_PACKAGES),
            ("lakefile.toml", LAKEFILE),
        ];
        for (name, text) in new.into_iter().filter(|(name, _)| !project.join(name).exists()) {
            write(name.as_ref(), text.as_bytes())?;
        }
    }
    Ok(Synced { kept, ..synced })
}
