//! The report as JUnit XML: a suite for each page, and a case for each item.
//!
//! A case fails if its item makes the check fail, passes if the item is complete, and is skipped
//! otherwise. One more case holds the errors that belong to no item, and the notes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::options::in_repository;
use super::phrases;
use super::problems::{self, Problem};
use super::terminal::inert;
use crate::Report;

const LIBRARY: &str = "library";

/// `folder` is the library's, from the root of its repository.
pub fn render(report: &Report, folder: &Path) -> String {
    let problems = problems::of(report);
    let mut failures: HashMap<Option<&str>, Vec<&Problem>> = HashMap::new();
    for problem in problems.iter().filter(|problem| problem.fails()) {
        let item = problem.item.filter(|id| report.item(id).is_some());
        failures.entry(item).or_default().push(problem);
    }
    let mut failure_of = |item| failures.remove(&item).map(|failed| failure(&failed, folder));
    let homes: HashMap<_, _> = (report.pages.iter().rev())
        .flat_map(|page| page.items.iter().map(|item| (item, page.id.as_str())))
        .collect();

    let mut suites = BTreeMap::new();
    let mut add = |page, mut case: TestCase, output: String| {
        case.set_classname(xml(page)).set_system_out(xml(&output));
        suites.entry(page).or_insert_with(|| TestSuite::new(xml(page))).add_test_case(case);
    };
    let status = failure_of(None).unwrap_or_else(TestCaseStatus::success);
    let notes = [vec![phrases::judge(report)], report.notes.clone()].concat().join("\n");
    add(LIBRARY, TestCase::new("structure and settings", status), notes);
    for item in &report.items {
        let reason = item.reason.as_deref().unwrap_or(item.status.meaning());
        let mut status =
            if item.complete { TestCaseStatus::success() } else { TestCaseStatus::skipped() };
        status.set_message(xml(&format!("{}: {reason}", item.status.name())));
        let mut case = TestCase::new(xml(&item.id), failure_of(Some(&item.id)).unwrap_or(status));
        case.extra.insert("file".into(), xml(&in_repository(folder, &item.location.file)).into());
        let parts = item.parts().map(|part| format!("\n{} {}", part.label, part.status.name()));
        let output = format!("{}: {}{}", item.status.name(), item.title, parts.collect::<String>());
        add(homes.get(&item.id).copied().unwrap_or(LIBRARY), case, output);
    }
    let mut junit = quick_junit::Report::new("proofgraph");
    junit.add_test_suites(suites.into_values()).to_string().expect("writing to memory succeeds")
}

/// There is at least one problem.
fn failure(problems: &[&Problem], folder: &Path) -> TestCaseStatus {
    let line = |problem: &&Problem| {
        let file = in_repository(folder, &problem.location.file);
        format!("{file}:{}: {}: {}\n", problem.location.line, problem.code, problem.message)
    };
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(problems[0].code);
    status.set_message(xml(problems[0].message.lines().next().unwrap_or_default()));
    status.set_description(xml(&problems.iter().map(line).collect::<String>()));
    status
}

/// XML has no way to write control characters, or the last two of the basic plane.
fn xml(text: &str) -> String {
    inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
