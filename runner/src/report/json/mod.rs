//! The JSON reports. Scripts rely on these structs: fields may be added, and none may change.

pub mod class;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde_json::Number;

use super::{console, hunt, saved};
use crate::model::{
    CaseResult, Diagnostic, Exit, Foresight, Generated, GroupScore, Hunt, Inspection, Outcome, Place,
    ProblemResult, Refusal, Severity, Verdict, Verification, rounded,
};

/// Every command's document. Each fills the parts that it has.
#[derive(Default, Serialize)]
struct ReportJson<'a> {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    problems: Option<Vec<ProblemJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    questions: Option<&'a [crate::model::HandCheck]>,
    /// `paste`'s, and `null` if it is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Option<&'a str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    name: &'a str,
    verdict: &'static str,
    solution: Option<String>,
    message: Option<String>,
    warnings: Vec<&'a str>,
    checker: Option<&'a str>,
    passed: usize,
    /// Those of `passed` whose output was checked.
    checked: usize,
    tests: Vec<TestJson<'a>>,
    findings: Vec<Finding<'a>>,
    #[serde(flatten)]
    score: Option<Points<'a>>,
}

#[derive(Serialize)]
struct Points<'a> {
    points: Number,
    max_points: Number,
    groups: Vec<GroupJson<'a>>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    name: &'a str,
    points: Number,
    max_points: Number,
    verdict: &'static str,
    passed: usize,
    tests: Vec<&'a str>,
    /// A group that it needs, and that did not pass in full.
    unmet: Option<&'a str>,
}

/// Whole points are written as integers.
fn number(points: f64) -> Number {
    let points = rounded(points);
    match Number::from_f64(points) {
        Some(number) if points.fract() != 0.0 => number,
        _ => (points as i64).into(),
    }
}

fn groups<'a>(result: &'a ProblemResult) -> Vec<GroupJson<'a>> {
    let cases = result.cases();
    let untried = if cases.is_empty() { result.verdict() } else { Verdict::Accepted };
    let group = |group: &'a GroupScore| GroupJson {
        name: &group.name,
        points: number(group.points),
        max_points: number(group.max_points),
        verdict: group.failure.map_or(untried, |test| cases[test].verdict()).code(),
        passed: group.passed,
        tests: group.tests.iter().map(|&test| &*cases[test].name).collect(),
        unmet: group.unmet.as_deref(),
    };
    result.score.iter().flat_map(|score| &score.groups).map(group).collect()
}

#[derive(Serialize)]
struct TestJson<'a> {
    name: &'a str,
    verdict: &'static str,
    cpu_ms: Option<f64>,
    wall_ms: Option<f64>,
    memory_kib: Option<u64>,
    exit_code: Option<i32>,
    signal: Option<i32>,
    stderr: &'a str,
    message: Option<&'a str>,
    help: Option<&'a str>,
    code: Option<&'static str>,
    file: Option<String>,
    line: Option<usize>,
    limits_only: bool,
    /// The part of its points that the test earned, from 0 to 1.
    share: f64,
    /// Which case of a many-case test fails, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    case: Option<usize>,
}

#[derive(Serialize)]
struct Finding<'a> {
    code: &'static str,
    severity: &'static str,
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    input: Option<String>,
    quote: Option<String>,
    replay: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<&'a str>,
}

pub fn print_results(results: &[&ProblemResult]) {
    let none_judged = results.iter().all(|result| matches!(result.outcome, Outcome::NotJudged(_)));
    let problems: Vec<_> = results.iter().copied().map(problem).collect();
    let error = if none_judged { problems.first().and_then(|first| first.message.clone()) } else { None };
    write(ReportJson { problems: Some(problems), error, ..ReportJson::default() });
}

pub fn print_verifications(all: &[Verification]) {
    let mut findings = Vec::new();
    for verification in all {
        let problem = Some(&*verification.problem);
        findings.extend(verification.findings().map(|found| Finding { problem, ..finding(found) }));
    }
    write(ReportJson { findings: Some(findings), ..ReportJson::default() });
}

pub fn print_inspection(inspection: &Inspection, is_refused: bool) {
    let text = if is_refused { None } else { Some(&*inspection.text) };
    write(ReportJson { text: Some(text), ..with_findings(&inspection.findings) });
}

pub fn print_foresight(foresight: &Foresight) {
    let document = with_findings(&foresight.findings);
    write(ReportJson { seed: Some(foresight.seed), questions: Some(&foresight.questions), ..document });
}

pub fn print_hunt(hunt: &Hunt) {
    let error = hunt.error.as_ref().map(error_text);
    write(ReportJson { seed: Some(hunt.seed), error, ..with_findings(&hunt::findings(hunt)) });
}

