//! `serve`, with a browser on it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::site::chain;
use crate::site_graph::long_blueprint;
use crate::web::Browser;

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starts a server, and gives its address.
fn start(command: &mut Command) -> (Server, String) {
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (server, line.split('/').nth(2).expect("it prints its address").to_owned())
}

/// The status code of a request.
fn status(address: &str, host: &str, path: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer.split(' ').nth(1).unwrap().to_owned()
}

#[test]
fn an_open_page_follows_the_files() {
    let scratch = chain();
    let (_server, address) =
        start(scratch.command(&["serve", "--port", "0"]).stderr(Stdio::null()));
    let address = address.as_str();
    let port = address.strip_prefix("127.0.0.1:").expect("it is on loopback");

    assert_eq!(status(address, address, "/"), "200");
    assert_eq!(status(address, "elsewhere.example", "/"), "403");
    for path in ["/items/def-a.md", "/assets/../items/def-a.md", "/item/lem-z.html"] {
        assert_eq!(status(address, address, path), "404");
    }
    scratch.run(&["serve", "--port", port]).exits(2).says("cannot listen").says("--port");
    // The server does not keep other commands waiting.
    scratch.run(&["graph"]).exits(0);

    let mut browser = Browser::start();
    browser.open(&format!("http://{address}/item/lem-b.html"));
    scratch.edit("items/lem-b.md", "Argument number 2", "A better argument");
    browser.wait_for("document.body.innerText.includes('A better argument')");
    scratch.write("library.toml", "titel = 'Renamed'");
    browser.wait_for("/out of date.*titel/s.test($('#Notice').innerText)");
    scratch.write("library.toml", "title = 'Renamed'");
    browser.wait_for("document.title.endsWith('Renamed') && !$('#Notice').innerText");
    assert_eq!(browser.search("lem-c"), ["../item/lem-c.html"]);
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn an_author_keeps_their_place_and_sees_their_errors() {
    let (scratch, tex) = (long_blueprint(2, 20), "blueprint/src/web.tex");
    let log = std::fs::File::create(scratch.path("log.txt")).unwrap();
    let (_server, address) =
        start(scratch.command(&["serve", "--no-lean", "--port", "0"]).stderr(log));
    let mut browser = Browser::start();
    browser.open(&format!("http://{address}/item/n30.html"));
    browser.click(".trail span a");
    browser.wait_for("$('#n30')");
    browser.click(".opening .more summary");
    let top = "Math.round($('#n30').getBoundingClientRect().top)";
    let place = browser.eval(&format!("($('#n30').scrollIntoView(), {top})"));
    let kept = format!("Math.abs({top} - {place}) < 3 && $('.opening .more').open");

    scratch.edit(tex, "It says $x < 21$.", &"Many more words. ".repeat(200));
    browser.wait_for(&format!("document.body.innerText.includes('Many more') && {kept}"));
    let path = browser.eval("location.pathname");
    scratch.edit(tex, "{Topic 1}", "{Another name}");
    browser.wait_for(&format!("$('h1').innerText.includes('Another name') && {kept}"));
    assert_ne!(browser.eval("location.pathname"), path);

    // The error is in another chapter.
    scratch.edit(tex, "\\label{n2}", "\\label{n2}\\uses{nowhere}");
    browser
        .wait_for("/^1 error\\s+blueprint.src.web.tex:6:.*nowhere/.test($('#Notice').innerText)");
    assert!(scratch.read("log.txt").contains("error[dep-unresolved]"));
    scratch.edit(tex, "\\uses{nowhere}", "\\ref{lost}");
    browser.wait_for("/^1 new warning.*lost/s.test($('#Notice').innerText)");

    for name in ["works.bib", "figures/plot.PNG"] {
        let version = browser.eval("document.documentElement.dataset.version");
        scratch.write(&format!("blueprint/src/{name}"), "");
        browser.wait_for(&format!("document.documentElement.dataset.version != {version}"));
    }

    browser.open(&format!("http://{address}/graph.html#n39"));
    browser.click("#Larger");
    let place = "JSON.stringify([...Object.values($('#n39').getBoundingClientRect().toJSON())].map(it => Math.round(it / 4)))";
    let before = browser.eval(place);
    scratch.edit(tex, "$x < 39$", "something else");
    browser.wait_for(&format!(
        "$('#Chosen').innerText.includes('something else') && {place} == {before}"
    ));
    assert_eq!(browser.errors, [""; 0]);

    browser.open(&format!("http://{address}/item/n39.html"));
    scratch.edit(tex, "\\label{n39}", "\\label{last}");
    browser.wait_for("$('.missing') && $('.brand')");
    scratch.edit(tex, "\\label{last}", "\\label{n39}");
    browser.wait_for("$('h1').innerText == 'Fact 39'");
}
