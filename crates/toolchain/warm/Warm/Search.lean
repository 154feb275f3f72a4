import Lean.Elab.SyntheticMVars
import Lean.DocString
import Lean.PrettyPrinter
import Warm.Attempt
import Warm.Shapes

/-!
# Searching for declarations

Listing names for a search by words, finding types by their shape, and describing what was found.
-/

namespace Proofgraph.Warm
open Lean Elab Meta

/-- Leaves out what Lean generates beside a type, and what is deprecated. -/
def isWorthListing (env : Environment) (name : Name) : Bool :=
  !isAuxRecursor env name && !isNoConfusion env name && !Linter.isDeprecated env name &&
    !(name.isStr && ["rec", "injEq", "inj", "sizeOf_spec", "ctorIdx", "noConfusionType"].contains
      name.getString!)

/-- Each declaration's name and documentation. -/
def listNames (all : Array ConstantInfo) : CoreM (Array (String × String)) := do
  let env ← getEnv
  (all.filter (isWorthListing env ·.name)).mapM fun info =>
    return (info.name.toString, (← findSimpleDocString? env info.name false).getD "")

/-- Reads a pattern, in which `_`, `?a` and unknown names of one letter stand for anything. -/
def elabPattern (text : String) : TermElabM Expr := Term.withoutErrToSorry do
  let stx ← (← parse Parser.termParser text).replaceM fun stx => do
    if stx.isOfKind ``Parser.Term.syntheticHole then return some stx
    let .ident _ _ (.str .anonymous name) _ := stx | return none
    unless name.length == 1 && (← resolveGlobalName stx.getId).isEmpty do return none
    return some (← `(?$(⟨stx⟩):ident))
  let pattern ← Term.elabTerm stx none
  Term.synthesizeSyntheticMVars (postpone := .no) (ignoreStuckTC := true)
  instantiateMVars pattern

/-- The assumptions of a claim, and last its conclusion. -/
partial def clauses (claim : Expr) : MetaM (List Expr) := do
  let .forallE _ assumed rest info := claim.consumeMData | return [claim]
  -- A variable only has to differ from the others, so it needs no declaration.
  let rest ← clauses (rest.instantiate1 (.fvar (← mkFreshFVarId)))
  return if info.isExplicit && claim.consumeMData.isArrow then assumed :: rest else rest

/-- The ways in which `pattern` fits `term` or an explicit part of it, the outermost first. -/
partial def fitInside (pattern term : Expr) (found : Match) : ShapeM (List Match) := do
  let term := normalize term
  let parts ← match term.getAppFn with
    | .const name _ => pure ((← explicitPositions name).filterMap (term.getAppArgs[·]?))
    | .forallE _ assumed body _ => pure #[assumed, body]
    | .lam _ _ body _ => pure #[body]
    | _ => pure term.getAppArgs
  return (← fit pattern term found).toList ++ (← parts.toList.flatMapM (fitInside pattern · found))

/-- Whether each pattern fits inside one of the terms, with the same meaning for its variables. -/
def fitAll (terms : List Expr) (found : Match) : List Expr → ShapeM Bool
  | [] => return true
  | pattern :: rest => terms.anyM fun term => do
    (← fitInside pattern term found).anyM (fitAll terms · rest)

/-- Whether the patterns fit whole terms, each a later one than the last did. -/
def fitInOrder (found : Match) : List Expr → List Expr → ShapeM Bool
  | [], _ => return true
  | _, [] => return false
  | pattern :: patterns, term :: terms => do
    (← fit pattern term found).elim (pure false) (fitInOrder · patterns terms) <||>
      fitInOrder found (pattern :: patterns) terms
termination_by _ terms => terms.length

/-- The constants that any type with this pattern in it has to mention. -/
partial def requiredConstants (pattern : Expr) : ShapeM (List Name) := do
  let pattern := normalize pattern
  if pattern.isBinding then return ← requiredConstants pattern.bindingBody!
  let .const name _ := pattern.getAppFn | return []
  let parts := (← explicitPositions name).filterMap (pattern.getAppArgs[·]?)
  let own := if [``LE.le, ``LT.lt, ``Eq, ``Not].contains name then [] else [name]
  return own ++ (← parts.toList.flatMapM requiredConstants)

/-- The declarations whose types have the pattern in them. Those that conclude it from the same
premises come first, then others that conclude it, and among them the shorter. -/
def findShape (all : Array ConstantInfo) (text : String) : TermElabM (Array Name) := do
  let (env, patterns) := (← getEnv, (← clauses (← elabPattern text)).reverse)
  unless patterns.any (·.getAppFn.isConst) do throwError "this pattern would fit anything"
  let mut (required, known) := (patterns.flatMapM requiredConstants).run env |>.run {}
  let (needed, conclusion) := (required.eraseDups, patterns.head!)
  let mut ranked := #[]
  for info in all do
    unless needed.all fun name => (info.type.find? (·.isConstOf name)).isSome do continue
    checkSystem "search"
    let terms ← clauses info.type
    let judge : ShapeM (Option Nat) := do
      unless ← fitAll terms {} patterns do return none
      if let some found ← fit conclusion terms.getLast! {} then
        return some (if ← fitInOrder found patterns.tail terms.reverse.tail then 0 else 1)
      return some (if (← fitInside conclusion terms.getLast! {}).isEmpty then 3 else 2)
    let (rank?, next) := (judge.run env).run known
    known := next
    if let (some rank, true) := (rank?, isWorthListing env info.name) then
      let length := info.name.toString.length + 8 * (terms.length + info.name.getNumParts)
      ranked := ranked.push (rank * 1000 + length, info.name)
  return (ranked.qsort fun a b => a.1 < b.1 || a.1 == b.1 && Name.lt a.2 b.2).map (·.2)

structure Declaration where
  /-- Its name, binders and type. -/
  signature : String
  module : String
  doc : Option String
  deriving ToJson

def describe (name : Name) : MetaM Declaration := do
  let env ← getEnv
  let module := (env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!)
  return {
    signature := (← PrettyPrinter.ppSignature name).fmt.pretty 1000
    module := (module.getD env.mainModule).toString
    doc := ← findSimpleDocString? env name false }

end Proofgraph.Warm
