import Auditor.Doubts.Cases
import Auditor.Doubts.Subterms

/-!
# Junk values

Lean's functions are total: `2 - 3 = 0` and `1 / 2 = 0` in `Nat`, and `x / 0 = 0`. Such an operation is
reported only with a case that passes all the hypotheses and guards, and in which it gives junk.
-/

namespace Auditor.Doubts
open Lean Meta

/-- What has to hold for an operation to mean what it does on paper. -/
def sideConditions (e : Expr) : SearchM (List (FindingKind × Expr)) := do
  let zero (a : Expr) : SearchM Expr := do literal (← inferType a) 0
  let nonzero (a : Expr) : SearchM Expr := do mkAppM ``Ne #[a, ← zero a]
  let length (list : Expr) := mkAppM ``List.length #[list]
  let val (a : Expr) := mkAppM ``Fin.val #[a]
  match e.getAppFnArgs with
  | (``HSub.hSub, #[.const ``Nat _, .const ``Nat _, _, _, a, b]) => return [(.truncated, ← mkLe b a)]
  | (``Nat.pred, #[a]) => return [(.truncated, ← nonzero a)]
  | (``HDiv.hDiv, #[type, other, _, _, a, b]) =>
    let some system := (system? type).filter fun _ => type == other | return []
    let exact ← if system == .field then pure [] else pure [(.rounded, ← mkAppM ``Dvd.dvd #[b, a])]
    return (.zeroDivisor, ← nonzero b) :: exact
  | (`Inv.inv, #[type, _, a]) => if (system? type).isSome then return [(.zeroDivisor, ← nonzero a)] else return []
  | (``Int.toNat, #[a]) | (`Real.sqrt, #[a]) => return [(.outOfDomain, ← mkLe (← zero a) a)]
  | (``Nat.log2, #[a]) | (`Nat.log, #[_, a]) | (`Real.log, #[a]) | (`Real.logb, #[_, a]) =>
    return [(.outOfDomain, ← mkLt (← zero a) a)]
  | (``List.head!, #[_, _, list]) | (``List.getLast!, #[_, _, list]) =>
    return [(.outOfDomain, ← nonzero (← length list))]
  | (``GetElem?.getElem!, #[.app (.const ``List _) _, .const ``Nat _, _, _, _, _, list, index]) =>
    return [(.outOfDomain, ← mkLt index (← length list))]
  | (name, #[.app (.const ``Fin _) size, .app (.const ``Fin _) _, _, _, a, b]) =>
    if name == ``HSub.hSub then return [(.wrapped, ← mkLe (← val b) (← val a))]
    unless name == ``HAdd.hAdd || name == ``HMul.hMul do return []
    return [(.wrapped, ← mkLt (← mkAppM name #[← val a, ← val b]) size)]
  | _ => return []

/-- Calls `visit` on each side condition in some terms, with its locals and its operation. -/
private def forEachCondition (locals terms : Array Expr)
    (visit : Array Expr → Expr → FindingKind → Expr → SearchM Unit) : SearchM Unit :=
  discard <| bounded 1000 <| terms.forM <| forEachSubterm (locals := locals) fun locals e => do
    for (kind, condition) in ← (try sideConditions e catch _ => pure []) do
      visit locals e kind condition

/-- The variables of the side conditions. A hypothesis about one may be there only as a guard. -/
def guardedIn (terms : Array Expr) : SearchM (Array Expr) := do
  let found ← IO.mkRef #[]
  forEachCondition #[] terms fun _ _ _ condition => found.modify (· ++ variablesIn condition)
  found.get

/-- The first junk value of each kind in some terms, which stand under the locals. -/
def junkIn (locals terms : Array Expr) : SearchM (Array Finding) := do
  let (found, tried) := (← IO.mkRef (#[] : Array Finding), ← IO.mkRef (#[] : Array Expr))
  forEachCondition locals terms fun locals e kind condition => do
    if (← found.get).any (·.kind == kind) || (← tried.get).contains condition then return
    tried.modify (·.push condition)
    let case? ← bounded 150 do
      findCase (← bearingOn condition locals) fun case =>
        return if (← truth (case.fill condition)) == .no then some case else none
    if let some case := case?.join then
      let finding ← Finding.about kind e (← case.witness)
      found.modify (·.push finding)
  found.get

end Auditor.Doubts
