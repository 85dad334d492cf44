//! `--debug`: the checked build, and the user's own calls behind a crash.

use crate::desk::{Desk, needs_tools};

const HELPER: &str = "fn square(x: i32) -> i32 {
    x * x
}
fn main() {
    let x: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    debug_assert!(x != 7);
    println!(\"{}\", square(x) / square(x));
}";

const CPP: &str = "#include <cstdio>
#include <vector>
int at(std::vector<int>& v, int i) { return v[i]; }
int main() {
    std::vector<int> v(3, 1);
    int x; scanf(\"%d\", &x);
    if (x > 100) printf(\"%d\\n\", x * x / 1410065408);
    else printf(\"%d\\n\", at(v, x) * 0 + 1);
}";

#[test]
fn it_stops_at_an_overflow_and_names_the_caller() {
    let desk = Desk::with(HELPER);
    desk.test("1", "100000\n", "1\n").run("test").exits(0);
    for command in ["test --debug", "run a --case 1 --debug"] {
        let run = desk.run(command);
        run.exits(1).says("at problems/a.rs:2").says("called from problems/a.rs:7, in main").omits("/rustc/");
    }
    desk.run("test --debug").prints("replay: runner test a --case 1 --debug");
    assert_eq!(desk.judged("--debug")["tests"][0]["code"], "overflow");
}

#[test]
fn a_debug_assertion_counts() {
    let desk = Desk::with(HELPER);
    assert_eq!(desk.test("1", "7\n", "1\n").verdicts(""), "AC");
    assert_eq!(desk.judged("--debug")["tests"][0]["line"], 6);
}

#[test]
fn c_plus_plus_gets_sanitizers_and_library_assertions() {
    if !needs_tools(&["g++"]) {
        return;
    }
    let desk = Desk::written_in("cpp", CPP);
    desk.test("1", "3\n", "1\n").test("2", "100000\n", "1\n").test("3", "1\n", "1\n");
    assert_eq!(desk.verdicts(""), "AC AC AC");
    let tests = desk.judged("--debug")["tests"].take();
    assert_eq!((&tests[0]["code"], &tests[0]["line"]), (&"crash".into(), &3.into()));
    assert_eq!((&tests[1]["code"], &tests[1]["line"]), (&"overflow".into(), &7.into()));
    assert_eq!(tests[2]["verdict"], "AC");
    desk.run("test --debug").prints("called from problems/a.cpp:8, in main").omits("#0 0x");
}

#[test]
fn a_missing_sanitizer_is_unknown() {
    if !needs_tools(&["g++"]) {
        return;
    }
    let desk = Desk::written_in("cpp", CPP);
    desk.file("runner.toml", "[languages.cpp]\nsanitizers = ['-fsanitize=no-such-thing']");
    desk.test("1", "100000\n", "1\n").run("test --debug").exits(0).prints("unknown: overflow");
    assert_eq!(desk.test("2", "3\n", "1\n").verdicts("--debug"), "AC RE");
}

#[test]
fn pascal_checks_its_ranges_and_python_names_its_callers() {
    if !needs_tools(&["fpc", "python3"]) {
        return;
    }
    let desk =
        Desk::written_in("pas", "var n: integer;\nbegin\n  read(n);\n  n := n * n;\n  writeln(1)\nend.");
    assert_eq!(desk.test("1", "200\n", "1\n").verdicts(""), "AC");
    desk.run("test --debug").exits(1).prints("at problems/a.pas:4").prints("longint");
    let desk = Desk::written_in("py", "def f(a):\n    return a[1]\nprint(f([]))\n");
    desk.test("1", "", "1\n")
        .run("test --debug")
        .prints("at problems/a.py:2")
        .prints("called from problems/a.py:3");
}
