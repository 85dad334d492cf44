//! `runner init`, `new` and `add`.

use std::process::Command;

use crate::desk::{Desk, Run};

#[test]
fn every_template_builds_and_passes_under_every_edition() {
    for template in ["plain", "files", "checker"] {
        let desk = Desk::empty();
        desk.run(&format!("new A --template {template}")).exits(0).says("problems/a.rs");
        desk.run("").exits(2).says("no tests");
        desk.test("1", "\u{feff}2\t\r\n3\x1a", "5\n").run("--clean-tests false").exits(0);
        desk.run("--judge ejudge").exits(0);
        desk.run("--judge atcoder").exits(0);
        desk.test("2", "2 3", "6").run("").exits(1).says("WA");
    }
}

#[test]
fn the_templates_reader_blames_the_line_that_reads() {
    let desk = Desk::empty();
    desk.run("new a").exits(0);
    desk.test("1", "2\n", "").run("").exits(1).says("the input has ended").says("let b: i64 = input.read();");
}

#[test]
fn nothing_is_overwritten_and_a_refusal_leaves_nothing() {
    let desk = Desk::with("mine");
    desk.file("runner.toml", "# mine").run("init").exits(0);
    desk.run("new a").exits(2).says("already exists");
    desk.file("testdata/b/statement.md", "mine").run("new b").exits(2).says("already exists");
    assert_eq!(
        ["problems/a.rs", "runner.toml", "testdata/b/statement.md"].map(|path| desk.read(path)),
        ["mine", "# mine", "mine"]
    );
    assert!(!desk.path("problems/b.rs").exists() && !desk.path("testdata/b/problem.toml").exists());
}

#[test]
fn a_bad_name_makes_no_file() {
    let desk = Desk::empty();
    for name in ["../up", "a/b", "", "+++", "NUL", ".hidden", &"x".repeat(300)] {
        desk.run_with("new", &[name]).exits(2).says("help:");
    }
    desk.run("new a --template plian").exits(2).says("did you mean `plain`?");
    assert_eq!(desk.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn cargo_sees_every_program_and_only_those_on_disk() {
    let desk = Desk::empty();
    desk.file("Cargo.toml", "[workspace]\n").run("init ws").exits(0);
    let inside =
        |words: &str| Run::of(&mut crate::desk::runner_in(&desk.path("ws"), words)).exits(0).out.clone();
    desk.file("ws/problems/library.rs", "pub fn f() {}\n");
    for name in ["gone", "build", "1850A --template checker", "1850a_checker", "Задача --template files"]
    {
        inside(&format!("new {name}"));
    }
    std::fs::remove_file(desk.path("ws/problems/gone.rs")).unwrap();
    inside("init");
    let manifest = desk.read("ws/problems/Cargo.toml");
    assert_eq!(manifest.matches("[[example]]").count(), 5, "{manifest}");
    let mut check = Command::new(env!("CARGO"));
    check
        .args(["check", "--offline", "--examples"])
        .env("RUSTFLAGS", "-D warnings")
        .env("CARGO_TARGET_DIR", desk.path("target"));
    Run::of(check.current_dir(desk.path("ws/problems"))).exits(0);
}

#[test]
fn a_template_of_ones_own_may_bring_a_library() {
    let desk = Desk::empty();
    desk.file("mine/problems/{{crate_name}}.rs.liquid", "// {{project-name}}\r\n")
        .file("mine/problems/lib.rs", "// first\n");
    desk.run("new TwoSum --template mine").exits(0);
    desk.file("problems/lib.rs", "edited").run("new other --template mine").exits(0);
    assert_eq!([desk.read("problems/two_sum.rs"), desk.read("problems/lib.rs")], ["// two-sum\n", "edited"]);
    assert!(desk.path("testdata/other").is_dir());
    desk.run("new third --template problems").exits(2).says("makes no solution");
}

#[test]
fn add_takes_the_next_free_number() {
    let desk = Desk::with(crate::desk::SUM);
    desk.file("in", "2 3\r\n").file("ans", "5").file("testdata/a/07-mine.out", "mine");
    desk.run("add a --input in --answer ans").exits(0).says("08.in");
    Run::fed(&mut desk.command("add a"), b"1 1\n").exits(0).says("no answer");
    assert_eq!([desk.read("testdata/a/08.in"), desk.read("testdata/a/09.in")], ["2 3\r\n", "1 1\n"]);
    assert_eq!(desk.verdicts(""), "AC UNCHECKED");

    desk.run("add a").exits(2).says("nothing was saved");
    desk.run("add a --input nowhere --answer ans").exits(2).says("nowhere");
    assert!(!desk.path("testdata/a/10.out").exists());
    desk.file("problems/b.rs", crate::desk::SUM).run("add b --input in --answer ans").exits(0);
    desk.run("test b").exits(0);
}

#[test]
fn completions_know_the_commands() {
    Desk::empty().run("completions bash").exits(0).says("paste").says("--time-limit");
}
