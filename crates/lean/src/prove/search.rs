//! Trying candidates at many holes in one Lean process. `ProofgraphSearch.lean` is the other half.

use proofgraph_model::evidence::{Form, Hole, Shape};
use proofgraph_model::{Result, fact_label, files};
use proofgraph_skeleton::Outline;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::bench::{Workbench, first_error};

/// The tactics that are tried in order, unless `prove.tactics` replaces them. Those that a file
/// does not import cost nothing.
pub const LADDER: &[&str] = &[
    "assumption",
    "omega",
    "decide",
    "grind",
    "simp_all",
    "decide +kernel",
    "grind [Rat.abs]",
    "norm_num",
    "ring",
    "linarith",
    "positivity",
    "nlinarith",
    "field_simp; ring",
    "simp_all [← Rat.not_lt, Rat.lt_div_iff, Rat.div_lt_iff] <;> grind",
    "open Lean.Grind in\n  grind [!OrderedRing.mul_pos_iff, !Field.IsOrdered.inv_pos_iff, !Rat.natCast_nonneg]",
    "aesop",
    "exact?",
];

pub struct Request<'a> {
    pub hole: &'a Hole,
    /// Tried in order, until one works.
    pub candidates: Vec<String>,
    /// Look for a counterexample if none does.
    pub refute: bool,
}

/// A candidate that did not work.
#[derive(Clone, Debug, Serialize)]
pub struct Attempt {
    pub lean: String,
    pub error: String,
}

#[derive(Default)]
pub struct Found {
    /// As Lean shows it. Absent for a draft, and for a `sorry` that stands for no proof.
    pub goal: Option<String>,
    pub is_term: bool,
    pub failures: Vec<Attempt>,
    /// Values of the variables under which the hypotheses hold and the goal does not.
    pub counterexample: Option<String>,
    /// Each candidate that worked, with its text or, for a search tactic, what it found.
    successes: Vec<(String, String)>,
    /// How many goals came to the hole, as after `<;>`.
    visits: usize,
}

impl Found {
    /// The first candidate that worked and the text to write, if every goal there was closed.
    pub fn answer(&self) -> Option<(&str, String)> {
        let (candidate, first) = self.successes.first()?;
        let mut texts: Vec<_> = self.successes.iter().map(|(_, text)| text.as_str()).collect();
        texts.sort();
        texts.dedup();
        let text = match texts.len() {
            1 => first.clone(),
            _ => format!("solve | ({})", texts.join(") | (")),
        };
        (self.successes.len() >= self.visits).then_some((candidate, text))
    }
}

#[derive(Deserialize)]
struct Event {
    hole: usize,
    event: String,
    text: String,
}

impl Workbench<'_> {
    /// What each request came to. An attempt that brings Lean down costs only itself.
    pub fn search(&self, mut requests: Vec<Request>) -> Result<Vec<Found>> {
        let mut found: Vec<_> = requests.iter().map(|_| Found::default()).collect();
        while let Some(fatal) = self.search_once(&requests, &mut found)? {
            for (at, (request, found)) in requests.iter_mut().zip(&mut found).enumerate() {
                found.visits = 0;
                let worked: Vec<_> = found.successes.drain(..).map(|success| success.0).collect();
                let has_failed = |text: &String| found.failures.iter().any(|f| f.lean == *text);
                request
                    .candidates
                    .retain(|text| !has_failed(text) || worked.contains(text) && at != fatal.hole);
                request.refute &= at != fatal.hole || fatal.event != "refuting";
            }
        }
        Ok(found)
    }

    fn scratch_text(&self, requests: &[Request]) -> String {
        let text = &self.module().text;
        let header = Outline::new(text).header().1;
        let mut edits = vec![(header..header, " import ProofgraphSearch\n".to_owned())];
        for (at, Request { hole, .. }) in requests.iter().enumerate() {
            if hole.shape == Shape::Proof {
                edits.push((hole.range.clone(), format!("proofgraph_hole% {at}")));
            }
        }
        proofgraph_model::apply_edits(text, edits) + "\nproofgraph_drafts%\n"
    }

    fn job(&self, requests: &[Request]) -> String {
        let parts = self.audit.parts.iter();
        let facts =
            parts.filter(|(label, c)| fact_label(label).is_some() && c.form == Form::Proved);
        let requests = requests.iter().map(|Request { hole, candidates, refute }| {
            json!({ "shape": hole.shape, "candidates": candidates, "refute": refute })
        });
        let job = json!({
            "seconds": self.library.config.prove.seconds,
            "facts": facts.map(|fact| fact.0).collect::<Vec<_>>(),
            "requests": requests.collect::<Vec<_>>(),
        });
        job.to_string()
    }

    /// Gives the event that began the attempt in which Lean died, if it did.
    fn search_once(&self, requests: &[Request], all: &mut [Found]) -> Result<Option<Event>> {
        let file = self.scratch.path().join("Search.lean");
        files::write_unsynced(&file.with_extension("json"), self.job(requests).as_bytes())?;
        let running =
            self.start(&file, &self.scratch_text(requests), &["-DElab.async=false".as_ref()])?;
        let mut under_way: Option<Event> = None;
        let id = &self.library[self.item].id;
        let finished = running.finish(|line| {
            let Ok(event) = serde_json::from_str::<Event>(line) else { return };
            let Some(found) = all.get_mut(event.hole) else { return };
            let lean = under_way.take().map(|begun| begun.text).unwrap_or_default();
            match event.event.as_str() {
                "tactic" | "term" => {
                    self.project.progress.advance("Proving", event.hole, requests.len(), id);
                    found.visits += 1;
                    found.is_term = event.event == "term";
                    found.goal.get_or_insert(event.text);
                }
                "trying" if requests[event.hole].candidates.contains(&event.text) => {
                    under_way = Some(event)
                }
                "refuting" if requests[event.hole].refute => under_way = Some(event),
                "proved" => found.successes.push((lean, event.text)),
                "failed" => found.failures.push(Attempt { lean, error: event.text }),
                "refuted" => found.counterexample = Some(event.text),
                _ => {}
            }
        });
        match &under_way {
            Some(Event { hole, event, text }) if event == "trying" => {
                let limit = finished.overruns.last().map(|overrun| overrun.limit.as_str());
                let error = limit.unwrap_or("it crashed Lean, or ignored the time limit").into();
                all[*hole].failures.push(Attempt { lean: text.clone(), error });
            }
            Some(_) => {}
            None => {
                let error =
                    first_error(&finished.log).unwrap_or_else(|| match finished.succeeded() {
                        true => "Lean has no proposition to prove there".to_owned(),
                        false => finished.cause(),
                    });
                for (request, found) in requests.iter().zip(all) {
                    if found.failures.is_empty() && found.successes.is_empty() {
                        let fail =
                            |lean: &String| Attempt { lean: lean.clone(), error: error.clone() };
                        found.failures = request.candidates.iter().map(fail).collect();
                    }
                }
            }
        }
        Ok(under_way)
    }
}
