module
public import Proofgraph.Recovery
public meta import Lean.Meta.Tactic.Clear
public meta import Lean.Meta.Tactic.Intro
public meta import Lean.Util.CollectFVars

/-!
# Labels

Which local names belong to a fact or step, and so what a later step can see. Names are registered,
never recognised by their spelling.
-/

public meta section
namespace Proofgraph
open Lean Elab Tactic Meta
variable {α : Type}

/-- A local name that a form introduced, or that a tactic derived from one. -/
structure Local where
  name : Name
  /-- The labels of which a step must cite one to see it. With none, every step sees it. -/
  shownBy : List Name := []
  /-- It says nothing that a step could use. -/
  hidden : Bool := false
  /-- The `suppose`s whose variables and assumptions lead its type, outermost first. -/
  within : List Name := []
  /-- For a `suppose`, how many variables and assumptions it adds. -/
  opens : Nat := 0
  /-- `under` takes it for those scopes, since it opened the last of them or is a placeholder. -/
  isScope : Bool := false
  /-- Why its claim could not be read. -/
  unreadable : Option Failure := none
  deriving Inhabited

/-- The registered names of one declaration, latest first. -/
initialize localsExt : EnvExtension (Option Name × List Local) ←
  registerEnvExtension (pure (none, [])) (asyncMode := .local)

def getLocals : TacticM (List Local) := do
  let (owner, locals) := localsExt.getState (← getEnv)
  return if owner == (← Term.getDeclName?) then locals else []

def setLocals (locals : List Local) : TacticM Unit := do
  let owner ← Term.getDeclName?
  setEnv (localsExt.setState (← getEnv) (owner, locals))

def register (entry : Local) : TacticM Unit := do
  setLocals (entry :: (← getLocals).filter (·.name != entry.name))

def findLocal? (name : Name) : TacticM (Option Local) :=
  return (← getLocals).find? (·.name == name)

/-- Step `2.1` is the hypothesis `s2_1`, and fact `F1` is the hypothesis `F1`. -/
def hypothesisOf (label : String) : Name :=
  .mkSimple (if label.front.isDigit then "s" ++ label.replace "." "_" else label)

/-- Leaves the label's mark in the main goal, and adds its claim as a hypothesis. -/
def bindLabel (form label : String) (claim proof : Expr) (entry : Local) : TacticM Unit := do
  let goal ← getMainGoal
  goal.withContext do
    let target ← goal.getType
    let rest ← mkFreshExprSyntheticOpaqueMVar (.forallE entry.name claim target .default)
      (← goal.getTag)
    goal.assign <| mkApp6 (.const ``mark [← getLevel target]) (mkStrLit form) (mkStrLit label)
      claim target proof rest
    let mut next := (← rest.mvarId!.intro1P).2
    if (← findLocal? entry.name).isSome then
      if let some old := (← getLCtx).findFromUserName? entry.name then
        next ← next.tryClear old.fvarId
    replaceMainGoal [next]
    register entry

/-- What each name means in a context. Looking names up one by one would search it every time. -/
def byName (context : LocalContext) : NameMap LocalDecl :=
  context.foldl (fun names decl => names.insert decl.userName decl) {}

/-- Runs `k` without those of the `hidden` locals that no other local mentions. -/
def without (hidden : Array FVarId) (k : TacticM α) : TacticM α := do
  let hidden := hidden.foldl (·.insert ·) ({} : FVarIdSet)
  let mut context ← getLCtx
  let mut mentioned : CollectFVars.State := {}
  for id in context.getFVarIds.reverse do
    if hidden.contains id && !mentioned.fvarSet.contains id then
      context := context.erase id
    else
      let decl ← id.getDecl
      mentioned := collectFVars mentioned (← instantiateMVars decl.type)
      if let .ldecl (value := value) .. := decl then
        mentioned := collectFVars mentioned (← instantiateMVars value)
  withLCtx context ((← getLocalInstances).filter (context.containsFVar ·.fvar)) k

/-- Registers the hypotheses that one tactic, which turned `before` into `after`, derived from
labels. What `obtain` takes out of a step is then seen only by those who cite that step. -/
def registerDerived (before after : MVarId) : TacticM Unit := after.withContext do
  let old := (← before.getDecl).lctx
  let new ← getLCtx
  let term ← instantiateMVars (.mvar before)
  let (oldNames, newNames, used) := (byName old, byName new, (collectFVars {} term).fvarSet)
  let shownBy := (← getLocals).flatMap fun entry => Id.run do
    let some decl := oldNames.find? entry.name | return []
    let moved := !new.contains decl.fvarId && newNames.contains entry.name
    return if !moved && used.contains decl.fvarId then entry.shownBy else []
  for decl in new do
    if old.contains decl.fvarId || !(← isProp decl.type) then continue
    if decl.type.getForallBody.isConstOf ``Supposed then continue
    let moved := (oldNames.find? decl.userName).any (!new.contains ·.fvarId)
    unless moved || shownBy.isEmpty && (← findLocal? decl.userName).isNone do
      register { name := decl.userName, shownBy }

