import Auditor.Printer.Steps

/-!
# The printer's process

It imports one set of pinned modules, and prints for the project's modules that import those.
-/

namespace Auditor.Printer
open Lean Meta

structure Setup extends Auditor.Setup where
  /-- The pinned modules to import, each as its components. -/
  imports : Array (Array String)
  deriving FromJson

/-- Asks for the texts of some declarations as a module sees them. -/
structure Request where
  subject : Nat
  inferable : Array (String × String)
  /-- `statement` or `definition` for one text, or `proofs` for those of locals and marks. -/
  kind : String
  /-- Each with the module that declares it, which is empty for pinned code. -/
  declarations : Array (String × String)
  /-- For `proofs`, the route through each of them. -/
  routes : Array Route
  comparesFormat1 : Bool
  deriving FromJson

/-- The locals and marks are in the order of the routes. -/
structure Answer where
  texts : Array Shown := #[]
  locals : Array Shown := #[]
  failure : Option String := none
  deriving ToJson

def Setup.open (setup : Setup) : IO ModuleTable := do
  searchPathRef.set setup.pinnedFolders.toList
  unsafe enableInitializersExecution
  let modules := #[`Init] ++ setup.imports.map (·.foldl .str .anonymous)
  let pinned ← importModules (modules.map ({ module := · })) {} (loadExts := true) (leakEnv := true)
  ModuleTable.open setup.toSetup pinned

def findDeclaration (module name : String) : ScopeM Entry := do
  let context ← read
  let table := context.table
  let found := match table.modules.findIdx? (·.name == module) with
    | some index => do
      Entry.of index <$> (← table.loaded[index]?).find? (toString ·.name == name)
    | none => context.resolve none name.toName
  found.getDM (throwError "`{name}` was not found")

def showDeclaration (isStatement : Bool) (entry : Entry) : ScopeM Shown := do
  let info ← supply entry
  let subject := (← read).subject
  let home := if isStatement then some subject else entry.module
  let terms := if isStatement then #[entry.info.type] else definingTerms entry.info
  let context := { universes := info.levelParams, home, isOdd := terms.any hasOddCharacter }
  if isStatement then
    return ← shownBy context (return joined s!"theorem {escapedName entry} :" (← termText info.type))
  let shown ← shownBy context (declarationText entry info)
  -- The name of a pinned definition says what it is, so its body is only a help.
  if entry.module.isNone && shown.unshowable.isSome then shownBy context (signatureText "def" info)
  else return shown

def showProof (entry : Entry) (route : Route) (answer : IO.Ref Answer) : ScopeM Unit := do
  let universes := (← supply entry).levelParams
  let some value := entry.info.value? (allowOpaque := true) | return
  let value := value.instantiateLevelParams entry.info.levelParams (universes.map .param)
  let context := { universes, home := entry.module, isOdd := hasOddCharacter value }
  let first := (← answer.get).locals.size
  let onLocal scope x := do
    let shown ← shownBy context (scopedLocalText (scope.map fun (at_, x) => (first + at_, x)) x)
    answer.modify fun a => { a with locals := a.locals.push shown }
  route.follow value (supplyTerm entry.module) (plainName `x) onLocal fun _ mark => do
    let shown ← shownBy context (claimText mark)
    answer.modify fun a => { a with texts := a.texts.push shown }

def Request.run (request : Request) : ScopeM Answer := do
  let answer ← IO.mkRef {}
  for ((module, name), index) in request.declarations.zipIdx do
    let entry ← findDeclaration module name
    if let some route := request.routes[index]? then showProof entry route answer
    else
      let shown ← showDeclaration (request.kind == "statement") entry
      answer.modify fun a => { a with texts := a.texts.push shown }
  answer.get

/-- What has been added for the module of the last request. -/
structure Session where
  context : Context
  state : State
  env : Environment

def coreContext : Core.Context :=
  { fileName := "", fileMap := default, options := printOptions, maxRecDepth := 4096, maxHeartbeats := 0 }

/-- Reads the request's module and its imports, and starts afresh from the pinned modules. -/
def Session.start (table : ModuleTable) (renamed : Std.HashMap Name (Array Entry)) (request : Request) :
    IO Session := do
  let old := table.loaded
  let table ← table.load #[request.subject]
  let renamed := table.loaded.fold (init := renamed) fun table module constants =>
    if old.contains module then table else addRenamed table module constants
  let (_, { env, .. }) ← (preparePrinting *> prepareReading.run').toIO coreContext { env := table.init }
  let inferable := .ofArray request.inferable
  let { subject, comparesFormat1, .. } := request
  return { context := { table, subject, inferable, renamed, comparesFormat1 }, state := {}, env }

def answer (table : ModuleTable) (last : IO.Ref (Option Session)) (request : Request) : IO Answer := do
  let session ← match ← last.swap none with
    | some session@{ context := { table, subject, renamed, .. }, .. } =>
      if subject == request.subject then pure session else Session.start table renamed request
    | none => Session.start table {} request
  let run := tryCatchRuntimeEx request.run fun error =>
    return { failure := ← error.toMessageData.toString }
  let ((answer, state), { env, .. }) ←
    ((run.run session.context).run session.state).run'.toIO coreContext { env := session.env }
  last.set (some { session with state, env })
  return answer

end Auditor.Printer
