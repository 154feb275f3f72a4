module
public meta import Lean.Elab.Tactic.Basic
public meta import Lean.Elab.Command

/-!
# Trying candidates at the holes of a file

`proofgraph prove` runs a scratch copy of an item's file, in which each `sorry` to be filled is a
`proofgraph_hole%`. A JSON file beside the copy says what to try. Every attempt is undone, and its
outcome printed as a line of JSON. Nothing here is evidence: what it finds is audited afterwards.
-/

public meta section
namespace Proofgraph.Search
open Lean Elab Tactic Meta Parser
variable {α : Type}

structure Request where
  /-- `proof`, or what a draft has to be: `claim`, `signature` or `definition`. -/
  shape : String
  candidates : Array String
  /-- Look for a counterexample if no candidate works. -/
  refute : Bool
  deriving FromJson, Inhabited

structure Job where
  seconds : Nat
  /-- The hypotheses that are proved facts, and so hold for all values of the variables. -/
  facts : Array String
  requests : Array Request
  deriving FromJson

def readJob : CoreM Job := do
  let text ← IO.FS.readFile (System.FilePath.withExtension (← getFileName) "json")
  ofExcept (Json.parse text >>= fromJson?)

/-- Prints from a thread of its own, because Lean holds back what an elaborator prints. -/
def emit (hole : Nat) (event : String) (text := "") : IO Unit := do
  let line := Json.mkObj [("hole", toJson hole), ("event", event), ("text", text)]
  let print := do IO.println line.compress; (← IO.getStdout).flush
  IO.ofExcept (← IO.wait (← IO.asTask print .dedicated))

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

/-- Ends the process without waiting for its threads, in the versions of Lean that can. -/
def endProcess : IO Unit := by
  first
  | exact IO.Process.forceExit 3
  | exact IO.Process.exit 3

/-- Cancels `token` after `seconds`. If that is ignored, ends the process. -/
def watchdog (seconds : Nat) (token over : IO.CancelToken) : IO Unit := do
  let deadline := (← IO.monoMsNow) + seconds * 1000
  while !(← over.isSet) do
    IO.sleep 20
    if (← IO.monoMsNow) > deadline then token.set
    if (← IO.monoMsNow) > deadline + 3000 then endProcess

/-- Runs `x` under the time limit, with its own budget of heartbeats, and then undoes it. -/
def attempt (seconds : Nat) (x : TacticM α) : TacticM (Except String α) := do
  let (saved, heartbeats) := (← Tactic.saveState, ← IO.getNumHeartbeats)
  let (token, over) := (← IO.CancelToken.new, ← IO.CancelToken.new)
  discard <| IO.asTask (watchdog seconds token over) .dedicated
  Core.resetMessageLog
  let strict := withCurrHeartbeats <| Term.withoutErrToSorry <| withoutRecover x
  -- An interruption passes every `catch` above `EIO`.
  let result ← fun tactic goals term terms «meta» metas core cores =>
    (strict tactic goals term terms «meta» metas { core with cancelTk? := token } cores).toBaseIO
  over.set
  let logged := (← Core.getMessageLog).toList.find? (·.severity == .error)
  let result ← match result, logged with
    | .ok value, none => pure (.ok value)
    | _, some message => .error <$> message.data.toString
    | .error error, none =>
      if ← token.isSet then pure (.error s!"it passed the time limit of {seconds} s")
      else .error <$> error.toMessageData.toString
  saved.restore (restoreInfo := true)
  IO.setNumHeartbeats heartbeats
  return result

/-- Closes `goal` with `text`. If a search tactic in it suggests a proof, gives that instead. -/
def close (goal : MVarId) (text : String) : TacticM String := do
  setGoals [goal]
  evalTactic (← parse Tactic.tacticSeq text)
  done
  let proof ← instantiateMVars (.mvar goal)
  if proof.hasSorry || proof.hasExprMVar then throwError "the proof has a gap"
  let context := (← goal.getDecl).lctx
  if proof.hasAnyFVar fun id => (context.find? id).any (·.isAuxDecl) then
    throwError "the proof uses the theorem that it is part of"
  for message in (← Core.getMessageLog).toList do
    if let _ :: found :: _ := (← message.data.toString).splitOn "[apply] " then
      if text.contains '?' then return " ".intercalate ((found.splitOn "\n").map (·.trimAscii.copy))
  return text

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

/-- Values under which the hypotheses of `goal` are true and its claim is false. -/
def counterexample (facts : Array String) (goal : MVarId) : MetaM (Option (List String)) := do
  let locals := (← getLCtx).foldl (init := #[]) fun locals decl =>
    if decl.isAuxDecl || facts.contains decl.userName.toString then locals
    else locals.push decl.toExpr
  let claim ← zetaReduce (← instantiateMVars (← mkForallFVars locals (← goal.getType)))
  forallTelescope claim fun xs conclusion => OptionT.run do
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
    found.toList.mapM fun (x, value) => do
      return s!"{(← x.fvarId!.getUserName).eraseMacroScopes} = {← ppExpr value}"

def search (hole : Nat) (position : String) : TacticM Unit := withMainContext do
  let (job, goal) := (← readJob, ← getMainGoal)
  let request := job.requests[hole]!
  if ← isProp (← goal.getType) then
    emit hole position (toString (← ppGoal goal))
    let isProved ← request.candidates.anyM fun text => do
      emit hole "trying" text
      let mut result ← attempt job.seconds (close goal text)
      if let .ok found := result then
        if found != text then result ← attempt job.seconds (close goal found)
      match result with
      | .ok found => emit hole "proved" found
      | .error why => emit hole "failed" why
      return result.isOk
    if !isProved && request.refute then
      emit hole "refuting"
      match ← attempt job.seconds (counterexample job.facts goal) with
      | .ok (some values) => emit hole "refuted" (", ".intercalate values)
      | _ => emit hole "unrefuted"
  admitGoal goal (synthetic := false)

elab "proofgraph_hole% " hole:num : tactic => search hole.getNat "tactic"

elab "proofgraph_term_hole " hole:num : tactic => search hole.getNat "term"

macro:max "proofgraph_hole% " hole:num : term => `(by proofgraph_term_hole $hole)

/-- Says of each draft whether it is, as syntax, just what its hole takes. -/
elab "proofgraph_drafts%" : command => Command.liftCoreM do
  for (request, hole) in (← readJob).requests.zipIdx do
    let some parser := [("claim", termParser), ("signature", Command.declSig),
      ("definition", Command.optDeclSig >> symbol ":=" >> termParser)].lookup request.shape
      | continue
    for text in request.candidates do
      emit hole "trying" text
      try discard (parse parser text); emit hole "proved" text
      catch error => emit hole "failed" (← error.toMessageData.toString)

end Proofgraph.Search
