module
public import Proofgraph.Forms

/-!
# Items

The `@[item]` attribute and `witness_for`. In their proofs, a failure between steps is recorded
like that of a step, and the proof goes on.
-/

public meta section
namespace Proofgraph
open Lean Elab Tactic Meta

/-- `@[item "id"]` ties a declaration to the item with that id. -/
syntax (name := item) &"item " str : attr

initialize registerBuiltinAttribute {
  name := `item
  descr := "ties a declaration to an item of a proofgraph library"
  add := fun declaration stx _ => MetaM.run' do
    let id := stx[1].isStrLit?.get!
    let { levelParams, type, .. } ← getConstVal declaration
    let name := mkPrivateName (← getEnv) (.str (`_item ++ privateToUserName declaration) id)
    let value := mkApp3 (.const ``tag [← getLevel type]) (mkStrLit id) type
      (.const declaration (levelParams.map .param))
    withoutExporting <| addDecl <| .thmDecl { name, levelParams, type := mkConst ``True, value }
}

/-- A sequence of tactics, each of which may fail alone. Its parts are an atom that says whether it
has to close its goals, and the tactics. -/
syntax (name := guarded) "proofgraph_guarded" tactic* : tactic

def hasForm (stx : Syntax) : Bool :=
  (stx.find? (formLabel? · |>.isSome)).isSome

@[tactic guarded] def evalGuarded : Tactic := fun stx => do
  let tactics := stx[1].getArgs
  -- Inside `first` or `try`, a failure is part of the plan.
  if !(← read).recover then return ← tactics.forM evalTactic
  let locals ← getLocals
  let mut failure? : Option Failure := none
  for tactic in tactics do
    if (formLabel? tactic).isSome then
      evalTactic tactic
      continue
    let (goals, saved, isPlain) := (← getUnsolvedGoals, ← Tactic.saveState, !hasForm tactic)
    let run := if isPlain then strictly (evalTactic tactic) else evalTactic tactic
    match ← withRef tactic (attempt "" isPlain run) with
    | .ok () =>
      if let (before :: others, after :: rest) := (goals, ← getUnsolvedGoals) then
        if isPlain && before != after && others == rest then registerDerived before after
    | .error failure =>
      -- After a claim that could not be read, the fault is most likely that claim's.
      let cause := (← getLocals).findSome? (·.unreadable)
      if isPlain && cause.isSome then saved.restore
      failure? := failure? <|> cause <|> some failure
  if stx[0].getAtomVal == "closing" then
    let goals ← getUnsolvedGoals
    if failure?.isNone && !goals.isEmpty then
      if let .error failure ← withRef (tactics.back?.getD stx) (attempt "" true done) then
        failure? := failure
    if let some failure := failure? then
      for goal in ← getUnsolvedGoals do
        goal.withContext do goal.assign (← failure.term (← goal.getType))
    setLocals locals

/-- Guards each sequence of tactics that is, or lies beside, one with a form in it. `all` guards
the outermost sequences even if they have none. -/
partial def guardSequences (all closing : Bool) (stx : Syntax) : Syntax :=
  if (formLabel? stx).isSome then stx else
  match stx with
  | .node info ``Parser.Tactic.tacticSeq1Indented #[tactics] =>
    let tactics := tactics.getSepArgs.map fun tactic =>
      if hasForm tactic then guardSequences true false tactic else tactic
    if !all && !hasForm stx then stx else
    .node info ``Parser.Tactic.tacticSeq1Indented #[mkNullNode #[
      mkNode ``guarded #[mkAtom (if closing then "closing" else "open"), mkNullNode tactics]]]
  | .node _ ``Parser.Termination.suffix _ => stx
  | .node info kind parts =>
    let closing := closing || [``Parser.Term.byTactic, ``Parser.Term.byTactic', ``cdot,
      ``Parser.Tactic.case, ``Parser.Tactic.«tacticNext_=>_», ``Parser.Tactic.inductionAlt,
      ``Parser.Term.matchAlt].contains kind
    .node info kind (parts.map (guardSequences all closing))
  | _ => stx

