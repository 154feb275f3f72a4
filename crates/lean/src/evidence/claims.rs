//! One item's part of its module's summary, and what can be looked up in it.

use std::collections::BTreeSet;

use proofgraph_audit::{BlockRef, DirectUses, ItemTag, MarkSite, Meaning, ModuleSummary};
use proofgraph_model::evidence::Form;
use proofgraph_model::{ItemId, Label, fact_label};

use super::graph::BlockGraph;

pub struct Claims<'a> {
    pub graph: &'a BlockGraph<'a>,
    pub item: ItemId,
    pub summary: &'a ModuleSummary,
    pub tags: Vec<&'a ItemTag>,
}

impl<'a> Claims<'a> {
    fn declarations(&self) -> impl Iterator<Item = &'a BlockRef> {
        self.tags.iter().flat_map(|tag| &tag.direct_uses.uses)
    }

    pub fn statement_meanings(&self) -> impl Iterator<Item = &'a Meaning> {
        self.tags.iter().map(|tag| &tag.meaning)
    }

    /// The locals in the scope of a site. An erratum, or a fact that is proved, holds without the
    /// hypotheses.
    fn scope_of(&self, site: &'a MarkSite) -> impl DoubleEndedIterator<Item = usize> {
        let stands_alone = match form_of(site) {
            Form::Proved => fact_label(&site.label).is_some(),
            form => form == Form::Denied,
        };
        let locals = site.scope.iter().copied();
        locals.filter(move |&local| !(stands_alone && self.summary.locals[local].is_hypothesis))
    }

    /// The meanings of a site's claim and of everything in its scope.
    pub fn meanings_of(&self, site: &'a MarkSite) -> impl Iterator<Item = &'a Meaning> {
        self.scope_of(site).map(|local| &self.summary.locals[local].meaning).chain([&site.meaning])
    }

    /// The locals that a site's claim is made under: the variables and assumptions in its scope,
    /// and the local definitions that they or it mention.
    pub fn context_of(&self, site: &'a MarkSite) -> Vec<usize> {
        let mut mentioned: BTreeSet<_> = site.meaning.locals.iter().collect();
        let mut context = Vec::new();
        for index in self.scope_of(site).rev() {
            let local = &self.summary.locals[index];
            if !local.is_definition || mentioned.contains(&index) {
                mentioned.extend(&local.meaning.locals);
                context.push(index);
            }
        }
        context.reverse();
        context
    }

    /// The meanings of a site's context and of its claim.
    pub fn shown_with(&self, site: &'a MarkSite) -> impl Iterator<Item = &'a Meaning> {
        let context = self.context_of(site).into_iter();
        context.map(|local| &self.summary.locals[local].meaning).chain([&site.meaning])
    }

    /// The blocks that some terms mention, at any depth.
    pub fn beneath(&self, meanings: impl Iterator<Item = &'a Meaning>) -> BTreeSet<usize> {
        let start = meanings.flat_map(|meaning| &meaning.uses);
        self.graph.reach(start, |node| self.graph.mentions(node)).into_iter().collect()
    }

    /// The labels that a declaration's conclusion draws on, through the blocks of its own module.
    pub fn conclusion(&self, tag: &'a ItemTag, module: usize) -> BTreeSet<Label> {
        let nodes = &self.graph.blocks.nodes;
        let mut all_uses: Vec<&DirectUses> = vec![&tag.direct_uses];
        let (mut blocks, mut sites) = (BTreeSet::new(), BTreeSet::new());
        while let Some(direct_uses) = all_uses.pop() {
            let used = direct_uses.uses.iter().filter_map(|used| self.graph.blocks.find(used));
            for node in used.filter(|&node| nodes[node].module == module && blocks.insert(node)) {
                all_uses.push(
                    nodes[node]
                        .block
                        .proof
                        .as_ref()
                        .map_or(&nodes[node].block.direct_uses, |proof| &proof.conclusion),
                );
            }
            let unseen = direct_uses.sites.iter().filter(|&&site| sites.insert(site));
            all_uses.extend(unseen.map(|&site| &self.summary.sites[site].direct_uses));
        }
        sites.into_iter().map(|site| self.summary.sites[site].label.clone()).collect()
    }

    /// The other items whose declarations it uses, directly or through helpers of no item.
    pub fn uses(&self) -> BTreeSet<ItemId> {
        let others = |node| self.graph.owners(node).filter(|&id| id != self.item);
        let is_own =
            |node| others(node).next().is_none() || self.graph.tagged[node].contains(&self.item);
        let reached = self.graph.reach(self.declarations(), |node| match is_own(node) {
            true => &self.graph.blocks.nodes[node].block.direct_uses.uses,
            false => &[],
        });
        reached.into_iter().filter(|&node| !is_own(node)).flat_map(others).collect()
    }

    /// The modules that hold its declarations and the definitions in any of its claims.
    pub fn modules(&self) -> BTreeSet<usize> {
        let sites = self.summary.sites.iter().flat_map(|site| self.meanings_of(site));
        let meanings = self.statement_meanings().chain(sites);
        let start = meanings.flat_map(|meaning| &meaning.format_1.uses).chain(self.declarations());
        let reached = self.graph.reach(start, |node| {
            self.graph.blocks.nodes[node]
                .block
                .signature
                .as_ref()
                .map_or(&[], |signature| &signature.meaning.format_1.uses)
        });
        reached.into_iter().map(|node| self.graph.blocks.nodes[node].module).collect()
    }
}

/// The word in a mark comes from the project's copy of the tactics. Any other than these asks for a
/// proof, which is the most that can be asked.
pub fn form_of(site: &MarkSite) -> Form {
    match site.form.as_str() {
        "unstated" => Form::Placeholder,
        "define" => Form::Defined,
        "given" | "suppose" => Form::Assumed,
        "erratum" => Form::Denied,
        _ => Form::Proved,
    }
}
