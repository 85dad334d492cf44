//! Groups and points, and tests that are declared and not saved.

use serde_json::{Value, json};

use crate::checkers::checker;
use crate::desk::{Desk, SUM, column};

/// The actor, with a script for each named test.
fn acting(tests: &[(&str, &str)], settings: &str) -> Desk {
    let desk = Desk::acting(&[]);
    for (name, script) in tests {
        desk.test(name, format!("{script}\n"), "ok\n");
    }
    desk.settings(settings);
    desk
}

fn points(problem: &Value) -> Vec<f64> {
    problem["groups"].as_array().unwrap().iter().map(|group| group["points"].as_f64().unwrap()).collect()
}

const THREE_GROUPS: &str = "
    [[groups]]\nname = 'last'\npoints = 50\nneeds = ['whole']\ntests = ['*/1']
    [[groups]]\nname = 'whole'\npoints = 20
    [[groups]]\nname = 'shared'\npoints = 30\nscoring = 'each'";
const HALVES: [(&str, &str); 4] =
    [("whole/1", "say ok"), ("whole/2", "say no"), ("shared/1", "say ok"), ("shared/2", "say no")];

#[test]
fn each_group_is_scored_by_its_rule_and_its_needs() {
    let desk = acting(&HALVES, THREE_GROUPS);
    let problem = desk.judged("");
    assert_eq!(
        (&problem["verdict"], &problem["points"], &problem["max_points"]),
        (&json!("WA"), &json!(15), &json!(100))
    );
    assert_eq!(points(&problem), [0.0, 0.0, 15.0]);
    desk.run("test")
        .exits(1)
        .prints("it needs whole")
        .prints("WA on test whole/2")
        .prints("total       15 of 100");
    assert_eq!(desk.test("whole/2", "say ok\n", "ok\n").judged("")["points"], 85);
    assert!(desk.judged("a --case whole/1")["points"].is_null());
    assert_eq!(desk.file("problems/a.rs", "nonsense").judged("")["points"], 0);
}

#[test]
fn a_wrong_table_of_groups_is_refused() {
    for (settings, words) in [
        ("[[groups]]\nname = 'a'\nneeds = ['b']", "no such group"),
        ("[[groups]]\nname = 'a'\nneeds = ['a']", "in a circle"),
        ("[[groups]]\nname = 'a'\n[[groups]]\nname = 'a'", "two groups"),
        ("[[groups]]\nname = 'a'\npoints = nan", "out of range"),
        ("[[groups]]\nname = 'a'\npoint = 5", "did you mean `points`"),
    ] {
        acting(&HALVES, settings).run("test").exits(2).tells(words);
    }
}

#[test]
fn a_group_has_its_own_limits_and_checker_and_a_flag_outranks_them() {
    let settings = "time_limit = '20s'\n[[groups]]\nname = 'tight'\nmemory_limit = '30MiB'\n[[groups]]\nname = 'lax'\nchecker = 'icpc'";
    let desk = Desk::with("fn main() { std::hint::black_box(vec![1u8; 60 << 20]); println!(\"OK\") }");
    desk.settings(settings).test("lax/1", "", "ok\n").test("other", "", "ok\n").test("tight/1", "", "OK\n");
    assert_eq!(desk.verdicts(""), "AC WA MLE");
    assert_eq!(desk.verdicts("--memory-limit 200MiB --checker lines"), "WA WA AC");
}

