//! The crates that a judge provides. A folder stands in for the registry, so no test needs a network.

use crate::desk::{Desk, Run};

const SOLUTION: &str = "use tiny_sum::five;\nfn main() { println!(\"{}\", five()) }\n";

fn school() -> Desk {
    let desk = Desk::with(SOLUTION);
    let registry = format!(
        "[source.crates-io]\nreplace-with = 'here'\n[source.here]\ndirectory = {:?}\n",
        desk.path("registry")
    );
    desk.test("1", "", "5\n")
        .file("runner.toml", "judge = 'school'\n[judges.school]\nflags = ['-O', '-Clto']\ncrates = { tiny-sum = '1.2.0', absent = '1.0.0' }")
        .file("cargo/config.toml", registry)
        .file("registry/tiny-sum/Cargo.toml", "[package]\nname = 'tiny-sum'\nversion = '1.2.0'")
        .file("registry/tiny-sum/.cargo-checksum.json", r#"{"files": {}}"#)
        .file("registry/tiny-sum/src/lib.rs", "pub fn five() -> u8 { 5 }");
    desk
}

fn run(desk: &Desk, words: &str) -> Run {
    Run::of(
        desk.command(words).env("CARGO_HOME", desk.path("cargo")).env("RUNNER_CACHE_DIR", desk.path("cache")),
    )
}

#[test]
fn only_a_used_crate_is_built_and_it_is_pasted_unbundled() {
    let desk = school();
    run(&desk, "test").exits(0);
    std::fs::remove_dir_all(desk.path("registry")).unwrap();
    assert_eq!(run(&desk, "paste a --stdout -v").exits(0).tells("uses tiny-sum 1.2.0").out, SOLUTION);
}

#[test]
fn a_crate_that_cannot_be_fetched_is_no_compile_error() {
    let desk = school();
    desk.file("problems/a.rs", "fn main() { absent::run() }");
    run(&desk, "test").exits(2).tells("cannot fetch or build absent").omits("CE");
    desk.file(
        "problems/a.rs",
        "mod absent { pub fn run() { println!(\"5\") } }\nfn main() { absent::run() }",
    );
    run(&desk, "test").exits(0);
}

#[test]
fn a_judge_that_lacks_a_crate_refuses_and_names_those_that_have_it() {
    let desk = Desk::with("use proconio::input;\nfn main() {}");
    desk.test("1", "", "").run("paste a").exits(1).prints("these judges do: atcoder, yukicoder");
}

#[test]
fn the_editors_manifest_follows_the_judge_and_keeps_what_the_user_wrote() {
    let desk = Desk::empty();
    desk.file("runner.toml", "judge = 'atcoder'").run("new a").exits(0);
    let manifest = desk.read("problems/Cargo.toml");
    for part in ["edition = \"2024\"", "rust-version = \"1.89\"", "proconio = { version = \"=0.5.0\""] {
        assert!(manifest.contains(part), "{manifest}");
    }
    let edited = manifest.replacen("1.89", "1.70", 1).replace("[dependencies]", "[dependencies]\nmine = '1'");
    desk.file("problems/Cargo.toml", edited).file("runner.toml", "judge = 'codeforces'").run("init").exits(0);
    let manifest = desk.read("problems/Cargo.toml");
    assert!(
        ["2021", "1.70", "mine"].iter().all(|part| manifest.contains(part)) && !manifest.contains("proconio"),
        "{manifest}"
    );
}
