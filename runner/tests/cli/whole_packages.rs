//! Packages with points, generated tests and several problems. The task is a + b throughout.

use crate::desk::{Desk, SUM, needs_tools};
use crate::import::{Files, lay_out, zipped};

const FIVE: &str = "fn main() { println!(\"5\"); }";
const ECHO: &str =
    "fn main() { println!(\"{}\", std::env::args().skip(1).collect::<Vec<_>>().join(\" \")); }";
const TWO_GROUPS: [(&str, &str); 6] = [
    ("data/sample/1.in", "2 3\n"),
    ("data/sample/1.ans", "5\n"),
    ("data/secret/g1/1.in", "1 4\n"),
    ("data/secret/g1/1.ans", "5\n"),
    ("data/secret/g2/1.in", "1 1\n"),
    ("data/secret/g2/1.ans", "2\n"),
];

fn imported(files: &Files) -> Desk {
    let desk = Desk::empty();
    lay_out(&desk, "a", files);
    desk.run("import a").exits(0);
    desk
}

fn points_of_five(desk: &Desk) -> serde_json::Value {
    desk.file("problems/a.rs", FIVE).judged("a")["points"].take()
}

#[test]
fn a_standard_polygon_package_makes_its_tests_and_keeps_its_points() {
    let xml = r#"<problem short-name="a"><judging><testset name="tests"><time-limit>2000</time-limit><tests>
        <test method="manual" sample="true" group="0"/>
        <test method="generated" cmd="gen 1 4" group="1" points="30"/><test method="generated" cmd="gen 0 5" group="1" points="0"/>
        <test method="generated" cmd="gen 5 0" group="2" points="10"/><test method="generated" cmd="gen 9 9" group="2" points="60"/>
        </tests><groups><group name="1" points-policy="complete-group"/>
        <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups></testset></judging>
        <files><executables><executable><source path="files/gen.rs"/></executable></executables></files>
        <assets><validators><validator><source path="files/val.rs"/></validator></validators>
        <solutions><solution tag="main"><source path="solutions/sum.rs"/></solution></solutions></assets></problem>"#;
    let validator = r#"fn main() {
        let flags = std::env::args().skip(1).collect::<Vec<_>>().join(" ");
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        assert!(flags.starts_with("--testset tests --group") && (input != "9 9\n" || flags.ends_with('2')));
    }"#;
    let files = [
        ("problem.xml", xml),
        ("tests/01", "2 3\n"),
        ("files/gen.rs", ECHO),
        ("files/gen.exe", ""),
        ("files/val.rs", validator),
        ("solutions/sum.rs", SUM),
        ("statement-sections/english/input.tex", "Two integers $a$ and $b$ ($0 \\le a, b \\le 9$)."),
    ];
    let desk = Desk::empty();
    lay_out(&desk, "a", &files);
    desk.run("import a").exits(0).prints("a, b in 0..9").omits("gen.exe");
    desk.run("verify").exits(0).prints("5 valid inputs");
    assert_eq!(points_of_five(&desk), 40);

    let desk = imported(&[files[0], files[1], files[5]]);
    desk.run("test").exits(2).prints("no input for test 02");
}

#[test]
fn icpc_scoring_is_taken_in_both_versions() {
    let legacy = [
        ("problem.yaml", "type: scoring"),
        (".timelimit", "3\n"),
        ("data/secret/g1/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
        ("data/secret/g2/testdata.yaml", "accept_score: 70\ngrader_flags: min"),
        ("submissions/partially_accepted/five.rs", FIVE),
    ];
    let current = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring"),
        ("domjudge-problem.ini", "timelimit = '3'\n"),
        ("data/secret/g1/test_group.yaml", "max_score: 30\nrequire_pass: sample"),
        ("data/secret/g2/test_group.yaml", "max_score: 70"),
        ("submissions/submissions.yaml", "some/*.rs:\n  score: 30"),
        ("submissions/some/five.rs", FIVE),
    ];
    for files in [&legacy[..], &current] {
        let desk = imported(&[&TWO_GROUPS, files].concat());
        desk.run("verify").exits(0).prints("five.rs  30 of 100 points");
        desk.run("test").prints("of 3 s");
    }
}

#[test]
fn flags_count_under_either_name_in_any_form_and_for_each_group() {
    let tests = [
        ("data/secret/g1/1.in", ""),
        ("data/secret/g1/1.ans", "Yes\n"),
        ("data/secret/g2/1.in", ""),
        ("data/secret/g2/1.ans", "Yes\n"),
    ];
    for flags in [
        "output_validator_flags: case_sensitive",
        "output_validator_args: {case_sensitive: true}",
        "output_validator_flags: {name: x, flags: case_sensitive}",
    ] {
        let own = [
            ("problem.yaml", "problem_format_version: 2023-07-draft"),
            ("data/secret/g2/testdata.yaml", flags),
        ];
        let desk = imported(&[&tests[..], &own].concat());
        assert_eq!(
            desk.file("problems/a.rs", "fn main() { println!(\"YES\") }").verdicts("a"),
            "AC WA",
            "{flags}"
        );
    }
}

