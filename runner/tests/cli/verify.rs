//! `runner verify`.

use crate::desk::{Desk, SUM};

const FIVE: &str = "fn main() { println!(\"5\"); }";

fn desk() -> Desk {
    let desk = Desk::with("the problem's own source is not judged");
    desk.test("1", "2 3\n", "5\n").test("2", "1 1\n", "2\n");
    desk
}

#[test]
fn each_solution_gets_the_verdict_of_its_folder() {
    let desk = desk();
    for (path, source) in [("ac/sum", SUM), ("wa/five", FIVE), ("rejected/five", FIVE), ("ce/junk", "junk")] {
        desk.file(&format!("testdata/a/solutions/{path}.rs"), source);
    }
    desk.run("verify").exits(0).says("wa/five.rs  WA on test 2");
}

#[test]
fn a_broken_promise_fails() {
    for (path, source, words) in [
        ("ac/five", FIVE, "gets WA on test 2, but its folder promises AC"),
        ("wa/sum", SUM, "add a test that it fails"),
        ("tle/five", FIVE, "promises TLE"),
        ("wa/junk", "junk", "gets CE"),
        ("rejected/sum", SUM, "promises a rejection"),
    ] {
        desk().file(&format!("testdata/a/solutions/{path}.rs"), source).run("verify").exits(1).says(words);
    }
}

#[test]
fn an_unknown_folder_is_an_error() {
    desk().file("testdata/a/solutions/wrong/five.rs", FIVE).run("verify").exits(2).says("solutions/wrong");
}
