//! C, C++, Python, Java and Pascal, as solutions and as helpers.

use crate::desk::{Desk, Run, SUM, needs_tools};

pub const C: &str = "#include <stdio.h>\n#include <math.h>\nint main() { double a, b; scanf(\"%lf %lf\", &a, &b); printf(\"%.0f\\n\", pow(a + b, 1)); }";
pub const CPP: &str =
    "#include <iostream>\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";
pub const PYTHON: &str = "\u{feff}print(sum(map(int, input().split())))\r\n";
pub const JAVA: &str = "\u{feff}package school; public class Summer { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); } }";
pub const PASCAL: &str = "program summer; var a, b: int64; begin read(a, b); writeln(a + b) end.";

fn desk() -> Desk {
    let desk = Desk::with(SUM);
    desk.test("1", "2 3\n", "5\n");
    desk
}

fn judge(file: &str, source: &str) -> Run {
    desk().file(file, source).run_with("test a --time-limit 10s --solution", &[file])
}

#[test]
fn each_language_is_accepted_and_its_errors_are_shown() {
    for (tool, ending, source) in [
        ("gcc", "c", C),
        ("g++", "CPP", CPP),
        ("python3", "py", PYTHON),
        ("javac", "java", JAVA),
        ("fpc", "pas", PASCAL),
    ] {
        if needs_tools(&[tool]) {
            let file = format!("тур 1/my-try 2.{ending}");
            judge(&file, source).exits(0);
            judge(&file, "class ) junk").exits(1).says("CE").says("my-try 2.");
        }
    }
}

#[test]
fn limits_are_named_in_every_language() {
    if needs_tools(&["g++", "python3", "javac"]) {
        judge("a.cpp", "int f(int n) { volatile int x[9]; x[0] = n; return f(n + 1) + f(n + 2) + x[0]; } int main() { return f(0); }").says("stack overflow");
        judge("a.cpp", "int main() { *(volatile int*) 8 = 1; }").says("RE").says("not its own");
        judge("a.py", "x = [1] * 10**8").says("MLE");
        judge("a.py", "1 / 0").says("RE").says("ZeroDivisionError").says("File \"a.py\"");
        let guarded = format!("#ifdef ONLINE_JUDGE\n{CPP}\n#endif");
        desk().file("a.cpp", guarded).run("test a --solution a.cpp --judge codeforces").exits(0);
        judge("a.java", "class A { public static void main(String[] x) { long[] a = new long[50000000]; } }")
            .says("MLE");
        let litter = "class A { static Object kept; public static void main(String[] x) {
            for (int i = 0; i < 20000; i++) kept = new byte[50000]; System.out.println(5); } }";
        judge("a.java", litter).exits(0);
    }
}

#[test]
fn a_helper_finds_what_lies_beside_it_and_is_built_again_when_that_changes() {
    for (tool, checker, source, neighbour, template) in [
        (
            "g++",
            "check.cpp",
            "#include \"testlib.h\"\nint main() { return CODE; }",
            "testlib.h",
            "#define CODE ?\n",
        ),
        ("python3", "check.py", "import rules\nraise SystemExit(rules.CODE)", "rules.py", "CODE = ?"),
        (
            "fpc",
            "check.pas",
            "uses testlib; begin halt(code) end.",
            "testlib.pas",
            "unit testlib; interface const code = ?; implementation end.",
        ),
    ] {
        if needs_tools(&[tool]) {
            let desk = desk();
            desk.settings(&format!("checker = \"{checker}\"")).file(&format!("testdata/a/{checker}"), source);
            for code in [0, 1] {
                desk.file(&format!("testdata/a/{neighbour}"), template.replace('?', &code.to_string()))
                    .run("")
                    .exits(code);
            }
        }
    }
}

#[test]
fn a_python_checker_that_crashes_is_no_wrong_answer() {
    if needs_tools(&["python3"]) {
        desk()
            .file("check.py", "1 / 0")
            .run("--checker check.py")
            .exits(2)
            .says("JE")
            .says("ZeroDivisionError");
    }
}

#[test]
fn runner_toml_adds_a_language_and_a_missing_tool_is_named() {
    let desk = desk();
    desk.file("b.ferris", SUM).run("test a --solution b.ferris").exits(2).says("[languages.NAME]");
    let table = |compiler| {
        format!(
            "[languages.crab]\nextensions = [\"ferris\"]\nbuild = [\"{compiler}\", \"-o\", \"{{binary}}\", \"{{source}}\"]\nrun = [\"{{binary}}\"]"
        )
    };
    desk.file("runner.toml", table("rustc")).run("test a --solution b.ferris").exits(0);
    desk.file("runner.toml", table("no-such-compiler"))
        .run("test a --solution b.ferris")
        .exits(2)
        .says("`no-such-compiler`")
        .omits("CE");
}

#[cfg(unix)]
#[test]
fn a_version_managers_script_is_not_timed_with_the_solution() {
    use std::os::unix::fs::PermissionsExt;

    if !needs_tools(&["python3"]) {
        return;
    }
    let path = std::env::var("PATH").unwrap();
    let desk = Desk::written_in("py", "import os\nprint(os.environ.get('SHIM', 'direct'))\n");
    desk.test("1", "", "direct\n")
        .file("shims/python3", "#!/bin/sh\nSHIM=shim PATH=${PATH#*:} exec python3 \"$@\"\n");
    std::fs::set_permissions(desk.path("shims/python3"), PermissionsExt::from_mode(0o755)).unwrap();
    Run::of(desk.command("test").env("PATH", format!("{}:{path}", desk.path("shims").display()))).exits(0);
}
