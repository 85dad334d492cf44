//! What the runner makes is distrusted, and what it writes is whole or absent.

use crate::desk::{Desk, Run, SUM, checkout, needs_tools};

const SILENT: &str = "fn main() {}";

fn declared(generator: &str, reference: &str, more: &str) -> Desk {
    let desk = Desk::with(SILENT);
    desk.file("testdata/a/gen.rs", generator).file("testdata/a/ref.rs", reference);
    desk.settings(&format!("reference = 'ref.rs'\n{more}\n[generated]\nbig = ['gen.rs']"));
    desk
}

#[test]
fn a_made_test_needs_a_valid_input_and_a_reference_that_is_believed() {
    let pair = r#"fn main() { println!("2 3") }"#;
    declared(pair, SILENT, "").run("test").exits(2).says("the reference printed nothing");
    declared(SILENT, SUM, "input_format = 'a, b in 1..9'")
        .run("verify")
        .exits(2)
        .says("no valid input for test big");
    let desk = declared(pair, SUM, "");
    assert_eq!(desk.verdicts(""), "WA");
    assert_eq!(desk.test("1", "1 1\n", "3\n").verdicts(""), "WA JE");
}

#[test]
fn an_input_is_made_again_when_a_file_beside_its_generator_changes() {
    let desk = Desk::empty();
    let copies = format!(
        "fn main() {{ print!(\"{{}}\", std::fs::read_to_string({:?}).unwrap()) }}",
        desk.path("testdata/a/data.txt")
    );
    desk.file("problems/a.rs", r#"fn main() { println!("5") }"#)
        .file("testdata/a/gen.rs", copies)
        .file("testdata/a/ref.rs", SUM);
    desk.settings("reference = 'ref.rs'\n[generated]\nbig = ['gen.rs']");
    assert_eq!(desk.file("testdata/a/data.txt", "2 3\n").verdicts(""), "AC");
    assert_eq!(desk.file("testdata/a/data.txt", "2 4\n").verdicts(""), "WA");
}

/// Every file of the workspace that is not hidden.
#[cfg(target_os = "linux")]
fn files(desk: &Desk) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = walkdir::WalkDir::new(desk.path("")).into_iter().filter_entry(is_shown).flatten();
    entries
        .filter_map(|entry| {
            Some((entry.path().strip_prefix(desk.path("")).ok()?.into(), std::fs::read(entry.path()).ok()?))
        })
        .collect()
}

/// A limit on the size of a file kills the runner in the middle of the first write that passes it.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_cut_short_leaves_the_old_file_or_none() {
    if !needs_tools(&["prlimit"]) {
        return;
    }
    let page = "Sum\nInput\nTwo integers a and b (1 ≤ a, b ≤ 9).\nOutput\nTheir sum.\nSample Input 1\n2 3\nSample Output 1\n5\n";
    let fresh = || {
        let desk = Desk::with(SUM);
        desk.test("1", "2 3\n", "5\n")
            .described("n in 1..3000\na[n] in 1..9")
            .file("page.txt", page)
            .file("class/ira/a.rs", SUM);
        desk.file("board.html", r#"<meta name="generator" content="runner">"#);
        desk
    };
    for words in [
        "describe a --statement page.txt --replace",
        "gen a --max --seed 1",
        "import page.txt",
        "grade class --html board.html",
    ] {
        let desk = fresh();
        let before = files(&desk);
        desk.run(words);
        let whole = files(&desk);
        let mut sizes: Vec<_> = whole
            .iter()
            .filter(|(path, text)| before.get(*path) != Some(text))
            .map(|(_, text)| text.len() / 2)
            .collect();
        sizes.sort();
        sizes.dedup();
        assert!(!sizes.is_empty(), "{words}");
        for size in sizes {
            let desk = fresh();
            let runner = desk.command(words);
            let mut limited = std::process::Command::new("prlimit");
            limited
                .arg(format!("--fsize={size}"))
                .arg(runner.get_program())
                .args(runner.get_args())
                .current_dir(desk.path(""));
            Run::of(limited.envs(runner.get_envs().filter_map(|(name, value)| Some((name, value?)))));
            let after = files(&desk);
            assert_ne!(after, whole, "{words} was not stopped at {size}");
            for (path, text) in after
                .iter()
                .filter(|(path, text)| ![&before, &whole].iter().any(|it| it.get(*path) == Some(text)))
            {
                assert!(text.ends_with(b"</html>\n"), "{words} left a part of {path:?}");
            }
        }
    }
}

