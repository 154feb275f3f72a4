import Warm.Counterexample
import Warm.File
import Warm.Outline
import Warm.Search

/-!
# The warm Lean

Keeps one file's imports loaded, and answers requests about texts of that file: a line of JSON for
each line of JSON. Nothing that it says is evidence. A proof that it finds is audited afterwards.
-/

namespace Proofgraph.Warm
open Lean Elab Tactic

/-- What to do with a goal. -/
inductive Question where
  | «show»
  | attempt (text : String)
  | outline (scope : Scope)
  | chain (scope : Scope) (start : Start)
  | counterexample (facts : Array Name)
  deriving FromJson

inductive Request where
  /-- Comes first, and only once. `setup` is the JSON that Lake gives for the module. -/
  | «import» (text : String) (folders : List System.FilePath) (setup : Option String)
  /-- Elaborates a text with the same header. Later requests are about it. -/
  | load (text : String)
  /-- `hole` is an index into the answer of `load`. `heartbeats` are in thousands. -/
  | goal (hole : Nat) (path : Path) (heartbeats : Option Nat) (question : Question)
  | parse (shape text : String)
  /-- The names that are imported, or else those of the text itself. -/
  | names (areImported : Bool)
  | shape (pattern : String)
  | describe (names : Array String)
  deriving FromJson

structure Server where
  passed : Passed
  deadline : Deadline
  imported : Command.State
  /-- The imported declarations that a search looks at. -/
  declarations : Thunk (Array ConstantInfo)
  conclusions : Thunk Conclusions
  /-- The state at the end of the text that was last loaded, and its holes. -/
  loaded : IO.Ref (Command.State × Array Hole)

def Server.load (server : Server) (text : String) : IO Json := do
  server.passed.set #[]
  let state ← elaborate server.imported text
  let holes ← server.passed.get
  server.loaded.set (state, holes)
  let errors ← (state.messages.toList.filter (·.severity == .error)).mapM fun message => do
    let { line, column } := message.pos
    return json% { line: $line, column: $(column + 1), message: $(← message.data.toString) }
  let holes := holes.map fun { position := { line, column }, isTerm, isProof, .. } =>
    json% { line: $line, column: $(column + 1), isTerm: $isTerm, isProof: $isProof }
  return json% { errors: $errors, holes: $holes }

def Server.ask (server : Server) : Question → TacticM Json
  | .show => do toJson <$> showGoal (← getMainGoal)
  | .attempt text => toJson <$> attempt server.passed text
  | .outline scope => do toJson <$> outline scope (← getMainGoal)
  | .chain scope start => toJson <$> chain scope server.conclusions start
  | .counterexample facts => do toJson <$> counterexample facts (← getMainGoal)

def Server.answer (server : Server) (request : Request) (token : IO.CancelToken) :
    EIO Exception Json := do
  let (state, holes) ← server.loaded.get
  let atEnd (x : TermElabM Json) : EIO Exception Json := do
    let context := commandContext (Parser.mkInputContext "" "<input>")
    let x := withTheReader Core.Context ({ · with maxHeartbeats := 0 }) x
    Command.liftTermElabM x { context with cancelTk? := token } (← IO.mkRef state)
  let declarations (areImported : Bool) :=
    if areImported then server.declarations.get else ownDeclarations state.env
  match request with
  | .import .. => atEnd (throwError "the imports are loaded already")
  | .load text => (server.load text).toEIO fun error => .error .missing (toString error)
  | .goal index path heartbeats question =>
    let some hole := holes[index]? | atEnd (throwError "there is no such hole")
    hole.run token do
      follow path
      let limit (core : Core.Context) :=
        { core with maxHeartbeats := (heartbeats.map (· * 1000)).getD core.maxHeartbeats }
      withTheReader Core.Context limit <| withCurrHeartbeats <| withMainContext (server.ask question)
  | .parse shape text => atEnd do parseDraft shape text; return .null
  | .names areImported => atEnd (toJson <$> listNames (declarations areImported))
  | .shape pattern => atEnd (toJson <$> findShape (declarations true ++ declarations false) pattern)
  | .describe names => atEnd (toJson <$> names.mapM (describe ·.toName))

/-- A request, and the seconds that it may take. -/
def readRequest (input : IO.FS.Stream) : IO (Option (Request × Nat)) := do
  let line ← input.getLine
  if line.isEmpty then return none
  IO.ofExcept (Json.parse line >>= fromJson?)

/-- The mark tells an answer from whatever a tactic prints from another thread. -/
def reply (output : IO.FS.Stream) (result : Except Failure Json) : IO Unit := do
  let json := match result with
    | .ok value => json% { ok: $value }
    | .error failure => toJson failure
  output.putStr s!"\nproofgraph-answer {json.compress}\n"
  output.flush

def serve : IO Unit := do
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  let some (.import text folders setup, _) ← readRequest input | return
  searchPathRef.set folders
  let (passed, deadline) := (← IO.mkRef #[], ← IO.mkRef none)
  let imported ← try
      let setup ← setup.mapM fun setup => IO.ofExcept (Json.parse setup >>= fromJson?)
      importHeader passed text (setup.getD { name := `Search })
    catch error => return ← reply output (.error (.error (toString error)))
  reply output (.ok .null)
  discard <| IO.asTask (watch deadline) .dedicated
  let declarations := Thunk.mk fun _ => importedDeclarations imported.env
  let conclusions := Thunk.mk fun _ => conclusions declarations.get
  let loaded ← IO.mkRef (imported, #[])
  let server : Server := { passed, deadline, imported, declarations, conclusions, loaded }
  repeat
    let some (request, seconds) ← readRequest input | break
    reply output (← IO.FS.withIsolatedStreams (within deadline seconds (server.answer request))).2
  -- The watching thread would keep the process alive.
  IO.Process.exit 0

end Proofgraph.Warm

def main : IO Unit := Proofgraph.Warm.serve
