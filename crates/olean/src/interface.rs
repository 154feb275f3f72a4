//! What a `module` exports, but for its table of the axioms under each theorem. That table changes
//! whenever a `sorry` is filled in, and nothing that an importer proves depends on it.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::Name;
use crate::error::{Error, Fault, Result};
use crate::image::Image;
use crate::module::root_of;
use crate::object::Field;

/// The field of a module's data that has what each of Lean's extensions has stored.
const EXTENSIONS: u8 = 4;

/// The hash of the interface in an `.olean` file. It does not depend on where objects lie in it.
pub fn interface(olean: &Path) -> std::result::Result<String, Error> {
    let hash = || {
        let image = Image::open(&[olean.to_owned()])?;
        let root = root_of(&image)?;
        let mut kept = (0..EXTENSIONS).map(|at| root.field(at)).collect::<Result<Vec<_>>>()?;
        let axioms = Name::parse("Lean.exportedAxiomsExt");
        for entry in root.field(EXTENSIONS)?.array()? {
            let name = entry.expect(0, 2, "an extension's entries")?.field(0)?.name()?;
            kept.extend((name.without_private_prefix() != axioms).then_some(entry));
        }
        hash_objects(kept, olean.metadata()?.len())
    };
    hash().map_err(|fault| Error { path: olean.to_owned(), fault })
}

/// Hashes each object where it is first met, and after that its number in the order of meeting.
/// Objects that overlap could be far larger in all than their file, which has `length` bytes.
fn hash_objects(mut waiting: Vec<Field>, length: u64) -> Result<String> {
    let (mut numbers, mut bytes) = (FxHashMap::default(), Vec::new());
    let mut put = |kind: u8, number: u64, data: &[u8]| {
        bytes.push(kind);
        bytes.extend(number.to_le_bytes());
        bytes.extend(data.len().to_le_bytes());
        bytes.extend(data);
    };
    let mut size = 0;
    while let Some(field) = waiting.pop() {
        let next = numbers.len() as u64;
        if let Some(small) = field.small() {
            put(0, small, &[]);
        } else if let &mut number = numbers.entry(field.place()?).or_insert(next)
            && number != next
        {
            put(1, number, &[]);
        } else {
            let object = field.object()?;
            let (fields, data) = field.contents()?;
            size += 8 * fields.len() + data.len();
            if size as u64 > length {
                return Err(Fault::TooLarge("an interface"));
            }
            put(2, (fields.len() as u64) << 8 | u64::from(object.tag), &data);
            waiting.extend(fields);
        }
    }
    Ok(blake3::hash(&bytes).to_string())
}
