//! problem.toml, runner.toml and flags.

use crate::desk::{Desk, SUM};

fn desk() -> Desk {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n");
    desk
}

#[test]
fn a_flag_outranks_the_problem_which_outranks_the_workspace() {
    let desk = desk();
    desk.run("").says("of 1 s").says("of 128 MiB");
    desk.file("runner.toml", "[defaults]\ntime_limit = \"2s\"\nmemory_limit = \"64MB\"\n")
        .run("")
        .says("of 2 s");
    desk.settings("time_limit = \"3s\"\n").run("").says("of 3 s").says("of 64 MiB");
    desk.run("--time-limit 4s").exits(0).says("of 4 s");
}

#[test]
fn a_misspelt_key_names_its_line_and_the_nearest_key() {
    let desk = desk();
    desk.settings("# limits\ntime_limt = \"2s\"\n")
        .run("")
        .exits(2)
        .says("line 2")
        .says("did you mean `time_limit`?");
    desk.file("runner.toml", "[defaults]\n\nchekcer = \"tokens\"\n")
        .run("")
        .exits(2)
        .says("runner.toml, line 3")
        .says("`checker`");
}

#[test]
fn bad_values_are_refused_with_the_remedy() {
    for (line, remedy) in [
        ("time_limit = 1", "a number and a unit"),
        ("time_limit = 2s", "in quotes"),
        ("time_limit = “2s”", "straight quotes"),
        ("memory_limit = \"128\"", "a number and a unit"),
        ("memory_limit = \"0MB\"", "above zero"),
        ("checker = \"token\"", "did you mean `tokens`?"),
        ("checker = \"dir\\check.rs\"", "write paths with `/`"),
        ("final_newline = \"no\"", "`required` or `optional`"),
    ] {
        desk().settings(line).run("").exits(2).says("line 1").says(remedy);
    }
}

#[test]
fn settings_saved_by_notepad_are_read() {
    let desk = desk();
    let text = "\u{feff}time_limit = \"0,5 s\"\r\n";
    desk.settings(text).run("").exits(0).says("of 500 ms");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    desk.file("testdata/a/problem.toml", wide).run("").exits(0).says("of 500 ms");
    desk.file("testdata/a/problem.toml", b"# \xD2\xE0\xEA\ntime_limit = '2s'")
        .run("")
        .exits(0)
        .says("of 2 s");
    desk.file("runner.toml.txt", "").run("").exits(2).says("extra ending");
}

#[test]
fn the_judges_profile_picks_edition_flags_and_stack() {
    let desk = Desk::with(
        "fn main() { let n: u8 = 5i64.try_into().unwrap(); println!(\"{}\", n + cfg!(ONLINE_JUDGE) as u8); }",
    );
    desk.test("1", "", "5\n").run("").exits(0);
    desk.run("--judge codeforces").exits(1).says("found `6`");
    desk.file("runner.toml", "judge = \"ejudge\"\n").run("").exits(1).says("CE");
    desk.file("runner.toml", "judge = \"ejudge\"\n[judges.ejudge]\nedition = \"2021\"\n").run("").exits(0);
    desk.run("--judge codeforce").exits(2).says("did you mean `codeforces`?");

    let desk = Desk::acting(&["recurse 200000\nsay ok"]);
    desk.file("runner.toml", "judge = \"school\"\n[judges.school]\nstack = \"1MB\"\n")
        .run("")
        .exits(1)
        .says("the stack is 1 MiB");
}
