//! The bytes of a module's parts, read a page at a time, and the pointers between them.
//!
//! A part begins with a header, which ends with the address at which Lean would map it. The next
//! word points to its root object. A later part may point into an earlier one.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use crate::error::{Fault, Result};

const PAGE: u64 = 1 << 13;
const LARGEST_PART: u64 = 1 << 34;

/// How big numbers are stored, which depends on how Lean was built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bignums {
    Gmp,
    Portable,
}

/// A place in one part. Lean writes an object after all that it points to, so requiring every
/// pointer to lead to an earlier place rules out cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(u64);

impl Place {
    fn new(part: usize, offset: u64) -> Self {
        Self((part as u64) << 48 | offset)
    }

    fn part(self) -> usize {
        (self.0 >> 48) as usize
    }

    fn offset(self) -> u64 {
        self.0 & ((1 << 48) - 1)
    }

    /// A place further on. One that is too far is out of the bounds of its part.
    pub fn plus(self, bytes: u64) -> Self {
        Self::new(self.part(), self.offset().saturating_add(bytes).min(LARGEST_PART))
    }
}

struct Part {
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
    pages: Box<[OnceLock<Box<[u8]>>]>,
    base: u64,
    /// The offset of the pointer to the root. Objects come after it.
    root: u64,
}

pub(crate) struct Image {
    parts: Vec<Part>,
    pub bignums: Bignums,
}

impl Part {
    fn open(path: &Path) -> Result<Self> {
        let metadata = std::fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(Fault::NotAModule);
        }
        if metadata.len() >= LARGEST_PART {
            return Err(Fault::TooLarge("a part"));
        }
        Ok(Self {
            path: path.to_owned(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
            pages: (0..metadata.len().div_ceil(PAGE)).map(|_| OnceLock::new()).collect(),
            base: 0,
            root: 0,
        })
    }

    /// The bytes from `offset` to the end of its page, which are none past the end of the part.
    #[inline]
    fn bytes_from(&self, offset: u64) -> Result<&[u8]> {
        let Some(slot) = self.pages.get((offset / PAGE) as usize) else { return Ok(&[]) };
        let page = match slot.get() {
            Some(page) => page,
            None => self.load(slot, offset - offset % PAGE)?,
        };
        Ok(page.get((offset % PAGE) as usize..).unwrap_or_default())
    }

    /// The file is opened anew each time, since there may be more modules than file handles.
    #[cold]
    fn load<'a>(&self, slot: &'a OnceLock<Box<[u8]>>, start: u64) -> Result<&'a [u8]> {
        let mut file = File::open(&self.path)?;
        let mut page = vec![0; PAGE.min(self.length - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        let read = file.read_exact(&mut page);
        let metadata = file.metadata()?;
        if (metadata.len(), metadata.modified().ok()) != (self.length, self.modified) {
            return Err(Fault::Changed);
        }
        read?;
        Ok(slot.get_or_init(|| page.into()))
    }

    fn read_header(&mut self) -> Result<Bignums> {
        let header = self.bytes_from(0)?;
        let [b'o', b'l', b'e', b'a', b'n', version, flags, ..] = *header else {
            return Err(Fault::NotAModule);
        };
        // The first layout has no flags: the hash of Lean's commit begins there.
        let (length, bignums) = match (version, flags) {
            (1, _) => (56, Bignums::Gmp),
            (2, 0) => (88, Bignums::Portable),
            (2, 1) => (88, Bignums::Gmp),
            _ => return Err(Fault::UnknownLayout { version, flags }),
        };
        let base =
            header.get(length - 8..).and_then(<[u8]>::first_chunk).ok_or(Fault::NotAModule)?;
        (self.base, self.root) = (u64::from_le_bytes(*base), length as u64);
        Ok(bignums)
    }
}

impl Image {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        if !matches!(paths.len(), 1 | 3) {
            return Err(Fault::MissingPart);
        }
        let mut image = Self { parts: Vec::new(), bignums: Bignums::Gmp };
        for path in paths {
            let mut part = Part::open(path)?;
            let bignums = part.read_header()?;
            let overlaps = |other: &Part| {
                part.base < other.base.saturating_add(other.length)
                    && other.base < part.base.saturating_add(part.length)
            };
            if image.parts.iter().any(|other| overlaps(other) || bignums != image.bignums) {
                let place = Place::new(image.parts.len(), 0);
                return Err(image.damaged(place, "the header of a further part"));
            }
            image.bignums = bignums;
            image.parts.push(part);
        }
        Ok(image)
    }

    /// The root object of the last part, which holds all that the others do.
    pub fn root(&self) -> Result<Place> {
        let last = self.parts.len() - 1;
        let pointer = Place::new(last, self.parts[last].root);
        self.locate(self.word(pointer)?).ok_or_else(|| self.damaged(pointer, "a pointer"))
    }

    /// The place to which an address points, if it is aligned and among the objects of a part.
    #[inline]
    pub fn locate(&self, address: u64) -> Option<Place> {
        self.parts.iter().enumerate().find_map(|(index, part)| {
            let offset = address.checked_sub(part.base)?;
            (offset > part.root && offset < part.length && offset.is_multiple_of(8))
                .then(|| Place::new(index, offset))
        })
    }

    /// The word at an aligned place.
    #[inline]
    pub fn word(&self, place: Place) -> Result<u64> {
        match self.parts[place.part()].bytes_from(place.offset())?.first_chunk() {
            Some(&bytes) => Ok(u64::from_le_bytes(bytes)),
            None => Err(self.damaged(place, "more data")),
        }
    }

    /// Fails unless the part has `length` bytes from `place` on.
    pub fn require_room(&self, place: Place, length: u64) -> Result<()> {
        let room = self.parts[place.part()].length.saturating_sub(place.offset());
        if length <= room { Ok(()) } else { Err(self.damaged(place, "more data")) }
    }

    pub fn bytes(&self, place: Place, length: u64) -> Result<Vec<u8>> {
        self.require_room(place, length)?;
        let (part, length) = (&self.parts[place.part()], length as usize);
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let page = part.bytes_from(place.offset() + bytes.len() as u64)?;
            bytes.extend_from_slice(&page[..page.len().min(length - bytes.len())]);
        }
        Ok(bytes)
    }

    #[cold]
    pub fn damaged(&self, place: Place, expected: &'static str) -> Fault {
        let before: u64 = self.parts.iter().take(place.part()).map(|part| part.length).sum();
        Fault::Damaged { offset: before + place.offset(), expected }
    }
}
