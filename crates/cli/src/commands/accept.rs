//! `proofgraph accept`

use std::collections::{BTreeSet, HashSet};
use std::io::IsTerminal;

use proofgraph_lean::Vacuous;
use proofgraph_model::evidence::{Audit, ItemEvidence};
use proofgraph_model::{Error, Format, Item, ItemId, Library, OnPath, Result, files};
use proofgraph_report::counted;
use proofgraph_report::lock::{LOCK_FILE, STATEMENT};
use proofgraph_report::review::{Pairing, Review, Reviews, Signature, unshowable};
use proofgraph_report::view::pairing;
use proofgraph_report::view::terminal::inline;

use super::Outcome;
use crate::session::{Checked, Effort, Session, Target};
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

/// An item's pairings: those that are to be accepted, and the others.
struct Proposal<'a> {
    id: ItemId,
    new: Vec<Pairing<'a>>,
    rest: Vec<Pairing<'a>>,
    audit: &'a Audit,
}

pub fn run(args: Args) -> Result<Outcome> {
    let by = inline(args.by.as_deref().unwrap_or_default());
    if by.is_empty() && !args.dry_run {
        return Err(Error::new("`--by` needs the name of whoever read the prose and the Lean"));
    }
    let session = Session::open(&args.target)?;
    if session.library.format == Format::SavedPage {
        return Err(Error::new("a saved page has no Lean")
            .help("`proofgraph import` makes a library of it"));
    }
    let selected = session.selected();
    let checked = session.check(Effort::default())?;
    let Checked { library, lock, evidence, workspace, .. } = &checked;
    let pins = evidence.run.as_ref().map_or("", |run| &run.pins);
    let reviews = Reviews::new(library, lock, evidence);

    let mut refusals = Vec::new();
    let mut proposals = Vec::new();
    for &id in &selected {
        let name = &library[id].id;
        let pairings = evidence.audit(id).map(|audit| (reviews.pairings(id, audit), audit));
        match (pairings.filter(|found| !found.0.is_empty()), evidence.items.get(&id)) {
            (Some((pairings, audit)), _) => {
                if let Some(why) = unreadable(library, id, &pairings) {
                    refusals.push(format!("{name}: {why}; see `proofgraph check`"));
                    continue;
                }
                let (new, rest) = pairings.into_iter().partition(|pairing| match pairing.review {
                    _ if pairing.claim.is_unreadable => false,
                    Review::Accepted(_) => false,
                    Review::Stale(entry) if args.updated => {
                        reviews.differs_only_in_lean(pairing, entry)
                            && audit.sources.starts_with(&entry.sources)
                            && !pins.starts_with(&entry.pins)
                    }
                    Review::Rejected(_) | Review::Stale(_) | Review::Missing => !args.updated,
                });
                proposals.push(Proposal { id, new, rest, audit });
            }
            (None, Some(ItemEvidence::Failed(why) | ItemEvidence::Blocked(why, _))) => {
                refusals.push(format!("{name}: its Lean could not be checked: {why}"));
            }
            (None, _) if args.target.only.iter().any(|only| library.resolve(only) == Some(id)) => {
                refusals.push(format!("{name}: it has no Lean statement yet"));
            }
            (None, _) => {}
        }
    }

    let changed: BTreeSet<_> =
        proposals.iter().filter(|p| !p.new.is_empty()).map(|p| p.id).collect();
    let vacuous = workspace.probe(library, &changed)?;
    let asks = !args.yes
        && !args.dry_run
        && std::io::stdin().is_terminal()
        && std::io::stdout().is_terminal();
    let width = terminal_size::terminal_size().map(|size| usize::from(size.0.0));
    let today = jiff::ZonedDateTime::now().date().to_string();
    let mut updated = lock.clone();
    let signature = Signature { by: &by, date: &today };
    let (mut items, mut count, mut upgraded) = (0, 0, 0);
    let mut read = HashSet::new();
    for mut proposal in proposals {
        let item = &library[proposal.id];
        if !proposal.new.is_empty() {
            terminal::print(&pairing::render(item, &proposal.new, width, &mut read))?;
        }
        refusals.extend(proposal.withdraw(item, &vacuous));
        if !proposal.new.is_empty()
            && asks
            && !args.updated
            && !confirm(&format!("Do the prose and the Lean of {} say the same?", item.id))?
        {
            continue;
        }
        items += usize::from(!proposal.new.is_empty());
        count += proposal.new.len();
        let Proposal { id, new, rest, audit } = &proposal;
        upgraded += rest.iter().filter(|p| p.entries.iter().any(|e| e.is_format_1())).count();
        reviews.record(&mut updated, (*id, audit), [new, rest], &signature);
    }
    if count > 0 && asks && args.updated && !confirm("Accept all of these again?")? {
        return Ok(Outcome::Failed);
    }
    if !args.dry_run && updated.text() != lock.text() {
        files::write_within(&library.root, &library.root.join(LOCK_FILE), updated.text())?;
    }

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

impl Proposal<'_> {
    /// Takes out what cannot be accepted, and says why. A refused statement takes its steps along.
    fn withdraw(&mut self, item: &Item, vacuous: &[Vacuous]) -> Vec<String> {
        let mut refusals = Vec::new();
        let mut is_refused = false;
        for pairing in std::mem::take(&mut self.new) {
            let is_statement = pairing.part == STATEMENT;
            let label = if is_statement { "" } else { pairing.part };
            let is_own =
                |id: &str| id == item.id || item.aliases.iter().any(|alias| alias.value == id);
            let found = vacuous.iter().find(|found| is_own(&found.id) && found.label == label);
            let why = match found.filter(|_| is_statement || !may_be_absurd(item, label)) {
                _ if let Review::Rejected(entry) = pairing.review => {
                    Some(Reviews::rejection(entry))
                }
                _ if let Some(why) = &pairing.claim.unshowable => Some(unshowable(why)),
                _ if pairing.claim.is_trivial => {
                    Some("its Lean is a bare `True`, which says nothing".to_owned())
                }
                Some(found) => Some(format!(
                    "it is vacuous: `{}` derives `False` from what it assumes",
                    found.tactic
                )),
                None => None,
            };
            is_refused |= is_statement && why.is_some();
            let place = if is_statement { item.id.clone() } else { format!("{}#{label}", item.id) };
            if why.is_some() || is_refused { &mut self.rest } else { &mut self.new }.push(pairing);
            refusals.extend(why.map(|why| format!("{place}: {why}")));
        }
        refusals
    }
}

/// Why an item's prose cannot be reviewed, if a file that holds some of it could not be read.
fn unreadable(library: &Library, id: ItemId, pairings: &[Pairing]) -> Option<String> {
    if library[id].markup.incomplete {
        return Some("its prose cannot be read".to_owned());
    }
    let mut linked = pairings.iter().flat_map(|pairing| &pairing.linked);
    let lost = linked.find(|linked| library[linked.id].markup.incomplete)?;
    Some(format!("it links {}, whose prose cannot be read", lost.name))
}

/// Whether the prose means this step to stand under assumptions that cannot hold: in a proof by
/// contradiction, in a refutation, or as the empty base of an induction.
fn may_be_absurd(item: &Item, label: &str) -> bool {
    item.states_falsehood
        || item.proof_strategy.as_ref().is_some_and(|strategy| strategy.value == "contradiction")
        || item.steps.iter().any(|step| {
            step.has_tag("assume-contra") || step.label.value == label && step.has_tag("base")
        })
}

fn confirm(question: &str) -> Result<bool> {
    eprint!("{} [y/N] ", inline(question));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).on("read", "standard input".as_ref())?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
