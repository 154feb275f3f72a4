import Auditor.Lines
import Auditor.Printer.Answer

/-!
# The printer program

Reads a `Printer.Setup`, writes `true` once it has imported the pinned modules, and then answers each
`Printer.Request` with one line.
-/

open Lean Auditor

def main : IO Unit := do
  let some (setup : Printer.Setup) ← readLine? Printer.Setup | return
  let table ← setup.open
  writeLine true
  let session ← IO.mkRef none
  repeat
    let some (request : Printer.Request) ← readLine? Printer.Request | return
    writeLine (toJson (← Printer.answer table session request))
