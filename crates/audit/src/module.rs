//! The facts on one module: its declarations, its tags, and the marks in its proofs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use proofgraph_kernel::{
    ConstId, Environment, Error as KernelError, Hint, Kind, LevelNode, Node, Term, TermBuilder,
    declaration_of,
};
use proofgraph_model::digest;
use proofgraph_model::evidence::Failure;
use proofgraph_olean::{Annotations, Component, Library, ModuleId, Name, Origin, Written};

use crate::error::{Error, MALFORMED, Result};
use crate::facts::{
    Basis, Block, Dispute, Face, Facts, Finding, InstanceType, Meaning, OldMeaning, Reference, Tag,
};
use crate::flow::Flow;
use crate::lines::{Lines, is_own, name_text};
use crate::marks::Known;
use crate::meaning::{self, Text};
use crate::scan::{self, Uses};
use crate::walk::{Walk, telescope, unapplied};
use crate::{format_1, statement};

/// What an audit has to be told of all that lies outside the module.
pub trait Surroundings {
    /// The name by which facts refer to one of the project's modules.
    fn module_name(&self, module: ModuleId) -> String;

    /// What a fingerprint says of where the constants of a pinned package's module come from.
    fn origin(&self, module: ModuleId) -> String;

    /// All that is found in and beneath a pinned declaration.
    fn findings(&self, declaration: ConstId) -> Vec<Finding>;
}

/// What the kernels say of one of the module's declarations.
#[derive(Default)]
pub struct Verdict {
    /// Why Lean's kernel did not accept it.
    pub rejected: Option<String>,
    /// Why ours did not, if Lean's did.
    pub disputed: Option<(KernelError, String)>,
}

/// Takes the facts on one module.
pub struct Auditor<'a> {
    library: &'a Library,
    module: ModuleId,
    surroundings: &'a dyn Surroundings,
    pub(crate) known: Known,
}

/// One declaration of the module, with all that its terms mention.
struct Declaration {
    id: ConstId,
    name: Name,
    /// In the order in which they are stored.
    members: Vec<ConstId>,
    uses: Uses,
    failures: Vec<Failure>,
    tag: Option<(String, ConstId)>,
}

impl<'a> Auditor<'a> {
    pub fn new(library: &'a Library, module: ModuleId, surroundings: &'a dyn Surroundings) -> Self {
        Self { library, module, surroundings, known: Known::new(library, module) }
    }

    /// `verdict` is asked about each declaration, which it is given with its members.
    pub fn facts(&self, verdict: &dyn Fn(ConstId, &[ConstId]) -> Verdict) -> Result<Facts> {
        let declarations = self.declarations()?;
        let mut facts = Facts::default();
        let (mut names, mut tags) = (HashSet::new(), Vec::new());
        for declaration in &declarations {
            // Facts tell blocks apart by their printed names.
            let name = declaration.name.to_string();
            if !names.insert(name.clone()) {
                return Err(Error::SameName(name));
            }
            let verdict = verdict(declaration.id, &declaration.members);
            tags.extend(declaration.tag.iter().filter(|_| verdict.rejected.is_none()));
            let block = self.block(declaration, verdict, &mut facts);
            facts.blocks.push(block.map_err(|error| Error::In(name, error.into()))?);
        }
        let is_witness = |other: &&Declaration| {
            other.name.last_text() == Some("witness") && self.is_theorem(other.id)
        };
        let witnesses: Vec<_> = declarations.iter().filter(is_witness).collect();
        for (item, id) in tags {
            facts.tags.push(self.tag(item, *id, &witnesses)?);
        }
        let used = declarations.iter().flat_map(|declaration| &declaration.uses.constants);
        let pinned: BTreeSet<_> = used.filter(|&&id| !is_own(self.library, id)).collect();
        facts.pinned = pinned.into_iter().map(|&id| self.name(id)).collect::<Result<_>>()?;
        Ok(facts)
    }

    /// The tags that the prose gives: ids, each with the name of a declaration. A name that means
    /// nothing in the module gets no tag.
    pub fn named(&self, named: &[(String, String)]) -> Result<Facts> {
        let tag = |(item, name): &(String, String)| {
            Some(self.tag(item, self.library.resolve(self.module, &Name::parse(name)).ok()?, &[]))
        };
        Ok(Facts { tags: named.iter().filter_map(tag).collect::<Result<_>>()?, ..Facts::default() })
    }

    fn name(&self, id: ConstId) -> Result<String> {
        Ok(self.library.name(id)?.to_string())
    }

