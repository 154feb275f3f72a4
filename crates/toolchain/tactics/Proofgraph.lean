module
public import Proofgraph.Marks
public import Proofgraph.Forms
public import Proofgraph.Item

/-!
# The proofgraph tactics

`proofgraph sync` writes this file and the folder beside it, and replaces them when they differ
from its own copy. No verdict depends on them: they only leave marks for the auditor to check.
-/
