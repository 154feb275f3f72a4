import Lean
import Auditor.Scan
import Auditor.Versions

/-!
# The modules

`Init` is imported; every other module is only read, so that none of its code runs. A name means
what `Init` says, or else what the module itself or the first by name of those it imports says, or
else what the other pinned modules say. Two items may therefore declare the same name.
-/

namespace Auditor
open Lean

/-- One of the project's modules. It comes after all that it imports. -/
structure Module where
  name : String
  parts : Array System.FilePath
  imports : Array Nat
  deriving FromJson, Inhabited

structure Setup where
  modules : Array Module
  /-- The pinned modules that any of them imports, each as its components. -/
  pinnedImports : Array (Array String)
  /-- Where pinned modules are, the toolchain's first. -/
  pinnedFolders : Array System.FilePath
  /-- If given, the only pinned modules beyond `Init` that have to be read. -/
  reached : Option (Array (Array String))
  deriving FromJson

/-- A constant, and where it is from. -/
structure Entry where
  /-- `none` for pinned code. -/
  module : Option Nat
  info : ConstantInfo
  /-- What the kernel may look up when it meets this constant. -/
  needs : Thunk (Array Name)

instance : Inhabited Entry := ⟨{ module := none, info := default, needs := .pure #[] }⟩

/-- The terms of a constant. Without `proofs`, those that the kernel never unfolds are left out. -/
def termsOf (proofs : Bool) : ConstantInfo → Array Expr
  | .defnInfo v => #[v.type, v.value]
  | .opaqueInfo v => #[v.type, v.value]
  | .thmInfo v => if proofs then #[v.type, v.value] else #[v.type]
  | .recInfo v => #[v.type] ++ v.rules.map (·.rhs)
  | info => #[info.type]

/-- The other constants of the same inductive block that it names. -/
def relatives : ConstantInfo → List Name
  | .inductInfo v => v.all ++ v.ctors
  | .ctorInfo v => [v.induct]
  | .recInfo v => v.all ++ v.rules.map (·.ctor)
  | _ => []

def Entry.of (module : Option Nat) (info : ConstantInfo) : Entry :=
  { module, info,
    needs := .mk fun _ => (scan (termsOf false info)).constants.toArray ++ relatives info }

def readModule (parts : Array System.FilePath) : IO ModuleData := do
  let some (data, _) := (← readModuleDataParts parts).back? | throw (.userError "no such module")
  return data

/-- Reads the pinned modules beyond `Init`. A name that two of them disagree on is left out. -/
def readPinned (setup : Setup) (init : Environment) : IO (Std.HashMap Name Entry) := do
  let mut seen : NameSet := init.allImportedModuleNames.foldl (·.insert ·) {}
  let mut stack := (setup.reached.getD setup.pinnedImports).map (·.foldl .str .anonymous)
  let mut table : Std.HashMap Name Entry := {}
  let mut disputed := #[]
  while !stack.isEmpty do
    let name := stack.back!
    stack := stack.pop
    if seen.contains name then continue
    seen := seen.insert name
    let paths := setup.pinnedFolders.map (modToFilePath · name "olean")
    let some path ← paths.findM? (·.pathExists) | continue
    let parts := #[path, path.addExtension "server", path.addExtension "private"]
    let data ← readModule (← parts.filterM (·.pathExists))
    if setup.reached.isNone then stack := stack ++ data.imports.map (·.module)
    for info in data.constants do
      if let some { info := other, .. } := table[info.name]? then
        unless isTheorem info && isTheorem other && info.toConstantVal == other.toConstantVal do
          disputed := disputed.push info.name
      else table := table.insert info.name (.of none info)
  return disputed.foldl (·.erase ·) table

structure ModuleTable where
  modules : Array Module
  init : Environment
  /-- For each module, a bit for itself and for each module that it imports at any depth. -/
  scopes : Array Nat
  /-- The constants of each module that has been read. -/
  loaded : Std.HashMap Nat (Array ConstantInfo) := {}
  project : Std.HashMap Name (Array Entry) := {}
  /-- Read when first needed. -/
  pinned : Thunk (Std.HashMap Name Entry)

def importInit (setup : Setup) : IO Environment := do
  searchPathRef.set (setup.pinnedFolders.toList.take 1)
  importModules #[{ module := `Init }] {} (leakEnv := true)

def ModuleTable.open (setup : Setup) (init : Environment) : IO ModuleTable := do
  let scopes := setup.modules.foldl (init := #[]) fun scopes module =>
    scopes.push (module.imports.foldl (· ||| scopes[·]!) (1 <<< scopes.size))
  -- If they cannot be read, their names stay unknown and whatever uses them is rejected.
  let pinned := .mk fun _ => (unsafe unsafeIO (readPinned setup init)).toOption.getD {}
  return { modules := setup.modules, init, scopes, pinned }

/-- Reads the given modules and what they import. -/
def ModuleTable.load (table : ModuleTable) (wanted : Array Nat) : IO ModuleTable := do
  let scope := wanted.foldl (· ||| table.scopes[·]!) 0
  let mut ⟨modules, init, scopes, loaded, project, pinned⟩ := table
  for (module, index) in modules.zipIdx do
    if !scope.testBit index || loaded.contains index then continue
    if module.parts.isEmpty then loaded := loaded.insert index #[]
    let .ok data ← (readModule module.parts).toBaseIO | continue
    loaded := loaded.insert index data.constants
    for info in data.constants do
      project := project.alter info.name fun old => (old.getD #[]).push (.of index info)
  return ⟨modules, init, scopes, loaded, project, pinned⟩

/-- The project's constant of this name in the scope of a module. -/
def ModuleTable.inProject (table : ModuleTable) (module : Option Nat) (name : Name) :
    Option Entry := do
  let module : Nat ← module
  let candidates := (← table.project[name]?).filter fun entry =>
    table.scopes[module]!.testBit entry.module.get!
  candidates.find? (·.module == some module) <|>
    candidates.getMax? fun a b =>
      table.modules[a.module.get!]!.name > table.modules[b.module.get!]!.name

/-- What a name means in a module, or in pinned code. -/
def ModuleTable.resolve (table : ModuleTable) (module : Option Nat) (name : Name) : Option Entry :=
  (table.init.find? name).map (.of none) <|> table.inProject module name <|>
    table.pinned.get[name]?

/-- The constant that stands for the whole of an inductive block, and for any other constant
itself. A sound environment has no cycle between blocks. -/
def ModuleTable.blockOf (table : ModuleTable) (entry : Entry) : Name :=
  let first (type : Name) := match table.resolve entry.module type with
    | some { module, info := .inductInfo v, .. } =>
      if module == entry.module then v.all.headD type else entry.info.name
    | _ => entry.info.name
  match entry.info with
  | .inductInfo v => first v.name
  | .ctorInfo v => first v.induct
  | .recInfo v => first (v.all.headD v.name)
  | info => info.name

end Auditor
