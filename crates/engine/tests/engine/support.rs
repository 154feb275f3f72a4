//! Scratch libraries, with the evidence that Lean would give of them.

use std::collections::BTreeMap;
use std::fs;

use proofgraph_engine::accept::{Dialogue, Request, Summary, record};
use proofgraph_engine::{Checked, Engine, Quiet, doubts};
use proofgraph_model::evidence::{Claim, Evidence, ItemAudit, ItemEvidence};
use proofgraph_model::{Diagnostic, Item, Library, Result, digest};
use proofgraph_report::doubts::Doubt;
use proofgraph_report::gate::{self, Question, Snapshot};
use proofgraph_report::queue::Waiting;
use proofgraph_report::review::Signoff;
use proofgraph_report::{Report, Status};
use tempfile::TempDir;

const PROOF: &str = "
## Facts & Assumptions

**Given:** An integer $n$.

[F1] Squares are not negative.

## Proof

1.1 We have $0 \\le n^2$. [F1]

2.1 So $0 < n^2 + 1$. [step 1.1] ∎
";

pub struct Scratch {
    folder: TempDir,
    /// The evidence of each item that has Lean, by its id.
    pub lean: BTreeMap<String, ItemEvidence>,
    /// What is wrong with the Lean project.
    pub diagnostics: Vec<Diagnostic>,
}

/// A finished claim that is shown as this text.
pub fn claim(shown: &str) -> Claim {
    Claim { fingerprint: digest([shown]), shown: shown.to_owned(), ..Claim::default() }
}

/// A reviewer who gives this answer to every question.
pub struct Says(pub bool);

impl Dialogue for Says {
    fn show(&mut self, _: &Library, _: &[Waiting]) -> Result<()> {
        Ok(())
    }

    fn agrees(&mut self, _: Option<&Item>) -> Result<bool> {
        Ok(self.0)
    }

    fn answer(&mut self, _: &str, _: &Doubt) -> Result<String> {
        Ok("it is meant".to_owned())
    }
}

pub const REQUEST: Request = Request {
    signoff: Signoff { by: "a test", reviewer: None, date: "2027-01-01", answers: &[] },
    only_updated: false,
    again: false,
    parts: &[],
    answers: &[],
    dry_run: false,
};

impl Scratch {
    /// A library of these items, each with finished Lean that nobody has accepted. The kind follows
    /// from the id, and a lemma has the fact F1 and the steps 1.1 and 2.1.
    pub fn of(ids: &[&str]) -> Self {
        let mut scratch = Self {
            folder: TempDir::new().unwrap(),
            lean: BTreeMap::new(),
            diagnostics: Vec::new(),
        };
        scratch.write("library.toml", "");
        ids.iter().for_each(|id| scratch.add(id));
        scratch
    }

    pub fn accepted(ids: &[&str]) -> Self {
        let scratch = Self::of(ids);
        assert_eq!(scratch.accept().refusals, [""; 0]);
        scratch
    }

    pub fn add(&mut self, id: &str) {
        let (kind, heading, proof) = match id.split('-').next() {
            Some("def") => ("definition", "Definition", ""),
            Some("fs") => ("false-statement", "Statement", ""),
            Some("rem") => ("remark", "Statement", ""),
            Some("thm") => ("theorem", "Statement", ""),
            _ => ("lemma", "Statement", PROOF),
        };
        let front =
            format!("id: {id}\nkind: {kind}\ntitle: Title of {id}\nstatus: draft\ndeps: []");
        let prose = format!("---\n{front}\n---\n\n## {heading}\n\nThe claim holds.\n{proof}");
        self.write(&format!("items/{id}.md"), &prose);
        let mut audit = ItemAudit {
            statement: Some(claim(&format!("theorem {} : P", id.replace('-', "_")))),
            has_theorem: kind != "definition",
            has_denial: kind == "false-statement",
            ..ItemAudit::default()
        };
        if !proof.is_empty() {
            let parts = [("F1", "∀ x, 0 ≤ x ^ 2"), ("1.1", "0 ≤ n ^ 2"), ("2.1", "0 < n ^ 2 + 1")];
            audit.parts = parts.map(|(label, shown)| (label.into(), claim(shown))).into();
            audit.conclusions = vec![audit.parts.keys().cloned().collect()];
        }
        self.lean.insert(id.to_owned(), ItemEvidence::Audited(Box::new(audit)));
    }

