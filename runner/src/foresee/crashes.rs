//! Examines a run that crashed, overflowed, or passed a limit other than time.

use std::time::Instant;

use anyhow::Result;

use super::Scout;
use super::finds::{Find, Signature};
use super::sweep::{Symptom, Trial};
use crate::inputs::{self, Answer, Staged};
use crate::judge::{Judge, Worker};
use crate::model::{CaseResult, Code, Event, Severity, Verdict};
use crate::stress;

/// A larger input takes too long to shrink, and its size is mostly the point.
const LARGEST_SHRUNK: usize = 256 << 10;
/// A brute force is written for inputs like this.
const LARGEST_VETTED: usize = 2000;

impl Scout<'_> {
    pub fn examine_failure(&mut self, worker: &mut Worker, trial: Trial) -> Result<()> {
        let mut needs_checks = trial.symptom == Some(Symptom::FailsChecks);
        let mut result = trial.second.filter(|_| needs_checks).unwrap_or(trial.judged);
        self.examined.push(Signature::of(&result.ruling));
        let cancel = &self.judge.context.cancel;
        // Where the checked build stops earlier, or knows the line, it tells the better story.
        if let Some(checked) =
            self.checked.as_ref().filter(|_| !needs_checks && result.ruling.code() == Some(Code::Crash))
        {
            let case = worker.stage(&trial.made.text)?;
            let again = checked.case(worker, &case, cancel);
            if again.ruling.place.is_some()
                && again.ruling.place != result.ruling.place
                && again.ruling.code() != Some(Code::Stack)
            {
                result = again;
                needs_checks = true;
            }
        }

        let judge = self.checked.as_ref().filter(|_| needs_checks).unwrap_or(&self.plain);
        let mut input = trial.made.text.clone();
        if result.verdict() == Verdict::RuntimeError && result.ruling.code() != Some(Code::Stack) {
            self.shrink_failure(judge, worker, &mut input, &mut result)?;
        }
        if result.ruling.place.is_none() {
            let case = worker.stage(&input)?;
            judge.trace_crash(worker, &case, &mut result);
        }
        let source = if input == trial.made.text { "" } else { "an input shrunk from " };
        let message = format!("{}, on {source}\"{}\"", result.ruling.gist(), trial.made.name);
        let mut finding = result.ruling.finding(Severity::Warning, message);
        if input.len() <= LARGEST_VETTED && self.reference_crashes(worker, &input)? {
            finding.severity = Severity::Unknown;
            finding.message +=
                ". The reference crashes on it too, so it may break a promise of the statement";
        }
        self.add(Find { needs_checks, ..Find::new(finding, input) });
        Ok(())
    }

    fn shrink_failure(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        input: &mut Vec<u8>,
        result: &mut CaseResult,
    ) -> Result<()> {
        let signature = Signature::of(&result.ruling);
        let cancel = &self.judge.context.cancel;
        self.shrink(input, &mut |text| {
            let Staged::Valid(case) = self.inputs.stage(worker, text, cancel)? else { return Ok(false) };
            let again = judge.case(worker, &case, cancel);
            let is_same = Signature::of(&again.ruling) == signature;
            if is_same {
                *result = again;
            }
            Ok(is_same)
        })
    }

    /// For a short while. A generator's input stays as it is: the description may not say all that it promises.
    pub fn shrink(&self, input: &mut Vec<u8>, fails: &mut dyn FnMut(&[u8]) -> Result<bool>) -> Result<()> {
        if input.len() > LARGEST_SHRUNK || self.inputs.has_generator() {
            return Ok(());
        }
        let context = self.judge.context;
        context.announce(Event::Doing("shrinking a find"));
        let until = Instant::now() + self.options.patience.mul_f64(0.12);
        let mut failure = None;
        stress::shrink(self.inputs, &input.clone(), 100, &context.cancel, &mut |text| {
            let is_smaller = fails(text).map_err(|error| failure = Some(error)).ok()?;
            if is_smaller {
                *input = text.into();
            }
            (Instant::now() < until && !context.cancel.is_set()).then_some(is_smaller)
        });
        failure.filter(|_| !context.cancel.is_set()).map_or(Ok(()), Err)
    }

    fn reference_crashes(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        let Some(reference) = self.reference().filter(|_| !self.judge.context.cancel.is_set()) else {
            return Ok(false);
        };
        let case = worker.stage(input)?;
        Ok(matches!(
            inputs::answer(reference, worker, &case, &self.judge.context.cancel),
            Ok(Answer::Crashed(_))
        ))
    }

    /// The reference, unless it is the very solution.
    pub fn reference(&self) -> Option<&Judge<'_>> {
        let text =
            |judge: &Judge| std::fs::read(judge.solution.origin.folder.join(judge.solution.source())).ok();
        self.inputs.reference.as_ref().filter(|reference| text(reference) != text(self.judge))
    }
}