/-- What a form is stated and proved in. -/
structure View where
  /-- The `suppose`s that it stands under, outermost first. -/
  within : List Name := []
  /-- Their variables and assumptions. -/
  scope : Array Expr := #[]
  /-- Each local that was specialised to the scope, with the term that it stands for. -/
  specialised : Array (Expr × Expr) := #[]
  /-- A cited label whose claim could not be read. -/
  unreadable : Option Expr := none

/-- Puts back what the specialised locals stand for. -/
def View.expand (view : View) (e : Expr) : MetaM Expr := do
  let (locals, values) := view.specialised.unzip
  return (← instantiateMVars e).replaceFVars locals values

def View.forall (view : View) (e : Expr) : MetaM Expr := do
  mkForallFVars view.scope (← view.expand e)

def View.lambda (view : View) (e : Expr) : MetaM Expr := do
  mkLambdaFVars view.scope (← view.expand e)

/-- Opens the given `suppose`s, passing on the variables and assumptions of each. -/
def withScopes (scopes : List Name) (opened : List (Name × Array Expr))
    (k : List (Name × Array Expr) → TacticM α) : TacticM α := do
  let name :: scopes := scopes | k opened
  let entry := (← findLocal? name).get!
  let outer := entry.within.toArray.flatMap fun name => (opened.lookup name).get!
  let type ← instantiateForall (← getLocalDeclFromUserName name).type outer
  forallBoundedTelescope type entry.opens fun xs _ => withScopes scopes (opened ++ [(name, xs)]) k

/-- Adds a copy of each local, applied to the variables and assumptions of its scope. -/
def withSpecialised (locals : List (LocalDecl × Array Expr)) (view : View)
    (k : View → TacticM α) : TacticM α := do
  let (decl, arguments) :: locals := locals | k view
  let value := mkAppN decl.toExpr arguments
  let type := (← instantiateMVars (← instantiateForall decl.type arguments)).replace fun e =>
    (view.specialised.find? (·.2 == e)).map (·.1)
  let next x :=
    withSpecialised locals { view with specialised := view.specialised.push (x, value) } k
  if ← isProp type then withLocalDeclD decl.userName type next
  else withLetDecl decl.userName type value next

/-- Runs `k` under the scopes, seeing no label that is not cited and, for a fact, no hypothesis. -/
def withView (isFact : Bool) (scopes cited : Array Syntax) (k : View → TacticM α) : TacticM α :=
  withMainContext do
  let lookUp (name : Syntax) : TacticM Local := do
    let some entry ← findLocal? name.getId.eraseMacroScopes
      | throwErrorAt name "`{name}` is not a fact or step that comes before this one"
    return entry
  let cited ← cited.mapM lookUp
  let within ← scopes.toList.flatMapM fun name => do
    let entry ← lookUp name
    if entry.isScope then return entry.within
    if entry.opens == 0 then throwErrorAt name "`{name}` is not a `suppose`"
    return entry.within ++ [entry.name]
  let within := within.eraseDups
  let context ← getLCtx
  let names := byName context
  let locals := (← getLocals).reverse.filterMap fun entry => (names.find? entry.name).map (entry, ·)
  let isCited (entry : Local) := entry.shownBy.any fun name => cited.any (·.name == name)
  let (shown, hidden) := locals.partition fun (entry, _) =>
    !entry.hidden && (entry.shownBy.isEmpty || isCited entry)
  let unreadable := hidden.find? fun (entry, _) => entry.unreadable.isSome && isCited entry
  let hypotheses ← if !isFact then pure #[] else context.getFVarIds.filterM fun id => do
    let decl ← id.getDecl
    return !decl.isAuxDecl && (← isProp decl.type) && (← isClass? decl.type).isNone
  withScopes within [] fun opened => do
    let general := shown.filterMap fun (entry, decl) => do
      guard !entry.within.isEmpty
      return (decl, (← entry.within.mapM (opened.lookup ·)).toArray.flatten)
    let scope := opened.toArray.flatMap (·.2)
    let view := { within, scope, unreadable := unreadable.map (·.2.toExpr) }
    withSpecialised general view fun view => do
      without (hypotheses ++ (hidden.map (·.2.fvarId) ++ general.map (·.1.fvarId))) (k view)

end Proofgraph
