//! `--format json` of the commands that report findings, and the codes and lines of failed tests.

use crate::desk::{Desk, SUM};

const WRAPS: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let all: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!(\"{}\", (all[0] * all[1] + all[0] + all[1]) - all[0] * all[1]);
}";

#[test]
fn a_failed_test_has_its_code_file_and_line() {
    let desk = Desk::with(WRAPS);
    desk.test("1", "2\n", "2\n").test("2", "1 1\n", "3\n").test("3", "1 1\n", "2\n");
    let tests = desk.judged("")["tests"].take();
    assert_eq!(
        (&tests[0]["code"], &tests[0]["file"], &tests[0]["line"]),
        (&"crash".into(), &"problems/a.rs".into(), &4.into())
    );
    assert_eq!(tests[1]["code"], "wrong-answer");
    assert!(tests[2]["code"].is_null());
}

#[test]
fn a_compile_error_has_its_line() {
    let desk = Desk::with("fn main() {\n    let n: i32 = \"1\";\n}\n");
    let finding = &desk.test("1", "", "").judged("")["findings"][0];
    assert_eq!((&finding["code"], &finding["line"]), (&"compile".into(), &2.into()));
}

#[test]
fn paste_carries_the_text_and_copies_nothing() {
    let desk = Desk::with(WRAPS);
    let run = desk.test("1", "100000 100000\n", "200000\n").run("paste a --format json");
    assert_eq!(run.exits(0).json()["text"], WRAPS.to_owned() + "\n");
    let overflow = run.finding("overflow", "warning");
    assert_eq!((&overflow["file"], &overflow["line"]), (&"problems/a.rs".into(), &4.into()));
    assert_eq!(overflow["input"], "testdata/a/1.in");

    let run = desk.test("2", "1 1\n", "3\n").run("paste a --format json");
    assert_eq!(run.exits(1).finding("wrong-answer", "error")["input"], "testdata/a/2.in");
}

#[test]
fn verify_gives_a_finding_for_each_promise_and_bad_input() {
    let desk = Desk::with(SUM);
    desk.test("1", "2 30\n", "32\n")
        .described("a in 1..9, b in 1..9")
        .file("testdata/a/solutions/wa/right.rs", SUM);
    let run = desk.run("verify --format json");
    assert_eq!(run.exits(1).finding("validation", "error")["input"], "testdata/a/1.in");
    assert_eq!(run.finding("promise", "error")["file"], "testdata/a/solutions/wa/right.rs");
}

#[test]
fn stress_and_gen_name_the_inputs_that_they_save() {
    let desk = Desk::with(WRAPS);
    desk.file("testdata/a/brute.rs", SUM)
        .settings("reference = 'brute.rs'\ninput_format = 'a[1..2] in 1..9'");
    let found = desk.run("stress a --seed 1 --format json").exits(1).finding("crash", "error");
    assert_eq!((&found["input"], &found["line"]), (&"testdata/a/stress-01.in".into(), &4.into()));
    let saved = desk.run("gen a --count 2 --format json").exits(0).findings("saved", "ok");
    assert_eq!(saved[1]["input"], "testdata/a/gen-02.in");
}

#[test]
fn an_error_is_a_document_too_with_its_help_apart() {
    for command in ["verify", "paste a", "stress a", "gen a"] {
        let run = Desk::empty().run(&format!("{command} --format json"));
        assert!(run.exits(2).json()["error"].as_str().unwrap().contains("no workspace"));
        assert!(run.finding("setup", "error")["help"].as_str().unwrap().starts_with("start one"));
    }
}
