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
With `appeal`, it reads a `Setup` and the name of a trusted constant, and writes whether Lean's
kernel accepts that, and why not.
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

/-- A name as its components, in the form that `kernel/names.rs` describes. -/
def encodeName : Name → Array String
  | .anonymous => #[]
  | .str parent text => (encodeName parent).push s!"s{text}"
  | .num parent number => (encodeName parent).push s!"n{number}"

def decodeName (components : Array String) : Name :=
  components.foldl (init := .anonymous) fun parent component =>
    let rest := toString (component.drop 1)
    if component.startsWith "n" then .num parent rest.toNat! else .str parent rest

def audit : IO Unit := do
  let some (setup : Setup) ← readLine? Setup | return
  let mut world ← World.open setup (← importInit setup)
  repeat
    let some (wanted : Array Nat) ← readLine? (Array Nat) | return
    world ← world.load wanted
    let tasks ← wanted.mapM fun own => IO.asTask (Subject.report ⟨world, own⟩)
    for own in wanted, task in tasks do
      match ← IO.wait task with
      | .error why => writeLine <| json% { module: $own, refused: $(toString why) }
      | .ok (report, names) =>
        let names := names.toArray.map fun name => (toString name, encodeName name)
        writeLine <| json% { module: $own, report: $report, names: $names }

def appeal : IO Unit := do
  let some (setup : Setup) ← readLine? Setup | return
  let some (name : Array String) ← readLine? (Array String) | return
  let world ← World.open setup (← importInit setup)
  match ← (world.replayTrusted (decodeName name)).run with
  | .ok () => writeLine (toJson (true, ""))
  | .error why => writeLine (toJson (false, why))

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
  | ["appeal"] => appeal
  | ["interfaces"] => do
    let pairs ← readLine? (Array (System.FilePath × System.FilePath))
    (pairs.getD #[]).forM saveInterface.uncurry
  | _ => audit
