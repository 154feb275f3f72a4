import Auditor.Lines
import Auditor.Probe

/-!
# The probe program

Reads a `Probe`, and writes the list of what is vacuous.
-/

open Lean Auditor

def main : IO Unit := do
  let some (probe : Probe) ← readLine? Probe | return
  writeLine (toJson (← probe.run))
