/-!
Writes a module with one case for each rule. A case is named `Verdict.case`, where `Verdict` is
`Accepted` or the error that it has to meet. Most are a sound declaration with one thing changed.
-/

namespace Sound

structure Pair where (first second : Nat)
structure Twin where (first second : Nat)
structure Unit' : Type where
inductive Two | no | yes
inductive Unary | zero | more (n : Unary)
inductive Stream' | cons (head : Nat) (tail : Stream')
inductive Hidden : Prop | mk (secret : Bool)
inductive Indexed : Nat → Prop | mk (n : Nat) : Indexed n
inductive Box : Type 1 | mk (α : Type)
inductive Either : Prop | left | right
inductive Either' : Type | left | right
inductive Branching | node (children : Nat → Branching)
inductive Phantom (α : Type) (_unused : Bool) | mk (a : α)
inductive Haunted | leaf | node (inner : Phantom Haunted true)
inductive Rose (α : Type u) | node (a : α) (children : Array (Rose α × List (Rose α)))
inductive Keyed | leaf | node (entry : (_ : Nat) × Option Keyed)
mutual
inductive Even : Nat → Prop | zero : Even 0 | succ : Odd n → Even (n + 1)
inductive Odd : Nat → Prop | succ : Even n → Odd (n + 1)
end
inductive Annotated (α : outParam Type) : optParam Nat 1 → Type
  | mk (n : Nat := 2) (f : (m : Nat := 3) → Annotated α m) (g : let k := n; Annotated α k) :
    Annotated α .zero
inductive Unfolded : (fun α => α → Prop) Nat | mk (h : id (Unfolded 0)) : Unfolded 1
inductive Chain (α : Sort u) : Prop | mk (rest : Chain α)
abbrev Several (α : Type) := List α
inductive Forked | mk (left right : List Forked)
inductive Twice | mk (a : List.{0} Twice) (b : Option Twice)
unsafe inductive Negative | mk (f : Negative → False)
structure Predicate (α : Type) where holds : α → Prop
unsafe inductive NestedNegative | mk (p : Predicate NestedNegative)

def Nat.add (a _ : Nat) := a
opaque secret : Nat := 1
opaque someSort : Type := Prop
unsafe def loop : False := unsafeCast ()
noncomputable def visitAll (depth : Nat) : Nat → Bool :=
  depth.rec (fun _ => true) fun _ visit n => visit (2 * n) && visit (2 * n + 1)
noncomputable def count (n : Nat) : Nat := n.rec 0 fun _ below => _root_.Nat.add below 1
noncomputable def run (h : Acc (fun _ _ : Unit => False) ()) : Bool := h.rec fun _ _ _ => true

end Sound

open Sound Elab
open Term (TermElabM elabTerm withSynthesize)

abbrev CasesM := StateRefT (Array ConstantInfo) TermElabM

def term (stx : TermElabM Term) : CasesM Expr := do
  instantiateMVars (← withSynthesize (elabTerm (← stx) none))

def theorem' (name : Name) (type value : Expr) (levelParams : List Name := []) : CasesM Unit :=
  modify (·.push (.thmInfo { name, levelParams, type, value }))

def definition (name : Name) (type value : Expr) (levelParams : List Name := []) : CasesM Unit :=
  modify (·.push (.defnInfo { name, levelParams, type, value, hints := .opaque, safety := .safe }))

def reflexivity (equation : Expr) : Expr :=
  mkAppN (.const ``Eq.refl equation.getAppFn.constLevels!) equation.getAppArgs.pop

/-- Claims that `∀ …, a = b` holds by definition. -/
def byRfl (name : Name) (claim : TermElabM Term) : CasesM Unit := do
  let type ← term claim
  theorem' name type (← Meta.forallTelescope type fun xs goal =>
    Meta.mkLambdaFVars xs (reflexivity goal))

def block (name type : Name) (change : ConstantInfo → ConstantInfo := id) : CasesM Unit := do
  let infos := (declaredWith (← getEnv) type).map (change ∘ passOffAsSafe)
  modify (· ++ copyUnder name infos)

def ofType (change : InductiveVal → InductiveVal) : ConstantInfo → ConstantInfo
  | .inductInfo v => .inductInfo (change v)
  | other => other

def ofRecursor (change : RecursorVal → RecursorVal) : ConstantInfo → ConstantInfo
  | .recInfo v => .recInfo (change v)
  | other => other

