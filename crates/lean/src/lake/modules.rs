//! The project's own modules that a check involves, found by following imports in their sources.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use petgraph::graph::{DiGraph, NodeIndex};
use proofgraph_model::Result;
use proofgraph_model::files::normalized;
use rayon::prelude::*;

use super::includes::{Readers, Reading};
use super::lakefile::Membership;
use super::paths::{is_in_view, resolved};
use super::stamps::Seen;
use super::{Package, Project};
use crate::git::Tracked;
use crate::source::bare;
use crate::source::{ModuleName, Outline};

pub struct Module {
    pub name: ModuleName,
    pub source: PathBuf,
    pub text: String,
    /// Its main output. The other parts, if any, have further endings.
    pub olean: PathBuf,
    /// Each comes before this module.
    pub imports: Vec<usize>,
    pub trusted_imports: Vec<ModuleName>,
    /// It is no `module`, or has an `import all`, so it can look inside what it imports.
    pub sees_proofs: bool,
    /// Why it is not worth building.
    pub fault: Option<String>,
    /// Its index in [`Project::packages`].
    pub(super) package: usize,
    pub(super) is_precompiled: bool,
    /// Its source, and then the files that it includes.
    pub(super) inputs: Vec<Seen>,
}

impl Module {
    /// Whether it only implements the tactics, so that no proof has a reason to mention it.
    pub fn is_tactics(&self) -> bool {
        self.name.0[0] == "Proofgraph" && self.name.0[1..] != ["Marks"]
    }

    /// Where Lake records what the module was built from.
    pub(super) fn trace(&self) -> PathBuf {
        self.olean.with_extension("trace")
    }

    /// The files that its declarations may be stored in.
    pub(super) fn parts(&self) -> [PathBuf; 3] {
        ["olean", "olean.server", "olean.private"].map(|ending| self.olean.with_extension(ending))
    }
}

/// Each module comes after those that it imports.
pub type Modules = [Module];

/// A `lean_lib` of some package.
pub struct LeanLib {
    pub name: String,
    /// Plain `lake build` builds it, or would in its own package.
    pub is_default: bool,
    /// Its index in [`Project::packages`].
    pub package: usize,
    folder: PathBuf,
    membership: Membership,
    is_precompiled: bool,
}

impl LeanLib {
    pub(super) fn all(packages: &[Package]) -> Vec<Self> {
        let mut all = Vec::new();
        for (package, Package { origin, lakefile, .. }) in packages.iter().enumerate() {
            all.extend(lakefile.libraries.iter().map(|library| Self {
                name: bare(&library.name),
                is_default: lakefile.builds_by_default(library),
                package,
                folder: normalized(&origin.join(lakefile.source_dir(library))),
                membership: library.membership(),
                is_precompiled: lakefile.precompiles(library),
            }));
        }
        all
    }

    /// Each module that has a file among the library's, with that file.
    pub fn files(&self) -> Vec<(ModuleName, PathBuf)> {
        let modules = self.membership.modules_in(&self.folder).into_iter();
        modules.map(|name| (name.clone(), name.file(&self.folder, "lean"))).collect()
    }

    /// The modules from which Lake builds the library.
    pub fn roots(&self) -> Vec<ModuleName> {
        let mut modules = self.membership.modules_in(&self.folder);
        modules.retain(|name| self.membership.starts_from(name));
        modules
    }

    fn source_of(&self, name: &ModuleName) -> Option<PathBuf> {
        self.membership.has(name).then(|| name.file(&self.folder, "lean")).filter(|f| f.is_file())
    }
}

/// A module whose imports are not yet placed.
struct Unplaced {
    module: Module,
    imported: Vec<ModuleName>,
    reading: Reading,
}

