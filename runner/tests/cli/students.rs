//! Whose file is whose, exact points, weak tests, and what a student's page keeps back.

use crate::desk::{Desk, SUM, needs_tools};
use crate::grade::{FIVE, board, class, course};

/// The path of a file, from a student's number and two names, and a problem.
type Layout = fn(usize, &str, &str, &str) -> String;

#[test]
fn two_people_are_never_merged_and_one_is_never_split() {
    let moodle = |number, file| format!("Olena Koval_{number}_assignsubmission_file_/{file}");
    for (right, wrong, students) in [
        ("9A/Olena/sum.rs", "9B/Olena/sum.rs", &["1 9a/olena 100", "2 9b/olena 50"][..]),
        ("Group 101/ira/sum.rs", "Group 101/ola/sum.rs", &["1 ira 100", "2 ola 50"]),
        ("Anna Maria/sum.rs", "Anna-Maria/sum.rs", &["1 anna maria 100", "2 anna-maria 50"]),
        ("Андрій/sum.rs", "Андріи\u{306}/five.rs", &["1 андрій 200"]),
        (&moodle(12, "sum.rs"), &moodle(34, "five.rs"), &["1 olena koval 200"]),
        (&moodle(12, "sum.rs"), &moodle(34, "sum.rs"), &["1 olena koval (12) 100", "2 olena koval (34) 50"]),
        ("ira/sum.rs.txt", "ira/Debug/sum.tlog", &["1 ira 100"]),
    ] {
        let report = class(&[(right, SUM), (wrong, FIVE)]).run("grade class --format json").json();
        assert_eq!(board(&report), students, "{right}");
    }
}

#[test]
fn one_class_gets_the_same_marks_in_every_layout() {
    let layouts: [Layout; 10] = [
        |_, first, last, problem| format!("{first} {last}/{problem}.rs"),
        |_, first, last, problem| format!("9A/{last} {first}/{problem}/main.rs"),
        |_, first, last, problem| format!("{problem}/{first}_{last}.rs"),
        |_, first, last, problem| format!("{last}_{first}_{problem}.rs"),
        |_, first, last, problem| format!("hw1_{problem}_{first} {last}.rs"),
        |_, first, last, problem| format!("{problem} - {first} {last}(1).rs"),
        |id, first, last, problem| {
            format!("{first} {last}_{id}{}_assignsubmission_file_/{problem}.rs", problem.len())
        },
        |id, first, last, problem| format!("{first} {last}_{id}_assignsubmission_file_{problem}.rs"),
        |id, first, last, problem| {
            format!("{last}{first}_LATE_{id}_9876_{problem}-1.rs").replace('-', "_").to_lowercase()
        },
        |_, first, last, problem| {
            format!("Student Work/Submitted files/{first} {last}/Week 1/Version 2/{problem}.rs")
        },
    ];
    let people =
        [("Олена", "Коваль"), ("Ґанна", "Ткач"), ("Ivan", "Bilyk"), ("Max", "Bilyk"), ("Мар'яна", "Їжак")];
    let roster: String = people.iter().map(|(first, last)| format!("{first};{last}\r\n")).collect();
    let mut rng = fastrand::Rng::with_seed(25);
    for _ in 0..2 {
        let all = people.iter().enumerate().flat_map(|person| [(person, "sum"), (person, "five")]);
        let work: Vec<_> = all
            .filter_map(|work| Some((work, [Some(SUM), Some(FIVE), Some(FIVE), None][rng.usize(..4)]?)))
            .collect();
        let marks_in = |layout: Layout| {
            let desk = course();
            for (((id, (first, last)), problem), source) in &work {
                desk.file(&format!("class/{}", layout(100 + id, first, last, problem)), source);
            }
            let report = desk
                .file("list.csv", format!("Name;Surname\r\n{roster}"))
                .run("grade class --roster list.csv --format json")
                .json();
            assert_eq!(report["unmatched"], serde_json::json!([]));
            board(&report)
        };
        let marks = marks_in(layouts[0]);
        assert_eq!(marks.len(), people.len());
        layouts[1..]
            .iter()
            .for_each(|layout| assert_eq!(marks_in(*layout), marks, "{}", layout(1, "a", "b", "sum")));
    }
}

#[test]
fn a_file_that_fits_no_row_or_several_is_listed_and_not_counted() {
    let desk = class(&[("Olena/sum.rs", SUM), ("Petro/sum.rs", SUM), ("koval olena/sum.docx", "")]);
    let run = desk
        .file("list.txt", "Olena Koval\nOlena Bilyk\n")
        .run("grade class --roster list.txt --format json");
    run.exits(2).prints("fits Olena Koval").prints("not in the roster").prints("a document, not a source");
    assert_eq!(board(&run.json()), ["1 olena bilyk 0", "1 olena koval 0"]);
}

#[cfg(target_os = "linux")]
#[test]
fn folders_in_windows_1251_are_judged() {
    use std::os::unix::ffi::OsStrExt;
    let desk = course();
    for name in [b"\xB2\xF0\xE0", b"\xCE\xEB\xFF"] {
        let folder = desk.path("class").join(std::ffi::OsStr::from_bytes(name));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("sum.rs"), SUM).unwrap();
    }
    assert_eq!(board(&desk.run("grade class --format json").exits(0).json()), ["1 іра 100", "1 оля 100"]);
}

