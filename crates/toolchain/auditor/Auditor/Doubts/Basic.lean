import Lean

/-!
# What the searches for doubts share

Every search is bounded by heartbeats, which count allocations, so it ends at the same point on every
machine. `evidence/probed.rs` in the `model` crate reads the findings and says what each kind means.
-/

namespace Auditor.Doubts
open Lean Meta
variable {α : Type}

inductive FindingKind where
  | clash | counterexample | likelyCounterexample
  | reflexive | circular | restated | idleCondition
  | alwaysTrue | neverTrue | constant | ignoredArgument | emptyType
  | unusedHypothesis | spareHypothesis | spareBound
  | truncated | rounded | zeroDivisor | outOfDomain | wrapped
  | existsImplies | unusedVariable | shadowedVariable
  deriving ToJson, BEq

structure Finding where
  kind : FindingKind
  /-- The term, name or tactic that it is about. -/
  subject : String
  witness : Option String := none
  deriving ToJson

/-- What evaluation says of a proposition. A `likely` value has been tried only on samples. -/
inductive Truth where
  | no | likelyNo | unknown | likelyYes | yes
  deriving BEq, Ord, Inhabited

structure Context where
  /-- Whether a constant is the project's own. -/
  isOwn : Name → Bool
  /-- Whether the module under examination can see a constant. Others are imported beside it. -/
  isVisible : Name → Bool

/-- What has been worked out about closed terms. -/
structure Memo where
  truths : Std.HashMap Expr Truth := {}
  reduced : Std.HashMap Expr (Option Expr) := {}
  samples : Std.HashMap Expr (Array Expr) := {}
  literals : Std.HashMap (Expr × Int × Nat) Expr := {}

abbrev SearchM := ReaderT Context (StateRefT Memo MetaM)

/-- Runs `x` for at most this many heartbeats, in the units of the option `maxHeartbeats`. There is
no result if they run out, or if it recurses too deeply. Any other error is passed on. -/
def bounded (heartbeats : Nat) (x : SearchM α) : SearchM (Option α) :=
  withTheReader Core.Context ({ · with maxHeartbeats := heartbeats * 1000 }) <|
    tryCatchRuntimeEx (some <$> withCurrHeartbeats x) fun error =>
      if error.isRuntime then pure none else throw error

/-- A term as one short line. -/
def display (e : Expr) : MetaM String := do
  let text := ((← ppExpr e).pretty 100000).replace "\n" " "
  return if text.length ≤ 160 then text else (text.toList.take 160).foldl String.push "" ++ " …"

def nameOf (x : Expr) : MetaM String :=
  return (← x.fvarId!.getUserName).eraseMacroScopes.toString

def Finding.about (kind : FindingKind) (e : Expr) (witness : Option String := none) :
    MetaM Finding :=
  return { kind, subject := ← display e, witness }

partial def conjuncts (e : Expr) : Array Expr :=
  match e.consumeMData.and? with
  | some (a, b) => conjuncts a ++ conjuncts b
  | none => #[e.consumeMData]

def variablesIn (e : Expr) : Array Expr := (collectFVars {} e).fvarIds.map .fvar

/-- The variables in the type of a local, and in its value if it has one. -/
def dependenciesOf (x : Expr) : MetaM (Array Expr) := do
  let decl ← x.fvarId!.getDecl
  return variablesIn decl.type ++ (decl.value?.map variablesIn).getD #[]

/-- The arguments of an application that are written out, but for proofs. -/
def explicitArguments (e : Expr) : MetaM (Array Expr) := do
  let parameters := (← getFunInfoNArgs e.getAppFn e.getAppNumArgs).paramInfo
  e.getAppArgs.zipIdx.filterMapM fun (argument, index) => do
    let isWritten := parameters[index]?.all (·.isExplicit)
    return if isWritten && !(← isProof argument) then some argument else none

/-- The sides of `a < b`, `a ≤ b` or their mirror images, the lesser first, after their type. The
flag says that it is strict. -/
def inequality? (e : Expr) : Option (Expr × Expr × Expr × Bool) :=
  match e.getAppFnArgs with
  | (``LT.lt, #[type, _, a, b]) | (``GT.gt, #[type, _, b, a]) => some (type, a, b, true)
  | (``LE.le, #[type, _, a, b]) | (``GE.ge, #[type, _, b, a]) => some (type, a, b, false)
  | _ => none

end Auditor.Doubts
