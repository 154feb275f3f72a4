import Lean.Meta.Basic

/-!
# Shapes

Comparing terms by their explicit arguments alone, with no unification. That is fast enough to look
at every imported theorem in turn, so no index has to be built.
-/

namespace Proofgraph.Warm
open Lean

/-- The positions of each constant's explicit arguments, as far as they have been asked for. -/
abbrev ShapeM := ReaderT Environment (StateM (Std.HashMap Name (Array Nat)))

def explicitPositions (name : Name) : ShapeM (Array Nat) := do
  if let some known := (← get)[name]? then return known
  let rec go (index : Nat) (found : Array Nat) : Expr → Array Nat
    | .forallE _ _ body info =>
      go (index + 1) (if info.isExplicit then found.push index else found) body
    | _ => found
  let positions := go 0 #[] (((← read).find? name).map (·.type) |>.getD default)
  modify (·.insert name positions)
  return positions

/-- Writes `a ≥ b`, `a > b` and `a ≠ b` in their other way. The result is only fit for comparing. -/
def normalize (e : Expr) : Expr :=
  match e.consumeMData with
  | mkApp4 (.const ``GE.ge levels) type order a b => mkApp4 (.const ``LE.le levels) type order b a
  | mkApp4 (.const ``GT.gt levels) type order a b => mkApp4 (.const ``LT.lt levels) type order b a
  | mkApp3 (.const ``Ne levels) type a b => mkNot (mkApp3 (.const ``Eq levels) type a b)
  | e => e

/-- What the variables of a pattern stand for, and how many of its other parts were matched. -/
structure Match where
  bound : List (Expr × Expr) := []
  size : Nat := 0

/-- Extends `found` so that `pattern` has the shape of `term`. Its metavariables and loose bound
variables stand for anything, but for the same thing each time. Under a binder they start afresh. -/
partial def fit (pattern term : Expr) (found : Match) : ShapeM (Option Match) := do
  let (pattern, term) := (normalize pattern, normalize term)
  match pattern.getAppFn with
  | .const name _ =>
    unless term.isAppOfArity name pattern.getAppNumArgs do return none
    let mut found := { found with size := found.size + 1 }
    for index in ← explicitPositions name do
      if index < pattern.getAppNumArgs then
        let some next ← fit (pattern.getArg! index) (term.getArg! index) found | return none
        found := next
    return found
  | .mvar _ | .bvar _ =>
    if pattern.isApp then return found
    match found.bound.lookup pattern with
    | some earlier =>
      return if earlier == term then some { found with size := found.size + 1 } else none
    | none => return some { found with bound := (pattern, term) :: found.bound }
  | .lit _ | .fvar _ => return if pattern == term then some found else none
  | .lam _ _ body _ | .forallE _ _ body _ =>
    unless term.isBinding && term.isLambda == pattern.getAppFn.isLambda do return none
    let inner ← fit body term.bindingBody! { found with bound := [] }
    return inner.map ({ · with bound := found.bound })
  | _ => return if term.ctorName == pattern.ctorName then some found else none

/-- Whether an author could be looking for this name, and not only a tactic or the compiler. -/
def isMathematics (name : Name) : Bool :=
  !name.isInternalDetail && !name.anyS (["Tactic", "Meta", "Linter", "Internal", "Omega"].contains ·)

/-- The imported declarations that are no part of Lean's own implementation. -/
def importedDeclarations (env : Environment) : Array ConstantInfo := Id.run do
  let mut all := #[]
  for module in env.header.moduleNames, data in env.header.moduleData do
    if [`Lean, `Lake, `Proofgraph].contains module.getRoot then continue
    for info in data.constants do
      if isMathematics info.name then all := all.push info
  return all

/-- The declarations of the file itself, private ones included. -/
def ownDeclarations (env : Environment) : Array ConstantInfo :=
  (env.constants.map₂.toArray.filter (isMathematics <| privateToUserName ·.1)).map (·.2)

end Proofgraph.Warm