def equality : CasesM Unit := do
  byRfl `Accepted.eta `(∀ f : Nat → Nat, f = fun x => f x)
  byRfl `Accepted.structureEta `(∀ p : Pair, p = ⟨p.1, p.2⟩)
  byRfl `Accepted.etaInRecursor `(∀ p : Pair, p.rec (motive := fun _ => Nat) (fun a _ => a) = p.1)
  byRfl `Accepted.unit `(∀ a b : Unit', a = b)
  byRfl `Accepted.irrelevance `(∀ (p : Prop) (f : p → Nat) (a b : p), f a = f b)
  byRfl `Accepted.k `(∀ h : 1 = 1, h.rec (motive := fun _ _ => Nat) 2 = 2)
  byRfl `Accepted.quotient `(∀ r f h, Quot.lift (β := Nat) f h (Quot.mk r 1) = f 1)
  byRfl `Accepted.string `("é∀" = String.ofList [Char.ofNat 233, Char.ofNat 8704])
  byRfl `Accepted.stringBytes `("é∀".toByteArray.size = 5)
  byRfl `Accepted.offset `(∀ n : Nat, n + 2 = n.succ.succ)
  byRfl `Accepted.ownAdd `(Sound.Nat.add 2 3 = 2)
  byRfl `ValueMismatch.ownAdd `(Sound.Nat.add 2 3 = 5)
  byRfl `ValueMismatch.swappedFields `(∀ p : Pair, p = ⟨p.2, p.1⟩)
  byRfl `ValueMismatch.twoElements `(∀ a b : Two, a = b)
  byRfl `ValueMismatch.twoVariables `((fun a _ : Nat => a) = fun _ b => b)
  byRfl `ValueMismatch.propositions `(∀ p q : Prop, p = q)
  byRfl `ValueMismatch.kOnOtherIndex `(∀ n (h : 1 = n), h.rec (motive := fun _ _ => Nat) 2 = 2)
  byRfl `ValueMismatch.opaque `(secret = 1)
  byRfl `ValueMismatch.string `("a" = "b")
  byRfl `ValueMismatch.etaOfRecursive
    `(∀ s : Stream', s.rec (motive := fun _ => Nat) (fun _ _ _ => 0) = 0)
  -- Equality is not transitive here, and two earlier comparisons must not decide the third.
  let links ← term `(∀ h, run h = run ⟨(), fun _ h => h.elim⟩ ∧ run ⟨(), fun _ h => h.elim⟩ = true)
  let chain ← term
    `(∀ h, run h = run ⟨(), fun _ h => h.elim⟩ ∧ run ⟨(), fun _ h => h.elim⟩ = true ∧ run h = true)
  for (name, type) in [(`Accepted.links, links), (`ArgumentMismatch.transitivity, chain)] do
    let both (goal : Expr) (rest : Expr → Expr) := match goal.and? with
      | some (a, b) => mkApp4 (mkConst ``And.intro) a b (reflexivity a) (rest b)
      | none => reflexivity goal
    theorem' name type
      (.lam `h type.bindingDomain! (both type.bindingBody! (both · reflexivity)) .default)

def typing : CasesM Unit := do
  let (nat, u, v) := (mkConst ``Nat, Level.param `u, Level.param `v)
  let project (name type struct : Name) (field : Nat) (result := nat) :=
    definition name (.forallE `s (mkConst type) result .default)
      (.lam `s (mkConst type) (.proj struct field (.bvar 0)) .default)
  project `Accepted.projection ``Pair ``Pair 1
  project `NoSuchField.otherStructure ``Pair ``Twin 1
  project `NoSuchField.third ``Pair ``Pair 2
  project `NoSuchField.twoConstructors ``Unary ``Unary 0
  project `DataFromProof.secret ``Hidden ``Hidden 0 (mkConst ``Bool)
  -- A proposition is one by the value of its sort, however that is spelt.
  block `Accepted.disguised ``Hidden (ofType ({ · with type := .sort (.imax 1 0) }))
  let disguised := `Accepted.disguised ++ ``Hidden
  project `DataFromProof.disguised disguised disguised 0 (mkConst ``Bool)
  block `NotAType.stuckSort ``Hidden (ofType ({ · with type := mkConst ``someSort }))
  definition `ValueMismatch.typeInType (.sort 1) (.sort 1)
  definition `Accepted.levels (.sort (.max v.succ u.succ)) (.sort (.max u v)) [`u, `v]
  -- These equations are true, and Lean sees only the first, in which the names are in order.
  for (name, left, right) in [(`Accepted.sorted, .imax u v.succ, .max u v.succ),
      (`ValueMismatch.unsorted, .imax v u.succ, .max v u.succ),
      (`ValueMismatch.notNormal, .imax u.succ 1, u.succ),
      (`ValueMismatch.byCases, Level.max u (.imax u v), Level.max v u)] do
    definition name (.sort left) (mkConst ``PUnit [right]) [`v, `u]
  definition `ValueMismatch.imax (.sort (.succ (.imax u v))) (.sort (.max u v)) [`u, `v]
  definition `UniverseCount.none nat (mkConst ``Nat.zero [0])
  definition `LooseVariable.alone nat (.bvar 0)
  definition `NotAFunction.literal nat (.app (mkRawNatLit 1) (mkRawNatLit 1))
  definition `ValueMismatch.unusedLet nat (.letE `x nat (mkConst ``True) (mkRawNatLit 1) false)
  theorem' `NotAProposition.number nat (mkRawNatLit 1)
  theorem' `Unsafe.loop (mkConst ``False) (mkConst ``loop)
  theorem' `Unavailable.itself (mkConst ``False) (mkConst `Unavailable.itself)
  theorem' `Cycle.a (mkConst ``False) (mkConst `Cycle.b)
  theorem' `Cycle.b (mkConst ``False) (mkConst `Cycle.a)
  block `BadQuotient.copy ``Quot.lift

def inductives : CasesM Unit := do
  for type in [``Haunted, ``Rose, ``Keyed, ``Even, ``Indexed, ``Branching, ``Acc, ``Annotated,
      ``Unfolded] do
    block `Accepted.copy type
  -- Lean would not take this level for what it simplifies to.
  block `Accepted.ownLevels ``Chain
    (swapping (.sort (.param `u)) (.sort (.imax (.succ (.param `u)) 1)))
  block `NotPositive.direct ``Negative
  block `NotPositive.nested ``NestedNegative
  block `NotPositive.alias ``Forked (·.edit (·.replace fun
    | .forallE `right (.app _ α) body info =>
      some (.forallE `right (.app (mkConst ``Several) α) body info)
    | _ => none))
  block `FieldTooLarge.box ``Box (ofType ({ · with type := .sort 1 }))
  block `BadInductive.notRecursive ``Stream' (ofType ({ · with isRec := false }))
  block `BadInductive.hiddenParameter ``Predicate <| ofType fun v =>
    { v with type := .letE `p (.sort 0) (mkConst ``True) v.type false }
  -- A nested type's parameter is checked even if no constructor of it uses that.
  block `ArgumentMismatch.phantom ``Haunted (swapping (mkConst ``true) (mkRawNatLit 0))
  block `BadRecursor.largeElimination ``Either' (ofType ({ · with type := .sort 0 }))
  block `BadRecursor.k ``Either (ofRecursor ({ · with k := true }))
  block `BadRecursor.missingRule ``Two (ofRecursor fun v => { v with rules := v.rules.drop 1 })
  block `BadRecursor.otherRule ``Two <| ofRecursor fun v =>
    { v with rules := v.rules.map ({ · with rhs := v.rules.head!.rhs }) }
  -- A recursor that equals the derived one only by definition is refused, in its type or a rule.
  let (nat, prop, truth) := (mkConst ``Nat, Expr.sort 0, mkConst ``True)
  for (name, same) in [(`unfolds, mkApp2 (mkConst ``id [2]) (.sort 1) nat),
      (`applies, .app (.lam `p prop nat .default) truth), (`binds, .letE `p prop truth nat false)] do
    let respell (e : Expr) := e.replace fun e => if e == nat then same else none
    block (`BadRecursor.type ++ name) ``Pair <| ofRecursor fun v =>
      { v with type := respell v.type }
    block (`BadRecursor.rule ++ name) ``Pair <| ofRecursor fun v =>
      { v with rules := v.rules.map fun rule => { rule with rhs := respell rule.rhs } }
    block (`Accepted.throughout ++ name) ``Pair (·.edit respell)
  for (name, old, new) in [(`zero, mkConst ``Nat.zero, mkRawNatLit 0),
      (`level, .sort 1, .sort (.max 1 1))] do
    block (`BadRecursor ++ name) ``Annotated fun info =>
      if info matches .recInfo _ then swapping old new info else info
  -- Two spellings of one nested type are two types, each with a recursor.
  let (option, list) := (mkConst ``Option [0], mkConst ``List [.imax 0 0])
  let twins := (copyUnder `Accepted.twins (declaredWith (← getEnv) ``Twice)).map (swapping option list)
  let env ← ofExceptKernelException ((← getEnv).addDeclCore 0 0 (inductiveOf twins) none)
  modify (· ++ declaredWith env twins[0]!.name)
  -- The rule gives the minor premise no hypothesis, and then the wrong one.
  let inRules (change : Expr → Expr) := ofRecursor fun v =>
    { v with rules := v.rules.map fun rule => { rule with rhs := rule.rhs.replace fun e =>
      if e.getAppFn.isBVar && e.getAppNumArgs == 2 then change e else none } }
  block `BadRecursor.missingHypothesis ``Unary (inRules (·.appFn!))
  block `ArgumentMismatch.illTypedRule ``Unary (inRules (·.appFn!.app (mkRawNatLit 0)))
  let .recInfo real ← getConstInfo ``Two.rec | unreachable!
  modify (·.push (.recInfo { real with name := `BadRecursor.extra }))
  let .ctorInfo real ← getConstInfo ``True.intro | unreachable!
  modify (·.push (.ctorInfo
    { real with name := `BadConstructor.extra, induct := ``False, type := mkConst ``False }))

/-- Each operation on numbers at the edges of words, against what Lean's runtime computes. -/
def arithmetic : CasesM Unit := do
  let numbers := [0, 1, 2, 7, 2 ^ 63 - 1, 2 ^ 63, 2 ^ 64, 3 ^ 100]
  let claim (name : Name) (type left right wrong : Expr) := do
    for (verdict, right) in [(`Accepted, right), (`ValueMismatch, wrong)] do
      let equation := mkApp3 (.const ``Eq [1]) type left right
      theorem' (.num (verdict ++ name) (← get).size) equation (reflexivity equation)
  let number (name : Name) (left : Expr) (n : Nat) :=
    claim name (mkConst ``Nat) left (mkRawNatLit n) (mkRawNatLit (n + 1))
  for a in numbers do
    number ``Nat.log2 (mkApp (mkConst ``Nat.log2) (mkRawNatLit a)) a.log2
    for b in numbers do
      let applied (name : Name) := mkApp2 (mkConst name) (mkRawNatLit a) (mkRawNatLit b)
      let small := if b < 8 then [(``Nat.pow, a ^ b), (``Nat.shiftLeft, a <<< b)] else []
      for (name, result) in small ++ [(``_root_.Nat.add, a + b),
          (``Nat.sub, a - b), (``Nat.mul, a * b),
          (``Nat.div, a / b), (``Nat.mod, a % b), (``Nat.gcd, a.gcd b), (``Nat.land, a &&& b),
          (``Nat.lor, a ||| b), (``Nat.xor, a ^^^ b), (``Nat.shiftRight, a >>> min b 999)] do
        number name (applied name) result
      for (name, result) in [(``Nat.beq, a == b), (``Nat.ble, decide (a ≤ b))] do
        claim name (mkConst ``Bool) (applied name) (toExpr result) (toExpr !result)

def limits : CasesM Unit := do
  byRfl `OutOfFuel.tree `(visitAll 40 0 = true)
  byRfl `TooDeep.computation `(count 300000 = 300000)
  byRfl `NumberTooLarge.tower `(Nat.pow 2 (Nat.pow 2 100) = 0)
  let nat := mkConst ``Nat
  let twice (e : Expr) := mkApp2 (mkConst ``Sound.Nat.add) e e
  -- As a tree, this term has 2^200 nodes.
  definition `Accepted.shared (.forallE `n nat nat .default)
    (.lam `n nat (Nat.repeat twice 200 (.bvar 0)) .default)
  definition `Accepted.deep nat (Nat.repeat (mkApp (mkConst ``Nat.succ)) 20000 (mkRawNatLit 0))
  definition `TooDeep.deeper nat (Nat.repeat (mkApp (mkConst ``Nat.succ)) 40000 (mkRawNatLit 0))
  -- The first and the last of 200 variables stay apart.
  let under (binder : Name → Expr → Expr → BinderInfo → Expr) (body : Expr) :=
    Nat.repeat (binder `n nat · .default) 200 body
  for (name, index) in
      [(`Accepted.far, 199), (`ValueMismatch.far, 198), (`ValueMismatch.near, 0)] do
    let equation := mkApp3 (.const ``Eq [1]) nat (.bvar 199) (.bvar index)
    theorem' name (under .forallE equation) (under .lam (reflexivity equation))

run_elab
  let (_, cases) ← (do equality; typing; inductives; arithmetic; limits : CasesM Unit).run #[]
  let sound := (← getEnv).constants.map₂.toList.filter fun (name, _) => name.getRoot == `Sound
  writeForged #[`Init] (cases ++ sound.map (·.2))
