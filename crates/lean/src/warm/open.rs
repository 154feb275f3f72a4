//! A warm Lean with a project of its own, which outlives the job that opened it.

use std::sync::Arc;

use proofgraph_lake::{
    BuildOutcome, OpenOptions, Project, build, build_imports, module_setups, open, read_modules,
};
use proofgraph_model::{Library, Result};
use proofgraph_skeleton::{ItemFiles, ModuleName, project_folder};
use proofgraph_store::Progress;

use super::process::WarmLean;

/// Opening one builds, so the library's folder has to be locked. Using it needs no lock.
pub struct OpenLean<'a> {
    pub lean: WarmLean<'a>,
    project: Arc<Project<'a>>,
}

fn open_project<'a>(library: &Library, progress: &'a dyn Progress) -> Result<Arc<Project<'a>>> {
    let (folder, options) = (project_folder(library), OpenOptions::default());
    open(&library.root, &folder, &library.config, &options, progress).map(Arc::new)
}

impl<'a> OpenLean<'a> {
    /// For the texts of a module that begin with `header`, as its file does.
    pub fn for_module(
        library: &Library,
        name: &ModuleName,
        header: &str,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let project = open_project(library, progress)?;
        build_imports(&project, name)?;
        let setup = module_setups(&project, &[name])?.concat();
        let mut lean = WarmLean::new(project.clone(), header, Some(&setup));
        lean.start()?;
        Ok(Self { lean, project })
    }

    /// Imports what every skeleton does, and each item that builds. Two items may declare one name,
    /// and then cannot be imported together: they are all left out, and the user is told.
    pub fn for_library(library: &Library, progress: &'a dyn Progress) -> Result<Self> {
        let project = open_project(library, progress)?;
        let common = library.config.lean.imports.iter();
        let common: Vec<_> = common.filter_map(|name| ModuleName::parse(name.trim())).collect();
        let items = ItemFiles::find(library).owned.into_values();
        let modules = read_modules(&project, &Vec::from_iter(items.chain(common.clone())));
        let outcomes = build(&project, &modules)?;
        let built = || {
            let all = modules.iter().zip(&outcomes).filter(|pair| !pair.0.is_tactics());
            all.filter(|pair| matches!(pair.1, BuildOutcome::Built { .. })).map(|pair| pair.0)
        };
        let start = |names: Vec<&ModuleName>| {
            let header: String = names.iter().map(|name| format!("import {name}\n")).collect();
            let mut lean = WarmLean::new(project.clone(), &header, None);
            lean.start().map(|()| lean)
        };
        let lean = start(built().map(|module| &module.name).chain(&common).collect());
        let lean = lean.or_else(|error| {
            progress.check_cancelled()?;
            progress.announce(&format!("Only the dependencies are searched. {error}"));
            start(built().flat_map(|module| &module.pinned_imports).collect())
        })?;
        Ok(Self { lean, project })
    }

    /// Whether the lakefiles and all that it imported are as they were.
    pub fn is_current(&self) -> bool {
        self.project.changed_file().is_none()
    }
}