#[test]
fn a_key_that_is_not_understood_and_a_lost_test_are_named() {
    let desk = Desk::empty();
    let own = [("problem.yaml", "limits: {memroy: 64}\nchecker: exact"), ("data/secret/g2/2.ans", "7\n")];
    lay_out(&desk, "a", &[&TWO_GROUPS[..], &own].concat());
    desk.run("import a")
        .exits(0)
        .prints("`memroy`")
        .prints("`checker` in problem.yaml")
        .prints("test secret/g2/2: missing");
    desk.file("problems/a.rs", SUM).run("test").exits(2);
}

#[test]
fn the_reference_is_a_solution_that_passes() {
    let desk = imported(
        &[&TWO_GROUPS[..], &[("submissions/accepted/a.rs", FIVE), ("submissions/accepted/b.rs", SUM)]]
            .concat(),
    );
    assert!(desk.read("testdata/a/problem.toml").contains("reference = \"solutions/ac/b.rs\""));
}

#[cfg(unix)]
#[test]
fn scripts_constants_and_every_validator_are_run() {
    let own = [
        ("problem.yaml", "validation: custom\nconstants: {banned: 2}\nlimits: {time_limit: 2}"),
        ("output_validators/a/build", "#!/bin/sh\ncp judge.sh run\n"),
        (
            "output_validators/a/judge.sh",
            "#!/bin/sh\n[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42\nexit 43\n",
        ),
        ("output_validators/b/run", "#!/bin/sh\n[ \"$(cat)\" = {{banned}} ] && exit 43\nexit 42\n"),
    ];
    let desk = imported(&[&TWO_GROUPS[..], &own].concat());
    assert_eq!(desk.file("problems/a.rs", SUM).verdicts("a"), "AC AC WA");
    assert_eq!(desk.file("problems/a.rs", FIVE.replace('5', "6")).verdicts("a"), "WA WA WA");
}

#[test]
fn a_cms_task_has_its_subtasks() {
    let desk = imported(&[
        ("task.yaml", "name: a\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''"),
        ("gen/GEN", "# ST: 40\n#COPY: gen/first.txt\n1 4\n\n# ST: 60\n1 1\n"),
        ("gen/first.txt", "2 3\n"),
        ("gen/generator.rs", ECHO),
        ("sol/solution.rs", SUM),
    ]);
    assert_eq!(points_of_five(&desk), 40);
}

#[test]
fn generators_yaml_gives_its_tests() {
    let plan = "solution: /submissions/accepted/sum.rs\ndata:\n  sample:\n    data:\n      - '': {in: 2 3}\n  secret:\n    data:\n      \
                - pair: {generate: 'echo.rs {count} \"1\"', count: 2}\n      - ~: echo.rs {seed}\n    include: [sample]";
    let desk = imported(&[
        ("problem.yaml", "limits: {time_limit: 1}"),
        ("generators/generators.yaml", plan),
        ("generators/echo.rs", ECHO),
        ("submissions/accepted/sum.rs", SUM),
    ]);
    let problem = desk.file("problems/a.rs", SUM).judged("a");
    assert_eq!(
        crate::desk::column(&problem, "name"),
        "sample/1 secret/1 secret/2-pair-1 secret/3-pair-2 secret/4"
    );
    assert_eq!(problem["verdict"], "AC");
    // The SHA-512 of "echo.rs {seed}", modulo 2^31.
    desk.run("run a --case secret/4").prints("2086914930");
}

#[test]
fn a_contest_gives_each_of_its_problems_and_one_refusal_stops_no_other() {
    let files = [
        ("contest/day1/a/data/secret/1.in", "2 3\n"),
        ("contest/day1/a/data/secret/1.ans", "5\n"),
        ("contest/day2/a/problem.yaml", "name: A"),
        ("contest/day2/a/data/secret/1.in", "1 1\n"),
        ("contest/day2/b/problem.yaml", "type: multi-pass"),
    ];
    let desk = Desk::empty();
    desk.file("all.zip", zipped(&files))
        .run("import all.zip")
        .exits(2)
        .prints("2 of 3 problems")
        .tells("day2/b: ");
    assert!(
        desk.path("testdata/contest_day1_a/secret/1.out").exists()
            && desk.path("testdata/contest_day2_a").exists()
    );

    let desk = Desk::empty();
    lay_out(&desk, "round", &[("A/01.in", "1"), ("A/01.out", "1"), ("B/01.in", "2"), ("B/01.out", "2")]);
    desk.run("import round").exits(0).prints("2 of 2 problems");
    lay_out(&desk, "one", &[("subtask1/01.in", "1"), ("subtask2/01.in", "2")]);
    desk.run("import one").exits(0).prints("2 tests");
}

#[test]
fn python_is_run_as_the_package_means() {
    if needs_tools(&["pypy3", "python3"]) {
        let source = "import sys\nprint(sys.implementation.name)\n";
        let desk = imported(&[
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", "pypy\n"),
            ("submissions/accepted/a.py3", source),
        ]);
        desk.run("verify").exits(0);
        desk.run("verify --pypy false").exits(1);
    }
}
