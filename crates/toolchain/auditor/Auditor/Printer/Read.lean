import Auditor.Erase

/-!
# Reading a text back

A text stands for a term if Lean's parser and elaborator make that term of it. The two may differ
in their proofs and decision procedures, in the names and kinds of their binders, and in implicit
arguments that are definitionally equal once instances and abbreviations are unfolded.

A reader cannot tell that Lean has taken `2` for a natural number only for want of a better idea.
So a numeral whose type nothing determines is read with the type `Guessed`, and counts as misread.
-/

namespace Auditor.Printer
open Lean Meta

def mostHeartbeats := 200000 * 1000

/-- Runs one bounded piece of work: printing a term, reading a text or compiling a definition. -/
def bounded {m : Type → Type} {α : Type} [Monad m] [MonadControlT CoreM m] (x : m α) : m α :=
  controlAt CoreM fun run =>
    withReader ({ · with maxHeartbeats := mostHeartbeats }) (withCurrHeartbeats (run x))

def guessed : Name := `_printer.Guessed

/-- Adds what reading needs beyond the pinned modules. -/
def prepareReading : MetaM Unit := do
  let define (name : Name) (type value : Expr) := do
    addDecl <| .defnDecl { name, levelParams := [], type, value, hints := .abbrev, safety := .safe }
    setReducibleAttribute name
  define guessed (.sort 1) (mkConst ``Nat)
  let ofNat := mkApp2 (.const ``OfNat [0]) (mkConst guessed) (.bvar 0)
  define `_printer.ofNat (.forallE `n (mkConst ``Nat) ofNat .default) (mkConst ``instOfNatNat)
  let type := mkApp (.const ``OfScientific [0]) (mkConst guessed)
  addDecl <| .axiomDecl { name := `_printer.ofScientific, levelParams := [], type, isUnsafe := false }
  -- After the default instances of the operators, and before those of the numerals.
  [`_printer.ofNat, `_printer.ofScientific].forM (addDefaultInstance · 600)
  addInstance ``Classical.propDecidable .global (prio := 10)

/-- Elaborates a text as a term of the type of `like`, and passes on the result. What could not be
read is a synthetic `sorry` or a metavariable. -/
def withReading {α : Type} (universes : List Name) (text : String) (like : Expr)
    (k : Expr → MetaM α) : MetaM (Option α) := withoutModifyingState do
  let .ok stx := Parser.runParserCategory (← getEnv) `term text | return none
  let stx := stx.rewriteBottomUp fun stx =>
    if stx.isOfKind ``Parser.Term.omission then mkCIdentFrom stx ``lcProof else stx
  let type ← inferType like
  let elaborate : Elab.TermElabM Expr := do
    let e ← if type.isSort && !type.isProp then Elab.Term.elabType stx
      else Elab.Term.elabTermEnsuringType stx type
    Elab.Term.synthesizeSyntheticMVarsNoPostponing (ignoreStuckTC := true)
    instantiateMVars e
  let attempt : MetaM α := withTheReader Core.Context ({ · with fileMap := .ofString text }) do
    let e ← elaborate.run' { declName? := `_printer.text } { levelNames := universes }
    for hole in ← getMVars e do
      let statement ← hole.getType
      if ← hole.withContext (isProp statement) then hole.assign (erasedProof statement)
    withNewMCtxDepth <| k (← instantiateMVars e)
  tryCatchRuntimeEx (some <$> bounded attempt) fun _ => return none

def isDecision (e : Expr) : MetaM Bool := do
  withReducible <| forallTelescopeReducing (← inferType e) fun _ type =>
    return (← whnf type).isAppOf ``Decidable

/-- Which argument of each operator is an exponent or a multiple. -/
def scalarPlaces : List (Name × Nat) :=
  [(``HPow.hPow, 5), (``Pow.pow, 4), (`HSMul.hSMul, 4), (`SMul.smul, 3)]

def hasGuess (e : Expr) : Bool := (e.find? (·.isConstOf guessed)).isSome

