import Auditor.Printer.Read
import Auditor.Printer.Text

/-!
# Spelling out what does not read back

If the text of a term does not stand for it, the same is first asked of each part, with its type
known. The innermost part that fails gets the mildest cure that works: a type ascription, named
arguments, `@`, or universes. Notes that the whole turns out not to need are then taken off again.
The search is only a means: whatever it finds is read back once more as a whole.
-/

namespace Auditor.Printer
open Lean Meta

structure Spell.Context where
  universes : List Name
  /-- The count of heartbeats at which the search gives up. -/
  deadline : Nat

/-- The state has what is known of the terms tried so far. -/
abbrev SpellM := ReaderT Spell.Context (StateRefT (Std.HashMap String Bool) MetaM)

def readsBack (noted : Expr) : SpellM Bool := do
  if (← IO.getNumHeartbeats) > (← read).deadline then
    throwError "no text that Lean reads back as this term was found in time"
  let term := withoutNotes noted
  let text ← bounded <| tryCatchRuntimeEx (some <$> textOf noted) fun _ => return none
  let some (_, text) := text | return false
  if (← get)[s!"{term.hash}{text}"]? == some false then return false
  let result ← readsAs (← read).universes text term
  modify (·.insert s!"{term.hash}{text}" result)
  return result

/-- The first of some terms that reads back. Each is made only if it is needed. -/
def firstReadable (candidates : List (SpellM Expr)) : SpellM (Option Expr) :=
  candidates.findSomeM? fun candidate => do
    let candidate ← candidate
    return if ← readsBack candidate then some candidate else none

mutual

