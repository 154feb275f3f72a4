import Auditor.Route
import Auditor.Printer.Shown

/-!
# The claims of facts and steps, and their contexts

What a `suppose` or a `pick` brings into scope is shown as local variables and assumptions. Names
only guide how a claim is laid out: whatever they are, the text says what the claim says.
-/

namespace Auditor.Printer
open Lean Meta

/-- If the two locals before `x` are `h : ∃ a, p a` and `c`, and `x` is the `p c` that a `pick`
puts in the place of `h`, gives `h`. Then `x` implies `h`. Under a `suppose`, each of the three has
that scope's binders in front. -/
def chosenFrom? (x : LocalDecl) : MetaM (Option LocalDecl) := do
  let context ← getLCtx
  let (some h, some c) := (context.getAt? (x.index - 2), context.getAt? (x.index - 1)) | return none
  let stem := "_".intercalate (x.userName.toString.splitOn "_").dropLast
  if x.index < 2 || stem.isEmpty || !stem.isPrefixOf h.userName.toString then return none
  forallTelescope h.type fun scope claim => withReducible do
    let claim := claim.consumeMData
    unless claim.isAppOfArity ``Exists 2 do return none
    unless ← isDefEq c.type (← mkForallFVars scope claim.appFn!.appArg!) do return none
    let property ← mkForallFVars scope (claim.appArg!.beta #[mkAppN c.toExpr scope])
    return if ← isDefEq x.type property then some h else none

/-- What a `pick` assumes goes by the name of its label. -/
partial def shownName (x : LocalDecl) : MetaM Name := do
  let some h ← chosenFrom? x | return x.userName
  shownName h

/-- `x : T`, or `x : T := v`. -/
def localText (x : Expr) : ShowM String := do
  let decl ← x.fvarId!.getDecl
  let name ← shownName decl
  -- The local itself is not in scope yet, as an instance least of all.
  withErasedFVars #[x.fvarId!] do
    let text := joined s!"{← identText name} :" (← termText decl.type)
    let some value := localValue? decl | return text
    return joined s!"{text} :=" (← termText value)

/-- The text of a local. `scope` has those before it, each with its number. -/
def scopedLocalText (scope : Array (Nat × Expr)) (x : Expr) : ShowM String := do
  if let some h ← chosenFrom? (← x.fvarId!.getDecl) then
    modify ({ · with supersedes := (scope.find? (·.2 == h.toExpr)).map (·.1) })
  localText x

/-- Moves the first `count` binders of a claim to its context, and passes on the rest. -/
def withOpened {α : Type} (claim : Expr) (count : Nat) (k : Expr → ShowM α) : ShowM α :=
  match count, claim.consumeMData with
  | count + 1, .forallE name domain body info => do
    -- No text names a hypothesis of the context, so one may shadow its own label.
    let context ← getLCtx
    let isLabel ← (context.findFromUserName? name).elim (pure false) (isProp ·.type) <&&> isProp domain
    let name := if isLabel then name else context.getUnusedName name
    withLocalDecl name info domain fun x => do
      let text ← localText x
      modify fun s => { s with opens := s.opens.push text }
      withOpened (body.instantiate1 x) count k
  | _, _ => k claim

def binderNames : Expr → List Name
  | .forallE name _ body _ => name :: binderNames body
  | .mdata _ e => binderNames e
  | _ => []

/-- The claim of a `suppose` ends in a constant that says nothing. -/
partial def endsSupposed : Expr → Bool
  | .forallE _ _ body _ | .mdata _ body => endsSupposed body
  | e => e.isConstOf `Proofgraph.Supposed

/-- How many leading binders of a claim are the scopes that it stands under. Each scope ends in a
hypothesis with the name of its `suppose`, whose label is in the local context. -/
def scopeSize (claim : Expr) : MetaM Nat := do
  let context ← getLCtx
  let closesScope (name : Name) := context.any fun decl =>
    decl.userName == name && endsSupposed decl.type
  return ((binderNames claim).reverse.dropWhile (!closesScope ·)).length

/-- How many elements the rest of a proof begins by choosing. -/
partial def choices (rest : Expr) : Nat :=
  match rest.consumeMData with
  | .lam _ _ body _ => choices body
  | e => if e.isAppOfArity `Proofgraph.choose 5 then choices e.appArg! + 1 else 0

/-- The first `count` binders of `∃ a b …, p`, and the text of the rest. -/
def chosenTexts (claim : Expr) (count : Nat) : ShowM (List String × String) :=
  match count, claim.consumeMData with
  | count + 1, .app (.app (.const ``Exists _) _) (.lam name domain body _) => do
    withLocalDeclD ((← getLCtx).getUnusedName name) domain fun x => do
      let binder ← localText x
      let (binders, text) ← chosenTexts (body.instantiate1 x) count
      return (s!"({binder})" :: binders, text)
  | _, _ => return ([], ← termText claim)

def claimText (mark : Mark) : ShowM String := do
  if endsSupposed mark.claim && mark.form == "suppose" then
    -- What it supposes is its last assumption, and the binders before that are its scope.
    return ← withOpened mark.claim ((binderNames mark.claim).length - 1) fun rest =>
      termText (if let .forallE _ assumed _ _ := rest.consumeMData then assumed else rest)
  if endsSupposed mark.claim then
    noteHid "it did not show that the claim ends in `Proofgraph.Supposed`"
  -- Lock format 1 showed the claim in one piece.
  noteOld mark.claim
  let count ← scopeSize mark.claim
  withReader ({ · with notesOld := false }) <| withOpened mark.claim count fun rest => do
    let (chosen, text) ← chosenTexts rest (if mark.form == "pick" then choices mark.rest else 0)
    let bind (sign : String) (binders : List String) (text : String) :=
      if binders.isEmpty then text else joined s!"{binders.foldl joined sign}," text
    let scope := (← get).opens.toList.map (s!"({·})")
    modify ({ · with closed := some (bind "∀" scope (bind "∃" chosen text)) })
    return if chosen.isEmpty then text else joined s!"{chosen.foldl joined "pick:"} such that" text

end Auditor.Printer
