//! `check --base` in the many shapes of a git repository.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::action::{path_with, repository_file, yaml};
use crate::support::{Run, Scratch, prose};

fn with_item(folder: &str) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(&format!("{folder}/library.toml"), "");
    scratch.write(&format!("{folder}/items/lem-a.md"), prose("lem-a", &[], &["1.1"]));
    scratch
}

#[test]
fn a_library_in_a_subfolder_builds_with_a_path_dependency_and_git_is_left_alone() {
    let scratch = Scratch::empty();
    scratch.run(&["init", "my maths"]).exits(0);
    let item = "my maths/lean/Items/lem-starter.lean";
    scratch.write("shared/lakefile.toml", "name = \"shared\"\n[[lean_lib]]\nname = \"Shared\"\n");
    scratch
        .write("shared/Shared.lean", "module\npublic theorem same {p : Prop} (h : p) : p := h\n");
    let lakefile = scratch.read("my maths/lean/lakefile.toml");
    let require = "\n[[require]]\nname = \"shared\"\npath = \"../../shared\"\n";
    scratch.write("my maths/lean/lakefile.toml", lakefile + require);
    let mut update = crate::support::lake();
    Run::of(update.arg("update").current_dir(scratch.path("my maths/lean"))).exits(0);
    scratch.edit(item, "import Proofgraph\n", "import Proofgraph\nimport Shared\n");
    scratch.edit(item, "exact s2_1", "exact same s2_1").check_with(&["my maths"]).exits(0);
    // `git archive` would leave the dependency out.
    scratch.write(".gitattributes", "shared export-ignore\n").commit();
    scratch.git("", &["switch", "--create", "topic"]);
    scratch.git("", &["config", "core.splitIndex", "true"]);
    scratch.edit("shared/Shared.lean", ":= h", ":= sorry").git("", &["add", "--all"]);
    scratch.write("untracked", "mine");

    let state = || {
        let files = walkdir::WalkDir::new(scratch.root()).sort_by_file_name().into_iter();
        let files = files.filter_entry(|entry| entry.file_name() != ".lake").flatten();
        // Git renews the time of a split index's shared part whenever it reads the index.
        let is_shared = |name: &std::ffi::OsStr| name.to_string_lossy().starts_with("sharedindex");
        let files = files.filter(|f| f.file_type().is_file() && !is_shared(f.file_name()));
        files
            .map(|f| (f.metadata().unwrap().modified().unwrap(), f.into_path()))
            .collect::<Vec<_>>()
    };
    let before = state();
    let mut command = scratch.command(&["check", "--base", "main", "--format", "github"]);
    command.current_dir(scratch.path("my maths/items"));
    command.env("GIT_DIR", scratch.path(".git")).env("GIT_INDEX_FILE", scratch.path(".git/index"));
    let run = Run::of(&mut command).exits(1).says("file=my maths/items/lem-starter.md,line=2");
    run.says("lem-starter verified → conditional");
    assert_eq!(state(), before);

    scratch.revert().git("", &["mv", "my maths", "moved"]);
    let moved = scratch.gate(&["moved"]);
    assert_eq!(moved.exits(0).json["notes"][0], "At the base, the library was in ./my maths.");
}

#[test]
fn the_merge_base_is_compared_and_a_missing_one_is_explained() {
    let scratch = with_item(".");
    let against = |base: &str| scratch.run(&["check", &format!("--base={base}")]);
    against("main").exits(2).says("needs the library to be in a git repository");
    scratch.git("", &["init"]);
    against("HEAD").exits(0).says("no commit yet");
    scratch.commit().commit();
    against("mian").exits(2).says("no commit `mian`").says("did you mean `main`?");
    against("--all").exits(2).says("no commit `--all`");
    scratch.run(&["check", "--allow", "1234"]).exits(2).says("--base");

    let fork = scratch.git("", &["rev-parse", "HEAD"]);
    scratch.git("", &["branch", "topic"]);
    scratch.write("library.toml", "require = \"all\"\n").commit().git("", &["switch", "topic"]);
    assert_eq!(scratch.commit().gate(&[]).exits(0).json["base"]["commit"], fork);

    let clone = Scratch::empty();
    let source = format!("file://{}", scratch.root().display());
    clone.git("", &["clone", "--depth=1", "--no-single-branch", &source, "."]);
    clone.run(&["check", "--base", "main"]).exits(2).says("did you mean `origin/main`?");
    let check = || clone.run(&["check", "--base", "origin/main"]);
    check().exits(2).says("too shallow").says("git fetch --unshallow");
    clone.git("", &["fetch", "--deepen=1"]);
    check().exits(0).says(&fork[..10]);

    scratch.git("", &["checkout", "--orphan", "apart"]);
    scratch.write("apart", "").commit();
    against("main").exits(2).says("no commit in common");
}

