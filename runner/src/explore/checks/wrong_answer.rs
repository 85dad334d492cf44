//! A wrong answer that a reference, a checker or an interactor proves.

use anyhow::Result;

use super::{Check, CheckResult, Failure, Passes};
use crate::explore::Search;
use crate::explore::sources::InputKind;
use crate::explore::trial::Trial;
use crate::model::{Code, Diagnostic, Severity, Verdict};

pub struct WrongAnswer;

impl Check for WrongAnswer {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let is_interactive = trial.search.judge.problem.is_interactive();
        if trial.input.kind() == InputKind::Saved || (trial.run.limits_only && !is_interactive) {
            return Ok(CheckResult::Skipped);
        }
        match trial.run.verdict() {
            Verdict::Accepted => return Ok(CheckResult::Passed),
            Verdict::WrongAnswer | Verdict::Presentation => {}
            _ => return Ok(CheckResult::Skipped),
        }
        let by = match &trial.answer {
            Some(_) => "the reference gives another answer",
            None if is_interactive => "the interactor rejects it",
            None => "the checker rejects the output",
        };
        let ruling = &trial.run.ruling;
        let message = format!("{by}, on {}\noutput: {}", trial.input.title(), ruling.gist());
        let finding = ruling.finding(Severity::Warning, message);
        Failure { answer: trial.answer.clone(), ..Failure::new(finding, trial.run.clone()) }.result()
    }

    fn summary(&self, search: &Search, passed: Passes) -> Vec<Diagnostic> {
        if let Some(fault) = &search.inputs.reference_fault {
            let finding = Diagnostic { severity: Severity::Unknown, code: Code::Untested, ..fault.clone() };
            return vec![finding.briefly("answers: the reference is broken, and `--verbose` says how")];
        }
        if passed.total() > 0 {
            let message = format!("no wrong answer on {}", passed.words());
            return vec![Diagnostic::ok(Code::WrongAnswer, message).briefly("answers")];
        }
        if search.has_found(Code::WrongAnswer) || !search.inputs.can_make() {
            return Vec::new();
        }
        let why = if search.inputs.has_answers() { "none could be checked" } else { "there is no reference" };
        vec![Diagnostic::unknown(Code::Untested, format!("whether answers to new inputs are right: {why}"))]
    }
}
