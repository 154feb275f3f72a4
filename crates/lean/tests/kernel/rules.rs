//! One case for each rule of the kernel, on each side of it. `Rules.lean` has the cases.

use proofgraph_kernel::{
    Checker, Environment, Error, Limits, Node, check, check_closure, declaration_of,
};
use proofgraph_olean::Name;

use crate::support::{FORGE, compile, lean, open};

#[test]
fn each_case_gets_the_verdict_that_it_is_named_after() {
    let folder = tempfile::tempdir().unwrap();
    let program = [FORGE, include_str!("Rules.lean")].concat();
    std::fs::write(folder.path().join("Rules.lean"), program).unwrap();
    lean(folder.path(), &[], &["Rules.lean"]);
    let (library, forged) = open(&[folder.path().to_owned()], "Forged");

    let name = |id| library.name(id).unwrap().to_string();
    let cases: Vec<_> =
        library.constants(forged).filter(|&id| !name(id).starts_with("Sound.")).collect();
    let declarations: Vec<_> = cases.iter().map(|&id| declaration_of(&library, id)).collect();
    let limits = Limits { steps: 1_500_000, depth: 30_000, ..Limits::default() };
    let checked = check_closure(&declarations, &|id| {
        cases.contains(&id).then(|| check(&library, id, limits))
    });
    let mut wrong = Vec::new();
    for one in &checked {
        let name = name(one.members[0]);
        let verdict = one.verdict.map_or_else(|error| format!("{error:?}"), |()| "Accepted".into());
        if name.split('.').next() != verdict.split('(').next() {
            wrong.push(format!("{name}: {verdict}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert_eq!(checked.iter().map(|one| one.members.len()).sum::<usize>(), cases.len());
    assert!(cases.len() > 1500);

    let greedy = library.resolve(forged, &Name::parse("OutOfFuel.tree")).unwrap();
    let limits = Limits { bytes: 1 << 20, ..Limits::default() };
    assert_eq!(check(&library, greedy, limits).verdict, Err(Error::OutOfMemory));

    // Lean finishes this computation, so the default limits must allow it. Its stack counts as memory.
    let deep = library.resolve(forged, &Name::parse("TooDeep.computation")).unwrap();
    assert_eq!(check(&library, deep, Limits::default()).verdict, Ok(()));
    let limits = Limits { bytes: 1 << 28, ..Limits::default() };
    assert_eq!(check(&library, deep, limits).verdict, Err(Error::OutOfMemory));
}

#[test]
fn all_of_the_core_of_init_is_accepted() {
    let (library, _) = open(&[], "Init.Data.List.Basic");
    let all = (0..library.members().len()).flat_map(|module| library.constants(module));
    let safe: Vec<_> = all
        .filter(|&id| library.constant(id).unwrap().safe)
        .map(|id| declaration_of(&library, id))
        .collect();
    let checked = check_closure(&safe, &|id| Some(check(&library, id, Limits::default())));
    let rejected = checked.iter().filter(|one| one.verdict.is_err());
    assert_eq!(Vec::from_iter(rejected.map(|one| library.name(one.members[0]))), []);
    assert!(checked.len() > 4000);
}

#[test]
fn only_the_toolchain_has_primitives() {
    let folder = tempfile::tempdir().unwrap();
    let source = "prelude\ninductive Nat : Type where\n  | zero : Nat\n  | succ : Nat → Nat\n";
    compile(
        folder.path(),
        "Own",
        &source.replace("prelude", "prelude\nset_option genCtorIdx false"),
    );
    let (library, own) = open(&[folder.path().to_owned()], "Own");
    assert!(library.resolve(own, &Name::parse("Nat.succ")).is_ok());
    assert_eq!(library.primitives().get(proofgraph_kernel::Primitive::Succ), None);
}

#[test]
fn subterms_are_typed_in_their_context() {
    let (library, module) = open(&[], "Init.Prelude");
    let find = |name| library.resolve(module, &Name::parse(name)).unwrap();
    // `fun (α : Sort u) (p : α → Prop) (self : Subtype p) => self.1`, and the same with `self.2`.
    for (name, is_proof) in [("Subtype.val", false), ("Subtype.property", true)] {
        let term = library.value(find(name)).unwrap();
        let mut checker = Checker::new(&library, Limits::default());
        let (mut node, mut context) = (term.root(), checker.context_of(term, 1).unwrap());
        let mut are_sorts = Vec::new();
        while let Some(&Node::Lam(domain, body)) = term.node(node) {
            assert_eq!(checker.is_statement(domain, context), Ok(false));
            are_sorts.push(checker.ends_in_sort(domain, context).unwrap());
            (node, context) = (body, checker.assume(domain, context).unwrap());
        }
        assert_eq!(are_sorts, [true, true, false]);
        assert_eq!(checker.is_proof(node, context), Ok(is_proof));
        let outside = checker.context_of(term, 1).unwrap();
        assert_eq!(checker.is_proof(node, outside), Err(Error::LooseVariable));
    }
}
