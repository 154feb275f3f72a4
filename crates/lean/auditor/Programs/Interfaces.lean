import Auditor.Lines
import Lean.Environment
import Lean.PrivateName

/-!
# The interface program

A module's interface is what a `module` exports, but for its table of the axioms under each theorem.
That table changes whenever a `sorry` is filled in, and nothing that an importer proves depends on it.

This reads a list of pairs of paths. For each, it writes a copy of the exported part of a module
without the table, for the caller to hash.
-/

open Lean Auditor

def main : IO Unit := do
  let pairs ← readLine? (Array (String × String))
  for (exported, copy) in pairs.getD #[] do
    let (data, _) ← readModuleData exported
    let entries := data.entries.filter fun (name, _) =>
      (privateToUserName? name).getD name != `Lean.exportedAxiomsExt
    saveModuleData copy .anonymous { data with entries }
