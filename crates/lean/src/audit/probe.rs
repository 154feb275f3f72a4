//! The probe process, which looks for what makes a doubt, and the cache of its answers.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_lake::{Project, start_tool};
use proofgraph_model::evidence::{Examined, Probed};
use proofgraph_model::{Digest, Error, ItemId, Library, Result, digest};
use proofgraph_skeleton::ModuleName;
use proofgraph_store as store;
use proofgraph_toolchain::Tool;
use serde_json::json;

use super::results::ProjectAudit;
use super::targets::{Target, Targets, tags};

/// What the probe found about a target, or why it could not look.
type Answer = Result<Vec<Examined>, String>;

/// For the name of each target, its key when it was last examined, and what was found.
type Cache = BTreeMap<String, (Digest, Vec<Examined>)>;

/// What a check leaves for the probe.
pub struct Probe {
    pub audit: ProjectAudit,
    /// The name of each of the audit's modules.
    pub names: Vec<ModuleName>,
    /// The built modules that no other imports, where the prose's names were looked up.
    pub tops: Vec<ModuleName>,
}

impl Probe {
    /// Examines the Lean of these items, as far as no earlier run has.
    pub fn run(
        &self,
        project: &Project,
        library: &Library,
        items: &BTreeSet<ItemId>,
    ) -> Result<BTreeMap<ItemId, Probed>> {
        let setting = digest([&project.tools.id, &project.pins()]);
        let all = Targets::new(&self.audit, &self.names, setting);
        let mut wanted: BTreeMap<ItemId, BTreeMap<String, Target>> = BTreeMap::new();
        for (module, tag) in tags(&self.audit) {
            if let Some(id) = library.resolve(&tag.id).filter(|id| items.contains(id)) {
                let targets = all.of(module, tag).into_iter();
                wanted.entry(id).or_default().extend(targets.map(|it| (it.name(), it)));
            }
        }

        let file = project.state.join("probed");
        let mut cache = if project.fresh { Cache::new() } else { store::load(&file) };
        let mut new: BTreeMap<_, _> = wanted.values().flatten().collect();
        new.retain(|&name, target| cache.get(name).is_none_or(|kept| kept.0 != target.key));
        let mut new = Vec::from_iter(new.into_values());
        new.sort_by_key(|target| target.module);
        let mut failures = BTreeMap::new();
        for (target, answer) in new.iter().zip(self.answers(project, &all, &new)?) {
            match answer {
                Ok(found) => drop(cache.insert(target.name(), (target.key.clone(), found))),
                Err(why) => drop(failures.insert(target.name(), why)),
            }
        }
        if failures.len() < new.len() {
            if let Some(file) = project.changed_file() {
                let message = format!("{} changed during the search for doubts", file.display());
                return Err(Error::new(message).help("run the command again"));
            }
            store::save(&file, &cache)?;
        }

        let probed = |targets: &BTreeMap<String, Target>| Probed {
            examined: (targets.keys().filter(|name| !failures.contains_key(*name)))
                .flat_map(|name| cache[name].1.clone())
                .collect(),
            failure: targets.keys().find_map(|name| failures.get(name)).cloned(),
        };
        Ok(wanted.iter().map(|(&id, targets)| (id, probed(targets))).collect())
    }

    /// An answer for each target.
    fn answers(
        &self,
        project: &Project,
        all: &Targets,
        targets: &[&Target],
    ) -> Result<Vec<Answer>> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        if let Err(missing) = project.tool(Tool::Probe)? {
            project.progress.announce(&missing.explained());
            return Ok(vec![Err(missing.to_string()); targets.len()]);
        }
        self.divide(project, all, targets)
    }

    /// Divides the targets until each has its answer. Modules that declare the same name cannot be
    /// imported together, and one target that ends the process must not cost the others theirs.
    fn divide(&self, project: &Project, all: &Targets, targets: &[&Target]) -> Result<Vec<Answer>> {
        let imports_of = |target: &&Target<'_>| match target.module {
            Some(module) => vec![module.to_vec()],
            None => self.tops.iter().map(|name| name.0.clone()).collect(),
        };
        let imports = Vec::from_iter(BTreeSet::from_iter(targets.iter().flat_map(imports_of)));
        let Attempt { has_imported, mut answers, cause } = self.ask(project, &imports, targets)?;
        let is_one_module = targets.iter().all(|target| target.module == targets[0].module);
        let rest = Vec::from_iter(answers.len()..targets.len());
        answers.resize(targets.len(), Err(cause));
        if targets.len() > 1 && (has_imported || !is_one_module) {
            let mut groups = if has_imported { Vec::new() } else { all.apart(targets) };
            if groups.len() < 2 {
                groups = rest.chunks(rest.len().div_ceil(2).max(1)).map(<[_]>::to_vec).collect();
            }
            for group in groups {
                let members = Vec::from_iter(group.iter().map(|&at| targets[at]));
                let found = self.divide(project, all, &members)?;
                group.into_iter().zip(found).for_each(|(at, answer)| answers[at] = answer);
            }
        }
        if !has_imported && is_one_module && imports.len() > 1 {
            // A pinned declaration may be in the scope of any one of the modules.
            for import in imports.chunks(1) {
                let others = self.ask(project, import, targets)?.answers;
                let lacking = answers.iter_mut().zip(others).filter(|pair| pair.0.is_err());
                lacking.for_each(|(answer, other)| *answer = other);
            }
        }
        Ok(answers)
    }

    fn ask(
        &self,
        project: &Project,
        imports: &[Vec<String>],
        targets: &[&Target],
    ) -> Result<Attempt> {
        let packages = project.packages.iter().map(|package| package.library_folder());
        let folders =
            Vec::from_iter([project.tools.toolchain.library()].into_iter().chain(packages));
        let own = Vec::from_iter(self.names.iter().map(|name| &name.0));
        let request =
            json!({ "folders": folders, "modules": imports, "own": own, "targets": targets });
        let mut running = start_tool(project, Tool::Probe, &[])?;
        running.send(&request.to_string());
        let (mut has_imported, mut answers) = (false, Vec::new());
        let finished = running.finish(|line| match serde_json::from_str(line) {
            Ok(answer) if has_imported && answers.len() < targets.len() => {
                answers.push(answer);
                project.progress.advance("Looking for doubts", answers.len(), targets.len(), "");
            }
            _ => has_imported |= line.trim() == "true",
        });
        Ok(Attempt { has_imported, answers, cause: finished.cause() })
    }
}

/// What one process gave.
struct Attempt {
    has_imported: bool,
    /// For the first targets, or for all.
    answers: Vec<Answer>,
    /// Why it ended, if that was too soon.
    cause: String,
}
