
/-!
Making declarations at random, and asking Lean's kernel about them. A program that ends in
`forgeMany` writes case `i` under the prefix `mi`, and prints a line `verdict kind origin` for it.
-/

abbrev RandomM := StateRefT StdGen IO

def below (bound : Nat) : RandomM Nat := modifyGet (randNat · 0 (bound - 1))

def pick [Inhabited α] (choices : Array α) : RandomM α := return choices[← below choices.size]!

/-- The kernel counts its heartbeats for each thread and never resets them, hence the new thread. -/
def add (env : Environment) (declaration : Declaration) :=
  (Task.spawn (fun _ => env.addDeclCore 1000000 0 declaration none) .dedicated).get

def areSame : ConstantInfo → ConstantInfo → Bool
  | .inductInfo a, .inductInfo b => a == b
  | .ctorInfo a, .ctorInfo b => a == b
  | .recInfo a, .recInfo b => a == b
  | .thmInfo a, .thmInfo b => a.type == b.type && a.value == b.value
  | .defnInfo a, .defnInfo b => a.type == b.type && a.value == b.value
  | _, _ => false

/-- As in Lean's replay, stored constructors and recursors have to be the derived ones. -/
def judge (env : Environment) (infos : Array ConstantInfo) : String :=
  let declaration := match infos[0]! with
    | .thmInfo v => .thmDecl v
    | .defnInfo v => .defnDecl v
    | _ => inductiveOf infos
  match add env declaration with
  | .ok env =>
    if infos.isEqv (declaredWith env infos[0]!.name) areSame then "accepted" else "rejected"
  | .error .deterministicTimeout | .error .excessiveMemory | .error .deepRecursion => "undecided"
  | .error _ => "rejected"

/-- How a case was made, and its constants. -/
abbrev Case := String × Array ConstantInfo

/-- Reads `SEED COUNT MODULE…`. `prepare` gives a way to make a case under a prefix. -/
def forgeMany (arguments : List String) (prepare : Environment → RandomM (Name → RandomM Case)) :
    IO Unit := do
  let seed :: count :: modules := arguments | throw (.userError "usage: SEED COUNT MODULE…")
  let imports := modules.toArray.map String.toName
  initSearchPath (← getBuildDir)
  let env ← importModules (imports.map ({ module := · })) {} (leakEnv := true)
  let makeAll : RandomM (Array ConstantInfo) := do
    let next ← prepare env
    (Array.range count.toNat!).flatMapM fun number => do
      let (how, infos) ← next (.mkSimple s!"m{number}")
      -- A module shares equal objects, and Lean simplifies a level only if it is given another one.
      let infos := if infos[0]!.isInductive then ShareCommon.shareCommon' infos else infos
      IO.println s!"{judge env infos} {how}"
      return infos
  writeForged imports (← makeAll.run' (mkStdGen seed.toNat!))
