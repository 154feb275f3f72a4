//! The gate compares what is accepted, whatever the format of the lock or the edits made to it.

use crate::support::Scratch;

/// What release 0.1.0 wrote for `lem-a`.
const FORMAT_1: &str = r#"# proofgraph.lock, format 1

{"item":"lem-a","part":"statement","by":"a test","date":"2027-01-02","prose":"f58c1004489402c11984459e40b59307f328ff92","links":["def-two"],"lean":"62f6d82ff74fff2b83f886360a688fa0068fb4d1","sources":"a1c264914d95","pins":"ddf9d815ec57","says":"theorem a : (1 + 1 : Nat) = 2"}
"#;
const LEMMA: &str = "---\nid: lem-a\nkind: lemma\ntitle: Two\ndeps: [def-two]\n---\n\n\
    ## Statement\n\nTwice one is [[def-two|two]].\n";
const DEFINITION: &str =
    "---\nid: def-two\nkind: definition\ntitle: Two\n---\n\n## Definition\n\nTwo follows one.\n";

#[test]
fn upgrading_the_lock_is_free_and_what_format_1_missed_needs_approval() {
    let library = Scratch::new();
    library.item("lem-a", &[], &[], "@[item] theorem a : 1 + 1 = 2 := rfl");
    library.write("items/lem-a.md", LEMMA).write("items/def-two.md", DEFINITION);
    library.write("proofgraph.lock", FORMAT_1).commit().gate(&[]).exits(0).has("lem-a=verified");
    library.accept().exits(0).says("Upgraded");
    library.gate(&[]).exits(0);
    // A union merge brings the old line back.
    let upgraded = library.read("proofgraph.lock");
    library.write("proofgraph.lock", upgraded.clone() + FORMAT_1).gate(&[]).exits(0);

    let shows_the_definition = || {
        let checked = library.gate(&[]);
        checked.exits(1).has("lem-a=verified");
        assert_eq!(checked.rows("acceptances", &["item", "change"]), ["lem-a prose"]);
        assert!(checked.rows("acceptances", &["new"])[0].contains("Two follows five."));
        checked.digest().to_owned()
    };
    library.revert().edit("items/def-two.md", "one", "five");
    let digest = shows_the_definition();
    library.accept().exits(0);
    assert_eq!(shows_the_definition(), digest);
    library.edit("items/def-two.md", "five", "six").accept().exits(0);
    library.gate(&["--allow", &digest]).exits(1);

    library.revert().write("proofgraph.lock", &upgraded).commit();
    library.edit("items/def-two.md", "one", "five").accept().exits(0);
    shows_the_definition();

    let entry = upgraded.lines().last().unwrap();
    let rejection = entry.replace("\"accepted\"", "\"rejected\"");
    library.revert().write("proofgraph.lock", format!("{upgraded}{rejection}\n")).commit();
    let deleted = library.write("proofgraph.lock", &upgraded).gate(&[]);
    assert_eq!(deleted.exits(1).rows("acceptances", &["item"]), ["lem-a"]);
    assert_eq!(
        deleted.rows("settings", &["change"]),
        ["a rejection of lem-a by a test was deleted"]
    );
}

#[test]
fn whatever_had_to_be_accepted_again_is_shown() {
    let library = Scratch::new();
    let lean = "@[item] theorem a : 1 = 1 := by
  step \"1.1\" : 2 = 2 := by rfl
  step \"1.2\" : 3 = 3 := by rfl
  step \"2.1\" : 1 = 1 := by rfl
  exact s2_1";
    library.item("lem-a", &[], &["1.1", "1.2", "2.1 step 1.1"], lean).accept().exits(0);
    library.commit();
    for (old, new, part, shown) in [
        ("[step 1.1]", "[step 1.2]", "2.1", "[step 1.2]"),
        ("1. [algebra]", "1. [algebra: unless zero]", "1.1", "unless zero"),
        ("## Proof", "## Caveat\n\nOnly for zero.\n\n## Proof", "statement", "Only for zero."),
    ] {
        library.revert().edit("items/lem-a.md", old, new).accept().exits(0);
        let checked = library.gate(&[]);
        assert_eq!(
            checked.exits(1).rows("acceptances", &["part", "change"]),
            [format!("{part} prose")]
        );
        assert!(checked.rows("acceptances", &["new"])[0].contains(shown), "{shown}");
    }
}
