import Auditor.ModuleTable

/-!
# Kernel replay

Each module is replayed on `Init` and on just the statements and definitions that it reaches.
A rejected declaration costs only itself and what rests on it.
-/

namespace Auditor
open Lean

structure Replay where
  env : Kernel.Environment
  /-- The module from which each constant beyond `Init` was added. -/
  origin : Std.HashMap Name (Option Nat) := {}
  /-- The blocks that nobody has begun to replay. -/
  waiting : Std.HashMap Name (Array ConstantInfo) := {}
  /-- For each constant that has been replayed, why it was rejected, if it was. -/
  verdicts : Std.HashMap Name (Option String) := {}
  /-- A name that means two different things in what the module reaches. -/
  clash : Option String := none

abbrev ReplayM := StateRefT Replay IO

def asAxiom (info : ConstantInfo) : AxiomVal := { info.toConstantVal with isUnsafe := false }

def ModuleTable.describe (table : ModuleTable) : Option Nat → String
  | some module => table.modules[module]!.name
  | none => "a dependency"

/-- Adds what `name`, as `module` means it, needs from outside the module being replayed. -/
partial def ModuleTable.supply (table : ModuleTable) (own : Nat) (module : Option Nat) (name : Name) :
    ReplayM Unit := do
  if table.init.contains name then return
  let some entry := table.resolve module name | return
  if entry.module == own then return
  if let some origin := (← get).origin[name]? then
    if origin == entry.module then return
    -- Lean repeats the lemmas that it generates, and a theorem is nothing but its statement.
    let other := (table.resolve origin name).map (·.info)
    unless isTheorem entry.info &&
        other.any fun other => isTheorem other && other.toConstantVal == entry.info.toConstantVal do
      let clash := s!"`{name}` is declared both in {table.describe origin} and in \
        {table.describe entry.module}"
      return ← modify ({ · with clash })
  else
    let info := if isTheorem entry.info then .axiomInfo (asAxiom entry.info) else entry.info
    modify fun s =>
      { s with env := addUnchecked s.env info, origin := s.origin.insert name entry.module }
  entry.needs.get.forM (table.supply own entry.module)

def declarationOf (members : Array ConstantInfo) : Except String Declaration := do
  if members.any fun info => info.isUnsafe || info.isPartial then
    throw "it is `unsafe` or `partial`, so the kernel does not check it"
  let find (name : Name) := (members.find? (·.name == name)).elim (throw s!"no `{name}`") pure
  match members with
  | #[.thmInfo v] => return .thmDecl v
  | #[.defnInfo v] => return .defnDecl v
  | #[.opaqueInfo v] => return .opaqueDecl v
  | #[.axiomInfo v] => return .axiomDecl v
  | _ =>
    let some (.inductInfo first) := members.find? (·.isInductive) | throw "it is no declaration"
    let types ← first.all.mapM fun name => do
      let .inductInfo v ← find name | throw s!"`{name}` is no inductive type"
      let ctors ← v.ctors.mapM fun name => return { name, type := (← find name).type }
      return { name, type := v.type, ctors }
    return .inductDecl first.levelParams first.numParams types false

deriving instance BEq for InductiveVal

/-- Importers read the stored constants, so those must be the ones that the kernel derives. -/
def isDerived (env : Kernel.Environment) (stored : ConstantInfo) : Bool :=
  match stored, env.find? stored.name with
  | .inductInfo a, some (.inductInfo b) => a == b
  | .ctorInfo a, some (.ctorInfo b) => a == b
  | .recInfo a, some (.recInfo b) => a == b
  | .inductInfo _, _ | .ctorInfo _, _ | .recInfo _, _ => false
  | _, _ => true