/-- Parses with `p`, recovering from syntax errors in tactics only if there are any. -/
def recovering (p : Parser.Parser) : Parser.Parser where
  info := p.info
  fn c s := Id.run do
    let line := textOf c (c.fileMap.lineStart (c.fileMap.toPosition s.pos).line) s.pos
    let column := line.length - line.trimAsciiStart.copy.length
    for run in [p.fn, withTacticRecovery ";)]}⟩,|" p.fn, withTacticRecovery ";" p.fn] do
      let t := run c s
      if !t.hasError && endsBlock c column t.pos then return t
    return p.fn c s

@[combinator_formatter recovering]
def recovering.formatter (p : PrettyPrinter.Formatter) := p

@[combinator_parenthesizer recovering]
def recovering.parenthesizer (p : PrettyPrinter.Parenthesizer) := p

/-- Succeeds, consuming nothing, before a declaration with the `item` attribute. -/
def beforeItem : Parser.Parser where
  fn c s :=
    let t := (Parser.Command.declModifiers false).fn c s
    if !t.hasError && (t.stxStack.back.find? (·.isOfKind ``item)).isSome then s
    else s.mkUnexpectedError ""

@[combinator_formatter beforeItem]
def beforeItem.formatter : PrettyPrinter.Formatter := pure ()

@[combinator_parenthesizer beforeItem]
def beforeItem.parenthesizer : PrettyPrinter.Parenthesizer := pure ()

open Parser Command in
/-- Any declaration. Mathlib's `lemma` is read as `theorem`, without reserving the word. -/
def declarationOrLemma : Parser where
  info := declaration.info
  fn :=
    let word : Parser := { fn := symbolFn "lemma" }
    let lemma_ := declModifiers false >> node ``«theorem» (word >> declId >> declSig >> declVal)
    orelseFn (atomicFn (node ``declaration lemma_).fn) declaration.fn

@[combinator_formatter declarationOrLemma]
def declarationOrLemma.formatter := Parser.Command.declaration.formatter

@[combinator_parenthesizer declarationOrLemma]
def declarationOrLemma.parenthesizer := Parser.Command.declaration.parenthesizer

def itemBody : Parser.Parser := beforeItem >> recovering declarationOrLemma

/-- A declaration with the `item` attribute. -/
syntax (name := itemDeclaration) (priority := high) itemBody : command

/-- Guards the proof of a theorem, making a tactic block of a bare term. -/
def guardProof (value : Syntax) : MacroM Syntax := do
  let isTerm := value.isOfKind ``Parser.Command.declValSimple &&
    !value[1].isOfKind ``Parser.Term.byTactic
  let value ← if isTerm then value.setArg 1 <$> withRef value[1] `(by exact $(⟨value[1]⟩):term)
    else pure value
  return guardSequences true false value

@[macro itemDeclaration] def expandItem : Macro := fun stx => do
  let declaration := stx[0][1]
  unless declaration.isOfKind ``Parser.Command.theorem do
    return stx[0].setArg 1 (guardSequences false false declaration)
  return stx[0].setArg 1 (declaration.setArg 3 (← guardProof declaration[3]))

/-- That the variables and hypotheses of a theorem can all be had together. -/
syntax (name := witnessGoal) "witness% " ident : term

@[term_elab witnessGoal] def elabWitnessGoal : Term.TermElab := fun stx _ => do
  let { levelParams, type, .. } ← getConstVal (← realizeGlobalConstNoOverloadWithInfo stx[1])
  let type := type.instantiateLevelParams levelParams (levelParams.map fun _ => .zero)
  forallTelescope type fun xs _ => xs.foldrM (init := mkConst ``True) fun x rest => do
    let type ← inferType x
    if (← isProp type) && !rest.containsFVar x.fvarId! then return mkAnd type rest
    return mkApp2 (.const ``Exists [← getLevel type]) type (← mkLambdaFVars #[x] rest)

def witnessBody : Parser.Parser := recovering Parser.Command.declValSimple

/-- `witness_for thm := by …` proves that the hypotheses of `thm` can all hold together, so that
it is not vacuous. It declares `thm.witness`. -/
syntax (name := witnessFor) (docComment)? withPosition("witness_for " ident witnessBody) : command

@[macro witnessFor] def expandWitness : Macro := fun stx => do
  let name := mkIdentFrom stx[2] (stx[2].getId ++ `witness)
  `($[$(stx[0].getOptional?.map (⟨·⟩)):docComment]? theorem $name : witness% $(⟨stx[2]⟩)
    $(⟨← guardProof stx[3]⟩):declVal)

end Proofgraph
