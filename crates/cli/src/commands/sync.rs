//! `proofgraph sync`

use std::collections::BTreeSet;

use proofgraph_lean::source::{self, Change, Synced};
use proofgraph_model::{Error, Format, ItemId, Kind, Result};
use proofgraph_report::counted;
use proofgraph_report::review::Reviews;
use proofgraph_report::view::terminal::inline;

use super::Outcome;
use crate::session::{Session, Target};
use crate::terminal;

/// Past this many, new files are only counted.
const MOST_NAMED: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Also write a skeleton for every item that has no Lean file
    #[arg(long, conflicts_with = "only")]
    all: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let session = Session::open(&args.target)?;
    let library = &session.library;
    // A remark claims nothing, unless it records a result. It gets a skeleton only when named.
    let is_named = |id| args.target.only.iter().any(|name| library.resolve(name) == Some(id));
    let claims = |id: ItemId| library[id].kind != Kind::Remark || library[id].unproved;
    let wanted = session.selected();
    let create = wanted
        .iter()
        .copied()
        .filter(|&id| (args.all || session.only.is_some()) && (claims(id) || is_named(id)));
    let Synced { changes, skipped, .. } = update(&session, &wanted, &create.collect())?;

    let mut text = String::new();
    let new = changes.iter().filter(|change| change.is_new).count();
    for change in changes.iter().filter(|change| !change.is_new || new <= MOST_NAMED) {
        let path = change.path.strip_prefix(&library.root).unwrap_or(&change.path);
        text += &format!(
            "{} {}\n",
            if change.is_new { "wrote  " } else { "updated" },
            inline(&path.to_string_lossy())
        );
        text.extend(change.notices.iter().map(|notice| format!("          {}\n", inline(notice))));
    }
    let unread: Vec<_> =
        wanted.iter().map(|&id| &library[id]).filter(|item| item.markup.incomplete).collect();
    text.extend(unread.iter().map(|item| {
        format!("skipped {}: its prose cannot be read; see `proofgraph check`\n", inline(&item.id))
    }));
    let inside = format!("{}/", library.root.display());
    for Error { message, help } in &skipped {
        text += &format!("skipped a file: {}\n", inline(&message.replace(&inside, "")));
        text.extend(help.iter().map(|help| format!("          {help}\n")));
    }
    let is_whole = unread.is_empty() && skipped.is_empty();
    text += &match changes.len() {
        0 if !is_whole => "The other Lean files are up to date.\n".to_owned(),
        0 => "The Lean files are up to date.\n".to_owned(),
        all => format!("{} written, {} updated.\n", counted(new, "file"), all - new),
    };
    terminal::print(&text)?;
    match skipped.len() {
        0 => Ok(Outcome::of(is_whole)),
        count => Err(Error::new(format!("{} could not be updated", counted(count, "Lean file")))),
    }
}

/// Sets up the Lake project, updates the files of the `wanted` items and writes those to `create`.
pub fn sync(
    session: &Session,
    wanted: &BTreeSet<ItemId>,
    create: &BTreeSet<ItemId>,
) -> Result<Vec<Change>> {
    let Synced { changes, skipped, .. } = update(session, wanted, create)?;
    skipped.into_iter().next().map_or(Ok(changes), Err)
}

/// Like [`sync`], but one file that cannot be updated does not stop the others.
fn update(
    session: &Session,
    wanted: &BTreeSet<ItemId>,
    create: &BTreeSet<ItemId>,
) -> Result<Synced> {
    match session.library.format {
        Format::Markdown => {}
        Format::SavedPage => {
            return Err(Error::new("a saved page has no Lean files")
                .help("`proofgraph import` makes a library of it"));
        }
        Format::Blueprint => {
            return Err(Error::new(
                "a blueprint names its own declarations, so there is nothing to sync",
            ));
        }
    }
    let evidence = proofgraph_model::evidence::Evidence::default();
    let reviews = Reviews::new(&session.library, &session.lock, &evidence);
    let accepted = |id, label: &str, prose: &str| reviews.had_label(id, label, prose);
    let synced = source::sync(&session.library, wanted, create, &accepted)?;
    for path in &synced.kept {
        let path = path.strip_prefix(&session.library.root).unwrap_or(path);
        eprintln!(
            "kept    {}: it is your own, or was edited. The items need proofgraph's file there, \
             so move yours away and run `proofgraph sync`",
            inline(&path.to_string_lossy())
        );
    }
    Ok(synced)
}