#[test]
fn only_the_code_that_fills_scratch_folders_and_the_cache_writes_files_by_itself() {
    let allowed = [
        "files.rs",
        "clean_text.rs",
        "process/",
        "compile/",
        "judge/",
        "check/program.rs",
        "submit/version.rs",
        "calibrate/mod.rs",
        "import/lone.rs",
        "explore/sources/earlier.rs",
    ];
    let source = checkout().join("runner/src");
    for entry in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension() == Some("rs".as_ref()))
    {
        let name = entry.path().strip_prefix(&source).unwrap().to_string_lossy().replace('\\', "/");
        let text = std::fs::read_to_string(entry.path()).unwrap();
        let code = text.lines().map(|line| line.split('"').next().unwrap());
        let writes = code.into_iter().any(|line| {
            ["fs::write(", "fs::copy(", "File::create", "overwrite(", ".persist"]
                .iter()
                .any(|call| line.contains(call))
        });
        assert!(
            !writes || allowed.iter().any(|start| name.starts_with(start)),
            "{name} must write through files.rs"
        );
    }
}

#[test]
fn a_bundle_prints_what_cargo_run_prints() {
    let mut rng = fastrand::Rng::with_seed(26);
    let library = |number: u8| {
        format!(
            "pub fn shown() -> String {{ format!(\"{number} {{}} {{}}\", cfg!(feature = \"x\"), cfg!(feature = \"y\")) }}\n"
        )
    };
    for _ in 0..4 {
        let mut choose = |options: &[&'static str]| options[rng.usize(..options.len())];
        let features = ["", ", features = ['x']", ", features = ['y']", ", default-features = false"];
        let package = |name: &str, version: u8| {
            format!("[package]\nname = '{name}'\nversion = '{version}.0.0'\nedition = '2021'\n")
        };
        let own_features = "[features]\ndefault = ['x']\nx = []\ny = []\n";
        let desk = Desk::with(
            r#"fn main() { println!("{} {} {} {}", mid::shown(), base::shown(), mid::inner(), old::shown()) }"#,
        );
        let root = "[workspace]\nmembers = ['problems', 'mid']\nexclude = ['old']\nresolver = '2'\n[workspace.dependencies]\nbase = { path = 'base', default-features = false }";
        let middle = format!(
            "[{}dependencies]\ncore2 = {{ package = 'base', path = '../base'{} }}\n[features]\ndefault = [{}]\nx = ['core2/y']\ny = []",
            choose(&["", "target.'cfg(all())'."]),
            choose(&features),
            choose(&["", "'x'"])
        );
        let solution = format!(
            "[[bin]]\nname = 'a'\npath = 'a.rs'\n[dependencies]\nmid = {{ path = '../mid'{} }}\nbase = {{ workspace = true{} }}\n\
             old = {{ package = 'base', path = '../old' }}\n[target.'cfg(any())'.dependencies]\nmid = {{ path = '../mid', features = ['y'] }}",
            choose(&features),
            choose(&features[..3])
        );
        desk.file("Cargo.toml", root).file("problems/Cargo.toml", package("a", 1) + &solution);
        desk.file("mid/Cargo.toml", package("mid", 1) + &middle)
            .file("mid/src/lib.rs", library(1) + "pub fn inner() -> String { core2::shown() }");
        desk.file("base/Cargo.toml", package("base", 2) + own_features).file("base/src/lib.rs", library(2));
        desk.file("old/Cargo.toml", package("base", 1) + own_features).file("old/src/lib.rs", library(3));
        let mut cargo = std::process::Command::new(env!("CARGO"));
        let run = Run::of(
            cargo
                .args(["run", "-q", "--offline", "-p", "a", "--target-dir", "target"])
                .current_dir(desk.path("")),
        );
        assert_eq!(desk.test("1", "", &run.exits(0).out).verdicts(""), "AC", "{solution}\n{middle}");
    }
}

#[test]
fn headers_keep_the_preprocessors_meaning_and_each_comes_once() {
    if !needs_tools(&["g++"]) {
        return;
    }
    let source = "#include <cstdio>\nconst char *s = \"/*\";\n#ifndef OTHER\n#include \"h15.h\" /* two\nlines */\n#endif\n\
                  #if __has_include(\"h0.h\")\nint main() { int x = 0;\n#include \"step.h\"\n#include \"step.h\"\nprintf(\"%d\\n\", x); }\n#endif\n";
    let desk = Desk::written_in("cpp", source);
    desk.test("1", "", "10\n").file("problems/step.h", "#ifndef N\n#define N 5\n#endif\nx += N;\n");
    for number in 0..16 {
        let includes: String = (0..number).map(|other| format!("#include \"h{other}.h\"\n")).collect();
        desk.file(&format!("problems/h{number}.h"), format!("#pragma once\n{includes}int v{number};\n"));
    }
    assert_eq!(desk.run("paste a --stdout").exits(0).out.matches("int v0;").count(), 1);
}

#[test]
fn an_empty_answer_is_believed_of_a_jurys_solution_that_answers_its_first_test() {
    let echo =
        "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().replace('0', \"\")) }";
    let desk = Desk::with(echo);
    desk.file("testdata/a/1.in", "7\n").file("testdata/a/2.in", "0\n").file("testdata/a/ref.rs", echo);
    desk.settings("reference = 'ref.rs'\nanswers_from_reference = true");
    assert_eq!(desk.verdicts(""), "AC AC");
    desk.file("testdata/a/ref.rs", SILENT).run("test").exits(2).says("the reference printed nothing");
}
