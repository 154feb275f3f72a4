//! The Lean fingerprints of lock format 2. Stored locks depend on every field that is hashed here.
//!
//! A definition is covered, with its name, by the entry of whoever answers for it: the item that
//! tags it, or else each statement that mentions it. Everything else refers to it by name alone, and
//! is green only while that entry is in force. So a changed definition asks for one review.

use std::collections::{BTreeSet, HashMap};

use proofgraph_audit::{MarkSite, Meaning};
use proofgraph_model::evidence::{Claim, Form};
use proofgraph_model::{Digest, digest};

use super::claims::{Claims, form_of};

pub struct Fingerprints<'a> {
    claims: &'a Claims<'a>,
    /// The definitions that facts and steps leave to the statement.
    in_statement: BTreeSet<usize>,
}

/// The hashes of the blocks under some terms.
struct BlockHashes<'a> {
    claims: &'a Claims<'a>,
    of_node: HashMap<usize, Digest>,
}

impl BlockHashes<'_> {
    fn of(&self, meaning: &Meaning) -> Digest {
        // What has no hash is the inductive block that is being hashed, or was never checked.
        let of =
            |used| self.claims.graph.blocks.find(used).and_then(|node| self.of_node.get(&node));
        let uses = meaning.uses.iter().map(|used| of(used).map_or("", Digest::as_str));
        digest([meaning.text.as_str()].into_iter().chain(uses))
    }
}

/// Hashes a set, so that neither order nor repeats matter.
pub fn hash_set(parts: impl Iterator<Item = Digest>) -> Digest {
    digest(parts.collect::<BTreeSet<_>>())
}

impl<'a> Fingerprints<'a> {
    pub fn new(claims: &'a Claims<'a>) -> Self {
        Self { claims, in_statement: BTreeSet::new() }
    }

    fn name(&self, node: usize) -> &'a str {
        &self.claims.graph.blocks.nodes[node].block.shown_name
    }

    fn is_auxiliary(&self, node: usize) -> bool {
        self.claims.graph.blocks.nodes[node]
            .block
            .signature
            .as_ref()
            .is_none_or(|signature| signature.is_auxiliary)
    }

    /// Whether another item answers for a block, and has no other of that name.
    fn is_elsewhere(&self, node: usize) -> bool {
        let graph = self.claims.graph;
        graph.is_foreign(self.claims.item, node)
            && graph.namesakes[&(graph.tagged[node][0], self.name(node))] == 1
    }

    pub fn is_in_statement(&self, node: usize) -> bool {
        self.in_statement.contains(&node)
    }

    fn is_by_name(&self, node: usize) -> bool {
        self.is_elsewhere(node) || self.is_in_statement(node)
    }

    /// The blocks under some terms, down to those that go by name. Each comes after its parts.
    fn beneath(&self, meanings: impl Iterator<Item = &'a Meaning>) -> Vec<usize> {
        let graph = self.claims.graph;
        let next = |node| if self.is_by_name(node) { &[] } else { graph.mentions(node) };
        let mut nodes = graph.reach(meanings.flat_map(|meaning| &meaning.uses), next);
        nodes.sort();
        nodes
    }

    /// From now on, refers by name to the definitions that the statement's fingerprint covers.
    pub fn rely_on_statement(&mut self) {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for node in self.beneath(self.claims.statement_meanings()) {
            if !self.is_elsewhere(node) && !self.is_auxiliary(node) {
                by_name.entry(self.name(node)).or_default().push(node);
            }
        }
        self.in_statement =
            by_name.into_values().filter(|nodes| nodes.len() == 1).flatten().collect();
    }

    /// Hashes the blocks under some terms, and notes in the claim whom it relies on for the rest.
    fn hashes(
        &self,
        meanings: impl Iterator<Item = &'a Meaning>,
        claim: &mut Claim,
    ) -> BlockHashes<'a> {
        let graph = self.claims.graph;
        let mut hashes = BlockHashes { claims: self.claims, of_node: HashMap::new() };
        let mut elsewhere = Vec::new();
        for node in self.beneath(meanings) {
            let hash = match &graph.blocks.nodes[node].block.signature {
                _ if self.is_elsewhere(node) => {
                    elsewhere.push((self.name(node), graph.tagged[node][0]));
                    digest(["elsewhere", self.name(node)])
                }
                _ if self.is_in_statement(node) => {
                    claim.defined_by.insert(self.claims.item);
                    digest(["statement", self.name(node)])
                }
                Some(signature) => {
                    let name = if signature.is_auxiliary { "" } else { self.name(node) };
                    digest(["here", name, hashes.of(&signature.meaning).as_str()])
                }
                None => graph.blocks.nodes[node].identity.clone(),
            };
            hashes.of_node.insert(node, hash);
        }
        elsewhere.sort_by_key(|found| found.0);
        claim.refers_to = elsewhere.into_iter().map(|found| found.1).collect();
        hashes
    }

    /// No statement can mention the name of a theorem, so only those of definitions count.
    pub fn statement(&self, claim: &mut Claim) {
        let hashes = self.hashes(self.claims.statement_meanings(), claim);
        claim.fingerprint = hash_set(self.claims.tags.iter().map(|tag| {
            let name = if tag.is_theorem { "" } else { &tag.name };
            digest([name, hashes.of(&tag.meaning).as_str()])
        }));
    }

    pub fn part(&self, sites: &[&'a MarkSite], claim: &mut Claim) {
        let locals = &self.claims.summary.locals;
        let contexts: Vec<_> = sites.iter().map(|site| self.claims.context_of(site)).collect();
        let meanings = |at: usize| {
            contexts[at].iter().map(|&local| &locals[local].meaning).chain([&sites[at].meaning])
        };
        let hashes = self.hashes((0..sites.len()).flat_map(meanings), claim);
        claim.fingerprint = hash_set((0..sites.len()).map(|at| {
            let terms = meanings(at).map(|meaning| {
                let place = |local| contexts[at].iter().take_while(|&other| other != local).count();
                let places = meaning.locals.iter().map(|local| place(local).to_string());
                digest([hashes.of(meaning).to_string()].into_iter().chain(places))
            });
            let form = match form_of(sites[at]) {
                Form::Placeholder => "placeholder",
                Form::Proved => "proved",
                Form::Defined => "defined",
                Form::Assumed => "assumed",
                Form::Denied => "denied",
            };
            digest([form.to_owned()].into_iter().chain(terms.map(|term| term.to_string())))
        }));
    }
}
