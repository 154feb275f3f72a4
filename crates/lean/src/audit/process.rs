//! The auditor process: contained, read-only, and started again if a module brings it down.

use std::collections::{BTreeSet, HashMap, HashSet};

use proofgraph_model::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use super::facts::Facts;
use super::origins::Origins;
use crate::lake::Project;
use crate::process::Running;

#[derive(Deserialize)]
struct Answer {
    module: usize,
    report: Option<Facts>,
    refused: Option<String>,
    #[serde(default)]
    axioms: Vec<(String, Vec<String>)>,
}

pub struct Auditor<'a> {
    pub project: &'a Project<'a>,
    /// The `Setup` of `auditor/Auditor/World.lean`, but for `clean`.
    pub setup: Value,
    /// The trusted constants that rest on the standard axioms alone.
    pub clean: BTreeSet<String>,
    pub origins: Origins,
    pub running: Option<Running>,
}

type Verdict = Result<Facts, Refusal>;

impl Auditor<'_> {
    /// Passes on a verdict for each of the modules.
    pub fn audit(&mut self, modules: &[usize], take: &mut dyn FnMut(usize, Verdict)) -> Result<()> {
        let mut running = match self.running.take() {
            Some(running) => running,
            None => self.start()?,
        };
        running.send(&json!(modules).to_string());
        let mut left = modules;
        let mut noise = String::new();
        while let Some(&next) = left.first() {
            let Some(line) = running.next_line() else { break };
            match serde_json::from_str::<Answer>(&line) {
                Ok(answer) if answer.module == next => {
                    take(next, self.verdict(answer));
                    left = &left[1..];
                }
                _ => noise = line,
            }
        }
        match (left, modules) {
            ([], _) => self.running = Some(running),
            (_, &[module]) => take(
                module,
                Err(match running.overruns.pop() {
                    Some(overrun) => Refusal::Stopped(overrun.limit),
                    None => {
                        Refusal::Rejected(format!("the auditor crashed on it {}", noise.trim()))
                    }
                }),
            ),
            // Modules are replayed side by side, so the culprit shows only when it is alone.
            _ => {
                drop(running);
                left.iter().try_for_each(|&module| self.audit(&[module], take))?;
            }
        }
        Ok(())
    }

    fn start(&mut self) -> Result<Running> {
        let project = self.project;
        let (program, access) = (project.tools.auditor(), project.read_access());
        let mut running = project.start(&program, ["audit"], project.scratch.path(), &access)?;
        self.setup["clean"] = json!(self.clean);
        running.send(&self.setup.to_string());
        Ok(running)
    }

    fn verdict(&mut self, answer: Answer) -> Verdict {
        let Some(mut facts) = answer.report else {
            return Err(Refusal::Rejected(answer.refused.unwrap_or_default()));
        };
        // Blocks are told apart by their printed names.
        let mut names = HashSet::new();
        if let Some(block) = facts.blocks.iter().find(|block| !names.insert(&block.name)) {
            return Err(Refusal::Rejected(format!("two declarations print as `{}`", block.name)));
        }
        let axioms: HashMap<_, _> = answer.axioms.into_iter().collect();
        facts.settle(&axioms, &mut self.origins);
        self.clean
            .extend(axioms.into_iter().filter(|found| found.1.is_empty()).map(|found| found.0));
        Ok(facts)
    }
}
