//! How far a blueprint's own marks say that a node has come. They decide no status, but where Lean
//! has said nothing of a node they are all that a reader has to go by.

use proofgraph_model::{Binding, Item, ItemId, TexMark};
use proofgraph_report::Status;
use proofgraph_report::waits::Action;

use crate::Site;
use crate::look::Look;

/// The furthest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marked {
    InMathlib,
    /// Its proof is `\leanok`, or it is a definition that is `\leanok` and has no proof.
    Done,
    Stated,
    NotReady,
}

impl Marked {
    pub const ALL: [Self; 4] = [Self::InMathlib, Self::Done, Self::Stated, Self::NotReady];

    pub fn of(item: &Item) -> Option<Self> {
        let marks = item.recorded.blueprint.as_ref()?;
        let is_stated = marks.statement.has(TexMark::LeanOk);
        let is_done = match &marks.proof {
            Some(proof) => proof.done().next().is_some(),
            None => is_stated && item.kind.defines(),
        };
        let stages = [
            marks.statement.has(TexMark::MathlibOk),
            is_done,
            is_stated,
            item.recorded.not_ready(),
        ];
        Self::ALL.into_iter().zip(stages).find(|stage| stage.1).map(|stage| stage.0)
    }

    /// Whether it is marked as formalised, here or in Mathlib.
    pub fn is_done(self) -> bool {
        self <= Self::Done
    }

    pub fn is_stated(self) -> bool {
        self <= Self::Stated
    }

    /// Its name in style sheets, after `m-`.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn words(self) -> &'static str {
        self.row().1
    }

    pub fn meaning(self) -> &'static str {
        self.row().2
    }

    /// The grey that fills its box in a drawing that has no style sheet.
    pub fn fill(self) -> &'static str {
        self.row().3
    }

    pub fn class(self) -> String {
        format!("m-{}", self.name())
    }

    fn row(self) -> (&'static str, &'static str, &'static str, &'static str) {
        match self {
            Self::InMathlib => ("mathlib", "marked in Mathlib", "it is \\mathlibok", "#c3c5ca"),
            Self::Done => {
                ("done", "marked formalised", "its proof or definition is \\leanok", "#d9dadd")
            }
            Self::Stated => {
                ("stated", "marked stated", "only its statement is \\leanok", "#ffffff")
            }
            Self::NotReady => ("notready", "marked not ready", "it is \\notready", "#ffffff"),
        }
    }
}

/// The classes, in style sheets, of something that has a look and may show a mark in its place.
pub fn classes(look: Look, marked: Option<Marked>) -> String {
    marked.iter().fold(look.class(), |own, it| format!("{own} marked {}", it.class()))
}

impl Site<'_> {
    /// The item's mark, if Lean has said nothing of the item.
    pub(crate) fn marked(&self, id: ItemId) -> Option<Marked> {
        let is_silent = matches!(self.look(id).status, Status::Unchecked | Status::Unstated);
        Marked::of(&self.library[id]).filter(|_| is_silent)
    }

    /// The classes of an item's box, or of its line in the contents.
    pub(crate) fn class(&self, id: ItemId) -> String {
        classes(self.look(id), self.marked(id))
    }

    /// The words of its mark if that is shown, and otherwise of its status.
    pub(crate) fn word(&self, id: ItemId) -> String {
        self.marked(id).map_or_else(|| self.look(id).word(), |marked| marked.words().to_owned())
    }

    /// Whether this is a blueprint whose Lean was not run, so that only its marks say how far it is.
    pub(crate) fn goes_by_marks(&self) -> bool {
        self.report.lean.is_none() && self.library.binding() == Binding::Declarations
    }

    /// What `next` has for the item. [Going by the marks](Self::goes_by_marks), it is what they leave
    /// to do, once all that this part of the node `\uses` is marked as stated.
    pub(crate) fn ready(&self, id: ItemId) -> Option<Action> {
        if !self.goes_by_marks() {
            return self.waits().ready(id);
        }
        let item = &self.library[id];
        let is_stated = |dep: ItemId| Marked::of(&self.library[dep]).is_some_and(Marked::is_stated);
        match Marked::of(item) {
            None => {
                let mut uses = item.statement_uses.iter().filter_map(|it| self.library.resolve(it));
                uses.all(is_stated).then_some(Action::State)
            }
            Some(Marked::Stated) if !item.recorded.not_ready() => {
                self.graph.deps(id).iter().copied().all(is_stated).then_some(Action::Prove)
            }
            Some(_) => None,
        }
    }

    /// [`Self::ready`] in words.
    pub(crate) fn ready_words(&self, id: ItemId) -> Option<String> {
        let verb = if self.ready(id)? == Action::State { "state" } else { "prove" };
        let basis = if self.goes_by_marks() { ", going by the marks" } else { "" };
        Some(format!("ready to {verb}{basis}"))
    }
}
