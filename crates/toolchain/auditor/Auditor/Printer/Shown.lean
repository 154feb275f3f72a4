import Auditor.Format1.Hidden
import Auditor.Printer.Recursion
import Auditor.Printer.Spell

/-!
# Statements and definitions as a reviewer is shown them

Each is put together from fixed words and from terms, and each term is read back in the context in
which it stands. `audit/shown.rs` reads the result.
-/

namespace Auditor.Printer
open Lean Meta

structure Shown where
  text : String := ""
  /-- The variables and assumptions of the `suppose`s that a claim opens or stands under. -/
  opens : Array String := #[]
  /-- The claim with those as its binders, which is how other steps see it. -/
  closed : Option String := none
  /-- The number of an earlier assumption that this one implies, and takes the place of. -/
  supersedes : Option Nat := none
  /-- The project's blocks in it, each by its module and name. -/
  uses : Array (String × String) := #[]
  /-- It is a definition that says nothing beyond the text of its type or of a `match`. -/
  is_implied : Bool := false
  /-- The recursive definitions of which it is the packed form. -/
  packs : Array String := #[]
  unshowable : Option String := none
  /-- What the text for lock format 1 hid. -/
  hid : Option String := none
  /-- That text, for a definition. -/
  said : Option String := none
  /-- That text, for each of its terms that names a constant of the project's, as a pattern. -/
  patterns : Array String := #[]
  /-- The constructor of each structure in it, with the names of its fields. -/
  fields : Array (String × List String) := #[]
  deriving ToJson

structure ShowContext where
  universes : List Name
  /-- The module that it is from. -/
  home : Option Nat
  /-- As it was written, it has a character that could be taken for another. -/
  isOdd : Bool
  /-- Each term that is printed was also one term of the text for lock format 1. -/
  notesOld : Bool := true

abbrev ShowM := ReaderT ShowContext (StateRefT Shown ScopeM)

def noteHid (why : Option String) : ShowM Unit := modify fun s => { s with hid := s.hid <|> why }

def noteUse (name : Name) : ShowM Unit := do
  let table := (← readThe Context).table
  let some entry := (← getThe State).added.find? name | return
  let some module := entry.module | return
  let block := match ← getConstInfo name with
    | .inductInfo { all, .. } | .recInfo { all, .. } => pure (all.headD name)
    | .ctorInfo { induct, .. } => (·.all.headD name) <$> getConstInfoInduct induct
    | _ => pure name
  let first := ((← getThe State).added.find? (← block)).getD entry
  let reference := (table.modules[module]!.name, toString first.info.name)
  modify fun s => if s.uses.contains reference then s else { s with uses := s.uses.push reference }

/-- Notes what the text for lock format 1 hid of a term. -/
def noteOld (term : Expr) : ShowM Unit := do
  unless (← readThe Context).comparesFormat1 do return
  let { universes, home, .. } ← read
  let erased ← erase term (keepsNames := true)
  let patterns := (← Format1.pattern? home erased).toArray
  modify fun s => { s with patterns := s.patterns ++ patterns }
  let contested ← contested erased
  let ask := withInstances term erased (Format1.hidden? home universes contested term erased)
  noteHid (← tryCatchRuntimeEx (bounded ask) fun _ => return "it cannot be made again")

/-- The text of a term. -/
def termText (term : Expr) : ShowM String := do
  let erased ← bounded (erase term (keepsNames := true))
  let erased ← withPinnedAliases erased
  let (stx, text) ← withInstances term erased (faithfulText (← read).universes erased)
  for name in constantsOf erased do
    let isNamed := (stx.raw.find? fun stx =>
      stx.isIdent && stx.getId.components.contains name.componentsRev.head!).isSome
    -- A `match` that was read back says all that its definition does.
    if (← isMatcher name) && !isNamed then
      (constantsOf (← erase (← getConstInfo name).type)).forM noteUse
    else noteUse name
  if (← read).notesOld then noteOld term
  return text

/-- `text` after `front`: on the same line if both fit there, and else indented below. -/
def joined (front text : String) : String :=
  let last := (front.splitOn "\n").getLastD ""
  if !text.contains '\n' && last.length + text.length < width then s!"{front} {text}"
  else s!"{front}\n  {text.replace "\n" "\n  "}"

def identText (name : Name) : MetaM String := toString <$> PrettyPrinter.ppTerm (mkIdent name)

def bracketed (info : BinderInfo) (binder : String) : String :=
  match info with
  | .default => s!"({binder})"
  | .instImplicit => s!"[{binder}]"
  | _ => s!"\{{binder}}"