#[test]
fn a_base_with_no_library_or_a_broken_one_keeps_nothing_out_for_ever() {
    let scratch = Scratch::empty();
    scratch.write("README.md", "").commit().run(&["init"]).exits(0);
    let first = scratch.gate(&[]);
    assert_eq!(first.exits(1).rows("acceptances", &["change"]), ["new"; 4]);
    assert!(first.json["notes"].to_string().contains("The base has no library here"));
    scratch.gate(&["--allow", first.digest()]).exits(0);

    for (file, cause) in [("library.toml", "library.toml"), ("lean/lakefile.toml", "Lake cannot")] {
        let good = scratch.read(file);
        scratch.write(file, "[[broken").commit().write(file, good);
        let mended = scratch.gate(&[]);
        let doubt = &mended.exits(1).rows("settings", &["change"])[0];
        assert!(
            doubt.starts_with("the base could not be checked") && doubt.contains(cause),
            "{doubt}"
        );
        scratch.gate(&["--allow", mended.digest()]).exits(0);
    }
}

#[test]
fn the_base_is_read_from_its_own_submodules_and_configuration() {
    let (items, scratch) = (Scratch::empty(), Scratch::empty());
    items.write("lem-a.md", prose("lem-a", &["lem-missing"], &["1.1"])).commit();
    scratch.write("ci.toml", "").commit();
    let source = items.root().to_str().unwrap();
    scratch.git("", &["-c", "protocol.file.allow=always", "submodule", "add", source, "items"]);
    assert_eq!(scratch.commit().gate(&[]).exits(0).errors(), [0, 1, 0]);
    scratch.write("ci.toml", "rules.dep-unresolved = \"off\"\n");
    let lowered = scratch.gate(&["--config", "ci.toml"]);
    assert_eq!(lowered.exits(1).rows("settings", &["file"]), ["ci.toml"]);
    assert_eq!(lowered.errors(), [0, 1, 0]);
}

#[test]
fn a_library_above_does_not_stand_in_for_a_removed_one() {
    let scratch = with_item(".");
    scratch.write("inner/library.toml", "").write("inner/proofgraph.lock", "").commit();
    fs::remove_file(scratch.path("inner/library.toml")).unwrap();
    scratch.run(&["check", "inner", "--base", "main"]).exits(2).says("was a library at the base");
}

#[test]
fn the_hook_refuses_a_new_error_and_no_old_one() {
    let scratch = with_item("maths");
    let hooks = yaml(&repository_file(".pre-commit-hooks.yaml"));
    scratch.git("", &["init"]);
    let entry = hooks[0]["entry"].as_str().unwrap();
    scratch.write(".git/hooks/pre-commit", format!("#!/bin/sh\nexec {entry} maths\n"));
    let hook = scratch.path(".git/hooks/pre-commit");
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_proofgraph"));
    let commit = |folder: &str, more: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        git.args(["commit", "--all", "--message", "A change"]).args(more);
        Run::of(
            git.current_dir(scratch.path(folder)).env("PATH", path_with(program.parent().unwrap())),
        )
    };
    scratch.git("", &["add", "--all"]);
    commit("", &[]).exits(0);
    scratch.git("", &["worktree", "add", "other"]);
    for folder in [".", "other"] {
        let item = format!("{folder}/maths/items/lem-a.md");
        scratch.edit(&item, "deps: []", "deps: [lem-missing]");
        commit(folder, &[]).exits(1).says("dep-unresolved");
        commit(folder, &["--no-verify"]).exits(0);
        scratch.edit(&item, "Argument", "Another argument");
        commit(folder, &[]).exits(0).says("1 error already at the base");
        assert_eq!(scratch.git(folder, &["status", "--porcelain", "-uno"]), "");
    }
}
