module
public import Proofgraph
public import Items.«def-big»
@[expose] public section
@[item "lem-main"]
theorem main_ (n : Nat) (big : Big n) : 0 < n := by
  fact "F1" : ∀ a b : Nat, a < b → 0 < b := by omega
  step "1.1" : 3 < n := by exact big
  step "2.1" from [F1, s1_1] : 0 < n := by exact F1 _ _ s1_1
  exact s2_1
