//! One item's statement, facts and steps, from the tags and sites of its module.

use std::collections::{BTreeMap, BTreeSet};

use proofgraph_model::{ItemId, fact_label};

use super::support::Graph;
use super::{Claim, Form, Support};
use crate::audit::facts::{Basis, Facts, Meaning, Reference, Site, Tag};
use crate::store;

pub struct Claims<'a> {
    pub graph: &'a Graph<'a>,
    pub item: ItemId,
    pub facts: &'a Facts,
    pub tags: Vec<&'a Tag>,
}

/// Hashes a set, so that neither order nor repeats matter.
fn fingerprint(parts: impl Iterator<Item = String>) -> String {
    store::digest(parts.collect::<BTreeSet<_>>())
}

impl<'a> Claims<'a> {
    fn is_foreign(&self, node: usize) -> bool {
        let tagged = &self.graph.tagged[node];
        !tagged.is_empty() && !tagged.contains(&self.item)
    }

    /// The definitions in some terms, down to those that belong to other items.
    fn definitions(&self, meanings: &[&'a Meaning]) -> Vec<usize> {
        let start = meanings.iter().flat_map(|meaning| &meaning.uses);
        self.graph.reach(start, |node| match &self.graph.blocks.nodes[node].block.face {
            Some(face) if !self.is_foreign(node) => &face.meaning.uses,
            _ => &[],
        })
    }

    /// Fills in all that follows from what a claim says. `known` definitions are not shown again.
    fn claim(&self, form: Form, meanings: &[&'a Meaning], known: &[usize]) -> Claim {
        let within = self.graph.within(meanings.iter().copied());
        let mut definitions = Vec::new();
        let mut elsewhere: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for node in self.definitions(meanings).into_iter().filter(|node| !known.contains(node)) {
            let block = self.graph.blocks.nodes[node].block;
            let shown = block.face.as_ref().map_or("", |face| &face.shown);
            if self.is_foreign(node) {
                let owner = &self.graph.library[self.graph.tagged[node][0]].id;
                elsewhere.entry(owner).or_default().push(&block.shown_name);
            } else if !shown.is_empty() && shown != "def Proofgraph.Supposed : Prop := True" {
                definitions.push(shown.to_owned());
            }
        }
        definitions.extend(
            elsewhere.iter().map(|(id, names)| format!("{id} defines {}", names.join(", "))),
        );
        Claim {
            form: if within.placeholder { Form::Placeholder } else { form },
            definitions,
            defined_by: within.defined_by.iter().copied().filter(|&id| id != self.item).collect(),
            ..Claim::default()
        }
    }

    fn declarations(&self) -> impl Iterator<Item = &'a Reference> {
        self.tags.iter().flat_map(|tag| &tag.basis.uses)
    }

    fn statement_meanings(&self) -> Vec<&'a Meaning> {
        self.tags.iter().map(|tag| &tag.meaning).collect()
    }

    pub fn statement(&self) -> Option<Claim> {
        if self.tags.is_empty() {
            return None;
        }
        let form =
            if self.tags.iter().any(|tag| tag.is_theorem) { Form::Proved } else { Form::Defined };
        let meanings = self.statement_meanings();
        let known: Vec<_> =
            self.declarations().filter_map(|used| self.graph.blocks.find(used)).collect();
        let mut claim = self.claim(form, &meanings, &known);
        claim.format_1.fingerprint =
            fingerprint(meanings.iter().map(|m| self.graph.blocks.meaning(m)));
        claim.fingerprint = store::digest([&claim.format_1.fingerprint]);
        claim.shown = self.tags.iter().map(|tag| tag.shown.as_str()).collect::<Vec<_>>().join("\n");
        claim.is_trivial = self.tags.iter().any(|tag| tag.is_true);
        for tag in &self.tags {
            claim.support.join(self.graph.support(self.item, &tag.basis));
        }
        Some(claim)
    }

    /// The support of each site, with the labels that it uses taken in.
    fn site_supports(&self) -> Vec<Support> {
        let mut supports: Vec<Support> = Vec::new();
        for site in &self.facts.sites {
            let mut support = self.graph.support(self.item, &site.basis);
            // What is in scope is part of the claim, so a gap in it counts as well.
            let scope = self.meanings_of(site).flat_map(|meaning| &meaning.uses);
            for node in scope.filter_map(|used| self.graph.blocks.find(used)) {
                support.join(self.graph.support_of(self.item, node));
            }
            for &used in &site.basis.sites {
                let beneath = &supports[used];
                if beneath.fault.is_some() || beneath.gap {
                    support.labels.insert(self.facts.sites[used].label.clone());
                }
                support.labels.extend(beneath.labels.iter().cloned());
                support.rests_on.extend(beneath.rests_on.iter().cloned());
            }
            supports.push(support);
        }
        supports
    }

