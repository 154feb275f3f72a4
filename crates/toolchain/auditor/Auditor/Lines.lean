import Lean.Data.Json

/-!
# Requests and answers

Each program reads and writes JSON, one value to a line. With no input, it ends at once.
-/

namespace Auditor
open Lean

def readLine? (α : Type) [FromJson α] : IO (Option α) := do
  let line ← (← IO.getStdin).getLine
  if line.isEmpty then return none
  IO.ofExcept (Json.parse line >>= fromJson?)

def writeLine (json : Json) : IO Unit := do
  let out ← IO.getStdout
  out.putStr (json.compress ++ "\n")
  out.flush

end Auditor
