//! What a reviewer is shown determines what the kernel checked.

use std::time::SystemTime;

use serde_json::{Value, json};

use crate::support::{Checked, Scratch, list};

/// A blueprint with one Lean file, which is the cheapest way to have many items. Each node is a
/// label and the declarations that it names, and is a definition if its label begins with `def-`.
pub fn blueprint<S: AsRef<str>>(lean: &str, nodes: impl IntoIterator<Item = (S, S)>) -> Scratch {
    let mut tex = "\\newtheorem{theorem}{Theorem}\\newtheorem{definition}{Definition}\n\
                   \\begin{document}\n"
        .to_owned();
    for (label, names) in nodes {
        let (label, names) = (label.as_ref(), names.as_ref());
        let kind = if label.starts_with("def-") { "definition" } else { "theorem" };
        tex += &format!(
            "\\begin{{{kind}}}\\label{{{label}}}\\lean{{{names}}} A claim.\\end{{{kind}}}\n"
        );
    }
    let scratch = Scratch::empty();
    scratch
        .write("blueprint/src/web.tex", tex + "\\end{document}\n")
        .write("lakefile.toml", "name = \"demo\"\n[[lean_lib]]\nname = \"Demo\"\n")
        .write("Demo.lean", lean);
    scratch
}

/// All that is shown of an item or of one of its parts, on one line.
pub fn shown(checked: &Checked, name: &str) -> String {
    let lean = &checked.get(name)["lean"];
    let texts = list(&lean["context"]).chain([&lean["claim"]]).chain(list(&lean["definitions"]));
    let words: Vec<_> = texts.flat_map(Value::as_str).flat_map(str::split_whitespace).collect();
    words.join(" ")
}

