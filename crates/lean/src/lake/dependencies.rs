//! Building the pinned packages, apart from the author's code.

use std::collections::BTreeSet;

use proofgraph_model::{Result, files};
use serde::{Deserialize, Serialize};

use super::modules::Modules;
use super::pinned_workspace::PinnedWorkspace;
use super::{Package, Project};
use crate::source::ModuleName;
use crate::source::bare;
use crate::store;

/// What the project's own modules ask of the pinned packages.
#[derive(Default, Deserialize, Serialize)]
struct Needs {
    imports: BTreeSet<String>,
    /// Those under a precompiled module, which Lake also builds as shared libraries.
    native: BTreeSet<String>,
    /// The targets that a lakefile's `needs` and the like name.
    targets: BTreeSet<String>,
}

impl Needs {
    fn sets(&mut self) -> [&mut BTreeSet<String>; 3] {
        [&mut self.imports, &mut self.native, &mut self.targets]
    }
}

impl Project<'_> {
    fn needs(&self, modules: &Modules) -> Needs {
        let mut needs = Needs::default();
        let mut is_native: Vec<bool> = modules.iter().map(|module| module.is_precompiled).collect();
        for (at, module) in modules.iter().enumerate().rev() {
            let pinned =
                module.trusted_imports.iter().filter(|name| self.pinned_source(name).is_some());
            let set = if is_native[at] { &mut needs.native } else { &mut needs.imports };
            set.extend(pinned.map(ModuleName::to_string));
            if is_native[at] {
                module.imports.iter().for_each(|&import| is_native[import] = true);
            }
        }
        let is_pinned = |target: &&str| {
            let package =
                target.trim_start_matches('@').split(['/', ':']).next().unwrap_or_default();
            self.trusted().any(|pinned| bare(&pinned.name) == bare(package))
        };
        let targets = self.untrusted().flat_map(|package| package.lakefile.needed_targets());
        needs.targets =
            targets.filter(is_pinned).map(|t| format!("@{}", t.trim_start_matches('@'))).collect();
        needs
    }

    /// Has Lake bring up to date what the modules need from pinned packages. Unless `insist` is set,
    /// that is skipped if it was done before and no source of theirs has been touched since. Says
    /// whether Lake was asked.
    pub(super) fn build_dependencies(&self, modules: &Modules, insist: bool) -> Result<bool> {
        let mut needs = self.needs(modules);
        if needs.sets().iter().all(|set| set.is_empty()) {
            return Ok(true);
        }
        let imports = needs.imports.iter().chain(&needs.native);
        let imports: Vec<_> = imports.filter_map(|name| ModuleName::parse(name)).collect();
        let (path, key) = (self.state.join("dependencies"), self.pinned_state());
        let (known, mut built): (String, Needs) = store::load(&path);
        let is_there = |name: &ModuleName| {
            self.pinned_source(name)
                .is_some_and(|(p, _)| name.file(&p.library_folder(), "olean").exists())
        };
        if insist || known != key || !imports.iter().all(is_there) {
            built = Needs::default();
        }
        if needs.sets().iter().zip(built.sets()).all(|(needed, built)| needed.is_subset(built)) {
            return Ok(false);
        }

        store::remove(&path)?;
        let workspace = self.workspace_for(&needs)?;
        let mut targets = vec!["+ProofgraphImports:deps", "+ProofgraphNative:deps"];
        targets.extend(needs.targets.iter().map(String::as_str));
        if !workspace.is_built(&targets)? {
            self.provide_mathlib(&imports)?;
            workspace.build(&targets)?;
        }
        built.sets().into_iter().zip(needs.sets()).for_each(|(built, needed)| built.append(needed));
        store::save(&path, &(key, built)).map(|()| true)
    }

    /// A hash of the pinned packages' places and settings, and of when their files last changed.
    fn pinned_state(&self) -> String {
        let describe = |p: &Package| format!("{:?}", (&p.folder, &p.pin, &p.settings));
        let watched = self.watched();
        let indexes =
            watched.configuration.iter().filter(|seen| seen.path.starts_with(&self.state));
        let stamps = indexes.map(|seen| format!("{:?}", seen.stamp));
        store::digest(
            self.trusted().map(describe).chain(stamps).chain([self.tools.toolchain.build.clone()]),
        )
    }

    /// The workspace has two modules that import what the project does, so that Lake works out which
    /// shared libraries and other targets go with each import. They are never compiled.
    fn workspace_for(&self, needs: &Needs) -> Result<PinnedWorkspace<'_>> {
        let libraries = "lean_lib ProofgraphImports\nlean_lib ProofgraphNative where precompileModules := true\n";
        let packages: Vec<_> = self.trusted().collect();
        let workspace = PinnedWorkspace::new(self, "pinned", &packages, libraries)?;
        for (file, imports) in
            [("ProofgraphImports.lean", &needs.imports), ("ProofgraphNative.lean", &needs.native)]
        {
            let header: String = imports.iter().map(|name| format!("import {name}\n")).collect();
            files::write(&workspace.folder.join(file), header)?;
        }
        Ok(workspace)
    }
}
