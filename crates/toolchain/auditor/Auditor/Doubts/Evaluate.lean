import Auditor.Doubts.Kernel
import Auditor.Doubts.Samples

/-!
# Evaluating closed terms

Logic and arithmetic are worked out here, which also serves for real numbers, and the rest is left to
the kernel. A quantifier is decided if its guards bound it, and is otherwise tried on samples.
-/

namespace Auditor.Doubts
open Lean Meta

namespace Truth

def ofBool (b : Bool) : Truth := if b then yes else no

def not : Truth → Truth
  | no => yes | likelyNo => likelyYes | unknown => unknown | likelyYes => likelyNo | yes => no

def and (a b : Truth) : Truth := if compare a b == .lt then a else b

def or (a b : Truth) : Truth := (a.not.and b.not).not

def holds (a : Truth) : Bool := a == yes || a == likelyYes

end Truth

/-- The head of a sequence that is known by its first terms: `table (table x₀ x₁ …) n`. It is no
constant of Lean's, so only `value` can apply it. -/
def table : Name := `Auditor.Doubts.table

/-- The most values that a bounded quantifier or a sum runs through. -/
private def longestRange : Nat := 300

private def operations : List Name :=
  [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod, ``HPow.hPow]

/-- Whether a term of natural numbers is at least `x`, whatever the variables are. -/
private partial def dominates (x e : Expr) : Bool :=
  let isPositive (e : Expr) := e.nat?.any (· > 0) ||
    e.isAppOfArity ``HAdd.hAdd 6 && e.appArg!.nat?.any (· > 0)
  e == x || match e.getAppFnArgs with
    | (``HAdd.hAdd, #[_, _, _, _, a, b]) => dominates x a || dominates x b
    | (``HMul.hMul, #[_, _, _, _, a, b]) =>
      dominates x a && (isPositive b || dominates x b) || isPositive a && dominates x b
    | (``HPow.hPow, #[_, _, _, _, a, b]) =>
      dominates x a && isPositive b || a.nat?.any (· > 1) && dominates x b
    | _ => false

/-- What the body of a `∀` assumes, or that of an `∃` asks for, even under further quantifiers. -/
private partial def guards (isAll : Bool) (body : Expr) : Array Expr :=
  match isAll, body with
  | true, .forallE _ assumed rest _ => conjuncts assumed ++ guards true rest
  | true, _ => #[]
  | false, _ => (conjuncts body).flatMap fun part => match part.app2? ``Exists with
    | some (_, .lam _ _ inner _) => guards false inner
    | _ => #[part]

private def integers (type : Expr) (first last : Int) : OptionT SearchM (Array Expr) := do
  guard (last - first < longestRange)
  (Array.range (last + 1 - first).toNat).mapM fun (n : Nat) => literal type (first + n : Int)

/-- One step of unfolding a definition or a projection of an instance. -/
private def unfolded (e : Expr) : OptionT SearchM Expr := do
  whnfCore (← OptionT.mk (unfoldDefinition? e : MetaM _))

mutual

/-- The members of a list or a finite set that is written out, or that is a range. -/
partial def members (e : Expr) : OptionT SearchM (Array Expr) := do
  let bound (type e : Expr) : OptionT SearchM Int := do
    let some system := (system? type).filter (· != .field) | failure
    return (← value system e).num
  let nat := mkConst ``Nat
  match e.getAppFnArgs with
  | (``List.nil, _) => return #[]
  | (``List.cons, #[_, head, tail]) => return #[head] ++ (← members tail)
  | (``List.map, #[_, _, f, list]) => return (← members list).map (f.beta #[·])
  | (``List.range, #[n]) | (`Finset.range, #[n]) => integers nat 0 ((← bound nat n) - 1)
  | (`Finset.Icc, #[type, _, _, a, b]) => integers type (← bound type a) (← bound type b)
  | (`Finset.Ico, #[type, _, _, a, b]) => integers type (← bound type a) ((← bound type b) - 1)
  | _ => failure

/-- The value of a closed term of a number system. -/
partial def value (system : System) (e : Expr) : OptionT SearchM Fraction := do
  checkSystem "evaluation"
  let e := e.consumeMData.headBeta
  let result ← Core.withIncRecDepth <| arithmetic system e <|> do
    -- The kernel could do no more with an operation, except to make a huge number.
    guard !operations.contains e.getAppFn.constName
    match system with
    | .natural => return (← computeNat e : Nat)
    | .integer =>
      let part (e : Expr) := computeNat (mkApp (mkConst ``Int.toNat) e)
      let positive ← part e
      if positive > 0 then return positive
      return -((← part (mkApp (mkConst ``Int.neg) e) : Nat) : Fraction)
    | .field =>
      guard ((← read).isOwn e.getAppFn.constName)
      value system (← unfolded e)
  guard (result.bits ≤ Fraction.mostBits)
  return result

partial def arithmetic (system : System) (e : Expr) : OptionT SearchM Fraction := do
  let same := value system
  let of (type e : Expr) : OptionT SearchM Fraction := do
    let some system := system? type | failure
    value system e
  if let some n := e.rawNatLit? then return n
  match e.getAppFnArgs with
  | (``OfNat.ofNat, #[_, n, _]) | (``Nat.cast, #[_, _, n]) | (``Int.ofNat, #[n]) => value .natural n
  | (``Int.cast, #[_, _, a]) => value .integer a
  | (`Rat.cast, #[_, _, a]) => value .field a
  | (``Neg.neg, #[_, _, a]) => return -(← same a)
  | (``HAdd.hAdd, #[s, t, _, _, a, b]) => return (← of s a) + (← of t b)
  | (``HMul.hMul, #[s, t, _, _, a, b]) => return (← of s a) * (← of t b)
  | (``HSub.hSub, #[s, t, _, _, a, b]) =>
    let difference := (← of s a) - (← of t b)
    return if system.has difference then difference else 0
  | (``HDiv.hDiv, #[s, t, _, _, a, b]) =>
    let (a, b) := (← of s a, ← of t b)
    return if system == .field then a / b else (a.num / b.num : Int)
  | (``HMod.hMod, #[s, t, _, _, a, b]) =>
    guard (system != .field)
    return ((← of s a).num % (← of t b).num : Int)
  | (``HPow.hPow, #[s, t, _, _, a, b]) =>
    let exponent ← of t b
    guard (exponent.den == 1)
    let some power := (← of s a).power? exponent.num | failure
    return power
  | (`Inv.inv, #[_, _, a]) => return 1 / (← same a)
  | (`abs, #[_, _, _, a]) | (`Rat.abs, #[a]) => let a ← same a; return { a with num := a.num.natAbs }
  | (``Int.natAbs, #[a]) => return (← value .integer a).num.natAbs
  | (``Nat.gcd, #[a, b]) => return Int.gcd (← same a).num (← same b).num
  | (``Max.max, #[_, _, a, b]) => let (a, b) := (← same a, ← same b); return if a.isBelow b then b else a
  | (``Min.min, #[_, _, a, b]) => let (a, b) := (← same a, ← same b); return if a.isBelow b then a else b
  | (``List.length, #[_, list]) => return (← members list).size
  | (``List.sum, #[_, _, _, list]) => (← members list).foldlM (fun sum x => (sum + ·) <$> same x) 0
  | (`Finset.sum, #[_, _, _, set, f]) =>
    (← members set).foldlM (fun sum x => (sum + ·) <$> same (.app f x)) 0
  | (`Finset.prod, #[_, _, _, set, f]) =>
    (← members set).foldlM (fun product x => (product * ·) <$> same (.app f x)) 1
  | (``ite, #[_, condition, _, a, b]) =>
    match ← truth condition with
    | .yes => same a
    | .no => same b
    | _ => failure
  | (head, #[terms, n]) =>
    guard (head == table)
    let some term := terms.getAppArgs[(← value .natural n).num.toNat]? | failure
    same term
  | _ => failure

/-- All the values at which the body of a quantifier can matter, if its guards leave few. -/
partial def candidates (isAll : Bool) (type body : Expr) : OptionT SearchM (Array Expr) := do
  if let some all ← OptionT.lift (allValues? type) then return all
  let x := Expr.fvar ⟨`quantified⟩
  let isFixed (e : Expr) := !e.hasFVar && !e.hasLooseBVars
  let all := guards isAll (body.instantiate1 x)
  for condition in all do
    if let (``Membership.mem, #[_, _, _, set, member]) := condition.getAppFnArgs then
      if member == x && isFixed set then
        if let some found ← optional (members set) then return found
  let some system := (system? type).filter (· != .field) | failure
  let fixed (e : Expr) : OptionT SearchM (Option Int) :=
    if isFixed e then optional (Fraction.num <$> value system e) else pure none
  let isAbove (e : Expr) := e == x || system == .natural && dominates x e
  let mut lows : Array Int := if system == .natural then #[0] else #[]
  let mut highs : Array Int := #[]
  for condition in all do
    let pairs := match inequality? condition, condition.eq? with
      | some (sort, a, b, _), _ => if sort == type then #[(a, b)] else #[]
      | _, some (sort, a, b) => if sort == type then #[(a, b), (b, a)] else #[]
      | _, _ => #[]
    for (a, b) in pairs do
      if isAbove a then highs := highs ++ (← fixed b).toArray
      if b == x then lows := lows ++ (← fixed a).toArray
    if let (``Dvd.dvd, #[_, _, divisor, multiple]) := condition.getAppFnArgs then
      if let some n := (← fixed multiple).filter (· != 0 && divisor == x) then
        (lows, highs) := (lows.push (-n.natAbs), highs.push n.natAbs)
  let (some low, some high) := (lows.toList.max?, highs.toList.min?) | failure
  integers type low high

/-- The truth of `∀ x : type, body`, or of the `∃`. -/
partial def quantified (isAll : Bool) (type body : Expr) : SearchM Truth := do
  -- An `∃` is evaluated as the denial of a `∀`.
  let signed (a : Truth) := if isAll then a else a.not
  let at_ (x : Expr) := signed <$> truth (body.instantiate1 x).headBeta
  let through (values : Array Expr) := values.foldlM (init := Truth.yes) fun result x =>
    if result == .no then pure .no else result.and <$> at_ x
  if let some all ← (candidates isAll type body).run then return signed (← through all)
  let values ← samples type
  let result ← through (values.take 12)
  if result == .no then return signed .no
  -- These are often too large to evaluate, which is held against nothing.
  let mut further := values.extract 12
  if let some system := system? type then
    let near (n : Nat) : Array Fraction := #[n, n + 1, -n - 1, n + 1 / 997, n - 1 / 997]
    let written := ((numeralsIn body).take 6).flatMap near ++ #[31, 1 / 997, -1 / 997]
    let written := if system == .field then written ++ #[997, -997] else written
    let beyond := written.filter fun n => system.has n && !system.samples.contains n
    further := further ++ (← beyond.mapM (literal type))
  if ← further.anyM fun x => (· == .no) <$> at_ x then return signed .no
  -- Samples of a number stand for all numbers far better than those of a function do.
  let isFair := !values.isEmpty && !type.isForall && !type.isSort
  return signed (if result.holds && isFair then .likelyYes else .unknown)

partial def comparison (e : Expr) : OptionT SearchM Bool := do
  let sides (type a b : Expr) : OptionT SearchM (Fraction × Fraction) := do
    let some system := system? type | failure
    return (← value system a, ← value system b)
  if let some (type, a, b, isStrict) := inequality? e then
    let (a, b) ← sides type a b
    return a.isBelow b || !isStrict && a == b
  match e.getAppFnArgs with
  | (``Eq, #[type, a, b]) => let (a, b) ← sides type a b; return a == b
  | (``Dvd.dvd, #[type, _, a, b]) =>
    guard (system? type != some .field)
    let (a, b) ← sides type a b
    return b.num % a.num == 0
  | _ => failure

/-- The truth of a closed proposition. -/
partial def truth (e : Expr) : SearchM Truth := do
  checkSystem "evaluation"
  let e := e.consumeMData.headBeta
  let both (a : Expr) (b : SearchM Truth) : SearchM Truth := do
    let a ← truth a
    if a == .no then return .no else a.and <$> b
  if let .letE _ _ x body _ := e then return ← truth (body.instantiate1 x)
  if let .forallE _ type body _ := e then
    unless ← isProp type do return ← quantified true type body
    let body ← if body.hasLooseBVars then body.instantiate1 <$> mkSorry type false else pure body
    return (← both type (Truth.not <$> truth body)).not
  match e.getAppFnArgs with
  | (``True, _) => return .yes
  | (``False, _) => return .no
  | (``Not, #[a]) => return (← truth a).not
  | (``And, #[a, b]) => both a (truth b)
  | (``Or, #[a, b]) => return (← both (mkNot a) (truth (mkNot b))).not
  | (``Iff, #[a, b]) =>
    let (a, b) := (← truth a, ← truth b)
    return (a.and b).or (a.not.and b.not)
  | (``Ne, #[type, a, b]) => return (← truth (mkApp3 (.const ``Eq e.getAppFn.constLevels!) type a b)).not
  | (``Exists, #[type, p]) => quantified false type (p.beta #[.bvar 0])
  | _ =>
    if let some result ← (comparison e).run then return .ofBool result
    if let some known := (← get).truths[e]? then return known
    let result := (← Core.withIncRecDepth (atom e).run).getD .unknown
    modify fun memo => { memo with truths := memo.truths.insert e result }
    return result

partial def atom (e : Expr) : OptionT SearchM Truth := do
  let head := e.getAppFn.constName
  -- Of the comparisons that could not be worked out, the kernel may still know those of rationals.
  let system := (e.getAppArgs[0]?.bind system?).filter fun _ =>
    (inequality? e).isSome || head == ``Eq || head == ``Dvd.dvd
  guard (system.all (· == .field))
  let byKernel : OptionT SearchM Truth := do
    guard (e.find? fun part => part.isConstOf table || part.isConstOf `Real).isNone
    .ofBool <$> computeProp e
  let byUnfolding : OptionT SearchM Truth := do
    guard system.isNone
    truth (← unfolded e)
  if let some (.forallE name domain _ _, f, g) := e.eq? then
    guard (e.find? (·.isConstOf table)).isNone
    return ← truth (← withLocalDeclD name domain fun x => do
      mkForallFVars #[x] (← mkEq (f.beta #[x]) (g.beta #[x])))
  if (← read).isOwn head then byUnfolding <|> byKernel else byKernel <|> byUnfolding

end

end Auditor.Doubts
