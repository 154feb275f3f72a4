//! `proofgraph init`

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use proofgraph_lean::adopt::{MATHLIB, NewProject, renew_pins};
use proofgraph_model::{CONFIG_FILE, Config, OnPath, Paths, Result, files};
use proofgraph_report::lock::LOCK_FILE;
use proofgraph_report::view::terminal::inline;

use super::{Outcome, sync};
use crate::session::{Session, Target};
use crate::terminal;

/// A library of one accepted item.
static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");

#[derive(clap::Args)]
pub struct Args {
    /// The library's folder
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Start the Lake project on Mathlib
    #[arg(long)]
    mathlib: bool,
    /// Take Mathlib from this git repository
    #[arg(long, value_name = "URL", requires = "mathlib", default_value = MATHLIB)]
    mathlib_from: String,
    /// Also write a GitHub workflow that gates pull requests, using proofgraph's action from there
    #[arg(long, value_name = "OWNER/REPO@REF", value_parser = crate::workflow::action)]
    workflow: Option<String>,
}

/// Sets a key of a table in the configuration, and keeps the rest of the file as it is.
fn set(root: &Path, table: &str, key: &str, value: impl Into<toml_edit::Value>) -> Result<()> {
    let config = &root.join(CONFIG_FILE);
    let text = std::fs::read_to_string(config).on("read", config)?;
    let mut document: toml_edit::DocumentMut = text.parse().on("read", config)?;
    document.entry(table).or_insert(toml_edit::table())[key] = toml_edit::value(value);
    files::write_within(root, config, document.to_string()).map(drop)
}

/// A file of the template. Its Lean imports what every skeleton will.
fn importing(imports: &[String], name: &Path, bytes: &[u8]) -> Vec<u8> {
    const TACTICS: &str = "public import Proofgraph\n";
    match name.extension().is_some_and(|ending| ending == "lean") {
        true => {
            let lines: String =
                imports.iter().map(|name| format!("public import {name}\n")).collect();
            String::from_utf8_lossy(bytes).replacen(TACTICS, &format!("{TACTICS}{lines}"), 1).into()
        }
        false => bytes.to_owned(),
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    std::fs::create_dir_all(&args.path).on("create", &args.path)?;
    let root = args.path.canonicalize().on("open", &args.path)?;
    if proofgraph_read::blueprint::is_blueprint(&root) && !args.mathlib {
        terminal::print("Nothing is missing: a blueprint is checked as it is.\n")?;
        return Ok(Outcome::Passed);
    }
    let is_new = proofgraph_read::find_root(&root).as_ref() != Some(&root);
    let config = root.join(CONFIG_FILE);
    let settings = files::read_optional(&config)?.unwrap_or_default();
    let settings = Config::parse(&settings, &config)?;
    let (usual, mut imports) = (settings.paths.lean, settings.lean.imports);
    let names_mathlib = args.mathlib && imports.is_empty();
    imports.extend(names_mathlib.then(|| "Mathlib".to_owned()));
    let project = match args.mathlib {
        true => Some(NewProject::on_mathlib(&root, &usual, &args.mathlib_from)?),
        false => NewProject::adopting(&root, &usual)?,
    };
    let lean = project.as_ref().map_or(&usual, |project| &project.folder);
    let attributes = format!("{LOCK_FILE} merge=union\n");
    let mut wanted = proofgraph_lean::contents(&TEMPLATE);
    wanted.retain(|(name, _)| is_new || *name == Path::new(CONFIG_FILE));
    wanted.push((Path::new(".gitattributes"), attributes.as_bytes()));
    let mut written = Vec::new();
    for (name, bytes) in wanted {
        let moved = name.strip_prefix(Paths::default().lean).map(|name| lean.join(name));
        let path = root.join(moved.as_deref().unwrap_or(name));
        if !path.exists() {
            files::write_within(&root, &path, importing(&imports, name, bytes))?;
            written.push(path);
        }
    }
    if *lean != usual {
        set(&root, "paths", "lean", &*lean.to_string_lossy())?;
    }
    if names_mathlib {
        set(&root, "lean", "imports", toml_edit::Array::from_iter(&imports))?;
    }
    if (*lean != usual || names_mathlib) && !written.contains(&config) {
        written.push(config);
    }
    written.extend(match &project {
        Some(project) => project.write(&root)?,
        None => renew_pins(&root, lean)?,
    });
    let session = Session::open(&Target { path: Some(root.clone()), ..Target::default() })?;
    let changes = sync::sync(&session, &BTreeSet::new(), &BTreeSet::new())?;
    written.extend(changes.into_iter().map(|change| change.path));

    let names = written.iter().map(|path| path.strip_prefix(&root).unwrap_or(path).display());
    let mut text: String = names.map(|name| format!("wrote {name}\n")).collect();
    if let Some(adopted) = project.as_ref().and_then(|project| project.adopted.as_ref()) {
        let (adopted, lean) = (adopted.display(), lean.display());
        text += &format!(
            "Adopted the Lake project in {adopted}: files in {lean}/Items can import it.\n\
             `lake clean` in {lean} would also remove the builds of that project and its dependencies.\n"
        );
    }
    text.extend(project.iter().flat_map(|project| &project.note).map(|note| inline(note) + "\n"));
    text += match (written.is_empty(), is_new) {
        (true, _) => "Nothing is missing.\n",
        (_, true) => "Run `proofgraph check` there to see the example verified.\n",
        _ => "`proofgraph sync --only ID` writes the skeleton of an item or a page.\n",
    };
    text += &crate::workflow::offer(&root, args.workflow.as_deref())?;
    terminal::print(&text)?;
    Ok(Outcome::Passed)
}
