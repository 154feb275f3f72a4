import Lean.Meta.Tactic.Apply
import Lean.Meta.Tactic.Intro
import Warm.Attempt
import Warm.Scope

/-!
# Chaining hypotheses and theorems

A fact often restates one clause of the item that it links to, and a step often applies one clause
of a fact. This searches backwards through such clauses, and through the lemmas of the goal's shape.
-/

namespace Proofgraph.Warm
open Lean Elab Tactic Meta

/-- Runs the first of the searches that succeeds, and undoes what the others assigned. -/
def firstOf (searches : List (MetaM Bool)) : MetaM Bool := searches.anyM fun search => do
  let saved ← getMCtx
  search <||> (setMCtx saved *> pure false)

/-- Passes `k` each clause of a proved claim: its proof, what it says, and the arguments that it
needs. A clause is reached through `∀`, `∧`, either way of an `↔` or an `=`, and the project's
definitions. -/
partial def withClauses (scope : Scope) (k : Expr → Expr → Array Expr → MetaM Bool)
    (proof claim : Expr) (needs : Array Expr := #[]) : MetaM Bool := do
  let claim := claim.headBeta.cleanupAnnotations
  let next (proof claim : Expr) := withClauses scope k proof claim needs
  let inner : MetaM Bool := do
    if claim.isForall then
      let (arguments, _, body) ← forallMetaTelescope claim
      return ← withClauses scope k (mkAppN proof arguments) body (needs ++ arguments)
    let part (name : Name) (a b : Expr) := mkApp3 (mkConst name) a b proof
    match_expr claim with
    | And a b => firstOf [next (part ``And.left a b) a, next (part ``And.right a b) b]
    | Iff a b =>
      let way (name : Name) (assumed concluded : Expr) : MetaM Bool := do
        let argument ← mkFreshExprMVar assumed
        withClauses scope k (.app (part name a b) argument) concluded (needs.push argument)
      firstOf [way ``Iff.mp a b, way ``Iff.mpr b a, k (part ``Iff.symm a b) (mkIff b a) needs]
    | Eq type a b =>
      let swapped := mkApp4 (.const ``Eq.symm claim.getAppFn.constLevels!) type a b proof
      k swapped (mkApp3 claim.getAppFn type b a) needs
    | _ =>
      unless scope.canUnfold (← getEnv) claim.getAppFn.constName do return false
      let some unfolded ← withDefault (unfoldDefinition? claim) | return false
      -- Only logic is followed, so that a recursive definition ends.
      if connectiveOf unfolded == .other then return false else next proof unfolded
  firstOf [pure (!claim.getAppFn.isMVar) <&&> k proof claim needs, inner]

structure Chain where
  scope : Scope
  theorems : Array Name
  /-- An inequality that no clause gives is left for a tactic to prove. -/
  defers : Bool := false

mutual

/-- Proves the goal with at most `depth` clauses under one another, in each way
until `k` succeeds. -/
partial def Chain.solve (chain : Chain) (depth : Nat) (goal : MVarId) (k : MetaM Bool) :
    MetaM Bool := goal.withContext do
  checkSystem "chain"
  let target ← instantiateMVars (← goal.getType)
  let search (k : MetaM Bool) : MetaM Bool := do
    let locals := (← hypotheses).toList.reverse.map (chain.apply depth goal k ·.toExpr)
    let theorems := chain.theorems.toList.map fun name => do
      chain.apply depth goal k (← mkConstWithFreshMVarLevels name)
    let isSideGoal := !target.hasExprMVar && [.order, .not].contains (connectiveOf target)
    let defer := pure (chain.defers && depth == 0 && isSideGoal) <&&> k
    firstOf (locals ++ theorems ++ [chain.construct depth goal k, defer])
  -- With nothing unknown in the goal, another proof of it would not help what follows.
  if target.hasExprMVar then search k else search (pure true) <&&> k

partial def Chain.solveAll (chain : Chain) (depth : Nat) (k : MetaM Bool) : List MVarId → MetaM Bool
  | [] => k
  | goal :: rest => do
    if ← goal.isAssigned <||> notM (goal.withContext do isProp (← goal.getType)) then
      chain.solveAll depth k rest
    else chain.solve depth goal (chain.solveAll depth k rest)

/-- Proves the goal by a clause of `source`. -/
partial def Chain.apply (chain : Chain) (depth : Nat) (goal : MVarId) (k : MetaM Bool)
    (source : Expr) : MetaM Bool := do
  let target := (← instantiateMVars (← goal.getType)).headBeta.cleanupAnnotations
  let visit (proof claim : Expr) (needs : Array Expr) : MetaM Bool := do
    unless (normalize claim).getAppFn.constName == (normalize target).getAppFn.constName do
      return false
    let mut assumed := []
    let mut classes := #[]
    for need in needs do
      let type ← inferType need
      if (← isClass? type).isSome then classes := classes.push need
      else if ← isProp type then assumed := assumed ++ [need.mvarId!]
    -- Under an `∃`, which no rule takes apart in a clause, the two may differ by definitions.
    let isSame := isDefEq claim target <||>
      (pure (connectiveOf target == .exists) <&&> withDefault (isDefEq claim target))
    unless ← pure (depth > 0 || assumed.isEmpty) <&&> isSame do return false
    for need in classes do
      let .some found ← trySynthInstance (← inferType need) | return false
      unless ← isDefEq need found do return false
    goal.assign proof
    chain.solveAll (depth - 1) k assumed
  withClauses chain.scope visit source (← instantiateMVars (← inferType source))

/-- Proves the goal by the rule of its connective. -/
partial def Chain.construct (chain : Chain) (depth : Nat) (goal : MVarId) (k : MetaM Bool) :
    MetaM Bool := do
  let claim ← withDefault (opened (← goal.getType))
  let by_ (rule : Name) : MetaM Bool := do
    let parts ← withDefault (goal.apply (← mkConstWithFreshMVarLevels rule) { newGoals := .all })
    chain.solveAll depth k parts
  match connectiveOf claim with
  | .and => by_ ``And.intro
  | .iff => firstOf [closeBy ``Iff.refl claim, by_ ``Iff.intro]
  | .exists => by_ ``Exists.intro
  | .or => firstOf [by_ ``Or.inl, by_ ``Or.inr]
  | .equation => closeBy ``Eq.refl claim
  | .forall =>
    if claim.hasExprMVar then return false
    let names ← introNames claim
    chain.solve depth (← withDefault (goal.introN names.size names.toList)).2 k
  | _ => return false
where
  closeBy (rule : Name) (claim : Expr) : MetaM Bool := do
    unless ← isDefEq claim.appFn!.appArg! claim.appArg! do return false
    goal.assign (← mkAppM rule #[claim.appArg!])
    k

end

/-- For each constant, the declarations with a clause that concludes in it, and that clause. -/
abbrev Conclusions := Std.HashMap Name (Array (Name × Expr))

def conclusions (all : Array ConstantInfo) : Conclusions := Id.run do
  let mut index : Conclusions := {}
  for info in all do
    let conclusion := normalize info.type.getForallBody
    let others := match conclusion with
      | mkApp2 (.const ``Iff _) a b => [a, b]
      | mkApp3 equals@(.const ``Eq _) type a b => [mkApp3 equals type b a]
      | _ => []
    for clause in conclusion :: others.map normalize do
      if let .const head _ := clause.getAppFn then
        index := index.alter head fun known => (known.getD #[]).push (info.name, clause)
  return index

/-- The lemmas whose conclusions have most of the claim's shape. -/
def likelyLemmas (index : Conclusions) (env : Environment) (claim : Expr) : List Name :=
  let fitting : ShapeM _ := (index.getD (normalize claim).getAppFn.constName #[]).filterMapM
    fun (name, clause) => do
      let some found ← fit clause claim {} | return none
      -- Thousands of lemmas conclude `a = b` or `a ≤ b`, and say nothing of this goal.
      let isUseful :=
        (found.size > 1 || connectiveOf claim == .other) && !Linter.isDeprecated env name
      return if isUseful then some (found.size, name.toString.length, name) else none
  let ranked := (fitting.run env |>.run' {}).run.qsort fun a b =>
    a.1 > b.1 || a.1 == b.1 && a.2.1 < b.2.1
  (ranked.toList.take 150).map (·.2.2) |>.eraseDups

/-- The ways to print a term, the plainest first. Each is tried until Lean reads it back. -/
def spellings (e : Expr) : MetaM (List String) :=
  [[], [`pp.numericTypes, `pp.funBinderTypes, `pp.coercions.types]].mapM fun more => do
    let set (options : Options) :=
      (`pp.proofs :: `pp.deepTerms :: more).foldl (·.setBool · true) options
    return (← withOptions (set · |>.setBool `pp.mvars false) (ppExpr e)).pretty 1000000

/-- Where the search for a proof begins. -/
inductive Start where
  /-- With hypotheses and linked theorems, up to this many under one another. -/
  | clauses (depth : Nat)
  /-- With a lemma of the file or of its imports. -/
  | lemma
  /-- With either, leaving to this tactic the inequalities that it assumes. -/
  | deferring (tactic : String)
  deriving FromJson

/-- A tactic that proves the main goal by chaining. -/
def chain (scope : Scope) (index : Thunk Conclusions) (start : Start) : TacticM (Option String) := do
  let target := (← instantiateMVars (← getMainTarget)).headBeta.cleanupAnnotations
  let chain : Chain := { scope, theorems := ← scope.theorems, defers := start matches .deferring _ }
  let (proof, found) := (← mkFreshExprMVar target, ← IO.mkRef (#[] : Array (List String)))
  -- A deferred goal may be false, so a few such proofs are collected.
  let note : MetaM Bool := do
    let term ← instantiateMVars proof
    let gaps ← (← getMVars term).mapM fun gap => do instantiateMVars (← gap.getType)
    unless gaps.size ≤ (if chain.defers then 2 else 0) do return false
    unless ← gaps.allM (fun gap => pure (!gap.hasExprMVar && gap != target) <&&> isProp gap) do
      return false
    found.modify (·.push (← spellings term))
    return !chain.defers || (← found.get).size == 3
  let byNames (names : List Name) := names.map fun name => do
    chain.apply 1 proof.mvarId! note (← mkConstWithFreshMVarLevels name)
  let env ← getEnv
  let lemmas (_ : Unit) :=
    [conclusions (ownDeclarations env), index.get].flatMap (likelyLemmas · env target)
  let locals := (← hypotheses).toList.reverse.map (chain.apply 1 proof.mvarId! note ·.toExpr)
  discard <| withReducibleAndInstances <| firstOf <| match start with
    | .clauses depth => (List.range (depth + 1)).map (chain.solve · proof.mvarId! note)
    | .lemma => byNames (lemmas ())
    | .deferring _ => locals ++ byNames (chain.theorems.toList ++ (lemmas ()).take 30)
  let texts := (← found.get).toList.flatMap fun terms => match start with
    | .deferring tactic => (terms.take 1).map (s!"refine {·} <;> {tactic}")
    | _ => terms.map ("exact " ++ ·)
  texts.findM? proves

end Proofgraph.Warm
