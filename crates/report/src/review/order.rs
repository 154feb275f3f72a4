//! The steps that *set something up*: those that define, choose or assume. The steps below one may
//! speak of "this $c$" with nothing in their Lean to show which is meant. So an entry records the
//! nearest such step on each side, and holds only while its own step stays between them.

use proofgraph_model::evidence::Form;
use proofgraph_model::{Digest, ItemId, Step};

use super::reviews::Reviews;
use crate::lock::Entry;

/// The tags of a step that brings in an object.
const TAGS: [&str; 2] = ["construct", "choose"];

impl Reviews<'_> {
    fn step_sets_up(&self, id: ItemId, step: &Step) -> bool {
        let claim = self.evidence.audit(id).and_then(|audit| audit.parts.get(&step.label.value));
        claim.is_some_and(|claim| {
            claim.opens_scope || matches!(claim.form, Form::Defined | Form::Assumed)
        }) || TAGS.iter().any(|tag| step.has_tag(tag))
    }

    pub(super) fn sets_up(&self, id: ItemId, label: &str) -> bool {
        let mut steps = self.library[id].steps.iter();
        steps.any(|step| step.label.value == label && self.step_sets_up(id, step))
    }

    /// The steps above the one with this label, and those below it.
    fn sides(&self, id: ItemId, label: &str) -> [&[Step]; 2] {
        let steps = &self.library[id].steps;
        let at = steps.iter().position(|step| step.label.value == label);
        at.map_or([&[], &[]], |at| [&steps[..at], &steps[at + 1..]])
    }

    /// The names of the nearest steps above and below that set something up.
    pub(super) fn neighbours(&self, id: ItemId, label: &str) -> [Option<Digest>; 2] {
        let ([above, below], sets_up) =
            (self.sides(id, label), |it: &&Step| self.step_sets_up(id, it));
        let nearest = [above.iter().rfind(sets_up), below.iter().find(sets_up)];
        nearest.map(|step| self.names(id, [&step?.label.value]).pop())
    }

    /// Whether one of an entry's neighbours now stands only on the other side of the step.
    pub(super) fn has_moved(&self, id: ItemId, label: &str, entry: &Entry) -> bool {
        if self.neighbours(id, label) == [entry.after.clone(), entry.before.clone()] {
            return false;
        }
        let [above, below] = self
            .sides(id, label)
            .map(|steps| self.names(id, steps.iter().map(|it| &it.label.value)));
        let crossed = |name: &Option<Digest>, then: &[Digest], now: &[Digest]| {
            name.as_ref().is_some_and(|name| now.contains(name) && !then.contains(name))
        };
        crossed(&entry.after, &above, &below) || crossed(&entry.before, &below, &above)
    }
}
