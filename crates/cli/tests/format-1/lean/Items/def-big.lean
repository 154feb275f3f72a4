module
public import Proofgraph
@[expose] public section
@[item "def-big"] def Big (n : Nat) : Prop := 3 < n
