//! `runner run`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::desk::{Desk, Run, SUM};

#[test]
fn standard_output_is_the_programs_alone() {
    let desk = Desk::acting(&["debug thinking\nprint 42"]);
    let run = desk.run("run a --case 1");
    assert_eq!((&*run.exits(0).out, &*run.err), ("42", "thinking\n"));
    assert_eq!(
        Run::fed(&mut Desk::with(SUM).command("run a"), "\u{feff}2 3\r\n\x1a".as_bytes()).exits(0).out,
        "5\n"
    );
}

#[test]
fn output_is_live_and_waiting_for_input_has_no_wall_cap() {
    let desk = Desk::with(
        "fn main() { for line in std::io::stdin().lines() { println!(\"got {}\", line.unwrap()); } }",
    );
    let mut runner = desk
        .command("run a --time-limit 100ms")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (runner.stdin.take().unwrap(), BufReader::new(runner.stdout.take().unwrap()).lines());
    for word in ["1", "second"] {
        input.write_all(format!("{word}\n").as_bytes()).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), format!("got {word}"));
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    drop(input);
    assert!(runner.wait().unwrap().success());
}

#[test]
fn limits_and_crashes_are_explained() {
    let desk = Desk::acting(&[]);
    for (script, words) in [
        ("sleep 60000", "waiting, not working"),
        ("flood", "OLE"),
        ("flood-stderr", "OLE"),
        ("panic oh no", "problems/a.rs:"),
    ] {
        Run::fed(&mut desk.command("run a --time-limit 300ms --output-limit 100KB"), script.as_bytes())
            .exits(1)
            .says(words);
    }
    assert_eq!(Desk::with("junk").run("run a").exits(1).says("CE").out, "");
}

#[test]
fn a_reader_that_leaves_is_no_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Desk::acting(&["flood"]).command("run a --case 1").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn debug_checks_overflow_and_names_the_binary() {
    let desk = Desk::with(
        "fn main() {\n    let n = std::hint::black_box(100_000i32);\n    println!(\"{}\", n * n);\n}\n",
    );
    desk.run("run a").exits(0).says("1410065408");
    let run = desk.run("run a --debug");
    run.exits(1).says("multiply with overflow").says("problems/a.rs:3");
    let binary = run.err.lines().find_map(|line| line.strip_prefix("for a debugger: ")).unwrap();
    assert!(std::path::Path::new(binary).is_file());
}

#[test]
fn named_files_are_served_and_shown() {
    let desk = Desk::empty();
    desk.run("new a --template files").exits(0);
    assert_eq!(Run::fed(&mut desk.command("run a"), b"2 3").exits(0).out, "5\n");
}
