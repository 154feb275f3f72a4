import Lean.Environment

/-!
# Versions of Lean

All that the replay does differently from one version of Lean to another. Each `first` takes the call
that compiles. The printer has a file of its own for this, so that the replay does not depend on it.
-/

namespace Auditor
open Lean

/-- A private definition of `Lean.Environment`. Only a `module` can say `import all`. -/
macro "private% " name:ident : term =>
  pure (mkCIdent (Name.num `_private.Lean.Environment 0 ++ name.getId))

/-- Adds a constant that is checked elsewhere: in its own module, or by being trusted. -/
def addUnchecked : Kernel.Environment → ConstantInfo → Kernel.Environment :=
  private% Lean.Kernel.Environment.add

/-- Has the kernel check a declaration, with no limit of its own on time or depth. -/
def addChecked (env : Kernel.Environment) (declaration : Declaration) :
    Except Kernel.Exception Kernel.Environment := by
  first
  | exact env.addDeclCore 0 declaration none  -- up to 4.32
  | exact env.addDeclCore 0 0 declaration none

/-- Lean 4.29 has no `ConstantInfo.isTheorem`. -/
def isTheorem (info : ConstantInfo) : Bool := info matches .thmInfo _

end Auditor
