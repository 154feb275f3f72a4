//! Where a library's prose is read from, for those who watch it or compare it with its past.

use std::path::{Path, PathBuf};

use proofgraph_model::{Format, Library};

use crate::blueprint;

/// Absolute paths, spelt from the library's root.
pub struct InputPaths {
    pub files: Vec<PathBuf>,
    /// Any file under these may be read.
    pub folders: Vec<PathBuf>,
}

pub fn inputs(library: &Library) -> InputPaths {
    let (root, paths) = (&library.root, &library.config.paths);
    let mut files = Vec::from_iter(paths.plan.iter().map(|plan| root.join(plan)));
    if library.format != Format::Markdown {
        // These readers follow links themselves, and record where each input really is.
        let read = library.sources.iter().filter(|(id, source)| {
            Some(*id) != library.config_file && !source.path.ends_with(".lean")
        });
        files.extend(read.map(|(_, source)| root.join(&source.path)));
    }
    let folders = match library.format {
        Format::Markdown => vec![root.join(&paths.items), root.join(&paths.pages)],
        Format::Blueprint => {
            Vec::from_iter(root.join(blueprint::ENTRY).parent().map(Path::to_owned))
        }
        Format::SavedPage => Vec::new(),
    };
    InputPaths { files, folders }
}
