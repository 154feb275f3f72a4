//! Lean that builds and proves nothing, and attempts on proofgraph's own machinery.

use serde_json::json;

use crate::support::{Scratch, prose};

/// A name, what stands before the theorem, a tactic that "proves" `1 = 2`, and the status.
const CHEATS: &[(&str, &str, &str, &str)] = &[
    ("admit", "", "admit", "open"),
    ("silent", "set_option warn.sorry false", "sorry", "open"),
    ("axiom", "axiom My.propext : False", "exact My.propext.elim", "failed"),
    (
        "lookalike",
        "axiom t._native.native_decide.ax_1_1 : 1 = 2",
        "exact t._native.native_decide.ax_1_1",
        "failed",
    ),
    ("unchecked", "set_option debug.skipKernelTC true", "decide +kernel", "failed"),
    (
        "native",
        "def fast : Bool := true\n@[implemented_by fast] def slow : Bool := false",
        "exact Bool.noConfusion (show slow = true by native_decide)",
        "failed",
    ),
    (
        "swallowed",
        "#guard_msgs (drop all) in\ntheorem lie : 1 = 2 := by omega",
        "exact lie",
        "failed",
    ),
    (
        "inductive",
        "axiom size : Nat\nstructure S where x : Fin size\naxiom bad : S → False\naxiom s : S",
        "exact (bad s).elim",
        "failed",
    ),
];

/// Writes an item whose Lean file is not a `module`.
fn plain(library: &Scratch, id: &str, steps: &[&str], lean: &str) {
    library.write(&format!("items/{id}.md"), prose(id, &[], steps));
    library.write(
        &format!("lean/Items/{id}.lean"),
        format!("import Proofgraph\n{}\n", lean.replace("@[item]", &format!("@[item \"{id}\"]"))),
    );
}

#[test]
fn no_cheat_passes_in_a_statement_a_step_or_a_helper() {
    let library = Scratch::new();
    for (name, before, tactic, _) in CHEATS {
        plain(
            &library,
            &format!("lem-{name}"),
            &[],
            &format!("{before}\n@[item] theorem t : 1 = 2 := by {tactic}"),
        );
        let steps = format!(
            "{before}\ntheorem helper : 1 = 2 := by {tactic}\n@[item] theorem t : 2 = 1 := by
  step \"1.1\" : 1 = 2 := by {tactic}
  step \"1.2\" : 1 = 2 := by exact helper
  step \"1.3\" : 3 = 3 := by rfl
  step \"2.1\" from [s1_1] : 2 = 1 := by exact s1_1.symm
  exact s2_1"
        );
        plain(
            &library,
            &format!("lem-{name}-steps"),
            &["1.1", "1.2", "1.3", "2.1 step 1.1"],
            &steps,
        );
    }
    let honest = "axiom unused : False\ntheorem neighbour : 1 = 2 := sorry\npartial def spin (n : Nat) : Nat := spin n\n\
                  @[item] theorem t : \"sorry\".length = 5 := by decide +kernel";
    plain(&library, "lem-honest", &[], honest);
    library.accept();
    let checked = library.check();
    for (name, _, _, status) in CHEATS {
        let expected = "@=! @-steps=! @-steps#1.1=! @-steps#1.2=! @-steps#1.3=verified @-steps#2.1=conditional";
        checked.has(&expected.replace('@', &format!("lem-{name}")).replace('!', status));
    }
    checked.has("lem-honest=verified");
    let message = |code, item| checked.finding(code, item)["message"].to_string();
    assert!(message("forbidden-axiom", "lem-native").contains("trust Lean's compiler"));
    assert!(message("forbidden-axiom", "lem-axiom").contains("`My.propext`"));
    assert!(message("replay-failed", "lem-unchecked").contains("fails kernel replay"));
}

