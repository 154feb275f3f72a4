//! `proofgraph accept`

use std::collections::HashSet;
use std::io::IsTerminal;

use proofgraph_engine::accept::{Dialogue, Request, Summary, accept};
use proofgraph_model::{Error, Item, ItemId, Result, WithPath};
use proofgraph_report::counted;
use proofgraph_report::review::{Pairing, Signoff};
use proofgraph_report::view::pairing;
use proofgraph_report::view::terminal::inline;

use crate::arguments::{Outcome, Target};
use crate::terminal;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").args(["all", "only", "updated"]).required(true))]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Accept every item that has a Lean statement
    #[arg(long)]
    all: bool,
    /// Accept again what only an update of Lean or of a dependency has changed
    #[arg(long)]
    updated: bool,
    /// Who read them. Say so if it was a model
    #[arg(long, value_name = "NAME", required_unless_present = "dry_run")]
    by: Option<String>,
    /// Do not ask, even on a terminal
    #[arg(long, short)]
    yes: bool,
    /// Show what would be accepted, and record nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let by = inline(args.by.as_deref().unwrap_or_default());
    if by.is_empty() && !args.dry_run {
        return Err(Error::new("`--by` needs the name of whoever read the prose and the Lean"));
    }
    let today = jiff::ZonedDateTime::now().date().to_string();
    let signoff = Signoff { by: &by, date: &today };
    let request = Request { signoff, only_updated: args.updated, dry_run: args.dry_run };
    let is_there = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let mut user = User { is_asked: is_there && !args.yes && !args.dry_run, read: HashSet::new() };
    let Some(accepted) = accept(&args.target.engine(), &request, &mut user)? else {
        return Ok(Outcome::Failed);
    };
    let Summary { items, pairings: count, upgraded, refusals } = accepted;
    let mut text: String =
        refusals.iter().map(|why| format!("Refused {}\n", inline(why))).collect();
    if upgraded > 0 {
        let verb = if args.dry_run { "Would upgrade" } else { "Upgraded" };
        let pairings = counted(upgraded, "pairing");
        text += &format!("{verb} {pairings} from lock format 1, keeping reviewers and dates.\n");
    }
    let what = format!("{} in {}", counted(count, "pairing"), counted(items, "item"));
    text += &match count {
        0 => "Nothing new was accepted.\n".to_owned(),
        _ if args.dry_run => format!("Would accept {what}.\n"),
        _ => format!("Accepted {what}, by {by}.\n"),
    };
    terminal::print(&text)?;
    Ok(Outcome::of(refusals.is_empty()))
}

/// The reviewer at the terminal.
struct User {
    is_asked: bool,
    /// The items whose prose has been shown.
    read: HashSet<ItemId>,
}

impl Dialogue for User {
    fn show(&mut self, item: &Item, pairings: &[Pairing]) -> Result<()> {
        let width = terminal_size::terminal_size().map(|size| usize::from(size.0.0));
        terminal::print(&pairing::render(item, pairings, width, &mut self.read))
    }

    fn agrees(&mut self, item: Option<&Item>) -> Result<bool> {
        match item {
            _ if !self.is_asked => return Ok(true),
            Some(item) => {
                eprint!("Do the prose and the Lean of {} say the same?", inline(&item.id))
            }
            None => eprint!("Accept all of these again?"),
        }
        eprint!(" [y/N] ");
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer).with_path("read", "standard input".as_ref())?;
        Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
    }
}
