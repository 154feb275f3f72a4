import Auditor.Lines
import Auditor.Probe

/-!
# The probe program

Reads a `Probe`, writes `true` once it has imported the modules, and then one line for each target.
-/

open Lean Auditor

def main : IO Unit := do
  let some (probe : Probe) ← readLine? Probe | return
  probe.run writeLine
