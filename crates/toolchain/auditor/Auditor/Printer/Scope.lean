import Auditor.Erase
import Auditor.Printer.Names
import Auditor.Printer.Versions
import Auditor.ModuleTable

/-!
# The environment in which texts are printed and read back

Pinned modules are imported with their notation and instances. The project's declarations are added
as bare constants, so none of its code, notation or attributes run or count. Which of them are
structures, classes, abbreviations or instances is worked out from the constants alone.
-/

namespace Auditor.Printer
open Lean Meta

structure Context where
  /-- Its `init` has all the pinned modules that were imported. -/
  table : ModuleTable
  /-- The module whose texts are printed. -/
  subject : Nat
  /-- The definitions, by module and name, that may be left out where they are instances. -/
  inferable : Std.HashSet (String × String)
  /-- The project's constants that are not shown under their own names, by their escaped names. -/
  renamed : Std.HashMap Name (Array Entry)
  /-- A lock has entries in format 1, so it matters what their texts hid. -/
  comparesFormat1 : Bool

structure State where
  /-- The constants that were added, by the names under which they are shown. -/
  added : NameMap Entry := {}
  /-- Those of them that the erased type and value of each mention. -/
  mentions : NameMap (Array Name) := {}
  /-- What `possibleInstances` gives, once it has been asked. -/
  possibleInstances : Option (Array (Entry × Array Name)) := none
  /-- What `contestedIn` gave for each instance, whatever its variables. -/
  contested : Std.HashMap Expr (Array Name) := {}

abbrev ScopeM := ReaderT Context (StateRefT State MetaM)

def escapedName (entry : Entry) : Name := escapeName (privateToUserName entry.info.name)

