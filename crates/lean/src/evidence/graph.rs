//! What lies beneath each block, worked out afresh on every run from the modules' summaries.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use proofgraph_audit::{BlockRef, DirectUses, Meaning, PinnedFinding, SORRY};
use proofgraph_model::evidence::{BlockerKind, Blockers, Fault};
use proofgraph_model::{ItemId, Library};

use crate::audit::blocks::{Blocks, fault_of};

const PLACEHOLDER: &str = "Proofgraph.Unstated";

/// Who answers for a `sorry`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// With the declaration in which the `sorry` is written. It has no name inside a fact or step.
    Item(ItemId, String),
    Helper(String),
}

/// Sets are shared along the graph, since most blocks add nothing to what they use.
type Shared<T> = Rc<BTreeSet<T>>;

fn merge<T: Ord + Clone>(into: &mut Shared<T>, other: &Shared<T>) {
    if into.is_subset(other) {
        *into = Rc::clone(other);
    } else if !other.is_subset(into) {
        Rc::make_mut(into).extend(other.iter().cloned());
    }
}

#[derive(Clone, Default)]
struct TransitiveGaps {
    fault: Option<Fault>,
    /// Each `sorry`'s owner, and whether it stands for something that Lean rejected.
    gaps: Shared<(Owner, bool)>,
}

#[derive(Clone, Default)]
pub struct Mentions {
    pub placeholder: bool,
    /// The items whose definitions it mentions, at any depth.
    pub defined_by: Shared<ItemId>,
}

pub struct BlockGraph<'a> {
    pub library: &'a Library,
    pub blocks: Blocks<'a>,
    /// For each block, the items that it is tagged with.
    pub tagged: Vec<Vec<ItemId>>,
    /// For each item and name, how many of the blocks that it tags have that name. Private ones
    /// can share one.
    pub namesakes: HashMap<(ItemId, &'a str), usize>,
    /// For each module, the item whose file it is.
    pub homes: &'a [Option<ItemId>],
    beneath: Vec<TransitiveGaps>,
    within: Vec<Mentions>,
}

impl<'a> BlockGraph<'a> {
    pub fn new(
        library: &'a Library,
        blocks: Blocks<'a>,
        tagged: Vec<Vec<ItemId>>,
        homes: &'a [Option<ItemId>],
    ) -> Self {
        let mut namesakes = HashMap::new();
        for (node, items) in blocks.nodes.iter().zip(&tagged) {
            for &item in items.iter().collect::<BTreeSet<_>>() {
                *namesakes.entry((item, node.block.shown_name.as_str())).or_default() += 1;
            }
        }
        let mut graph = Self {
            library,
            blocks,
            tagged,
            namesakes,
            homes,
            beneath: Vec::new(),
            within: Vec::new(),
        };
        for node in 0..graph.blocks.nodes.len() {
            let block = graph.blocks.nodes[node].block;
            // Lean moves proofs into declarations of their own, such as `helper._proof_1`.
            let (written, made) =
                block.shown_name.split_once("._").unwrap_or((&block.shown_name, ""));
            let written = if made.starts_with("step") { "" } else { written };
            let mut owners: Vec<_> =
                graph.owners(node).map(|id| Owner::Item(id, written.to_owned())).collect();
            if owners.is_empty() {
                owners.push(Owner::Helper(block.shown_name.clone()));
            }
            let mut beneath = graph.beneath(&block.direct_uses, &owners);
            if let Some(fault) = fault_of(block) {
                beneath.fault = Some(fault);
            } else if block.is_axiom {
                beneath.fault = Some(Fault::Axiom(block.shown_name.clone()));
            }
            graph.beneath.push(beneath);

            let mut within =
                graph.within(block.signature.iter().map(|signature| &signature.meaning));
            within.placeholder |= block.name == PLACEHOLDER;
            merge(&mut within.defined_by, &Rc::new(graph.tagged[node].iter().copied().collect()));
            graph.within.push(within);
        }
        graph
    }

    /// The items that a block is tagged with or, with none, the item in whose file it is.
    pub fn owners(&self, node: usize) -> impl Iterator<Item = ItemId> {
        let home = self.homes[self.blocks.nodes[node].module];
        self.tagged[node].iter().copied().chain(home.filter(|_| self.tagged[node].is_empty()))
    }

