module
public import Proofgraph

@[item "lem-starter"]
public theorem twice_product_le (a b : Rat) : 2 * a * b ≤ a * a + b * b := by
  fact "F1" : ∀ x : Rat, 0 ≤ x * x := by
    intro x; have := Lean.Grind.OrderedRing.sq_nonneg (a := x); grind
  step "1.1" from [F1] : 0 ≤ (a - b) * (a - b) := by exact F1 _
  step "2.1" from [s1_1] : 2 * a * b ≤ a * a + b * b := by grind
  exact s2_1
