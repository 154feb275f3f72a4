import Auditor.Doubts.Examine
import Auditor.Route

/-!
# Looking for doubts

Examines the declarations of items, and the facts and steps in their proofs. This needs tactics, so it
imports the modules with their extensions and runs their code. It has a process of its own, and can
only ever hold up an acceptance: no verdict depends on it.
-/

namespace Auditor
open Lean Meta Doubts

inductive Job where
  /-- The statement or body of an item's declaration, and the facts and steps in its proof. -/
  | claims
  /-- Which hypotheses the proof of a theorem leaves out. -/
  | proof
  /-- Whether a definition says anything. -/
  | definition
  deriving FromJson

structure Target where
  job : Job
  declaration : String
  /-- The module whose imports a tactic may use, if that is known. -/
  module : Option (Array String)
  /-- The route through its proof, if that has marks. -/
  route : Option Route
  deriving FromJson

structure Probe where
  folders : List System.FilePath
  /-- The modules to import, each as its components. -/
  modules : Array (Array String)
  /-- All the modules that are the project's own. -/
  own : Array (Array String)
  targets : Array Target
  deriving FromJson

private def moduleNamed (components : Array String) : Name := components.foldl Name.str .anonymous

/-- Whether each imported module is `root` or beneath it. A module comes after those that it imports. -/
private def importedBy (env : Environment) (names : Array Name) (root : Name) : Array Bool := Id.run do
  let mut reached := NameSet.empty.insert root
  for (name, data) in (names.zip env.header.moduleData).reverse do
    if reached.contains name then reached := data.imports.foldl (·.insert ·.module) reached
  return names.map reached.contains

/-- Examines each fact and step of a proof. -/
private def examineSteps (route : Route) (proof : Expr) : SearchM (Array Examined) := do
  let (found, sound) := (← IO.mkRef #[], ← IO.mkRef (#[] : Array (Array Expr)))
  route.follow proof pure (fun name => name) (fun _ _ => pure ()) fun scope { form, label, claim, .. } => do
    if form == "unstated" then return
    -- An erratum sees nothing of the proof around it.
    let scope := if form == "erratum" then #[] else scope.map (·.2)
    let examined ← examineClaim form scope ((← sound.get).contains scope) claim
    unless examined.findings.any (·.kind == .clash) do sound.modify (·.push scope)
    found.modify (·.push { examined with label })
  found.get

private def examine (target : Target) : SearchM (Array Examined) := do
  let info ← getConstInfo target.declaration.toName
  let type := lowered info.levelParams info.type
  let proof? := (info.value? (allowOpaque := true)).map (lowered info.levelParams)
  match target.job with
  | .proof => (proof?.filter (!·.hasSorry)).toArray.mapM (examineProof type)
  | .definition =>
    if ← isInstance info.name then return #[]
    return #[{ findings := (← bounded 3000 (hollowDefinition info)).join.toArray }]
  | .claims =>
    let whole ← if ← isProp type then examineClaim "statement" #[] true type else examineDefinition info
    let (some route, some proof) := (target.route, proof?) | return #[whole]
    -- The steps of a vacuous statement are all vacuous for the same reason.
    let isVacuous := whole.findings.any (·.kind == .clash)
    return #[whole] ++ (← examineSteps route proof).map fun step =>
      { step with findings := step.findings.filter fun it => !(isVacuous && it.kind == .clash) }

/-- Imports the modules, and gives `answer` first `true` and then, as a Rust `Result`, what it finds about
each target in turn. -/
def Probe.run (probe : Probe) (answer : Json → IO Unit) : IO Unit := do
  searchPathRef.set probe.folders
  unsafe enableInitializersExecution
  let imports := probe.modules.map ({ module := moduleNamed · : Import })
  let env ← importModules imports {} (loadExts := true) (leakEnv := true)
  answer true
  let names := env.header.moduleNames
  let own := names.map (probe.own.foldl (·.insert <| moduleNamed ·) NameSet.empty).contains
  let among (modules : Array Bool) (name : Name) := (env.getModuleIdxFor? name).map (modules[·.toNat]!)
  let tasks ← probe.targets.mapM fun target => IO.asTask do
    let visible := target.module.map (importedBy env names <| moduleNamed ·)
    let context : Doubts.Context := {
      isOwn := (among own · |>.getD false), isVisible := fun name => (visible.bind (among · name)).getD true }
    let run := ((examine target).run context).run' {}
    Prod.fst <$> run.run'.toIO { fileName := "", fileMap := default, maxHeartbeats := 0 } { env }
  for task in tasks do
    answer <| Json.mkObj <| match ← IO.wait task with
      | .ok examined => [("Ok", toJson examined)]
      | .error error => [("Err", toString error)]

end Auditor
