//! The library as it was last read. Reading a large one takes far longer than a warm Lean's answer.

use std::path::PathBuf;
use std::sync::Arc;

use proofgraph_model::{CONFIG_FILE, Library, Result};
use proofgraph_store::Stamp;
use walkdir::WalkDir;

use crate::{Effort, Engine};

type Stamps = Vec<(PathBuf, Option<Stamp>)>;

#[derive(Default)]
pub struct KeptLibrary(Option<(Arc<Library>, Stamps)>);

/// Each file that reading this library could look at.
fn stamps(engine: &Engine, library: &Library) -> Stamps {
    let inputs = proofgraph_read::inputs(library);
    let walk = |folder| {
        let entries = WalkDir::new(folder).follow_links(true).into_iter();
        entries.filter_entry(|it| {
            it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.')
        })
    };
    let found = inputs.folders.iter().flat_map(walk).flatten().map(|entry| entry.into_path());
    let config = engine.config.clone().unwrap_or_else(|| library.root.join(CONFIG_FILE));
    let files = inputs.files.iter().cloned().chain([config]).chain(found);
    files.map(|path| (path.clone(), Stamp::of(&path))).collect()
}

impl KeptLibrary {
    /// Reads the library again only if a file of it has come, gone or been written to. It never waits.
    pub fn get(&mut self, engine: &Engine) -> Result<Arc<Library>> {
        // Stamps have to be taken before the reading, so the first one has none that could match.
        let now = self.0.as_ref().map(|kept| stamps(engine, &kept.0)).unwrap_or_default();
        if let Some((library, _)) = self.0.as_ref().filter(|kept| kept.1 == now) {
            return Ok(library.clone());
        }
        let library = Arc::new(engine.open_for(Effort::NO_LEAN)?.library);
        self.0 = Some((library.clone(), now));
        Ok(library)
    }
}
