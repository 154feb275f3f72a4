//! One item's statement, facts and steps, from the tags and sites of its module.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::{ItemId, fact_label};

use super::fingerprint::Fingerprints;
use super::graph::Graph;
use super::shown::Texts;
use super::{Blockers, Claim, Form, format_1};
use proofgraph_audit::{Basis, Facts, Meaning, Reference, Site, Tag};

pub struct Claims<'a> {
    pub graph: &'a Graph<'a>,
    pub item: ItemId,
    pub facts: &'a Facts,
    pub tags: Vec<&'a Tag>,
}

impl<'a> Claims<'a> {
    /// Fills in what follows from the definitions under a claim.
    fn claim(&self, form: Form, meanings: impl Iterator<Item = &'a Meaning>) -> Claim {
        let within = self.graph.within(meanings);
        Claim {
            form: if within.placeholder { Form::Placeholder } else { form },
            defined_by: within.defined_by.iter().copied().filter(|&id| id != self.item).collect(),
            ..Claim::default()
        }
    }

    fn declarations(&self) -> impl Iterator<Item = &'a Reference> {
        self.tags.iter().flat_map(|tag| &tag.basis.uses)
    }

    pub fn statement_meanings(&self) -> impl Iterator<Item = &'a Meaning> {
        self.tags.iter().map(|tag| &tag.meaning)
    }

    /// The statement, if anything is tagged, and each label.
    pub fn all(&self, texts: &mut Texts) -> (Option<Claim>, BTreeMap<String, Claim>) {
        let mut fingerprints = Fingerprints::new(self);
        let statement = (!self.tags.is_empty()).then(|| self.statement(&fingerprints, texts));
        if statement.as_ref().is_some_and(|claim| claim.form != Form::Placeholder) {
            fingerprints.rely_on_statement();
        }
        let mut by_label: BTreeMap<&str, Vec<(usize, Blockers)>> = BTreeMap::new();
        for (site, blockers) in self.site_blockers().into_iter().enumerate() {
            by_label.entry(&self.facts.sites[site].label).or_default().push((site, blockers));
        }
        let part =
            |(label, sites): (&str, _)| (label.to_owned(), self.part(sites, &fingerprints, texts));
        (statement, by_label.into_iter().map(part).collect())
    }

    fn statement(&self, fingerprints: &Fingerprints, texts: &mut Texts) -> Claim {
        let form =
            if self.tags.iter().any(|tag| tag.is_theorem) { Form::Proved } else { Form::Defined };
        let mut claim = self.claim(form, self.statement_meanings());
        fingerprints.statement(&mut claim);
        claim.format_1 = format_1::statement(self);
        texts.statement(self, &mut claim);
        claim.is_trivial = self.tags.iter().any(|tag| tag.is_true);
        for tag in &self.tags {
            claim.blockers.join(self.graph.blockers(self.item, &tag.basis));
        }
        claim
    }

    /// The blockers of each site, with the labels that it uses taken in.
    fn site_blockers(&self) -> Vec<Blockers> {
        let mut by_site: Vec<Blockers> = Vec::new();
        for site in &self.facts.sites {
            let mut blockers = self.graph.blockers(self.item, &site.basis);
            // What is in scope is part of the claim, so a gap in it counts as well.
            let scope = self.meanings_of(site).flat_map(|meaning| &meaning.format_1.uses);
            for node in scope.filter_map(|used| self.graph.blocks.find(used)) {
                blockers.join(self.graph.blockers_of(self.item, node));
            }
            for &used in site.basis.sites.iter().chain(&site.basis.choices) {
                let beneath = &by_site[used];
                if beneath.fault.is_some() || beneath.gap {
                    blockers.labels.insert(self.facts.sites[used].label.clone());
                }
                blockers.labels.extend(beneath.labels.iter().cloned());
                blockers.rests_on.extend(beneath.rests_on.iter().cloned());
            }
            by_site.push(blockers);
        }
        by_site
    }

    /// The locals in the scope of a site. A fact that is proved holds without the hypotheses.
    fn scope_of(&self, site: &'a Site) -> impl DoubleEndedIterator<Item = usize> {
        let stands_alone = form_of(site) == Form::Proved && fact_label(&site.label).is_some();
        let locals = site.scope.iter().copied();
        locals.filter(move |&local| !(stands_alone && self.facts.locals[local].is_hypothesis))
    }

    /// The meanings of a site's claim and of everything in its scope.
    pub fn meanings_of(&self, site: &'a Site) -> impl Iterator<Item = &'a Meaning> {
        self.scope_of(site).map(|local| &self.facts.locals[local].meaning).chain([&site.meaning])
    }

    /// The locals that a site's claim is made under: the variables and assumptions in its scope,
    /// and the local definitions that they or it mention.
    pub fn context_of(&self, site: &'a Site) -> Vec<usize> {
        let mut mentioned: BTreeSet<_> = site.meaning.locals.iter().collect();
        let mut context = Vec::new();
        for index in self.scope_of(site).rev() {
            let local = &self.facts.locals[index];
            if !local.is_definition || mentioned.contains(&index) {
                mentioned.extend(&local.meaning.locals);
                context.push(index);
            }
        }
        context.reverse();
        context
    }

    /// The meanings of a site's context and of its claim.
    pub fn shown_with(&self, site: &'a Site) -> impl Iterator<Item = &'a Meaning> {
        let context = self.context_of(site).into_iter();
        context.map(|local| &self.facts.locals[local].meaning).chain([&site.meaning])
    }

    /// The blocks that some terms mention, at any depth.
    pub fn beneath(&self, meanings: impl Iterator<Item = &'a Meaning>) -> BTreeSet<usize> {
        let start = meanings.flat_map(|meaning| &meaning.uses);
        self.graph.reach(start, |node| self.graph.mentions(node)).into_iter().collect()
    }

    fn part(
        &self,
        found: Vec<(usize, Blockers)>,
        fingerprints: &Fingerprints,
        texts: &mut Texts,
    ) -> Claim {
        let (numbers, by_site): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let sites: Vec<_> = numbers.iter().map(|&site| &self.facts.sites[site]).collect();
        let meanings = sites.iter().flat_map(|site| self.shown_with(site));
        let form = sites.iter().map(|site| form_of(site)).min().unwrap_or_default();
        let mut claim = self.claim(form, meanings);
        fingerprints.part(&sites, &mut claim);
        claim.format_1 = format_1::part(self, &sites);
        texts.part(self, &numbers, &|node| fingerprints.is_in_statement(node), &mut claim);
        by_site.into_iter().for_each(|blockers| claim.blockers.join(blockers));
        for site in &sites {
            claim.is_trivial |= site.is_true;
            claim.is_unreadable |= site.is_unreadable;
            claim
                .uses
                .extend(site.basis.sites.iter().map(|&used| self.facts.sites[used].label.clone()));
            let leans = site.basis.hypothesis || !site.basis.sites.is_empty();
            claim.uses_hypothesis |= leans && form_of(site) == Form::Proved;
        }
        claim.uses.remove(&sites[0].label);
        claim
    }

    /// The labels that a declaration's conclusion draws on, through the blocks of its own module.
    pub fn conclusion(&self, tag: &'a Tag, module: usize) -> BTreeSet<String> {
        let nodes = &self.graph.blocks.nodes;
        let mut bases: Vec<&Basis> = vec![&tag.basis];
        let (mut blocks, mut sites) = (BTreeSet::new(), BTreeSet::new());
        while let Some(basis) = bases.pop() {
            let used = basis.uses.iter().filter_map(|used| self.graph.blocks.find(used));
            for node in used.filter(|&node| nodes[node].module == module && blocks.insert(node)) {
                bases.push(
                    nodes[node]
                        .block
                        .proof
                        .as_ref()
                        .map_or(&nodes[node].block.basis, |proof| &proof.conclusion),
                );
            }
            let unseen = basis.sites.iter().filter(|&&site| sites.insert(site));
            bases.extend(unseen.map(|&site| &self.facts.sites[site].basis));
        }
        sites.into_iter().map(|site| self.facts.sites[site].label.clone()).collect()
    }

    /// The other items whose declarations it uses, directly or through helpers of no item.
    pub fn uses(&self) -> BTreeSet<ItemId> {
        let others = |node| self.graph.owners(node).filter(|&id| id != self.item);
        let is_own =
            |node| others(node).next().is_none() || self.graph.tagged[node].contains(&self.item);
        let reached = self.graph.reach(self.declarations(), |node| match is_own(node) {
            true => &self.graph.blocks.nodes[node].block.basis.uses,
            false => &[],
        });
        reached.into_iter().filter(|&node| !is_own(node)).flat_map(others).collect()
    }

    /// The modules that hold its declarations and the definitions in any of its claims.
    pub fn modules(&self) -> BTreeSet<usize> {
        let sites = self.facts.sites.iter().flat_map(|site| self.meanings_of(site));
        let meanings = self.statement_meanings().chain(sites);
        let start = meanings.flat_map(|meaning| &meaning.format_1.uses).chain(self.declarations());
        let reached = self.graph.reach(start, |node| {
            self.graph.blocks.nodes[node]
                .block
                .face
                .as_ref()
                .map_or(&[], |face| &face.meaning.format_1.uses)
        });
        reached.into_iter().map(|node| self.graph.blocks.nodes[node].module).collect()
    }
}

pub fn form_of(site: &Site) -> Form {
    match site.form.as_str() {
        "unstated" => Form::Placeholder,
        "define" => Form::Defined,
        "given" | "suppose" => Form::Assumed,
        _ => Form::Proved,
    }
}
