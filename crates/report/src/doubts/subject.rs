//! One pairing, as the rules for doubts see it.

use proofgraph_model::evidence::{Finding, Form, Probed};
use proofgraph_model::{Item, Step, fact_label};

use super::lean::Lean;
use super::reading::Reading;
use crate::lock::STATEMENT;
use crate::review::Pairing;

pub struct Subject<'a> {
    pub item: &'a Item,
    pub pairing: &'a Pairing<'a>,
    /// The words that the Lean has to say. For a statement, the givens and the proof are not among them.
    pub prose: Reading,
    pub lean: Lean<'a>,
    pub findings: Vec<&'a Finding>,
}

impl<'a> Subject<'a> {
    pub fn new(item: &'a Item, pairing: &'a Pairing<'a>, probed: Option<&'a Probed>) -> Self {
        let (label, texts) = match pairing.part {
            STATEMENT => ("", item.statement()),
            part => (part, item.parts().filter(|it| it.0.value == part).map(|it| it.1).collect()),
        };
        let examined = probed.iter().flat_map(|it| &it.examined).filter(|it| it.label == label);
        Self {
            item,
            pairing,
            prose: Reading::of(texts.iter().map(|text| text.markdown.as_str())),
            lean: Lean::new(examined.clone().filter_map(|it| it.outline.as_ref()).collect()),
            findings: examined.flat_map(|it| &it.findings).collect(),
        }
    }

    pub fn is_statement(&self) -> bool {
        self.pairing.part == STATEMENT
    }

    pub fn step(&self) -> Option<&'a Step> {
        self.item.steps.iter().find(|step| step.label.value == self.pairing.part)
    }

    /// Whether the Lean is to show that this fact or step is false.
    pub fn is_erratum(&self) -> bool {
        self.pairing.claim.form == Form::Denied
    }

    /// Whether the Lean is to say what the prose says, and not deny it, and all of it is at hand.
    pub fn is_comparable(&self) -> bool {
        self.lean.is_whole()
            && !self.is_erratum()
            && !(self.is_statement() && self.item.states_falsehood)
    }

    /// Whether all of the prose is a claim. That of a step also argues, so its Lean says less.
    pub fn is_claim(&self) -> bool {
        self.is_statement() || fact_label(self.pairing.part).is_some()
    }

    /// Whether the prose introduces a notion, and does not assert something.
    pub fn defines(&self) -> bool {
        self.pairing.claim.form == Form::Defined || self.is_statement() && self.item.kind.defines()
    }

    /// Whether whatever the prose says should be found in the Lean under the usual names.
    pub fn is_spelt_out(&self) -> bool {
        self.is_claim() && self.lean.is_elementary()
    }

    /// Whether the prose means this fact or step to stand under assumptions that cannot hold: in a
    /// proof by contradiction, in a refutation, or as the empty base of an induction.
    pub fn may_be_absurd(&self) -> bool {
        let Item { states_falsehood, proof_strategy, steps, .. } = self.item;
        !self.is_statement()
            && (*states_falsehood
                || proof_strategy.as_ref().is_some_and(|it| it.value == "contradiction")
                || steps.iter().any(|step| step.has_tag("assume-contra"))
                || self.step().is_some_and(|step| step.has_tag("base")))
    }
}
