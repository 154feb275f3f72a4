//! The constants that an audit looks for, and the marks and tags that the tactics make of them.

use proofgraph_kernel::{ConstId, Environment, Kind, LevelNode, Node, NodeId, Term};
use proofgraph_olean::{Library, ModuleId, Name};

use crate::walk::{Spine, Subterm, Walk, telescope, unapplied};

/// What these names mean in one module, where they mean anything.
pub struct Known {
    /// `Proofgraph.mark`, if it is genuine.
    pub mark: Option<ConstId>,
    pub failure: Option<ConstId>,
    pub tag: Option<ConstId>,
    pub unreadable: Option<ConstId>,
    pub sorry: Option<ConstId>,
    /// The types of the argument by which Lean tells one `sorry` from another.
    pub sorry_labels: [Option<ConstId>; 2],
    /// `optParam` and `autoParam`, which add a default value to a type.
    pub defaults: [Option<ConstId>; 2],
    pub bool_true: Option<ConstId>,
    pub bool_false: Option<ConstId>,
    pub truth: Option<ConstId>,
    pub falsity: Option<ConstId>,
    pub not: Option<ConstId>,
    pub ne: Option<ConstId>,
    pub and: Option<ConstId>,
    pub exists: Option<ConstId>,
}

/// `mark form label (claim := claim) proof rest`, applied to `arguments`. It reduces to `rest proof`.
pub struct Mark<'a> {
    pub form: &'a str,
    pub label: &'a str,
    pub claim: Subterm,
    pub proof: Subterm,
    pub rest: Subterm,
    pub arguments: Vec<Subterm>,
}

impl Known {
    pub fn new(library: &Library, module: ModuleId) -> Self {
        let init = |name| library.in_init(&Name::parse(name));
        let ours = |name| library.resolve(module, &Name::from_texts(["Proofgraph", name])).ok();
        Self {
            mark: ours("mark").filter(|&id| is_genuine(library, id, init("String")).is_some()),
            failure: ours("failure"),
            tag: ours("tag"),
            unreadable: ours("Unreadable"),
            sorry: init("sorryAx"),
            sorry_labels: ["Lean.Name", "Unit"].map(init),
            defaults: ["optParam", "autoParam"].map(init),
            bool_true: init("Bool.true"),
            bool_false: init("Bool.false"),
            truth: init("True"),
            falsity: init("False"),
            not: init("Not"),
            ne: init("Ne"),
            and: init("And"),
            exists: init("Exists"),
        }
    }

    pub fn mark<'a>(&self, walk: &Walk<'a>, spine: &Spine) -> Option<Mark<'a>> {
        (walk.constant(spine.head)? == self.mark?).then_some(())?;
        let &[form, label, claim, _, proof, rest, ref arguments @ ..] = &spine.arguments[..] else {
            return None;
        };
        let text = |at: Subterm| string(walk.term(at), at.node);
        let arguments = arguments.to_vec();
        Some(Mark { form: text(form)?, label: text(label)?, claim, proof, rest, arguments })
    }

    /// The id and the declaration in the value of an `@[item]` tag.
    pub fn tag<'t>(&self, value: &'t Term) -> Option<(&'t str, ConstId)> {
        let &[id, _, declaration] = &arguments_of(value, value.root(), self.tag)?[..] else {
            return None;
        };
        let &Node::Const(declaration, _) = value.node(declaration)? else { return None };
        Some((string(value, id)?, declaration))
    }
}

impl Mark<'_> {
    /// What `rest` is applied to when the mark is taken away.
    pub fn given(&self) -> Vec<Subterm> {
        [&[self.proof], &self.arguments[..]].concat()
    }
}

pub fn string(term: &Term, node: NodeId) -> Option<&str> {
    match term.node(node)? {
        Node::Str(text) => Some(text),
        _ => None,
    }
}

/// The arguments of a node whose head is the given constant.
pub fn arguments_of(term: &Term, node: NodeId, head: Option<ConstId>) -> Option<Vec<NodeId>> {
    match unapplied(term, node) {
        (Some(&Node::Const(id, _)), arguments) if Some(id) == head => Some(arguments),
        _ => None,
    }
}

pub fn is_constant(term: &Term, node: NodeId, constant: Option<ConstId>) -> bool {
    matches!(term.node(node), Some(&Node::Const(id, _)) if Some(id) == constant)
}

/// The project's copy of the tactics is not trusted. So a constant is the mark only if its type
/// makes the kernels check the proof against the claim, and its value changes nothing:
///
/// ```lean
/// def mark (form label : String) {claim : Prop} {goal : Sort u} (proof : claim)
///     (rest : claim → goal) : goal := rest proof
/// ```
fn is_genuine(library: &Library, id: ConstId, string: Option<ConstId>) -> Option<()> {
    let (constant, value) = (library.constant(id)?, library.value(id)?);
    let ty = &constant.ty;
    let (domains, result) = telescope(ty, ty.root());
    let &[form, label, claim, goal, proof, rest] = &domains[..] else { return None };
    let &Node::Pi(from, to) = ty.node(rest)? else { return None };
    let is_sort = |node, wanted| match ty.node(node) {
        Some(&Node::Sort(level)) => ty.level(level) == Some(wanted),
        _ => false,
    };
    let is_variable = |term: &Term, node, index| term.node(node) == Some(&Node::Var(index));
    let has_type = [form, label].iter().all(|&node| is_constant(ty, node, string))
        && is_sort(claim, LevelNode::Zero)
        && is_sort(goal, LevelNode::Param(0))
        && is_variable(ty, proof, 1)
        && [from, to, result].iter().all(|&node| is_variable(ty, node, 2));

    let mut body = value.root();
    for _ in &domains {
        let &Node::Lam(_, inner) = value.node(body)? else { return None };
        body = inner;
    }
    // The body may be given arguments that it ignores.
    let mut ignored = 0;
    loop {
        let &Node::App(function, argument) = value.node(body)? else { return None };
        if let &Node::Lam(_, inner) = value.node(function)? {
            (body, ignored) = (inner, ignored + 1);
            continue;
        }
        let applies =
            is_variable(value, function, ignored) && is_variable(value, argument, ignored + 1);
        let is_definition = matches!(constant.kind, Kind::Definition(_)) && constant.universes == 1;
        return (is_definition && has_type && applies).then_some(());
    }
}
