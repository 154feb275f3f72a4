//! The process that runs Lean's kernel: contained, read-only, and started again if a module brings
//! it down.

use proofgraph_audit::ModuleSummary;
use proofgraph_lake::{Project, start_tool};
use proofgraph_model::Result;
use proofgraph_process::Running;
use proofgraph_toolchain::Tool;
use serde::Deserialize;
use serde_json::{Value, json};

use super::results::AuditFailure;
use crate::kernel::Kernel;

#[derive(Deserialize)]
struct Answer {
    module: usize,
    /// For each constant, why Lean's kernel does not accept it.
    rejections: Option<Vec<Option<String>>>,
    refused: Option<String>,
}

pub struct Replay<'a> {
    pub project: &'a Project<'a>,
    /// The `Setup` of `auditor/Auditor/ModuleTable.lean`.
    pub setup: Value,
    pub running: Option<Running>,
}

impl Replay<'_> {
    /// Passes on the summary of each of the modules, which `kernel` has reached from.
    pub fn audit(
        &mut self,
        kernel: &Kernel,
        modules: &[usize],
        take: &mut dyn FnMut(usize, Result<ModuleSummary, AuditFailure>),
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
        while let Some(&module) = left.first() {
            self.project.progress.check_cancelled()?;
            let ours = kernel.check(module);
            let answer = std::iter::from_fn(|| running.next_line()).find_map(|line| {
                let answer = serde_json::from_str::<Answer>(&line).ok();
                noise = line;
                answer.filter(|answer| answer.module == module)
            });
            let Some(Answer { rejections, refused, .. }) = answer else { break };
            let rejections = rejections.ok_or(AuditFailure::Rejected(refused.unwrap_or_default()));
            take(module, rejections.and_then(|leans| kernel.summary(module, &ours?, &leans)));
            noise.clear();
            left = &left[1..];
        }
        match (left, modules) {
            ([], _) => self.running = Some(running),
            (_, &[module]) => take(
                module,
                Err(match running.overruns.pop() {
                    Some(overrun) => AuditFailure::Stopped(overrun.limit),
                    None => AuditFailure::Rejected(format!("Lean crashed on it {}", noise.trim())),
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
        let mut running = start_tool(self.project, Tool::Replay, &[])?;
        running.send(&self.setup.to_string());
        Ok(running)
    }
}
