//! `serve`, with a browser on it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use crate::site::chain;
use crate::web::Browser;

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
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
    let mut command = scratch.command(&["serve", "--port", "0"]);
    let mut server = Server(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = line.split('/').nth(2).expect("it prints its address");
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