#[test]
fn a_checkers_score_counts_under_each_protocol() {
    let share = r#"let share = |text: &str| match text { "ok\n" => 1.0, "half\n" => 0.5, _ => 0.0 };"#;
    let icpc = |file: &str, scale: u8| {
        format!(
            r#"let share = share(&std::io::read_to_string(std::io::stdin()).unwrap());
            if share == 0.0 {{ std::process::exit(43) }}
            std::fs::write(std::env::args().nth(3).unwrap() + "{file}", (share * {scale}.0).to_string()).unwrap();
            std::process::exit(42)"#
        )
    };
    let points_of =
        |scale: &str| format!(r#"eprintln!("points {{}}", share(&second) * {scale}); std::process::exit(7)"#);
    for (protocol, body) in [
        ("testlib", points_of("1.0")),
        ("testlib", points_of("100.0")),
        ("testlib", points_of(r#"std::env::var("TEST_COST").unwrap().parse::<f64>().unwrap()"#)),
        ("cms", r#"println!("{}", share(&third))"#.into()),
        ("icpc", icpc("score.txt", 10)),
        ("icpc", icpc("score_multiplier.txt", 1)),
    ] {
        let settings = format!("checker = 'check.rs'\nprotocol = '{protocol}'\n");
        let desk = acting(&[("g/1", "say ok"), ("g/2", "say half"), ("g/3", "say no")], &settings);
        desk.file("testdata/a/check.rs", checker(&format!("{share} {body}")));
        assert_eq!(desk.verdicts(""), "AC WA WA", "{body}");
        let problem =
            desk.settings(&(settings + "[[groups]]\nname = 'g'\npoints = 30\nscoring = 'each'")).judged("");
        assert_eq!(
            (column(&problem, "verdict"), points(&problem)),
            ("AC WA WA".into(), vec![15.0]),
            "{body}"
        );
    }
}

#[test]
fn verify_holds_a_solution_to_its_points() {
    let desk = acting(&HALVES, THREE_GROUPS);
    for folder in ["15", "10-20", "partial", "ac-or-wa"] {
        desk.file(&format!("testdata/a/solutions/{folder}/x.rs"), crate::desk::ACTOR);
    }
    desk.run("verify").exits(0).prints("15/x.rs  15 of 100 points");
    desk.file("testdata/a/solutions/35/x.rs", crate::desk::ACTOR)
        .run("verify")
        .exits(1)
        .prints("promises 35 points");
}

fn generating(commands: &str) -> Desk {
    let desk = Desk::with(SUM);
    let generator = r#"fn main() {
        let words: Vec<_> = std::env::args().skip(1).collect();
        match words[0].as_str() {
            "files" => std::fs::write("03", "4 4\n").unwrap(),
            _ => println!("{} 1", words[0].parse::<u8>().unwrap()),
        }
    }"#;
    desk.test("01", "2 3\n", "5\n").file("testdata/a/gen.rs", generator).file("testdata/a/sure.rs", SUM);
    desk.settings(&format!("reference = 'sure.rs'\n{commands}"));
    desk
}

#[test]
fn a_test_comes_from_its_command_and_its_answer_from_the_reference() {
    let desk = generating("[generated]\n02 = ['gen.rs', '7']\n03 = ['gen.rs', 'files']");
    desk.run("test").exits(0).prints("3/3 passed").omits("not used");
    desk.run("run a --case 03").exits(0).prints("8");
    // A changed reference gives new answers.
    desk.file("testdata/a/sure.rs", SUM.replace("sum::<i64>()", "sum::<i64>().min(5)"));
    assert_eq!(desk.verdicts(""), "AC WA WA");
    assert!(!desk.path("testdata/a/02.in").exists());
}

#[test]
fn a_declared_test_is_never_forgotten() {
    for (declared, words) in [
        ("required_tests = ['02']", "no input for test 02"),
        ("[generated]\n02 = ['gen.rs', 'many']", "test 02 cannot be made"),
        ("[generated]\n02 = ['lost.rs']", "no generator at"),
        ("[[groups]]\nname = 'large'\npoints = 5", "no test matches `large/`"),
    ] {
        let desk = generating(declared);
        desk.run("test").exits(2).prints("1/2 passed").prints(words);
        desk.run("paste a --stdout").exits(2);
        desk.run("verify").exits(2).prints("1 declared test cannot be judged");
    }
}

#[test]
fn one_command_fills_in_the_missing_answers() {
    let desk = generating("");
    desk.file("testdata/a/02.in", "1 1\n")
        .file("testdata/a/01.out", "5 \n")
        .file("testdata/a/limits/max.in", "9\n");
    desk.run("gen a --answers").exits(0).prints("02.out");
    assert_eq!(desk.read("testdata/a/01.out") + &desk.read("testdata/a/02.out"), "5 \n2\n");
    assert!(!desk.path("testdata/a/limits/max.out").exists());
}

#[test]
fn a_checker_that_gives_a_wrong_output_no_points_is_trusted_on_a_sample() {
    let body = r#"let is_number = std::io::read_to_string(std::io::stdin()).unwrap() == "1\n";
        std::fs::write(std::env::args().nth(3).unwrap() + "score.txt", if is_number { "7" } else { "0" }).unwrap();
        std::process::exit(42)"#;
    let desk = acting(
        &[("sample/1", "say 1")],
        "checker = 'check.rs'\nprotocol = 'icpc'\n[[groups]]\nname = 'sample'\npoints = 0",
    );
    assert_eq!(desk.file("testdata/a/check.rs", checker(body)).verdicts(""), "AC");
}
