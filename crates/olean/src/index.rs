//! What is remembered about modules between runs, so that they need not be opened.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::{Error, Fault, Module, Name};

/// What a library needs to know of a module without opening it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// The components of the name of each module that it imports.
    pub imports: Vec<Vec<String>>,
    /// A hash of each constant's name. A match is confirmed against the name itself.
    pub(crate) keys: Vec<u64>,
}

impl Listing {
    pub fn read(parts: &[PathBuf]) -> Result<Self, Error> {
        let module = Module::open(parts)?;
        let imports = module.imports()?.into_iter().map(|name| match name.texts() {
            Some(texts) => Ok(texts.into_iter().map(str::to_owned).collect()),
            None => Err(Error::in_module(parts, Fault::MissingImport(name.into()))),
        });
        let imports = imports.collect::<Result<_, _>>()?;
        Ok(Self { imports, keys: module.names()?.iter().map(Name::key).collect() })
    }
}

/// The inode, length and change time of each part. Any write alters the last, which cannot be set.
type Stamps = Vec<(u64, u64, i64, i64)>;

#[derive(Serialize, Deserialize)]
struct Entry {
    stamps: Stamps,
    listing: Listing,
    /// The hash of the parts' bytes, once it has been asked for.
    hash: Option<String>,
}

#[derive(Default)]
struct State {
    entries: HashMap<Vec<PathBuf>, Entry>,
    has_news: bool,
}

/// The listings and hashes of modules, each kept for as long as its files are not written to.
#[derive(Default)]
pub struct Index(Mutex<State>);

impl Index {
    /// What [`Self::to_bytes`] gave, or an empty index if that is damaged.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let intact = bytes.split_first_chunk().filter(|&(sum, rest)| blake3::hash(rest) == *sum);
        let entries = intact.and_then(|(_, rest)| postcard::from_bytes(rest).ok());
        Self(Mutex::new(State { entries: entries.unwrap_or_default(), has_news: false }))
    }

    /// The index without the modules that are gone, if it has learnt anything since the last call.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let mut state = self.state();
        std::mem::take(&mut state.has_news).then_some(())?;
        state.entries.retain(|parts, _| parts.iter().all(|part| part.exists()));
        let bytes = postcard::to_stdvec(&state.entries).ok()?;
        Some([blake3::hash(&bytes).as_bytes(), &bytes[..]].concat())
    }

    pub fn listing(&self, parts: &[PathBuf]) -> Result<Listing, Error> {
        let stamps = stamps(parts)?;
        if let Some(entry) = self.state().entries.get(parts).filter(|entry| entry.stamps == stamps)
        {
            return Ok(entry.listing.clone());
        }
        let listing = Listing::read(parts)?;
        let mut state = self.state();
        state.has_news = true;
        state
            .entries
            .insert(parts.to_vec(), Entry { stamps, listing: listing.clone(), hash: None });
        Ok(listing)
    }

    /// The hash of the contents of a module as they were when it was last listed.
    pub fn hash(&self, parts: &[PathBuf]) -> Result<String, Error> {
        if let Some(known) = self.state().entries.get(parts).and_then(|entry| entry.hash.clone()) {
            return Ok(known);
        }
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            let read =
                std::fs::File::open(part).and_then(|file| hasher.update_reader(file).map(drop));
            read.map_err(|error| Error::in_module(parts, error.into()))?;
            hasher.update(&hasher.count().to_le_bytes());
        }
        self.require_unchanged(parts)?;
        let (hash, mut state) = (hasher.finalize().to_string(), self.state());
        state.has_news = true;
        state.entries.entry(parts.to_vec()).and_modify(|entry| entry.hash = Some(hash.clone()));
        Ok(hash)
    }

    /// Fails if the module has been written to since it was last listed.
    pub fn require_unchanged(&self, parts: &[PathBuf]) -> Result<(), Error> {
        let stamps = stamps(parts)?;
        let is_same = self.state().entries.get(parts).is_some_and(|entry| entry.stamps == stamps);
        if is_same { Ok(()) } else { Err(Error::in_module(parts, Fault::Changed)) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamps(parts: &[PathBuf]) -> Result<Stamps, Error> {
    let stamp = |part: &PathBuf| {
        let file = part.metadata().map_err(|error| Error::in_module(parts, error.into()))?;
        Ok((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
    };
    parts.iter().map(stamp).collect()
}
