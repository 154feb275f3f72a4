//! Locks that release 0.1.0 wrote, locks that git merged, and reviews other than acceptances.

use std::path::Path;

use crate::support::Scratch;

const LOCK: &str = "proofgraph.lock";
const PROSE: &str = "items/lem-main.md";
const POSITIVE: &str = "items/def-positive.md";
const GREEN: &str = "def-big=defined lem-other=verified lem-main=verified lem-main#F1=verified \
                     lem-main#1.1=verified lem-main#2.1=verified";

/// The library in `tests/format-1`, whose lock is as release 0.1.0 wrote it.
fn released() -> Scratch {
    let (library, folder) =
        (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"));
    for file in
        walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|e| e.file_type().is_file())
    {
        let name = file.path().strip_prefix(&folder).expect("a file in the folder");
        library.write(&name.to_string_lossy(), std::fs::read(file.path()).expect("a fixture"));
    }
    library
}

fn lines_of<'a>(lock: &'a str, item: &str) -> Vec<&'a str> {
    lock.lines().filter(|line| line.starts_with(&format!("{{\"item\":\"{item}\""))).collect()
}

#[test]
fn a_lock_in_format_1_is_in_force_and_is_upgraded_without_loss() {
    let library = released();
    let old = library.read(LOCK);
    library.git("", &["init"]);
    library.git("", &["add", "."]);
    library.git("", &["commit", "-m", "Released"]);
    let checked = library.check();
    assert!(checked.exits(0).has(GREEN).json["notes"].to_string().contains("format 1"));
    assert_eq!(library.read(LOCK), old);
    library.write(LOCK, old.replace('\n', "\r")).check().exits(0).has(GREEN);

    library.accept_with(&["--only", "lem-main", "--by", "another"]).exits(0).says("Upgraded 4");
    assert_eq!(lines_of(&library.read(LOCK), "lem-other"), lines_of(&old, "lem-other"));
    library.accept().exits(0).says("Upgraded 2").says("Nothing new");
    let new = library.read(LOCK);
    let signed = r#""format":2,"verdict":"accepted","by":"a first reader","date":"2027-01-02""#;
    assert_eq!(new.matches(signed).count(), old.matches("\"item\"").count(), "{new}");
    library.check_with(&["--base", "main"]).exits(0).has(GREEN);

    // A union merge keeps both lines. The older must not outlast what the newer records.
    library.write(LOCK, old.clone() + &new).check().exits(0).has(GREEN);
    library.edit(POSITIVE, "$0$", "$9$").check().exits(1).has("lem-main=stale");
    library.edit(POSITIVE, "$9$", "$0$").accept().exits(0);
    assert_eq!(library.read(LOCK), new);
}

#[test]
fn a_lock_in_format_1_vouches_for_nothing_that_it_left_out() {
    let library = released();
    let old = library.read(LOCK);
    library.edit(PROSE, "[given]", "[given: and so $0 = 1$]");
    library.edit(PROSE, "[F1] A", "**Given:** That $n < 0$.\n\n[F1] A");
    let checked = library.check();
    checked.exits(1).has("lem-main=stale lem-main#1.1=stale lem-main#2.1=verified");
    for (name, why) in [("lem-main", "That $n < 0$"), ("lem-main#1.1", "and so $0 = 1$")] {
        let reason = checked.get(name)["reason"].to_string();
        assert!(reason.contains("did not cover") && reason.contains(why), "{reason}");
    }
    library.run(&["accept", "--updated", "--by", "a bot"]).says("Nothing new");
    library.check().has("lem-main=stale lem-main#1.1=stale");
    library.accept().exits(0).says("Accepted 2 pairings");
    assert_eq!(library.read(LOCK).lines().count(), old.lines().count());
    library.check().exits(0).has(GREEN);
}

#[test]
fn accept_keeps_the_entries_of_what_it_cannot_read() {
    let library = released();
    let (old, prose) = (library.read(LOCK), library.read(PROSE));
    for file in [PROSE, POSITIVE] {
        let good = library.read(file);
        library.write(file, [good.as_bytes(), b"\nDue to B\xe9zout.\n"].concat());
        library.accept().exits(1).says("Refused lem-main").says("cannot be read");
        assert_eq!(lines_of(&library.read(LOCK), "lem-main"), lines_of(&old, "lem-main"));
        library.write(file, good);
    }
    // A mistyped heading hides the steps from the reader, but their Lean is still there.
    library.edit(PROSE, "## Proof", "## Prof").accept();
    library.write(PROSE, prose).check().has("lem-main#1.1=verified lem-main#2.1=verified");
}

#[test]
fn reviews_merge_and_a_rejection_outweighs_them() {
    let library = released();
    library.accept().exits(0);
    // Two branches each edit and accept one step, of which the second cites the first.
    let (base, prose) = (library.read(LOCK), library.read(PROSE));
    library.edit(PROSE, "We have", "Clearly").accept().exits(0).says("Accepted 1 pairing");
    let ours = library.read(LOCK);
    library.write(LOCK, &base).write(PROSE, &prose).edit(PROSE, "By step", "From step").accept();
    let theirs = library.read(LOCK);
    library.edit(PROSE, "We have", "Clearly").write(LOCK, ours + &theirs);
    library.check().exits(0).has(GREEN);
    library.accept().exits(0).says("Nothing new");

    let (lock, accepted) = (library.read(LOCK), lines_of(&base, "lem-other")[0]);
    let second = accepted.replace(r#""a first reader""#, r#""a model","reviewer":"model""#);
    let second = second.replace(r#","prose""#, r#","answers":{"trivial":"It is meant."},"prose""#);
    let rejected = accepted.replace("accepted", "rejected").replace("a first reader", "a critic");
    let rejected = rejected.replace(r#","prose""#, r#","why":"Wrong type.","prose""#);
    library.write(LOCK, format!("{lock}{second}\n{rejected}\n"));
    let checked = library.check();
    let finding = checked.exits(1).has("lem-other=rejected").finding("rejected", "lem-other");
    assert!(finding["message"].to_string().contains("Wrong type."));
    library.edit(PROSE, "Clearly", "Plainly").accept().exits(1).says("a critic rejected it");
    assert_eq!(lines_of(&library.read(LOCK), "lem-other"), [accepted, &second, &rejected]);

    library.edit("items/lem-other.md", "four", "the natural number four").accept().exits(0);
    assert!(library.read(LOCK).contains(&rejected));
    library.check().exits(0).has(GREEN);
    for (damaged, cause) in [
        (rejected.replace(r#""format":2,"#, ""), "it has no `format`"),
        (rejected.replace(r#""verdict":"rejected","#, ""), "it has no `verdict`"),
        (rejected.replace("rejected", "refused"), "unknown variant"),
    ] {
        library.write(LOCK, damaged).run(&["check"]).exits(2).says(cause);
    }
}
