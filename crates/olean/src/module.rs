//! One compiled module: what it imports, and where its constants are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::Name;
use crate::declaration::Stored;
use crate::error::{Error, Fault, Result};
use crate::image::{Image, Place};
use crate::object::{Field, Object};

pub struct Module {
    path: PathBuf,
    image: Image,
    root: Place,
    constants: Vec<Place>,
}

/// An `.olean` file, and those of its `.server` and `.private` parts that exist.
pub fn parts_of(olean: &Path) -> Vec<PathBuf> {
    let further = ["server", "private"].map(|part| olean.with_added_extension(part));
    [olean.to_owned()].into_iter().chain(further.into_iter().filter(|part| part.exists())).collect()
}

impl Module {
    /// Opens the parts that [`parts_of`] lists. Little more than their headers is read.
    pub fn open(parts: &[PathBuf]) -> std::result::Result<Self, Error> {
        let path = parts.first().cloned().unwrap_or_default();
        let open = || {
            // Parts that are left over from when the file was a `module` mean nothing to Lean.
            let mut image = Image::open(parts.get(..1).unwrap_or_default())?;
            if root_of(&image)?.scalars()?.is_some_and(|[is_module, ..]| is_module != 0) {
                // Without its private part, a module's theorems would look like axioms.
                image = Image::open(parts.get(..3).ok_or(Fault::MissingPart)?)?;
            }
            let root = root_of(&image)?;
            let constants = root.field(2)?.array()?.into_iter().map(Field::place);
            let (root, constants) = (root.place, constants.collect::<Result<_>>()?);
            Ok(Self { path: path.clone(), image, root, constants })
        };
        open().map_err(|fault| Error { path: path.clone(), fault })
    }

    /// The modules that it imports directly.
    pub fn imports(&self) -> std::result::Result<Vec<Name>, Error> {
        let read = || {
            let imports = Object::at(&self.image, self.root)?.field(0)?.array()?;
            imports
                .iter()
                .map(|import| import.expect(0, 1, "an import")?.field(0)?.name())
                .collect()
        };
        self.explained(read())
    }

    /// The names that it declares, private ones included, in the order in which they are stored.
    pub fn names(&self) -> std::result::Result<Vec<Name>, Error> {
        let read = || {
            // Lean files each constant under the name in this second list, so the two must agree.
            let root = Object::at(&self.image, self.root)?;
            let listed = root.field(1)?.array()?;
            if listed.len() != self.constants.len() {
                return Err(root.damaged("one name for each constant"));
            }
            let mut names = Vec::with_capacity(listed.len());
            for (position, listed) in listed.into_iter().enumerate() {
                let own = self.stored(position)?.name()?;
                let name = own.name()?;
                if own.identity() != listed.identity() && name != listed.name()? {
                    return Err(root.damaged("the names of its constants"));
                }
                names.push(name);
            }
            let mut seen = HashSet::with_capacity(names.len());
            if let Some(twice) = names.iter().find(|&name| !seen.insert(name)) {
                return Err(Fault::DeclaredTwice(twice.clone().into()));
            }
            Ok(names)
        };
        self.explained(read())
    }

    pub(crate) fn count(&self) -> usize {
        self.constants.len()
    }

    pub(crate) fn stored(&self, position: usize) -> Result<Stored<'_>> {
        Stored::new(Object::at(&self.image, *self.constants.get(position).ok_or(Fault::Changed)?)?)
    }

    fn explained<T>(&self, result: Result<T>) -> std::result::Result<T, Error> {
        result.map_err(|fault| Error { path: self.path.clone(), fault })
    }
}

pub(crate) fn root_of(image: &Image) -> Result<Object<'_>> {
    let root = Object::at(image, image.root()?)?;
    if (root.tag, root.fields) == (0, 5) { Ok(root) } else { Err(root.damaged("a module's data")) }
}

#[cfg(test)]
mod tests {
    use proofgraph_kernel::ConstId;

    use super::*;

    /// Reads every term of the modules that `OLEANS` lists, as `PATH` would. They may be of any
    /// version of Lean, since their imports are not needed.
    #[test]
    #[ignore = "needs modules of other versions"]
    fn every_term_is_read() {
        let mut nodes = 0;
        for path in std::env::split_paths(&std::env::var_os("OLEANS").expect("OLEANS is set")) {
            let module = Module::open(&parts_of(&path)).unwrap();
            module.imports().unwrap();
            let resolve = |name: Field| name.name().map(|_| ConstId(0));
            for (position, name) in module.names().unwrap().iter().enumerate() {
                let stored = module.stored(position).unwrap();
                match stored.constant(&resolve, &|_| None).and_then(|_| stored.value(&resolve)) {
                    Ok(value) => nodes += value.map_or(0, |value| value.nodes().len()),
                    // The old compiler stored its code as unsafe constants, with stray universes.
                    Err(Fault::BadUniverse(_)) if name.to_string().contains("._") => {}
                    Err(fault) => panic!("{name}: {fault}"),
                }
            }
            println!("{}: {} constants", path.display(), module.count());
        }
        assert!(nodes > 0);
    }
}
