//! One try of one input: the solution runs, and each check looks at the run.

use anyhow::{Result, bail};

use super::Search;
use super::checks::{Check, CheckResult, Failure};
use super::sources::{Input, InputKind};
use crate::judge::{Judge, Worker};
use crate::model::{CaseResult, Diagnostic, TestCase, Verdict, visible};
use crate::process::Cancel;
use crate::suite::Answer;

pub struct Trial<'t, 'a> {
    pub search: &'t Search<'a>,
    pub worker: &'t mut Worker,
    pub input: &'t Input,
    /// Of the judge's build.
    pub run: CaseResult,
    pub answer: Option<Vec<u8>>,
    pub reference_crash: Option<Box<CaseResult>>,
    /// Of that run, if it passed a generated input and the output is not huge.
    pub output: Option<Vec<u8>>,
    /// It is run when a check first asks for it.
    checked_run: Option<CaseResult>,
    pub cancel: &'t Cancel,
}

pub enum Attempt {
    /// It breaks the description or the validator.
    Discarded(String),
    /// With the run that shows what it cost.
    Passed(Box<CaseResult>),
    /// The reference could not answer it, and the solution kept its limits.
    Unanswered,
    /// With the index of the check in its list.
    Failed(usize, Box<Failure>),
}

impl<'a> Search<'a> {
    /// Every check of the list looks at the run. A failure that is known already counts as a pass.
    pub(super) fn attempt(&self, worker: &mut Worker, input: &Input, cancel: &Cancel) -> Result<Attempt> {
        self.attempt_with(worker, input, cancel, |trial| {
            for (index, listed) in self.list.checks.iter().enumerate() {
                if let Some(failure) = listed.test(trial)?
                    && self.record().is_new(index, &failure, input.kind())
                {
                    return Ok(Some((index, failure)));
                }
            }
            Ok(None)
        })
    }

    /// The same for one check.
    pub(super) fn attempt_for(
        &self,
        check: &(impl Check + ?Sized),
        worker: &mut Worker,
        input: &Input,
    ) -> Result<Attempt> {
        self.attempt_with(worker, input, self.cancel(), |trial| match check.test(trial)? {
            CheckResult::Failed(failure) => Ok(Some((0, failure))),
            _ => Ok(None),
        })
    }

    fn attempt_with(
        &self,
        worker: &mut Worker,
        input: &Input,
        cancel: &Cancel,
        first_failure: impl FnOnce(&mut Trial) -> Result<Option<(usize, Box<Failure>)>>,
    ) -> Result<Attempt> {
        // A validator may cost more than the solution, so a fresh input meets it only after a failure.
        let is_validated_first = input.blueprint.is_answered || input.is_shrunk || input.is_earlier_find();
        if is_validated_first && let Some(flaw) = self.inputs.flaw(worker, &input.made.text, cancel)? {
            return Ok(Attempt::Discarded(flaw));
        }
        let mut trial = self.start_trial(worker, input, cancel)?;
        let failure = first_failure(&mut trial)?;
        cancel.check()?;
        let Some((check, failure)) = failure else {
            let lacks_answer =
                input.blueprint.is_answered && self.inputs.has_answers() && trial.run.limits_only;
            return Ok(if lacks_answer { Attempt::Unanswered } else { Attempt::Passed(Box::new(trial.run)) });
        };
        let is_unvalidated = !is_validated_first && input.kind() != InputKind::Saved;
        if is_unvalidated && let Some(flaw) = self.inputs.flaw(worker, &input.made.text, cancel)? {
            return Ok(Attempt::Discarded(flaw));
        }
        Ok(Attempt::Failed(check, failure))
    }

