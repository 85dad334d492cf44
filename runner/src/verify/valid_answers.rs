//! Whether each saved answer keeps to `output_format`.

use anyhow::Result;

use super::valid_inputs::MOST_FLAWS;
use crate::clean_text::Text;
use crate::description::OutputFormat;
use crate::model::{Code, Diagnostic, MIB, Problem, TestCase, count};

pub fn check(problem: &Problem, cases: &[TestCase]) -> Result<Vec<Diagnostic>> {
    let Some(format) = OutputFormat::of(problem)? else { return Ok(Vec::new()) };
    let read = |path| Text::open(path, problem.clean_tests)?.bytes(1024 * MIB);
    let mut findings = Vec::new();
    let mut answers = 0;
    for case in cases.iter().filter(|case| !problem.unvalidated.contains(&case.name)) {
        let Some(answer) = &case.answer else { continue };
        answers += 1;
        if let Some(flaw) = format.flaw(&read(&case.input)?, &read(answer)?)
            && findings.len() < MOST_FLAWS
        {
            let finding =
                Diagnostic::error(Code::OutputForm, format!("the answer of test {}: {flaw}", case.name));
            findings.push(finding.on(&case.input).help("fix the answer, or output_format in problem.toml"));
        }
    }
    if findings.is_empty() {
        let message = format!("{} of the right form", count(answers, "answer"));
        findings.push(Diagnostic::ok(Code::OutputForm, message));
    }
    Ok(findings)
}
