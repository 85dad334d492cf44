//! What the saved tests cannot show: foresight where inputs can be made, and a plain word where not.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::foresee::{self, Options};
use crate::inputs::{Basis, Inputs};
use crate::judge::{Judge, Pool};
use crate::model::{Code, Diagnostic, ProblemResult, Replay, Severity};

/// For a solution that gives no cause for concern.
const TIME: Duration = Duration::from_millis(2200);
/// A test below this size is a sample, whatever it is called.
const SMALL_TEST: u64 = 8 << 10;

#[derive(Default)]
pub struct Outlook {
    pub findings: Vec<Diagnostic>,
    /// It goes first in the checklist.
    pub untested: Option<Diagnostic>,
    has_large_test: bool,
}

impl Outlook {
    /// Whether a finding on the saved tests says nothing, or is said again here.
    pub fn replaces(&self, finding: &Diagnostic) -> bool {
        let needs_large_test =
            finding.severity == Severity::Ok && matches!(finding.code, Code::Overflow | Code::Stack);
        (needs_large_test && !self.has_large_test) || self.findings.contains(finding)
    }
}

pub fn look(
    judge: &Judge,
    result: &ProblemResult,
    solution: Option<&Path>,
    replay: &Replay,
    pool: &mut Pool,
) -> Result<Outlook> {
    let problem = judge.problem;
    let has_large_test =
        result.cases().iter().any(|case| case.input.metadata().is_ok_and(|file| file.len() >= SMALL_TEST));
    let mut outlook = Outlook { has_large_test, ..Outlook::default() };
    // The same text gets the same checklist.
    let options = Options {
        time: TIME,
        patience: foresee::USUAL_TIME,
        seed: 1,
        save: false,
        is_thorough: false,
        replay,
        solution,
    };
    let foreseen = Inputs::with_draft(judge.context, problem).and_then(|inputs| {
        if inputs.needs_source().is_ok() {
            outlook.findings = foresee::foresee(judge, &inputs, &options, pool)?.findings;
        }
        Ok(inputs.needs_source().is_ok()
            && !inputs.has_open_size()
            && inputs.drafted_from != Some(Basis::Samples))
    });
    match foreseen {
        Ok(knows_sizes) if knows_sizes || has_large_test => {}
        Ok(_) => {
            let message = "time, overflow and stack: the tests are all small, and nothing says how large an input can be";
            let command = replay.describe(&problem.name);
            let help = match problem.input_format {
                Some(_) => "put the statement's bounds for each `?` of input_format".into(),
                None if problem.is_lone => {
                    "`runner import FILE` makes a problem of it, which can be given a statement".into()
                }
                None => format!("`{command}` drafts that from the statement"),
            };
            // It says the same as the note on a guessed description.
            outlook.findings.retain(|finding| {
                !(finding.code == Code::Untested
                    && finding.help.as_ref().is_some_and(|help| help.contains(&command)))
            });
            outlook.untested = Some(Diagnostic::unknown(Code::Untested, message).help(help));
        }
        // A broken description or generator is no reason to keep a passing text back.
        Err(error) => {
            judge.context.cancel.check()?;
            let cause = Diagnostic::of(&error);
            let message = format!("time, overflow and stack on large inputs: {}", cause.message);
            outlook.untested =
                Some(Diagnostic { severity: Severity::Unknown, code: Code::Untested, message, ..cause });
        }
    }
    Ok(outlook)
}