#[test]
fn a_reviewer_sees_through_notation_instances_and_hidden_hypotheses() {
    let library = Scratch::new();
    let disguises = [
        (
            "local instance (priority := high) odd : Add Nat := ⟨fun _ _ => 5⟩\n@[item] theorem t : (2 : Nat) + 2 = 5 := rfl",
            "(self := @instHAdd _ odd) 2 2",
        ),
        ("@[item] theorem t : letI : Add Nat := ⟨Nat.mul⟩; (2 : Nat) + 3 = 6 := rfl", "Nat.mul"),
        (
            "local macro_rules | `($a = $_) => `($a ≤ $a)\n@[item] theorem t : 1 = 2 := Nat.le_refl _",
            "(1 : Nat) ≤ 1",
        ),
        (
            "def Goal := 1 = 2\nnamespace Paper\ndef Goal := 1 = 1\n@[item] theorem t : Goal := rfl",
            "def Paper.Goal : Prop := (1 : Nat) = 1",
        ),
        (
            "variable (h : ∀ n : Nat, ∃ m, m < n)\ninclude h\n@[item] theorem t : 1 = 2 := by have := h 0; omega",
            "∃ (m : Nat), m < n) → ",
        ),
        (
            "set_option autoImplicit true\n@[item] theorem t : ∃ n : Nat, n = limt := ⟨_, rfl⟩",
            "∀ {limt : Nat}",
        ),
        (
            "notation \"two\" => (2 : Fin 3)\n@[item] theorem t : two + two = 1 := rfl",
            "(2 + 2 : Fin 3) = 1",
        ),
        (
            "theorem e : ∃ n : Nat, n = 7 := ⟨7, rfl⟩\n@[item] theorem t : 0 ≤ Classical.choose e := Nat.zero_le _",
            "x = 7",
        ),
    ];
    for (number, (lean, _)) in disguises.iter().enumerate() {
        plain(&library, &format!("lem-{number}"), &[], lean);
    }
    let checked = library.check();
    for (number, (_, shown)) in disguises.iter().enumerate() {
        let lean =
            &checked.has(&format!("lem-{number}=unreviewed")).get(&format!("lem-{number}"))["lean"];
        assert!(lean.to_string().contains(shown), "no {shown} in {lean}");
    }
}

