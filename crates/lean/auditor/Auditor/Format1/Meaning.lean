import Auditor.Erase
import Auditor.World

/-!
# What a term means, in lock format 1

The text of that format's fingerprints. It has no proofs, no names of bound variables or universes,
and no names of the project's constants: those are numbered, and their own meanings stand in for
them. Stored locks depend on every character of it.
-/

namespace Auditor.Format1
open Lean Meta

structure Meaning where
  text : String := ""
  /-- The project's constants, as the text numbers them. -/
  constants : Array Name := #[]

structure Meaning.Context where
  isProject : Name → Bool
  universes : List Name
  /-- The variables in scope that are not proofs, outermost first. -/
  variables : Array Expr := #[]

structure Meaning.State extends Meaning where
  seen : Std.HashMap Expr Nat := {}
  lines : Std.HashMap String Nat := {}

abbrev MeaningM := ReaderT Meaning.Context (StateRefT Meaning.State MetaM)

def levelText (universes : List Name) : Level → String
  | .zero | .mvar _ => "0"
  | .succ a => s!"(s {levelText universes a})"
  | .max a b => s!"(m {levelText universes a} {levelText universes b})"
  | .imax a b => s!"(i {levelText universes a} {levelText universes b})"
  | .param name => s!"u{universes.idxOf name}"

def nameText : Name → String
  | .anonymous => ""
  | .str p s => s!"{nameText p}.{s.quote}"
  | .num p n => s!"{nameText p}.{n}"

/-- Adds a line to the text, unless it has it already, and gives its number. -/
def line (text : String) : MeaningM Nat := modifyGet fun s =>
  match s.lines[text]? with
  | some number => (number, s)
  | none =>
    let number := s.lines.size
    (number, { s with lines := s.lines.insert text number, text := s.text ++ text ++ "\n" })

def constantText (name : Name) : MeaningM String := do
  if !(← read).isProject name then return nameText name
  unless (← get).constants.contains name do
    modify fun s => { s with constants := s.constants.push name }
  let member := match (← getEnv).find? name with
    | some (.inductInfo _) | some (.ctorInfo _) | some (.recInfo _) =>
      nameText (privateToUserName name)
    | _ => ""
  return s!"#{(← get).constants.idxOf name}{member}"

partial def term (e : Expr) : MeaningM Nat := withIncRecDepth do
  if let some number := (← get).seen[e]? then return number
  let number ← if ← isProofTerm e then line "proof" else fresh
  modify fun s => { s with seen := s.seen.insert e number }
  return number
where
  bind (kind : String) (parts : String) (body x : Expr) : MeaningM Nat := do
    let depth := (← read).variables.size
    let body ← withReader (fun c => { c with variables := c.variables.push x }) <|
      term (body.instantiate1 x)
    line s!"{kind} {depth} {parts} {body}"
  fresh : MeaningM Nat := do
    let { universes, variables, .. } ← read
    if let some mark := mark? (← getEnv) e then
      return ← term (mark.rest.beta (#[mark.proof] ++ mark.arguments))
    match e with
    | .mdata _ e => term e
    | .fvar _ => line s!"var {variables.idxOf e}"
    | .sort u => line s!"sort {levelText universes u}"
    | .const name us => line s!"const {← constantText name} {us.map (levelText universes)}"
    | .lit (.natVal n) => line s!"nat {n}"
    | .lit (.strVal s) => line s!"string {s.quote}"
    | .proj name index e => line s!"field {← constantText name} {index} {← term e}"
    | .app .. => line s!"app {← term e.getAppFn} {← e.getAppArgs.mapM term}"
    | .lam name type body info =>
      withLocalDecl name info type (bind "fun" s!"{← term type}" body)
    | .forallE name type body info =>
      withLocalDecl name info type (bind "all" s!"{← term type}" body)
    | .letE name type value body _ =>
      if ← isProofTerm value then withLetDecl name type value (term <| body.instantiate1 ·)
      else withLetDecl name type value (bind "let" s!"{← term type} {← term value}" body)
    | .bvar _ | .mvar _ => throwError "a loose variable"

/-- The meaning of some terms, under a heading. -/
def meaningOf (context : Meaning.Context) (heading : String) (terms : Array Expr) :
    MetaM Meaning := do
  let write : MeaningM Nat := do line s!"{heading} {← terms.mapM term}"
  return (← (write.run context).run {}).2.toMeaning

/-- The meaning of a declaration, or of an inductive block. -/
def blockMeaning (isProject : Name → Bool) (all : Array ConstantInfo) : MetaM Meaning := do
  let members := (all.filter (!· matches .recInfo _)).qsort (·.name.cmp ·.name |>.isLT)
  let heading := match all[0]! with
    | .defnInfo _ => "def"
    | .thmInfo _ => "theorem"
    -- Nothing but its name tells one such constant from another of the same shape.
    | _ => toString <| members.map fun info =>
      (nameText (privateToUserName info.name), (relatives info).map (nameText ∘ privateToUserName),
        if let .inductInfo v := info then v.numParams else 0)
  meaningOf { isProject, universes := all[0]!.levelParams } heading
    (members.flatMap (termsOf false))

end Auditor.Format1
