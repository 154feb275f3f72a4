//! Compiled output is used as Lake would use it, whoever built it, and none of it is destroyed.

use std::fs;
use std::process::Stdio;

use crate::packages::{compiled, recompiled};
use crate::support::{Run, Scratch, wait_until};

const NOTHING: [&str; 0] = [];
const LAKEFILE: &str =
    "name = \"mine\"\ndefaultTargets = [\"Mine\"]\n[[lean_lib]]\nname = \"Mine\"\n";

#[test]
fn nothing_is_compiled_twice_whoever_builds_first() {
    let dep = Scratch::package("dep", "theorem base : 1 < 2 := by omega\n");
    let project = Scratch::blueprint_of(&["mine"]);
    let lakefile = format!("{LAKEFILE}[[lean_lib]]\nname = \"Other\"\n{}", dep.required_as("dep"));
    project.write("lakefile.toml", &lakefile).write("Other.lean", "def other := 1\n");
    project.write("Mine/Low.lean", "import Dep\ntheorem low : 1 < 2 := base\n");
    project.write("Mine.lean", "import Mine.Low\ntheorem mine : 1 < 2 := low\n");
    project.lake("", &["build", "Mine", "Other"]);
    project.write(".lake/build/lib/table.bin", "It took a day to compute.").commit_all();
    let check = |project: &Scratch, arguments: &[&str]| {
        project.compiled_by(|| _ = project.check_with(arguments).exits(0).has("mine=unreviewed"))
    };
    assert_eq!(check(&project, &[]), NOTHING);
    assert_eq!(check(&project, &["--fresh"]), NOTHING);
    assert_eq!(project.git("", &["status", "--porcelain"]), "");

    project.edit("Mine/Low.lean", ":= base", ":= by decide").lake("", &["build"]);
    assert_eq!(check(&project, &[]), NOTHING, "Lake came first");
    project.edit("Mine.lean", ":= low", ":= by have := low; omega");
    assert_eq!(check(&project, &[]), ["Mine"]);
    project.lake("", &["build", "--no-build", "Mine", "Other"]);

    // The state in the cache goes with the old path, so this is also a cleared cache.
    let moved = Scratch::empty();
    fs::rename(project.root(), moved.root()).expect("a move");
    assert_eq!(check(&moved, &[]), NOTHING);

    let extra = Scratch::package("extra", "def extra := 1\n");
    moved.write("lakefile.toml", lakefile + &extra.required_as("extra"));
    moved.run(&["check"]).exits(2).says("run `lake update extra`");
    moved.lake("", &["update", "extra"]);
    assert_eq!(check(&moved, &[]), NOTHING);

    // Output that changed under its trace is damaged.
    moved.write(".lake/build/lib/lean/Mine.olean", "damaged");
    assert_eq!(check(&moved, &[]), ["Mine"]);
}

#[test]
fn edits_far_apart_are_each_compiled_once() {
    let library = Scratch::new();
    // Each compilation of this module leaves a mark.
    let counted = r#"#eval IO.FS.withFile ".lake/build/count" .append (·.putStr "x")"#;
    library.item("def-low", &[], &[], "@[item] def low : Nat := 1");
    library.item("def-middle", &["def-low"], &[], "@[item] def middle : Nat := low");
    library.item(
        "lem-top",
        &["def-middle"],
        &[],
        &format!("{counted}\n@[item] theorem top : middle = 1 := rfl"),
    );
    library.check().exits(0);
    library.edit("lean/Items/def-low.lean", ":= 1", ":= 2").edit(
        "lean/Items/lem-top.lean",
        "= 1",
        "= 2",
    );
    library.check().exits(0).has("lem-top=unreviewed");
    assert_eq!(library.read("lean/.lake/build/count"), "xx");
}

/// Lean that waits, as it is compiled, until the file `go` appears in the build folder.
const WAIT: &str = r#"#eval show IO Unit from do
  IO.FS.writeFile ".lake/build/waiting" ""
  while !(← System.FilePath.pathExists ".lake/build/go") do IO.sleep 20
"#;