    fn start_trial<'t>(
        &'t self,
        worker: &'t mut Worker,
        input: &'t Input,
        cancel: &'t Cancel,
    ) -> Result<Trial<'t, 'a>> {
        let mut answer = None;
        let mut reference_crash = None;
        let run = if let Some((_, result)) = self.saved_test(input) {
            result.clone()
        } else {
            let mut case = worker.stage(&input.made.text)?;
            let is_answered = input.blueprint.is_answered;
            case.limits_only = !(is_answered && self.inputs.has_answers());
            // A checker that needs no answer judges alone, but a smaller input must be one that has an answer.
            let asks_reference = is_answered && (input.is_shrunk || !self.judge.problem.judges_lone_input());
            if asks_reference && let Some(reference) = &self.inputs.reference {
                match reference.answer(worker, &case, cancel)? {
                    Answer::Given(path) => case.answer = Some(path),
                    Answer::TooLarge => {}
                    Answer::Crashed(crash) => reference_crash = Some(crash),
                }
                case.limits_only = case.answer.is_none();
                answer = case.answer.as_ref().map(std::fs::read).transpose()?;
            }
            let run_time = self.record().run_time;
            self.judge_within(run_time).case(worker, &case, cancel)
        };
        cancel.check()?;
        if run.verdict() == Verdict::JudgeError {
            let message =
                format!("{}\nits input began: {}", run.ruling.reason(), visible::quoted(&input.made.text));
            bail!(Diagnostic { message, ..run.ruling.error() });
        }
        let is_wanted = !self.list.is_stress && run.is_accepted() && input.kind() != InputKind::Saved;
        let output = if is_wanted { worker.output_bytes() } else { None };
        let search = self;
        Ok(Trial { search, worker, input, run, output, answer, reference_crash, checked_run: None, cancel })
    }

    /// The input as a test, for a run of which only the limits and the exit are judged.
    pub(super) fn stage(&self, worker: &Worker, input: &Input) -> Result<TestCase> {
        let case = match self.saved_test(input) {
            Some((case, _)) => case.clone(),
            None => worker.stage(&input.made.text)?,
        };
        Ok(TestCase { limits_only: true, ..case })
    }
}

impl<'t> Trial<'t, '_> {
    pub fn passed(&self) -> bool {
        self.run.is_accepted()
    }

    /// The saved test that this is, if the solution passes it.
    pub fn passed_test(&self) -> Option<&'t TestCase> {
        let (case, _) = self.search.saved_test(self.input)?;
        self.passed().then_some(case)
    }

    pub fn judge(&mut self, judge: &Judge, case: &TestCase) -> Result<CaseResult> {
        let result = judge.case(self.worker, case, self.cancel);
        self.cancel.check()?;
        Ok(result)
    }

    pub fn run_again(&mut self, judge: &Judge) -> Result<CaseResult> {
        let case = self.search.stage(self.worker, self.input)?;
        self.judge(judge, &case)
    }

    /// `None` if there is no checked build.
    pub fn checked_run(&mut self) -> Result<Option<CaseResult>> {
        let search = self.search;
        if let (None, Some(checked)) = (&self.checked_run, search.working_checked()) {
            let mut limits = checked.limits;
            if self.input.kind() != InputKind::Saved {
                limits = limits.with_time(search.list.run_time.min(search.list.share(0.5)));
            }
            self.checked_run = Some(self.run_again(&checked.with_limits(limits))?);
        }
        Ok(self.checked_run.clone())
    }

    /// Only if another check has asked for it.
    pub fn earlier_checked_run(&self) -> Option<&CaseResult> {
        self.checked_run.as_ref()
    }

    /// What a build prints for any text. `None` unless the run is clean.
    pub fn output_of(&mut self, judge: &Judge, text: &[u8]) -> Result<Option<Vec<u8>>> {
        let case = TestCase { limits_only: true, ..self.worker.stage(text)? };
        let is_clean = self.judge(judge, &case)?.is_accepted();
        Ok(if is_clean { self.worker.output_bytes() } else { None })
    }

    /// Whether the problem's checker refuses the solution's output, given this answer. So a problem
    /// with a checker for its several answers, or with a tolerance, raises no alarm.
    pub fn is_wrong_against(&mut self, answer: &[u8]) -> Result<bool> {
        let case = self.worker.stage_with_answer(&self.input.made.text, answer)?;
        Ok(self.judge(self.search.judge, &case)?.verdict() == Verdict::WrongAnswer)
    }
}
