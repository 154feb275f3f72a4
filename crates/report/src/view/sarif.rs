//! The report as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use proofgraph_model::{Location, Severity};
use proofgraph_rules::find_rule;
use serde_json::{Value, json};

use super::options::in_repository;
use super::problems::{self, OWN_CODES, Problem};
use super::terminal::inert;
use crate::Report;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_');

/// `folder` is the library's, from the root of its repository.
pub fn render(report: &Report, folder: &Path) -> String {
    let problems = problems::of(report);
    let codes: BTreeSet<_> = problems.iter().map(|problem| problem.code).collect();
    let result = |problem: &Problem| {
        let related = problem.related.iter().enumerate().map(|(id, related)| {
            let physical = place(&related.location, folder);
            json!({ "id": id, "physicalLocation": physical, "message": message(&related.message) })
        });
        let mut result = json!({
            "ruleId": problem.code,
            "ruleIndex": codes.range(..problem.code).count(),
            "level": match problem.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            "message": message(&problem.message),
            "locations": [{ "physicalLocation": place(&problem.location, folder) }],
            "relatedLocations": related.collect::<Vec<_>>(),
        });
        if let Some(item) = problem.item {
            result["locations"][0]["logicalLocations"] = json!([{ "name": item }]);
        }
        if report.base.is_some() {
            result["baselineState"] = json!(if problem.is_inherited { "unchanged" } else { "new" });
        }
        result
    };
    let notes =
        report.notes.iter().map(|note| json!({ "level": "note", "message": message(note) }));
    let run = json!({
        "tool": { "driver": {
            "name": "proofgraph",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": codes.iter().map(|code| rule(code)).collect::<Vec<_>>(),
        } },
        "invocations": [{
            "executionSuccessful": true,
            "exitCode": u8::from(!report.passed),
            "toolExecutionNotifications": notes.collect::<Vec<_>>(),
        }],
        "columnKind": "unicodeCodePoints",
        "results": problems.iter().map(result).collect::<Vec<_>>(),
    });
    format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(code: &str) -> Value {
    let own = OWN_CODES.iter().find(|own| own.0 == code).map_or(code, |own| own.1);
    let (summary, why) = find_rule(code).map_or((own, own), |rule| (rule.summary, rule.why));
    json!({
        "id": code,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": why },
        "help": { "text": why, "markdown": why },
    })
}

fn place(location: &Location, folder: &Path) -> Value {
    let uri = utf8_percent_encode(&in_repository(folder, &location.file), IN_PATH).to_string();
    json!({
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": location.line, "startColumn": location.column },
    })
}

/// In a SARIF message, braces make a placeholder and `[text](target)` makes a link.
fn message(text: &str) -> Value {
    let text = inert(text).replace('{', "{{").replace('}', "}}");
    match text.contains("](") {
        true => {
            json!({ "text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") })
        }
        false => json!({ "text": text }),
    }
}