pub fn print_generated(generated: &Generated) {
    let error = generated.error.as_ref().map(Diagnostic::of);
    let tests: Vec<_> = generated.tests.iter().map(saved::finding).collect();
    let document = with_findings(tests.iter().chain(&generated.notes).chain(&error));
    write(ReportJson { seed: generated.seed, error: error.as_ref().map(error_text), ..document });
}

pub fn print_refusal(refusal: &Refusal) {
    write(with_findings([&refusal.finding("it does not compile")]));
}

/// Nothing could be done, so every list that a script may look for is there, and empty.
pub fn print_error(error: &Diagnostic) {
    write(ReportJson {
        problems: Some(Vec::new()),
        error: Some(error_text(error)),
        ..with_findings([error])
    });
}

fn with_findings<'a>(all: impl IntoIterator<Item = &'a Diagnostic>) -> ReportJson<'static> {
    ReportJson { findings: Some(all.into_iter().map(finding).collect()), ..ReportJson::default() }
}

fn write(document: ReportJson) {
    print(&ReportJson { version: 1, ..document });
}

fn print(document: &impl Serialize) {
    let text = serde_json::to_string(document).expect("these structs always serialise");
    // JSON leaves DEL and the C1 controls raw, and some terminals obey them.
    let mut line = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c.is_control() { line += &format!("\\u{:04x}", c as u32) } else { line.push(c) }
    }
    line.push('\n');
    console::print_raw(line.as_bytes());
}

/// The fields `error` and `message` are one string, with the help as its last line.
fn error_text(error: &Diagnostic) -> String {
    let mut lines = vec![error.message.clone()];
    lines.extend(Some(error.quote.trim_end().to_owned()).filter(|quote| !quote.is_empty()));
    lines.extend(error.help.as_ref().map(|help| format!("help: {help}")));
    lines.join("\n")
}

fn path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn line_of(place: &Option<Place>) -> Option<usize> {
    place.as_ref().map(|place| place.line).filter(|line| *line > 0)
}

fn finding(diagnostic: &Diagnostic) -> Finding<'static> {
    Finding {
        code: diagnostic.code.name(),
        severity: match diagnostic.severity {
            Severity::Ok | Severity::Note => "ok",
            Severity::Unknown => "unknown",
            Severity::Warning => "warning",
            Severity::Error => "error",
        },
        message: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        file: diagnostic.place.as_ref().map(|place| path(&place.path)),
        line: line_of(&diagnostic.place),
        input: diagnostic.input.as_deref().map(path),
        quote: Some(diagnostic.quote.clone()).filter(|quote| !quote.is_empty()),
        replay: diagnostic.replay.clone(),
        problem: None,
    }
}

fn problem(result: &ProblemResult) -> ProblemJson<'_> {
    let fault = result.fault();
    ProblemJson {
        name: &result.name,
        verdict: result.verdict().code(),
        solution: result.solution.as_deref().map(path),
        message: match &result.outcome {
            Outcome::CompileError(refusal) => Some(refusal.words.clone()),
            _ => fault.as_ref().map(error_text),
        },
        warnings: result.notes.iter().map(|note| &*note.message).collect(),
        checker: match &result.outcome {
            Outcome::Judged { checker, .. } => Some(checker),
            _ => None,
        },
        passed: result.passed(),
        checked: result.checked().passed,
        tests: result.cases().iter().map(test).collect(),
        findings: fault.iter().chain(&result.notes).map(finding).collect(),
        score: result.score.as_ref().map(|score| Points {
            points: number(score.points),
            max_points: number(score.max_points),
            groups: groups(result),
        }),
    }
}

fn test(case: &CaseResult) -> TestJson<'_> {
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    let (exit_code, signal) = match case.execution.map(|run| run.exit) {
        Some(Exit::Code(code)) => (Some(code), None),
        Some(Exit::Signal(signal)) => (None, Some(signal)),
        None => (None, None),
    };
    TestJson {
        name: &case.name,
        verdict: case.verdict().code(),
        cpu_ms: case.execution.and_then(|run| run.cpu).map(millis),
        wall_ms: case.execution.map(|run| millis(run.wall)),
        memory_kib: case.execution.and_then(|run| run.memory).map(|bytes| bytes / 1024),
        exit_code,
        signal,
        stderr: &case.stderr,
        message: case.ruling.message.as_deref(),
        help: case.ruling.help.as_deref(),
        code: case.ruling.code().map(|code| code.name()),
        file: case.ruling.place.as_ref().map(|place| path(&place.path)),
        line: line_of(&case.ruling.place),
        limits_only: case.limits_only,
        share: case.share(),
        case: case.ruling.failing_case.map(|case| case.number),
    }
}
