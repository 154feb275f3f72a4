//! `review` and `reject`, from a pairing that waits to the author's answer.

use serde_json::{Value, json};

use crate::support::{Scratch, list};

#[test]
fn a_rejection_reaches_the_author_and_the_mended_pairing_waits_again() {
    let library = Scratch::new();
    let step = "@[item] theorem t (n : Nat) : 0 ≤ n := by\n  step \"1.1\" : 0 ≤ n := by omega\n  exact s1_1";
    library.item("lem-a", &[], &["1.1"], step);
    library.item("lem-b", &[], &[], "@[item] theorem u (n : Nat) (_ : n < 0) : n = 1 := sorry");
    let waiting = || {
        let answer: Value =
            serde_json::from_str(&library.run(&["review", "--format=json"]).exits(0).out).unwrap();
        let row =
            |it: &Value| json!([it["item"], it["part"], it["review"], it["doubts"][0]["code"]]);
        Value::from_iter(list(&answer["pairings"]).map(row))
    };
    let doubted = json!(["lem-b", "statement", "missing", "vacuous"]);
    let statement = json!(["lem-a", "statement", "missing", null]);
    assert_eq!(waiting(), json!([doubted, statement, ["lem-a", "1.1", "missing", null]]));

    library.run(&["accept", "--only", "lem-a#statement", "--by", "a bot", "--model"]).exits(0);
    let why = "the prose is strict";
    library.run(&["reject", "lem-a#1.1", "--by", "a reader", "--person", "--why", why]).exits(0);
    assert_eq!(waiting(), json!([doubted, ["lem-a", "1.1", "rejected", null]]));
    library.check().exits(1).has("lem-a=verified lem-a#1.1=rejected");
    for command in [&["next"][..], &["why", "lem-a"], &["why", "lem-a#1.1"], &["review"]] {
        library.run(command).exits(0).says("a reader (a person)").says(why);
    }
    library.run(&["why", "lem-b"]).says("(vacuous)");
    library.run(&["site", "--drafts", "--out", "site"]).exits(0);
    assert!(library.read("site/item/lem-b.html").contains("(vacuous)"));
    library.run(&["reject", "lem-a#7.7", "--by", "a reader", "--why", why]).exits(2);

    library.edit("lean/Items/lem-a.lean", "\"1.1\" : 0 ≤ n", "\"1.1\" : n ≥ 0");
    assert_eq!(waiting(), json!([doubted, ["lem-a", "1.1", "missing", null]]));
}
