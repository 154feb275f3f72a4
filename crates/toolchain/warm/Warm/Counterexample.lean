import Lean.Elab.SyntheticMVars
import Warm.Chain

/-!
# Counterexamples

Looking among small values for some that make a goal false, and writing down the goal's denial.
-/

namespace Proofgraph.Warm
open Lean Elab Meta

/-- A few small values of a type that the kernel can compute with. -/
def samples (type : Expr) : MetaM (Array Expr) := do
  let numerals (ns : Array Nat) := ns.mapM (mkNumeral type)
  let signed := do
    return (← numerals #[0, 1, 2, 3]) ++ (← (← numerals #[1, 2]).mapM (mkAppM ``Neg.neg #[·]))
  match (← whnfR type).getAppFn.constName with
  | ``Nat | ``Fin => numerals #[0, 1, 2, 3, 4, 5, 7, 10, 41]
  | ``Int => signed
  | ``Rat =>
    return (← signed).push (← mkAppM ``HDiv.hDiv (← numerals #[1, 2]))
  | ``Bool => return #[mkConst ``false, mkConst ``true]
  | _ => return #[]

/-- One stage of a counterexample. -/
inductive Stage where
  /-- A variable takes one of these values. -/
  | choose (x : Expr) (values : Array Expr)
  /-- A Boolean term has to compute to `wanted`. -/
  | test (term : Expr) (wanted : Name)

/-- The test that a proposition has this truth value, if it can be computed. -/
def Stage.ofClaim (claim : Expr) (wanted : Name) : OptionT MetaM Stage := do
  let .some decider ← trySynthInstance (mkApp (mkConst ``Decidable) claim) | failure
  return .test (mkApp2 (mkConst ``Decidable.decide) claim (← instantiateMVars decider)) wanted

/-- Values that pass all stages, among the first `width` of each variable. `budget` counts down the
values tried. -/
def falsify (budget : IO.Ref Nat) (width : Nat) (xs values : Array Expr) :
    List Stage → MetaM (Option (Array (Expr × Expr)))
  | [] => return xs.zip values
  | .test term wanted :: rest => do
    let term := term.replaceFVars xs values
    if term.hasFVar then return none
    let .ok value := Kernel.whnf (← getEnv) {} term | return none
    if value.isConstOf wanted then falsify budget width xs values rest else return none
  | .choose x choices :: rest => (choices.take width).findSomeM? fun value => do
    checkSystem "falsify"
    if (← budget.modifyGet fun left => (left, left - 1)) == 0 then return none
    falsify budget width (xs.push x) (values.push value) rest

structure Counterexample where
  /-- Each variable with its value. -/
  values : Array (String × String)
  /-- `¬ ∀ variables, hypotheses → claim`, if Lean reads that back. -/
  denial : Option String
  deriving ToJson

/-- A text that Lean reads as this proposition. -/
def spell (claim : Expr) : TermElabM (Option String) := do
  (← spellings claim).findM? fun text => withoutModifyingState do
    try
      let read ← Term.elabTermAndSynthesize (← parse Parser.termParser text) (some (.sort 0))
      withReducibleAndInstances (isDefEq read claim)
    catch _ => return false

/-- Values under which the hypotheses of `goal` are true and its claim is false. `facts` are the
hypotheses that hold whatever the variables are. -/
def counterexample (facts : Array Name) (goal : MVarId) : TermElabM (Option Counterexample) := do
  let locals := (← getLCtx).foldl (init := #[]) fun locals decl =>
    if decl.isAuxDecl || facts.contains decl.userName then locals else locals.push decl.toExpr
  let claim ← zetaReduce (← instantiateMVars (← mkForallFVars locals (← goal.getType)))
  let search : MetaM _ := forallTelescope claim fun xs conclusion => OptionT.run do
    let types ← xs.mapM (inferType ·)
    let stages ← (xs.zip types).toList.filterMapM fun (x, type) => do
      if ← isProp type then return some (← Stage.ofClaim type ``true)
      -- A variable that nothing mentions can have any value, if there is one.
      unless (types.push conclusion).any (·.containsFVar x.fvarId!) do
        let .some _ ← trySynthInstance (← mkAppM ``Nonempty #[type]) | failure
        return none
      guard !type.hasFVar
      return some (.choose x (← samples type))
    let stages := stages ++ [← Stage.ofClaim conclusion ``false]
    let found ← OptionT.mk <| [2, 4, 9].findSomeM? fun width => do
      falsify (← IO.mkRef 400) width #[] #[] stages
    let values ← found.mapM fun (x, value) => do
      return (toString (← x.fvarId!.getUserName).eraseMacroScopes, toString (← ppExpr value))
    let assumed ← xs.filterM (isProof ·)
    return (values, ← mkForallFVars (found.map (·.1) ++ assumed) conclusion)
  let some (values, closed) ← search | return none
  return some { values, denial := ← spell (mkNot closed) }

end Proofgraph.Warm
