import Auditor.Printer.Read
import Auditor.Printer.Scope

/-!
# The project's instances that a text may leave out

The project's attributes do not count, so any of its definitions whose type is a class could be
what a reader takes a symbol for. One is left out only where no other gives that symbol another
meaning, by whatever route: an `Add` contests an `HAdd`, and a `Monoid` a `Mul`.
-/

namespace Auditor.Printer
open Lean Meta

def tryAddInstance (name : Name) : MetaM Unit := do
  try
    if !(← isReducible name) && !(← isProjectionFn name) then
      setReducibilityStatus name instanceReducibility
    addInstance name .global (prio := 20)
  catch _ => pure ()

/-- The project's definitions in scope that could be instances, each with the project's constants
at the heads of its class and of that class's arguments. -/
def possibleInstances : ScopeM (Array (Entry × Array Name)) := do
  if let some known := (← get).possibleInstances then return known
  let context ← read
  let mut found := #[]
  for module in List.range context.table.modules.size do
    unless context.table.scopes[context.subject]!.testBit module do continue
    for info in context.table.loaded.getD module #[] do
      let conclusion := info.type.getForallBody.consumeMData
      unless info.isDefinition && conclusion.getAppFn.isConst do continue
      let own (e : Expr) := do
        let entry ← context.table.inProject module (← e.consumeMData.getAppFn.constName?)
        guard (!entry.info.hints.isAbbrev) *> pure entry
      let isPossible := (own conclusion).elim (isClass context.table.init conclusion.getAppFn.constName)
        (·.info.isInductive)
      if isPossible then
        let heads := (#[conclusion] ++ conclusion.getAppArgs).filterMap own
        found := found.push (Entry.of module info, heads.map context.shownName)
  modify ({ · with possibleInstances := found })
  return found

/-- Makes available those of them that could bear on a term with these constants beneath it. -/
def supplyInstances (near : NameSet) : ScopeM (Array Name) := do
  (← possibleInstances).filterMapM fun (entry, heads) => do
    unless heads.isEmpty || heads.any near.contains do return none
    let head := (← read).rename entry.module entry.info.type.getForallBody.consumeMData.getAppFn.constName
    if (← getEnv).contains head && !isClass (← getEnv) head then return none
    try
      let info ← supply entry
      return if isClass (← getEnv) head then some info.name else none
    catch _ => return none

/-- Does Lean find another meaning for an instance, from `candidates` without those `omitted`? -/
partial def hasOtherMeaning (instance_ : Expr) (candidates omitted : Array Name) : MetaM Bool := do
  let env ← getEnv
  let found ← try
      modifyEnv (instanceExtension.modifyState · (omitted.foldl (·.eraseCore ·)))
      resetSynthInstanceCache
      synthInstance? (← inferType instance_)
    finally setEnv env
  let some found := found | return false
  let used := found.getUsedConstants.filter candidates.contains
  if used.isEmpty then return false
  unless ← withNewMCtxDepth (withTransparency .all (isDefEq instance_ found)) do return true
  -- A copy of it could stand in front of a rival.
  let copies := used.filter fun name => !instance_.getUsedConstants.contains name && !omitted.contains name
  copies.anyM fun copy => hasOtherMeaning instance_ candidates (omitted.push copy)

/-- The project's definitions in an instance without which Lean finds another. In doubt it does. -/
def contestedIn (instance_ : Expr) : ScopeM (Array Name) := do
  let key := instance_.replace fun e => guard e.isFVar *> some (.sort 0)
  if let some known := (← get).contested[key]? then return known
  let candidates ← supplyInstances (← beneath (constantsOf instance_))
  let own ← (constantsOf instance_).filterM fun name =>
    return candidates.contains name && !(← isProjectionFn name)
  let env ← getEnv
  let contested ← try
      unless own.isEmpty do candidates.forM (tryAddInstance ·)
      own.filterM fun name =>
        (tryCatchRuntimeEx (bounded (hasOtherMeaning instance_ candidates #[name])) fun _ =>
          return true : MetaM Bool)
    finally setEnv env; resetSynthInstanceCache
  modify fun s => { s with contested := s.contested.insert key contested }
  return contested

/-- The project's instances in an erased term that stand where a reader could think of another. -/
def contested (erased : Expr) : ScopeM NameSet := do
  let (env, added) := (← getEnv, (← get).added)
  let own := (constantsOf erased).filter fun name => added.contains name && (env.find? name).any
    fun info => info.isDefinition && isClass env info.type.getForallBody.consumeMData.getAppFn.constName
  let found ← IO.mkRef ({} : NameSet)
  unless own.isEmpty do
    forEachExpr' erased fun e => do
      if isErasedProof e || (e.find? (own.contains ·.constName)).isNone then return false
      if isClass env (← inferType e).consumeMData.getAppFn.constName then
        if (← isProofTerm e) || (← isDecision e) then return false
        let names ← contestedIn e
        found.modify (names.foldl (·.insert ·))
      return true
  found.get

/-- Runs `k` with the project's instances that a reader of `term` may take for granted: those
beneath it that the caller allows and nothing contests, and the parents of its classes. Any pinned
instance comes before them. -/
def withInstances {α : Type} (term erased : Expr) (k : ScopeM α) : ScopeM α := do
  -- A local definition is shown only with the claims that mention it.
  let mentioned := (scanErased erased).variables
  let locals ← (← getLocalInstances).filterM fun { fvar, .. } =>
    return mentioned.contains fvar.fvarId! || (localValue? (← fvar.fvarId!.getDecl)).isNone
  let k := withLCtx (← getLCtx) locals k
  let { table, inferable, .. } ← read
  let contested ← contested erased
  let added := (← get).added
  let isInferable (name : Name) := (added.find? name).any fun entry => entry.module.any fun module =>
    inferable.contains (table.modules[module]!.name, toString entry.info.name)
  let data ← (← beneath (constantsOf erased)).toArray.filterM fun name =>
    return isInferable name && !contested.contains name ||
      (← getProjectionFnInfo? name).any (·.fromClass)
  -- Which proof is found makes no difference, but reading back needs one.
  let proofs := term.getUsedConstants.filter fun name => (added.find? name).any (isTheorem ·.info)
  let instances ← (data ++ proofs).filterM fun name => do
    return (← isClass? (← getConstInfo name).type).isSome
  if instances.isEmpty then return ← k
  let env ← getEnv
  try
    instances.forM (tryAddInstance ·)
    k
  finally setEnv env; resetSynthInstanceCache

end Auditor.Printer
