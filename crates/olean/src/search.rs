//! Finding modules, and all that they import, in folders of compiled modules.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Fault};
use crate::{Listing, Member, Name, Origin, parts_of};

/// [`Listing::read`], or an [`Index`](crate::Index) in front of it.
type List<'a> = &'a (dyn Fn(Origin, &[PathBuf]) -> Result<Listing, Error> + Sync);

/// Folders of compiled modules. The first that has a module is the one that counts.
pub struct SearchPath<'a> {
    /// The toolchain's `lib/lean`, which is searched first.
    pub toolchain: &'a Path,
    pub others: &'a [PathBuf],
}

impl SearchPath<'_> {
    /// The modules `roots` and all that they import, each after its imports.
    pub fn members(&self, roots: &[Name], list: List) -> Result<Vec<Member>, Error> {
        let mut found = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut wave = roots.to_vec();
        while !wave.is_empty() {
            wave.retain(|name| seen.insert(name.clone()));
            let members: Vec<_> =
                wave.into_par_iter().map(|name| self.member(name, list)).collect();
            let members = members.into_iter().collect::<Result<Vec<_>, _>>()?;
            wave = members.iter().flat_map(imports).collect();
            found.extend(members.into_iter().map(|member| (member.name.clone(), member)));
        }

        let mut ordered = Vec::with_capacity(found.len());
        let mut path: Vec<(Option<Member>, Vec<Name>)> = vec![(None, roots.to_vec())];
        while let Some((_, waiting)) = path.last_mut() {
            match waiting.pop() {
                Some(name) => path.extend(found.remove(&name).map(|member| {
                    let waiting = imports(&member).collect();
                    (Some(member), waiting)
                })),
                None => ordered.extend(path.pop().and_then(|(member, _)| member)),
            }
        }
        Ok(ordered)
    }

    fn member(&self, name: Name, list: List) -> Result<Member, Error> {
        let relative = name.module_path();
        let folders = [self.toolchain].into_iter().chain(self.others.iter().map(PathBuf::as_path));
        let paths = folders.filter_map(|folder| Some(folder.join(relative.as_ref()?)));
        let Some((position, path)) = paths.enumerate().find(|(_, path)| path.exists()) else {
            let path = relative.unwrap_or_else(|| name.to_string().into());
            return Err(Error { path, fault: Fault::Io(std::io::ErrorKind::NotFound) });
        };
        let parts = parts_of(&path);
        let origin = if position == 0 { Origin::Toolchain } else { Origin::Package };
        Ok(Member { name, listing: list(origin, &parts)?, parts, origin })
    }
}

fn imports(member: &Member) -> impl Iterator<Item = Name> {
    member.listing.imports.iter().map(Name::from_texts)
}
