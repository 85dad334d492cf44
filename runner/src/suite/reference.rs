//! The reference: a solution that is trusted to give the answers.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};

use super::{Cases, Validation};
use crate::clean_text::Text;
use crate::compile::Context;
use crate::judge::{Judge, Worker};
use crate::model::{CaseResult, Limits, Problem, TestCase, Verdict, with_help};
use crate::process::Cancel;

/// It is tried on this many of the smallest saved tests before it is believed.
const MOST_TESTS: usize = 20;

pub struct Reference<'a> {
    pub judge: Judge<'a>,
}

/// What the reference made of an input.
pub enum Answer {
    /// The file is in the worker's folder.
    Given(PathBuf),
    /// It passed a limit.
    TooLarge,
    Crashed(Box<CaseResult>),
}

impl<'a> Reference<'a> {
    /// `time` is for one input.
    pub fn build(context: &'a Context, problem: &'a Problem, time: Duration) -> Result<Reference<'a>> {
        let source = problem.reference.as_deref().context(with_help(
            format!("{} has no reference to give the answers", problem.name),
            format!("`runner add {} --reference` starts one", problem.name),
        ))?;
        let limits = Limits { stack: problem.limits.stack.max(Limits::HELPER.stack), ..Limits::HELPER };
        Ok(Reference { judge: Judge::helper(context, problem, "reference", source, limits.with_time(time))? })
    }

    /// Fails if it is wrong on a valid saved test. It may be too slow for the larger ones.
    pub fn try_on_saved_tests(&self, validation: &Validation, worker: &mut Worker) -> Result<()> {
        let problem = self.judge.problem;
        let cancel = &self.judge.context.cancel;
        let mut cases = Cases::of(problem)?.all;
        cases.retain(|case| case.answer.is_some() && case.fault.is_none());
        cases.retain(|case| !problem.unvalidated.contains(&case.name));
        if cases.is_empty() {
            return Ok(());
        }
        cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
        let judge = self.judge.with_checker()?;
        for case in cases.iter().take(MOST_TESTS) {
            let result = judge.case(worker, case, cancel);
            cancel.check()?;
            match result.verdict() {
                Verdict::WrongAnswer | Verdict::RuntimeError => {
                    let input = Text::open(&case.input, problem.clean_tests)?;
                    if validation.flaw(&input, &mut worker.launcher, cancel)?.is_some() {
                        continue;
                    }
                    let source = judge.solution.source().display();
                    let why = result.ruling.gist();
                    bail!(with_help(
                        format!("the reference {source} fails test {}, so it is not used: {why}", case.name),
                        "fix the reference. If the test's answer is wrong, fix or delete the test"
                    ));
                }
                Verdict::TimeLimit | Verdict::MemoryLimit => break,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn answer(&self, worker: &mut Worker, case: &TestCase, cancel: &Cancel) -> Result<Answer> {
        let result = self.judge.case(worker, case, cancel);
        cancel.check()?;
        let path = worker.launcher.path("try.out");
        Ok(match (result.verdict(), worker.last_output()) {
            (Verdict::Accepted, Some(output)) => output.save_as(&path).map(|()| Answer::Given(path))?,
            (Verdict::Accepted, None) => {
                let name = self.judge.problem.output_file.as_deref().unwrap_or_default();
                bail!(with_help(
                    format!("the reference did not create {name}"),
                    "it must use the same files as a solution"
                ))
            }
            (Verdict::JudgeError, _) => bail!(result.ruling.error()),
            (Verdict::RuntimeError, _) => Answer::Crashed(Box::new(result)),
            _ => Answer::TooLarge,
        })
    }

    /// The answer of a test that must have one.
    pub fn answer_of_test(&self, worker: &mut Worker, case: &TestCase, cancel: &Cancel) -> Result<PathBuf> {
        let bare = TestCase { name: case.name.clone(), input: case.input.clone(), ..TestCase::default() };
        let why = match self.answer(worker, &bare, cancel)? {
            Answer::Given(path) => return Ok(path),
            Answer::TooLarge => "it passed its limit of time or memory".into(),
            Answer::Crashed(result) => result.ruling.reason().to_owned(),
        };
        bail!(with_help(
            format!("the reference gave no answer for test {}: {why}", case.name),
            "mend the reference or the test"
        ))
    }
}
