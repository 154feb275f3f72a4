import Auditor.Printer.Read
import Auditor.Printer.Scope

/-!
# The equation of a recursive definition

The kernel knows a recursive definition only as a term built from recursors. Lean stores the body
as it was written beside it, but the project could have put anything there. So that body is compiled
again, and is shown only if the kernel finds the result equal to the checked definition. Then the
equation holds, and since it compiles as a terminating recursion, nothing else satisfies it.
-/

namespace Auditor.Printer
open Lean Meta Elab

/-- The body as Lean stored it, and whether it is that of a structural recursion. -/
def storedBody? (entry : Entry) : ScopeM (Option (Expr × Bool)) := do
  let context ← read
  let name := entry.info.name
  let find (name : Name) := match entry.module with
    | none => (context.table.init.find? name).map (Entry.of none)
    | some _ => context.table.inProject entry.module name
  let at_ (other : ConstantInfo) (e : Expr) := do
    let universes := (← supply entry).levelParams.map .param
    return e.instantiateLevelParams other.levelParams universes
  if let some unfolding := find (mkSmartUnfoldingNameFor name) then
    let info ← supply unfolding
    return some (← at_ info (info.value?.getD default), true)
  let module := entry.module.map fun index => context.table.modules[index]!.name.toName
  let equation := name ++ `eq_def
  let hidden := module.map (mkPrivateNameCore · (privateToUserName equation))
  let some equation := find equation <|> (hidden >>= find) | return none
  let info ← supply equation
  forallTelescope (← at_ info info.type) fun xs statement =>
    statement.eq?.mapM fun (_, _, body) => return (← mkLambdaFVars xs body, false)

/-- What decreases in a definition by well-founded recursion, as a function of its parameters. -/
def measureOf (info : ConstantInfo) (body : Expr) : MetaM TerminationMeasure := do
  let fn ← lambdaTelescope body fun xs _ => do
    let mut e ← whnfCore (info.value!.beta xs)
    if e.getAppFn.constName.getRoot != `WellFounded then e ← whnfCore (← unfoldDefinition e)
    let measured := if e.isAppOfArity `WellFounded.Nat.fix 5 then some e
      else if e.isAppOfArity ``WellFounded.fix 6 then (e.getArg! 2).find? (·.isAppOfArity ``invImage 4)
      else none
    let some measured := measured | failure
    mkLambdaFVars xs (← whnfCore (.app (measured.getArg! 2) e.appArg!))
  return { ref := .missing, structural := false, fn }

/-- A stored body has proofs that mention the function in ways that the written one did not. -/
def withoutProofs (body : Expr) : MetaM Expr :=
  Meta.transform body (post := fun e => return .done e.consumeMData) (pre := fun e => do
    if e.isFVar || e.isSorry || !(← isProofTerm e) then return .continue
    return .continue (← mkSorry (← Core.betaReduce (← inferType e)) false))

/-- Do these bodies, compiled as one recursive block, give these very definitions, and on the way
these `helpers`? -/
def compilesTo (group : Array (ConstantInfo × Expr)) (isStructural : Bool)
    (helpers : Array ConstantInfo) : MetaM Bool :=
  withoutModifyingState do
    let again (name : Name) := if group.any (·.1.name == name) then `_printer ++ name else name
    -- The checked definitions have the proofs that they terminate, and which proofs is no matter.
    let tactic ← `(tacticSeq| all_goals sorry)
    let definitions ← group.mapM fun (info, body) => do
      let value := renameAll again (← withoutProofs body)
      return { (default : PreDefinition) with
        kind := .def, levelParams := info.levelParams
        modifiers := withoutCode, declName := again info.name
        type := info.type, value
        termination := { TerminationHints.none with decreasingBy? := some ⟨.missing, tactic⟩ } }
    let compile : TermElabM Unit := do
      if isStructural then compileStructural definitions
      else compileWellFounded definitions (← group.mapM fun (info, body) => measureOf info body)
    -- What comes after the definitions themselves may fail for want of the project's attributes.
    tryCatchRuntimeEx (bounded <| compile.run' { declName? := `_printer }) fun _ => pure ()
    let check : MetaM Unit := (group.map (·.1) ++ helpers).forM fun info => do
      let levelParams := info.levelParams
      let checked := mkConst info.name (levelParams.map .param)
      let compiled := mkConst (`_printer ++ info.name) (levelParams.map .param)
      addDecl <| .thmDecl {
        name := `_printer ++ info.name ++ `_same, levelParams
        type := ← mkEq compiled checked, value := ← mkEqRefl checked }
    tryCatchRuntimeEx (bounded check *> pure true) fun _ => return false

/-- Lets the compiler measure values of the project's types as it did the first time. -/
def addSizes (names : NameSet) : MetaM Unit := names.toArray.forM fun name => do
  let class_ := (← getConstInfo name).type.getForallBody.getAppFn.constName
  if class_ == ``SizeOf || class_ == ``WellFoundedRelation then
    unless ← isReducible name do setReducibilityStatus name instanceReducibility
    addInstance name .global (prio := 1000)

/-- The body of a recursive definition in terms of itself, if one is known to define it. -/
def recursiveBody? (entry : Entry) (helpers : Array ConstantInfo := #[]) : ScopeM (Option Expr) := do
  let .defnInfo { all, value, .. } := entry.info | return none
  let isRecursor (name : Name) := name.getRoot == `WellFounded ||
    name matches .str _ "brecOn" | .str _ "_unary" | .str _ "_mutual" | .str _ "brecOn_1"
  unless value.getUsedConstants.any isRecursor do return none
  let context ← read
  let attempt : ScopeM (Option Expr) := OptionT.run do
    let names := entry.info.name :: all.erase entry.info.name
    let found ← (if all.contains entry.info.name then all else names).toArray.mapM fun name => do
      let member ← OptionT.mk (pure (context.resolve entry.module name))
      return (← supply member, ← OptionT.mk (storedBody? member))
    let (_, body, isStructural) ←
      OptionT.mk (pure (found.find? (·.1.name == context.shownName entry)))
    -- The body may mention nothing that the fingerprint of the block does not cover.
    let covered ← beneath (found.map (·.1.name))
    let mentioned ← beneath (constantsOf (← erase body))
    guard (mentioned.toArray.all covered.contains)
    let group := found.map fun (info, body, _) => (info, body)
    let compile := addSizes covered *> compilesTo group isStructural helpers
    guard (← (withoutModifyingEnv compile : MetaM Bool))
    return body
  tryCatchRuntimeEx attempt fun _ => return none

/-- Lean compiles a well-founded recursion through a helper with all its arguments packed into one.
If this is that very helper, it gives the recursive definitions, whose equations say all about it. -/
def packedDefinitions (entry : Entry) : ScopeM (Array String) := do
  let .str first last := entry.info.name | return #[]
  unless last == "_unary" || last == "_mutual" do return #[]
  let some parent := (← read).resolve entry.module first | return #[]
  let .defnInfo { all, .. } := parent.info | return #[]
  if parent.module != entry.module || all.contains entry.info.name then return #[]
  if (← recursiveBody? parent #[← supply entry]).isNone then return #[]
  return (first :: all).eraseDups.toArray.map toString

end Auditor.Printer
