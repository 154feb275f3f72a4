//! The plan: a JSON file that orders the library's pages, including those still to be written.

use std::path::Path;

use proofgraph_model::{PlannedPage, Result, WithPath, files};
use serde::Deserialize;

const MAX_PLAN_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct Plan {
    pages: Vec<Page>,
}

#[derive(Deserialize)]
struct Page {
    id: String,
    order: f64,
    kind: Option<String>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    id: String,
}

/// The plan's text and its pages.
pub fn read(path: &Path) -> Result<(String, Vec<PlannedPage>)> {
    let text = files::read_text(path, MAX_PLAN_BYTES).with_path("read the plan", path)?;
    let json = text.trim_start_matches('\u{feff}');
    let plan: Plan = serde_json::from_str(json).with_path("read the plan", path)?;
    let pages = plan.pages.into_iter().map(|page| PlannedPage {
        id: page.id,
        order: page.order,
        companion: page.kind.as_deref() == Some("B"),
        requires: page.requires,
        items: page.items.into_iter().map(|item| item.id).collect(),
    });
    Ok((text, pages.collect()))
}
