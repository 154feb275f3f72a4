//! What the Lean side reports. It raises these itself; they are here to be explained and, where
//! that is safe, configured. Their examples need Lean, so the Lean side's tests cover them.

use crate::rule::Rule;

pub const RULES: &[Rule] = &[
    Rule::error("lean-error", "Lean rejects an item's file.")
        .why(
            "An error outside the proof, such as in the statement or an import, loses the module: \
             the item is `failed`, and its steps and importers are `blocked`.",
        )
        .locked(),
    Rule::error("step-failed", "Lean rejects a fact or a step.")
        .why(
            "The cause may be a wrong proof, a claim that does not elaborate or a time-out. The \
             other steps keep their verdicts, and those that use this one are `conditional`. To \
             leave a step for later, end it with `by sorry`.",
        )
        .locked(),
    Rule::error("forbidden-axiom", "A proof rests on an axiom that is not allowed.")
        .why(
            "Only `propext`, `Classical.choice` and `Quot.sound` are. `native_decide` brings in \
             another. State what is assumed as a theorem with `sorry`, never as an `axiom`.",
        )
        .locked(),
    Rule::error("replay-failed", "The kernel rejects a declaration that Lean had built.")
        .why(
            "Each declaration of the project is checked again by the kernel alone. One that fails \
             was added without checking, as by an option or a metaprogram, or its build is damaged.",
        )
        .locked(),
    Rule::error("kernels-disagree", "Lean's kernel accepts a declaration, and proofgraph's does not.")
        .why(
            "The project's own declarations need both. If the message names a limit, make the \
             proof compute less. Otherwise one of the kernels has a fault, which is worth reporting. \
             Until it is mended, `[lean.kernel_exceptions]` can let that one declaration through.",
        )
        .locked(),
    Rule::warning("kernel-exception", "Only Lean's kernel vouches for a declaration of the project.")
        .why(
            "`[lean.kernel_exceptions]` names it, so what rests on it can be green although \
             proofgraph's kernel does not accept it. The exception ends when the declaration changes.",
        )
        .locked(),
    Rule::warning("pinned-disagreement", "Only Lean's kernel accepts a declaration of pinned code.")
        .why(
            "proofgraph's kernel did not accept a declaration of the toolchain or of a pinned \
             dependency, so Lean's replayed it. What rests on it keeps its status.",
        ),
    Rule::error("limit-exceeded", "Lean ran out of time or memory.")
        .why("What was not checked is `blocked`. Simplify the proof, or raise `[limits]`.")
        .locked(),
    Rule::error("unsupported-lean", "proofgraph's replay program does not compile with this Lean.")
        .why("No proof can be checked without it, so every item that has Lean is `blocked`. Use a version that docs/versions.md lists.")
        .locked(),
    Rule::error("unknown-label", "The Lean has a fact or step that the prose does not.")
        .why("No reader sees it. Add it to the prose, or make it a plain `have`; `sync` follows a renumbering.")
        .locked(),
    Rule::error("foreign-item-tag", "`@[item]` names an item that the file does not belong to.")
        .why("An item's declarations are tagged in its own file, `Items/<id>.lean`, and nowhere else.")
        .locked(),
    Rule::error("not-a-theorem", "A result is tied to a declaration that proves nothing.")
        .why("A definition of a proposition builds whether or not it is true. State it as a `theorem`.")
        .locked(),
    Rule::error("not-a-negation", "The theorem for a false statement is not a negation.")
        .why("Where the prose states something false, the theorem is `¬ claim`.")
        .locked(),
    Rule::error("stale", "The prose or the Lean statement has changed since it was accepted.")
        .why(
            "Nobody has said that the two still agree. A change to a definition beneath the \
             statement counts too. Compare them, then run `proofgraph accept --only ID --by NAME`.",
        )
        .locked(),
    Rule::error("rejected", "A reviewer found that the Lean does not say what the prose says.")
        .why(
            "The lock records the rejection and its reason. It outweighs every acceptance, and \
             stands until the prose or the Lean changes.",
        )
        .locked(),
    Rule::error("disproved", "A fact or step is false as written.")
        .why(
            "Lean proves its `erratum`, and a reviewer has accepted that this denies the prose. \
             Mend the prose, then delete the erratum. Under `--base` an approval excuses it.",
        )
        .locked(),
    Rule::error("require-unmet", "Something that `require` names is not complete.")
        .why(
            "An item is complete when it and all its steps are green and its conclusion comes from \
             those steps. `proofgraph why ID` says what is missing.",
        )
        .locked(),
    Rule::warning("uncited-step", "Lean used a step that the prose does not reach.")
        .why("The written proof hides a premise. Add the step to the tags, or prove it without."),
    Rule::warning("uncited-fact", "Lean used a fact that the prose does not reach.")
        .why("The written proof hides a premise. Add the fact to the tags, or prove it without."),
    Rule::warning("unneeded-citation", "Lean proved a step without something that it cites.")
        .why(
            "The citation may be idle, or a tactic may know the fact already. It may also be a \
             sign that the Lean claims less than the prose. It is shown as a note.",
        ),
    Rule::warning("undeclared-dependency", "Lean used an item that `deps` does not reach.")
        .why("The graph that readers see misses an edge. Add the item to `deps`."),
    Rule::warning("unowned-lean-file", "A file under `Items/` belongs to no item.")
        .why("Its item was renamed or removed. Rename the file to the item's id, or move it out."),
    Rule::error("ambiguous-name", "Several modules declare a name that a blueprint gives.")
        .why(
            "One library may state a theorem with `sorry` and another prove it. Rename one of them, \
             or list the libraries that the blueprint is about as `libraries` under `[lean]`.",
        )
        .locked(),
    Rule::warning("unchecked-module", "A file of a blueprint's Lean library is imported by nothing.")
        .why("Lake does not build it, so it may not even compile. Import it from the library's root file."),
    Rule::warning("outdated-tactics", "The project's copy of the tactics is not this version's.")
        .why("Verdicts do not depend on that copy, but files may fail to build. `proofgraph sync` renews the files that nobody has edited."),
];
