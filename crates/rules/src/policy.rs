//! The configuration's say over findings: rule levels and exceptions.

use std::collections::{HashMap, HashSet};

use proofgraph_model::{Code, Config, Diagnostic, Severity};

use crate::rule::severity;
use crate::rules::rules;

/// Sets levels and drops what is off or excused. Codes that are no rule's pass through untouched.
/// Applying it twice changes nothing more.
pub fn apply_policy(config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    let table: HashMap<_, _> = rules().map(|rule| (rule.code, rule)).collect();
    let excused: HashSet<_> = config.exceptions.iter().map(|e| (&*e.rule, &*e.item)).collect();
    let is_excused = |found: &Diagnostic| {
        found.item.as_deref().is_some_and(|item| excused.contains(&(found.code.0, item)))
    };
    diagnostics.retain_mut(|found| {
        // An excused dependency on an example stays in sight.
        if found.code == Code::B_LEAF_CONTENT && is_excused(found) {
            (found.code, found.severity) = (Code::B_LEAF_LEGACY, Severity::Warning);
        }
        let Some(rule) = table.get(found.code.0).filter(|rule| !rule.locked) else { return true };
        let kept = rule.configured(config).map_or(Some(found.severity), severity);
        found.severity = kept.unwrap_or(found.severity);
        kept.is_some() && !is_excused(found)
    });
}