#[test]
fn what_was_built_before_an_interruption_is_kept() {
    let project = Scratch::blueprint_of(&["mine"]);
    project.write("lakefile.toml", LAKEFILE).write("Mine/Low.lean", "def low := 1\n");
    project.write("Mine.lean", format!("import Mine.Low\n{WAIT}theorem mine : low = 1 := rfl\n"));
    let mut check = project.command(&["check"]).stderr(Stdio::null()).spawn().expect("the binary");
    wait_until(|| project.path(".lake/build/waiting").exists());
    check.kill().and_then(|()| check.wait()).expect("its end");
    let before = compiled(&project.path(".lake"));
    project.write(".lake/build/go", "").check().exits(0).has("mine=unreviewed");
    assert_eq!(recompiled(&before, &compiled(&project.path(".lake"))), ["Mine", "go", "waiting"]);
}

#[test]
fn a_file_that_is_saved_during_a_check_and_put_back_keeps_its_own_verdict() {
    let library = Scratch::new();
    library.item("lem-first", &[], &[], WAIT);
    library.item("lem-gap", &["lem-first"], &[], "@[item] theorem gap : 1 = 1 := sorry");
    library.item(
        "lem-last",
        &["lem-gap"],
        &[],
        &WAIT.replace("waiting", "done").replace("/go", "/end"),
    );
    let mut check = library.command(&["check", "--format", "json"]);
    let raced = std::thread::spawn(move || Run::of(&mut check));
    // Lake has hashed the text with the `sorry`, and Lean then compiles the other.
    wait_until(|| library.path("lean/.lake/build/waiting").exists());
    library.edit("lean/Items/lem-gap.lean", "sorry", "Eq.refl 1").write("lean/.lake/build/go", "");
    wait_until(|| library.path("lean/.lake/build/done").exists());
    library.edit("lean/Items/lem-gap.lean", "Eq.refl 1", "sorry").write("lean/.lake/build/end", "");
    let raced = raced.join().expect("the check").says("changed during the check");
    let checked = library.check();
    checked.has("lem-gap=open");
    assert_eq!(raced.out, checked.run.out);
}

#[test]
fn a_module_is_compiled_again_when_a_file_that_it_includes_changes() {
    let library = Scratch::new();
    library.write("lean/Items/data.txt", "abc").write("notes/shared.txt", "abc");
    let claim = |path| format!("@[item] theorem same : (include_str {path}) = \"abc\" := rfl");
    library.item("lem-near", &[], &[], &claim("\"data.txt\""));
    library.item("lem-far", &[], &[], &claim("\"../../notes\" / \"shared.txt\""));
    library.lake("lean", &["build"]);
    // No check has seen this one as it was, and its output is the newer file, as a cache's is.
    let far = "lean/.lake/build/lib/lean/Items/lem-far.olean";
    library
        .write("notes/shared.txt", "ab")
        .write(far, fs::read(library.path(far)).expect("the output"));
    let compiled =
        library.compiled_by(|| _ = library.check().has("lem-near=unreviewed lem-far=failed"));
    assert_eq!(compiled, ["lem-far"]);
    library.write("notes/shared.txt", "abc").write("lean/Items/data.txt", "xyz");
    library.check().has("lem-near=failed lem-far=unreviewed");
    assert_eq!(library.compiled_by(|| library.check_with(&["--only", "lem-far"])), NOTHING);
}

#[test]
fn output_that_git_tracks_is_neither_used_nor_touched() {
    let project = Scratch::blueprint_of(&["mine"]);
    project.write("lakefile.toml", LAKEFILE).write("Mine.lean", "theorem mine : 1 = 1 := rfl\n");
    project.lake("", &["build"]);
    let olean = ".lake/build/lib/lean/Mine.olean";
    let proved = fs::read(project.path(olean)).expect("the output");
    project.edit("Mine.lean", "rfl", "sorry").lake("", &["build"]);
    project.write(olean, proved).write(".gitignore", "").commit_all();
    project.lake("", &["build", "--no-build"]);
    let notes = project.check().has("mine=open").json["notes"].to_string();
    assert!(notes.contains("Git tracks .lake/build/"), "{notes}");
    assert_eq!(project.git("", &["status", "--porcelain"]), "");
}
