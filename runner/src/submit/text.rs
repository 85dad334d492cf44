//! Findings on the pasted text itself: its size, and whether it builds with nothing beside it.

use crate::compile::bundle::Pruning;
use crate::compile::{Bundle, Context, Recipe};
use crate::judge::{Judge, advice};
use crate::languages::rust::Scan;
use crate::model::{CaseResult, Cause, Code, Diagnostic, Lang, Profile, Refusal, count, some_of};

const INCLUDED: &str = "it needs an included file, which the judge will not have";
/// `println!` costs a system call a line, which only many lines make felt.
const LARGE_OUTPUT: u64 = 50_000;

pub fn size(bundle: &Bundle, profile: &Profile) -> Diagnostic {
    let size = bundle.text.len() as u64;
    let limit = profile.source_limit();
    let pruned = match bundle.pruning {
        Pruning::Items => "",
        Pruning::Modules => " whole, since their used items do not build alone",
        Pruning::None => " in full, because a smaller part does not build",
    };
    let inlined = match bundle.inlined_files() {
        0 => String::new(),
        modules => format!(" with {} inlined{pruned}", count(modules, "module")),
    };
    let assumed = if profile.source_limit.is_none() { "an assumed" } else { "a" };
    let text = format!("size: {size} bytes{inlined}, against {assumed} limit of {limit}");
    if size <= limit {
        return Diagnostic::ok(Code::SourceSize, text);
    }
    Diagnostic::error(Code::SourceSize, text).help(format!(
        "drop unused code and modules. If the judge takes more, set source_limit under [judges.{}] in runner.toml",
        profile.name
    ))
}

fn crates(bundle: &Bundle, profile: &Profile) -> Option<Diagnostic> {
    let used: Vec<_> =
        profile.crates.iter().filter(|known| bundle.outside_names.contains(&known.name)).collect();
    let names: Vec<_> =
        used.iter().map(|known| format!("{} {}", known.package, known.version).replace(" *", "")).collect();
    let message = format!("uses {}, which {} provides", some_of(&names, 8), profile.name);
    if used.iter().any(|known| known.version == "*") {
        return Some(Diagnostic::unknown(Code::Judge, message + " in an unknown version"));
    }
    (!used.is_empty()).then(|| Diagnostic::ok(Code::Judge, message))
}

fn under_edition(lang: Lang, profile: &Profile) -> String {
    if lang == Lang::Rust { format!(", under edition {}", profile.edition()) } else { String::new() }
}

pub fn refused(context: &Context, recipe: &Recipe, refusal: &Refusal) -> Diagnostic {
    let edition = under_edition(context.languages.lang_of(&recipe.source), recipe.profile);
    refusal.finding(match refusal.cause {
        Cause::IncludedFile => INCLUDED.into(),
        Cause::OutsideCrate => "CE: it seems to use an outside crate".into(),
        _ => format!("CE: it does not build alone in an empty folder{edition}"),
    })
}

/// For a text that builds here.
pub fn built(judge: &Judge, bundle: &Bundle) -> Vec<Diagnostic> {
    let (program, profile) = (&judge.solution, &judge.problem.profile);
    let language = judge.context.languages.of(program.source()).ok();
    let edition = under_edition(program.lang, profile);
    let alone = match language.and_then(|language| program.file_outside_text(language, profile)) {
        Some(file) => Diagnostic::error(Code::Compile, INCLUDED)
            .quoting(file.display().to_string())
            .advised(advice(Cause::IncludedFile, program.lang)),
        None => Diagnostic::ok(Code::Compile, format!("builds alone in an empty folder{edition}")),
    };
    let mut findings = vec![alone];
    // One that `cfg` leaves out is never compiled.
    if program.reads_variables
        && let Some(place) = Scan::of(&bundle.text).env_macro().and_then(|line| bundle.place(line))
    {
        let message = format!("`env!` at {place} reads a variable of this machine");
        findings.push(Diagnostic::error(Code::Compile, message).help("write its value into the source"));
    }
    for warning in program.warnings().into_iter().filter(|warning| warning.flag.ends_with("uninitialized")) {
        let finding = Diagnostic::warning(Code::Unsteady, format!("the compiler says: {}", warning.message));
        let help = "give it a value first: on the judge it may start as any number";
        findings.push(finding.at(Some(warning.place)).help(help));
    }
    findings.extend(crates(bundle, profile));
    findings
}

/// Rust's printing macros in a loop.
pub fn slow_printing(judge: &Judge, bundle: &Bundle, results: &[CaseResult]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if judge.solution.lang != Lang::Rust {
        return findings;
    }
    let scan = Scan::of(&bundle.text);
    let in_loop = |name| bundle.place(scan.macro_in_loop(name)?);
    if let Some(place) = in_loop("println")
        && results.iter().any(|case| case.output_bytes > LARGE_OUTPUT)
    {
        let finding = Diagnostic::warning(Code::Time, "`println!` in a loop, and the output is large");
        findings.push(finding.at(Some(place)).help("`writeln!` into one `BufWriter` is many times faster"));
    }
    if let Some(place) = in_loop("dbg")
        && results.iter().any(|case| case.stderr_bytes > 0)
    {
        let finding = Diagnostic::warning(Code::Time, "`dbg!` is left in a loop");
        findings.push(finding.at(Some(place)).advised(advice(Cause::DebugPrints, Lang::Rust)));
    }
    findings
}
