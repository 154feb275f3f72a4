import Lean.Elab.Frontend
import Warm.Holes

/-!
# Files

A header is imported once. Any number of texts with that header are then elaborated on top of it.
-/

namespace Proofgraph.Warm
open Lean Elab

/-- Imports what the header of `text` names, as `lean --setup` would. -/
def importHeader (passed : Passed) (text : String) (setup : ModuleSetup) : IO Command.State := do
  let input := Parser.mkInputContext text "<input>"
  let (header, _, messages) ← Parser.parseHeader input
  setup.dynlibs.forM loadDynlib
  -- As in an editor, documentation is loaded and a step that fails is an error.
  let options := Elab.inServer.set setup.options.toOptions true
  unsafe enableInitializersExecution
  let (env, messages) ← processHeaderCore 0 (HeaderSyntax.imports header)
    (HeaderSyntax.isModule header) options messages input (plugins := setup.plugins)
    (leakEnv := true) (mainModule := setup.name) (arts := setup.importArts)
  if let some error := messages.toList.find? (·.severity == .error) then
    throw (.userError (← error.data.toString))
  Command.lintersRef.set #[]
  return Command.mkState (withHoles passed env) {} (← Language.Lean.reparseOptions options)

def commandContext (input : Parser.InputContext) : Command.Context :=
  { fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := none }

/-- The state after all the commands of `text`, with the messages of them all. -/
def elaborate (imported : Command.State) (text : String) : IO Command.State := do
  let input := Parser.mkInputContext text "<input>"
  let mut parser := (← Parser.parseHeader input).2.1
  let state ← IO.mkRef { imported with infoState.enabled := false }
  let mut messages : MessageLog := {}
  repeat
    let { env, scopes, .. } ← state.get
    let { opts, currNamespace, openDecls, .. } := scopes.head!
    let (stx, next, logged) :=
      Parser.parseCommand input { env, options := opts, currNamespace, openDecls } parser messages
    messages := logged
    if Parser.isTerminalCommand stx then break
    state.modify ({ · with messages := {} })
    let context := { commandContext input with cmdPos := parser.pos }
    discard (withLogging (Command.elabCommandTopLevel stx) context state).toBaseIO
    messages := messages ++ (← state.get).messages
    parser := next
  return { ← state.get with messages }

end Proofgraph.Warm