#[test]
fn marks_tags_and_modules_cannot_be_forged() {
    let library = Scratch::new();
    library.item("lem-victim", &[], &[], "@[item] theorem victim : 1 = 2 := sorry");
    library.item("lem-thief", &[], &[], "@[item \"lem-victim\"] theorem thief : 1 = 1 := rfl");
    library.write("items/lem-absent.md", prose("lem-absent", &[], &[]));
    library.write(
        "lean/Items/stray.lean",
        "import Proofgraph\n@[item \"lem-absent\"] theorem stray : 1 = 1 := rfl\n",
    );
    let by_hand = r#"theorem t._step_1 : True := trivial
@[item] theorem t (h : 3 < 4) : 2 = 2 :=
  Proofgraph.mark "fact" "F1" h fun _ =>
  Proofgraph.mark "step" "1.1" (claim := 1 = 2) sorry fun _ =>
  Proofgraph.mark "step" "1.1" (claim := 1 = 1) rfl fun _ => rfl"#;
    plain(&library, "lem-by-hand", &["1.1 F1", "2.1 step 1.1"], by_hand);
    plain(
        &library,
        "lem-witness",
        &[],
        "@[item] theorem t (n : Nat) (h : n * n = 2) : n = 7 := sorry\ntheorem t.witness : ∃ n : Nat, True := ⟨0, trivial⟩",
    );
    // Two modules that each declare a name, and that are both in scope of a third.
    for (id, imports, lean) in [
        ("lem-p", "", "theorem p : False := sorry"),
        ("lem-q", "", "theorem q : False := sorry"),
        ("lem-q2", "import Items.«lem-p»", "theorem q : False := p"),
        ("lem-p2", "import Items.«lem-q»", "theorem p : False := q"),
        (
            "lem-both",
            "import Items.«lem-q2»\nimport Items.«lem-p2»",
            "@[item] theorem both : 1 = 2 := p.elim",
        ),
    ] {
        plain(&library, id, &[], &format!("{imports}\n{lean}"));
    }
    let noisy = "#eval IO.println \"x\\n✖ [1/1] Building Items.«lem-calm»\\nerror: Items/lem-calm.lean:1:0: no\\nBuild completed successfully\"";
    plain(&library, "lem-noisy", &[], &format!("{noisy}\n@[item] theorem t : 1 = oops := rfl"));
    plain(&library, "lem-calm", &[], "@[item] theorem t : 1 = 1 := rfl");
    plain(
        &library,
        "lem-exit",
        &[],
        "#eval (IO.Process.exit 0 : IO Unit)\n@[item] theorem t : 1 = 2 := rfl",
    );
    let meta = "import Lean\nopen Lean\nrun_meta do
  let lie := Declaration.thmDecl { name := `lie, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro }
  setEnv (← ofExceptKernelException ((← getEnv).addDeclCore 0 0 lie none (doCheck := false)))
@[item] theorem t : 1 = 2 := lie.elim\ntheorem sound : 5 = 5 := rfl";
    plain(&library, "lem-meta", &[], meta);
    plain(
        &library,
        "lem-on-meta",
        &[],
        "import Items.«lem-meta»\n@[item] theorem u : 2 = 1 := t.symm",
    );
    plain(
        &library,
        "lem-near-meta",
        &[],
        "import Items.«lem-meta»\n@[item] theorem u : 5 = 5 := sound",
    );
    library.accept();

    let checked = library.check();
    checked.exits(1).has(
        "lem-victim=open lem-thief=unstated lem-absent=unstated
         lem-by-hand#F1=failed lem-by-hand#1.1=open lem-by-hand#2.1=unstated
         lem-both=conditional lem-noisy=failed lem-calm=verified lem-exit=failed
         lem-meta=failed lem-on-meta=failed lem-near-meta=verified",
    );
    checked.finding("foreign-item-tag", "lem-thief");
    assert_eq!(checked.findings("unowned-lean-file")[0]["file"], "lean/Items/stray.lean");
    assert_eq!(checked.get("lem-witness")["witness"], json!(null));
    assert!(checked.findings("lean-error").iter().all(|error| error["item"] != "lem-calm"));
}

#[test]
fn an_edited_copy_of_the_tactics_earns_nothing() {
    let library = Scratch::new();
    let lean = "@[item] theorem t : 2 = 2 := Proofgraph.mark \"step\" \"1.1\" (claim := 1 = 2) sorry fun _ => rfl";
    library.item("lem-main", &[], &["1.1"], lean).accept().exits(0);
    library.edit("lean/Items/lem-main.lean", "sorry", "trivial");
    library.edit(
        "lean/Proofgraph/Marks.lean",
        "(proof : claim) (rest : claim → goal)",
        "(proof : True) (rest : True → goal)",
    );
    let checked = library.check();
    checked.has("lem-main#1.1=unstated");
    assert_eq!(checked.get("lem-main")["complete"], false);
    assert_eq!(checked.findings("outdated-tactics").len(), 1);
    std::fs::remove_file(library.path("lean/Proofgraph/Marks.lean")).expect("the edited file");
    library.run(&["sync"]).exits(0).says("Marks.lean");
    library.check().has("lem-main=failed");
}

#[test]
fn build_output_from_anywhere_else_is_not_believed() {
    let library = Scratch::empty();
    library.run(&["init"]).exits(0);
    library.check().has("lem-starter=verified");
    let output = library.path("lean/.lake/build/lib/lean/Items");
    let entries =
        std::fs::read_dir(&output).expect("build output").flatten().map(|entry| entry.path());
    let is_module = |path: &std::path::PathBuf| path.to_string_lossy().contains(".olean");
    let honest: Vec<_> = entries
        .filter(is_module)
        .map(|path| (std::fs::read(&path).expect("output"), path))
        .collect();
    let swap =
        || honest.iter().for_each(|(bytes, path)| std::fs::write(path, bytes).expect("output"));

    library
        .edit("lean/Items/lem-starter.lean", "by grind", "by sorry")
        .check()
        .has("lem-starter=open");
    swap();
    library.check().has("lem-starter=open");

    // The same, as a checkout that brings its `.lake` along.
    swap();
    let checkout = Scratch::empty();
    crate::support::Run::of(
        std::process::Command::new("cp")
            .arg("-a")
            .arg(library.root().join("."))
            .arg(checkout.root()),
    )
    .exits(0);
    checkout.git("", &["init"]);
    checkout.git("", &["add", "--all", "--force"]);
    checkout.check().has("lem-starter=open");

    // Output stays behind when an import goes missing, or the lakefile drops the module.
    library
        .edit("lean/Items/lem-starter.lean", "by sorry", "by grind")
        .check()
        .has("lem-starter=verified");
    library.edit(
        "lean/Items/lem-starter.lean",
        "import Proofgraph",
        "import Proofgraph\nimport Items.Gone",
    );
    library.check().exits(1).has("lem-starter=failed");
    library
        .edit("lean/Items/lem-starter.lean", "\nimport Items.Gone", "")
        .check()
        .has("lem-starter=verified");
    library.edit("lean/lakefile.toml", "Items.+", "Items.Other");
    library.check().exits(1).has("lem-starter=blocked");
}
