import Lean
import Auditor.Versions

/-!
# Versions of Lean, for the printer

All that the printer does differently from one version of Lean to another. Each `first` takes the call
that compiles. Where its last choice does nothing, a text is only less readable without the call: the
kernel's own term is shown, and is read back like any other.
-/

namespace Auditor.Printer
open Lean Meta Elab

/-- Adds a constant for the elaborator, with no check and with none of its attributes. `lakeAdd` would
also undo earlier changes to attributes, so we take only its table of constants. The fields of an
environment keep their places from version to version, but not their names. -/
def addBare (env : Environment) (info : ConstantInfo) : Environment :=
  let table := (private% Lean.Environment.asyncConstsMap) ((private% Lean.Environment.lakeAdd) env info)
  let added : Environment := (private% Lean.Environment.modifyCheckedAsync) env (addUnchecked · info)
  Environment.casesOn (motive := fun _ => Environment) added fun a b c _ e f g h i =>
    (private% Lean.Environment.mk) a b c table e f g h i

/-- The name of an imported module. Where both calls compile, the second one is slow. -/
def moduleName (env : Environment) (index : ModuleIdx) : Name := by
  first
  | exact (env.header.modules[index.toNat]?.map (·.module)).getD .anonymous  -- from 4.22
  | exact env.header.moduleNames[index.toNat]!

/-- The value of a local definition, even if it is a `have`. Lean hides that from 4.22 on. -/
def localValue? : LocalDecl → Option Expr
  | .ldecl (value := value) .. => some value
  | .cdecl .. => none

/-- The body of a function, under all its binders. Lean has this from 4.31 on. -/
def lambdaBody : Expr → Expr
  | .lam _ _ body _ => lambdaBody body
  | e => e

/-- How far `instance` lets a definition be unfolded. -/
def instanceReducibility : ReducibilityStatus := by
  first
  | exact .instanceReducible  -- from 4.33
  | exact .implicitReducible  -- from 4.29
  | exact .reducible

def addDelaborator (env : Environment) (key : Name) (value : PrettyPrinter.Delaborator.Delab) :
    Environment :=
  PrettyPrinter.Delaborator.delabAttribute.ext.addEntry env <| by
    first
    | exact { key, declName := key, value, isBuiltin := true }
    | exact { key, declName := key, value }  -- up to 4.24 at least

/-- What Lean records about the definition behind a `match`. Each alternative is given as its number
of parameters, and whether the only one is a `Unit` that stands in for none. -/
def matcherInfoOf? (numParams : Nat) (discrInfos : Array Match.DiscrInfo) (uElimPos? : Option Nat)
    (alternatives : Array (Nat × Bool)) : Option Match.MatcherInfo := by
  let numDiscrs := discrInfos.size
  let altNumParams := alternatives.map (·.1)
  let equations := (discrInfos.filter (·.hName?.isSome)).size
  first
  | exact some { numParams, numDiscrs, uElimPos?, discrInfos, altNumParams }  -- up to 4.24 at least
  | exact some { numParams, numDiscrs, uElimPos?, discrInfos, altNumParams, overlaps := {} }
  | exact some {
      numParams, numDiscrs, uElimPos?, discrInfos, overlaps := {}
      altInfos := alternatives.map fun (count, hasUnitThunk) =>
        { numFields := if hasUnitThunk then 0 else count - equations, numOverlaps := 0, hasUnitThunk } }
  | exact none

/-- The modifiers of a definition for which no code is compiled. -/
def withoutCode : Modifiers := by
  first
  | exact { isNoncomputable := true }  -- up to 4.21
  | exact { computeKind := .noncomputable }
  | exact {}

def compileStructural (definitions : Array PreDefinition) : TermElabM Unit := by
  first
  | exact Structural.structuralRecursion definitions (definitions.map fun _ => none)  -- up to 4.23
  | exact Structural.structuralRecursion ({}, {}) definitions (definitions.map fun _ => none)
  | exact pure ()

def compileWellFounded (definitions : Array PreDefinition)
    (measures : Array (Option TerminationMeasure)) : TermElabM Unit := by
  first
  | exact wfRecursion definitions measures  -- up to 4.23
  | exact wfRecursion ({}, {}) definitions measures
  | exact pure ()

end Auditor.Printer
