import Lean.Elab.Tactic.Basic

/-!
# Holes

While a file is elaborated, each `sorry` that is written in it keeps Lean's whole state at that
place. Any number of tactics can later be run from there, and none leaves a trace.
-/

namespace Proofgraph.Warm
open Lean Elab Tactic Meta
variable {α : Type}

/-- One goal that came to a `sorry`. After `<;>`, several come to the same one. -/
structure Hole where
  position : Position
  /-- The `sorry` stands for a term and not for a tactic. -/
  isTerm : Bool
  /-- The goal is a proposition, and not a type whose value is missing. -/
  isProof : Bool
  goal : MVarId
  contexts : Term.Context × Meta.Context × Core.Context
  states : Term.State × Meta.State × Core.State
  /-- What instance search and type inference have learnt in earlier runs. -/
  cache : IO.Ref Meta.Cache

/-- Runs `x` on the hole's goal alone, with errors thrown at once. -/
def Hole.run (hole : Hole) (token : Option IO.CancelToken) (x : TacticM α) :
    EIO Exception α := do
  let (term, metas, core) := hole.contexts
  let (termState, metaState, coreState) := hole.states
  let x := hole.goal.withContext <| withCurrHeartbeats <|
    try x finally hole.cache.set (← getThe Meta.State).cache
  (x { elaborator := .anonymous, recover := false }).run' { goals := [hole.goal] }
    |>.run' { term with errToSorry := false, tacSnap? := none } { termState with pendingMVars := [] }
    |>.run' metas { metaState with cache := ← hole.cache.get }
    |>.run' { core with cancelTk? := token } { coreState with messages := {} }

/-- The holes that were passed since this was last emptied. -/
abbrev Passed := IO.Ref (Array Hole)

def holeKind : SyntaxNodeKind := `Proofgraph.Warm.hole

/-- Keeps the state, and then does what `sorry` does. -/
def evalHole (passed : Passed) : Tactic := fun stx => withMainContext do
  let goal ← getMainGoal
  let hole : Hole := {
    position := (← getFileMap).toPosition (stx.getPos?.getD 0)
    isTerm := stx[0].getAtomVal == "term"
    isProof := ← isProp (← goal.getType)
    goal
    contexts := (← readThe Term.Context, ← readThe Meta.Context, ← readThe Core.Context)
    states := (← getThe Term.State, ← getThe Meta.State, ← getThe Core.State)
    cache := ← IO.mkRef {} }
  passed.modify (·.push hole)
  admitGoal goal (synthetic := false)

/-- Turns a `sorry` into a hole, unless a macro made it. -/
def expandSorry (isTerm : Bool) : Macro := fun stx => do
  let .original .. := stx.getHeadInfo | Macro.throwUnsupported
  let hole : Syntax.Tactic := ⟨mkNode holeKind #[mkAtomFrom stx (if isTerm then "term" else "")]⟩
  if isTerm then `(by $hole:tactic) else pure hole

/-- Adds an elaborator that is a function of this program, and no declaration of the environment. -/
def addElaborator {γ : Type} (table : KeyedDeclsAttribute γ) (key : SyntaxNodeKind) (value : γ)
    (env : Environment) : Environment :=
  table.ext.addLocalEntry env <| by
    first
    | exact { key, declName := holeKind ++ key, value, isBuiltin := true }
    | exact { key, declName := holeKind ++ key, value }

/-- Makes each `sorry` add its hole to `passed`. The file needs no import for that. -/
def withHoles (passed : Passed) (env : Environment) : Environment :=
  env |> addElaborator macroAttribute ``Parser.Tactic.tacticSorry (expandSorry false)
    |> addElaborator macroAttribute ``Parser.Term.sorry (expandSorry true)
    |> addElaborator tacticElabAttribute holeKind (evalHole passed)

end Proofgraph.Warm
