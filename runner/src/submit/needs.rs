//! Findings on what the text needs and the judge may lack: a system, a library, a class name.

use crate::compile::Bundle;
use crate::languages::{self, Need, Use};
use crate::model::{Code, Diagnostic, Lang, Profile, Severity, System};

/// One finding for each kind of need.
pub fn check(lang: Lang, bundle: &Bundle, profile: &Profile) -> Vec<Diagnostic> {
    let mut seen = Vec::new();
    let mut findings = Vec::new();
    for used in (languages::facts(lang).needs)(&bundle.text) {
        let is_provided = used.need == Need::Library && profile.has_library(used.what.trim_matches('`'));
        if !is_provided && !seen.contains(&used.need) {
            seen.push(used.need);
            findings.extend(finding(&used, profile).map(|finding| finding.at(bundle.place(used.line))));
        }
    }
    findings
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
            format!("{what} is not in the standard library, and {judge} is not known to have it"),
            "look for it on the judge's page about languages, or do without it",
        ),
        (Need::Processor, _) => said(
            Severity::Unknown,
            format!("whether {judge}'s processor has the instructions that {what} asks for"),
            "if it lacks them, the program crashes",
        ),
        (Need::Shell, _) => said(
            Severity::Warning,
            format!("{what} starts another program, and judges forbid that"),
            "remove it: a solution needs no pause at its end",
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
