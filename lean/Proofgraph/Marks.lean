module

/-!
# Marks

The constants that the tactics leave in proof terms, and that the auditor looks for.
-/

public section
namespace Proofgraph
universe u v

/-- The claim of a skeleton. Being opaque, it can be neither proved nor taken apart. -/
opaque Unstated : Prop

/-- The placeholder for a statement, fact or step that nobody has put into Lean yet. -/
macro (name := unstated) "unstated%" : term => `(Unstated)

/-- Ties a label to a proved claim. `form` is the keyword that introduced it. -/
@[expose, inline] def mark (_form _label : String) {claim : Prop} {goal : Sort u}
    (proof : claim) (rest : claim → goal) : goal :=
  -- Lake rebuilds importers when a theorem's axioms change. With all three standard axioms always
  -- among them, swapping one proof for another rebuilds one module.
  (fun _ => rest proof) (Classical.em claim)

/-- Wraps the `sorry` that stands for a proof which Lean rejected, and keeps Lean's message. -/
@[expose] def failure (_label _message : String) (_line _column : Nat) {goal : Sort u}
    (gap : goal) : goal :=
  gap

/-- Ties a declaration to an item. -/
theorem tag (_id : String) {α : Sort u} (_declaration : α) : True :=
  trivial

/-- Ends the assumptions that a `suppose` opens. It says nothing. -/
@[expose] def Supposed : Prop := True

/-- Stands for a claim that Lean could not read. Its only proof is a `failure`. -/
@[expose] def Unreadable : Prop := ∀ p : Prop, p

/-- Brings a chosen element into scope, whatever the sort of the goal. -/
@[expose] noncomputable def choose {α : Sort u} {p : α → Prop} {goal : Sort v} (h : ∃ a, p a)
    (rest : ∀ a, p a → goal) : goal :=
  rest (Classical.choose h) (Classical.choose_spec h)

end Proofgraph
