//! The review page of `serve`, in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::json;

use crate::serve::Server;
use crate::support::Scratch;
use crate::web::Browser;

const STEPS: &str = r#"@[item] theorem t (n : Nat) (h : Small n) : n < 2 := by
  step "1.1" : n < 2 := by exact Nat.lt_of_mul_lt_mul_right (a := n) (by unfold Small at h; omega)
  step "2.1" from [s1_1] : n < 2 := by exact s1_1
  exact s2_1"#;

fn card(name: &str) -> String {
    format!("[data-name=\"{name}\"]")
}

impl Browser {
    fn write(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    /// Waits until part of a card has these words.
    fn wait_for_card(&mut self, name: &str, part: &str, words: &str) {
        let selector = json!(format!("{} {part}", card(name)));
        self.wait_for(&format!("$({selector})?.innerText.includes({})", json!(words)));
    }

    fn go_to(&mut self, name: &str) {
        let names = self.eval("$$('.pairing').map(card => card.dataset.name)");
        let names = names.as_array().unwrap();
        names.iter().for_each(|_| self.press("k"));
        names.iter().take_while(|&other| other != name).for_each(|_| self.press("j"));
        assert_eq!(self.eval("$('.current').dataset.name"), name);
    }
}

/// The status code of a verdict that is sent with these headers and this key.
fn post(address: &str, headers: &str, key: &str) -> String {
    let ruling = json!({ "name": "def-a", "verdict": { "reject": "forged" } });
    let body = json!({ "key": key, "by": "x", "reviewer": "person", "ruling": ruling }).to_string();
    let mut stream = TcpStream::connect(address).unwrap();
    let length = format!("Content-Length: {}\r\nConnection: close", body.len());
    write!(stream, "POST /review/rule HTTP/1.1\r\n{headers}\r\n{length}\r\n\r\n{body}").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer.split(' ').nth(1).unwrap().to_owned()
}

#[test]
fn a_doubted_pairing_reaches_its_chip_with_two_tabs_open_and_a_file_edited_meanwhile() {
    let library = Scratch::new();
    library.item("def-a", &[], &[], "@[item] def Small (n : Nat) : Prop := n * n < n + n");
    library.item("lem-b", &["def-a"], &["1.1", "2.1 step 1.1"], STEPS);
    library.edit("items/lem-b.md", "Argument number 1", "About $\\sqrt{n}$ <img src=x>, we argue");
    library.edit("items/lem-b.md", "Argument number 2", "We conclude");
    let mut command = library.command(&["serve", "--port", "0", "--drafts"]);
    let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let line = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
    let url = line.strip_prefix("Review at ").expect("it prints the page's address");
    let (address, key) = (url.split('/').nth(2).unwrap(), url.split('=').nth(1).unwrap());

    for (headers, key) in [
        (format!("Host: {address}\r\nOrigin: http://{address}"), "a guess"),
        (format!("Host: {address}\r\nOrigin: http://elsewhere.example"), key),
        (format!("Host: {address}"), key),
        ("Host: elsewhere.example\r\nOrigin: http://elsewhere.example".to_owned(), key),
    ] {
        assert_eq!(post(address, &headers, key), "403", "{headers}");
    }
    assert!(!library.path("proofgraph.lock").exists());

    let [mut one, mut two] = ["a reader", "another reader"].map(|name| {
        let mut tab = Browser::start();
        tab.open(url);
        tab.wait_for("$$('.pairing').length == 4");
        // With no name yet, the first verdict asks for one.
        tab.press("a");
        tab.write(name);
        tab.press("Enter");
        tab
    });
    assert_eq!(one.eval("$('.current').dataset.name"), "def-a", "a definition comes first");
    assert_eq!(one.eval("[$$('.pairing math').length, $$('.pairing img').length]"), json!([1, 0]));
    one.press("a");
    for tab in [&mut one, &mut two] {
        tab.wait_for_card("def-a", ".chip", "defined");
    }
    assert_eq!(one.eval("$('.current').dataset.name"), "lem-b");
    one.press("d");
    assert!(one.text(".current .definition").contains("n * n < n + n"));
    one.press("a");
    one.wait_for_card("lem-b", ".chip", "verified");

    // The doubt has to be answered, and its step is edited while the answer is being typed.
    one.go_to("lem-b#2.1");
    one.wait_for_card("lem-b#2.1", ".doubt", "repeated-claim");
    one.press("a");
    one.write("It restates step 1.1.");
    library.edit("items/lem-b.md", "We conclude", "We now conclude");
    one.wait_for_card("lem-b#2.1", ".outcome", "changed while the page was open");
    one.press("Enter");
    one.wait_for_card("lem-b#2.1", ".outcome", "Read it, then decide");
    assert!(!library.read("proofgraph.lock").contains("\"2.1\""));
    one.press("Enter");
    for tab in [&mut one, &mut two] {
        tab.wait_for_card("lem-b#2.1", ".chip", "verified");
    }

    two.go_to("lem-b#1.1");
    two.press("r");
    two.write("There is no root in the Lean.");
    two.press("Enter");
    one.wait_for_card("lem-b#1.1", ".rejected", "another reader (a person) rejected it");
    one.go_to("lem-b#1.1");
    ["a", "a"].into_iter().for_each(|key| one.press(key));
    one.wait_for_card("lem-b#1.1", ".outcome", "There is no root in the Lean.");

    library.edit("items/def-a.md", "The claim of this item", "The meaning of this item");
    one.wait_for("$('[data-name=def-a] del')?.innerText == 'claim'");
    assert_eq!(one.text("[data-name=def-a] ins"), "meaning");
    // On a card that has changed, the letters of a reason are no commands.
    let lock = library.read("proofgraph.lock");
    one.go_to("def-a");
    ["r", "a", " ", "a"].into_iter().for_each(|key| one.press(key));
    assert_eq!(one.eval("document.activeElement.matches('.reason')"), true);
    assert_eq!(one.eval("$('.current').dataset.state"), "waiting");
    assert_eq!(library.read("proofgraph.lock"), lock);
    one.resize(375);
    assert!(one.fits());
    library.edit("items/def-a.md", "The meaning", "The claim");

    let checked = library.check();
    checked.has("def-a=defined lem-b=verified lem-b#1.1=rejected lem-b#2.1=verified");
    let review = &checked.get("lem-b#2.1")["lean"]["reviews"][0];
    assert_eq!([&review["by"], &review["reviewer"]], ["a reader", "person"]);
    two.open(&format!("http://{address}/item/lem-b.html"));
    two.wait_for("document.body.textContent.includes('It restates step 1.1.')");
    assert_eq!([one.errors.clone(), two.errors.clone()].concat(), [""; 0]);
}
