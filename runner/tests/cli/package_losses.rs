//! What a package says of verdicts and points is taken, or is named as left out.

use crate::desk::{Desk, Run};
use crate::import::{Files, lay_out};

/// The report, and the problem.toml of the problem `p`.
fn imported(files: &Files) -> (Run, String) {
    let desk = Desk::empty();
    lay_out(&desk, "p", files);
    let run = desk.run("import p");
    (run, std::fs::read_to_string(desk.path("testdata/p/problem.toml")).unwrap_or_default())
}

#[track_caller]
fn holds(settings: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| settings.contains(part)), "{settings}");
}

#[test]
fn icpc_points_need_no_problem_yaml_and_stop_at_the_first_rejection() {
    let (run, settings) = imported(&[
        ("data/secret/g1/testdata.yaml", "accept_score: 40\ngrader_flags: min"),
        ("data/secret/g2/testdata.yaml", "accept_score: 60\ngrader_flags: min"),
        ("data/secret/g1/1.in", "1\n"),
        ("data/secret/g2/1.in", "2\n"),
    ]);
    holds(&settings, &["points = 40.0", "points = 60.0", "needs = [\"secret/g1\"]"]);
    assert!(run.prints("no `ignore_sample`").out.find("left out") < run.out.find("took"));
}

#[test]
fn a_constant_may_give_a_score_and_a_validator_may_have_two_sources() {
    let (_, settings) = imported(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nconstants: {small: 30}\nlimits: {time_limit: 1}",
        ),
        ("data/secret/g/test_group.yaml", "max_score: {{small}}"),
        ("data/secret/g/1.in", "1\n"),
        ("output_validator/main.cpp", "int f(); int main() { return f(); }"),
        ("output_validator/rest.cpp", "int f() { return 42; }"),
    ]);
    holds(&settings, &["points = 30.0", "checker = \"checker/all_sources.cpp\""]);
}

#[test]
fn bapctools_numbers_through_the_file_and_includes_one_name() {
    let rules = "retries: 3\ndata:\n  secret:\n    data:\n      - one:\n          data:\n            - line: g.py --s=\"a b\"\n            \
                 - line-big: g.py 2\n      - two:\n          include: [line]\n          data:\n            - last: {generate: g.py 3, ans: '7'}\n";
    let (run, settings) = imported(&[
        ("problem.yaml", "limits: {time_limit: 1}"),
        ("generators/generators.yaml", rules),
        ("generators/g.py", "print(1)"),
    ]);
    holds(&settings, &["\"--s=a b\"", "secret/2-two/1-line\"", "secret/2-two/3-last"]);
    assert!(!settings.contains("2-two/2-line-big"), "{settings}");
    run.prints("`retries`");
}

#[test]
fn polygons_rarer_keys_are_read_and_an_unknown_one_is_named() {
    let xml = r#"<problem short-name="p"><judging treat-points-from-checker-as-percent="true" cores="2"><testset name="tests">
        <time-limit>1000</time-limit><tests><test method="generated" cmd="gen" from-file="7"/></tests></testset></judging>
        <files><executables><executable><source path="files/gen.py"/></executable></executables></files>
        <tags><tag value="eolymp_tl=2500"/></tags></problem>"#;
    let (run, settings) = imported(&[("problem.xml", xml), ("files/gen.py", "print(1)")]);
    holds(&settings, &["points_in_percent = true", "time_limit = \"2.5s\"", "\"=>\", \"7\""]);
    run.prints("`cores` in problem.xml");
}

#[test]
fn a_cms_task_names_what_it_loses_and_one_that_is_not_built_says_so() {
    let (run, settings) = imported(&[
        ("task.yaml", "public_testcases: all"),
        ("gen/GEN", "#ST: 40\r1\r#ST: 60\r2\r"),
        ("gen/valida.py", ""),
        ("sol/slow.py", ""),
        ("input/input0.txt", "1\n"),
        ("input/input1.txt", "2\n"),
    ]);
    holds(&settings, &["points = 40.0", "points = 60.0"]);
    run.prints("white-diff").prints("`public_testcases`").prints("gen/valida.py").prints("sol/slow.py");
    imported(&[("task.yaml.orig", "")]).0.exits(2).tells("run task-maker");
    imported(&[("task.yaml", "{}"), ("check/controller.cpp", "")]).0.exits(2).tells("talks to a CMS manager");
}

#[test]
fn an_ejudge_contest_and_a_loose_checker_come_in_as_they_are_meant() {
    let settings = "[problem]\nabstract\n\n[problem]\nshort_name = \"Generic\"\nmax_vm_size = 64M\n\n[problem]\nsuper = \"Generic\"\ninternal_name = \"p\"\ntime_limit = 2\nvaluer_cmd = \"v\"\n";
    let (run, settings) = imported(&[
        ("conf/serve.cfg", settings),
        ("problems/p/tests/01", "1\n"),
        ("problems/q/tests/01", "2\n"),
    ]);
    holds(&settings, &["time_limit = \"2s\"", "memory_limit = \"64MiB\""]);
    run.prints("q, from an ejudge contest").prints("valuer_cmd");
    let (_, settings) = imported(&[
        ("check.cpp", ""),
        ("preliminary/01", "1\n"),
        ("preliminary/01.a", "1\n"),
        ("tests/01", "2\n"),
        ("tests/01.a", "2\n"),
    ]);
    holds(
        &settings,
        &["checker = \"check.cpp\"", "samples = [\"preliminary/01\"]", "tests = [\"tests/01\"]"],
    );
}