/-- `e` with the notes that it needs, or with the most that can be given. -/
partial def spell (e : Expr) : SpellM Expr := withIncRecDepth do
  if (← isProofTerm e) || (← readsBack e) then return e
  let under (x body : Expr) := return (← spell (body.instantiate1 x)).abstract #[x]
  let fresh (name : Name) : SpellM Name := return (← getLCtx).getUnusedName name
  match e with
  | .lam name type body info => withLocalDecl (← fresh name) info type fun x =>
    return .lam name (← spell type) (← under x body) info
  | .forallE name type body info => withLocalDecl (← fresh name) info type fun x =>
    return .forallE name (← spell type) (← under x body) info
  | .letE name type value body _ => withLetDecl (← fresh name) type value fun x =>
    return .letE name (← spell type) (← spell value) (← under x body) false
  | .proj name index part =>
    let part' ← spell part
    let found ← firstReadable [pure (.proj name index part')]
    found.getDM (.proj name index <$> ascribe part part')
  | .mdata note (.app (.app f type) e) =>
    return .mdata note (mkApp2 f (← spell type) (← spell e))
  | .app .. | .const .. | .fvar _ => spellApplication e
  | _ => return e

/-- `noted`, which is `e` with notes, with its type. -/
partial def ascribe (e noted : Expr) : SpellM Expr := do
  ascribed noted (← spell (← erase (← instantiateMVars (← inferType e)).headBeta true))

partial def spellApplication (e : Expr) : SpellM Expr := do
  let (f, given) := (e.getAppFn, e.getAppArgs)
  let kinds ← PrettyPrinter.Delaborator.getParamKinds f given
  let positions ← (Array.range given.size).filterM fun index => not <$> isProofTerm given[index]!
  let (visible, hidden) := positions.partition fun index => kinds[index]?.all (·.bInfo.isExplicit)
  let update (arguments : Array Expr) (indices : Array Nat) (change : Nat → Expr → SpellM Expr) :=
    indices.foldlM (init := arguments) fun all index => all.modifyM index (change index)
  let f ← if f.isConst || f.isFVar then pure f else spell f
  let arguments ← update given visible fun _ => spell
  let withTypes (indices : Array Nat) :=
    mkAppN f <$> update arguments indices fun index => ascribe given[index]!
  -- The type of a variable is known already, and that of a function is in its binders.
  let untyped := visible.filter fun index => !given[index]!.isFVar && !given[index]!.isLambda
  let mild := [pure (mkAppN f arguments)] ++ untyped.toList.map (withTypes #[·]) ++
    [withTypes untyped, pure (spelt {} (mkAppN f arguments))]
  if let some found ← firstReadable mild then return found

  let (instances, implicits) := hidden.partition (kinds[·]!.bInfo.isInstImplicit)
  let proofs := (Array.range (min given.size kinds.size)).filter fun index =>
    !positions.contains index && kinds[index]!.bInfo.isInstImplicit
  let all := hidden ++ proofs
  let inFull (arguments : Array Expr) : SpellM (Option Expr) := do
    let arguments ← update arguments implicits fun _ => spell
    if let some found ← fewest (mkAppN f arguments) implicits false then return found
    let whole := mkAppN f (← update arguments instances fun _ => spell)
    if let some found ← fewest whole all false then return found
    fewest whole all true
  if let some found ← inFull arguments then return found
  -- The type of an argument may be that of its parameter only once a definition is unfolded.
  let typed := (← withTypes untyped).getAppArgs
  if let some found ← inFull typed then return found
  -- So may that of an instance, where `simp` has rewritten the types beside it.
  let found ← inFull (← update arguments instances fun index => ascribe given[index]!)
  return found.getD (spelt ⟨all, true, true⟩ (mkAppN f typed))

/-- Shows as few of these implicit arguments as will do, if all of them together will. -/
partial def fewest (e : Expr) (shown : Array Nat) (hasUniverses : Bool) : SpellM (Option Expr) := do
  let mut spelling : Spelling := { shown, isPositional := true, hasUniverses }
  unless ← readsBack (spelt spelling e) do return none
  for index in shown.reverse do
    let less := { spelling with shown := spelling.shown.erase index }
    if ← readsBack (spelt less e) then spelling := less
  -- The project may rename the parameters of its constants with no review, so their names say nothing.
  if e.getAppFn.isConst && !(← getEnv).isImportedConst e.getAppFn.constName then return spelt spelling e
  let named := spelt { spelling with isPositional := false } e
  return if ← readsBack named then named else spelt spelling e

end

/-- Is it a division in a type with no inverses, or a subtraction in a type with no negatives? -/
def isRounded (e : Expr) : MetaM Bool := do
  let inverse ← match e.getAppFn.constName, e.getAppNumArgs with
    | ``HDiv.hDiv, 6 | ``Div.div, 4 => pure `Inv
    | ``HSub.hSub, 6 | ``Sub.sub, 4 => pure ``Neg
    | _, _ => return false
  let type ← whnfR (← inferType e)
  -- No instance that a statement assumes can change what these do.
  if type.isConstOf ``Nat || type.isConstOf ``Int && inverse == `Inv then return true
  tryCatchRuntimeEx (return (← synthInstance? (← mkAppM inverse #[type])).isNone) fun _ => return true

/-- Gives each outermost rounded operation its type. -/
def withRoundedTypes (e : Expr) : MetaM Expr := Meta.transform e (pre := fun e => do
  if e.isMData || isErasedProof e then return .done e
  unless ← isRounded e do return .continue
  return .done (← ascribed e (← instantiateMVars (← inferType e)) (isRequired := true)))

/-- Lean takes an exponent or a multiple for a natural number if it can, whatever the type of the
base. No reader would in `x ^ (1 / n)` or `x ^ (m - n)`, so what is rounded there has its type. -/
def withScalarTypes (e : Expr) : MetaM Expr := do
  let isScalarMissing ← IO.mkRef false
  let noted ← Meta.transform e (skipConstInApp := true) (post := fun e => do
    let some index := scalarPlaces.lookup e.getAppFn.constName | return .done e
    if e.getAppNumArgs ≤ index then isScalarMissing.set true; return .done e
    return .done (mkAppN e.getAppFn (← e.getAppArgs.modifyM index withRoundedTypes)))
  -- With a bare `HPow.hPow x`, any part of the term may turn out to be an exponent.
  if ← isScalarMissing.get then withRoundedTypes noted else return noted

/-- Takes off each note that the term reads back without. -/
def prune (noted : Expr) : SpellM Expr := do
  let notes ← IO.mkRef #[]
  noted.forEach fun e => do
    if let .mdata note _ := e then unless note.getBool `ascribed do notes.modify (·.push e)
  ((← notes.get).take 16).foldlM (init := noted) fun whole note => do
    let less := whole.replace fun e => if e == note then underNote? e else none
    return if less != whole && (← readsBack less) then less else whole

/-- The text that stands for an erased term, with its syntax. It throws if there is none. -/
def faithfulText (universes : List Name) (term : Expr) : MetaM (Term × String) := do
  -- This finds a term that is too long before anything walks through all of it.
  discard <| bounded (textOf term)
  let noted ← withScalarTypes term
  let plain ← bounded (textOf noted)
  if ← readsAs universes plain.2 term then return plain
  let deadline := (← IO.getNumHeartbeats) + 5 * mostHeartbeats
  let noted ← (spell noted >>= prune).run { universes, deadline } |>.run' {}
  let result ← bounded (textOf noted)
  unless ← readsAs universes result.2 term do
    throwError "Lean does not read any text of it back as the same term"
  return result

end Auditor.Printer
