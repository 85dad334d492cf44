//! A folder of solutions.

use crate::desk::{Desk, SUM};

fn desk() -> Desk {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n").test("2", "1 1\n", "2\n").settings("time_limit = \"300ms\"");
    desk.file("class/7a/=sum.rs", SUM).file("class/7b/five.rs", "fn main() { println!(\"5\"); }");
    desk.file("class/junk.rs", "junk")
        .file("class/loop.rs", "fn main() { loop {} }")
        .file("class/notes.txt", "");
    desk
}

#[test]
fn the_table_has_a_row_for_each_source_and_none_harms_another() {
    let run = desk().run("test a --solution class");
    let rows: Vec<_> =
        run.exits(1).out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let expected = [
        "1 2",
        "7a/=sum.rs AC AC passed 2 of 2",
        "7b/five.rs AC WA passed 1 of 2",
        "junk.rs CE CE passed 0 of 2",
        "loop.rs TLE TLE passed 0 of 2",
    ];
    assert_eq!(rows[..5], expected);
    run.says("no known language: notes.txt");
}

#[test]
fn json_and_csv_say_the_same_and_cells_are_inert() {
    let desk = desk();
    std::fs::remove_file(desk.path("class/loop.rs")).unwrap();
    let report = desk.run("test a --solution class --format json").exits(1).json();
    assert_eq!(
        (&report["problems"][1]["solution"], &report["problems"][1]["passed"]),
        (&"class/7b/five.rs".into(), &1.into())
    );
    assert_eq!(
        desk.run("test a --solution class/7a --format csv").exits(0).out,
        "solution,problem,verdict,1,2,passed,total\n'=sum.rs,a,AC,AC,AC,2,2\n"
    );
    desk.run("test a --solution class --format csv").exits(1).says("junk.rs,a,CE,CE,CE,0,2\n");
}

#[test]
fn a_module_gets_no_row_and_an_included_solution_keeps_its_own() {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n");
    desk.file("class/a/main.rs", "mod lib;\nfn main() { println!(\"{}\", lib::FIVE); }")
        .file("class/a/lib.rs", "pub const FIVE: u8 = 5;");
    desk.file("class/b.rs", SUM).file("class/c.rs", "include!(\"b.rs\");");
    let run = desk.run("test a --solution class --format csv");
    assert_eq!(
        run.exits(0).says("part of another source: a/lib.rs").out,
        "solution,problem,verdict,1,passed,total\na/main.rs,a,AC,AC,1,1\nb.rs,a,AC,AC,1,1\nc.rs,a,AC,AC,1,1\n"
    );
}
