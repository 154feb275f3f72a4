import Auditor.Interface
import Auditor.Printer.Answer
import Auditor.Probe
import Auditor.Report

/-!
# The auditor

Reads a `Setup` on one line of standard input, and then lines that each list modules by number.
For each module it writes one line: its report, or why there is none.

With the argument `probe`, it reads a `Probe` instead, and writes the list of what is vacuous.
With `print`, it reads a `Printer.Setup`, writes `true` once it has imported the pinned modules,
and then answers each `Printer.Request` with one line.
With `interfaces`, it reads a list of the arguments of `saveInterface`.
-/

open Lean Auditor

def readLine? (α : Type) [FromJson α] : IO (Option α) := do
  let line ← (← IO.getStdin).getLine
  if line.isEmpty then return none
  IO.ofExcept (Json.parse line >>= fromJson?)

def writeLine (json : Json) : IO Unit := do
  let out ← IO.getStdout
  out.putStr (json.compress ++ "\n")
  out.flush

def audit : IO Unit := do
  let some (setup : Setup) ← readLine? Setup | return
  let clean : Std.HashSet String := .ofArray setup.clean
  let mut world ← World.open setup (← importInit setup)
  let mut memo := {}
  repeat
    let some (wanted : Array Nat) ← readLine? (Array Nat) | return
    world ← world.load wanted
    let tasks ← wanted.mapM fun own => IO.asTask (Subject.report ⟨world, own⟩)
    for own in wanted, task in tasks do
      match ← IO.wait task with
      | .error why => writeLine <| json% { module: $own, refused: $(toString why) }
      | .ok (report, trusted) =>
        let mut axioms := #[]
        for name in trusted do
          if clean.contains (toString name) then continue
          let (found, next) := (world.axiomsOf name).run memo
          memo := next
          axioms := axioms.push (toString name, found.map toString)
        writeLine <| json% { module: $own, report: $report, axioms: $axioms }

def print : IO Unit := do
  let some (setup : Printer.Setup) ← readLine? Printer.Setup | return
  let world ← setup.open
  writeLine true
  let session ← IO.mkRef none
  repeat
    let some (request : Printer.Request) ← readLine? Printer.Request | return
    writeLine (toJson (← Printer.answer world session request))

def main : List String → IO Unit
  | ["probe"] => do (← readLine? Probe).forM fun probe => do writeLine (toJson (← probe.run))
  | ["print"] => print
  | ["interfaces"] => do
    let pairs ← readLine? (Array (System.FilePath × System.FilePath))
    (pairs.getD #[]).forM saveInterface.uncurry
  | _ => audit
