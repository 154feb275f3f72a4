import Auditor.Doubts.Cases
import Auditor.Doubts.Tactics

/-!
# Definitions that say nothing

A predicate that always or never holds, a function with one value, and a structure with none.
-/

namespace Auditor.Doubts
open Lean Meta

/-- A constant with all its universes at their lowest, where there are samples. -/
def lowered (parameters : List Name) (e : Expr) : Expr :=
  e.instantiateLevelParams parameters (parameters.map fun _ => 0)

/-- The one result that `test` gives in all the cases that were tried, and how many those were. There
is none if it gives two. -/
private def soleResult {α : Type} [BEq α] (locals : Array Expr) (test : Case → SearchM (Option α)) :
    SearchM (Option (Option α × Nat)) := do
  let seen ← IO.mkRef ((none, 0) : Option α × Nat)
  let varies ← bounded 200 <| findCase locals fun case => do
    let some result ← test case | return none
    let (earlier, count) ← seen.get
    seen.set (result, count + 1)
    return guard (earlier.any (· != result))
  if (varies.join : Option Unit).isSome then return none else seen.get

private def ofPredicate (name : Name) (xs : Array Expr) (body : Expr) : SearchM (Option FindingKind) := do
  if body.isTrue then return some .alwaysTrue
  if body.isFalse then return some .neverTrue
  -- A proposition with no arguments is a statement, which may well be true.
  if xs.isEmpty then return none
  let some (result, _) ← soleResult xs fun case => do
      let result ← truth (case.fill body)
      return if result == .unknown then none else some result.holds
    | return none
  [(true, FindingKind.alwaysTrue, body), (false, .neverTrue, mkNot body)].findSomeM? fun (holds, kind, claim) => do
    if result == some !holds || (claim.find? (·.isConstOf name)).isSome then return none
    let tactics := [("omega", 100), ("simp_all", 200), ("grind", 400)]
    return (← provedBy tactics claim).map fun _ => kind

/-- What is hollow about one definition or structure. -/
def hollowDefinition (info : ConstantInfo) : SearchM (Option Finding) := do
  let subject := (privateToUserName? info.name).getD info.name |>.toString
  let constant := Expr.const info.name (info.levelParams.map fun _ => 0)
  forallTelescope (lowered info.levelParams info.type) fun xs result => do
    let applied := mkAppN constant xs
    if isStructure (← getEnv) info.name then
      let clash ← withLocalDeclD `self applied fun self => clashIn (xs.push self)
      return clash.map fun _ => { kind := if result.isProp then .neverTrue else .emptyType, subject }
    let .defnInfo { value, .. } := info | return none
    if value.hasSorry then return none
    let body := ((lowered info.levelParams value).beta xs).consumeMData
    if result.isProp then
      if let some kind ← ofPredicate info.name xs body then return some { kind, subject }
    if let (some system, false) := (system? result, xs.isEmpty) then
      let sole ← soleResult xs fun case => (Doubts.value system (case.fill applied)).run
      if let some (some only, count) := sole then
        if count ≥ 12 && (← xs.allM fun x => return (system? (← inferType x)).isSome) then
          return some { kind := .constant, subject, witness := ← display (← literal result only) }
    let types ← xs.mapM (inferType ·)
    let ignored ← xs.findM? fun x => do
      let decl ← x.fvarId!.getDecl
      return decl.binderInfo.isExplicit && !decl.userName.toString.startsWith "_" &&
        (result.isProp || !result.isSort) &&
        !(← isProof x) && !(types ++ #[result, body]).any (·.containsFVar x.fvarId!)
    ignored.mapM fun x => return { kind := .ignoredArgument, subject, witness := ← nameOf x }

end Auditor.Doubts
