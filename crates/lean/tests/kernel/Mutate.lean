/-! Changes one place of a real declaration of the given modules, or of what they import. -/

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
  if (← below 12) == 0 then
    -- These keep the meaning, and test the rules that go by how a term is written.
    let (ty, value, body) := (Expr.sort 0, mkConst ``True, e.liftLooseBVars 0 1)
    return ← pick #[.app (.lam `p ty body .default) value, .letE `p ty value body false]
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

def mutateValue (m : Material) (info : ConstantInfo) : RandomM Case := do
  let (type, value) := (info.type, info.value! true)
  let (how, type, value) ← match ← below 10, byReflexivity type with
    | 0, some proof | 1, some proof => pure ("reflexivity", type, proof)
    | 2, _ | 3, _ => do pure ("type", ← mutate m type, value)
    | 4, _ | 5, _ => do let edit ← everywhere m type; pure ("everywhere", edit type, edit value)
    | _, _ => do pure ("value", type, ← mutate m value)
  let header := { info.toConstantVal with type }
  if info.isTheorem == ((← below 20) != 0) then return (how, #[.thmInfo { header with value }])
  return (how, #[.defnInfo { header with value, hints := .opaque, safety := .safe }])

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

def mutateInductive (m : Material) (original : Array ConstantInfo) : RandomM Case := do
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

def main (arguments : List String) : IO Unit := forgeMany arguments fun env => do
  let all := env.header.moduleData.flatMap (·.constants)
    |>.filter fun c => !c.isUnsafe && !c.isPartial && (!c.isInductive || c.all.head! == c.name)
  let (values, types) := (positions all (·.hasValue true), positions all (·.isInductive))
  let intricate := positions all fun | .inductInfo v => v.isRec || v.numIndices > 0 | _ => false
  return fun root => do
    repeat
      let position ← pick (← pick (.replicate 6 values ++ #[types, intricate]))
      let info := all[position]!
      let neighbours := all.extract (position - 20) (position + 20)
      let m := { env, neighbours, params := info.levelParams }
      let copy := copyUnder root (declaredWith env info.name)
      let (how, infos) ← if info.isInductive then mutateInductive m copy else mutateValue m copy[0]!
      unless infos.isEqv copy areSame do return (s!"{how} {info.name}", infos)
    unreachable!
