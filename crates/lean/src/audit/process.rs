//! The auditor process: contained, read-only, and started again if a module brings it down.

use std::collections::HashSet;

use proofgraph_model::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Refusal;
use super::facts::Facts;
use super::origins::Origins;
use crate::kernel::{Kernel, Spellings};
use crate::lake::Project;
use crate::process::Running;
use crate::tools::Tool;

#[derive(Deserialize)]
struct Answer {
    module: usize,
    report: Option<Facts>,
    refused: Option<String>,
    #[serde(default)]
    names: Spellings,
}

pub struct Auditor<'a> {
    pub project: &'a Project<'a>,
    /// The `Setup` of `auditor/Auditor/World.lean`.
    pub setup: Value,
    pub origins: Origins,
    pub running: Option<Running>,
}

type Verdict = Result<Facts, Refusal>;

impl Auditor<'_> {
    /// Passes on both kernels' verdict for each of the modules, which `kernel` has reached from.
    pub fn audit(
        &mut self,
        kernel: &Kernel,
        modules: &[usize],
        take: &mut dyn FnMut(usize, Verdict),
    ) -> Result<()> {
        let reached = json!(kernel.reached());
        if self.setup["reached"] != reached {
            (self.setup["reached"], self.running) = (reached, None);
        }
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
                    take(next, self.verdict(kernel, answer));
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
                left.iter().try_for_each(|&module| self.audit(kernel, &[module], take))?;
            }
        }
        Ok(())
    }

    fn start(&self) -> Result<Running> {
        let mut running = self.project.start_tool(Tool::Replay, &[])?;
        running.send(&self.setup.to_string());
        Ok(running)
    }

    fn verdict(&mut self, kernel: &Kernel, answer: Answer) -> Verdict {
        let Some(mut facts) = answer.report else {
            return Err(Refusal::Rejected(answer.refused.unwrap_or_default()));
        };
        // Blocks are told apart by their printed names.
        let mut names = HashSet::new();
        if let Some(block) = facts.blocks.iter().find(|block| !names.insert(&block.name)) {
            return Err(Refusal::Rejected(format!("two declarations print as `{}`", block.name)));
        }
        kernel.judge(answer.module, &mut facts, &answer.names)?;
        facts.settle(&mut self.origins);
        Ok(facts)
    }
}
