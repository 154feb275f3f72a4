import Lean

/-! `lean seeds/Olean.lean` writes small modules that import nothing to `corpus/olean`. -/

open Lean

set_option linter.checkUnivs false

namespace Seed

def big : Nat := nat_lit 0x0123456789abcdef0123456789abcdef1
def «odd name».{u, v} (α : Sort (imax u v)) (p : PProd α True) : α := let a := p.1; a
def text := "é"
private opaque hidden : Prop := True
unsafe axiom given : False
theorem sum : Eq (Nat.succ (nat_lit 1)) (nat_lit 2) := rfl
inductive Tree | node (children : List Tree)
mutual
inductive Even : Nat → Prop | zero : Even .zero | succ : Odd n → Even n.succ
inductive Odd : Nat → Prop | succ : Even n → Odd n.succ
end

end Seed

/-- Adds a constant and all that it rests on. -/
partial def gather (env : Environment) (found : Array ConstantInfo) (name : Name) :=
  match env.find? name with
  | none => found
  | some info => Id.run do
    if found.any (·.name == name) then return found
    let recursors := if info.isInductive then [name.str "rec", name.str "rec_1"] else []
    let used := if name == ``String then [] else info.getUsedConstantsAsSet.toList ++ recursors
    return used.foldl (gather env) (found.push info)

open Seed in
run_meta
  let folder : System.FilePath := "corpus/olean"
  IO.FS.createDirAll folder
  let seeds := [[``big], [``«odd name»], [``text], [``hidden, ``given], [``sum], [``Tree],
    [``Even], [``Quot.lift, ``Quot.ind], [``Acc]]
  for (names, number) in seeds.zipIdx do
    let constants := names.foldl (gather (← getEnv)) #[]
    let data : ModuleData := {
      isModule := false, imports := #[], constants, constNames := constants.map (·.name)
      extraConstNames := #[], entries := #[] }
    saveModuleData (folder / s!"{number}") `Seed data
    if number != 0 then continue
    saveModuleData (folder / "importing") `Seed { data with imports := #[{ module := `A.B }] }
    let parts := #[folder / "public", folder / "server", folder / "private"]
    saveModuleDataParts `Seed (parts.map (·, { data with isModule := true }))
    let bytes ← parts.mapM (IO.FS.readBinFile ·)
    IO.FS.writeBinFile (folder / "parts") (bytes.foldl (· ++ ·) .empty)
    parts.forM (IO.FS.removeFile ·)
