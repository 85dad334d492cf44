//! What the text needs and this machine has, but the judge may lack: a system, a library, a class name.

use std::path::Path;

use super::scan::Scan;
use crate::build::bundle::tokens::matches;
use crate::build::{Bundle, java};
use crate::model::{Code, Diagnostic, Lang, Profile, Severity, System};
use crate::process;

const UNIX_IN_C: [&str; 11] = [
    "sys/mman.h",
    "sys/resource.h",
    "sys/wait.h",
    "sys/ioctl.h",
    "sys/syscall.h",
    "execinfo.h",
    "getchar_unlocked",
    "putchar_unlocked",
    "getc_unlocked",
    "fread_unlocked",
    "fwrite_unlocked",
];
const WINDOWS_IN_C: [&str; 5] = ["windows.h", "conio.h", "scanf_s", "_getchar_nolock", "_putchar_nolock"];
const OUTSIDE_HEADERS: [&str; 6] = ["boost/", "atcoder/", "gmp", "Eigen/", "eigen3/", "absl/"];
const UNIX_IN_PYTHON: [&str; 4] = ["resource", "fcntl", "termios", "posix"];
const WINDOWS_IN_PYTHON: [&str; 2] = ["msvcrt", "winreg"];

/// One line of the text, and what it leans on.
struct Use {
    line: usize,
    what: String,
    need: Need,
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Unix,
    Windows,
    Nightly,
    Library,
    Processor,
    /// C's `long` has 64 bits here, and 32 on Windows.
    WideLong,
    /// It is compiled only on the judge's system.
    OtherSystem,
    NoPackage,
    MainClass,
}

pub fn check(lang: Lang, bundle: &Bundle, profile: &Profile) -> Vec<Diagnostic> {
    let mut uses = match lang {
        Lang::Rust => in_rust(&Scan::of(bundle)),
        Lang::C | Lang::Cpp => in_c(&bundle.text, profile),
        Lang::Python => in_python(&bundle.text),
        Lang::Java => in_java(&bundle.text),
        Lang::Pascal => in_pascal(&bundle.text),
        Lang::Other => Vec::new(),
    };
    let mut seen = Vec::new();
    uses.retain(|used| {
        let is_new = !seen.contains(&used.need);
        seen.push(used.need);
        is_new
    });
    uses.iter().filter_map(|used| Some(finding(used, profile)?.at(bundle.place(used.line)))).collect()
}

fn finding(used: &Use, profile: &Profile) -> Option<Diagnostic> {
    let what = &used.what;
    let judge = &profile.name;
    let said = |severity, message: String, help: &str| {
        Some(Diagnostic::new(severity, Code::Judge, message).help(help))
    };
    let portable = "use only the standard library's portable parts";
    let is_windows = profile.system == Some(System::Windows);
    match (used.need, profile.system) {
        (Need::Unix | Need::Windows, None) => {
            let system = if used.need == Need::Unix { "Unix" } else { "Windows" };
            said(
                Severity::Unknown,
                format!("{what} needs {system}, and {judge}'s system is unknown"),
                portable,
            )
        }
        (Need::Unix | Need::Windows, Some(system)) if (used.need == Need::Unix) == is_windows => said(
            Severity::Error,
            format!("{what} does not exist on {}, where {judge} builds", system.name()),
            portable,
        ),
        (Need::WideLong, _) if is_windows && System::HERE != System::Windows => said(
            Severity::Warning,
            format!("`long` has 64 bits here, and 32 on Windows, where {judge} builds"),
            "write `long long`, or `int` if 32 bits are enough",
        ),
        (Need::OtherSystem, Some(system)) if is_windows != (System::HERE == System::Windows) => said(
            Severity::Unknown,
            format!(
                "{what} picks other code on {}, where {judge} builds, and that code was not tried",
                system.name()
            ),
            portable,
        ),
        (Need::Unix | Need::Windows | Need::WideLong | Need::OtherSystem, _) => None,
        (Need::Nightly, _) => said(
            Severity::Error,
            format!("{what} needs a nightly compiler, and judges have a stable one"),
            "remove it, and do without the unstable feature",
        ),
        (Need::Library, _) => said(
            Severity::Warning,
            format!("{what} is no part of the standard library, and {judge} is not known to have it"),
            "look for it on the judge's page about languages, or do without it",
        ),
        (Need::Processor, _) => said(
            Severity::Unknown,
            format!("whether {judge}'s processor has the instructions that {what} asks for"),
            "if it lacks them, the program crashes",
        ),
        (Need::NoPackage, _) => {
            said(Severity::Error, format!("{what} hides the class from the judge"), "remove that line")
        }
        (Need::MainClass, _) => said(
            Severity::Warning,
            format!("`main` is in the class {what}, and most judges start a class named `Main`"),
            "rename it to `Main`",
        ),
    }
}

