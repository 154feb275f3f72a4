//! What the probe is asked about an item, and the hash of all that each answer depends on.
//!
//! The claims of an item are keyed by their meanings, so editing a proof has them examined no second
//! time. Only the question which hypotheses a finished proof leaves out is keyed by its module.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proofgraph_audit::{BlockRef, ItemTag, Route};
use proofgraph_model::{Digest, digest};
use proofgraph_skeleton::ModuleName;
use serde::Serialize;

use super::blocks::Blocks;
use super::results::{ModuleAudit, ProjectAudit};

/// How many of the definitions beneath a declaration are examined, the nearest first.
const MOST_DEFINITIONS: usize = 40;

/// `Job` in `auditor/Auditor/Probe.lean` says what each is.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Claims,
    Proof,
    Definition,
}

#[derive(Clone, Serialize)]
pub struct Target<'a> {
    job: Job,
    declaration: &'a str,
    /// The components of the name of the module to import. A pinned declaration that the prose names
    /// has none.
    pub module: Option<&'a [String]>,
    route: Option<&'a Route>,
    /// The index of that module in the audit.
    #[serde(skip)]
    index: Option<usize>,
    #[serde(skip)]
    pub key: Digest,
}

impl Target<'_> {
    /// What it is, whatever its content.
    pub fn name(&self) -> String {
        format!("{:?} {:?} {}", self.job, self.module, self.declaration)
    }
}

pub struct Targets<'a> {
    audit: &'a ProjectAudit,
    names: &'a [ModuleName],
    blocks: Blocks<'a>,
    /// The blocks that belong to some item.
    tagged: BTreeSet<&'a BlockRef>,
    /// The hash of the tools and the pins.
    setting: Digest,
}

/// Each tag, with the module that it stands in unless the prose gives it.
pub fn tags(audit: &ProjectAudit) -> impl Iterator<Item = (Option<usize>, &ItemTag)> {
    let written = audit.audited().flat_map(|(index, audited)| {
        audited.summary.tags.iter().map(move |tag| (Some(index), tag))
    });
    written.chain(audit.named.tags.iter().map(|tag| (None, tag)))
}

impl<'a> Targets<'a> {
    /// `names` are those of the audit's modules.
    pub fn new(audit: &'a ProjectAudit, names: &'a [ModuleName], setting: Digest) -> Self {
        let tagged = tags(audit).flat_map(|(_, tag)| &tag.direct_uses.uses).collect();
        Self { audit, names, blocks: Blocks::new(audit.audited()), tagged, setting }
    }

    fn target(&self, job: Job, name: &'a str, module: Option<usize>, content: &str) -> Target<'a> {
        // The imports decide which tactics there are.
        let imports = module.into_iter().flat_map(|module| &self.audit.pinned_imports[module]);
        let imports = digest(imports.map(ModuleName::to_string));
        let key = digest([self.setting.as_str(), imports.as_str(), content]);
        let (index, module) = (module, module.map(|module| &self.names[module].0[..]));
        Target { job, declaration: name, module, route: None, index, key }
    }

    fn audited(&self, module: usize) -> Option<&'a ModuleAudit> {
        self.audit.modules[module].as_ref()?.as_ref().ok()
    }

    /// The hash of every fact and step of a module, with its scope.
    fn steps(&self, audited: &ModuleAudit) -> Digest {
        let summary = &audited.summary;
        let locals = summary.locals.iter().map(|local| {
            digest([local.name.as_str(), self.blocks.identity_of(&local.meaning).as_str()])
        });
        let sites = summary.sites.iter().map(|site| {
            let place =
                format!("{:?}", (&site.form, &site.label, &site.scope, &site.meaning.locals));
            digest([place.as_str(), self.blocks.identity_of(&site.meaning).as_str()])
        });
        digest(locals.chain(sites))
    }

    /// The targets for a tag that stands in `module`.
    pub fn of(&self, module: Option<usize>, tag: &'a ItemTag) -> Vec<Target<'a>> {
        let node = tag.direct_uses.uses.first().and_then(|block| self.blocks.find(block));
        let node = node.map(|node| &self.blocks.nodes[node]);
        let module = module.or(node.map(|node| node.module));
        let home = node.and_then(|node| Some((node.block, self.audited(node.module)?)));
        let proof = home.and_then(|(block, audited)| Some((block.proof.as_ref()?, audited)));
        let steps = proof.map(|(_, audited)| self.steps(audited));
        let content = digest([self.blocks.identity_of(&tag.meaning)].into_iter().chain(steps));
        let claims = self.target(Job::Claims, &tag.declaration, module, content.as_str());
        let mut targets = vec![Target { route: proof.map(|found| &found.0.route), ..claims }];
        if let Some((_, audited)) = home.filter(|home| tag.assumes && !home.0.direct_uses.gap) {
            targets.push(self.target(Job::Proof, &tag.declaration, module, audited.hash.as_str()));
        }
        targets.extend(self.definitions(tag));
        targets
    }

    /// Sorts the positions of some targets into groups, so that no two modules in the scope of one
    /// group declare the same name.
    pub fn apart(&self, targets: &[&Target]) -> Vec<Vec<usize>> {
        let mut declarers: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for node in &self.blocks.nodes {
            declarers.entry(&node.block.name).or_default().push(node.module);
        }
        declarers.retain(|_, modules| modules.len() > 1);
        // Each group has the one module that it takes each of those names from.
        let mut groups: Vec<(HashMap<&str, usize>, Vec<usize>)> = Vec::new();
        for (position, target) in targets.iter().enumerate() {
            let is_seen = |module: &&usize| {
                target.index.is_some_and(|index| self.audit.scopes[index].contains(**module))
            };
            let seen = declarers
                .iter()
                .filter_map(|(&name, all)| Some((name, *all.iter().find(is_seen)?)));
            let seen = Vec::from_iter(seen);
            let fits = |taken: &HashMap<&str, usize>| {
                seen.iter()
                    .all(|(name, module)| taken.get(name).is_none_or(|other| other == module))
            };
            let at = groups.iter().position(|group| fits(&group.0)).unwrap_or(groups.len());
            groups.resize_with(groups.len().max(at + 1), Default::default);
            groups[at].0.extend(seen);
            groups[at].1.push(position);
        }
        groups.into_iter().map(|group| group.1).collect()
    }

    /// The definitions that the reviewer of a tag answers for: its own, and those of no item.
    fn definitions(&self, tag: &'a ItemTag) -> Vec<Target<'a>> {
        let (mut found, mut targets) = (Vec::from_iter(&tag.meaning.uses), Vec::new());
        let mut next = 0;
        while let Some(&reference) = found.get(next).filter(|_| targets.len() < MOST_DEFINITIONS) {
            next += 1;
            let is_ours =
                !self.tagged.contains(reference) || tag.direct_uses.uses.contains(reference);
            let Some(node) = self.blocks.find(reference).filter(|_| is_ours) else { continue };
            let node = &self.blocks.nodes[node];
            let Some(signature) = &node.block.signature else { continue };
            for used in &signature.meaning.uses {
                if !found.contains(&used) {
                    found.push(used);
                }
            }
            if !signature.is_auxiliary {
                let (name, content) = (&node.block.name, node.identity.as_str());
                targets.push(self.target(Job::Definition, name, Some(node.module), content));
            }
        }
        targets
    }
}