/-- Checks one declaration, or one inductive block with its constructors and recursors. -/
def check (env : Kernel.Environment) (members : Array ConstantInfo) (found : Scan) :
    ExceptT String IO Kernel.Environment := do
  let honest (info : ConstantInfo) := (info.name :: info.levelParams).all honestName
  if found.forged || !members.all honest then throw "its stored form is damaged"
  match addChecked env (← declarationOf members) with
  | .error (.declTypeMismatch ..) => throw "its proof or value does not have the stated type"
  | .error error => throw (← (error.toMessageData {}).toString)
  | .ok checked =>
    unless members.all fun info => !env.constants.contains info.name && isDerived checked info
      do throw "its constructors or recursors are not those that the kernel derives"
    return checked

/-- Replays a block after the blocks that it uses. In a cycle, one meets an unknown constant. -/
partial def ModuleTable.replayBlock (table : ModuleTable) (own : Nat) (name : Name) : ReplayM Unit := do
  let some members := (← get).waiting[name]? | return
  modify fun s => { s with waiting := s.waiting.erase name }
  let found := scan (members.flatMap (termsOf true))
  for used in found.constants do
    if table.init.contains used then continue
    if let some entry := table.resolve own used then
      if entry.module == own then table.replayBlock own (table.blockOf entry)
      else table.supply own own used
  let env := (← get).env
  let (env, rejected) ← match ← (check env members found).run with
    | .ok env => pure (env, none)
    | .error why =>
      -- A rejected theorem keeps its statement, so that each step is judged alone.
      let kept := members.filter isTheorem |>.foldl (init := env) fun env info =>
        (addChecked env (.axiomDecl (asAxiom info))).toOption.getD env
      pure (kept, some why)
  modify fun s => { s with env, verdicts := members.foldl (·.insert ·.name rejected) s.verdicts }

/-- For each constant of a module, in the order in which they are stored, why it is rejected. -/
def ModuleTable.replay (table : ModuleTable) (own : Nat) : IO (Array (Option String)) := do
  let some constants := table.loaded[own]? | throw (.userError "its build output cannot be read")
  let mut start : Replay := { env := table.init.toKernelEnv }
  let mut order := #[]
  for info in constants do
    if table.init.contains info.name then continue
    if start.origin.contains info.name then throw (.userError s!"it declares `{info.name}` twice")
    let block := table.blockOf (.of own info)
    order := order.push block
    start := { start with
      origin := start.origin.insert info.name own
      waiting := start.waiting.alter block fun members => (members.getD #[]).push info }
  let (_, done) ← (order.forM (table.replayBlock own)).run start
  if let some clash := done.clash then throw (.userError clash)
  return constants.map fun info => done.verdicts.getD info.name (some "`Init` declares it too")

/-- Replays one pinned declaration on all that it mentions, which is taken on trust here. `names` are
all its constants, the first of which stands for it. -/
def ModuleTable.replayPinned (table : ModuleTable) (names : Array Name) :
    ExceptT String IO Unit := do
  let members ← names.mapM fun name => do
    let some entry := table.resolve none name | throw s!"Lean does not find `{name}`"
    pure entry.info
  let some info := members[0]? | throw "it is no declaration"
  let name := info.name
  let found := scan (members.flatMap (termsOf true))
  let used := members.foldl (·.erase ·.name) found.constants
  let supply : ReplayM Unit := used.forM (table.supply table.modules.size none)
  let (_, { env, clash, .. }) ← supply.run { env := table.init.toKernelEnv }
  if let some clash := clash then throw clash
  -- `Init` is there already, so a constant of it is replayed under another name.
  let again := name.num 0
  let members ← match table.init.contains name, info with
    | false, _ => pure members
    | true, .thmInfo v => pure #[.thmInfo { v with name := again }]
    | true, .defnInfo v => pure #[.defnInfo { v with name := again }]
    | true, _ => throw "it is part of `Init`, where Lean can replay only theorems and definitions"
  if info.hasValue true && found.constants.contains name then throw "it rests on itself"
  discard <| check env members found

end Auditor
