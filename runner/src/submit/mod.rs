//! Answers "will the judge take this file?", for the very text that is to be pasted.

pub mod clipboard;
mod needs;
mod outlook;
mod probes;
mod version;

use std::path::Path;

use anyhow::Result;

use crate::compile::bundle::Pruning;
use crate::compile::{self, Built, Bundle, Context, Recipe};
use crate::inputs;
use crate::judge::{Judge, Pool, Round, Variant, advice};
use crate::languages::rust::Scan;
use crate::model::{
    Cause, Code, Diagnostic, Inspection, Lang, Problem, ProblemResult, Profile, Replay, Severity, Verdict,
    count, points, some_of,
};
use crate::workspace::cases::Cases;
use probes::Probes;

/// `given` is what `--solution` named.
pub fn inspect(
    context: &Context,
    problem: &Problem,
    given: Option<&Path>,
    replay: &Replay,
    pool: &mut Pool,
) -> Result<Inspection> {
    let source = problem.solution(given)?;
    let profile = &problem.profile;
    let is_rust = context.languages.lang_of(source) == Lang::Rust;
    let recipe = Judge::recipe(problem, Path::new("."), source);
    let bundle = compile::pasted_text(context, &recipe)?;
    let mut inspection = Inspection {
        problem: problem.name.clone(),
        judge: profile.name.clone(),
        url: problem.url.clone(),
        text: bundle.text.clone(),
        findings: vec![size(&bundle, profile)],
        result: None,
        was_interrupted: false,
    };
    let findings = &mut inspection.findings;

    let recipe = Recipe { bundle: Some(bundle.clone()), ..recipe };
    let built = Judge::prepare(context, problem, recipe, Variant::default())?;
    findings.push(builds_alone(&built, profile, is_rust));
    findings.extend(needs::check(context.languages.lang_of(source), &bundle, profile));
    let Built::Ready(mut judge) = built else { return Ok(inspection) };

    // One that `cfg` leaves out is never compiled.
    let scan = is_rust.then(|| Scan::of(&bundle.text));
    if let Some(place) = scan
        .as_ref()
        .and_then(|scan| bundle.place(scan.env_macro()?))
        .filter(|_| judge.solution.reads_variables)
    {
        let message = format!("`env!` at {place} reads a variable of this machine");
        findings.push(Diagnostic::error(Code::Compile, message).help("write its value into the source"));
    }
    findings.extend(crates(&bundle, profile));
    if is_rust {
        findings.push(version::check(&mut judge, &bundle)?);
    }

    judge.hashes_output = true;
    let mut cases = Cases::of(problem)?;
    inputs::complete(context, problem, &mut cases.all, pool)?;
    let built = Built::Ready(judge);
    let mut result = Round::whole(&cases.all).explained().judge(problem, source, &built, pool)?;
    result.notes.extend(cases.notes);
    findings.extend(tests(&result, problem));

    if let (Built::Ready(judge), false) = (&built, cases.all.is_empty()) {
        let mut probes = Probes { judge, cases: &cases.all, results: result.cases(), pool };
        // An overflow may be what explains a wrong answer.
        let mut reruns = Vec::new();
        if !matches!(result.verdict(), Verdict::TimeLimit | Verdict::RuntimeError | Verdict::JudgeError) {
            reruns.extend(probes.checked_build()?);
        }
        if !result.verdict().is_failure() {
            if problem.interactor.is_none() {
                reruns.extend([probes.reader()?, probes.steadiness()?]);
                reruns.extend(probes.pipe()?);
                reruns.extend(probes.waiting()?);
            }
            reruns.extend(probes.reserved_memory()?);
            reruns.extend(probes.recursion()?);
            reruns.extend(
                probes.margins(scan.as_ref().and_then(|scan| bundle.place(scan.macro_in_loop("println")?))),
            );
            let outlook = outlook::look(judge, &result, given, replay, pool)?;
            reruns.retain(|finding| !outlook.replaces(finding));
            reruns.extend(outlook.findings);
            findings.splice(..0, outlook.untested);
            inspection.was_interrupted = context.cancel.is_set();
        }
        findings.extend(reruns);
    }
    findings.push(unknowns(profile, is_rust));
    inspection.result = Some(result);
    Ok(inspection)
}

