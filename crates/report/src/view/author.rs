//! The text of `why` and `next`.

use proofgraph_model::Binding;

use super::phrases;
use super::terminal::{BOLD, DIM, chip, inert, inline};
use crate::agenda::{Agenda, Repair};
use crate::tasks::{Action, Task};
use crate::why::{Doubted, Explanation};
use crate::{Status, counted};

fn indented(text: &str) -> String {
    textwrap::indent(&(inert(text.trim_end()) + "\n"), "      ")
}

pub fn why(explanation: &Explanation) -> String {
    let Explanation { name, status, complete, location, lean, causes, .. } = explanation;
    let is_incomplete = status.is_green() && *complete == Some(false);
    let but = if is_incomplete { ", but not complete" } else { "" };
    let mut text =
        format!("{BOLD}{}{BOLD:#} is {}{but}: {}\n", inline(name), chip(*status), status.meaning());
    let lean = lean.as_ref();
    let rows = [
        ("prose", Some(location.to_string())),
        ("Lean", lean.and_then(|lean| Some(lean.location.as_ref()?.to_string()))),
        ("proved by", lean.and_then(|lean| lean.proved_by.clone())),
        ("accepted", lean.and_then(|lean| lean.accepted_by()).map(|all| format!("by {all}"))),
    ];
    for (name, value) in rows {
        text.extend(value.map(|value| format!("  {DIM}{name:<10}{DIM:#}{}\n", inline(&value))));
    }
    if explanation.foundation && *status == Status::Unstated {
        text += "\nIt is among the `foundations`: Lean's own notions stand in for it.\n";
    } else if !explanation.unstated_deps.is_empty() {
        let names = inline(&phrases::listed(explanation.unstated_deps.iter().map(String::as_str)));
        text += &format!("\nIts Lean does without what has no Lean of its own: {names}.\n");
    }
    if !causes.is_empty() {
        text += &format!("\n{} in its way:\n", counted(causes.len(), "thing"));
    }
    for cause in causes {
        text += &format!("\n  {} {}\n", chip(cause.status), inline(&cause.chain.join(" → ")));
        text += &indented(&format!("{}: {}", cause.location, cause.reason));
    }
    for Doubted { name, doubt } in &explanation.doubts {
        text += &format!("\n  {BOLD}doubt{BOLD:#} {}\n", inline(name));
        text += &indented(&doubt.to_string());
    }
    text
}

pub fn agenda(agenda: &Agenda) -> String {
    let Agenda { ready, waiting, failures, tasks, rejected, statuses, binding, .. } = agenda;
    let repair = |Repair { name, status, reason, location }: &Repair| {
        let verb = if *status == Status::Rejected { "restate" } else { "mend" };
        let reason = reason.lines().next().unwrap_or_default();
        let [name, place] = [inline(name), inline(&location.to_string())];
        format!("{verb} {BOLD}{name}{BOLD:#} {DIM}· {place}{DIM:#}\n{}\n", indented(reason))
    };
    let mut text: String = failures.iter().chain(rejected).map(repair).collect();
    text.extend(tasks.iter().map(|one| task(one) + "\n"));
    text += &format!("{} ready", counted(*ready, "task"));
    text.extend((*ready > tasks.len()).then(|| format!(", {} shown", tasks.len())));
    text.extend((*waiting > 0).then(|| format!(" · {waiting} waiting")));
    text += "\n";
    for (action, has_hole, hint) in [
        (Action::State, false, "`proofgraph sync --only ID` writes an item's skeleton.\n"),
        (Action::Prove, true, "`proofgraph prove` tries tactics on the gaps.\n"),
    ] {
        let helps = |task: &Task| task.action == action && task.hole.is_some() == has_hole;
        text.extend((*binding == Binding::OwnFile && tasks.iter().any(helps)).then_some(hint));
    }
    for (wanted, what) in [
        (
            &[Status::Failed, Status::Blocked, Status::Disproved][..],
            "to mend: `proofgraph check` shows the errors",
        ),
        (&[Status::Stale, Status::Unreviewed], "to review: `proofgraph review` shows them"),
        (&[Status::Unchecked], "with Lean that was not checked, and so left out"),
    ] {
        let count = statuses.iter().filter(|item| wanted.iter().any(|s| item.contains(s))).count();
        text.extend((count > 0).then(|| format!("{} {what}.\n", counted(count, "item"))));
    }
    text
}

fn task(task: &Task) -> String {
    let verb = if task.action == Action::State { "state" } else { "prove" };
    let unblocks = match task.unblocks {
        0 => String::new(),
        count => format!(" · unblocks {}", counted(count, "item")),
    };
    let place =
        inline(&task.hole.as_ref().map_or(&task.location, |hole| &hole.location).to_string());
    let helper = task.hole.as_ref().and_then(|hole| hole.helper.as_ref());
    let name = inline(&task.place());
    let mut text = format!("{verb} {BOLD}{name}{BOLD:#}{unblocks} {DIM}· {place}{DIM:#}\n");
    let prose =
        if task.label.is_some() || task.title.is_empty() { &task.prose } else { &task.title };
    let prose = inline(prose);
    let lines = textwrap::wrap(&prose, 92);
    let more = if lines.len() > 1 { " …" } else { "" };
    text += &indented(&format!("{}{more}", lines[0]));
    let claim = task.claim.as_ref().filter(|_| task.action == Action::Prove && helper.is_none());
    text.extend(claim.map(|claim| indented(&format!("⊢ {claim}"))));
    text
}
