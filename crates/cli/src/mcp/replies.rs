//! The engine's answers, cut down to what an agent acts on.

use std::collections::BTreeMap;

use proofgraph_engine::prove::{End, Job, Proved};
use proofgraph_engine::sync::Synced;
use proofgraph_engine::warm::{Assignment, Edited, Reading};
use proofgraph_model::{Result, Severity};
use proofgraph_report::tasks::{Action, Task};
use proofgraph_report::why::{Cause, Explanation};
use proofgraph_report::{Finding, ItemReport, Report, Status};
use serde_json::{Value, json};

/// The most entries in one list of a reply.
const MOST_LISTED: usize = 20;

/// Leaves out the empty fields of an object. Each list is cut, and then ends by saying how many more
/// there are.
fn short(mut reply: Value) -> Value {
    if let Value::Object(fields) = &mut reply {
        fields.retain(|_, value| ![json!(null), json!([]), json!({})].contains(value));
        for list in fields.values_mut().filter_map(Value::as_array_mut) {
            let more = list.len().saturating_sub(MOST_LISTED);
            list.truncate(MOST_LISTED);
            list.extend((more > 0).then(|| json!(format!("and {more} more"))));
        }
    }
    reply
}

pub fn assignment(Assignment { item, repairs, tasks, others }: Assignment) -> Value {
    let names = |action| {
        let mut names: Vec<_> =
            tasks.iter().filter(|task| task.action == action).map(Task::name).collect();
        names.dedup();
        names
    };
    let repairs: Vec<_> = repairs.iter().map(|it| format!("{}: {}", it.name, it.reason)).collect();
    short(json!({
        "item": item,
        "to_mend": repairs,
        "to_state": names(Action::State),
        "to_prove": names(Action::Prove),
        "other_tasks": others,
    }))
}

pub fn synced(synced: Synced, read: Reading) -> Result<Value> {
    synced.skipped.into_iter().next().map_or(Ok(()), Err)?;
    let notices: Vec<_> = synced.changes.iter().flat_map(|change| &change.notices).collect();
    Ok(short(match read {
        Reading::Item(it) => json!({ "lean": it.lean, "version": it.version, "notices": notices }),
        Reading::Page { .. } => {
            json!({ "files_written": synced.changes.len(), "notices": notices })
        }
    }))
}

pub fn edited(edited: Edited) -> Value {
    short(json!(edited))
}

pub fn proved(Proved { jobs, unchecked }: Proved) -> Value {
    let (closed, open): (Vec<_>, Vec<_>) =
        jobs.iter().partition(|job| matches!(job.end, End::Filled(_)));
    let described = |job: &&Job| format!("{}: {}", job.task.place(), job.detail());
    let [written, open] = [&closed, &open].map(|jobs| Vec::from_iter(jobs.iter().map(described)));
    short(json!({
        "closed": closed.len(),
        "written": written,
        "open": open,
        "items_with_errors": (unchecked > 0).then_some(unchecked),
    }))
}

pub fn report(report: &Report) -> Value {
    let item = |item: &ItemReport| {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for part in item.parts().filter(|part| !part.status.is_green()) {
            parts.entry(part.status).or_default().push(&part.label);
        }
        short(
            json!({ "id": item.id, "status": item.status, "reason": item.reason, "parts": parts }),
        )
    };
    let mut items: Vec<_> =
        report.items.iter().filter(|it| !it.complete && it.status != Status::Prose).collect();
    items.sort_by_key(|item| {
        (!item.fails_gate(), item.parts().map(|it| it.status).fold(item.status, Status::min))
    });
    let (mut counts, mut part_counts) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for item in &report.items {
        *counts.entry(item.status).or_default() += 1;
        item.parts().for_each(|part| *part_counts.entry(part.status).or_default() += 1);
    }
    let found = |severity: Severity| {
        let finding = |Finding { code, location, message, help, .. }: &Finding| {
            short(
                json!({ "code": code, "at": location.to_string(), "message": message, "help": help }),
            )
        };
        let all = report.diagnostics.iter().filter(|found| found.severity == severity);
        all.map(finding).collect::<Vec<_>>()
    };
    short(json!({
        "passed": report.passed,
        "totals": report.totals.to_string(),
        "items_by_status": counts,
        "facts_and_steps_by_status": part_counts,
        "items": items.into_iter().map(item).collect::<Vec<_>>(),
        "errors": found(Severity::Error),
        "warnings": found(Severity::Warning),
    }))
}

pub fn explanation(Explanation { name, status, lean, causes, doubts, .. }: Explanation) -> Value {
    let cause = |Cause { chain, status, reason, location }: &Cause| json!({ "name": chain.last(), "status": status, "reason": reason, "at": location.to_string() });
    short(json!({
        "name": name,
        "status": status,
        "context": lean.as_ref().map(|lean| &lean.context),
        "claim": lean.as_ref().map(|lean| &lean.claim),
        "doubts": doubts,
        "causes": causes.iter().map(cause).collect::<Vec<_>>(),
    }))
}
