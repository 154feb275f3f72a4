import Auditor.Doubts.Basic

/-!
# Computing with the kernel

The kernel evaluates any definition, and quickly. `Kernel.whnf` takes no limit, so a term is first
evaluated as part of a declaration, which does.
-/

namespace Auditor.Doubts
open Lean Meta

private def checkBriefly (env : Kernel.Environment) (declaration : Declaration) :
    Except Kernel.Exception Kernel.Environment := by
  first
  | exact env.addDeclCore 200000 declaration none  -- up to 4.32
  | exact env.addDeclCore 200000 0 declaration none

/-- The value of a closed term. `test` is a Boolean term that cannot be evaluated without it. -/
private def reduce? (term test : Expr) : SearchM (Option Expr) := do
  if let some known := (← get).reduced[term]? then return known
  let (env, truth) := (← getEnv, mkConst ``true)
  let claim : Declaration := .thmDecl {
    name := `_probed, levelParams := [], type := mkApp3 (.const ``Eq [1]) (mkConst ``Bool) test truth
    value := mkApp2 (.const ``Eq.refl [1]) (mkConst ``Bool) truth }
  let value := match checkBriefly env.toKernelEnv claim with
    | .ok _ => if term == test then some truth else (Kernel.whnf env {} term).toOption
    | .error (.declTypeMismatch ..) => (Kernel.whnf env {} term).toOption
    | .error _ => none
  modify fun memo => { memo with reduced := memo.reduced.insert term value }
  return value

def computeNat (term : Expr) : OptionT SearchM Nat := OptionT.mk do
  -- The kernel would leave the argument of a `Nat.succ` as it is, but for the addition.
  let sum := mkApp2 (mkConst ``Nat.add) term (mkRawNatLit 0)
  return (← reduce? sum (mkApp2 (mkConst ``Nat.ble) sum (mkRawNatLit 0))).bind (·.rawNatLit?)

/-- Decides a closed proposition by its `Decidable` instance. -/
def computeProp (claim : Expr) : OptionT SearchM Bool := do
  let decider ← OptionT.mk <| try synthInstance? (mkApp (mkConst ``Decidable) claim) catch _ => pure none
  let test := mkApp2 (mkConst ``Decidable.decide) claim decider
  match ← OptionT.mk (reduce? test test) with
  | .const ``true _ => return true
  | .const ``false _ => return false
  | _ => failure

end Auditor.Doubts