/-- Is it a numeral, or a choice between numerals? That means the same in any type of numbers. -/
partial def isWhole (e : Expr) : Bool :=
  e.isAppOfArity ``OfNat.ofNat 3 ||
    e.isAppOfArity ``ite 5 && !hasGuess (e.getArg! 1) && isWhole (e.getArg! 3) && isWhole e.appArg!

/-- Is argument `index` of `e` a plain exponent, multiple or index: a natural number by custom? -/
def isCustomary (e : Expr) (index : Nat) : Bool :=
  let places := scalarPlaces ++ [(``getElem, 6), (``getElem?, 6), (``getElem!, 7)]
  places.contains (e.getAppFn.constName, index) && isWhole (e.getArg! index)

/-- Each `match` that is read makes a new definition, which has to do what the checked one does. -/
def haveSameValue (f g : Expr) : MetaM Bool := do
  let (some a, some b) := (← delta? f, ← delta? g) | return false
  withTransparency .all (isDefEq a b)

/-- Is `read` the term `checked`? With `isLenient`, it only asks whether the part of it that could
be read at all is, and leaves instances aside. -/
partial def isSame (checked read : Expr) (isLenient := false) : MetaM Bool := withIncRecDepth do
  let (checked, read) := (checked.cleanupAnnotations, read.cleanupAnnotations)
  let same := (isSame · · isLenient)
  let isEqual (a b : Expr) : MetaM Bool := pure (isLenient && (b.hasMVar || b.hasSyntheticSorry)) <||>
    withReducibleAndInstances (isDefEq a b)
  if checked == read || (← isProofTerm checked) then return true
  if read.getAppFn.isMVar || read.isSyntheticSorry then return isLenient
  if checked.isSorry && read.isSorry then return ← isEqual (← inferType checked) (← inferType read)
  match checked, read with
  | .lam name a body info, .lam _ b other _ | .forallE name a body info, .forallE _ b other _ =>
    same a b <&&> withLocalDecl name info a fun x => same (body.instantiate1 x) (other.instantiate1 x)
  | .letE name a value body _, .letE _ b other rest _ =>
    same a b <&&> same value other <&&>
      withLetDecl name a value fun x => same (body.instantiate1 x) (rest.instantiate1 x)
  | .proj _ index a, .proj _ other b => pure (index == other) <&&> same a b
  | .proj _ index a, _ =>
    let some field ← getProjectionFnInfo? read.getAppFn.constName | return false
    pure (field.i == index && read.getAppNumArgs == field.numParams + 1) <&&> same a read.appArg!
  | _, _ =>
    let (f, g) := (checked.getAppFn, read.getAppFn)
    let isMatch := isMatcherCore (← getEnv) g.constName
    if (read.isAppOf ``OfNat.ofNat || read.isAppOf ``OfScientific.ofScientific) &&
        (read.getArgD 0 read).isConstOf guessed then
      return false
    if !checked.isApp || checked.getAppNumArgs != read.getAppNumArgs ||
        f.constName != g.constName && !isMatch then
      return ← pure (!hasGuess read) <&&> isEqual checked read
    unless ← (if isMatch && f != g then haveSameValue f g else same f g) do return false
    let parameters := (← getFunInfoNArgs f checked.getAppNumArgs).paramInfo
    for a in checked.getAppArgs, (b, index) in read.getAppArgs.zipIdx do
      let kind := (parameters[index]?.map (·.binderInfo)).getD .default
      let fits ← if kind.isExplicit && !isCustomary read index then same a b
        else if kind.isInstImplicit && (isLenient || (← isDecision a)) then pure true
        else pure (a == b) <||> isProofTerm a <||> isEqual a b <||> same a b
      unless fits do return false
    return true

/-- Does the text stand for the erased term? -/
def readsAs (universes : List Name) (text : String) (term : Expr) : MetaM Bool :=
  return (← withReading universes text term (isSame term ·)) == some true

end Auditor.Printer
