import Lean.Expr
import Lean.Util.PtrSet

/-!
# Scanning terms

One pass over a term finds what it mentions. The same pass recomputes the data that Lean caches in
each node: the kernel believes that data, and a module could have written anything there.
-/

namespace Auditor
open Lean

structure Scan where
  constants : NameSet := {}
  variables : Array FVarId := #[]
  /-- The cached data of some node is false. -/
  forged : Bool := false

-- Not inlined, or the compiler would see that they rebuild the node at hand, and reuse it.
@[noinline] private def rebuild1 {α β : Type} (make : α → β) (a : α) := make a
@[noinline] private def rebuild2 {α β γ : Type} (make : α → β → γ) (a : α) (b : β) := make a b

def honestName : Name → Bool
  | .anonymous => true
  | name@(.str p s) => honestName p && (rebuild2 Name.str p s).hash == name.hash
  | name@(.num p n) => honestName p && (rebuild2 Name.num p n).hash == name.hash

def honestLevel (level : Level) : Bool :=
  let same (other : Level) := other.data == level.data
  match level with
  | .zero => true
  | .succ a => honestLevel a && same (rebuild1 Level.succ a)
  | .max a b => honestLevel a && honestLevel b && same (rebuild2 Level.max a b)
  | .imax a b => honestLevel a && honestLevel b && same (rebuild2 Level.imax a b)
  | .param name => honestName name && same (rebuild1 Level.param name)
  | .mvar _ => false

/-- Is the node's own cached data what its parts give? -/
def honestNode (e : Expr) : Bool :=
  let same (other : Expr) := other.data == e.data
  match e with
  | .bvar i => same (rebuild1 Expr.bvar i)
  | .fvar id => same (rebuild1 Expr.fvar id)
  | .mvar _ => false
  | .sort u => honestLevel u && same (rebuild1 Expr.sort u)
  | .const n us => honestName n && us.all honestLevel && same (rebuild2 Expr.const n us)
  | .app f a => same (rebuild2 Expr.app f a)
  | .lam n t b i => same (rebuild2 (Expr.lam n · · i) t b)
  | .forallE n t b i => same (rebuild2 (Expr.forallE n · · i) t b)
  | .letE n t v b nondep => same (rebuild2 (Expr.letE n t · · nondep) v b)
  | .lit l => same (rebuild1 Expr.lit l)
  | .mdata d b => same (rebuild2 Expr.mdata d b)
  | .proj s i b => honestName s && same (rebuild2 (Expr.proj s) i b)

def Scan.note (scan : Scan) : Expr → Scan
  | .const name _ | .proj name .. => { scan with constants := scan.constants.insert name }
  | .fvar id => { scan with variables := scan.variables.push id }
  | _ => scan

private unsafe def scanShared (terms : Array Expr) : Scan := Id.run do
  let mut scan : Scan := {}
  let mut seen : PtrSet Expr := mkPtrSet
  let mut stack := terms
  while !stack.isEmpty do
    let e := stack.back!
    stack := stack.pop
    if seen.contains e then continue
    seen := seen.insert e
    scan := scan.note e
    unless honestNode e do scan := { scan with forged := true }
    match e with
    | .app a b | .lam _ a b _ | .forallE _ a b _ => stack := (stack.push a).push b
    | .letE _ t v b _ => stack := ((stack.push t).push v).push b
    | .mdata _ b | .proj _ _ b => stack := stack.push b
    | _ => pure ()
  return scan

/-- Scans terms, visiting each shared node once. -/
@[implemented_by scanShared] opaque scan (terms : Array Expr) : Scan := {}

end Auditor
