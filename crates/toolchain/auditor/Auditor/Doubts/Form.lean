import Auditor.Doubts.Subterms
import Auditor.Doubts.Tactics

/-!
# Slips in the form of a claim

These are seen in the term itself: a claim that says nothing, an `∃` over an implication, and variables
that are not used.
-/

namespace Auditor.Doubts
open Lean Meta

private def isReflexive (e : Expr) : Bool :=
  let sides := e.iff? <|> e.eq?.map (·.2) <|> (inequality? e).bind fun (_, a, b, isStrict) =>
    if isStrict then none else some (a, b)
  sides.any fun (a, b) => a.consumeMData == b.consumeMData

/-- A conclusion that holds by its form alone. `outer` is the scope of a step, and `own` are the
binders of the claim itself. -/
def hollowIn (outer own : Array Expr) (conclusion : Expr) : MetaM (Array Finding) := do
  let isAmong (locals : Array Expr) : MetaM Bool := do
    let assumed := (← locals.mapM inferType).flatMap conjuncts
    return (conjuncts conclusion).all assumed.contains
  if let some part := (conjuncts conclusion).find? isReflexive then return #[← Finding.about .reflexive part]
  if ← isAmong own then return #[← Finding.about .circular conclusion]
  if ← isAmong outer then return #[← Finding.about .restated conclusion]
  return #[]

/-- Whether a variable has a name that its author means to use. -/
private def isNamed (name : Name) : Bool := !name.hasMacroScopes && !name.toString.startsWith "_"

/-- The variables among `own` that nothing mentions, or that the conclusion binds again instead. -/
def idleVariables (own : Array Expr) (conclusion : Expr) : MetaM (Array Finding) := do
  let types ← own.mapM inferType
  own.zipIdx.filterMapM fun (x, index) => do
    let decl ← x.fvarId!.getDecl
    if !isNamed decl.userName || decl.binderInfo.isInstImplicit || (← isProof x) ||
        conclusion.containsFVar x.fvarId! then return none
    let isRebound := (conclusion.find? fun e => e.isBinding && e.bindingName! == decl.userName).isSome ||
      (← (own.extract (index + 1)).anyM fun y => return (← y.fvarId!.getUserName) == decl.userName)
    let isMentioned := types.any (·.containsFVar x.fvarId!)
    -- A value of any other type may be there to say that the type has one.
    if (system? decl.type).isNone || isMentioned && !isRebound then return none
    return some { kind := if isRebound then .shadowedVariable else .unusedVariable, subject := ← nameOf x }

/-- The slips inside some terms. A disjunction that is all of `conclusion` is meant to be always true. -/
def slipsIn (terms : Array Expr) (conclusion : Expr) : SearchM (Array Finding) := do
  let found ← IO.mkRef #[]
  let report (finding : Finding) : SearchM Unit := found.modify (·.push finding)
  let visit (_ : Array Expr) (e : Expr) : SearchM Unit := do
    if let some (type, .lam name _ body _) := e.app2? ``Exists then
      if ← isProp type then return
      if isNamed name && !body.hasLooseBVars then
        report { kind := .unusedVariable, subject := name.toString }
      let isEscaped ← withLocalDeclD name type fun x => do
        let .forallE _ assumed _ _ := (body.instantiate1 x).consumeMData | return false
        return assumed.containsFVar x.fvarId! && (← isProp assumed)
      if isEscaped then report (← Finding.about .existsImplies e)
    if let some (a, b) := e.app2? ``Or then
      if (conjuncts conclusion).contains e || !(a.ne?.isSome && b.ne?.isSome || (inequality? a).isSome) then
        return
      let closed ← mkForallFVars (variablesIn e) e
      if closed.hasFVar then return
      if (← withLCtx {} #[] (provedBy [("omega", 100), ("grind", 200)] closed)).isSome then
        report (← Finding.about .idleCondition e)
  discard <| bounded 1000 (terms.forM (forEachSubterm visit #[]))
  found.get

end Auditor.Doubts
