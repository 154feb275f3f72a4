import Lean

/-! Editing constants and writing them to a module, with no kernel in between. -/

open Lean

deriving instance BEq for InductiveVal

/-- Applies `term` to each term of a constant, and `name` to each name of a constant in it. -/
def Lean.ConstantInfo.edit (info : ConstantInfo) (term : Expr → Expr) (name : Name → Name := id) :
    ConstantInfo :=
  let header (v : ConstantVal) := { v with name := name v.name, type := term v.type }
  let all := info.all.map name
  match info with
  | .defnInfo v => .defnInfo { v with toConstantVal := header v.1, value := term v.value, all }
  | .thmInfo v => .thmInfo { v with toConstantVal := header v.1, value := term v.value, all }
  | .opaqueInfo v => .opaqueInfo { v with toConstantVal := header v.1, value := term v.value, all }
  | .axiomInfo v => .axiomInfo { v with toConstantVal := header v.1 }
  | .quotInfo v => .quotInfo { v with toConstantVal := header v.1 }
  | .inductInfo v =>
    .inductInfo { v with toConstantVal := header v.1, all, ctors := v.ctors.map name }
  | .ctorInfo v => .ctorInfo { v with toConstantVal := header v.1, induct := name v.induct }
  | .recInfo v =>
    let rules := v.rules.map fun rule => { rule with ctor := name rule.ctor, rhs := term rule.rhs }
    .recInfo { v with toConstantVal := header v.1, all := v.all.map name, rules }

def swapping (old new : Expr) (info : ConstantInfo) :=
  info.edit (·.replace fun e => if e == old then some new else none)

/-- A copy of some constants under the prefix `root`. -/
def copyUnder (root : Name) (infos : Array ConstantInfo) : Array ConstantInfo :=
  let names := Std.HashSet.ofArray (infos.map (·.name))
  let name (n : Name) := if names.contains n then root.appendCore n else n
  let term (e : Expr) := e.replace fun
    | .const n levels => if names.contains n then some (.const (name n) levels) else none
    | _ => none
  infos.map fun info => info.edit (if info.hasValue true then id else term) name

/-- The types, constructors and recursors that are declared with a type, or else one constant. -/
def declaredWith (env : Environment) (name : Name) : Array ConstantInfo :=
  let find := env.toKernelEnv.find?
  match find name with
  | some (.inductInfo v) =>
    let types := v.all.filterMap find
    let nested := (List.range v.numNested).map fun i => v.all.head!.str s!"rec_{i + 1}"
    let others := types.flatMap (·.inductiveVal!.ctors) ++ v.all.map (·.str "rec") ++ nested
    (types ++ others.filterMap find).toArray
  | other => other.toArray

def inductiveOf (infos : Array ConstantInfo) (isUnsafe := false) : Declaration :=
  let ctor (name : Name) : Constructor := { name, type := (infos.find? (·.name == name)).get!.type }
  let types := infos.toList.filterMap fun
    | .inductInfo v => some { name := v.name, type := v.type, ctors := v.ctors.map ctor }
    | _ => none
  .inductDecl infos[0]!.levelParams infos[0]!.inductiveVal!.numParams types isUnsafe

/-- Lean derives recursors for `unsafe` types without checking positivity. This hides the flag. -/
def passOffAsSafe : ConstantInfo → ConstantInfo
  | .inductInfo v => .inductInfo { v with isUnsafe := false }
  | .ctorInfo v => .ctorInfo { v with isUnsafe := false }
  | .recInfo v => .recInfo { v with isUnsafe := false }
  | other => other

/-- Writes the module `Forged` into the working directory. -/
def writeForged (imports : Array Name) (constants : Array ConstantInfo) : IO Unit :=
  saveModuleData "Forged.olean" `Forged {
    isModule := false, imports := imports.map ({ module := · }), constants
    constNames := constants.map (·.name), extraConstNames := #[], entries := #[] }