/-- Adds those of a module's constants that are not shown under their own names. -/
def addRenamed (table : Std.HashMap Name (Array Entry)) (module : Nat)
    (constants : Array ConstantInfo) : Std.HashMap Name (Array Entry) :=
  (constants.map (Entry.of module)).foldl (init := table) fun table entry =>
    let name := escapedName entry
    if name == entry.info.name then table else table.alter name fun old => (old.getD #[]).push entry

/-- What a name means in a module. It is what the replay took it for: `Init` comes first, and the
project comes before other pinned modules, which that module need not import. -/
def Context.resolve (context : Context) (module : Option Nat) (name : Name) : Option Entry :=
  let pinned := context.table.init
  let isInit := (pinned.getModuleIdxFor? name).any fun index =>
    (moduleName pinned index).getRoot == `Init
  (if isInit then none else context.table.inProject module name) <|>
    (pinned.find? name).map (.of none) <|> context.table.pinned.get[name]?

/-- The name under which a constant is shown. It has its module in front if it could otherwise be
taken for a pinned constant, for another of the project's, or for one of the printer's own. -/
def Context.shownName (context : Context) (entry : Entry) : Name := Id.run do
  let some module := entry.module | entry.info.name
  let name := escapedName entry
  let isRival (other : Entry) :=
    context.table.scopes[context.subject]!.testBit other.module.get! &&
      (other.module != entry.module || other.info.name != entry.info.name)
  let rivals := context.table.project.getD name #[] ++
    if name == entry.info.name then #[] else context.renamed.getD name #[]
  let isReserved := [`_printer, `_module].contains name.getRoot
  unless isReserved || context.table.init.contains name || rivals.any isRival do return name
  return `_module ++ escapeName context.table.modules[module]!.name.toName ++ name

/-- No default value of a parameter is shown, so none may fill in for an argument. -/
partial def withoutDefaults (e : Expr) : Expr := e.replace fun e =>
  if e.isOptParam || e.isAutoParam then withoutDefaults e.appFn!.appArg! else none

/-- A constant with other names for itself and for all that it mentions. -/
def renameConstant (rename : Name → Name) (info : ConstantInfo) : ConstantInfo :=
  let levelParams := plainUniverses info.levelParams
  let term (e : Expr) :=
    renameAll rename (e.instantiateLevelParams info.levelParams (levelParams.map .param))
  let toConstantVal : ConstantVal :=
    { name := rename info.name, levelParams, type := withoutDefaults (term info.type) }
  match info with
  | .defnInfo v => .defnInfo { v with toConstantVal, value := term v.value, all := [] }
  | .inductInfo v =>
    .inductInfo { v with toConstantVal, all := v.all.map rename, ctors := v.ctors.map rename }
  | .ctorInfo v => .ctorInfo { v with toConstantVal, induct := rename v.induct }
  | .recInfo v =>
    let rules := v.rules.map fun rule => { rule with ctor := rename rule.ctor, rhs := term rule.rhs }
    .recInfo { v with toConstantVal, all := v.all.map rename, rules }
  | .opaqueInfo v => .opaqueInfo { v with toConstantVal, value := term v.value, all := [] }
  | _ => .axiomInfo { toConstantVal with isUnsafe := false }

def Context.rename (context : Context) (module : Option Nat) (name : Name) : Name :=
  (context.resolve module name).elim name context.shownName

/-- The names of the fields of a type with one constructor. If any would be renamed for showing, to
keep it apart from another or from a parameter, then they are no guide to the projections. -/
def fieldsOf (env : Environment) (type : Name) : Option (ConstructorVal × List Name) := do
  let .inductInfo { ctors := [name], numIndices := 0, type, .. } ← env.find? type | none
  let .ctorInfo constructor ← env.find? name | none
  let fields := constructor.type.getForallBinderNames.drop constructor.numParams
  let parameters := type.getForallBinderNames.map (·.eraseMacroScopes)
  let renamed (field : Name) := parameters.any fun parameter => field == parameter ||
    parameters.count parameter > 1 && s!"{parameter}_".isPrefixOf field.toString
  guard (fields.length == constructor.numFields && parameters.length == constructor.numParams)
  guard (fields.Nodup && !fields.any fun field => field.hasMacroScopes || renamed field)
  return (constructor, fields)

/-- Does it give the field that it is named after? Then the constructor says all about it. -/
def isProjection (env : Environment) (info : ConstantInfo) : Bool := Id.run do
  let (.str type field, some value) := (info.name, info.value?) | false
  let some (constructor, fields) := fieldsOf env type | false
  return value.getNumHeadLambdas == constructor.numParams + 1 &&
    lambdaBody value == .proj type (fields.idxOf (.mkSimple field)) (.bvar 0)

/-- Is it the `casesOn` that Lean writes for its type? -/
def isCasesOn (env : Environment) (info : ConstantInfo) : Bool := Id.run do
  let .str type "casesOn" := info.name | false
  unless (env.find? type).any (·.isInductive) do return false
  let .ok (.defnDecl genuine) := mkCasesOnImp env.toKernelEnv type | false
  return info.type == genuine.type && info.value? == genuine.value

/-- How a definition would be read as the one behind a `match`. It is only a guess: a `match` is
shown only where reading it back gives a definition with the same value. -/
def matcherInfo? (info : ConstantInfo) : MetaM (Option Match.MatcherInfo) := do
  let .str _ last := info.name | return none
  unless last.startsWith "match_" do return none
  forallTelescope info.type fun xs result => do
    let some numParams := xs.idxOf? result.getAppFn | return none
    let numDiscrs := result.getAppNumArgs
    let alternatives := xs.drop (numParams + 1 + numDiscrs)
    -- With `match h : x with`, each alternative assumes an equation for `x`.
    let assumed ← forallTelescope (← inferType (alternatives.getD 0 result)) fun ys _ =>
      ys.mapM fun y => return ((← inferType y).getArgD 1 y, ← y.fvarId!.getUserName)
    let discrInfos := result.getAppArgs.map fun x => { hName? := assumed.toList.lookup x }
    let alternatives ← alternatives.mapM fun alternative => do
      let type ← inferType alternative
      return (type.getNumHeadForalls, type.isArrow && type.bindingDomain!.isConstOf ``Unit)
    let uElimPos? := match (← inferType result.getAppFn).getForallBody with
      | .sort (.param u) => info.levelParams.idxOf? u
      | _ => none
    return matcherInfoOf? numParams discrInfos uElimPos? alternatives

def tryAddClass (name : Name) : MetaM Unit := do
  if let .ok env := addClass (← getEnv) name then setEnv env

/-- Registers a type as a structure, if it has a projection for each field. -/
def registerFields (type : Name) : MetaM Unit := do
  let env ← getEnv
  let some (constructor, fields) := fieldsOf env type | return
  let some projections := fields.mapM (env.find? <| type ++ ·) | return
  unless ← projections.allM fun info => pure (isProjection env info) <||> isProp info.type do return
  let isClass := projections.any fun info =>
    (info.type.getForallBodyMaxDepth constructor.numParams).binderInfo.isInstImplicit
  let infos := fields.toArray.map fun fieldName =>
    { fieldName, projFn := type ++ fieldName, subobject? := none, binderInfo := .default }
  modifyEnv (registerStructure · { structName := type, fields := infos })
  for (info, index) in projections.zipIdx do
    modifyEnv (addProjectionFnInfo · info.name constructor.name constructor.numParams index isClass)
  if isClass then tryAddClass type
  -- The elaborator of `{ field := … }` goes through this twin of the constructor.
  let twin := mkFlatCtorOfStructCtorName constructor.name
  unless env.contains twin do
    let value := mkConst constructor.name (constructor.levelParams.map .param)
    let signature := { constructor.toConstantVal with name := twin }
    modifyEnv (addBare · <| .defnInfo { signature with value, hints := .abbrev, safety := .safe })

/-- Tells the elaborator what kind of constant a new one is. -/
def register (name : Name) : ScopeM Unit := do
  let info ← getConstInfo name
  if info.isInductive then registerFields name
  if isCasesOn (← getEnv) info then modifyEnv (markAuxRecursor · name)
  if let some matcher ← matcherInfo? info then
    modifyEnv (Match.Extension.addMatcherInfo · name matcher)
  -- With its full name in front, it is easy to find among the definitions that are shown.
  unless (← isProjectionFn name) do modifyEnv (ppNoDotAttr.ext.addEntry · name)
  let isClassField := (← getProjectionFnInfo? name).any (·.fromClass)
  if info.hints.isAbbrev && !isClassField then setReducibleAttribute name
  let mut type := info.type
  while type.isForall do
    let head := type.bindingDomain!.getForallBody.getAppFn.constName
    if type.binderInfo.isInstImplicit && (← get).added.contains head then tryAddClass head
    type := type.bindingBody!

/-- Adds a constant and all that it needs, and gives the names of those that are new. A type brings
its projections and its `casesOn`, without which nothing can be read as taking it apart. -/
partial def addEntry (entry : Entry) (new : Array Name := #[]) : ScopeM (Array Name) := do
  let context ← read
  let name := context.shownName entry
  if let some other := (← get).added.find? name then
    if other.module == entry.module && other.info.name == entry.info.name then return new
    throwError "two constants in it would both be shown as `{name}`"
  if (← getEnv).contains name then
    if entry.module.isNone then return new
    throwError "the name `{name}` is taken"
  modify fun s => { s with added := s.added.insert name entry }
  modifyEnv (addBare · (renameConstant (context.rename entry.module) entry.info))
  let mut new := new.push name
  for needed in entry.needs.get do
    let some needed := context.resolve entry.module needed | throwError "`{needed}` is unknown"
    new ← addEntry needed new
  if let .inductInfo _ := entry.info then
    for part in `casesOn :: ((fieldsOf (← getEnv) name).map (·.2)).getD [] do
      if let some part := context.table.inProject entry.module (entry.info.name ++ part) then
        if part.module == entry.module then new ← addEntry part new
  return new

/-- Makes a constant available, and gives it as it is shown. -/
def supply (entry : Entry) : ScopeM ConstantInfo := do
  let (env, saved) := (← getEnv, ← get)
  try
    let new ← addEntry entry
    let (types, others) := new.partition (isInductiveCore (← getEnv))
    (types ++ others).forM register
  catch error => setEnv env; set saved; throw error
  getConstInfo ((← read).shownName entry)

/-- A term of `module` as it is shown, with its constants made available. -/
def supplyTerm (module : Option Nat) (e : Expr) : ScopeM Expr := do
  let context ← read
  (scan #[e]).constants.toArray.filterMap (context.resolve module) |>.forM (discard <| supply ·)
  return withoutDefaults (renameAll (context.rename module) e)

/-- No text can name a private constant of a pinned module, so an abbreviation with that module in
front takes its place. -/
def withPinnedAliases (erased : Expr) : MetaM Expr := do
  let mut aliases : NameMap Name := {}
  for name in constantsOf erased do
    let env ← getEnv
    let some module := env.getModuleIdxFor? name | continue
    if !isPrivateName name && !name.hasMacroScopes || (← isMatcher name) then continue
    let alias := `_module ++ moduleName env module ++ escapeName (privateToUserName name)
    let info ← getConstInfo name
    let value := mkConst name (info.levelParams.map .param)
    if let some other := env.find? alias then
      unless other.value? == some value do throwError "the name `{alias}` is taken"
    else
      let signature := { info.toConstantVal with name := alias }
      modifyEnv (addBare · <| .defnInfo { signature with value, hints := .abbrev, safety := .safe })
      setReducibleAttribute alias
    aliases := aliases.insert name alias
  return erased.replace fun
    | .const name us => (aliases.find? name).map (.const · us)
    | _ => none

/-- The project's constants among these and beneath them, proofs aside. A reviewer of a text with
these constants is shown each, or it was accepted. -/
partial def beneath (names : Array Name) (found : NameSet := {}) : ScopeM NameSet :=
  names.foldlM (init := found) fun found name => do
    if found.contains name || !(← get).added.contains name then return found
    unless (← get).mentions.contains name do
      let info ← getConstInfo name
      let terms ← withLCtx {} {} <| (definingTerms info).mapM (erase ·)
      let mentioned := terms.flatMap constantsOf ++ relatives info
      modify fun s => { s with mentions := s.mentions.insert name mentioned }
    beneath ((← get).mentions.find? name).get! (found.insert name)

end Auditor.Printer
