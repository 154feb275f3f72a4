import Warm.Chain

/-!
# The outline of a goal

What `prove` needs to know of a goal in order to choose tactics for it.
-/

namespace Proofgraph.Warm
open Lean Meta

structure Outline where
  connective : Connective
  /-- The connective shows only once definitions are unfolded. -/
  isFolded : Bool
  /-- A new name for each variable and assumption that `intro` can bring in. -/
  names : Array String
  /-- For a conjunction, how many clauses it has. -/
  clauses : Nat
  /-- For an `∃`, the local variables of its type, and first their sum if they are indices. -/
  witnesses : Array String
  /-- For an `∃`, tactics that bring in the elements which the hypotheses say exist. -/
  obtains : Array String
  /-- The constants in the claim. -/
  constants : Array Name
  hasVariables : Bool
  definitions : Array Name
  theorems : Array Name
  deriving ToJson

partial def countClauses (claim : Expr) : Nat :=
  (claim.consumeMData.and?.map (countClauses ·.2 + 1)).getD 1

def isNamed (decl : LocalDecl) : Bool :=
  !decl.isImplementationDetail && !decl.userName.hasMacroScopes

def witnesses (type : Expr) : MetaM (Array String) := do
  let locals ← (← getLCtx).decls.toArray.reduceOption.reverse.filterM fun decl =>
    pure (isNamed decl) <&&> withReducible (isDefEq decl.type type)
  let names := locals.map (·.userName.toString)
  unless type.isConstOf ``Nat && names.size > 1 do return names
  return #[" + ".intercalate (names.take 5).toList] ++ names

/-- A `have ⟨x, h⟩` for each clause of a hypothesis that is an `∃` and assumes only what is known.
Then a `subst` for each set or function that a hypothesis defines. -/
def obtains (scope : Scope) : MetaM (Array String) := do
  let (known, found) := ((← hypotheses).filter isNamed, ← IO.mkRef (#[] : Array (Expr × Expr)))
  let note (proof claim : Expr) (needs : Array Expr) : MetaM Bool := do
    unless connectiveOf (← withDefault (opened claim)) == .exists do return false
    discard <| Chain.solveAll { scope, theorems := #[] } 0 (k := do
      let (proof, claim) := (← instantiateMVars proof, ← withDefault (opened claim))
      if proof.hasExprMVar then return false
      unless (← found.get).any (·.2 == claim) do found.modify (·.push (proof, claim))
      return true) (needs.toList.map (·.mvarId!))
    return false
  for decl in known do
    discard <| withReducibleAndInstances <|
      withClauses scope note decl.toExpr (← instantiateMVars decl.type)
  let mut (taken, lines) := (#[], #[])
  for (proof, claim) in (← found.get).take 6 do
    let written := if claim.appArg!.isLambda then claim.appArg!.bindingName! else `x
    let name ← fresh taken written.eraseMacroScopes
    let property ← fresh (taken.push name) (name.appendBefore "h")
    taken := taken ++ #[name, property]
    -- `obtain` would take a bare hypothesis away from the lines that follow.
    lines := lines.push s!"have ⟨{name}, {property}⟩ := {(← spellings proof).head!}"
  for decl in known do
    if let some (type, .fvar _, _) := (← instantiateMVars decl.type).eq? then
      if (← whnf type).isForall then lines := lines.push s!"subst {decl.userName}"
  return lines

def outline (scope : Scope) (goal : MVarId) : MetaM Outline := do
  let target := (← instantiateMVars (← goal.getType)).headBeta.cleanupAnnotations
  let (claim, known) := (← opened target, ← hypotheses)
  let sought := (claim.app2? ``Exists).map (·.1)
  let terms ← (known.map (·.type)).mapM instantiateMVars
  return {
    connective := connectiveOf claim
    isFolded := connectiveOf target != connectiveOf claim
    names := (← introNames claim).map toString
    clauses := countClauses claim
    witnesses := ← sought.elim (pure #[]) witnesses
    obtains := ← sought.elim (pure #[]) fun _ => obtains scope
    constants := target.getUsedConstants
    hasVariables := target.hasFVar
    definitions := ← (← scope.definitions (#[target] ++ terms)).mapM (unresolveNameGlobal ·)
    theorems := ← (← scope.theorems).mapM (unresolveNameGlobal ·) }

end Proofgraph.Warm