    pub fn remove(&mut self, id: &str) {
        fs::remove_file(self.folder.path().join(format!("items/{id}.md"))).unwrap();
        self.lean.remove(id);
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    /// A file's text, which is empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    /// Replaces some text, which has to be there, wherever it stands in a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no {old:?} in\n{text}");
        self.write(name, &text.replace(old, new));
    }

    pub fn audit(&mut self, id: &str) -> &mut ItemAudit {
        let Some(ItemEvidence::Audited(audit)) = self.lean.get_mut(id) else { panic!("no {id}") };
        audit
    }

    /// The Lean of `ID` or `ID#LABEL`.
    pub fn claim(&mut self, name: &str) -> &mut Claim {
        match name.split_once('#') {
            Some((id, label)) => self.audit(id).parts.get_mut(label).unwrap(),
            None => self.audit(name).statement.as_mut().unwrap(),
        }
    }

    pub fn engine(&self) -> Engine<'static> {
        Engine::new(self.folder.path(), &Quiet)
    }

    pub fn check(&self) -> Checked<'static> {
        let session = self.engine().open().unwrap();
        let items =
            self.lean.iter().map(|(id, it)| (session.library.resolve(id).unwrap(), it.clone()));
        let evidence = Evidence {
            items: items.collect(),
            diagnostics: self.diagnostics.clone(),
            ..Evidence::default()
        };
        session.judge(evidence)
    }

    pub fn report(&self) -> Report {
        self.check().report
    }

    pub fn accept(&self) -> Summary {
        record(&self.engine(), &self.check(), &REQUEST, &mut Says(true)).unwrap().unwrap()
    }

    /// Asserts statuses, given as `name=status` with spaces between, and gives the report.
    #[track_caller]
    pub fn has(&self, expected: &str) -> Report {
        let report = self.report();
        let found = expected.split_whitespace().map(|pair| {
            let name = pair.split('=').next().unwrap();
            format!("{name}={}", status(&report, name).name())
        });
        assert_eq!(found.collect::<Vec<_>>().join(" "), expected);
        report
    }

    /// The library as it is now, to serve as a base.
    pub fn snapshot(&self) -> Snapshot {
        snapshot(&self.check())
    }

    /// Checks the library as a change to `base`, with these digests approved.
    pub fn compare(&self, base: &Snapshot, allowed: &[String]) -> Checked<'static> {
        let mut checked = self.check();
        let question = Question {
            reference: "main",
            commit: Some("0123456789abcdef0123456789abcdef01234567"),
            base,
            head: &snapshot(&checked),
            strays: &[],
            lacks_sandbox: false,
            is_narrowed: false,
            allowed,
            errors_only: false,
            is_merged: false,
            doubts: &|reviews, items| doubts::find(&checked, reviews, items).unwrap(),
        };
        let mut report = checked.report.clone();
        gate::compare(&question, &checked.inputs(), &mut report);
        checked.report = report;
        checked
    }
}

fn snapshot(checked: &Checked) -> Snapshot {
    let config = checked.library.config.clone();
    Snapshot::new(&checked.inputs(), &checked.report, config, BTreeMap::new())
}

fn status(report: &Report, name: &str) -> Status {
    let (id, label) = name.split_once('#').unwrap_or((name, ""));
    let item = report.item(id).unwrap();
    match label {
        "" => item.status,
        _ => item.parts().find(|part| part.label == label).unwrap().status,
    }
}
