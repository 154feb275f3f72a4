import Lean.Meta.Tactic.Util
import Lean.PrettyPrinter
import Warm.Shapes

/-!
# What a gap can use

Its hypotheses, the project's definitions and the linked items' theorems, and the logic of a claim.
-/

namespace Proofgraph.Warm
open Lean Meta

/-- The modules that bear on one gap. -/
structure Scope where
  /-- The project's own, whose definitions may be unfolded. -/
  own : Array Name
  /-- Those of the items that the gap's prose links to. -/
  linked : Array Name
  deriving FromJson

/-- Whether a constant is a definition of the project's that can be unfolded here. -/
def Scope.canUnfold (scope : Scope) (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).all (scope.own.contains env.header.moduleNames[·.toNat]!) &&
    isMathematics (privateToUserName name) && env.find? name matches some (.defnInfo _) &&
    !env.isProjectionFn name && !isAuxRecursor env name

/-- The theorems of the linked items. -/
def Scope.theorems (scope : Scope) : MetaM (Array Name) := do
  let env ← getEnv
  let infos := (scope.linked.filterMap env.getModuleIdx?).flatMap fun index =>
    env.header.moduleData[index.toNat]!.constants
  infos.filterMapM fun info => do
    let isUsable := isMathematics info.name && env.contains info.name
    return if ← pure isUsable <&&> isProp info.type then some info.name else none

def hypotheses : MetaM (Array LocalDecl) := do
  (← getLCtx).decls.toArray.reduceOption.filterM fun decl =>
    pure !decl.isImplementationDetail <&&> isProp decl.type

/-- The project's definitions in some terms, and those in their values. -/
partial def Scope.definitions (scope : Scope) (terms : Array Expr) (found : Array Name := #[]) :
    MetaM (Array Name) := do
  let env ← getEnv
  (terms.flatMap (·.getUsedConstants)).foldlM (init := found) fun found name => do
    if found.contains name || !scope.canUnfold env name || (← isInstance name) then return found
    scope.definitions (← getConstInfo name).value?.toArray (found.push name)

inductive Connective where
  | «forall» | and | iff | «exists» | or | not | equation | order | other
  deriving ToJson, BEq

def connectiveOf (claim : Expr) : Connective :=
  let claim := normalize claim
  if claim.isForall then .forall else
  ([(``And, .and), (``Iff, .iff), (``Exists, .exists), (``Or, .or), (``Not, .not), (``Eq, .equation),
    (``LE.le, .order), (``LT.lt, .order)].lookup claim.getAppFn.constName).getD .other

/-- A claim with its definitions unfolded until a connective shows, as `intro` sees it. -/
def opened (claim : Expr) : MetaM Expr := do
  let mut claim := (← instantiateMVars claim).headBeta.cleanupAnnotations
  for _ in [0:16] do
    if connectiveOf claim != .other then break
    let some next ← unfoldDefinition? (← whnfCore claim) | return ← whnfCore claim
    claim := next.headBeta.cleanupAnnotations
  return claim

/-- A name like `wanted` that is not `taken`, and means nothing yet. -/
def fresh (taken : Array Name) (wanted : Name) : MetaM Name := do
  let mut name := wanted
  for index in [1:1000] do
    unless taken.contains name || (← getLCtx).usesUserName name || (← getEnv).contains name do break
    name := wanted.appendAfter (toString index)
  return name

/-- A new name for each variable and assumption that `intro` can bring in. -/
def introNames (claim : Expr) : MetaM (Array Name) := do
  let binders ← forallTelescope claim fun xs _ => xs.mapM fun x => do
    let name ← x.fvarId!.getUserName
    let usual := if ← isProof x then `h else `x
    return if name.hasMacroScopes then usual else name
  let binders := if binders.isEmpty then #[`h] else binders
  binders.foldlM (fun taken name => taken.push <$> fresh taken name) #[]

end Proofgraph.Warm
