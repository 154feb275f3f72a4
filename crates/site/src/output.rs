//! Writing the site into a folder that may hold other things.
//!
//! A manifest in the folder lists the hash of each file that was written. Only a file that still
//! has a listed hash is ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use proofgraph_model::{Error, Result, WithPath, files};
use rayon::prelude::*;

use crate::Site;

const MANIFEST: &str = ".proofgraph-site";
/// How many files are held in memory before they are written.
const AT_ONCE: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub files: usize,
    /// Those that were new or different.
    pub changed: usize,
    /// Those of an earlier run that the site no longer has.
    pub removed: usize,
}

/// A path and a hash.
type Entry = (String, String);

impl Site<'_> {
    /// Refuses, before it writes anything, if somebody else's file is in the way.
    pub fn write(&self, out: &Path) -> Result<Written> {
        let manifest = out.join(MANIFEST);
        let old = parse(&files::read_optional(&manifest)?.unwrap_or_default());
        let sources = self.sources();
        let found: Vec<_> = sources.par_iter().map(|(path, _)| on_disk(out, path)).collect();
        let mut planned = Vec::new();
        for ((path, source), found) in sources.iter().zip(found) {
            let found = found?;
            let is_ours =
                |it: &Entry| old.contains(it) || it.1 == hash(&self.render(path, source).bytes);
            if !found.as_ref().is_none_or(is_ours) {
                return Err(in_the_way(out, path));
            }
            planned.push((path, source, found));
        }
        let (mut new, mut changed) = (Vec::new(), 0);
        for batch in planned.chunks(AT_ONCE) {
            let made = batch.par_iter().map(|(path, source, found)| {
                let file = self.render(path, source);
                let entry = (file.path.clone(), hash(&file.bytes));
                ((found.as_ref() != Some(&entry)).then_some(file), entry)
            });
            let (files, entries): (Vec<_>, Vec<_>) = made.unzip();
            let files: Vec<_> = files.into_iter().flatten().collect();
            new.extend(entries);
            changed += files.len();
            // Listing both versions first lets the next run finish if this one is killed.
            files::write(&manifest, print(old.iter().chain(&new)))?;
            files
                .par_iter()
                .try_for_each(|f| files::write_unsynced(&out.join(&f.path), &f.bytes))?;
        }
        let kept: BTreeSet<_> = new.iter().map(|entry| &entry.0).collect();
        let mut removed = 0;
        for entry in old.iter().filter(|entry| !kept.contains(&entry.0)) {
            if on_disk(out, &entry.0).is_ok_and(|found| found.as_ref() == Some(entry)) {
                let path = out.join(&entry.0);
                fs::remove_file(&path).with_path("remove", &path)?;
                removed += 1;
            }
        }
        files::write(&manifest, print(new.iter()))?;
        Ok(Written { files: sources.len(), changed, removed })
    }
}

fn in_the_way(out: &Path, path: &str) -> Error {
    let path = out.join(path);
    Error::new(format!("{} is in the way: it is not as `site` wrote it", path.display()))
        .help("move that file, or give --out another folder; nothing was written")
}

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

fn on_disk(out: &Path, path: &str) -> Result<Option<Entry>> {
    let whole = out.join(path);
    if whole.ancestors().take_while(|part| *part != out).any(Path::is_symlink) {
        return Err(in_the_way(out, path));
    }
    match fs::read(&whole) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(Some((path.to_owned(), hash(&bytes.with_path("read", &whole)?)))),
    }
}

/// A line that could name a file outside the folder is ignored.
fn parse(manifest: &str) -> BTreeSet<Entry> {
    let inside = |path| Path::new(path).components().all(|c| matches!(c, Component::Normal(_)));
    let lines = manifest.lines().filter_map(|line| line.split_once(' '));
    lines.filter(|line| inside(line.1)).map(|(hash, path)| (path.into(), hash.into())).collect()
}

fn print<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let sorted: BTreeSet<_> = entries.collect();
    sorted.into_iter().map(|(path, hash)| format!("{hash} {path}\n")).collect()
}
