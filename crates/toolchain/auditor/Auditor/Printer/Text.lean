import Auditor.Printer.Names
import Auditor.Printer.Versions

/-!
# From a term to its text

Lean's own printer does the work. Where more has to be spelt out, the term carries a note, as
metadata, and delaborators of ours follow the notes.
-/

namespace Auditor.Printer
open Lean Meta PrettyPrinter Delaborator SubExpr

/-- The most subterms that a text may have. Nobody would read a longer one. -/
def mostSteps := 5000

def width := 96

def printOptions : Options := ({} : Options)
  |>.set `pp.funBinderTypes true |>.set `pp.letVarTypes true |>.set `pp.safeShadowing false
  |>.set `pp.proofs false |>.set `pp.deepTerms true |>.set `pp.maxSteps mostSteps
  |>.set `pp.structureInstances.defaults true |>.set `Elab.async false
  |>.set `bootstrap.genMatcherCode false |>.set `maxRecDepth (4096 : Nat)

/-- How an application is written with no notation. -/
structure Spelling where
  /-- The implicit arguments that are shown, by position. -/
  shown : Array Nat := #[]
  /-- They are written in place, after `@`, and not by name. -/
  isPositional : Bool := false
  hasUniverses : Bool := false
  deriving ToJson, FromJson, Inhabited

def spelt (spelling : Spelling) (e : Expr) : Expr :=
  .mdata (KVMap.empty.insert `spelt (toJson spelling).compress) e

/-- `(e : type)`. The note holds `id`, so that it has a place for the type. -/
def ascribed (e type : Expr) (isRequired := false) : MetaM Expr :=
  return .mdata (KVMap.empty.insert `ascribed isRequired)
    (mkApp2 (.const ``id [← getLevel type]) type e)

/-- The term under a note, if `e` is one. -/
def underNote? : Expr → Option Expr
  | .mdata note e => if note.contains `ascribed then e.appArg! else e
  | _ => none

partial def withoutNotes (e : Expr) : Expr := e.replace fun e => (underNote? e).map withoutNotes

def delabAscribed : Delab := withMDataExpr do
  `(($(← withAppArg delab) : $(← withNaryArg 0 delab)))

def delabSpelt : Delab := do
  let .mdata note _ ← getExpr | failure
  let spelling : Spelling ← ofExcept (Json.parse (note.getString `spelt) >>= fromJson?)
  withMDataExpr do
    let e ← getExpr
    let head ← withNaryFn do
      if e.getAppFn.isConst then withOptionAtCurrPos `pp.universes spelling.hasUniverses delabConst
      else if e.getAppFn.isFVar then delabFVar else delab
    let mut arguments : Array Term := #[]
    for kind in ← getParamKinds e.getAppFn e.getAppArgs, index in List.range e.getAppNumArgs do
      let argument := withNaryArg index delab
      if kind.bInfo.isExplicit then arguments := arguments.push (← argument)
      else if spelling.isPositional then
        let shown ← if spelling.shown.contains index then argument else `(_)
        arguments := arguments.push shown
      else if spelling.shown.contains index then
        let named ← `(Parser.Term.namedArgument| ($(mkIdent kind.name) := $(← argument)))
        arguments := arguments.push ⟨named⟩
    let head ← if spelling.isPositional then `(@$head) else pure head
    return Syntax.mkApp head arguments

/-- Lean would print the pattern `n.succ`, which it cannot read. -/
partial def delabSuccessor (count : Nat) : Delab := do
  guard ((← read).inPattern && (← getExpr).isAppOfArity ``Nat.succ 1)
  withAppArg (delabSuccessor (count + 1) <|> do `($(← delab) + $(quote count)))

def preparePrinting : CoreM Unit :=
  let delaborators :=
    [(`mdata.spelt, delabSpelt), (`mdata.ascribed, delabAscribed), (`app.Nat.succ, delabSuccessor 1)]
  delaborators.forM fun (key, value) => modifyEnv (addDelaborator · key value)

/-- Leaves out the name of each instance that nothing refers to. -/
def withoutInstanceNames (whole : Syntax) : Syntax :=
  let counts := Id.run do
    let mut counts : NameMap Nat := {}
    for stx in whole.topDown do
      if stx.isIdent then
        let name := stx.getId.getRoot
        counts := counts.insert name ((counts.find? name).getD 0 + 1)
    return counts
  whole.rewriteBottomUp fun stx =>
    if stx.isOfKind ``Parser.Term.instBinder && counts.find? stx[1][0].getId == some 1 then
      stx.setArg 1 mkNullNode
    else stx

/-- Writes `∃ (a : A) (b : B), p` for `∃ (a : A), ∃ (b : B), p`, and `_` for a pattern that the
others force. -/
def shortened (whole : Syntax) : CoreM Syntax := whole.rewriteBottomUpM fun
  | `(.($_)) => `(_)
  | `(∃ $a:bracketedExplicitBinders, ∃ $rest:bracketedExplicitBinders*, $body) =>
    `(∃ $a:bracketedExplicitBinders $rest:bracketedExplicitBinders*, $body)
  | stx => return stx

/-- A statement whose hypotheses, and the parts of whose conclusion, each get a line of their own
if they do not fit on one. Lean's layout would indent each further than the one before. -/
partial def layout (stx : Term) : CoreM Format := do
  let format (stx : Term) := Format.group <$> formatTerm stx
  match stx with
  | `($a → $b) => return (← format a) ++ " →" ++ .line ++ (← layout b)
  | `($a ∧ $b) => return (← format a) ++ " ∧" ++ .line ++ (← layout b)
  | `(∀ $binders:bracketedBinder*, $body) =>
    let binders ← binders.toList.mapM fun binder =>
      Format.group <$> PrettyPrinter.format Parser.Term.bracketedBinder.formatter binder.raw
    let front := Format.fill (.nest 2 ("∀ " ++ Format.joinSep binders .line ++ ","))
    return .group (.nest 2 (front ++ .line ++ .group (← layout body)))
  | _ => format stx

/-- The syntax of a term with notes, and its text. -/
def textOf (e : Expr) : MetaM (Term × String) := do
  let ((stx, steps), _) ← delabCore e {} do return (← Delaborator.delab, (← get).steps)
  if steps ≥ mostSteps then
    throwError "it is too long to read, with over {mostSteps} parts; give names to some of them"
  let stx ← shortened (withoutInstanceNames (← escapeLiterals stx))
  let stx ← parenthesizeTerm ((sanitizeSyntax stx).run' { options := ← getOptions })
  return (⟨stx⟩, (← layout ⟨stx⟩).group.pretty width)

end Auditor.Printer
