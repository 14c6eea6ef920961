//! `gainsay listen`

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::folder::{Folder, found};

struct Listener {
    child: Child,
    address: String,
}

impl Listener {
    fn start(folder: &Folder) -> Self {
        let mut child = folder.start("listen --port 0");
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap().into();
        Self { child, address }
    }

    /// The response's status.
    fn send(&self, request: &str) -> u32 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, headers: &str, body: &Value) -> u32 {
        let body = body.to_string();
        self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn problem(name: &str, word: &str) -> Value {
    json!({
        "name": name, "group": "A contest", "url": "", "timeLimit": 1500, "memoryLimit": 256,
        "tests": [{"input": format!("{word}\n"), "output": format!("{word}\n")}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "1", "size": 1},
    })
}

#[test]
fn a_run_finds_what_was_sent() {
    requires!("python3");
    let folder = Folder::empty().with("g.py", "print(input())\n").with("H.py", "print('g')\n");
    let listener = Listener::start(&folder);
    let _idle = TcpStream::connect(&listener.address).unwrap();
    let headers = "Host: localhost:10043\r\nOrigin: chrome-extension://abc\r\n";
    assert_eq!(listener.post(headers, &problem("G. Echo", "g")), 200);
    assert_eq!(listener.post("Origin: moz-extension://1\r\n", &problem("H - Again", "h")), 200);
    assert_eq!(folder.read("G.gainsay.toml"), "memory = \"256M\"\ntimeout = \"1500ms\"\n");
    assert_eq!(folder.run("g.py").passes()["cases"], 1);
    assert_eq!(folder.finds("H.py"), found("wrong-answer", "h\n"));
}

#[test]
fn a_lone_problem_needs_no_name_and_keeps_its_files() {
    requires!("python3");
    let folder = Folder::empty().with("main.py", "open('b.out', 'w').write(open('a.in').read())\n");
    let mut sent = problem("A Simple Task", "x");
    sent["input"] = json!({"type": "file", "fileName": "a.in"});
    sent["output"] = json!({"type": "file", "fileName": "b.out"});
    assert_eq!(Listener::start(&folder).post("", &sent), 200);
    assert_eq!(folder.read("A_Simple_Task_1.in"), "x\n");
    folder.run("main.py").passes();
    folder.run("").passes();
}

#[test]
fn nothing_is_overwritten_and_no_name_leads_outside() {
    let folder = Folder::empty().with("A.gainsay.toml", "# mine\n");
    let listener = Listener::start(&folder);
    for (name, word, status) in [
        ("A. One", "1", 200),
        ("A. One", "1", 200),
        ("A. Two", "2", 200),
        ("A. Two", "3", 422),
        ("../../up\0/.x", "4", 200),
        ("/", "5", 200),
    ] {
        assert_eq!(listener.post("", &problem(name, word)), status, "{name}");
    }
    let mut sent = problem("B. Files", "6");
    sent["output"] = json!({"type": "file", "fileName": "../x"});
    assert_eq!(listener.post("", &sent), 422);
    let inputs = folder.files(".", ".in");
    assert_eq!(inputs, ["./A_1.in", "./A_Two_1.in", "./problem_1.in", "./up_x_1.in"]);
    assert_eq!(String::from_iter(inputs.iter().map(|it| folder.read(it))), "1\n2\n5\n4\n");
    assert_eq!(folder.read("A.gainsay.toml"), "# mine\n");
    assert_eq!(folder.files("..", ""), ["../task"]);
}

#[test]
fn pages_and_bad_requests_are_refused() {
    let folder = Folder::empty();
    let (listener, sent) = (Listener::start(&folder), problem("A. One", "1"));
    for header in ["Origin: https://a.example", "origin: null", "Host: a.example:10043"] {
        assert_eq!(listener.post(&format!("{header}\r\n"), &sent), 403, "{header}");
    }
    assert_eq!(listener.post("", &json!({"name": "A. One"})), 400);
    assert_eq!(listener.post(&format!("X: {}\r\n", "x".repeat(20_000)), &sent), 400);
    assert_eq!(listener.send("POST / HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n"), 413);
    assert_eq!(listener.send("GET / HTTP/1.1\r\n\r\n"), 405);
    assert!(folder.files(".", "").is_empty());
    let port = listener.address.rsplit(':').next().unwrap();
    folder.gainsay(&format!("listen --port {port}")).exits(2).says("--port takes another");
}
