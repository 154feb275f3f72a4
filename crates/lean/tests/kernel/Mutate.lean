/-!
`SEED COUNT MODULE…` mutates declarations of those modules and of what they import. It writes
mutant `i` under the prefix `mi`, and prints a line `verdict mutation original` for it.
-/

abbrev RandomM := StateRefT StdGen IO

def below (bound : Nat) : RandomM Nat := modifyGet (randNat · 0 (bound - 1))

def pick [Inhabited α] (choices : Array α) : RandomM α := return choices[← below choices.size]!

structure Material where
  env : Environment
  /-- The constants that are stored near the original, which tend to resemble those in it. -/
  neighbours : Array ConstantInfo
  params : List Name

def mutateLevel (m : Material) (level : Level) : RandomM Level := do
  let other ← pick (#[0, 1] ++ m.params.toArray.map Level.param)
  let flipped := match level with
    | .max a b => #[.imax a b, .max b a, a, b]
    | .imax a b => #[.max a b, .imax b a, a, b]
    | .succ a => #[a]
    | _ => #[]
  pick (flipped ++
    #[other, other, level.succ, .max level other, .imax other level, .imax level other])

def mutateNode (m : Material) (depth : Nat) (e : Expr) : RandomM Expr := do
  let (head, args) := (e.getAppFn, e.getAppArgs)
  let (i, j) := (← below args.size, ← below args.size)
  match e, ← below 5 with
  | .bvar index, 0 => return .bvar (index + 1)
  | .bvar index, 1 => return .bvar (index - 1)
  | .sort level, _ => return .sort (← mutateLevel m level)
  | .lit (.natVal n), _ => return mkRawNatLit (← pick #[n + 1, n - 1, 0, 2 * n])
  | .lit (.strVal s), _ => return mkStrLit (s.push 'é')
  | .const name levels@(_ :: _), 0 | .const name levels@(_ :: _), 1 =>
    let i ← below levels.length
    return .const name (levels.set i (← mutateLevel m levels[i]!))
  | .const name levels, 2 => return .const name (← pick #[levels.drop 1, 0 :: levels])
  | .const _ levels, _ =>
    let fitting := m.neighbours.filter (·.levelParams.length == levels.length)
    return .const (← pick (if fitting.isEmpty then m.neighbours else fitting)).name levels
  | .app .., 0 => return mkAppN head (args.swapIfInBounds i j)
  | .app .., 1 => return mkAppN head (args.set! i args[j]!)
  | .app f _, 2 => pick #[f, args[i]!, .app e args[i]!, .proj ``Prod 0 e, .proj ``And 1 e]
  | .app .., _ =>
    -- Unfolding keeps the meaning, so these mutants test what has to be accepted.
    let some info := head.constName? >>= m.env.find? | return args[i]!
    unless info.isDefinition do return mkAppN head (args.eraseIdxIfInBounds i)
    return (info.instantiateValueLevelParams! head.constLevels!).beta args
  | .lam n ty body info, 0 => return .forallE n ty body info
  | .forallE n ty body info, 0 => return .lam n ty body info
  | .lam _ _ body _, 1 | .forallE _ _ body _, 1 => return body.instantiate1 (.bvar 0)
  | .forallE n ty body info, 2 =>
    return .forallE n (.forallE n ty (ty.liftLooseBVars 0 1) info) body info
  | .forallE n ty _ info, 3 => return .forallE n ty (e.liftLooseBVars 0 1) info
  | .letE n ty value body _, 0 => return .app (.lam n ty body .default) value
  | .letE _ _ value body _, 1 => return body.instantiate1 value
  | .proj name field of, 0 | .proj name field of, 1 => return .proj name (← below (field + 3)) of
  | .proj _ field of, 2 => return .proj (← pick #[``Prod, ``PProd, ``And, ``Subtype]) field of
  | _, _ => pick #[.bvar (← below depth), .bvar (← below depth), .sort 0, mkRawNatLit 1]

/-- Mutates the node at the end of a random path, which prefers the deeper children. -/
partial def mutate (m : Material) (e : Expr) (depth := 0) : RandomM Expr := do
  if (← below (e.approxDepth.toNat + 2)) == 0 then return ← mutateNode m depth e
  let isFirst (a b : Expr) : RandomM Bool :=
    return (← below (a.approxDepth + b.approxDepth + 2).toNat) ≤ a.approxDepth.toNat
  match e with
  | .app f a =>
    if ← isFirst f a then return .app (← mutate m f depth) a
    return .app f (← mutate m a depth)
  | .lam n ty body info | .forallE n ty body info =>
    let binder := if e.isLambda then Expr.lam else .forallE
    if ← isFirst ty body then return binder n (← mutate m ty depth) body info
    return binder n ty (← mutate m body (depth + 1)) info
  | .letE n ty value body flag =>
    if ← isFirst ty body then return .letE n (← mutate m ty depth) value body flag
    if ← isFirst value body then return .letE n ty (← mutate m value depth) body flag
    return .letE n ty value (← mutate m body (depth + 1)) flag
  | .proj name field of =>
    if (← below 2) == 0 then mutateNode m depth e else return .proj name field (← mutate m of depth)
  | .mdata _ inner => mutate m inner depth
  | _ => mutateNode m depth e

/-- Claims that an equation or equivalence holds by definition. -/
partial def byReflexivity : Expr → Option Expr
  | .forallE n ty body info => (.lam n ty · info) <$> byReflexivity body
  | mkApp3 (.const ``Eq levels) ty left _ => mkApp2 (.const ``Eq.refl levels) ty left
  | mkApp2 (.const ``Iff _) left _ => mkApp (.const ``Iff.refl []) left
  | _ => none

/-- One change, to be made in the same way in all terms of a declaration. -/
def everywhere (m : Material) (sample : Expr) : RandomM (Expr → Expr) := do
  if !m.params.isEmpty && (← below 2) == 0 then
    let param ← pick m.params.toArray
    let level ← mutateLevel m (.param param)
    return (·.instantiateLevelParams [param] [level])
  let name ← pick (sample.getUsedConstants.push ``Nat)
  let some old := sample.find? (·.isConstOf name) <|> sample.find? (·.isSort) | return id
  let new ← mutateNode m 0 old
  return (·.replace fun e => if e == old then some new else none)

/-- The kernel counts its heartbeats for each thread and never resets them, hence the new thread. -/
def add (env : Environment) (declaration : Declaration) :=
  (Task.spawn (fun _ => env.addDeclCore 1000000 0 declaration none) .dedicated).get

abbrev Mutant := String × Array ConstantInfo

def mutateValue (m : Material) (info : ConstantInfo) : RandomM Mutant := do
  let (type, value) := (info.type, info.value! true)
  let (how, type, value) ← match ← below 10, byReflexivity type with
    | 0, some proof | 1, some proof => pure ("reflexivity", type, proof)
    | 2, _ | 3, _ => do pure ("type", ← mutate m type, value)
    | 4, _ | 5, _ => do let edit ← everywhere m type; pure ("everywhere", edit type, edit value)
    | _, _ => do pure ("value", type, ← mutate m value)
  let header := { info.toConstantVal with type }
  if info.isTheorem == ((← below 20) != 0) then return (how, #[.thmInfo { header with value }])
  return (how, #[.defnInfo { header with value, hints := .opaque, safety := .safe }])

def inductiveOf (infos : Array ConstantInfo) (isUnsafe := false) : Declaration :=
  let ctor (name : Name) : Constructor := { name, type := (infos.find? (·.name == name)).get!.type }
  let types := infos.toList.filterMap fun
    | .inductInfo v => some { name := v.name, type := v.type, ctors := v.ctors.map ctor }
    | _ => none
  .inductDecl infos[0]!.levelParams infos[0]!.inductiveVal!.numParams types isUnsafe

def valueOf (trial : Nat) : Level → Nat
  | .succ a => valueOf trial a + 1
  | .max a b => max (valueOf trial a) (valueOf trial b)
  | .imax a b => if valueOf trial b == 0 then 0 else max (valueOf trial a) (valueOf trial b)
  | .param name => #[0, 0, 1, 2, 9][(mixHash (hash name) (hash trial)).toNat / 64 % 5]!
  | _ => 0

partial def differsOnlyInSpelling (a b : Expr) : Bool :=
  let same (l k : Level) :=
    l == k || (List.range 200).all fun trial => valueOf trial l == valueOf trial k
  a == b || match a.consumeMData, b.consumeMData with
    | .sort l, .sort k => same l k
    | .const m ls, .const n ks => m == n && ls.isEqv ks same
    | .app f x, .app g y | .lam _ f x _, .lam _ g y _ | .forallE _ f x _, .forallE _ g y _ =>
      differsOnlyInSpelling f g && differsOnlyInSpelling x y
    | .letE _ s x f _, .letE _ t y g _ => [s, x, f].isEqv [t, y, g] differsOnlyInSpelling
    | .proj s i x, .proj t j y => s == t && i == j && differsOnlyInSpelling x y
    | a, b => a == b

/-- Whether two constants have related terms, and are otherwise the same. -/
def agree (related : Expr → Expr → Bool) (a b : ConstantInfo) : Bool :=
  let terms : ConstantInfo → List Expr
    | .recInfo v => v.type :: v.rules.map (·.rhs)
    | info => info.type :: (info.value? true).toList
  let isOtherwiseSame := match a.edit fun _ => default, b.edit fun _ => default with
    | .inductInfo a, .inductInfo b => a == b
    | .ctorInfo a, .ctorInfo b => a == b
    | .recInfo a, .recInfo b => a == b
    | a, b => a.hasValue true && a.isTheorem == b.isTheorem
  isOtherwiseSame && (terms a).isEqv (terms b) related

/-- Lean's kernel never sees a stored recursor. Its replay compares that with the derived one, and
a recursor that differs only up to definitional equality is called `equivalent` here. -/
def compareDerived (env : Environment) (stored : Array ConstantInfo) : String :=
  let derived := declaredWith env stored[0]!.name
  let isEquivalent (x y : Expr) := differsOnlyInSpelling x y ||
    !x.hasLooseBVars && (Kernel.check env {} x).isOk && Kernel.isDefEqGuarded env {} x y
  if stored.isEqv derived (agree (· == ·)) then "accepted"
  else if stored.isEqv derived (agree isEquivalent) then "equivalent" else "rejected"

def mutateStored (m : Material) : ConstantInfo → RandomM ConstantInfo
  | .inductInfo v => .inductInfo <$> pick #[
      { v with isRec := !v.isRec }, { v with numIndices := v.numIndices + 1 },
      { v with numParams := v.numParams - 1, numIndices := v.numIndices + 1 },
      { v with numParams := v.numParams + 1 },
      { v with ctors := v.ctors.reverse }, { v with ctors := v.ctors.drop 1 }]
  | .ctorInfo v => .ctorInfo <$> pick #[
      { v with cidx := v.cidx + 1 }, { v with numFields := v.numFields - 1 },
      { v with numParams := v.numParams + 1 }, { v with induct := ``Nat }]
  | .recInfo v => do
    let i ← below v.rules.length
    let rules ← v.rules.mapIdxM fun j rule => do
      if i == j then return { rule with rhs := ← mutate m rule.rhs } else return rule
    .recInfo <$> pick #[{ v with rules }, { v with rules }, { v with type := ← mutate m v.type },
      ← pick #[{ v with k := !v.k }, { v with rules := v.rules.reverse },
        { v with rules := v.rules.drop 1 }, { v with numMinors := v.numMinors + 1 },
        { v with numIndices := v.numIndices + 1 }]]
  | other => pure other

def positions (infos : Array ConstantInfo) (test : ConstantInfo → Bool) : Array Nat :=
  (Array.range infos.size).filter (test infos[·]!)

def mutateInductive (m : Material) (original : Array ConstantInfo) : RandomM Mutant := do
  let one (isRecursor : Bool) := pick (positions original fun c => (c matches .recInfo _) == isRecursor)
  let (how, infos) ← match ← below 5 with
    | 0 => ("stored", ·) <$> original.modifyM (← below original.size) (mutateStored m)
    | 1 => ("recursor", ·) <$> original.modifyM (← one true) (mutateStored m)
    | 2 => do
      let edit ← everywhere m (← pick original).type
      pure ("everywhere-inductive", original.map (·.edit edit))
    | _ => ("constructor", ·) <$> original.modifyM (← one false) fun info => do
      let type ← mutate m info.type
      return info.edit fun _ => type
  if how != "constructor" || (← below 4) == 0 then return (how, infos)
  -- With recursors that fit, the mutant can be rejected only for the reason that Lean has.
  let derive (isUnsafe : Bool) := (add m.env (inductiveOf infos isUnsafe)).toOption
  let fitted := derive false <|> derive true
  return (how, fitted.elim infos (declaredWith · infos[0]!.name |>.map passOffAsSafe))

def judge (env : Environment) (infos : Array ConstantInfo) : String :=
  let declaration := match infos[0]! with
    | .thmInfo v => .thmDecl v
    | .defnInfo v => .defnDecl v
    | _ => inductiveOf infos
  match add env declaration with
  | .ok env => if infos[0]!.isInductive then compareDerived env infos else "accepted"
  | .error .deterministicTimeout | .error .excessiveMemory | .error .deepRecursion => "undecided"
  | .error _ => "rejected"

/-- Writes `imax a b` as `max a b` where `b` cannot be zero, which is how `imax` is defined. -/
def withoutNeedlessIMax : Level → Level
  | .succ a => .succ (withoutNeedlessIMax a)
  | .max a b => .max (withoutNeedlessIMax a) (withoutNeedlessIMax b)
  | .imax a b =>
    (if b.isNeverZero then Level.max else .imax) (withoutNeedlessIMax a) (withoutNeedlessIMax b)
  | level => level

/-- Lean's comparison of levels is incomplete: it does not see that `imax (u + 1) 1` is `u + 1`.
A mutant is `respelt` if Lean rejects it, but accepts it with equal levels that are spelt otherwise.
It has `twins` if Lean takes two spellings of one nested type for two types. -/
def verdictOn (env : Environment) (mutant original : Array ConstantInfo) : String := Id.run do
  if mutant.isEqv original (agree (· == ·)) then return "unchanged"
  let verdict := judge env mutant
  let isRespelling (a b : ConstantInfo) :=
    a matches .recInfo _ || differsOnlyInSpelling a.type b.type
  if verdict == "accepted" && mutant.size > original.size &&
    (mutant.zip original).all isRespelling.uncurry then return "twins"
  if verdict != "rejected" then return verdict
  if mutant.isEqv original (agree differsOnlyInSpelling) then return "respelt"
  let plainer := mutant.map (·.edit (·.replaceLevel (withoutNeedlessIMax ·)))
  let isPlainer := !plainer.isEqv mutant (agree (· == ·))
  return if isPlainer && judge env plainer != "rejected" then "respelt" else verdict

def main (arguments : List String) : IO Unit := do
  let seed :: count :: modules := arguments | throw (.userError "usage: SEED COUNT MODULE…")
  let imports := modules.toArray.map String.toName
  initSearchPath (← getBuildDir)
  let env ← importModules (imports.map ({ module := · })) {} (leakEnv := true)
  let all := env.header.moduleData.flatMap (·.constants)
    |>.filter fun c => !c.isUnsafe && !c.isPartial
  let (values, types) := (positions all (·.hasValue true), positions all (·.isInductive))
  let intricate := positions all fun | .inductInfo v => v.isRec || v.numIndices > 0 | _ => false
  let mut (random, constants, made) := (mkStdGen seed.toNat!, #[], 0)
  while made < count.toNat! do
    let next : RandomM (Name × String × Mutant) := do
      let position ← pick (← pick (.replicate 6 values ++ #[types, intricate]))
      let info := all[position]!
      let neighbours := all.extract (position - 20) (position + 20)
      let m := { env, neighbours, params := info.levelParams }
      let copy := copyUnder (.mkSimple s!"m{made}") (declaredWith env info.name)
      let (how, infos) ← if info.isInductive then mutateInductive m copy else mutateValue m copy[0]!
      return (info.name, verdictOn env infos copy, how, infos)
    let ((original, verdict, how, infos), later) ← next.run random
    random := later
    if verdict == "unchanged" then continue
    IO.println s!"{verdict} {how} {original}"
    (constants, made) := (constants ++ infos, made + 1)
  writeForged imports constants
