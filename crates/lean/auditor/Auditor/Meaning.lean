import Auditor.Erase

/-!
# What a term means

The text that fingerprints are made of. Stored locks depend on every character of it.

It lists the distinct subterms of the erased term, one to a line, children first and from left to
right. A line refers to earlier lines by their numbers, from 0. Bound variables are de Bruijn
indices, and universe parameters are positions. The project's constants and the free variables are
numbered as they first occur, and the caller says what each stands for.
-/

namespace Auditor
open Lean Meta

structure Meaning where
  text : String := ""
  /-- The project's constants, as the text numbers them. -/
  constants : Array Name := #[]
  /-- The other constants, as they first occur. -/
  pinned : Array Name := #[]
  /-- The free variables, as the text numbers them. -/
  locals : Array FVarId := #[]
  /-- The names and kinds of the binders, which change how it is printed and not what it means. -/
  spelling : String := ""

structure Meaning.Context where
  isProject : Name → Bool
  universes : List Name

structure Meaning.State extends Meaning where
  seen : Std.HashMap Expr Nat := {}
  lines : Std.HashMap String Nat := {}

abbrev MeaningM := ReaderT Meaning.Context (StateM Meaning.State)

/-- The number of bytes comes first, so that nothing needs escaping. -/
def stringText (s : String) : String := s!"{s.utf8ByteSize}:{s}"

def nameText : Name → String
  | .anonymous => ""
  | .str p s => s!"{nameText p}.{stringText s}"
  | .num p n => s!"{nameText p}.{n}"

def levelText (universes : List Name) : Level → String
  | .zero | .mvar _ => "0"
  | .succ a => s!"(s {levelText universes a})"
  | .max a b => s!"(m {levelText universes a} {levelText universes b})"
  | .imax a b => s!"(i {levelText universes a} {levelText universes b})"
  | .param name => s!"u{universes.idxOf name}"

/-- Adds a line to the text, unless it has it already, and gives its number. -/
def line (words : List String) : MeaningM Nat := modifyGet fun s =>
  let text := " ".intercalate words
  match s.lines[text]? with
  | some number => (number, s)
  | none =>
    let number := s.lines.size
    (number, { s with lines := s.lines.insert text number, text := s.text ++ text ++ "\n" })

def pushNew {α : Type} [BEq α] (all : Array α) (a : α) : Array α :=
  if all.contains a then all else all.push a

/-- A member of one of the project's inductive blocks has its name after its number. -/
def constantText (env : Environment) (name : Name) : MeaningM String := do
  if !(← read).isProject name then
    modify fun s => { s with pinned := pushNew s.pinned name }
    return nameText name
  modify fun s => { s with constants := pushNew s.constants name }
  let isMember := env.find? name matches some (.inductInfo _) | some (.ctorInfo _) | some (.recInfo _)
  let member := if isMember then nameText (privateToUserName name) else ""
  return s!"#{(← get).constants.idxOf name}{member}"

partial def termLine (env : Environment) (e : Expr) : MeaningM String := do
  if let some number := (← get).seen[e]? then return toString number
  let level := levelText (← read).universes
  let term := termLine env
  let note (name : Name) (kind : UInt64) : MeaningM Unit :=
    modify fun s => { s with spelling := s!"{s.spelling}{name.eraseMacroScopes} {kind} " }
  let number ← if isErasedProof e then line ["proof"] else match e with
    | .bvar index => line ["var", toString index]
    | .fvar id =>
      modify fun s => { s with locals := pushNew s.locals id }
      line ["local", toString ((← get).locals.idxOf id)]
    | .sort u => line ["sort", level u]
    | .const name us => line ("const" :: (← constantText env name) :: us.map level)
    | .lit (.natVal n) => line ["nat", toString n]
    | .lit (.strVal s) => line ["string", stringText s]
    | .proj name index e => line ["field", ← constantText env name, toString index, ← term e]
    | .app f a => line ["app", ← term f, ← term a]
    | .lam name type body info =>
      note name info.toUInt64; line ["fun", ← term type, ← term body]
    | .forallE name type body info =>
      note name info.toUInt64; line ["all", ← term type, ← term body]
    | .letE name type value body _ =>
      note name 0; line ["let", ← term type, ← term value, ← term body]
    | .mdata .. | .mvar _ => line ["unknown"]
  modify fun s => { s with seen := s.seen.insert e number }
  return toString number

/-- The meaning of some terms. Its last line is `heading` and their numbers. -/
def meaningOf (context : Meaning.Context) (heading : List String) (terms : Array Expr) :
    MetaM Meaning := do
  let (env, erased) := (← getEnv, ← terms.mapM (erase ·))
  let write : MeaningM Nat := do line (heading ++ (← erased.toList.mapM (termLine env)))
  return ((write.run context).run { spelling := toString context.universes }).2.toMeaning

/-- The names of a structure's fields. A reader takes each for the projection of that name. -/
def fieldsText (type : InductiveVal) : MetaM (List String) := do
  let ([name], 0) := (type.ctors, type.numIndices) | return []
  let fields := (← getConstInfo name).type.getForallBinderNames.drop type.numParams
  return "fields" :: fields.map fun field => if field.hasMacroScopes then "_" else nameText field

/-- The meaning of a definition, or of the types and constructors of an inductive block, which
are taken in the order in which they were declared. -/
def blockMeaning (isProject : Name → Bool) (first : ConstantInfo) : MetaM Meaning := do
  let context : Meaning.Context := { isProject, universes := first.levelParams }
  let universes := toString first.levelParams.length
  let .inductInfo block := first |
    let kind := match first with
      | .defnInfo _ => "def"
      | .thmInfo _ => "theorem"
      | .opaqueInfo _ => "opaque"
      | _ => "axiom"
    -- The equation of a mutual definition names its partners, and its term does not.
    let partners := if first.isDefinition && first.all.length > 1 then first.all else []
    meaningOf context (kind :: universes :: partners.map (nameText ∘ privateToUserName))
      (definingTerms first)
  let members ← block.all.flatMapM fun type => return type :: (← getConstInfoInduct type).ctors
  let names := members.map (nameText ∘ privateToUserName)
  let fields ← block.all.flatMapM fun type => do fieldsText (← getConstInfoInduct type)
  meaningOf context ("inductive" :: universes :: toString block.numParams :: names ++ fields)
    (← members.toArray.mapM fun name => return (← getConstInfo name).type)

end Auditor