/-- Opens up to `count` binders of a type, and passes on their texts, the locals and the rest. -/
partial def withParameters {α : Type} (type : Expr) (names : List Name) (count : Nat)
    (k : List String → Array Expr → Expr → ShowM α) (texts : List String := [])
    (xs : Array Expr := #[]) : ShowM α := do
  let type := type.consumeMData
  let (.forallE name domain body info, count + 1) := (type, count) | k texts.reverse xs type
  let text ← termText domain
  withLocalDecl ((← getLCtx).getUnusedName (names.headD name)) info domain fun x => do
    let text := bracketed info (joined s!"{← identText (← x.fvarId!.getUserName)} :" text)
    withParameters (body.instantiate1 x) names.tail count k (text :: texts) (xs.push x)

/-- The order of universes matters only if there are several. -/
def headText (keyword : String) (info : ConstantInfo) : String :=
  let universes := if info.levelParams.length < 2 then ""
    else s!".\{{", ".intercalate (info.levelParams.map toString)}}"
  s!"{keyword} {info.name}{universes}"

def signatureText (keyword : String) (info : ConstantInfo) : ShowM String :=
  return joined s!"{headText keyword info} :" (← termText info.type)

def lambdaNames : Expr → List Name
  | .lam name _ body _ => name :: lambdaNames body
  | .mdata _ e => lambdaNames e
  | _ => []

def definitionText (info : ConstantInfo) (value : Expr) : ShowM String := do
  let names := lambdaNames value
  withParameters info.type names names.length fun parameters xs type => do
    let front := parameters.foldl joined (headText "def" info)
    return joined s!"{joined s!"{front} :" (← termText type)} :=" (← termText (value.beta xs))

/-- A constructor, with each field on a line of its own if it has several. -/
def constructorText (info : ConstantInfo) (parameters : Array Expr) : ShowM String := do
  let type ← instantiateForall info.type parameters
  withParameters type [] type.getNumHeadForalls fun fields _ result => do
    let add (text field : String) :=
      if fields.length > 1 then s!"{text}\n  {field.replace "\n" "\n  "}" else joined text field
    return joined s!"{fields.foldl add s!"| {info.name}"} :" (← termText result)

/-- The parents that the fields of a constructor begin with, and the texts of the other fields. A
field is a parent if it has the name that `extends` would give it. -/
partial def fieldTexts (type : Expr) (mayBeParent := true) : ShowM (List String × List String) := do
  let .forallE name domain body info := type.consumeMData | return ([], [])
  let text ← termText domain
  let head := domain.consumeMData.getAppFn.constName
  let isParent := mayBeParent && isStructure (← getEnv) head &&
    name == .mkSimple s!"to{head.componentsRev.headD .anonymous}"
  let field := joined s!"{← identText name} :" text
  let field := if info.isExplicit then field else bracketed info field
  let (parents, fields) ← withLocalDecl name info domain fun x =>
    fieldTexts (body.instantiate1 x) isParent
  return if isParent then (text :: parents, fields) else (parents, field :: fields)

/-- A type as a `structure` or `class`, if it is not recursive, and has one constructor and a
projection for each field. It is a class if those take their argument as an instance. -/
def structureText? (info : InductiveVal) : ShowM (Option String) := do
  let env ← getEnv
  let some (constructor, names) := fieldsOf env info.name | return none
  let .str type short := constructor.name | return none
  if info.isRec || type != info.name || !isStructure env type || names.isEmpty && short != "mk" then
    return none
  let isClass := names.any fun name => (env.getProjectionFnInfo? (type ++ name)).any (·.fromClass)
  withParameters info.type [] info.numParams fun parameters xs sort => do
    let head := headText (if isClass then "class" else "structure") (.inductInfo info)
    let front := joined s!"{parameters.foldl joined head} :" (← termText sort)
    let (parents, fields) ← fieldTexts (← instantiateForall constructor.type xs)
    let front := if parents.isEmpty then front
      else joined s!"{front} extends" (", ".intercalate parents)
    let constructorName ← identText (.mkSimple short)
    let lines := if short == "mk" then fields else s!"{constructorName} ::" :: fields
    if lines.isEmpty then return some front
    -- Only a field begins a line that is indented by two spaces.
    return some ("\n  ".intercalate ((s!"{front} where" :: lines).map (·.replace "\n" "\n  ")))

/-- Every type of an inductive block, with all its constructors. -/
def inductiveText (block : InductiveVal) : ShowM String := do
  let texts ← block.all.mapM fun name => do
    let info ← getConstInfoInduct name
    if let some (constructor, fields) := fieldsOf (← getEnv) name then
      modify fun s => { s with fields := s.fields.push (toString constructor.name, fields.map toString) }
    if let some text ← structureText? info then return text
    withParameters info.type [] info.numParams fun parameters xs type => do
      let front := parameters.foldl joined (headText "inductive" (.inductInfo info))
      let constructors ← info.ctors.mapM fun name => do constructorText (← getConstInfo name) xs
      return "\n".intercalate (joined s!"{front} :" (← termText type) :: constructors)
  return "\n".intercalate (if texts.length > 1 then "mutual" :: texts ++ ["end"] else texts)

def declarationText (entry : Entry) (info : ConstantInfo) : ShowM String := do
  match info with
  | .inductInfo block => inductiveText block
  | .ctorInfo { induct := type, .. } | .recInfo { all := type :: _, .. } =>
    inductiveText (← getConstInfoInduct type)
  | .defnInfo { value, .. } =>
    let env ← getEnv
    let isImplied := isProjection env info || isCasesOn env info
    let said ← (← Format1.printContext (← readThe Context).subject).definition value
    modify ({ · with is_implied := isImplied, said := s!"def {info.name} {said}" })
    if !isImplied && Format1.wasAccessor env info && !(info.name matches .str _ "recOn") then
      noteHid s!"it did not show the definition of `{info.name}`"
    if said == Format1.tooLong then noteHid s!"`{info.name}` was too long to be shown"
    if isImplied then return ← signatureText "def" info
    let packs ← packedDefinitions entry
    modify ({ · with packs })
    definitionText info ((← recursiveBody? entry).getD value)
  | .opaqueInfo _ => signatureText "opaque" info
  | _ => signatureText "axiom" info

/-- What `x` shows, or why it cannot. -/
def shownBy (context : ShowContext) (x : ShowM String) : ScopeM Shown := do
  let hid := if context.isOdd then some "a character in it could be taken for another" else none
  let run := do
    let (text, shown) ← (x.run context).run { hid }
    return { shown with text }
  tryCatchRuntimeEx run fun error => do
    let why ← if error.isRuntime then pure "it is too large or too deep for Lean to print"
      else error.toMessageData.toString
    return { unshowable := why }

end Auditor.Printer
