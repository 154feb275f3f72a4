import Auditor.Erase
import Auditor.Printer.Versions

/-!
# What the reviewer of a lock in format 1 saw

The printer of the releases that wrote that format. Nobody is shown its text any more: it is kept,
with all its faults, to find the entries that those faults touched.
-/

namespace Auditor.Format1
open Lean Meta

structure Print.Context where
  /-- Is this one of the project's instances, and one that a reader would not take for granted? -/
  isSurprising : Name → Bool
  /-- Avoid what Lean cannot parse. An instance in brackets is given by name or left out, a `let`
  has no brackets, and an instance with no name has no `_`. -/
  isForLean : Bool := false
  /-- Write `_` for the name of each variable and parameter. -/
  isPattern : Bool := false

/-- The state is how many more nodes may be printed. -/
abbrev PrintM := ReaderT Print.Context (StateRefT Nat MetaM)

/-- Each binary operator's symbol and arity, then its precedence and those of its operands. -/
def operators : Std.HashMap Name (String × Nat × Nat × Nat × Nat) := .ofList [
  (``Iff, "↔", 2, 20, 21, 21), (``Or, "∨", 2, 30, 31, 30), (``And, "∧", 2, 35, 36, 35),
  (``Prod, "×", 2, 35, 36, 35), (``Eq, "=", 3, 50, 51, 51), (``Ne, "≠", 3, 50, 51, 51),
  (``LE.le, "≤", 4, 50, 51, 51), (``LT.lt, "<", 4, 50, 51, 51), (``GE.ge, "≥", 4, 50, 51, 51),
  (``GT.gt, ">", 4, 50, 51, 51), (``Dvd.dvd, "∣", 4, 50, 51, 51),
  (``HasSubset.Subset, "⊆", 4, 50, 51, 51), (``Membership.mem, "∋", 5, 50, 51, 51),
  (``HAdd.hAdd, "+", 6, 65, 65, 66), (``HSub.hSub, "-", 6, 65, 65, 66),
  (``HAppend.hAppend, "++", 6, 65, 65, 66), (``Union.union, "∪", 4, 65, 65, 66),
  (``HMul.hMul, "*", 6, 70, 70, 71), (``HDiv.hDiv, "/", 6, 70, 70, 71),
  (``HMod.hMod, "%", 6, 70, 70, 71), (``Inter.inter, "∩", 4, 70, 70, 71),
  (`HSMul.hSMul, "•", 6, 73, 74, 73), (``HPow.hPow, "^", 6, 80, 81, 80),
  (``Function.comp, "∘", 5, 90, 91, 90)]

def nameShown (name : Name) : String := (privateToUserName name).toString

def variableShown (name : Name) : PrintM String :=
  return if (← read).isPattern then "_" else toString name

/-- A name for a new local that no other in scope has. -/
def unusedName (name : Name) : MetaM Name :=
  return (← getLCtx).getUnusedName name

/-- Is it made of literals alone, so that nothing in it tells its type? -/
partial def isNumeral (e : Expr) : Bool :=
  e.isAppOfArity ``OfNat.ofNat 3 ||
  (e.isAppOfArity ``Neg.neg 3 || e.isAppOfArity `Inv.inv 3) && isNumeral e.appArg! ||
  e.getAppNumArgs == 6 && operators.contains e.getAppFn.constName &&
    isNumeral e.appFn!.appArg! && (e.isAppOf ``HPow.hPow || isNumeral e.appArg!)

/-- Each argument with its binder's name and kind, and whether it shows in the type of a later
argument that a reader sees. Proofs are not seen. -/
def argumentsOf (e : Expr) : MetaM (Array (Expr × Name × BinderInfo × Bool)) := do
  let arguments := e.getAppArgs
  let isProof ← arguments.mapM isProofTerm
  let rec fixes (type : Expr) (index position : Nat) : Bool := match type with
    | .forallE _ domain body info =>
      domain.hasLooseBVar index && !info.isInstImplicit && isProof[position]? != some true ||
        fixes body (index + 1) (position + 1)
    | _ => false
  let mut type ← inferType e.getAppFn
  let mut result := #[]
  for argument in arguments do
    if let .forallE name _ body info := type.consumeMData then
      result := result.push (argument, name, info, fixes body 0 (result.size + 1))
      type := body
    else result := result.push (argument, .anonymous, .default, false)
  return result

/-- Is it built from ordinary instances alone, with no data of its own? -/
partial def isOrdinary (instance_ : Expr) : PrintM Bool := do
  let head := instance_.consumeMData.getAppFn
  if let .fvar id := head then return (Printer.localValue? (← id.getDecl)).isNone
  let .const name _ := head | return false
  if (← read).isSurprising name || (← getConstInfo name).isCtor then return false
  (← argumentsOf instance_.consumeMData).allM fun (argument, _, info, _) => do
    if ← isProofTerm argument then return true
    if info.isInstImplicit then return ← isOrdinary argument
    return !(← inferType argument).isForall || (← isTypeFormer argument)

def levelShown : Level → String
  | .zero => "Prop"
  | .succ .zero => "Type"
  | .succ u => s!"Type ({u})"
  | u => s!"Sort ({u})"

def existential? (e : Expr) : MetaM (Option Expr) :=
  return if e.isAppOfArity ``Exists 2 && e.appArg!.isLambda then e.appArg! else none

/-- A binder that reads better with `∀` than with an arrow. -/
def universal? (e : Expr) : MetaM (Option Expr) := do
  if !e.isForall then return none
  return if e.isArrow && !e.binderInfo.isInstImplicit &&
    ((← isProp e.bindingDomain!) || !(← isProp e)) then none else e

def lambda? (e : Expr) : MetaM (Option Expr) :=
  return if e.isLambda then e else none

/-- The precedence that `e` needs after an arrow: only `↔` binds more loosely than one. -/
def afterArrow (e : Expr) : Nat := if e.consumeMData.isAppOf ``Iff then 25 else 0

mutual

/-- Locals with their types, in the brackets of their kind. Neighbours of one type share it. -/
partial def localsShown (xs : List Expr) : PrintM String := do
  let decls ← xs.mapM (·.fvarId!.getDecl)
  let groups := decls.splitBy fun a b => a.type == b.type && a.binderInfo == b.binderInfo
  " ".intercalate <$> groups.mapM fun group => do
    if (← read).isForLean && group.head!.binderInfo.isInstImplicit then
      let type ← shown 0 group.head!.type
      return " ".intercalate <| group.map fun decl =>
        if decl.userName == `_ then s!"[{type}]" else s!"[{decl.userName} : {type}]"
    let names := " ".intercalate (← group.mapM (variableShown ·.userName))
    let text := s!"{names} : {← shown 0 group.head!.type}"
    return if group.head!.binderInfo.isInstImplicit then s!"[{text}]" else s!"({text})"

/-- Opens the binders that `e` begins with, as long as `next` finds more. -/
partial def withBinders (next : Expr → MetaM (Option Expr)) (e : Expr)
    (k : String → Expr → PrintM String) (xs : List Expr := []) : PrintM String := do
  let some binding ← next e.consumeMData | k (← localsShown xs.reverse) e
  let isUsed := binding.bindingBody!.hasLooseBVar 0
  let name ← if isUsed then unusedName binding.bindingName! else pure `_
  withLocalDecl name binding.binderInfo binding.bindingDomain! fun x =>
    withBinders next (binding.bindingBody!.instantiate1 x) k (x :: xs)

partial def typed (precedence : Nat) (e : Expr) : PrintM String := do
  if isNumeral e then return s!"({← shown 0 e} : {← shown 0 (← inferType e)})"
  shown precedence e

partial def shown (context : Nat) (e : Expr) : PrintM String := withIncRecDepth do
  if (← get) == 0 then throwError "too long"
  modify (· - 1)
  let (precedence, text) ← bare e.consumeMData
  return if precedence < context then s!"({text})" else text

partial def application (e : Expr) : PrintM (Nat × String) := do
  let arguments ← argumentsOf e
  let instances ← arguments.filterMapM fun (argument, name, info, _) => do
    if !info.isInstImplicit || (← isProofTerm argument) || (← isOrdinary argument) ||
      (← inferType argument).getForallBody.isAppOf ``Decidable then return none
    return some (name, ← shown 0 argument)
  let isForLean := (← read).isForLean
  let mark := if isForLean then "" else String.join (instances.toList.map (s!"[{·.2}]"))
  let last := e.appArg!
  let name := e.getAppFn.constName
  if let some (symbol, arity, precedence, left, right) := operators[name]? then
    if arity == arguments.size then
      let first := e.appFn!.appArg!
      if symbol == "∋" then return (50, s!"{← shown 51 last} ∈{mark} {← shown 51 first}")
      let isLoose (e : Expr) := !e.isAppOf ``OfNat.ofNat
      let typeFirst := precedence == 50 && isNumeral last || symbol == "•" && isLoose first
      let first ← (if typeFirst then typed else shown) left first
      let last ← (if symbol == "^" && isLoose last then typed else shown) right last
      return (precedence, s!"{first} {symbol}{mark} {last}")
  match name, arguments.size with
  | ``OfNat.ofNat, 3 => return (1024, s!"{← shown 1024 e.appFn!.appArg!}{mark}")
  | ``Not, 1 => return (40, s!"¬{← shown 1024 last}")
  | ``Neg.neg, 3 => return (75, s!"-{mark}{← shown 76 last}")
  | `Inv.inv, 3 => return (1024, s!"{← shown 1024 last}⁻¹{mark}")
  | ``Nat.cast, 3 | ``Int.cast, 3 =>
    return (1024, s!"(↑{mark}{← shown 1024 last} : {← shown 0 e.getAppArgs[0]!})")
  | _, _ =>
    let mut text := (← shown 1024 e.getAppFn) ++ mark
    let mut precedence := 1024
    for (name, instance_) in instances do
      if isForLean && !name.hasMacroScopes then
        (precedence, text) := (1023, s!"{text} ({name} := {instance_})")
    let hasManyFields := match (← getEnv).find? name with
      | some (.ctorInfo constructor) => constructor.numFields > 3
      | _ => false
    for (argument, name, info, isFixed) in arguments do
      if info.isInstImplicit || !info.isExplicit && (isFixed || (← isProofTerm argument)) then
        continue
      precedence := 1023
      if info.isExplicit && !hasManyFields then text := text ++ s!" {← shown 1024 argument}"
      else text := text ++ s!" ({← variableShown name.eraseMacroScopes} := {← shown 0 argument})"
    return (precedence, text)

partial def bare (e : Expr) : PrintM (Nat × String) := do
  if !e.isFVar && (← isProofTerm e) then return (1024, "⋯")
  if let some rest := withoutMark? (← getEnv) e then
    return ← bare rest
  let binder (sign separator : String) (next : Expr → MetaM (Option Expr)) := do
    let text ← withBinders next e fun xs body => return s!"{sign} {xs}{separator} {← shown 0 body}"
    return (0, text)
  if (← existential? e).isSome then return ← binder "∃" "," existential?
  if (← universal? e).isSome then return ← binder "∀" "," universal?
  match e with
  | .forallE _ domain body _ =>
    return (25, s!"{← shown 26 domain} → {← shown (afterArrow body) body}")
  | .lam .. => binder "fun" " =>" lambda?
  | .letE name type value body _ =>
    withLetDecl (← unusedName name) type value fun x => do
      let body ← shown 0 (body.instantiate1 x)
      if ← isProofTerm value then return (0, body)
      let binder ← if (← read).isForLean then pure s!"{← x.fvarId!.getUserName} : {← shown 0 type}"
        else localsShown [x]
      return (0, s!"let {binder} := {← shown 0 value}; {body}")
  | .app .. => application e
  | .const name _ => return (1024, nameShown name)
  | .fvar id => return (1024, ← variableShown (← id.getUserName))
  | .sort u => return (if u.isExplicit then 1024 else 1023, levelShown u)
  | .lit (.natVal n) => return (1024, toString n)
  | .lit (.strVal s) => return (1024, s.quote)
  | .proj _ index e => return (1024, s!"{← shown 1024 e}.{index + 1}")
  | .mdata _ e => bare e
  | .bvar _ | .mvar _ => throwError "a loose variable"

end

/-- A statement with each hypothesis, and each part of its conclusion, on a line of its own. -/
partial def linesShown (e : Expr) (context := 0) : PrintM String := do
  if context < 35 && (← universal? e.consumeMData).isSome then
    return ← withBinders universal? e fun xs body => return s!"∀ {xs},\n  {← linesShown body}"
  match e.consumeMData with
  | .app (.app (.const ``And _) a) b => return s!"{← shown 36 a} ∧\n  {← linesShown b 35}"
  | .forallE _ domain body _ =>
    if context ≥ 35 then shown context e
    else return s!"{← shown 26 domain} →\n  {← linesShown body (afterArrow body)}"
  | _ => shown context e

def tooLong := "(too long to show)"

/-- What `x` prints, or a notice if that has more nodes than anyone would read. -/
def Print.Context.run (context : Print.Context) (x : PrintM String) : MetaM String :=
  tryCatchRuntimeEx ((x.run context).run' 5000) fun _ => return tooLong

def Print.Context.term (context : Print.Context) (e : Expr) : MetaM String :=
  context.run (shown 0 e)

/-- On one line if it is short. -/
def Print.Context.statement (context : Print.Context) (e : Expr) : MetaM String := do
  let text ← context.run (linesShown e)
  return if text.length ≤ 100 then text.replace "\n  " " " else text

/-- The parameters, type and body of a definition. -/
def Print.Context.definition (context : Print.Context) (value : Expr) : MetaM String :=
  context.run <| withBinders lambda? value fun xs body => do
    let text := s!": {← shown 0 (← inferType body)} := {← shown 0 body}"
    return if xs.isEmpty then text else s!"{xs} {text}"

end Auditor.Format1
