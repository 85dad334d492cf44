//! Finding workspaces, problems and tests, and reading tests as people save them.

use crate::desk::{Desk, Run, SUM, column, runner_in};

#[test]
fn tests_come_in_natural_order_and_fail_fast_stops_at_the_first() {
    let desk = Desk::with(SUM);
    desk.test("10", "1", "0").test("2", "1", "0").test("1", "1", "1").test("secret/03", "1", "1");
    desk.test("solutions/4", "1", "0").test("._1", "junk", "junk");
    assert_eq!(column(&desk.judged(""), "name"), "1 2 10 secret/03");
    assert_eq!(desk.verdicts("--fail-fast --jobs 4"), "AC WA SKIPPED SKIPPED");
    assert_eq!(column(&desk.judged("--case secret/03"), "name"), "secret/03");
    desk.run("test --case 0").exits(2).says("no test named `0`");
}

#[test]
fn ans_outranks_out_in_any_letter_case() {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3", "0")
        .file("testdata/a/1.ans", "5")
        .file("testdata/a/2.IN", "1")
        .file("testdata/a/2.OUT", "1");
    assert_eq!(desk.verdicts(""), "AC AC");
}

#[test]
fn nothing_passes_unchecked() {
    let desk = Desk::with(SUM);
    desk.run("").exits(2).says("no tests in");
    desk.file("testdata/a/limits/max.in", "1").run("").exits(2).says("UNCHECKED");
    desk.test("1", "1", "1").run("").exits(0);
    desk.file("testdata/a/4.in", "40 2").run("").exits(2).says("UNCHECKED").says("| 42");
    desk.file("testdata/a/4.out.txt", "42").run("").exits(2).says("not used: 4.out.txt");
    desk.file("testdata/a/limits/max.in", "crash");
    assert_eq!(desk.judged("")["verdict"], "RE");
}

#[test]
fn tests_saved_on_windows_reach_the_solution_clean() {
    let show = "fn main() { println!(\"{:?}\", std::io::read_to_string(std::io::stdin()).unwrap()); }";
    let answer = r#""1 я\n2\n""#;
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let desk = Desk::with(show);
    desk.test("bom", "\u{feff}1 я\n2\n", format!("\u{feff}{answer}\n"))
        .test("crlf", "1 я\r\n2\r\n", format!("{answer}\r\n"))
        .test("dos", "1 я\r\n2\r\n\x1a", format!("{answer}\r\n\x1a"))
        .test("open", "1 я\n2", answer)
        .test("wide-be", wide("1 я\r\n2", u16::to_be_bytes), wide(answer, u16::to_be_bytes))
        .test("wide-le", wide("1 я\r\n2", u16::to_le_bytes), wide(answer, u16::to_le_bytes));
    let run = desk.run("test --checker exact");
    run.exits(0).says("byte-order mark (BOM), UTF-16, CRLF line ends, a trailing Ctrl-Z, no last newline");
    assert_eq!(run.out.matches("CRLF").count(), 1);
    assert_eq!(desk.read("testdata/a/crlf.in"), "1 я\r\n2\r\n");
    desk.run("test --case crlf --clean-tests false").exits(1).says("\\r");
}

#[test]
fn a_problem_is_named_by_prefix_or_path_but_numbers_match_exactly() {
    let desk = Desk::empty();
    for name in ["apple", "apricot", "123"] {
        desk.file(&format!("problems/{name}.rs"), SUM)
            .file(&format!("testdata/{name}/1.in"), "1")
            .file(&format!("testdata/{name}/1.out"), "1");
    }
    desk.run("test app").exits(0).says("apple").omits("apricot");
    desk.run("test problems/apple.rs").exits(0).says("apple");
    desk.run("test ap").exits(2).says("could be apple, apricot");
    desk.run("test 12").exits(2).says("unknown problem `12`");
    desk.run("test aple apple").exits(2).says("did you mean `apple`?").says("AC  apple");
    Run::of(&mut runner_in(&desk.path("testdata/apple"), "test apple")).exits(0);
}

#[test]
fn one_problem_that_cannot_be_judged_stops_no_other() {
    let desk = Desk::with(SUM);
    desk.test("1", "1", "2")
        .file("problems/0.rs", SUM)
        .file("testdata/0/problem.toml", "oops")
        .file("problems/library.rs", "");
    desk.run("").exits(2).says("problem.toml, line 1").says("WA").says("library.rs");
}

#[test]
fn no_workspace_is_needed_and_paths_may_hold_anything() {
    let desk = Desk::empty();
    desk.run("").exits(2).says("no workspace").says("runner init");
    desk.file("Мої задачі/тур 1/розв'язок.v2.rs", SUM).file("Мої задачі/тур 1/check er.rs", "fn main() {}");
    desk.file("Мої задачі/тур 1/тест 1.in", "2 3").file("Мої задачі/тур 1/тест 1.out", "5");
    desk.file("Мої задачі/тур 1/problem.toml", "checker = \"check er.rs\"");
    desk.run_with("test", &["--solution", "Мої задачі/тур 1/розв'язок.v2.rs", "--tests", "Мої задачі/тур 1"])
        .exits(0);
}
