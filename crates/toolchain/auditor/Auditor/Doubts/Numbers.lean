import Auditor.Doubts.Basic

/-!
# Numbers

Arithmetic is done on fractions, which stand for natural, whole, rational and real numbers alike. The
types are known by name and taken to have their usual operations.
-/

namespace Auditor.Doubts
open Lean Meta

/-- A fraction in lowest terms. Not every version of Lean has `Rat`. -/
structure Fraction where
  num : Int
  den : Nat := 1
  deriving BEq, Inhabited

namespace Fraction

/-- As in Lean, a division by zero gives zero. -/
def of (num den : Int) : Fraction :=
  if den == 0 then ⟨0, 1⟩ else ⟨den.sign * num / Int.gcd num den, den.natAbs / Int.gcd num den⟩

instance : Coe Int Fraction := ⟨({ num := · })⟩
instance : Coe Nat Fraction := ⟨({ num := · })⟩
instance {n : Nat} : OfNat Fraction n := ⟨{ num := n }⟩
instance : Neg Fraction := ⟨fun a => { a with num := -a.num }⟩
instance : Add Fraction := ⟨fun a b => of (a.num * b.den + b.num * a.den) (a.den * b.den)⟩
instance : Sub Fraction := ⟨fun a b => a + -b⟩
instance : Mul Fraction := ⟨fun a b => of (a.num * b.num) (a.den * b.den)⟩
instance : Div Fraction := ⟨fun a b => of (a.num * b.den) (a.den * b.num)⟩

def isBelow (a b : Fraction) : Bool := a.num * b.den < b.num * a.den

def bits (a : Fraction) : Nat := a.num.natAbs.log2 + a.den.log2

/-- Large numbers take long with few allocations, so heartbeats alone would not bound the work. -/
def mostBits : Nat := 20000

def power? (a : Fraction) (exponent : Int) : Option Fraction := do
  let n := exponent.natAbs
  guard ((a.bits + 1) * n ≤ mostBits)
  let power : Fraction := ⟨a.num ^ n, a.den ^ n⟩
  return if exponent < 0 then 1 / power else power

end Fraction

inductive System where
  | natural | integer | field
  deriving BEq

def system? (type : Expr) : Option System :=
  match type.consumeMData with
  | .const ``Nat _ => some .natural
  | .const ``Int _ => some .integer
  | .const `Rat _ | .const `Real _ => some .field
  | _ => none

def System.has (system : System) (a : Fraction) : Bool :=
  system == .field || a.den == 1 && (system == .integer || a.num ≥ 0)

/-- The term for a number of this type. -/
def literal (type : Expr) (a : Fraction) : SearchM Expr := do
  if let some known := (← get).literals[(type, a.num, a.den)]? then return known
  let mut term ← mkNumeral type a.num.natAbs
  if a.num < 0 then term ← mkAppM ``Neg.neg #[term]
  if a.den != 1 then term ← mkAppM ``HDiv.hDiv #[term, ← mkNumeral type a.den]
  modify fun memo => { memo with literals := memo.literals.insert (type, a.num, a.den) term }
  return term

/-- The natural numbers that are written in a term. -/
partial def numeralsIn (e : Expr) (found : Array Nat := #[]) : Array Nat :=
  match e with
  | .lit (.natVal n) => if found.contains n then found else found.push n
  | .app a b | .lam _ a b _ | .forallE _ a b _ | .letE _ _ a b _ => numeralsIn b (numeralsIn a found)
  | .mdata _ e | .proj _ _ e => numeralsIn e found
  | _ => found

end Auditor.Doubts