#[test]
fn thirds_add_up_and_an_unchecked_output_earns_nothing() {
    let desk = Desk::empty();
    for problem in ["p", "q", "r"] {
        for (test, answer) in [(1, "5"), (2, "6"), (3, "7")] {
            desk.file(&format!("testdata/{problem}/{test}.in"), "")
                .file(&format!("testdata/{problem}/{test}.out"), answer);
        }
        desk.file(&format!("class/ira/{problem}.rs"), FIVE);
    }
    assert_eq!(
        board(&desk.file("problems/.keep", "").run("grade class --format json").json()),
        ["1 ira 100"]
    );

    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n").file("testdata/a/limits/max.in", "crash\n").file("class/ira/a.rs", SUM);
    assert_eq!(board(&desk.run("grade class --format json").json()), ["1 ira 50"]);
    desk.file("testdata/a/limits/max.in", "1 1\n").settings("[[groups]]\nname = 'limits'\npoints = 40");
    assert_eq!(desk.judged("")["points"], 0);
}

#[test]
fn a_group_keeps_its_rules_and_weak_tests_are_named() {
    let desk = Desk::with(SUM);
    desk.file("testdata/a/sum.rs", SUM).test("small/1", "2 3\n", "5\n").test("large/1", "4 4\n", "8\n").settings(
        "reference = 'sum.rs'\ninput_format = 'a, b in 1..1000'\n\
         [[groups]]\nname = 'small'\npoints = 30\nrules = 'a <= 10'\n[[groups]]\nname = 'large'\npoints = 70\n",
    );
    desk.run("verify")
        .exits(0)
        .prints("also fits the easier group small")
        .prints("the greatest a is 4, and the statement allows 1,000");
    desk.run("gen a --group small --count 5").exits(0).prints("small/gen-05.in");
    desk.run("gen a --group large --max").exits(0);
    desk.run("verify").exits(0).omits("easier").omits("near a bound");
    assert_eq!(desk.test("stress-01", "500 1\n", "0\n").judged("")["points"], 30);
    assert_eq!(desk.test("stress-01", "5 1\n", "0\n").judged("")["points"], 0);
    desk.test("small/2", "11 1\n", "12\n")
        .run("verify")
        .exits(1)
        .prints("small/2 breaks the rules of group small");
}

#[test]
fn a_cross_check_names_who_differs_and_changes_no_points() {
    let wrong = crate::foresee::rust(
        r#"let (a, b) = (int(), int()); writeln!(out, "{}", if a == b { 0 } else { a + b });"#,
    );
    let desk =
        class(&[("ann/sum.rs", SUM), ("bob/sum.rs", SUM), ("cat/sum.rs", SUM), ("dan/sum.rs", &wrong)]);
    desk.file("testdata/sum/problem.toml", "input_format = 'a, b in 1..10^5'");
    let run = desk.run("grade class sum --cross-check --format json");
    let finding = run.exits(0).finding("weak-tests", "warning");
    assert!(
        finding["message"]
            .as_str()
            .unwrap()
            .ends_with("`1 1`, 3 of 4 accepted solutions give `2`, and these do not: dan"),
        "{finding}"
    );
    assert_eq!(board(&run.json())[3], "1 dan 100");
    let command = finding["help"].as_str().unwrap().lines().last().unwrap().replace(['\'', '"'], "");
    desk.file("class/eve/sum.rs", &wrong)
        .file("class/fay/sum.rs", &wrong)
        .run("grade class sum --cross-check")
        .tells("the class is split");
    desk.run(command.trim().strip_prefix("runner ").unwrap()).exits(0);
    desk.run("grade class sum").exits(1);
}

#[test]
fn nothing_hidden_reaches_a_students_page() {
    if !needs_tools(&["python3", "g++"]) {
        return;
    }
    let logger = "log = open(__file__ + '.log', 'a+')\nlog.write(input())\nlog.seek(0)\nprint(log.read())\n";
    let desk = class(&[("ann/sum.py", logger), ("bob/sum.cpp", "#include \"../../testdata/sum/2.in\"\n")]);
    desk.file("testdata/sum/sample.in", "1 1\n").file("testdata/sum/sample.out", "2\n");
    for (settings, public) in
        [("", "sum: sample"), ("samples = []", "sum: none"), ("samples = ['smaple']", "sum: none")]
    {
        let run = desk
            .file("testdata/sum/problem.toml", settings)
            .run("grade class sum --feedback class/pages -j 1");
        run.exits(1).tells(public).tells("wrote 2 pages");
        for page in ["ann", "bob"].map(|name| desk.read(&format!("class/pages/{name}.html"))) {
            assert!(
                page.contains("Fix first")
                    && ["70000", "2 3", "problem.toml"].iter().all(|secret| !page.contains(secret)),
                "{page}"
            );
        }
    }
}

#[test]
fn another_compilers_dialect_is_named() {
    if needs_tools(&["g++", "fpc"]) {
        let desk = class(&[
            ("ann/sum.cpp", "int main() { scanf_s(\"\"); }"),
            ("bob/sum.pas", "begin\n  var a := ReadInteger;\nend."),
        ]);
        desk.run("grade class sum --format json").prints("for Visual Studio").prints("for PascalABC.NET");
    }
}
