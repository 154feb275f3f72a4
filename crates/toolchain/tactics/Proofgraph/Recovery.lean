module
public import Proofgraph.Marks
public meta import Lean.Elab.Tactic.Basic

/-!
# Recovery

Lean writes no output for a module with an error, which would leave nothing to audit. Here syntax
errors become syntax, and failures become warnings and `Proofgraph.failure` marks.
-/

public meta section
namespace Proofgraph
open Lean Elab Tactic Meta Parser
variable {α : Type}

/-- Stands for text that does not parse. Its parts are the parser's message and that text. -/
syntax (name := unparsed) "proofgraph_unparsed" str : tactic

/-- The text between two places. -/
def textOf (c : ParserContext) (start stop : String.Pos.Raw) : String :=
  (c.substring start stop).toString

/-- The text before `pos` on its line, without the spaces that end it. -/
def lineBefore (c : ParserContext) (pos : String.Pos.Raw) : String :=
  (textOf c (c.fileMap.lineStart (c.fileMap.toPosition pos).line) pos).trimAsciiEnd.copy

/-- Does a block that began in column `column` end at `pos`? -/
def endsBlock (c : ParserContext) (column : Nat) (pos : String.Pos.Raw) : Bool :=
  c.atEnd pos || (c.fileMap.toPosition pos).column ≤ column

/-- Runs `p`. If that fails, or stops short of the end of the block and of all the characters in
`stops`, the rest of the block becomes one `unparsed` node. -/
def orUnparsed (column : Nat) (stops : String) (p : ParserFn) : ParserFn := fun c s => Id.run do
  let (start, size, known) := (s.pos, s.stackSize, s.recoveredErrors)
  let s := p c s
  if !s.hasError && s.recoveredErrors.size == known.size &&
      (endsBlock c column s.pos || stops.contains (c.get s.pos)) then
    return s
  let message := "syntax error: " ++ (s.errorMsg.map toString).getD "unexpected token"
  let place := s.pos
  let mut s := { s.restore size start with recoveredErrors := known }
  let mut last := start
  -- Comments belong to the next block, so each one is skipped as white space.
  while !c.atEnd s.pos && (s.pos == start || !endsBlock c column s.pos) do
    last := c.next s.pos
    s := whitespace c (s.setPos last)
    if s.hasError then return s
  let text := .atom (.original (c.substring start start) start (c.substring last s.pos) last)
    (textOf c start last)
  let place := if place < last then place else start
  return s.pushSyntax (mkNode ``unparsed #[.atom (.synthetic place last) message, text])

/-- Gives `p` a tactic parser that recovers at the start of each tactic of a sequence. -/
def withTacticRecovery (stops : String) (p : ParserFn) : ParserFn := fun c =>
  let usual := categoryParserFnExtension.getState c.env
  let recovering : CategoryParserFn := fun category c s =>
    if category != `tactic then usual category c s else
    let before := lineBefore c s.pos
    let column := (c.fileMap.toPosition s.pos).column
    let ahead := c.substring s.pos c.endPos
    let begins := before.isEmpty ||
      ["by", "=>", "·", ";"].any (before.endsWith ·) && !before.endsWith "<;>"
    let ends := column == 0 || ["|", "where", "termination_by", "decreasing_by"].any
      fun word => (ahead.take word.length).toString == word
    if begins && !ends then orUnparsed column stops (usual category) c s else usual category c s
  adaptUncacheableContextFn
    (fun core => { core with env := categoryParserFnExtension.setState core.env recovering }) p c

/-- The proof of a form, whether or not it parses: `by` and tactics, or nothing and a term. -/
def body : Parser where
  info := Tactic.tacticSeq.info
  fn c s :=
    let column := (c.savedPos?.map (c.fileMap.toPosition · |>.column)).getD 0
    let t := symbolFn "by" c s
    if t.hasError then
      if endsBlock c column s.pos then t
      else orUnparsed column ");" termParser.fn c (s.pushSyntax mkNullNode)
    else if endsBlock c column t.pos then Tactic.tacticSeqIndentGt.fn c t
    else orUnparsed column ");" Tactic.tacticSeq.fn c t

@[combinator_formatter body] def body.formatter : PrettyPrinter.Formatter := pure ()
@[combinator_parenthesizer body] def body.parenthesizer : PrettyPrinter.Parenthesizer := pure ()

/-- Something that Lean rejected. -/
structure Failure where
  /-- Empty outside any fact or step. -/
  label : String
  message : String
  position : Position
  deriving Inhabited

/-- A term of type `goal` that tells the auditor of the failure. -/
def Failure.term (failure : Failure) (goal : Expr) : MetaM Expr := do
  return mkAppN (.const ``Proofgraph.failure [← getLevel goal])
    #[mkStrLit failure.label, mkStrLit failure.message, mkRawNatLit failure.position.line,
      mkRawNatLit (failure.position.column + 1), goal, ← mkSorry goal true]

/-- Keeps the failure in a theorem of its own, which no later tactic can drop. -/
def Failure.record (failure : Failure) : MetaM Unit := withOptions (warn.sorry.set · false) do
  let type := mkConst ``True
  addDecl <| .thmDecl
    { name := ← mkAuxDeclName `_failure, levelParams := [], type, value := ← failure.term type }

/-- Runs `x` with its own budget of heartbeats, and turns its first error into a recorded failure.
An exception undoes `x`; so does a logged error, if `undo` is set. -/
def attempt (label : String) (undo : Bool) (x : TacticM α) : TacticM (Except Failure α) := do
  let saved ← Tactic.saveState
  let earlier ← Core.getMessageLog
  let heartbeats ← IO.getNumHeartbeats
  let result ← tryCatchRuntimeEx (Except.ok <$> withCurrHeartbeats x) (pure ∘ .error)
  IO.setNumHeartbeats heartbeats
  if let .error exception := result then logException exception
  let logged := (← Core.getMessageLog).unreported.toList.drop earlier.unreported.size
  let error? := logged.find? (·.severity == .error)
  if let (.ok value, none) := (result, error?) then return .ok value
  let failure : Failure ← match error? with
    | some error => pure ⟨label, ← error.data.toString, error.pos⟩
    | none => pure ⟨label, "the tactic gave up", ← getRefPosition⟩
  if undo || !result.isOk then saved.restore
  -- An editor shows the error as it is. Only a build needs it to be a warning.
  let severity := if Elab.inServer.get (← getOptions) then .error else .warning
  Core.setMessageLog <| logged.foldl (init := earlier) fun log message =>
    log.add (if message.severity == .error then { message with severity } else message)
  failure.record
  return .error failure

/-- Runs `x` so that errors are thrown at once, those of the kernel included. -/
def strictly (x : TacticM α) : TacticM α :=
  withTheReader Core.Context (fun c => { c with options := Elab.async.set c.options false }) <|
    Term.withoutErrToSorry (withoutRecover x)

end Proofgraph