    /// The locals that a site's claim is made under. A fact that is proved holds without the
    /// hypotheses.
    fn scope_of(&self, site: &'a Site) -> impl Iterator<Item = &'a crate::audit::facts::Local> {
        let stands_alone = form_of(site) == Form::Proved && fact_label(&site.label).is_some();
        let locals = site.scope.iter().map(|&local| &self.facts.locals[local]);
        locals.filter(move |local| !(stands_alone && local.is_hypothesis))
    }

    fn meanings_of(&self, site: &'a Site) -> impl Iterator<Item = &'a Meaning> {
        self.scope_of(site).map(|local| &local.meaning).chain([&site.meaning])
    }

    pub fn parts(&self) -> BTreeMap<String, Claim> {
        let mut by_label: BTreeMap<&str, Vec<(&Site, Support)>> = BTreeMap::new();
        for (site, support) in self.facts.sites.iter().zip(self.site_supports()) {
            by_label.entry(&site.label).or_default().push((site, support));
        }
        let known = self.definitions(&self.statement_meanings());
        let parts =
            by_label.into_iter().map(|(label, sites)| (label.to_owned(), self.part(sites, &known)));
        parts.collect()
    }

    fn part(&self, found: Vec<(&'a Site, Support)>, known: &[usize]) -> Claim {
        let (sites, supports): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let meanings: Vec<_> = sites.iter().flat_map(|site| self.meanings_of(site)).collect();
        let form = sites.iter().map(|site| form_of(site)).min().unwrap_or_default();
        let mut claim = self.claim(form, &meanings, known);
        claim.format_1.fingerprint = fingerprint(sites.iter().map(|site| {
            let meanings = self.meanings_of(site).map(|meaning| self.graph.blocks.meaning(meaning));
            store::digest([(form_of(site) as u8).to_string()].into_iter().chain(meanings))
        }));
        claim.fingerprint = store::digest([&claim.format_1.fingerprint]);
        supports.into_iter().for_each(|support| claim.support.join(support));
        // What all its places have in scope is shown once, and the rest with each claim.
        let scopes: Vec<Vec<_>> =
            sites.iter().map(|s| self.scope_of(s).map(|l| &l.shown).collect()).collect();
        let shared = (0..scopes[0].len())
            .take_while(|&at| scopes.iter().all(|scope| scope.get(at) == scopes[0].get(at)))
            .count();
        claim.context = scopes[0][..shared].iter().map(|&local| local.clone()).collect();
        let mut lines = Vec::new();
        for (site, scope) in sites.iter().zip(&scopes) {
            let own: String = scope[shared..].iter().map(|local| format!("({local}) ")).collect();
            let verb = ["", "", "define: ", "assume: "][form_of(site) as usize];
            let claimed = site.shown.strip_suffix("Proofgraph.Supposed");
            let claimed =
                claimed.map_or(&*site.shown, |assumed| assumed.trim_end_matches([' ', '\n', '→']));
            let line = format!("{own}{}{verb}{claimed}", if own.is_empty() { "" } else { "⊢ " });
            if !lines.contains(&line) {
                lines.push(line);
            }
            claim.is_trivial |= site.is_true;
            claim.is_unreadable |= site.shown == "Proofgraph.Unreadable";
            claim
                .uses
                .extend(site.basis.sites.iter().map(|&used| self.facts.sites[used].label.clone()));
            let leans = site.basis.hypothesis || !site.basis.sites.is_empty();
            claim.uses_hypothesis |= leans && form_of(site) == Form::Proved;
        }
        claim.uses.remove(&sites[0].label);
        claim.shown = lines.join("\n");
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
                    nodes[node].block.conclusion.as_ref().unwrap_or(&nodes[node].block.basis),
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
        let meanings = self.statement_meanings().into_iter().chain(sites);
        let start = meanings.flat_map(|meaning| &meaning.uses).chain(self.declarations());
        let reached = self.graph.reach(start, |node| {
            self.graph.blocks.nodes[node].block.face.as_ref().map_or(&[], |face| &face.meaning.uses)
        });
        reached.into_iter().map(|node| self.graph.blocks.nodes[node].module).collect()
    }
}

fn form_of(site: &Site) -> Form {
    match site.form.as_str() {
        "unstated" => Form::Placeholder,
        "define" => Form::Defined,
        "given" | "suppose" => Form::Assumed,
        _ => Form::Proved,
    }
}