fn size(bundle: &Bundle, profile: &Profile) -> Diagnostic {
    let size = bundle.text.len() as u64;
    let limit = profile.source_limit();
    let inlined = match bundle.inlined_files() {
        0 => String::new(),
        modules => {
            let pruned = match bundle.pruning {
                Pruning::Items => "",
                Pruning::Modules => " whole, since their used items do not build alone",
                Pruning::None => " and nothing dropped, since no less of them builds",
            };
            format!(" with {} inlined{pruned}", count(modules, "module"))
        }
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
    (!used.is_empty()).then(|| match used.iter().any(|known| known.version == "*") {
        true => Diagnostic::unknown(Code::Judge, message + " in an unknown version"),
        false => Diagnostic::ok(Code::Judge, message),
    })
}

fn builds_alone(built: &Built<Judge>, profile: &Profile, is_rust: bool) -> Diagnostic {
    let included = "it needs an included file, which the judge will not have";
    let edition = if is_rust { format!(", under edition {}", profile.edition()) } else { String::new() };
    match built {
        Built::Ready(judge) if is_rust && !judge.solution.origin.files.is_empty() => {
            let finding = Diagnostic::error(Code::Compile, included)
                .quoting(judge.solution.origin.files[0].display().to_string());
            Diagnostic { help: advice(Cause::IncludedFile, Lang::Rust), ..finding }
        }
        Built::Ready(_) => Diagnostic::ok(Code::Compile, format!("builds alone in an empty folder{edition}")),
        Built::Refused(refusal) => refusal.finding(match refusal.cause {
            Cause::IncludedFile => included.into(),
            Cause::OutsideCrate => "CE: it seems to use an outside crate".into(),
            _ => format!("CE: it does not build alone in an empty folder{edition}"),
        }),
    }
}

fn tests(result: &ProblemResult, problem: &Problem) -> Vec<Diagnostic> {
    let checked = result.checked();
    let mut score = format!("{} of {} passed", checked.passed, count(checked.total, "test"));
    let apart = result.limits_only();
    if apart.total > 0 {
        score += &format!(", and {} of {} for limits only", apart.passed, apart.total);
    }
    if let Some(earned) = &result.score {
        score += &format!(", for {} of {} points", points(earned.points), points(earned.max_points));
    }
    let mut findings = vec![match result.deciding_case().filter(|case| case.verdict().is_failure()) {
        Some(case) => {
            case.ruling.finding(Severity::Error, format!("{}: {score}", case.verdict())).on(&case.input)
        }
        None if checked.passed == 0 => Diagnostic::error(Code::Unchecked, "no test checks the output")
            .help(format!("save a sample with `runner add {}`", problem.name)),
        None => Diagnostic::ok(Code::Tests, score),
    }];
    let unchecked: Vec<_> = result.with_verdict(Verdict::Unchecked).map(|case| &case.name).collect();
    if !unchecked.is_empty() {
        let message = format!("no answer, so not checked: test {}", some_of(&unchecked, 5));
        findings.push(Diagnostic::warning(Code::Unchecked, message));
    }
    if let Some(case) = result.with_verdict(Verdict::Accepted).find(|case| case.ruling.lenient) {
        let message = format!(
            "whether the judge is as lenient as `{}`: test {} passed with an output that is not the answer byte for byte",
            problem.checker, case.name
        );
        findings.push(Diagnostic::unknown(Code::Presentation, message).on(&case.input));
    }
    findings
}

fn unknowns(profile: &Profile, is_rust: bool) -> Diagnostic {
    let facts = [
        (!is_rust, "compiler"),
        (is_rust && profile.edition.is_none(), "edition"),
        (is_rust && profile.flags.is_none(), "flags"),
        (profile.stack.is_none(), "stack"),
        (profile.system.is_none(), "system"),
        (profile.speed.is_none(), "speed"),
    ];
    let facts: Vec<_> =
        facts.into_iter().filter(|(is_unknown, _)| *is_unknown).map(|(_, fact)| fact).collect();
    let others = if facts.is_empty() { String::new() } else { facts.join(", ") + " and " };
    let help = (is_rust && profile.calibrated.is_none())
        .then(|| "`runner calibrate` finds out all but the tests".into());
    Diagnostic::unknown(Code::Judge, format!("{}'s {others}hidden tests", profile.name)).advised(help)
}
