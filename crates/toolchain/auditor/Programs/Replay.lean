import Auditor.Lines
import Auditor.Replay

/-!
# The replay program

Reads a `Setup` on one line of standard input, and then lines that each list modules by number.
For each module it writes one line: the verdict on each of its constants, or why there are none.

With the argument `appeal`, it reads a `Setup` and the names of a pinned declaration's constants, and
writes whether Lean's kernel accepts that, and why not.
-/

open Lean Auditor

/-- A name from its components, each with `s` before a string and `n` before a number. -/
def decodeName (components : Array String) : Name :=
  components.foldl (init := .anonymous) fun parent component =>
    let rest := (component.toList.drop 1).foldl (·.push ·) ""
    if component.startsWith "n" then .num parent rest.toNat! else .str parent rest

def audit : IO Unit := do
  let some (setup : Setup) ← readLine? Setup | return
  let mut table ← ModuleTable.open setup (← importInit setup)
  repeat
    let some (wanted : Array Nat) ← readLine? (Array Nat) | return
    table ← table.load wanted
    let tasks ← wanted.mapM fun own => IO.asTask (table.replay own)
    for own in wanted, task in tasks do
      match ← IO.wait task with
      | .error why => writeLine <| json% { module: $own, refused: $(toString why) }
      | .ok verdicts => writeLine <| json% { module: $own, rejections: $verdicts }

def appeal : IO Unit := do
  let some (setup : Setup) ← readLine? Setup | return
  let some (names : Array (Array String)) ← readLine? (Array (Array String)) | return
  let table ← ModuleTable.open setup (← importInit setup)
  match ← (table.replayPinned (names.map decodeName)).run with
  | .ok () => writeLine (toJson (true, ""))
  | .error why => writeLine (toJson (false, why))

def main : List String → IO Unit
  | ["appeal"] => appeal
  | _ => audit
