import Lean

/-!
# Following a route through a proof

The audit has found the locals and claims of a proof, and says where they are. `route.rs` in the
`audit` crate writes this format.
-/

namespace Auditor
open Lean Meta

/-- A subterm, and the local that the innermost binder around it stands for. -/
abbrev Route.Position := Nat × Option Nat

structure Route.Local where
  binder : Position
  value : Option Position
  /-- The last of the locals that are in scope where it is introduced. -/
  after : Option Nat
  /-- It is neither a label nor a proved side fact. -/
  is_shown : Bool
  deriving FromJson

structure Route.Claim where
  form : String
  label : String
  claim : Position
  rest : Nat
  after : Option Nat
  deriving FromJson

structure Route where
  /-- The subterms after the whole proof: each as an earlier one, and which child of that it is. -/
  subterms : Array (Nat × Nat)
  locals : Array Route.Local
  claims : Array Route.Claim
  deriving FromJson

/-- A claim in its local context. -/
structure Mark where
  form : String
  label : String
  claim : Expr
  /-- The proof that goes on from the claim. Its variables have not been filled in. -/
  rest : Expr

/-- The state of a proof just after a local is introduced. -/
structure Route.Scope where
  context : LocalContext := {}
  instances : LocalInstances := #[]
  /-- What the binders around that local's body stand for, outermost first. -/
  bound : Array Expr := #[]
  /-- The locals in scope that are shown, each with its number among all the shown ones. -/
  shown : Array (Nat × Expr) := #[]
  deriving Inhabited

private def children (e : Expr) : List Expr :=
  match e.consumeMData with
  | .app a b | .lam _ a b _ | .forallE _ a b _ => [a, b]
  | .letE _ type value body _ => [type, value, body]
  | .proj _ _ e => [e]
  | _ => []

/-- Calls `onLocal` on each shown local and then `onClaim` on each claim, each in its own local
context. Both are also given the shown locals in scope. Terms and the names of locals are first
passed through `prepare` and `rename`. -/
def Route.follow {m : Type → Type} [Monad m] [MonadLiftT MetaM m] [MonadControlT MetaM m]
    (route : Route) (proof : Expr) (prepare : Expr → m Expr) (rename : Name → Name)
    (onLocal : Array (Nat × Expr) → Expr → m Unit) (onClaim : Array (Nat × Expr) → Mark → m Unit) :
    m Unit := do
  let lost {α : Type} : m α := (throwError "the proof is not the one that was audited" : MetaM α)
  let mut subterms := #[proof]
  for (parent, which) in route.subterms do
    let some child := subterms[parent]?.bind (children · |>.drop which |>.head?) | lost
    subterms := subterms.push child
  let mut scopes : Array Scope := #[]
  let mut count := 0
  let scopeAt (scopes : Array Scope) (index : Option Nat) := (index.bind (scopes[·]?)).getD {}
  let termAt (scopes : Array Scope) (position : Position) : m Expr :=
    return (← prepare subterms[position.1]!).instantiateRev (scopeAt scopes position.2).bound
  for step in route.locals do
    let (name, type, info) ← match subterms[step.binder.1]!.consumeMData with
      | .lam name type _ info => pure (name, type, info)
      | .letE name type .. => pure (name, type, .default)
      | _ => lost
    let (outer, before) := ((scopeAt scopes step.binder.2).bound, scopeAt scopes step.after)
    let type := (← prepare type).instantiateRev outer
    let name := before.context.getUnusedName (rename name)
    let enter (x : Expr) : m Scope := do
      if step.is_shown then onLocal before.shown x
      let shown := if step.is_shown then before.shown.push (count, x) else before.shown
      return {
        context := ← (getLCtx : MetaM _), instances := ← (getLocalInstances : MetaM _)
        bound := outer.push x, shown }
    let value ← step.value.mapM (termAt scopes)
    scopes := scopes.push <| ← withLCtx before.context before.instances <| match value with
      | some value => withLetDecl name type value enter
      | none => withLocalDecl name info type enter
    if step.is_shown then count := count + 1
  for { form, label, claim, rest, after } in route.claims do
    let { context, instances, shown, .. } := scopeAt scopes after
    let mark := { form, label, claim := ← termAt scopes claim, rest := subterms[rest]! }
    withLCtx context instances (onClaim shown mark)

end Auditor
