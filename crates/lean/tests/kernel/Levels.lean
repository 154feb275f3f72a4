
/-! Claims true relations between random universe levels, of which Lean's kernel misses many. -/

def params : Array Name := #[`u, `v, `w]

def randomLevel : Nat → RandomM Level
  | 0 => pick (#[0, 1, 2] ++ params.map Level.param ++ params.map Level.param)
  | depth + 1 => do
    match ← below 7 with
    | 0 => randomLevel 0
    | 1 | 2 => .succ <$> randomLevel depth
    | 3 | 4 => return .max (← randomLevel depth) (← randomLevel depth)
    | _ => return .imax (← randomLevel depth) (← randomLevel depth)

/-- The values of a level when each parameter is 0, 1 or 9. -/
def values : Level → Array Nat
  | .succ a => (values a).map (· + 1)
  | .max a b => (values a).zipWith max (values b)
  | .imax a b => (values a).zipWith (fun a b => if b == 0 then 0 else max a b) (values b)
  | .param name => (Array.range 27).map fun i => #[0, 1, 9][i / 3 ^ params.idxOf name % 3]!
  | _ => .replicate 27 0

def main (arguments : List String) : IO Unit := forgeMany arguments fun env => do
  let pool ← (Array.range 3000).mapM fun i => randomLevel (1 + i % 3)
  let classes := pool.groupByKey values
  let respell (level : Level) := pick (classes.getD (values level) #[level])
  let (arrow, unit) := ((Expr.forallE `x · · .default), (mkConst ``PUnit [·]))
  return fun name => do
    let levelParams ← pick #[[`u, `v, `w], [`w, `u, `v], [`v, `u, `w]]
    let (a, b) := (← pick pool, ← pick pool)
    let definition (kind : String) (type value : Expr) : Case := (s!"{kind} {type} := {value}",
      #[.defnInfo { name := name.str "d", levelParams, type, value, hints := .opaque, safety := .safe }])
    match ← below 5 with
    | 0 => return definition "sort" (.sort (← respell a)) (unit a)
    | 1 => return definition "successor" (.sort (.succ (← respell a))) (.sort a)
    | 2 => return definition "function" (.sort (← respell (.imax a b))) (arrow (unit a) (unit b))
    | 3 =>
      let pair := mkApp2 (mkConst ``PProd [a, b]) (unit a) (unit b)
      return definition "instance" (.sort (← respell (.max 1 (.max a b)))) pair
    | _ =>
      -- With two constructors, the recursor is the same whatever the universe of the field.
      let (type, high) := (name.str "T", ← respell (.max a b))
      let field := arrow (unit 0) (mkConst type (levelParams.map .param))
      let ctors := ["yes", "no"].map fun ctor => { name := type.str ctor, type := field }
      let declaration := .inductDecl levelParams 0 [{ name := type, type := .sort high, ctors }] false
      let infos := (add env declaration).toOption.elim #[] (declaredWith · type)
      return (s!"field {a} ≤ {high}", infos.map (swapping (unit 0) (unit a)))
