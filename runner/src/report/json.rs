//! The JSON report. Scripts rely on these structs: fields may be added, and none may change.

use std::time::Duration;

use serde::Serialize;

use super::console;
use crate::model::{CaseResult, Exit, Outcome, ProblemResult};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    problems: Vec<Problem<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Problem<'a> {
    name: &'a str,
    verdict: &'static str,
    solution: Option<String>,
    message: Option<&'a str>,
    warnings: &'a [String],
    checker: Option<&'a str>,
    passed: usize,
    tests: Vec<Test<'a>>,
}

#[derive(Serialize)]
struct Test<'a> {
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
}

pub fn print(results: &[&ProblemResult]) {
    let none_judged = results.iter().all(|result| matches!(result.outcome, Outcome::NotJudged(_)));
    let error = results.first().and_then(|result| result.message()).filter(|_| none_judged);
    write(&Document { version: 1, problems: results.iter().copied().map(problem).collect(), error });
}

pub fn print_error(message: &str) {
    write(&Document { version: 1, problems: Vec::new(), error: Some(message) });
}

fn write(document: &Document) {
    let text = serde_json::to_string(document).expect("these structs always serialise");
    // JSON leaves DEL and the C1 controls raw, and some terminals obey them.
    let mut line = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        match c.is_control() {
            true => line += &format!("\\u{:04x}", c as u32),
            false => line.push(c),
        }
    }
    line.push('\n');
    console::print_raw(line.as_bytes());
}

fn problem(result: &ProblemResult) -> Problem<'_> {
    Problem {
        name: &result.name,
        verdict: result.verdict().code(),
        solution: result
            .solution
            .as_ref()
            .map(|path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")),
        message: result.message(),
        warnings: &result.warnings,
        checker: match &result.outcome {
            Outcome::Judged { checker, .. } => Some(checker),
            _ => None,
        },
        passed: result.passed(),
        tests: result.cases().iter().map(test).collect(),
    }
}

fn test(case: &CaseResult) -> Test<'_> {
    let millis = |time: Duration| time.as_micros() as f64 / 1000.0;
    let (exit_code, signal) = match case.execution.map(|run| run.exit) {
        Some(Exit::Code(code)) => (Some(code), None),
        Some(Exit::Signal(signal)) => (None, Some(signal)),
        None => (None, None),
    };
    Test {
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
    }
}
