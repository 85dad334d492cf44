//! Problems that come from contests, and the shortest ways to name them.

use std::time::{Duration, SystemTime};

use crate::desk::{Desk, Run, SUM, runner_in};

fn import(desk: &Desk, name: &str, url: &str) {
    let task = serde_json::json!({"name": name, "url": url, "group": "Judge - Spring", "tests": [{"input": "2 3\n", "output": "5\n"}]});
    desk.file("task.json", task.to_string()).run("import task.json").exits(0);
    // Some disks keep times in coarse steps.
    std::thread::sleep(Duration::from_millis(30));
}

#[test]
fn the_address_sets_the_judge_and_a_flag_outranks_it() {
    let desk = Desk::empty();
    import(&desk, "C. Sum", "https://codeforces.com/contest/1998/problem/C");
    assert!(desk.read("testdata/c_sum/problem.toml").contains("judge = \"codeforces\""));
    desk.file("runner.toml", "judge = 'timus'")
        .file("problems/c_sum.rs", format!("#[cfg(ONLINE_JUDGE)]\n{SUM}"));
    desk.run("test").exits(0);
    desk.run("test --judge eolymp").exits(1);
}

#[test]
fn a_letter_means_the_latest_contest() {
    let desk = Desk::empty();
    import(&desk, "C. Old", "https://codeforces.com/contest/1998/problem/C");
    import(&desk, "D. Only", "https://codeforces.com/contest/1998/problem/D");
    import(&desk, "C. New", "https://codeforces.com/contest/1500/problem/C");
    let meant = |word| desk.judged(word)["name"].take();
    assert_eq!([meant("C"), meant("c"), meant("1998C"), meant("d")], ["c_new", "c_new", "c_old", "d_only"]);
    desk.run("test D").exits(2).tells("write 1998D");
    import(&desk, "C. Elsewhere", "https://example.com/7");
    assert_eq!(meant("C"), "c_elsewhere");
}

#[test]
fn with_no_problem_named_it_takes_the_folders_or_the_one_edited_last() {
    let desk = Desk::with("fn main() { println!(\"first\") }");
    desk.file("problems/b.rs", "fn main() { println!(\"second\") }").file("testdata/b/1.in", "");
    let old = SystemTime::now() - Duration::from_secs(100);
    std::fs::File::options().write(true).open(desk.path("problems/a.rs")).unwrap().set_modified(old).unwrap();
    desk.run("run").exits(0).prints("second").tells("taking b, the problem that was edited last");
    Run::of(&mut runner_in(&desk.path("testdata/a"), "run")).exits(0).prints("first").tells("taking a");
}

#[test]
fn the_default_template_serves_new_and_import() {
    let desk = Desk::with(SUM);
    desk.file("runner.toml", "template = 'mine'")
        .file("mine/problems/{{crate_name}}.rs", "// my {{crate_name}}\n");
    desk.run("new b").exits(0);
    import(&desk, "Sum", "https://example.com/1");
    assert_eq!(desk.read("problems/b.rs") + &desk.read("problems/sum.rs"), "// my b\n// my sum\n");
}

#[test]
fn add_writes_helpers_that_work_and_overwrites_none() {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n")
        .settings("# mine\n")
        .run("add a --checker --reference --generator")
        .exits(0);
    desk.file("testdata/a/reference.rs", SUM).run("stress a --runs 5").exits(0);
    desk.file("testdata/a/checker.rs", "// mine").run("add a --checker").exits(2).tells("already exists");
    desk.run("add a --interactor").exits(0);
    let settings = desk.read("testdata/a/problem.toml");
    assert!(settings.contains("# mine") && settings.contains("interactor = \"interactor.rs\""), "{settings}");
}
