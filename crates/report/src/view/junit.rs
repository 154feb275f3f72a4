//! The report as JUnit XML: a suite for each page, and a case for each item.
//!
//! A case fails if its item makes the check fail, passes if the item is complete, and is skipped
//! otherwise. One more case holds the errors that belong to no item, and the notes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::options::in_repository;
use super::phrases;
use super::problems::{self, Problem};
use super::terminal::inert;
use crate::{ItemReport, Report};

const LIBRARY: &str = "library";

#[derive(Default)]
struct Suite {
    cases: String,
    /// Tests, failures and skipped.
    counts: [usize; 3],
}

/// `folder` is the library's, from the root of its repository.
pub fn render(report: &Report, folder: &Path) -> String {
    let problems = problems::of(report);
    let mut failures: HashMap<Option<&str>, Vec<&Problem>> = HashMap::new();
    for problem in problems.iter().filter(|problem| problem.fails()) {
        let item = problem.item.filter(|id| report.item(id).is_some());
        failures.entry(item).or_default().push(problem);
    }
    let homes: HashMap<_, _> = (report.pages.iter().rev())
        .flat_map(|page| page.items.iter().map(|item| (item, page.id.as_str())))
        .collect();

    let mut suites: BTreeMap<&str, Suite> = BTreeMap::new();
    let notes = [vec![phrases::judge(report)], report.notes.clone()].concat().join("\n");
    let failed = failures.remove(&None).unwrap_or_default();
    let attributes = format!("classname=\"{LIBRARY}\" name=\"structure and settings\"");
    suites.entry(LIBRARY).or_default().add(&attributes, &failed, None, &notes, folder);
    for item in &report.items {
        let page = homes.get(&item.id).copied().unwrap_or(LIBRARY);
        let attributes = format!(
            "classname=\"{}\" name=\"{}\" file=\"{}\"",
            escape(page),
            escape(&item.id),
            escape(&in_repository(folder, &item.location.file))
        );
        let failed = failures.remove(&Some(&*item.id)).unwrap_or_default();
        let reason = item.reason.as_deref().unwrap_or(item.status.meaning());
        let skipped = (!item.complete).then(|| format!("{}: {reason}", item.status.name()));
        suites.entry(page).or_default().add(&attributes, &failed, skipped, &output(item), folder);
    }

    let totals = [0, 1, 2].map(|at| suites.values().map(|suite| suite.counts[at]).sum());
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    text += &format!("<testsuites name=\"proofgraph\" {}>\n", counts(totals));
    for (name, suite) in suites {
        let (name, counts) = (escape(name), counts(suite.counts));
        text += &format!("  <testsuite name=\"{name}\" {counts}>\n{}  </testsuite>\n", suite.cases);
    }
    text + "</testsuites>\n"
}

impl Suite {
    fn add(
        &mut self,
        attributes: &str,
        failed: &[&Problem],
        skipped: Option<String>,
        output: &str,
        folder: &Path,
    ) {
        self.counts[0] += 1;
        self.cases += &format!("    <testcase {attributes}>\n");
        if let Some(first) = failed.first() {
            self.counts[1] += 1;
            let line = |problem: &&Problem| {
                let file = in_repository(folder, &problem.location.file);
                format!("{file}:{}: {}: {}\n", problem.location.line, problem.code, problem.message)
            };
            self.cases += &format!(
                "      <failure type=\"{}\" message=\"{}\">{}</failure>\n",
                first.code,
                escape(first.message.lines().next().unwrap_or_default()),
                escape(&failed.iter().map(line).collect::<String>())
            );
        } else if let Some(why) = skipped {
            self.counts[2] += 1;
            self.cases += &format!("      <skipped message=\"{}\"/>\n", escape(&why));
        }
        self.cases +=
            &format!("      <system-out>{}</system-out>\n    </testcase>\n", escape(output));
    }
}

fn output(item: &ItemReport) -> String {
    let parts = item.parts().map(|part| format!("\n{} {}", part.label, part.status.name()));
    format!("{}: {}{}", item.status.name(), item.title, parts.collect::<String>())
}

fn counts([tests, failures, skipped]: [usize; 3]) -> String {
    format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"")
}

/// XML has no way to write control characters, or the last two of the basic plane.
fn escape(text: &str) -> String {
    quick_xml::escape::escape(inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
        .into_owned()
}
