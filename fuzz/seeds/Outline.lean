module
public import Proofgraph

/-- A seed for `lean_outline`, with labels that `sync` renames, drops and keeps. -/
@[item "lem-a"]
theorem a (F1 : Nat) : unstated% := by
  fact "F2" : p := by exact (fun F2 => F2) "F2"
  fact "F3" : unstated% := by sorry
  -- proved by: A
  step "1.1" from [F2, F3] : q := by
    obtain ⟨x, F2⟩ := F2; sorry
  · step "2.1" from [F3, s1_1] : r := sorry
    exact s2_1
  suppose "3.1" (x : Nat) : x = x
