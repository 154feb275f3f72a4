import Auditor.Doubts.Numbers

/-!
# Sample values

A few closed terms of a type, with the simplest first, so that a witness is easy to check by hand.
-/

namespace Auditor.Doubts
open Lean Meta

def System.samples : System → Array Fraction
  | .natural => #[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 25]
  | .integer => #[0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, 7, 8, -8, 12]
  | .field => #[0, 1, -1, 2, 1 / 2, -2, 3, -1 / 2, -3, 4, 1 / 3, 3 / 2, -5, 5, 1 / 10, 10]

/-- The terms that can be built. Another may lack an instance. -/
private def possible (builders : Array (SearchM Expr)) : SearchM (Array Expr) :=
  builders.filterMapM fun build => try some <$> build catch _ => pure none

/-- Simple terms in `x` for the value of a function of `x`. `points` are samples of its domain, and
`values` of its `range`. -/
private def bodies (x range : Expr) (points values : Array Expr) : SearchM (Array Expr) := do
  let domain ← inferType x
  let apply (name : Name) (a b : SearchM Expr) : SearchM Expr := do mkAppM name #[← a, ← b]
  let number (n : Fraction) := literal range n
  let same : SearchM Expr := do
    if domain == range then return x
    guard (system? range).isSome
    mkAppOptM (if domain.isConstOf ``Int then ``Int.cast else ``Nat.cast) #[range, none, x]
  let arithmetic : Array (SearchM Expr) := if (system? range).isNone then #[] else #[
    apply ``HAdd.hAdd same (number 1), apply ``HMul.hMul (number 2) same,
    do mkAppM ``Neg.neg #[← same], apply ``HMul.hMul same same, apply ``HSub.hSub (number 1) same,
    apply ``HDiv.hDiv same (number 2)]
  let steps : Array (SearchM Expr) := (points.take 2).flatMap fun point => #[(1, 0), (0, 1)].map fun (there, elsewhere) => do
    let (some there, some elsewhere) := (values[there]?, values[elsewhere]?) | failure
    mkAppM ``ite #[← mkEq x point, there, elsewhere]
  let relations : Array (SearchM Expr) := if range != .forallE `y domain (.sort 0) .default then #[] else
    #[``Eq, ``LT.lt, ``LE.le, ``Ne].map fun name =>
      withLocalDeclD `y domain fun y => do mkLambdaFVars #[y] (← mkAppM name #[x, y])
  let constants : Array (SearchM Expr) := values.map pure
  possible (constants.take 2 ++ #[same] ++ relations ++ constants.extract 2 4 ++ arithmetic ++ steps)

/-- All the values of a small type. -/
def allValues? (type : Expr) : SearchM (Option (Array Expr)) := do
  if type.isProp then return some #[mkConst ``False, mkConst ``True]
  match type.getAppFnArgs with
  | (``Bool, _) => return some #[mkConst ``false, mkConst ``true]
  | (``Fin, #[size]) | (`ZMod, #[size]) =>
    let some size ← (evalNat size).run | return none
    if size == 0 || size > 32 then return none
    (Array.range size).mapM fun (n : Nat) => literal type n
  | _ => return none

/-- There are none for a type that we know nothing of. A class has its instance, if there is one. -/
partial def samples (type : Expr) : SearchM (Array Expr) := do
  if let some known := (← get).samples[type]? then return known
  let found ← try build (← whnfR type.cleanupAnnotations) catch _ => pure #[]
  modify fun memo => { memo with samples := memo.samples.insert type found }
  return found
where
  build (type : Expr) : SearchM (Array Expr) := do
    if let some system := system? type then return ← system.samples.mapM (literal type)
    if let some all ← allValues? type then return all
    if let .sort level := type then
      guard (← isLevelDefEq level 1)
      return (#[``Nat, ``Int, `Rat].filter (← getEnv).contains).map mkConst
    if (← isClass? type).isSome then return #[← synthInstance type]
    if let .forallE _ domain range _ := type then
      guard (!range.hasLooseBVars && !(range.getForallBody.isSort && !range.getForallBody.isProp))
      return ← withLocalDeclD `x domain fun x => do
        (← bodies x range (← samples domain) (← samples range)).mapM (mkLambdaFVars #[x] ·)
    match type.getAppFnArgs with
    | (``List, #[element]) =>
      let values ← samples element
      let shapes := #[[], [0], [1], [1, 0], [0, 1], [1, 1], [2], [0, 0], [1, 2], [2, 1], [0, 1, 0],
        [3, 2], [0, 1, 2], [2, 0, 1], [1, 1, 3], [3, 1, 2, 1]]
      (shapes.filterMap fun shape => shape.mapM (values[·]?)).mapM (mkListLit element ·)
    | (``Prod, #[left, right]) =>
      let (lefts, rights) := ((← samples left).take 4, (← samples right).take 4)
      lefts.flatMapM fun a => rights.mapM fun b => mkAppM ``Prod.mk #[a, b]
    | (`Finset, #[.const ``Nat _]) => (Array.range 4).mapM (mkAppM `Finset.range #[mkNatLit ·])
    | _ => return #[]

end Auditor.Doubts
