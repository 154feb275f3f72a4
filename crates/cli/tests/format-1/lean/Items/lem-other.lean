module
public import Proofgraph
@[expose] public section
@[item "lem-other"] theorem other : 2 + 2 = 4 := rfl
