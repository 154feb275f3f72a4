import Auditor.Doubts.Cases
import Auditor.Doubts.Tactics

/-!
# Testing a claim

Looks for a case in which a claim fails, and for hypotheses without which it never does.
-/

namespace Auditor.Doubts
open Lean Meta

/-- Whether some case is sure to satisfy the hypotheses among the locals. -/
def isSatisfiable (locals : Array Expr) : SearchM Bool := do
  let found ← bounded 200 <| findCase locals fun case => pure (guard case.isSure : Option Unit)
  return found.join.isSome

/-- A case that satisfies the hypotheses and not the conclusion. -/
def counterexample (locals : Array Expr) (conclusion : Expr) : SearchM (Option Finding) := do
  -- These are the first cases in which no sample served as a witness of an `∃`.
  let suspects ← IO.mkRef (#[] : Array Case)
  let found ← bounded 1000 <| findCase locals fun case => do
    let result ← truth (case.fill conclusion)
    if result == .likelyNo && (← suspects.get).size < 2 then suspects.modify (·.push case)
    return if result == .no then some case else none
  let isRefuted (case : Case) : SearchM Bool := do
    let denial := mkNot (case.fill conclusion)
    if (denial.find? (·.isConstOf table)).isSome then return false
    return (← provedBy [("omega", 200), ("grind", 500)] denial).isSome
  let some case ← found.join.elim (do (← suspects.get).findM? isRefuted) (pure ∘ some) | return none
  Finding.about (if case.isSure then .counterexample else .likelyCounterexample) conclusion (← case.witness)

/-- Whether a hypothesis only compares a variable with a number. -/
def isBound (hypothesis : Expr) : Bool := (conjuncts hypothesis).all fun part =>
  let sides := (inequality? part).map (fun (type, a, b, _) => (type, a, b)) <|> part.ne?
  sides.any fun (type, a, b) => (system? type).isSome && (a.isFVar && !b.hasFVar || b.isFVar && !a.hasFVar)

/-- Whether the conclusion holds in every case that fails only this one of the locals. Samples of
functions and of types are too few to say so. -/
def isSpare (locals : Array Expr) (hypothesis conclusion : Expr) : SearchM Bool := do
  let others := locals.erase hypothesis
  let types ← others.mapM (inferType ·)
  if ← (types.filter fun type => type.isForall || type.isSort).anyM (not <$> isProp ·) then return false
  let (assumed, count) := (← inferType hypothesis, ← IO.mkRef 0)
  let stopped ← bounded 400 <| findCase others fun case => do
    if (← truth (case.fill assumed)) != .no then return none
    unless (← truth (case.fill conclusion)).holds do return some ()
    count.modify (· + 1)
    return none
  let count ← count.get
  return stopped.elim (count ≥ 200) (·.isNone && count > 0)

end Auditor.Doubts
