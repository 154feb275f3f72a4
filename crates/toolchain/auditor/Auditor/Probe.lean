import Auditor.Route

/-!
# Looking for vacuous statements

Tries briefly to derive `False` from what a statement or step assumes. This needs tactics, so it
imports the modules with their extensions and runs their code. It has a process of its own, and can
only ever refuse an acceptance: no verdict depends on it.
-/

namespace Auditor
open Lean Meta

/-- A declaration of an item, with the route through its proof if that has marks. -/
structure Target where
  id : String
  declaration : String
  route : Option Route
  deriving FromJson

structure Probe where
  folders : List System.FilePath
  /-- Each as its components. -/
  modules : Array (Array String)
  targets : Array Target
  deriving FromJson

structure Vacuous where
  id : String
  /-- Empty for the statement. -/
  label : String
  tactic : String
  deriving ToJson

/-- The tactic that finds a contradiction among the locals other than `hidden`, if one does. -/
def contradict (hidden : Array FVarId) : MetaM (Option String) :=
  ["contradiction", "omega", "simp_all", "grind"].findM? fun tactic => withoutModifyingState do
    let attempt : MetaM Bool := do
      let goal := (← mkFreshExprMVar (mkConst ``False)).mvarId!
      let goals ← (← goal.tryClearMany hidden).casesRec fun decl => do
        return (← isProp decl.type) && isStructure (← getEnv) decl.type.getAppFn.constName
      let stx ← ofExcept (Parser.runParserCategory (← getEnv) `tactic tactic)
      goals.allM fun goal => return (← Elab.runTactic goal stx { errToSorry := false }).1.isEmpty &&
        !(← instantiateMVars (.mvar goal)).hasSorry
    tryCatchRuntimeEx (withCurrHeartbeats attempt) fun _ => return false

/-- Probes the locals of `scope` with what `claim` assumes. One that concludes `False` is meant to
assume too much, so its last assumption is left out. With `known`, the scope alone is not probed. -/
def probeClaim (scope : Array Expr) (known : Bool) (claim : Expr) : MetaM (Option String) := do
  -- A local definition is no assumption, and is shown only where something mentions it.
  let hidden ← (← getLCtx).getFVarIds.filterM fun id =>
    return !scope.contains (.fvar id) || (← id.getDecl).isLet && !claim.containsFVar id
  forallTelescope claim fun xs conclusion => do
    if conclusion.isFalse && xs.isEmpty then return none
    let assumed := if conclusion.isFalse then xs.pop else xs
    if known && !(← assumed.anyM isProof) then return none
    contradict (hidden ++ (xs.drop assumed.size).map (·.fvarId!))

def probeDeclaration (found : IO.Ref (Array Vacuous)) (target : Target) : MetaM Unit := do
  let id := target.id
  let some info := (← getEnv).find? target.declaration.toName | return
  unless ← isProp info.type do return
  if let some tactic ← probeClaim #[] true info.type then
    return ← found.modify (·.push ⟨id, "", tactic⟩)
  let sound ← IO.mkRef (#[] : Array (Array Expr))
  let (some route, some proof) := (target.route, info.value? (allowOpaque := true)) | return
  route.follow proof pure (fun name => name) (fun _ _ => pure ()) fun scope { label, claim, .. } => do
    let scope := scope.map (·.2)
    match ← probeClaim scope ((← sound.get).contains scope) claim with
    | some tactic => found.modify (·.push ⟨id, label, tactic⟩)
    | none => sound.modify (·.push scope)

def Probe.run (probe : Probe) : IO (Array Vacuous) := do
  searchPathRef.set probe.folders
  unsafe enableInitializersExecution
  let modules := probe.modules.map (·.foldl Name.str .anonymous)
  let env ← importModules (modules.map ({ module := · })) {} (loadExts := true) (leakEnv := true)
  let found ← IO.mkRef #[]
  let context : Core.Context := { fileName := "", fileMap := default, maxHeartbeats := 3000 * 1000 }
  let tasks ← probe.targets.mapM fun target =>
    let run := tryCatchRuntimeEx (probeDeclaration found target) fun _ => pure ()
    IO.asTask (discard <| run.run'.toIO context { env })
  tasks.forM fun task => do IO.ofExcept (← IO.wait task)
  found.get

end Auditor