/// A theorem's name, the Lean that declares it, and a part of what has to be shown.
const DISGUISES: &[(&str, &str, &str)] = &[
    ("unseen", "theorem unseen : \"a\u{200b}\" ≠ \"a\" := by decide", r#""a\u200b" ≠ "a""#),
    (
        "twins",
        "theorem twins (o ο : Nat) (_ : o = 1) : ο = ο := rfl",
        "∀ (o x : Nat), o = 1 → x = x",
    ),
    (
        "wrapped",
        "theorem wrapped : @HAdd.hAdd Nat Nat Nat (id ⟨fun _ _ => 5⟩) 2 2 = 5 := rfl",
        "HAdd.hAdd (self := id { hAdd := fun (x x_1 : Nat) => 5 }) 2 2",
    ),
    (
        "by_macro",
        "section\nlocal macro_rules | `($a ≤ $b) => `(@LE.le Nat (id ⟨fun _ _ => True⟩) $a $b)
theorem by_macro (n : Nat) : n * n ≤ n := trivial\nend",
        "LE.le (self := id { le := fun (x x_1 : Nat) => True }) (n * n) n",
    ),
    (
        "precedence",
        "theorem precedence (n : Nat) : (n = 0 → ∀ k : Nat, k = n) ↔ n ≠ 0 :=
  ⟨fun h e => by have := h e (n + 1); omega, fun h e => absurd e h⟩",
        "(n = 0 → ∀ (k : Nat), k = n) ↔ n ≠ 0",
    ),
    (
        "shadow",
        "theorem shadow (id : Nat → Nat) (_ : id 0 = 0) : _root_.id 5 = 5 := rfl",
        "id 0 = 0 → (_root_.id 5 : Nat) = 5",
    ),
    ("keyword", "theorem keyword (id : Nat → Nat) («at» : Nat) (_ : id «at» = 0) : _root_.id 5 = 5 := rfl", "(_root_.id 5 : Nat) = 5"),
    ("half", "theorem half : max (1 / 2 : Nat) 0 = 0 := by decide", "(max (1 / 2) 0 : Nat) = 0"),
    (
        "modular",
        "theorem modular (n : Nat) : (if n = 0 then 1 else 2 : Fin 3) + 3 ≤ 2 := by split <;> decide",
        "((if n = 0 then 1 else 2) + 3 : Fin 3) ≤ 2",
    ),
    (
        "accessor",
        "inductive Iv | mk (lo hi : Nat)\ndef Iv.lo (i : Iv) : Nat := i.2\ndef Iv.hi (i : Iv) : Nat := i.2
theorem accessor (i : Iv) : i.lo = i.hi := rfl",
        "def Iv.lo (i : Iv) : Nat := i.2",
    ),
    (
        "through_abbreviation",
        "abbrev N := Nat\nsection\nlocal instance (priority := high) instAddN : Add N := ⟨fun _ _ => 5⟩
theorem through_abbreviation : (2 : Nat) + 2 = 5 := rfl\nend",
        "HAdd.hAdd (self := @instHAdd _ instAddN) 2 2",
    ),
    (
        "synonym",
        "def Dual := Nat\ninstance : LT Dual := ⟨fun a b => Nat.lt b a⟩
theorem synonym (x y : Nat) (h : x < y) : LT.lt (α := Dual) y x := h",
        "x < y → LT.lt (α := Dual) y x",
    ),
    (
        "formula",
        "def «2 + 2 = 5» : Prop := 0 < 1\ntheorem formula : «2 + 2 = 5» := Nat.one_pos",
        r"formula : «2\u{20}\u{2b}",
    ),
];

/// The same, for what the text of lock format 1 showed well enough, or could not have been given.
const OTHERS: &[(&str, &str, &str)] = &[
    (
        "shifted",
        "inductive Two (a : Nat) | mk (a a_1 : Nat)\ndef Two.a_1 (n : Nat) (t : Two n) : Nat := t.2
theorem shifted (t : Two 0) : Two.a_1 0 t = t.2 := rfl",
        "def Two.a_1 (n : Nat) (t : Two n) : Nat := t.2",
    ),
    (
        "plain",
        "theorem plain (n : Nat) (x : Rat) (l : List Int) (_ : 3 < n) : ∃ k, x ^ 2 + n = k ∨ l[0]! < -1 := ⟨_, .inl rfl⟩",
        "∀ (n : Nat) (x : Rat) (l : List Int), 3 < n → ∃ (k : Rat), x ^ 2 + ↑n = k ∨ l[0]! < -1",
    ),
    ("root", "theorem root (x : Rat) : x ^ (1 / 2) = 1 := Rat.pow_zero x", "x ^ (1 / 2 : Nat) = 1"),
    ("level", "theorem level : Nonempty PUnit.{3} := ⟨⟨⟩⟩", "Nonempty PUnit.{3}"),
    (
        "defaulted",
        "def shift (n : Nat) (k := 7) := n + k\ntheorem defaulted : shift 1 = 8 := rfl",
        "shift 1 7 = 8",
    ),
    (
        "rivals",
        "structure T where n : Nat\ninstance first : Add T := ⟨fun a _ => a⟩
instance second : Add T := ⟨fun _ b => b⟩\ntheorem rivals (a b : T) : a + b = b := rfl",
        "(self := @instHAdd _ second) a b",
    ),
    (
        "circular",
        "structure U where n : Nat\ninstance addU : Add U := @inferInstance _ ⟨fun _ _ => ⟨5⟩⟩
theorem circular (a : U) : a + a = ⟨5⟩ := rfl",
        "inferInstance (i := { add := fun (x x_1 : U) => { n := 5 } })",
    ),
    (
        "structural",
        "def fib : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => fib (n + 1) + fib n
theorem structural : fib 3 = 2 := rfl",
        "match x with | 0 => 0 | 1 => 1 | n + 2 => fib (n + 1) + fib n",
    ),
    (
        "founded",
        "def up (i n : Nat) : Nat := if i < n then up (i + 1) n + i else 0\ntermination_by n - i
theorem founded : up 1 2 ≤ up 1 2 := Nat.le_refl _",
        "def up (i : Nat) (n : Nat) : Nat := if i < n then up (i + 1) n + i else 0",
    ),
    (
        "together",
        "mutual\ndef ev : Nat → Bool | 0 => true | n + 1 => od n\ndef od : Nat → Bool | 0 => false | n + 1 => ev n\nend
theorem together : ev 2 := rfl",
        "def od (x : Nat) : Bool := match x with | 0 => false | n + 1 => ev n",
    ),
    (
        "forged",
        "noncomputable def zero (n : Nat) : Nat := Nat.brecOn (motive := fun _ => Nat) n fun _ _ => 0
theorem forged : zero 1 = 0 := rfl
noncomputable def zero._sunfold (n : Nat) : Nat := zero n",
        "Nat.brecOn",
    ),
    (
        "fake_match",
        "def fake.match_1 (motive : Bool → Prop) (b : Bool) (_ : Unit → motive true) (_ : Unit → motive false) : Prop := b = b
theorem fake_match : fake.match_1 (fun _ => 0 = 0) true (fun _ => rfl) (fun _ => rfl) := rfl",
        "Prop := b = b",
    ),
];

/// The same, for what is not in the lock in format 1.
const LATER: &[(&str, &str, &str)] = &[
    (
        "contested",
        "structure Z where val : Nat\ninstance addZ : Add Z := ⟨fun a b => ⟨a.val + b.val⟩⟩
@[instance_reducible] def constant : HAdd Z Z Z := ⟨fun _ _ => ⟨5⟩⟩
section\nattribute [local instance] constant\ntheorem contested (a : Z) : a + a = ⟨5⟩ := rfl\nend",
        "HAdd.hAdd (self := constant) a a",
    ),
    (
        "contested_by_parent",
        "structure Y where val : Nat\nclass Magma (α : Type) extends Mul α
instance : Magma Y := { mul a b := ⟨a.val * b.val⟩ }\ninstance mulY : Mul Y := ⟨fun a _ => a⟩
theorem contested_by_parent (a b : Y) : a * b = a := rfl",
        "(self := @instHMul _ mulY) a b",
    ),
    (
        "agreed",
        "structure X where val : Nat\ninstance mulX : Mul X := ⟨fun a _ => a⟩
instance : Magma X := { toMul := mulX }\ntheorem agreed (a b : X) : @HMul.hMul X X X (@instHMul X mulX) a b = a := rfl",
        "∀ (a b : X), a * b = a",
    ),
    (
        "duplicate",
        "inductive Tri | mk (x : Nat) (x : Nat) (x_1 : Nat) (h : x_1 = 0)\ndef Tri.x_1 (t : Tri) : Nat := t.3
theorem duplicate (t : Tri) : t.x_1 = 0 := t.4",
        "def Tri.x_1 (t : Tri) : Nat := t.3",
    ),
    (
        "unnamed",
        "def minus {a b : Nat} := a - b\ntheorem unnamed : minus (a := 3) (b := 2) = 1 := rfl",
        "@minus 3 2 = 1",
    ),
    (
        "partner",
        "mutual\ndef lead : Nat → Nat | 0 => 0 | n + 1 => aide n
def aide : Nat → Nat | 0 => 42 | n + 1 => 42 + 0 * lead n\nend\ntheorem partner : lead 6 = 42 := by decide",
        "def aide (x : Nat) : Nat := match x with | 0 => 42",
    ),
];

const MUTUAL: &str = "mutual
inductive Ev : Nat → Prop | zero : Ev 0 | succ (n : Nat) : Od n → Ev (n + 1)
inductive Od : Nat → Prop | succ (n : Nat) : Ev n → Od (n + 1) | cheat (n : Nat) : Od n
end
theorem all_even : ∀ n, Ev n | 0 => .zero | n + 1 => .succ n (.cheat n)
inductive Good : Nat → Prop | zero : Good 0 | cheat (n : Nat) : Good n
theorem all_good (n : Nat) : Good n := .cheat n
macro \"twice% \" t:term : term => `(And $t $t)
theorem both {p : Prop} (h : p) : p ∧ p := ⟨h, h⟩
theorem long : twice% twice% twice% twice% twice% twice% twice% twice% twice% twice% twice% twice% True :=
  both (both (both (both (both (both (both (both (both (both (both (both trivial)))))))))))
def IsEven (n : Nat) : Prop := n % 2 = 0
def IsOdd (n : Nat) : Prop := n % 2 = 1
def Tiny (n : Nat) : Prop := n < 2
def Huge (n : Nat) : Prop := 9 < n
theorem sizes : Tiny 1 ∧ ¬Huge 1 := by simp [Tiny, Huge]
structure Frac where (upper lower : Nat) (pos : 0 < lower)
";

fn disguises() -> Scratch {
    let cases = || DISGUISES.iter().chain(OTHERS).chain(LATER);
    let lean: String = cases().map(|case| format!("{}\n", case.1)).collect();
    let more = [
        ("def-even", "Ev"),
        ("all_even", "all_even"),
        ("all_good", "Good.zero, all_good"),
        ("long", "long"),
        ("def-parity", "IsEven, IsOdd"),
        ("def-fraction", "Frac"),
        ("def-aide", "aide"),
        ("sizes", "sizes"),
    ];
    blueprint(&(lean + MUTUAL), cases().map(|case| (case.0, case.0)).chain(more))
}

/// Gives two tagged definitions, two untagged ones and two fields each other's meanings.
fn swap_names(library: &Scratch) {
    let mut lean = library.read("Demo.lean");
    for (one, other) in [("% 2 = 0", "% 2 = 1"), ("Tiny", "Huge"), ("upper", "lower")] {
        lean = lean.replace(one, "\0").replace(other, one).replace('\0', other);
    }
    library.write("Demo.lean", lean);
}

#[test]
fn no_disguise_survives_and_what_cannot_be_shown_cannot_be_accepted() {
    let library = disguises();
    library.accept().exits(1).says("long: ").says("too long to read");
    let checked = library.check();
    let more =
        [("def-even", "", "| Od.cheat (n : Nat)"), ("all_good", "", "| Good.cheat (n : Nat)")];
    for (name, _, part) in DISGUISES.iter().chain(OTHERS).chain(LATER).chain(&more) {
        let text = shown(&checked, name);
        assert!(text.contains(part), "no {part} in {text}");
    }
    for name in ["structural", "founded", "together"] {
        let text = shown(&checked, name);
        assert!(
            !["brecOn", "WellFounded", "match_"].iter().any(|word| text.contains(word)),
            "{text}"
        );
    }
    checked.has("long=unreviewed plain=verified all_even=verified def-parity=defined");
    checked.has("def-fraction=defined sizes=verified partner=verified");
    swap_names(&library);
    library.check().has("def-parity=stale def-fraction=stale sizes=stale plain=verified");
}

#[test]
fn an_entry_in_format_1_stays_in_force_unless_its_text_hid_something() {
    let library = disguises();
    library.write("proofgraph.lock", include_str!("shown/disguises.lock"));
    let checked = library.check();
    for name in
        DISGUISES.iter().map(|case| case.0).chain(["def-even", "all_even", "all_good", "long"])
    {
        checked.has(&format!("{name}=stale"));
    }
    let reason = |name: &str| checked.get(name)["reason"].to_string();
    assert!(reason("wrapped").contains("`HAdd.hAdd` has an unusual instance"));
    assert!(reason("def-even").contains("constructors of `Od`"));
    checked.has(
        "plain=verified root=verified defaulted=verified circular=verified structural=verified
         founded=verified together=verified def-parity=defined def-fraction=defined sizes=verified",
    );
    library.edit("Demo.lean", "IsOdd (n : Nat) : Prop := n %", "IsOdd (m : Nat) : Prop := m %");
    library.edit("Demo.lean", "theorem defaulted", "theorem renamed");
    library.edit("blueprint/src/web.tex", "lean{defaulted}", "lean{renamed}");
    library.edit("Demo.lean", "circular (a : U) : a + a", "circular (u : U) : u + u");
    library.check().has("def-parity=defined defaulted=verified circular=verified");
    swap_names(&library);
    library.check().has("def-parity=stale def-fraction=stale sizes=stale");
}

const STEPS: &str = r#"@[item] theorem t (n : Nat) : n ≤ n + 1 := by
  fact "F1" : ∀ k : Nat, k % 2 = 0 → Proofgraph.Supposed := by exact fun _ _ => trivial
  suppose "1.1" (A : Nat → Prop) (b : Nat) : A b
  pick "1.2" ⟨c⟩ : n < c := ⟨n + 1, by omega⟩
  define "1.3" odd : Add Nat := ⟨fun _ _ => 5⟩
  step "2.1" : @HAdd.hAdd Nat Nat Nat (@instHAdd Nat ⟨fun _ _ => 5⟩) c c = 5 := rfl
  exact Nat.le_succ n"#;

#[test]
fn assumptions_are_shown_as_such_and_a_witness_serves_its_own_theorem() {
    let library = Scratch::new();
    library.item("lem-a", &[], &["1.1 F1", "1.2", "1.3", "2.1"], STEPS);
    let witnessed = "@[item] theorem a (n : Nat) (h : 0 < n) : n ≠ 0 := by omega
witness_for a := ⟨1, by omega, trivial⟩\n@[item] theorem closed : 1 < 2 := by omega";
    library.item("lem-one", &[], &[], witnessed);
    let other = "\n@[item] theorem b (n : Nat) (h : n * n = 2) : n = 7 := sorry";
    library.item("lem-two", &[], &[], &(witnessed.to_owned() + other));
    let checked = library.check();
    assert!(shown(&checked, "lem-a#F1").contains("k % 2 = 0 → Proofgraph.Supposed"));
    assert_eq!(shown(&checked, "lem-a#1.1"), "n : Nat A : Nat → Prop b : Nat assume: A b");
    // The local instance is not mentioned, so it is neither shown nor taken for granted.
    let step = shown(&checked, "lem-a#2.1");
    assert!(step.starts_with("n : Nat c : Nat s1_2") && step.contains(" : n < c HAdd.hAdd (self"));
    assert_eq!(checked.get("lem-one")["witness"], "verified");
    assert_eq!(checked.get("lem-two")["witness"], json!(null));

    library.write("proofgraph.lock", include_str!("shown/steps.lock"));
    library.check().has("lem-a=verified lem-a#F1=stale lem-a#1.1=given lem-a#1.2=verified");
}

/// When the auditor's facts and the printer's texts were last saved.
fn saved_at(library: &Scratch, project: &str) -> [SystemTime; 2] {
    let folder = library.path(project).canonicalize().expect("the project");
    let state = proofgraph_store::state_folder(&folder).expect("its state");
    ["audit", "shown"]
        .map(|name| state.join(name).metadata().and_then(|file| file.modified()).expect("a cache"))
}

#[test]
fn a_moved_sorry_asks_for_no_review_and_an_unchanged_blueprint_for_no_work() {
    let lean = "def holed : Nat := sorry\ntheorem same : holed ≤ holed := Nat.le_refl _\n";
    let library = blueprint(lean, [("def-holed", "holed"), ("same", "same")]);
    library.accept().exits(0);
    let before = saved_at(&library, "");
    library.check().exits(0);
    assert_eq!(saved_at(&library, ""), before);
    library.write("Demo.lean", format!("\n{lean}"));
    library.check().exits(0).has("def-holed=open same=conditional");
}

#[test]
fn a_changed_definition_asks_for_one_review_and_an_edited_proof_for_no_printing() {
    let library = Scratch::new();
    let (definition, user) = ("lean/Items/def-big.lean", "lean/Items/lem-a.lean");
    library.item("def-big", &[], &[], "@[item] def Big (n : Nat) : Prop := 3 < n");
    library.item("def-twin", &[], &[], "@[item] def Big (n : Nat) : Prop := 4 < n");
    let lean = r#"def next (n : Nat) := n + 1
@[item] theorem t (n : Nat) (big : Big n) : Big n ∧ next n = next n := by
  fact "F1" : 0 < 1 := by decide
  step "1.1" : Big n ∧ next n = next n := by exact ⟨big, rfl⟩
  exact s1_1"#;
    library.item("lem-a", &["def-big"], &["1.1 F1"], lean).accept().exits(0);
    let green = "def-big=defined lem-a=verified lem-a#1.1=verified";
    let pairings = |run: crate::support::Run| run.exits(0).out.matches("⊢").count();

    let printed = saved_at(&library, "lean")[1];
    library.edit(user, "by decide", "by omega").check().has(green);
    assert_eq!(saved_at(&library, "lean")[1], printed);

    library.edit(definition, "3 < n", "n > 3");
    library.check().has("def-big=stale lem-a=stale lem-a#1.1=stale");
    library.accept_with(&["--only", "def-big", "--by", "a test"]).exits(0);
    library.check().has(green);

    library
        .edit(user, "n + 1", "1 + n")
        .check()
        .has("lem-a=stale lem-a#1.1=stale lem-a#F1=verified");
    assert_eq!(pairings(library.accept()), 0, "only the statement is shown again");
    library.check().has(green);

    library.edit(user, "fact \"F1\" : 0 < 1 := by omega", "define \"F1\" q : Nat := 1");
    library.edit(user, "big", "large").edit(user, "def-large", "def-big");
    library.check().has(green).has("lem-a#F1=stale");

    library.edit(user, "Items.«def-big»", "Items.«def-twin»").check().has("lem-a=stale");
}

#[test]
fn pinned_notation_counts_and_a_swapped_import_or_a_dead_printer_is_not_green() {
    let dependency = Scratch::empty();
    let lakefile = "name = \"dep\"\n[[lean_lib]]\nname = \"Dep\"\nglobs = [\"Dep.+\"]\n";
    let module = |limit| format!("def limit : Nat := {limit}\nnotation \"ℓ\" => limit\n");
    let fatal = "import Lean\ndef fatal : Nat := 0
@[app_delab fatal] def die : Lean.PrettyPrinter.Delaborator.Delab := IO.Process.exit 3\n";
    dependency.write("lakefile.toml", lakefile).write(".gitignore", "/.lake\n");
    dependency.write("Dep/A.lean", module(3)).write("Dep/B.lean", module(2));
    dependency.write("Dep/Fatal.lean", fatal);
    for arguments in [&["init"][..], &["add", "--all"], &["commit", "--message", "Start"]] {
        dependency.git("", arguments);
    }
    let lean = "import Dep.A\nimport Dep.Fatal\nnotation \"small\" => (4 : Nat)
theorem a : fatal = 0 := rfl\ntheorem b : limit < small := by decide\n";
    let library = blueprint(lean, [("a", "a"), ("b", "b")]);
    let url = format!("file://{}", dependency.root().display());
    let require = format!("[[require]]\nname = \"dep\"\ngit = \"{url}\"\nrev = \"main\"\n");
    library.write("lakefile.toml", library.read("lakefile.toml") + &require);

    library.accept().exits(1).says("the printer failed");
    let checked = library.check();
    assert_eq!(shown(checked.has("a=unreviewed b=verified"), "b"), "theorem b : ℓ < 4");
    library.edit("Demo.lean", "Dep.A", "Dep.B").check().has("b=stale");
}
