import Lean
import Auditor.Scan

/-!
# Erasing what has no bearing on a statement

The erased term is what a reviewer is shown, and what that text must be read back as. It leaves out
the same things as a fingerprint does.
-/

namespace Auditor
open Lean Meta

/-- In doubt it is no proof, and so is neither erased nor hidden. -/
def isProofTerm (e : Expr) : MetaM Bool := do
  try isProof e catch _ => return false

/-- What stands for a proof of `statement`. Lean prints it as `⋯`. -/
def erasedProof (statement : Expr) : Expr := .app (.const ``lcProof []) statement

def isErasedProof (e : Expr) : Bool := e.isAppOfArity ``lcProof 1

/-- What a mark in a definition stands for. The project's copy of the tactics is not trusted, so the
mark is unfolded like any other definition. -/
def withoutMark? (env : Environment) (e : Expr) : Option Expr := do
  guard (e.isAppOf `Proofgraph.mark && e.getAppNumArgs ≥ 6)
  let .defnInfo { levelParams, value, .. } ← env.find? `Proofgraph.mark | none
  let arguments := e.getAppArgs
  let body := (value.instantiateLevelParams levelParams e.getAppFn.constLevels!).beta (arguments.extract 0 6)
  -- The mark's body is a function that ignores its one argument.
  let .app (.lam _ _ (.app rest proof) _) ignored := body | none
  return (rest.instantiate1 ignored).beta (#[proof.instantiate1 ignored] ++ arguments.extract 6 arguments.size)

/-- Erases proofs, marks, metadata, the default values of parameters and the position of each
`sorry`. With `keepsNames`, a hypothesis that `e` itself binds is left in place where it is used. -/
partial def erase (e : Expr) (keepsNames := false) : MetaM Expr := do
  (visit (← getLCtx) e).run
where
  visit (outer : LocalContext) (e : Expr) : MonadCacheT ExprStructEq Expr MetaM Expr :=
    checkCache (ExprStructEq.mk e) fun _ => withIncRecDepth do
      let under (x body : Expr) := return (← visit outer (body.instantiate1 x)).abstract #[x]
      if let .mdata _ e := e then return ← visit outer e
      if keepsNames && e.isFVar && !outer.containsFVar e then return e
      if ← isProofTerm e then return erasedProof (← inferType e)
      if let some rest := withoutMark? (← getEnv) e then return ← visit outer rest
      if e.isOptParam || e.isAutoParam then return ← visit outer e.appFn!.appArg!
      if e.isAppOf ``sorryAx && e.getAppNumArgs ≥ 2 then
        let type ← inferType e
        return mkApp2 (.const ``sorryAx [(← getLevel type).normalize]) (← visit outer type)
          (toExpr false)
      match e with
      | .app .. => return mkAppN (← visit outer e.getAppFn) (← e.getAppArgs.mapM (visit outer))
      | .proj name index e => return .proj name index (← visit outer e)
      | .lam name type body info => withLocalDecl name info type fun x =>
        return .lam name (← visit outer type) (← under x body) info
      | .forallE name type body info => withLocalDecl name info type fun x =>
        return .forallE name (← visit outer type) (← under x body) info
      | .letE name type value body nondep =>
        if ← isProofTerm value then return ← visit outer (body.instantiate1 value)
        withLetDecl name type value fun x =>
          return .letE name (← visit outer type) (← visit outer value) (← under x body) nondep
      | _ => return e

/-- What an erased term mentions, leaving out the statements of its proofs. -/
def scanErased (erased : Expr) : Scan :=
  scan #[erased.replace fun e => guard (isErasedProof e) *> some (.sort 0)]

def constantsOf (erased : Expr) : Array Name := (scanErased erased).constants.toArray

/-- The terms that say what a constant is. The kernel never unfolds an `opaque`. -/
def definingTerms : ConstantInfo → Array Expr
  | .defnInfo v => #[v.type, v.value]
  | info => #[info.type]

end Auditor