fn in_rust(scan: &Scan) -> Vec<Use> {
    let patterns: [(&[&str], &str, Need); 9] = [
        (&["#", "!", "[", "feature"], "`#![feature]`", Need::Nightly),
        (&["os", "::", "unix|linux"], "`std::os::unix`", Need::Unix),
        (&["os", "::", "{", "unix|linux|fd"], "`std::os::unix`", Need::Unix),
        (&["os", "::", "fd"], "`std::os::fd`", Need::Unix),
        (&["fn", "mmap|setrlimit|getchar_unlocked|putchar_unlocked"], "this C function", Need::Unix),
        (&["os", "::", "windows"], "`std::os::windows`", Need::Windows),
        (&["cfg|not", "(", "windows|unix|target_os|target_family"], "`cfg`", Need::OtherSystem),
        (&["target_feature", "(", "enable"], "`target_feature`", Need::Processor),
        (&["arch", "::", "x86_64|aarch64|asm"], "`std::arch`", Need::Processor),
    ];
    let mut uses = Vec::new();
    for &at in &scan.certain {
        if let Some((_, what, need)) =
            patterns.iter().find(|(pattern, ..)| matches(&scan.tokens[at..], pattern))
        {
            uses.push(Use { line: scan.line(at), what: (*what).into(), need: *need });
        }
    }
    uses
}

/// Each line's words, without its comments and its literals.
fn words_by_line(text: &str) -> Vec<Vec<&str>> {
    let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut lines = vec![Vec::new(); starts.len() + 1];
    for token in java::tokens(text) {
        let at = token.as_ptr().addr() - text.as_ptr().addr();
        lines[starts.partition_point(|end| *end < at)].push(token);
    }
    lines
}

fn in_c(text: &str, profile: &Profile) -> Vec<Use> {
    let mut uses = Vec::new();
    let mut conditions = 0usize;
    for (line, words) in (1..).zip(words_by_line(text)) {
        let mut add = |what: &str, need| uses.push(Use { line, what: format!("`{what}`"), need });
        let mut names: Vec<String> = words.iter().map(|word| (*word).into()).collect();
        match words[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => {
                conditions += 1;
                if words.iter().any(|word| ["_WIN32", "WIN32", "__linux__", "__unix__"].contains(word)) {
                    add("#if", Need::OtherSystem);
                }
            }
            ["#", "endif", ..] => conditions = conditions.saturating_sub(1),
            ["#", "include", "<", ..] => names = vec![words[3..].concat().replace('>', "")],
            ["#", "pragma", "GCC", "target", ..] if conditions == 0 => {
                add("#pragma GCC target", Need::Processor)
            }
            _ => {}
        }
        for (at, name) in names.iter().enumerate().filter(|_| conditions == 0) {
            let is_header = words.get(1) == Some(&"include");
            let is_provided = profile.name == "atcoder";
            let beside = |other: Option<usize>| {
                other.and_then(|at| words.get(at)).is_some_and(|word| ["long", "double"].contains(word))
            };
            if UNIX_IN_C.contains(&&**name) {
                add(name, Need::Unix);
            } else if WINDOWS_IN_C.contains(&&**name) {
                add(name, Need::Windows);
            } else if is_header && !is_provided && OUTSIDE_HEADERS.iter().any(|start| name.starts_with(start))
            {
                add(name, Need::Library);
            } else if name == "long" && !beside(at.checked_sub(1)) && !beside(Some(at + 1)) {
                add(name, Need::WideLong);
            }
        }
    }
    uses
}

fn in_python(text: &str) -> Vec<Use> {
    let question = ["-c", "import sys; print(*sys.stdlib_module_names)"];
    let standard = process::find_program("python3")
        .and_then(|python| process::ask(&python, &question, Path::new(".")).ok());
    let mut uses = Vec::new();
    // An indented import may be inside a `try`.
    for (line, code) in (1..).zip(text.lines()) {
        let code = code.split(['#', ';']).next().unwrap_or_default();
        let modules = match (code.strip_prefix("import "), code.strip_prefix("from ")) {
            (Some(list), _) => list.split(',').collect(),
            (_, Some(rest)) if rest.contains(" import") => vec![rest],
            _ => Vec::new(),
        };
        for module in modules.iter().filter_map(|module| module.trim().split([' ', '.']).next()) {
            let need = if UNIX_IN_PYTHON.contains(&module) {
                Need::Unix
            } else if WINDOWS_IN_PYTHON.contains(&module) {
                Need::Windows
            } else if standard.as_ref().is_some_and(|all| all.split_whitespace().all(|name| name != module)) {
                Need::Library
            } else {
                continue;
            };
            uses.push(Use { line, what: format!("`{module}`"), need });
        }
    }
    uses
}

fn in_java(text: &str) -> Vec<Use> {
    let classes = java::classes(text);
    let class = classes.main.rsplit('.').next().unwrap_or_default();
    let mut uses = Vec::new();
    for (line, words) in (1..).zip(words_by_line(text)) {
        if words.first() == Some(&"package") {
            uses.push(Use { line, what: "`package`".into(), need: Need::NoPackage });
        }
        if class != "Main" && words.windows(2).any(|pair| pair == ["class", class]) {
            uses.push(Use { line, what: format!("`{class}`"), need: Need::MainClass });
        }
    }
    uses
}

fn in_pascal(text: &str) -> Vec<Use> {
    let mut uses = Vec::new();
    for (line, code) in (1..).zip(text.to_lowercase().lines()) {
        let Some((_, units)) = code.split_once("uses ") else { continue };
        for unit in units.split(';').next().unwrap_or_default().split(',').map(str::trim) {
            let need = match unit {
                "unix" | "baseunix" => Need::Unix,
                "windows" => Need::Windows,
                "crt" | "graph" => Need::Library,
                _ => continue,
            };
            uses.push(Use { line, what: format!("the unit `{unit}`"), need });
        }
    }
    uses
}
