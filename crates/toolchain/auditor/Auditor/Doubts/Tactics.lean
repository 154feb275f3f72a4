import Auditor.Doubts.Numbers

/-!
# Brief attempts with tactics

A tactic is named by its text, so those of Mathlib are tried just where they are imported.
-/

namespace Auditor.Doubts
open Lean Meta

/-- Whether the module under examination could have this proof, and it has no gap. -/
private def isSound (proof : Expr) : SearchM Bool := do
  let context ← read
  let used := proof.getUsedConstants
  if proof.hasSorry || !used.all context.isVisible then return false
  (used.filter context.isOwn).allM fun name => return !(← collectAxioms name).contains ``sorryAx

/-- The first tactic that proves `claim`, each within its heartbeats. `prepare` acts on the goal first. -/
def provedBy (tactics : List (String × Nat)) (claim : Expr)
    (prepare : MVarId → MetaM (List MVarId) := fun goal => return [(← goal.intros).2]) :
    SearchM (Option String) :=
  tactics.findSomeM? fun (tactic, heartbeats) => do
    let .ok stx := Parser.runParserCategory (← getEnv) `tactic tactic | return none
    let saved ← Meta.saveState
    let isProved ← bounded heartbeats <| try
        let proof ← mkFreshExprMVar claim
        (← prepare proof.mvarId!).allM (fun goal =>
          return (← Elab.runTactic goal stx { errToSorry := false }).1.isEmpty) <&&>
        do isSound (← instantiateMVars proof)
      catch _ => pure false
    saved.restore
    return if isProved == some true then some tactic else none

/-- Adds what each hypothesis about all numbers says at zero, which few tactics would try. -/
private def withZeros (goal : MVarId) : MetaM MVarId := goal.withContext do
  (← getPropHyps).foldlM (init := goal) fun goal id => goal.withContext do
    let mut proof := Expr.fvar id
    repeat
      let .forallE _ type _ _ ← inferType proof | break
      unless (system? type).any (· != .field) do break
      proof := .app proof (← mkNumeral type 0)
    if proof.isFVar then return goal
    return (← goal.note `atZero proof).2

/-- Adds that the squares of the sums and differences of the first few numbers are not negative,
which `nlinarith` does not think of. `lemma_` says so of its last argument. -/
private def withSquares (lemma_ : Name) (goal : MVarId) : MetaM MVarId := goal.withContext do
  let others := Array.replicate ((← getConstInfo lemma_).type.getForallArity - 1) none
  let numbers := (← getLCtx).getFVars.toList
  let numbers := (← numbers.filterM fun x => return (system? (← inferType x)).isSome).take 3
  let mut proofs := #[]
  for (x, index) in numbers.zipIdx do
    for y in numbers.drop (index + 1) do
      for combine in [mkAdd, mkSub] do
        if let some proof ← observing? do mkAppOptM lemma_ (others.push (← combine x y)) then
          proofs := proofs.push proof
  proofs.foldlM (init := goal) fun goal proof => return (← goal.note `square proof).2

/-- The tactic that finds a contradiction among the locals, if one does. Structures are taken apart,
if they are propositions or the project's own. -/
def clashIn (locals : Array Expr) : SearchM (Option String) := do
  let hidden := (← getLCtx).getFVarIds.filter fun id => !locals.contains (.fvar id)
  let (env, context) := (← getEnv, ← read)
  let tactics := [("contradiction", 200), ("omega", 500), ("linarith", 400), ("simp_all", 700),
    ("grind", 1200)]
  let isArithmetic ← locals.anyM fun x => return (inequality? (← inferType x)).any (system? ·.1 |>.isSome)
  let tactics := if isArithmetic then tactics ++ [("nlinarith", 1200)] else tactics
  let prepare (goal : MVarId) : MetaM (List MVarId) := do
    let goals ← (← goal.tryClearMany hidden).casesRec fun decl => do
      let head := decl.type.getAppFn.constName
      let isOwnData := context.isOwn head && (system? decl.type).isNone
      return isStructure env head && (isOwnData || (← isProp decl.type))
    goals.mapM withZeros
  if let some tactic ← provedBy tactics (mkConst ``False) prepare then return tactic
  let squares := [`sq_nonneg, `Lean.Grind.OrderedRing.sq_nonneg]
  let some lemma_ := squares.find? fun name => env.contains name && context.isVisible name
    | return none
  let hasProduct ← locals.anyM fun x => do
    let type ← inferType x
    return (inequality? type).isSome &&
      (type.find? fun e => e.isAppOf ``HPow.hPow || e.isAppOf ``HMul.hMul).isSome
  unless isArithmetic && hasProduct do return none
  provedBy [(if lemma_ == `sq_nonneg then "linarith" else "grind", 1200)] (mkConst ``False) fun goal =>
    do (← prepare goal).mapM (withSquares lemma_)

end Auditor.Doubts
