import Auditor.Doubts.Numbers

/-!
# The outline of a claim

What is compared with the prose: the claim as a formula without its implicit arguments and casts, and
the names and numbers in it and in the definitions beneath it.
-/

namespace Auditor.Doubts
open Lean Meta

/-- `Formula` in the `model` crate reads this, and lists the heads. -/
structure Formula where
  head : String
  name : String := ""
  parts : Array Formula := #[]
  deriving ToJson, Inhabited

structure Outline where
  variables : Array Formula
  hypotheses : Array Formula
  conclusion : Formula
  vocabulary : Array String
  /-- Nothing was left out for its size. -/
  isWhole : Bool
  deriving ToJson

private def heads : List (Name × String) := [
  (``And, "and"), (``Or, "or"), (``Not, "not"), (``Iff, "iff"), (``Eq, "equal"), (``Ne, "unequal"),
  (``Dvd.dvd, "divides"), (``HAdd.hAdd, "add"), (``HSub.hSub, "subtract"), (``HMul.hMul, "multiply"),
  (``HDiv.hDiv, "divide"), (``HMod.hMod, "remainder"), (``HPow.hPow, "power"), (``Neg.neg, "negate"),
  (`abs, "absolute"), (`Rat.abs, "absolute"), (``Int.natAbs, "absolute")]

/-- Functions that the prose would not write. -/
private def casts : List Name :=
  [``Nat.cast, ``Int.cast, `Rat.cast, ``Int.ofNat, ``Fin.val, ``Subtype.val, ``OfNat.ofNat]

/-- The first index of a range, and the one after its last. -/
private def ends? (range : Expr) : MetaM (Option (Expr × Expr)) := do
  match range.getAppFnArgs with
  | (``List.range, #[n]) | (`Finset.range, #[n]) => return (mkNatLit 0, n)
  | (``List.range', #[a, n, step]) => return if step.nat? == some 1 then (a, mkNatAdd a n) else none
  | (`Finset.Ico, #[.const ``Nat _, _, _, a, b]) => return (a, b)
  | (`Finset.Icc, #[.const ``Nat _, _, _, a, b]) => return (a, mkNatAdd b (mkNatLit 1))
  | _ => return none

/-- The range and the term of a sum or a product. -/
private def series? (e : Expr) : Option (Expr × Expr) :=
  match e.getAppFnArgs with
  | (`Finset.sum, #[_, _, _, range, f]) | (`Finset.prod, #[_, _, _, range, f]) => some (range, f)
  | (``List.sum, #[_, _, _, list]) => (list.app4? ``List.map).map fun (_, _, f, range) => (range, f)
  | _ => none

/-- The state is how many more nodes may be written. -/
private partial def formula (depth : Nat) (e : Expr) : StateRefT Nat SearchM Formula := do
  if depth == 0 then set 0
  if (← modifyGet fun left => (left, left - 1)) == 0 then return { head := "constant" }
  let e := e.consumeMData.headBeta
  let part := formula (depth - 1)
  let binder (head : String) (name : Name) (type body : Expr) (before : Array Formula) :=
    withLocalDeclD name type fun x =>
      return { head, name := ← nameOf x, parts := before.push (← part (body.instantiate1 x)) : Formula }
  match e with
  | .lit (.natVal n) => return { head := "number", name := toString n }
  | .sort _ => return { head := "constant", name := "Sort" }
  | .letE _ _ value body _ => part (body.instantiate1 value)
  | .lam name type body _ => binder "function" name type body #[← part type]
  | .forallE name type body _ =>
    binder (if ← isProp type then "implies" else "all") name type body #[← part type]
  | _ =>
    if let some (type, .lam name _ body _) := e.app2? ``Exists then
      return ← binder "exists" name type body #[← part type]
    if let some (_, a, b, isStrict) := inequality? e then
      return { head := if isStrict then "less" else "at-most", parts := #[← part a, ← part b] }
    let name := e.getAppFn.constName
    let opened ← if (← readThe Context).isOwn name then unfoldDefinition? e else pure none
    if let some (range, .lam index type body _) := series? e <|> opened.bind series? then
      if let some (first, stop) ← ends? range then
        return ← binder "series" index type body #[← part first, ← part stop]
    let arguments ← explicitArguments e
    if casts.contains name && arguments.size == 1 then return ← part arguments[0]!
    if name == `DFunLike.coe && arguments.any (·.isFVar) && arguments[0]!.isFVar then
      return { head := "variable", name := ← nameOf arguments[0]!, parts := ← (arguments.extract 1).mapM part }
    let parts ← arguments.mapM part
    if e.getAppFn.isFVar then return { head := "variable", name := ← nameOf e.getAppFn, parts }
    if let some head := heads.lookup name then return { head, parts }
    return { head := "constant", name := ((privateToUserName? name).getD name).toString, parts }

/-- The terms that give a definition or an inductive type its meaning. -/
private def meaningOf (info : ConstantInfo) : MetaM (List Expr) :=
  match info with
  | .defnInfo { value, .. } => pure [value]
  | .inductInfo { ctors, .. } => ctors.mapM fun name => return (← getConstInfo name).type
  | _ => pure []

/-- The project's definitions under a term, and the pinned predicates near its top. There is no result
if they are too many. -/
def definitionsUnder (e : Expr) : SearchM (Option (Array ConstantInfo)) := do
  let mut found : Array ConstantInfo := #[]
  let mut level := [e]
  for depth in [0:12] do
    let mut next := []
    for name in level.flatMap (·.getUsedConstants.toList) do
      if found.any (·.name == name) || (system? (mkConst name)).isSome || (← isInstance name) then continue
      let info ← getConstInfo name
      let isLogic := (heads.lookup name).isSome || name == ``Exists || (← isProjectionFn name)
      let isOpened := (← read).isOwn name || depth < 3 && info.type.getForallBody.isProp && !isLogic
      if isOpened && !(← isProp info.type) then
        found := found.push info
        next := next ++ (← meaningOf info)
    if found.size > 80 then return none
    level := next
  return found

/-- `own` are the binders of the claim, and `whole` is the claim with them. -/
def outline (own : Array Expr) (conclusion whole : Expr) : SearchM Outline := do
  let beneath ← definitionsUnder whole
  let terms := whole :: (← (beneath.getD #[]).toList.flatMapM (meaningOf ·))
  let names ← (terms.flatMap (·.getUsedConstants.toList)).eraseDups.filterM fun name =>
    return !(← isInstance name) && !(← isProp (← getConstInfo name).type)
  let numerals := terms.foldl (fun found term => numeralsIn term found) #[]
  let vocabulary := names.toArray.map (·.toString) ++ numerals.map toString
  let write : StateRefT Nat SearchM Outline := do
    let (proofs, others) := (← own.filterM (isProof ·), ← own.filterM (not <$> isProof ·))
    let variables ← others.mapM fun x =>
      return { head := "variable", name := ← nameOf x, parts := #[← formula 40 (← inferType x)] : Formula }
    let hypotheses ← proofs.mapM fun x => do formula 40 (← inferType x)
    let conclusion ← formula 40 conclusion
    return { variables, hypotheses, conclusion, vocabulary, isWhole := beneath.isSome && (← get) > 0 }
  write.run' 3000

end Auditor.Doubts