    /// Whether other items answer for a block, and this one does not.
    pub fn is_foreign(&self, item: ItemId, node: usize) -> bool {
        !self.tagged[node].is_empty() && !self.tagged[node].contains(&item)
    }

    /// The blocks that a block's type and value mention, proofs aside.
    pub fn mentions(&self, node: usize) -> &'a [BlockRef] {
        self.blocks.nodes[node]
            .block
            .signature
            .as_ref()
            .map_or(&[], |signature| &signature.meaning.uses)
    }

    /// A reference to a block that is not worked out yet would be a cycle, and is a fault too.
    fn beneath(&self, direct_uses: &DirectUses, owners: &[Owner]) -> TransitiveGaps {
        let mut gaps = BTreeSet::new();
        let mut faults = Vec::new();
        if direct_uses.gap {
            gaps.extend(owners.iter().map(|owner| (owner.clone(), direct_uses.synthetic)));
        }
        for (finding, constant) in &direct_uses.findings {
            match finding.clone() {
                PinnedFinding::Axiom(name) if name == SORRY => {
                    gaps.insert((Owner::Helper(constant.clone()), false));
                }
                PinnedFinding::Axiom(name) => faults.push(Fault::Axiom(name)),
                PinnedFinding::Rejected(name, why) => faults.push(Fault::Rejected(name, why)),
                PinnedFinding::Doubted(..) => {}
            }
        }
        let mut gaps = Rc::new(gaps);
        for used in &direct_uses.uses {
            match self.blocks.find(used).and_then(|node| self.beneath.get(node)) {
                Some(beneath) => {
                    faults.extend(beneath.fault.clone());
                    merge(&mut gaps, &beneath.gaps);
                }
                None => faults.push(Fault::Unaudited(used.0.clone())),
            }
        }
        TransitiveGaps { fault: faults.into_iter().min(), gaps }
    }

    fn seen_by(&self, item: ItemId, beneath: &TransitiveGaps) -> Blockers {
        let mut blockers = Blockers { fault: beneath.fault.clone(), ..Blockers::default() };
        for (owner, failed) in beneath.gaps.iter() {
            match owner {
                Owner::Item(id, written) if *id == item => {
                    blockers.gaps_in.insert(written.clone());
                    blockers.gap = true;
                    blockers.failed |= failed;
                }
                Owner::Item(id, _) => {
                    blockers.rests_on.insert(BlockerKind::Item.named(&self.library[*id].id));
                }
                Owner::Helper(name) => {
                    blockers.rests_on.insert(BlockerKind::Helper.named(name));
                }
            }
        }
        blockers
    }

    /// The blockers of a term of `item`, leaving aside the labels that it uses.
    pub fn blockers(&self, item: ItemId, direct_uses: &DirectUses) -> Blockers {
        self.seen_by(item, &self.beneath(direct_uses, &[Owner::Item(item, String::new())]))
    }

    pub fn blockers_of(&self, item: ItemId, node: usize) -> Blockers {
        self.seen_by(item, &self.beneath[node])
    }

    pub fn within<'m>(&self, meanings: impl Iterator<Item = &'m Meaning>) -> Mentions {
        let mut all = Mentions::default();
        let used = meanings.flat_map(|meaning| &meaning.uses).filter_map(|r| self.blocks.find(r));
        for within in used.filter_map(|node| self.within.get(node)) {
            all.placeholder |= within.placeholder;
            merge(&mut all.defined_by, &within.defined_by);
        }
        all
    }

    /// The blocks reached from `start` by going on to whatever `next` gives for each, in order.
    pub fn reach<'r>(
        &'r self,
        start: impl IntoIterator<Item = &'r BlockRef>,
        next: impl Fn(usize) -> &'r [BlockRef],
    ) -> Vec<usize> {
        let mut seen = HashSet::new();
        let mut unseen = |reference| self.blocks.find(reference).filter(|&node| seen.insert(node));
        let mut reached: Vec<usize> = start.into_iter().filter_map(&mut unseen).collect();
        let mut done = 0;
        while let Some(&node) = reached.get(done) {
            reached.extend(next(node).iter().filter_map(&mut unseen));
            done += 1;
        }
        reached
    }
}
