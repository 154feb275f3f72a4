//! The numbers of a banner, and its sentence.

use crate::lock::Reviewer;
use crate::{Banner, counted};

/// One of the numbers of a [`Banner`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Results,
    CompleteResults,
    Definitions,
    CompleteDefinitions,
    Facts,
    GreenFacts,
    Steps,
    GreenSteps,
    ByPerson,
    ByModel,
    OnlyDefined,
    UncheckedFacts,
    UncheckedProofs,
    Disproved,
}

/// A figure with its title, what it counts if that is not items, and its field.
type Row = (Figure, &'static str, Option<&'static str>, fn(&Banner) -> usize);

impl Figure {
    const ROWS: [Row; 14] = [
        (Self::Results, "Results", None, |it| it.results),
        (Self::CompleteResults, "Complete results", None, |it| it.complete_results),
        (Self::Definitions, "Definitions", None, |it| it.definitions),
        (Self::CompleteDefinitions, "Complete definitions", None, |it| it.complete_definitions),
        (Self::Facts, "Facts", Some("fact"), |it| it.facts),
        (Self::GreenFacts, "Green facts", Some("green fact"), |it| it.green_facts),
        (Self::Steps, "Steps", Some("step"), |it| it.steps),
        (Self::GreenSteps, "Green steps", Some("green step"), |it| it.green_steps),
        (Self::ByPerson, "Reviewed by a person", None, |it| it.reviewed_by_person),
        (Self::ByModel, "Reviewed by a model", None, |it| it.reviewed_by_model),
        (Self::OnlyDefined, "Results that are only defined", None, |it| it.only_defined),
        (Self::UncheckedFacts, "Unchecked facts", Some("unchecked fact"), |it| it.unchecked_facts),
        (Self::UncheckedProofs, "Unchecked written proofs", None, |it| it.unchecked_proofs),
        (Self::Disproved, "Errata", Some("disproved claim"), |it| it.disproved),
    ];

    pub fn all() -> [Self; 14] {
        Self::ROWS.map(|row| row.0)
    }

    pub fn title(self) -> &'static str {
        Self::ROWS[self as usize].1
    }

    /// What it counts in each item, unless it counts the items themselves.
    pub fn unit(self) -> Option<&'static str> {
        Self::ROWS[self as usize].2
    }

    pub fn of(self, banner: &Banner) -> usize {
        Self::ROWS[self as usize].3(banner)
    }
}

impl Banner {
    /// The clauses of its sentence, each with the figure that it gives.
    pub fn clauses(&self) -> Vec<(Figure, String)> {
        let is_all_checked = self.unchecked_facts + self.unchecked_proofs == 0;
        let verified = match self.complete_results {
            0 => "none".to_owned(),
            all if all == self.results && is_all_checked => "all".to_owned(),
            some => some.to_string(),
        };
        let reviewed = |count, by: Reviewer| format!("{count} reviewed by {}", by.phrase());
        let unchecked = |count, noun| format!("{} unchecked", counted(count, noun));
        let mut clauses = vec![(Figure::Results, counted(self.results, "result"))];
        if self.results > 0 {
            clauses.push((Figure::CompleteResults, format!("{verified} verified by Lean")));
        }
        let unless_none = [
            (Figure::ByPerson, reviewed(self.reviewed_by_person, Reviewer::Person)),
            (Figure::ByModel, reviewed(self.reviewed_by_model, Reviewer::Model)),
            (Figure::OnlyDefined, format!("{} only defined", self.only_defined)),
            (Figure::UncheckedFacts, unchecked(self.unchecked_facts, "fact")),
            (Figure::UncheckedProofs, unchecked(self.unchecked_proofs, "written proof")),
            (Figure::Disproved, format!("{} disproved", counted(self.disproved, "claim"))),
        ];
        clauses.extend(unless_none.into_iter().filter(|clause| clause.0.of(self) > 0));
        if self.complete_definitions < self.definitions {
            let (green, all) = (self.complete_definitions, counted(self.definitions, "definition"));
            clauses.push((Figure::CompleteDefinitions, format!("{green} of {all} green")));
        }
        clauses
    }
}

impl std::fmt::Display for Banner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Vec::from_iter(self.clauses().into_iter().map(|it| it.1)).join(" · "))
    }
}
