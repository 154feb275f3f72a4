import Auditor.Format1.Print
import Auditor.Printer.Instances

/-!
# What the text of a lock in format 1 hid

The old text is printed again and read back. It hid something if Lean cannot read it or reads it as
another term, or if an instance that it left out is not the one that Lean would find.
-/

namespace Auditor.Format1
open Lean Meta Printer

/-- An instance was taken for granted only if it was about one of the project's own types, and was
not added by the module under audit to a type from elsewhere. -/
def printContext (home : Option Nat) : ScopeM Print.Context := do
  let (env, added) := (← getEnv, (← get).added)
  let entry? (name : Name) := (added.find? name).filter (·.module.isSome)
  let isSurprising (name : Name) := (entry? name).any fun instance_ =>
    !((env.find? name).get!.type.getUsedConstants.filterMap entry?).any fun type =>
      instance_.module != home || type.module == home
  return { isSurprising }

/-- Was it taken for a definition that only takes a value apart, and so left out? -/
def wasAccessor (env : Environment) (info : ConstantInfo) : Bool :=
  (env.find? info.name.getPrefix).any (·.isInductive) &&
    (info.name matches .str _ "casesOn" | .str _ "recOn" ||
      info.value?.any (lambdaBody · matches .proj _ _ (.bvar 0)))

/-- Is it not the instance that Lean finds? If Lean finds none, is there data written into it? -/
def isOdd (contested : NameSet) (instance_ : Expr) : MetaM Bool := do
  if (← isProofTerm instance_) || (← isDecision instance_) then return false
  if (constantsOf instance_).any contested.contains then return true
  match ← tryCatchRuntimeEx (synthInstance? (← inferType instance_)) fun _ => return none with
  | some found => return !(← withNewMCtxDepth <| withReducibleAndInstances <| isDefEq instance_ found)
  | none =>
    let env ← getEnv
    return (instance_.find? fun e => (env.find? e.constName).any (·.isCtor) &&
      isClass env e.constName.getPrefix).isSome

/-- A function in the erased term whose instance is odd and had no brackets. -/
def hiddenInstance? (context : Print.Context) (contested : NameSet) (erased : Expr) :
    MetaM (Option Name) := do
  let found ← IO.mkRef none
  let seen ← IO.mkRef ({} : ExprSet)
  let rec visit (fuel : Nat) (e : Expr) : MetaM Unit := do
    let fuel + 1 := fuel | return
    if isErasedProof e || (← seen.modifyGet fun s => (s.contains e, s.insert e)) then return
    match e with
    | .lam name type body info | .forallE name type body info =>
      visit fuel type
      withLocalDecl name info type (visit fuel <| body.instantiate1 ·)
    | .letE name type value body _ =>
      visit fuel value
      withLetDecl name type value (visit fuel <| body.instantiate1 ·)
    | .proj _ _ e => visit fuel e
    | .app .. =>
      visit fuel e.getAppFn
      for (argument, _, info, isFixed) in ← argumentsOf e do
        if !info.isInstImplicit then
          if info.isExplicit || !isFixed then visit fuel argument
        else if ← ((isOrdinary argument).run context).run' 0 <&&> isOdd contested argument then
          found.set (some e.getAppFn.constName)
    | _ => pure ()
  visit 1000 erased
  found.get

/-- What the old text of a term hid, if anything. -/
def hidden? (home : Option Nat) (universes : List Name) (contested : NameSet) (term erased : Expr) :
    ScopeM (Option String) := do
  let context ← printContext home
  let text ← { context with isForLean := true }.statement erased
  if text == tooLong then return some "it was too long to be shown"
  if let some name ← hiddenInstance? context contested erased then
    return some s!"it did not show that `{name}` has an unusual instance"
  let isOddName (name : Name) := name.getRoot == `_module || name.toString.contains '\\'
  if (constantsOf erased).any isOddName then
    return some "a name in it could be taken for another"
  let judge (read : Expr) : MetaM (Option Bool) := do
    if read.hasSyntheticSorry then return none
    isSame erased read true
  return match (← withReading universes text term judge).join with
    | some true => none
    | some false => "its text can be read as another statement: it lacked a type, a full name or brackets"
    | none => "Lean cannot read its text, so nothing says what that meant"

/-- The old text of a term with `_` for its variables, if it names any of the project's constants. -/
def pattern? (home : Option Nat) (erased : Expr) : ScopeM (Option String) := do
  let added := (← get).added
  unless (constantsOf erased).any fun name =>
    name.getRoot != `Proofgraph && (added.find? name).any (·.module.isSome) do return none
  let context ← printContext home
  { context with isPattern := true }.term erased

end Auditor.Format1
