import Lean.Parser.Command
import Lean.Meta.PPGoal
import Warm.Holes

/-!
# Attempts

Running a candidate's text at a hole, under a limit, and saying what came of it.
-/

namespace Proofgraph.Warm
open Lean Elab Tactic Meta Parser
variable {α : Type}

/-- Reads all of `text` with `p`, so that nothing in it can reach past its hole. -/
def parse (p : Parser) (text : String) : CoreM Syntax := do
  let env ← getEnv
  let input := mkInputContext text "<reply>"
  let context := { env, options := ← getOptions, currNamespace := ← getCurrNamespace,
                   openDecls := ← getOpenDecls }
  let s := (andthenFn whitespace p.fn).run input context (getTokenTable env) (mkParserState text)
  let s := if s.allErrors.isEmpty && !input.atEnd s.pos then s.mkError "end of input" else s
  unless s.allErrors.isEmpty do throwError "syntax error: {s.toErrorMsg input}"
  return s.stxStack.back

/-- Fails unless `text` is, as syntax, just what a hole for a draft of this shape takes. -/
def parseDraft (shape text : String) : CoreM Unit := do
  discard <| parse (text := text) <| match shape with
    | "signature" => Command.declSig
    | "definition" => Command.optDeclSig >> symbol ":=" >> termParser
    | _ => sepBy1 termParser "," (symbol ",") >> optional (symbol "then" >> termParser)

/-- Runs tactics, and throws the first error that they only logged. -/
def runText (text : String) : TacticM Unit :=
  withTheReader Core.Context ({ · with fileMap := .ofString text }) do
    let stx ← parse Tactic.tacticSeq text
    withRef stx (evalTactic stx)
    if let some error := (← Core.getMessageLog).toList.find? (·.severity == .error) then
      throwError error.data

/-- The way from a hole to a goal under it: tactics, each with the index of the next goal. -/
abbrev Path := Array (String × Nat)

def follow (path : Path) : TacticM Unit := path.forM fun (text, index) => do
  runText text
  let some goal := (← getUnsolvedGoals)[index]? | throwError "there is no such goal"
  setGoals [goal]

structure Outcome where
  /-- The goals that are left, those at a `sorry` included. -/
  goals : Array String := #[]
  /-- If none is left, the text with each search tactic replaced by what it found. -/
  proof : Option String := none
  /-- What the tactics printed. -/
  notes : Array String := #[]
  deriving ToJson

def showGoal (goal : MVarId) : MetaM String := return toString (← ppGoal goal)

/-- Fails unless `goal` has a proof that could stand in the file. -/
def ensureProved (goal : MVarId) : MetaM Unit := do
  let proof ← instantiateMVars (.mvar goal)
  if proof.hasSorry || proof.hasExprMVar then throwError "the proof has a gap"
  let context := (← goal.getDecl).lctx
  if proof.hasAnyFVar fun id => (context.find? id).any (·.isAuxDecl) then
    throwError "the proof uses the theorem that it is part of"

/-- Whether `text` proves the main goal. It changes nothing. -/
def proves (text : String) : TacticM Bool := withoutModifyingState do
  let goal ← getMainGoal
  try runText text; ensureProved goal; return true catch _ => return false

/-- The texts that a search tactic's message suggests: `text` with the finding in the tactic's place,
and the finding alone. -/
def suggestions (text : String) (message : Message) : IO (List String) := do
  let _ :: found :: _ := (← message.data.toString).splitOn "[apply] " | return []
  let found := " ".intercalate ((found.splitOn "\n").map (·.trimAscii.copy))
  let place := (FileMap.ofString text).ofPosition
  let before := (Substring.Raw.mk text 0 (place message.pos)).toString
  let stop := place (message.endPos.getD message.pos)
  let after := (Substring.Raw.mk text stop text.rawEndPos).toString
  return [before ++ found ++ after, found]

/-- Runs `text` on the main goal. -/
def attempt (passed : Passed) (text : String) : TacticM Outcome := do
  let (goal, saved) := (← getMainGoal, ← Tactic.saveState)
  passed.set #[]
  runText text
  let messages := (← Core.getMessageLog).toList.filter (·.severity == .information)
  let notes ← messages.toArray.mapM (·.data.toString)
  let gaps ← (← passed.get).mapM fun hole => hole.run none (showGoal hole.goal)
  let goals := gaps ++ (← (← getUnsolvedGoals).toArray.mapM (showGoal ·))
  unless goals.isEmpty do return { goals, notes }
  try ensureProved goal catch error =>
    -- `apply?` gives up with a gap, and its suggestions are the answer.
    if notes.isEmpty then throw error else
      saved.restore
      return { goals := #[← showGoal goal], notes }
  saved.restore
  let suggested := if text.contains '?' then messages else []
  match ← (← suggested.flatMapM (suggestions text ·)).findM? proves with
  | some found => return { proof := found }
  | none => return { proof := text, notes }

/-- Why a request has no answer. -/
inductive Failure where
  | error (message : String)
  | timeout (message : String)
  deriving ToJson

/-- The time at which the running request is to be cancelled, and its token. -/
abbrev Deadline := IO.Ref (Option (Nat × IO.CancelToken))

/-- Cancels each request that passes its deadline. It never ends. -/
def watch (deadline : Deadline) : IO Unit := do
  repeat
    IO.sleep 50
    if let some (time, token) ← deadline.get then
      if (← IO.monoMsNow) > time then token.set

/-- Leaves out what an editor shows folded. Printing that of `grind` can take longer than it ran. -/
partial def withoutTraces : MessageData → MessageData
  | .trace .. => .nil
  | .compose a b => .compose (withoutTraces a) (withoutTraces b)
  | .withContext context inner => .withContext context (withoutTraces inner)
  | .withNamingContext context inner => .withNamingContext context (withoutTraces inner)
  | .nest indent inner => .nest indent (withoutTraces inner)
  | .group inner => .group (withoutTraces inner)
  | .tagged tag inner => .tagged tag (withoutTraces inner)
  | other => other

/-- Runs `x`, which is cancelled through its token after `seconds`. -/
def within (deadline : Deadline) (seconds : Nat) (x : IO.CancelToken → EIO Exception α) :
    IO (Except Failure α) := do
  let token ← IO.CancelToken.new
  deadline.set (some ((← IO.monoMsNow) + seconds * 1000, token))
  let result ← (x token).toBaseIO
  deadline.set none
  match result with
  | .ok value => return .ok value
  | .error error =>
    if ← token.isSet then return .error (.timeout s!"it passed the time limit of {seconds} s")
    let message := error.toMessageData
    if message.hasTag (· == `runtime.maxHeartbeats) then
      return .error (.timeout "it used up its heartbeats")
    return .error (.error (← (withoutTraces message).toString))

end Proofgraph.Warm
