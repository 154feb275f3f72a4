//! Noticing that a library's files have changed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use proofgraph_model::{Binding, Library, Result};
use walkdir::{DirEntry, WalkDir};

use crate::Engine;

const PAUSE: Duration = Duration::from_millis(200);
/// The endings of the files that a check reads, and of the pictures that a site can show.
const WATCHED: [&str; 16] = [
    "md", "lean", "toml", "lock", "json", "tex", "sty", "cls", "bib", "png", "jpg", "jpeg", "gif",
    "svg", "webp", "pdf",
];

type Stamps = BTreeMap<PathBuf, (SystemTime, u64)>;

pub struct Watcher<'a> {
    engine: &'a Engine<'a>,
    places: Vec<PathBuf>,
    seen: Stamps,
}

impl<'a> Watcher<'a> {
    pub fn new(engine: &'a Engine, library: &Library) -> Self {
        let mut watcher = Self { engine, places: Vec::new(), seen: Stamps::new() };
        watcher.follow(library);
        Self { seen: stamps(&watcher.places), ..watcher }
    }

    /// Watches the places that a later reading of the library names.
    pub fn follow(&mut self, library: &Library) {
        let (root, inputs) = (&library.root, proofgraph_read::inputs(library));
        self.places = match library.binding() {
            Binding::Unbound => Vec::from_iter(self.engine.path.clone()),
            _ => {
                let project = [root.clone(), root.join(&library.config.paths.lean)];
                let named = inputs.files.into_iter().chain(inputs.folders).chain(project);
                named.chain(self.engine.config.clone()).collect()
            }
        };
    }

    /// Waits until the files have changed, and have stopped changing.
    pub fn wait(&mut self) -> Result<()> {
        let mut last = self.seen.clone();
        loop {
            self.engine.progress.check_cancelled()?;
            let (started, now) = (Instant::now(), stamps(&self.places));
            if now != self.seen && now == last {
                self.seen = now;
                return Ok(());
            }
            last = now;
            std::thread::sleep(PAUSE.max(started.elapsed() * 20));
        }
    }
}

/// The time and size of each file. Looking is cheap, and works on mounts that report no events.
fn stamps(places: &[PathBuf]) -> Stamps {
    let matters = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let kept = match entry.file_type().is_dir() {
            true => !matches!(&*name, "target" | "node_modules"),
            false => WATCHED.contains(&&*ending) || name == "lean-toolchain",
        };
        let is_place = || places.iter().any(|place| place == entry.path());
        entry.depth() == 0 || kept && !name.starts_with('.') && !is_place()
    };
    let walk = |place| WalkDir::new(place).follow_links(true).into_iter().filter_entry(matters);
    let stamp = |entry: DirEntry| {
        let about = entry.metadata().ok().filter(|about| about.is_file())?;
        Some((entry.into_path(), (about.modified().ok()?, about.len())))
    };
    places.iter().flat_map(walk).flatten().filter_map(stamp).collect()
}
