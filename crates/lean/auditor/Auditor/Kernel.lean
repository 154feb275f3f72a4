module
public import Lean.Environment
import all Lean.Environment

/-!
# Kernel environments

The operations that need Lean's private definitions.
-/

namespace Auditor
open Lean

/-- Adds a constant that is checked elsewhere: in its own module, or by being trusted. -/
public def addUnchecked (env : Kernel.Environment) (info : ConstantInfo) : Kernel.Environment :=
  env.add info

/-- An environment for `MetaM`, which sees only the constants that count as imported. -/
public def asImported (env : Kernel.Environment) : Environment :=
  let map₁ := env.constants.map₂.foldl (·.insert · ·) env.constants.map₁
  .ofKernelEnv { env with constants := { stage₁ := false, map₁ } }

/-- Adds a constant for the elaborator, with no check and with none of its attributes. -/
public def addBare (env : Environment) (info : ConstantInfo) : Environment :=
  let env := env.modifyCheckedAsync (·.add info)
  { env with
    asyncConstsMap := env.asyncConstsMap.map (·.add {
      constInfo := .ofConstantInfo info
      exts? := none
      aconstsImpl := .pure <| .mk (α := AsyncConsts) default }) }

end Auditor
