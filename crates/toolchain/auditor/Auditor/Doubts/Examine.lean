import Auditor.Doubts.Definitions
import Auditor.Doubts.Form
import Auditor.Doubts.Junk
import Auditor.Doubts.Outline
import Auditor.Doubts.Refute

/-!
# Examining one claim or definition

Chooses the searches that apply to it, and gathers what they find.
-/

namespace Auditor.Doubts
open Lean Meta

/-- What was found about a declaration, or about one place where a label stands. -/
structure Examined where
  /-- Empty for a declaration. -/
  label : String := ""
  findings : Array Finding
  outline : Option Outline := none
  deriving ToJson

/-- Looks for a contradiction in `outer` and the binders of a claim. One that concludes `False` is meant
to assume too much, so its last assumption is left out. With `isSound`, `outer` alone has none. -/
private def clash (outer own : Array Expr) (conclusion : Expr) (isSound : Bool) :
    SearchM (Array Finding) := do
  if conclusion.isFalse && own.isEmpty then return #[]
  let assumed := if conclusion.isFalse then own.pop else own
  let context ← read
  let mayClash (x : Expr) : SearchM Bool := do
    let type ← inferType x
    return (← isProp type) || context.isOwn type.getAppFn.constName && (system? type).isNone
  unless ← (if isSound then assumed else outer ++ assumed).anyM mayClash do return #[]
  if ← isSatisfiable (outer ++ assumed) then return #[]
  return (← clashIn (outer ++ assumed)).toArray.map ({ kind := .clash, subject := · })

/-- The hypotheses among `own`, and then the conclusion. -/
private def termsOf (own : Array Expr) (conclusion : Expr) : MetaM (Array Expr) :=
  return (← (← own.filterM isProof).mapM inferType).push conclusion

/-- The first hypothesis of each kind that `isNeedless`, and that neither guards an operation nor is
mentioned. One that is more than a bound is reported as `kind`. -/
private def needless (kind : FindingKind) (own : Array Expr) (conclusion : Expr)
    (isNeedless : Expr → SearchM Bool) : SearchM (Array Finding) := do
  let mentioned := ((← own.mapM (inferType ·)).push conclusion).flatMap variablesIn
  let guarded ← guardedIn (← termsOf own conclusion)
  own.foldlM (init := #[]) fun found x => do
    let decl ← x.fvarId!.getDecl
    let kind := if isBound decl.type then .spareBound else kind
    if !decl.binderInfo.isExplicit || !(← isProof x) || mentioned.contains x ||
        (variablesIn decl.type).any guarded.contains || found.any (·.kind == kind) then
      return found
    if ← isNeedless x then return found.push (← Finding.about kind decl.type) else return found

/-- The hypotheses of a statement that its proof does not mention. -/
def examineProof (statement proof : Expr) : SearchM Examined :=
  forallTelescope statement fun own conclusion => do
    let used := variablesIn (proof.beta own)
    return { findings := ← needless .unusedHypothesis own conclusion fun x => pure !used.contains x }

/-- Examines a claim under the locals `outer`. `form` is `statement`, or the keyword of its mark. -/
def examineClaim (form : String) (outer : Array Expr) (isSound : Bool) (claim : Expr) :
    SearchM Examined :=
  forallTelescope claim fun own conclusion => do
    let conclusion := conclusion.consumeMData
    -- A local definition is no assumption, and is shown only where something mentions it.
    let assumed ← outer.filterM fun x => return !(← x.fvarId!.getDecl).isLet || claim.containsFVar x.fvarId!
    let mut findings ← clash assumed own conclusion isSound
    let isVacuous := !findings.isEmpty
    -- A fact is proved without the hypotheses.
    let outer ← if form == "fact" then outer.filterM (not <$> isProof ·) else pure outer
    let terms ← termsOf own conclusion
    findings := findings ++ (← junkIn (outer ++ own) terms) ++ (← slipsIn terms conclusion)
    if ["statement", "fact", "step", "pick"].contains form && !isVacuous then
      let hollow ← hollowIn outer own conclusion
      let relevant ← if claim.hasFVar then bearingOn claim outer else pure outer
      let refuted ← counterexample (relevant ++ own) conclusion
      findings := findings ++ hollow ++ refuted.toArray ++ (← idleVariables own conclusion)
      if form == "statement" && hollow.isEmpty && refuted.isNone then
        findings := findings ++ (← needless .spareHypothesis own conclusion (isSpare own · conclusion))
    return { findings, outline := ← bounded 1000 (outline own conclusion claim) }

/-- Examines the body of a definition. Its users keep it within its domain, so junk outside that is no
finding. -/
def examineDefinition (info : ConstantInfo) : SearchM Examined := do
  let constant := Expr.const info.name (info.levelParams.map fun _ => 0)
  let body := match info with
    | .defnInfo { value, .. } => lowered info.levelParams value
    | _ => constant
  lambdaTelescope body fun own body => do
    let junk := (← junkIn own #[body]).filter fun it => it.kind == .truncated || it.kind == .rounded
    let whole := mkApp constant (← mkLambdaFVars own body)
    return { findings := junk ++ (← slipsIn #[body] body), outline := ← bounded 1000 (outline own body whole) }

end Auditor.Doubts
