import Auditor.Doubts.Basic

/-!
# Visiting subterms under their guards

A subterm is visited with a local for each binder around it, and with a hypothesis for all that may be
assumed where it matters: the antecedents of an implication, the condition of an `if`, and so on.
-/

namespace Auditor.Doubts
open Lean Meta

/-- Calls `visit` on each subterm that is written out, with the locals that it stands under. Nothing is
known about the variable of a function other than a summand, so that gets a guard which no value passes. -/
partial def forEachSubterm (visit : Array Expr → Expr → SearchM Unit) (locals : Array Expr) (e : Expr) :
    SearchM Unit := do
  checkSystem "subterms"
  let e := e.consumeMData
  visit locals e
  let descend := forEachSubterm visit
  let assuming (locals : Array Expr) (claim e : Expr) :=
    withLocalDeclD `guard claim fun h => descend (locals.push h) e
  let over (set f : Expr) : SearchM Unit := do
    descend locals set
    let .lam name type body _ := f | return
    withLocalDeclD name type fun x => do
      assuming (locals.push x) (← mkAppM ``Membership.mem #[set, x]) (body.instantiate1 x)
  match e with
  | .forallE name type body info =>
    withLocalDecl name info type fun x => do
      if ← isProp type then descend (locals.push x) type
      descend (locals.push x) (body.instantiate1 x)
  | .lam name type body _ =>
    withLocalDeclD name type fun x => do
      let body := body.instantiate1 x
      if ← isProp type then descend (locals.push x) body
      else assuming (locals.push x) (← mkAppM ``Ne #[x, x]) body
  | .letE _ _ value body _ => descend locals (body.instantiate1 value)
  | _ => match e.getAppFnArgs with
    | (``And, #[a, b]) => assuming locals b a; assuming locals a b
    | (``Or, #[a, b]) => assuming locals (mkNot b) a; assuming locals (mkNot a) b
    | (``ite, #[_, c, _, a, b]) => descend locals c; assuming locals c a; assuming locals (mkNot c) b
    | (``Exists, #[_, .lam name type body _]) =>
      withLocalDeclD name type fun x => let body := body.instantiate1 x; assuming (locals.push x) body body
    | (``List.map, #[_, _, f, list]) => over list f
    | (`Finset.sum, #[_, _, _, set, f]) | (`Finset.prod, #[_, _, _, set, f]) => over set f
    | _ => if e.isApp then (← explicitArguments e).forM (descend locals)

end Auditor.Doubts
