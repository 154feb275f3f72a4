import Auditor.Doubts.Evaluate

/-!
# Cases that satisfy some hypotheses

Gives the variables sample values one after another, and tests each hypothesis as soon as its
variables have theirs. A variable that the hypotheses define, even by a recurrence, is computed.
-/

namespace Auditor.Doubts
open Lean Meta
variable {α : Type}

/-- Values for some locals, under which the hypotheses among them hold. -/
structure Case where
  locals : Array Expr := #[]
  values : Array Expr := #[]
  /-- No hypothesis was only tried on samples. -/
  isSure : Bool := true

namespace Case

def fill (case : Case) (e : Expr) : Expr := e.replaceFVars case.locals case.values

def push (case : Case) (x value : Expr) : Case :=
  { case with locals := case.locals.push x, values := case.values.push value }

/-- The values of the variables, as in `a = 0, b = 1`. -/
def witness (case : Case) : MetaM (Option String) := do
  let parts ← (case.locals.zip case.values).filterMapM fun (x, value) => do
    let decl ← x.fvarId!.getDecl
    if decl.isLet || (← isProof x) || (← isClass? decl.type).isSome then return none
    let shown ← if value.isAppOf table then
        pure s!"({", ".intercalate (← (value.appArg!.getAppArgs.take 5).toList.mapM display)}, …)"
      else display value
    return some s!"{← nameOf x} = {shown}"
  return if parts.isEmpty then none else ", ".intercalate parts.toList

end Case

/-- The hypotheses that say `x = …` or `∀ n, x … = …`. -/
private def equationsFor (x : Expr) (hypotheses : Array Expr) : Array Expr :=
  (hypotheses.flatMap conjuncts).filter fun hypothesis =>
    hypothesis.getForallBody.eq?.any fun (_, left, right) =>
      left == x && !right.containsFVar x.fvarId! || left.isApp && left.appFn! == x

/-- The first terms of a sequence of `type` that the equations determine. The others are `start`. -/
private def sequence (x type start : Expr) (equations : Array Expr) : OptionT SearchM Expr := do
  let some system := system? type | failure
  let pack (terms : Array Expr) := mkApp (mkConst table) (mkAppN (mkConst table) terms)
  let mut terms := (Array.range 16).map fun _ => start
  for n in [0:16] do
    for equation in equations do
      let mut equation := equation.replaceFVar x (pack terms)
      if let .forallE _ (.const ``Nat _) body _ := equation then
        equation := body.instantiate1 (mkNatLit n)
      while equation.isArrow do
        if (← truth equation.bindingDomain!) != .yes then break
        equation := equation.bindingBody!
      let some (_, left, right) := equation.eq? | continue
      let index := (← value .natural left.appArg!).num.toNat
      if index < terms.size then terms := terms.set! index (← literal type (← value system right))
  return pack terms

/-- The values to try for a variable, once those before it have theirs. -/
private def choices (case : Case) (x : Expr) (equations : Array Expr) : SearchM (Array Expr) := do
  if let some defined ← x.fvarId!.getValue? then return #[case.fill defined]
  let type := (case.fill (← inferType x)).cleanupAnnotations
  let equations := (equations.map case.fill).filter fun it => (variablesIn it).all (· == x)
  if let some (_, _, right) := equations.findSome? fun it => it.eq?.filter (·.2.1 == x) then
    let some system := system? type | return #[right]
    return #[(← (do literal type (← value system right) : OptionT SearchM _).run).getD right]
  let mut computed := #[]
  if let (.forallE _ (.const ``Nat _) range _, false) := (type, equations.isEmpty) then
    if !range.hasLooseBVars then
      computed ← ((← samples range).take 2).filterMapM (sequence x range · equations |>.run)
  return computed ++ (← samples type)

private inductive Stage where
  | choose (x : Expr) (equations : Array Expr)
  | test (hypothesis : Expr)

/-- The order in which locals get their values. Each comes after those in its type. -/
private def stages (locals : Array Expr) : MetaM (List Stage) := do
  let hypotheses ← (← locals.filterM isProof).mapM inferType
  let mut waiting := locals
  let mut result := #[]
  for _ in locals do
    let ready ← waiting.filterM fun x => return !(← dependenciesOf x).any waiting.contains
    let test ← ready.findM? isProof
    let some next := test <|> ready.find? (equationsFor · hypotheses |>.isEmpty) <|> ready[0]? | break
    waiting := waiting.erase next
    result := result.push (if test.isSome then .test next else .choose next (equationsFor next hypotheses))
  return result.toList

/-- Shows `visit` ever more cases for the locals, until it has a result. -/
def findCase (locals : Array Expr) (visit : Case → SearchM (Option α)) : SearchM (Option α) := do
  let all ← stages locals
  -- A round takes the first `width` values of each variable, and skips the cases of the last round.
  let rec search (before width : Nat) (isNew : Bool) (case : Case) : List Stage → SearchM (Option α)
    | [] => if isNew then visit case else pure none
    | .test hypothesis :: rest => do
      let claim := case.fill (← inferType hypothesis)
      let result ← truth claim
      unless result.holds do return none
      let proof := mkApp2 (.const ``sorryAx [0]) claim (mkConst ``false)
      search before width isNew { case.push hypothesis proof with isSure := case.isSure && result == .yes } rest
    | .choose x equations :: rest => do
      ((← choices case x equations).take width).zipIdx.findSomeM? fun (value, index) => do
        checkSystem "search"
        search before width (isNew || index ≥ before) (case.push x value) rest
  [(0, 2), (2, 3), (3, 5), (5, 9), (9, 32)].findSomeM? fun (before, width) =>
    search before width (before == 0) {} all

/-- The locals that bear on a term: its variables, the hypotheses about those, and so on. -/
def bearingOn (e : Expr) (locals : Array Expr) : MetaM (Array Expr) := do
  let mut reached := variablesIn e
  for _ in locals do
    let size := reached.size
    for x in locals do
      let type ← inferType x
      let mentioned ← dependenciesOf x
      let constrains := (← isProp type) || (← isClass? type).isSome
      if reached.contains x || constrains && (mentioned.isEmpty || mentioned.any reached.contains) then
        reached := reached ++ (mentioned.push x).filter (!reached.contains ·)
    if reached.size == size then break
  return locals.filter reached.contains

end Auditor.Doubts