    fn kind(&self, id: ConstId) -> Option<&'a Kind> {
        self.library.constant(id).map(|constant| &constant.kind)
    }

    fn is_theorem(&self, id: ConstId) -> bool {
        matches!(self.kind(id), Some(Kind::Theorem))
    }

    /// The module's declarations, each after those that it uses, and otherwise by name. On a cycle
    /// one comes too early, and whoever joins the facts takes that for a fault.
    fn declarations(&self) -> Result<Vec<Declaration>> {
        let mut members: BTreeMap<ConstId, Vec<ConstId>> = BTreeMap::new();
        for id in self.library.constants(self.module) {
            // A name that `Init` has too means the constant of `Init`.
            if self.library.in_init(&self.library.name(id)?).is_none() {
                members.entry(declaration_of(self.library, id)).or_default().push(id);
            }
        }
        let scan = |(id, members)| self.scan(id, members);
        let mut sorted = members.into_iter().map(scan).collect::<Result<Vec<_>>>()?;
        sorted.sort_by(|a, b| a.name.cmp_as_lean(&b.name));

        let mut graph = DiGraph::<(), ()>::new();
        let nodes: BTreeMap<_, _> = sorted.iter().map(|one| (one.id, graph.add_node(()))).collect();
        for one in &sorted {
            let used = one.uses.constants.iter().map(|&id| declaration_of(self.library, id));
            graph.extend_with_edges(used.filter_map(|id| Some((nodes[&one.id], *nodes.get(&id)?))));
        }
        let mut waiting: Vec<_> = sorted.into_iter().map(Some).collect();
        let (mut search, mut ordered) = (DfsPostOrder::empty(&graph), Vec::new());
        for start in (0..waiting.len()).map(NodeIndex::new) {
            search.move_to(start);
            while let Some(node) = search.next(&graph) {
                ordered.extend(waiting[node.index()].take());
            }
        }
        Ok(ordered)
    }

    /// The types of some constants, and the rules of the recursors among them.
    fn terms<'t>(&'t self, members: &'t [ConstId]) -> impl Iterator<Item = &'t Term> {
        members.iter().filter_map(|&member| self.library.constant(member)).flat_map(|constant| {
            let rules = match &constant.kind {
                Kind::Recursor(recursor) => &recursor.rules[..],
                _ => &[],
            };
            [&constant.ty].into_iter().chain(rules.iter().map(|rule| &rule.value))
        })
    }

    /// What cannot be read mentions nothing. Our kernel does not accept it.
    fn scan(&self, id: ConstId, members: Vec<ConstId>) -> Result<Declaration> {
        let value = self.library.value_once(id);
        let (mut uses, mut failures) = (Uses::default(), Vec::new());
        for term in self.terms(&members).chain(value.as_deref()) {
            for node in term.nodes() {
                uses.note(&self.known, term, node);
                failures.extend(scan::failure(&self.known, term, node));
            }
        }
        uses.constants.retain(|used| !members.contains(used));
        let tag = value.as_deref().and_then(|value| self.known.tag(value));
        let tag = tag.map(|(item, declaration)| (item.to_owned(), declaration));
        Ok(Declaration { id, name: self.library.name(id)?, members, uses, failures, tag })
    }

    fn block(
        &self,
        declaration: &Declaration,
        verdict: Verdict,
        facts: &mut Facts,
    ) -> Result<Block> {
        let Declaration { id, name, members, uses, failures, .. } = declaration;
        let mut block = Block {
            name: name.to_string(),
            shown_name: name.without_private_prefix().to_string(),
            members: members.iter().map(|&member| self.name(member)).collect::<Result<_>>()?,
            is_axiom: matches!(self.kind(*id), Some(Kind::Axiom)),
            is_checkable: !self.library.is_unsafe(*id),
            rejected: verdict.rejected,
            disputed: verdict.disputed.map(|(error, why)| self.dispute(declaration, error, why)),
            basis: self.basis(uses)?,
            face: None,
            proof: None,
            failures: failures.clone(),
        };
        let is_unreadable = block.disputed.as_ref().is_some_and(|it| it.terms.is_none());
        if block.rejected.is_some() || is_unreadable {
            return Ok(block);
        }
        // Nothing outside the module has a reason to mention the theorems that tactics make.
        let is_internal = |part: &Component| part.text().is_some_and(|text| text.starts_with('_'));
        if !(self.is_theorem(*id) && name.0.iter().any(is_internal)) {
            block.face = Some(self.face(declaration)?);
        }
        if self.known.mark.is_some_and(|mark| uses.constants.contains(&mark))
            && let Written { value: Some(value), universes, .. } =
                &self.library.written(*id, true)?
        {
            let mut walk = Walk::new(self.library);
            let proof = walk.enter(value, universes)?;
            let (conclusion, route) = Flow::run(self, &mut walk, universes, proof, facts)?;
            block.proof = Some(crate::Proof { conclusion: self.basis(&conclusion)?, route });
        }
        Ok(block)
    }

    fn dispute(&self, declaration: &Declaration, error: KernelError, why: String) -> Dispute {
        let text = |node: &Node| match node {
            Node::Const(id, levels) => Ok(format!("{:?} {levels:?}", self.library.name(*id)?)),
            Node::Proj(id, field, of) => {
                Ok(format!("{:?} {field} {of:?}", self.library.name(*id)?))
            }
            _ => Ok(format!("{node:?}")),
        };
        let hash = || -> Result<String> {
            let value = self.library.value_once(declaration.id);
            let terms = self.terms(&declaration.members).chain(value.as_deref());
            let texts = terms.flat_map(|term| {
                term.nodes().map(text).chain([Ok(format!("{:?}", term.levels()))])
            });
            Ok(digest(texts.collect::<Result<Vec<_>>>()?))
        };
        let is_whole = !matches!(
            error,
            KernelError::Unavailable(_) | KernelError::Cycle | KernelError::Unsafe(_)
        );
        let is_lasting = is_whole && error != KernelError::OutOfMemory;
        Dispute { why, terms: hash().ok().filter(|_| is_whole), is_lasting }
    }

    fn face(&self, declaration: &Declaration) -> Result<Face> {
        let Declaration { id, name, members: stored, .. } = declaration;
        let read = |member| Ok((member, self.library.written(member, !self.is_theorem(member))?));
        let members = meaning::defining_members(self.library, *id).into_iter().map(read);
        let members = members.collect::<Result<Vec<_>>>()?;
        let universes = match stored[..] {
            [first, _, ..] => self.library.written(first, false)?.universes,
            _ => members.first().ok_or(MALFORMED)?.1.universes.clone(),
        };
        let mut walk = Walk::new(self.library);
        let text = meaning::of_declaration(&mut walk, &self.known, &members)?;
        let old = format_1::of_declaration(&mut walk, &self.known, &universes, &members)?;
        let is_type = |&&member: &&ConstId| matches!(self.kind(member), Some(Kind::Inductive(_)));
        let is_definition = matches!(self.kind(*id), Some(Kind::Definition(_)));
        Ok(Face {
            meaning: self.meaning(text, old)?,
            types: stored.iter().filter(is_type).map(|&ty| self.name(ty)).collect::<Result<_>>()?,
            instance: if is_definition { self.instance_type(&members[0].1.ty.0)? } else { None },
            is_auxiliary: is_definition && is_made_up(&name.without_private_prefix()),
        })
    }

    /// What a definition of this type could be an instance of.
    fn instance_type(&self, ty: &Term) -> Result<Option<InstanceType>> {
        let (class, arguments) = unapplied(ty, telescope(ty, ty.root()).1);
        let heads = [class].into_iter().chain(arguments.iter().map(|&node| unapplied(ty, node).0));
        let (mut texts, mut about) = (Vec::new(), Vec::new());
        for head in heads {
            texts.push(match head {
                Some(&Node::Const(id, _)) => {
                    let is_alias =
                        matches!(self.kind(id), Some(Kind::Definition(Hint::Abbreviation)));
                    if is_own(self.library, id) && !is_alias {
                        about.push(self.reference(id)?);
                    }
                    name_text(&self.library.name(id)?, meaning::quote)
                }
                Some(Node::Nat(number)) => number.to_string(),
                _ => "_".to_owned(),
            });
        }
        let is_structure = matches!(class, Some(&Node::Const(id, _))
            if matches!(self.kind(id), Some(Kind::Inductive(ty)) if ty.constructors.len() == 1));
        let is_possible = !arguments.is_empty() && (is_structure || !about.is_empty());
        Ok(is_possible.then(|| InstanceType { heads: texts.join(" "), about }))
    }

    fn tag(&self, item: &str, id: ConstId, witnesses: &[&Declaration]) -> Result<Tag> {
        let name = self.library.name(id)?;
        let Written { ty, universes, .. } = &self.library.written(id, false)?;
        let itself = (constant_term(id, universes.len())?, Annotations::default());
        let read = |witness: &&Declaration| {
            Ok((witness.name.to_string(), self.library.written(witness.id, false)?))
        };
        let witnesses = witnesses.iter().map(read).collect::<Result<Vec<_>>>()?;

        let mut walk = Walk::new(self.library);
        let statement = walk.enter(ty, universes)?;
        let is_theorem = walk.is_statement(statement)?;
        let subject = [if is_theorem { statement } else { walk.enter(&itself, universes)? }];
        let text = meaning::of(&mut walk, &self.known, universes, "item", &subject)?;
        let old = format_1::of(&mut walk, &self.known, universes, &[], "item", &subject)?;
        let mut witness = None;
        for (name, other) in witnesses.iter().filter(|_| is_theorem) {
            let other = walk.enter(&other.ty, &other.universes)?;
            if statement::is_witness(&mut walk, &self.known, statement, other)? {
                witness = Some(name.clone());
                break;
            }
        }
        Ok(Tag {
            id: item.to_owned(),
            name: name.without_private_prefix().to_string(),
            declaration: name.to_string(),
            is_theorem,
            is_denial: statement::is_denial(&self.known, &ty.0),
            is_type: walk.ends_in_sort(statement)?,
            is_true: statement::is_trivial(&self.known, &ty.0, statement.node),
            basis: self.basis(&Uses { constants: [id].into(), ..Uses::default() })?,
            meaning: self.meaning(text, old)?,
            assumes: is_theorem && matches!(walk.node(statement)?, Node::Pi(..)),
            witness,
        })
    }

    fn reference(&self, id: ConstId) -> Result<Reference> {
        let module = self.surroundings.module_name(self.library.locate(id).0);
        Ok((module, self.name(declaration_of(self.library, id))?))
    }

    fn references(&self, constants: &[ConstId]) -> Result<Vec<Reference>> {
        constants.iter().map(|&id| self.reference(id)).collect()
    }

    pub(crate) fn basis(&self, uses: &Uses) -> Result<Basis> {
        let (mut own, mut findings, mut gap) = (BTreeSet::new(), Vec::new(), false);
        for &id in &uses.constants {
            if is_own(self.library, id) {
                own.insert(self.reference(id)?);
            } else if Some(id) == self.known.sorry {
                gap = true;
            } else {
                for finding in self.surroundings.findings(declaration_of(self.library, id)) {
                    findings.push((finding, self.name(id)?));
                }
            }
        }
        let &Uses { ref sites, ref choices, synthetic, hypothesis, .. } = uses;
        let [sites, choices] = [sites, choices].map(|set| set.iter().copied().collect());
        let uses = Vec::from_iter(own);
        Ok(Basis { uses, findings, sites, choices, gap, synthetic, hypothesis })
    }

    pub(crate) fn meaning(
        &self,
        Text { lines, locals, spelling }: Text,
        old: Lines,
    ) -> Result<Meaning> {
        let mut fields = vec![lines.text];
        for id in lines.pinned {
            let (module, _) = self.library.locate(id);
            if self.library.member(module).origin == Origin::Package {
                fields.push(name_text(&self.library.name(id)?, meaning::quote));
                fields.push(self.surroundings.origin(module));
            }
        }
        Ok(Meaning {
            text: digest(fields),
            uses: self.references(&lines.own)?,
            locals,
            spelling: digest([spelling]),
            format_1: OldMeaning { text: digest([&old.text]), uses: self.references(&old.own)? },
        })
    }
}

/// A constant at its own universe parameters.
fn constant_term(id: ConstId, universes: usize) -> Result<Term> {
    let mut builder = TermBuilder::default();
    let levels = (0..universes as u32).map(|position| builder.level(LevelNode::Param(position)));
    let node = Node::Const(id, levels.collect::<std::result::Result<_, _>>()?);
    let root = builder.node(node)?;
    Ok(builder.finish(root))
}

/// Whether Lean made the name up, as its `Name.isInternalDetail` decides that. Fingerprints leave
/// such a name out, since it can change when something else is edited.
fn is_made_up(name: &Name) -> bool {
    let is_numbered = |last: &str| {
        let mut rests =
            ["eq_", "match_", "proof_", "omega_"].into_iter().flat_map(|p| last.strip_prefix(p));
        rests.any(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '_'))
    };
    name.0.iter().any(|part| part.text().is_none_or(|text| text.starts_with('_')))
        || name.last_text().is_some_and(is_numbered)
}
