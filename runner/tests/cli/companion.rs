//! Competitive Companion's JSON, from a file and through `runner listen`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::desk::{Desk, Run, wait_until};

fn task(changes: Value) -> String {
    let mut task = json!({
        "name": "Б. Большая сумма", "url": "https://example.com/1?q=\"x\"", "timeLimit": 250, "memoryLimit": 64,
        "tests": [{"input": "2 3\n", "output": "5\n"}], "input": {"type": "stdin"}, "output": {"type": "stdout"},
    });
    task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    task.to_string()
}

fn import(desk: &Desk, changes: Value) -> Run {
    desk.file("task.json", format!("\u{feff}{}", task(changes))).run("import task.json")
}

#[test]
fn a_task_becomes_a_problem_that_runs() {
    let desk = Desk::empty();
    let files = json!({"input": {"type": "file", "fileName": "in.txt"}, "output": {"type": "file", "fileName": "out.txt"}});
    import(&desk, files).exits(0).says("problems/b_bolshaia_summa.rs").says("time_limit = \"0.25s\"");
    desk.run("").exits(0).says("1/1 passed").says("of 250 ms").says("of 64 MiB");
    import(&desk, json!({})).exits(0).says("0 new tests");
    import(&desk, json!({"url": "https://example.com/1?q=2"})).exits(0).says("b_bolshaia_summa_2");
}

#[test]
fn odd_tasks_import_with_a_note() {
    for (changes, note) in [
        (json!({"tests": []}), "it has no tests"),
        (json!({"interactive": true}), "has no interactor"),
        (json!({"input": {"type": "regex", "pattern": "a.*"}}), "by the pattern `a.*`"),
        (json!({"timeLimit": "0,25 s", "memoryLimit": "1 GB"}), "memory_limit = \"1024MiB\""),
        (json!({"name": "../\u{1b}[2J CON"}), "problems/2j_con.rs"),
    ] {
        import(&Desk::empty(), changes).exits(0).says(note);
    }
}

#[test]
fn a_blank_line_kept_open_by_an_entity_is_blank() {
    let desk = Desk::empty();
    import(&desk, json!({"name": "a", "tests": [{"input": "2\n&nbsp;\n3\u{a0}4\n", "output": ""}]}))
        .exits(0)
        .says("non-breaking");
    assert_eq!(desk.read("testdata/a/01.in"), "2\n\n3 4\n");
}

#[test]
fn a_bad_task_writes_nothing() {
    for changes in [
        json!({"timeLimit": 0}),
        json!({"tests": 1}),
        json!({"output": {"type": "file", "fileName": "../x"}}),
    ] {
        let desk = Desk::empty();
        import(&desk, changes).exits(2);
        assert_eq!(desk.path("").read_dir().unwrap().count(), 1);
    }
}

struct Listener {
    runner: Child,
    port: u16,
}

impl Listener {
    fn start(desk: &Desk) -> Listener {
        let mut runner =
            desk.command("listen --port 0").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(runner.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        Listener { port: line.strip_prefix("listening on 127.0.0.1:").unwrap().parse().unwrap(), runner }
    }

    /// Returns the status of the reply.
    fn post(&self, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply.split(' ').nth(1).unwrap().into()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.runner.kill().and_then(|()| self.runner.wait());
    }
}

#[test]
fn listen_takes_a_contest_from_the_extension_and_nothing_from_a_page() {
    let desk = Desk::empty();
    let listener = Listener::start(&desk);
    let _idle = TcpStream::connect(("127.0.0.1", listener.port)).unwrap();
    let json = "Content-Type: application/json\r\n";
    for (headers, status) in [
        (format!("{json}Origin: https://example.com\r\n"), "403"),
        (format!("{json}Origin: null\r\n"), "403"),
        (format!("{json}Host: localhost.example.com\r\n"), "403"),
        ("Content-Type: text/plain\r\n".into(), "415"),
        (format!("{json}Content-Length: 999999999999999\r\n"), "413"),
    ] {
        assert_eq!(listener.post(&headers, &task(json!({"name": "page"}))), status);
    }
    listener.post(json, "{ junk");
    for (name, origin) in
        [("a", "Origin: chrome-extension://abc\r\n"), ("b", "Origin: moz-extension://1-2\r\n"), ("c", "")]
    {
        assert_eq!(
            listener.post(&format!("Host: localhost:1\r\n{json}{origin}"), &task(json!({"name": name}))),
            "200"
        );
    }
    wait_until("the last problem is there", || desk.path("testdata/c").exists());
    assert_eq!(
        desk.run("--format json --time-limit 5s").exits(0).json()["problems"].as_array().unwrap().len(),
        3
    );
    desk.run(&format!("listen --port {}", listener.port)).exits(2).says("busy").says("--port");
}

#[test]
fn eolymps_half_second_arrives_as_zero() {
    let desk = Desk::empty();
    let task = r#"{"name": "Sum", "url": "https://eolymp.com/uk/problems/1", "timeLimit": 0, "tests": []}"#;
    desk.file("task.json", task).run("import task.json").exits(0).prints("time_limit = \"0.5s\"");
}