impl Project<'_> {
    /// The pinned package that has a module, and its source.
    pub(super) fn pinned_source(&self, name: &ModuleName) -> Option<(&Package, PathBuf)> {
        self.libraries.iter().find_map(|library| {
            let package = &self.packages[library.package];
            package.pin.as_ref()?;
            Some((package, library.source_of(name)?))
        })
    }

    /// The module with this name, if its source is in one of the project's own packages.
    fn read_module(&self, name: &ModuleName) -> Option<Unplaced> {
        let mut found: Vec<_> =
            self.libraries.iter().filter_map(|lib| Some((lib.source_of(name)?, lib))).collect();
        found.dedup_by(|a, b| a.0 == b.0);
        let own = found.iter().find(|(_, library)| self.packages[library.package].pin.is_none());
        // A file that no library has is left for Lake to refuse.
        let stray =
            || Some(name.file(&self.folder, "lean")).filter(|f| found.is_empty() && f.is_file());
        let added = found
            .iter()
            .find(|(file, library)| self.packages[library.package].added.contains(file));
        let source = own.or(added).map(|own| own.0.clone()).or_else(stray)?;
        let package = own.map_or(0, |own| own.1.package);
        let inputs = vec![Seen::now(source.clone())];
        let (text, mut fault) = match read_source(&source) {
            Ok(_) if own.is_none() && added.is_some() => (
                String::new(),
                Some("it was added to a pinned package, and is no part of it".into()),
            ),
            Ok(text) => (text, None),
            Err(why) => (String::new(), Some(why)),
        };
        if let [(first, _), (second, _), ..] = &found[..] {
            fault =
                Some(format!("both {} and {} are this module", first.display(), second.display()));
        } else if text.starts_with('\u{feff}') {
            fault = Some("it begins with a byte order mark, which Lean cannot read".into());
        }
        let outline = Outline::new(&text);
        let ((imported, header), reading) = (outline.header(), Reading::of(&outline));
        let module = Module {
            name: name.clone(),
            olean: name.file(&self.packages[package].library_folder(), "olean"),
            imports: Vec::new(),
            trusted_imports: Vec::new(),
            sees_proofs: !outline.is_module()
                || regex::regex!(r"import\s+all\s").is_match(&outline.code[..header]),
            is_precompiled: own.is_some_and(|own| own.1.is_precompiled),
            source,
            text,
            fault,
            package,
            inputs,
        };
        Some(Unplaced { module, imported, reading })
    }

    /// The given modules and all of the project's own that they import.
    pub fn modules(&self, roots: &[ModuleName]) -> Vec<Module> {
        let mut graph = DiGraph::<Option<Unplaced>, ()>::new();
        let mut nodes: HashMap<ModuleName, Option<NodeIndex>> = HashMap::new();
        let mut wanted = roots.to_vec();
        while !wanted.is_empty() {
            wanted.sort();
            wanted.dedup();
            let read: Vec<_> = wanted.par_iter().map(|name| self.read_module(name)).collect();
            let mut next = Vec::new();
            for (name, found) in wanted.into_iter().zip(read) {
                next.extend(found.iter().flat_map(|found| found.imported.clone()));
                nodes.insert(name, found.map(|found| graph.add_node(Some(found))));
            }
            next.retain(|name| !nodes.contains_key(name));
            wanted = next;
        }
        for node in graph.node_indices() {
            let imported = graph[node].iter().flat_map(|found| &found.imported);
            let targets: Vec<_> = imported.filter_map(|name| nodes[name]).collect();
            graph.extend_with_edges(targets.into_iter().map(|target| (node, target)));
        }
        let mut places = HashMap::new();
        let (mut modules, mut readers) = (Vec::new(), Vec::<Readers>::new());
        for node in petgraph::algo::kosaraju_scc(&graph).concat() {
            let Some(Unplaced { mut module, imported, reading }) = graph[node].take() else {
                continue;
            };
            for name in imported {
                match nodes[&name].map(|target| places.get(&target)) {
                    None => module.trusted_imports.push(name),
                    Some(Some(&place)) => module.imports.push(place),
                    Some(None) => module.fault = Some(format!("it imports itself, through {name}")),
                }
            }
            let mut beneath = Readers::default();
            module.imports.iter().for_each(|&import| beneath.join(&readers[import]));
            let included = reading.files(&module.text, &module.source, &self.folder, &mut beneath);
            let included = included.into_iter().filter(|file| self.is_source(&module, file));
            module.inputs.extend(included.map(Seen::now).collect::<Vec<_>>());
            readers.push(beneath);
            places.insert(node, modules.len());
            modules.push(module);
        }
        modules
    }

    /// Whether a file that a module names lies with it, and is not something that a build writes.
    fn is_source(&self, module: &Module, file: &Path) -> bool {
        let (file, package) = (resolved(file), &self.packages[module.package]);
        let outputs = [".lake".as_ref(), package.lakefile.build_dir()];
        [&package.origin, &self.checkout].iter().any(|folder| file.starts_with(folder))
            && !outputs
                .iter()
                .any(|output| file.starts_with(resolved(&package.origin.join(output))))
    }

    /// The sources and included files that a build may read although they are hidden or lie outside
    /// their packages, through a link or a `..`.
    pub(super) fn inputs_outside(&self, modules: &Modules) -> Result<Vec<PathBuf>> {
        let outside = |module: &Module| {
            let real = module.inputs.iter().filter_map(|input| input.path.canonicalize().ok());
            let origin = &self.packages[module.package].origin;
            real.filter(|file| !is_in_view(file, origin)).collect::<Vec<_>>()
        };
        let (mut allowed, mut tracked) = (Vec::new(), Tracked::default());
        for file in modules.par_iter().flat_map_iter(outside).collect::<Vec<_>>() {
            allowed.extend(self.may_read(&file, &mut tracked)?.then_some(file));
        }
        Ok(allowed)
    }
}

/// The text of a module. A link could lead to any file, whose lines a report would then quote.
pub(super) fn read_source(source: &Path) -> Result<String, String> {
    if source.is_symlink() && resolved(source).extension().is_none_or(|ending| ending != "lean") {
        return Err("it is a link to something that is no Lean file".into());
    }
    std::fs::read_to_string(source).map_err(|cause| format!("it cannot be read: {cause}"))
}
