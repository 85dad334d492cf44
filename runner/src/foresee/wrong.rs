//! Wrong answers: those that a reference or a checker shows, and output that will not stay the same.

use std::time::Instant;

use anyhow::Result;

use super::Scout;
use super::finds::{Find, Signature};
use super::sweep::Trial;
use crate::inputs::Staged;
use crate::judge::{Judge, Pool, Worker, advice};
use crate::model::{Cause, Code, Diagnostic, Event, MIB, Severity, Tally, Verdict};
use crate::stress::{self, Search};

const LARGEST_OUTPUT: u64 = 64 * MIB;

impl Scout<'_> {
    /// `None` unless the run is clean.
    pub fn output_of(&self, judge: &Judge, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        let cancel = &self.judge.context.cancel;
        let case = worker.stage(input)?;
        let is_clean = judge.case(worker, &case, cancel).verdict() == Verdict::Accepted;
        cancel.check()?;
        Ok(worker.last_output().filter(|_| is_clean).and_then(|output| output.bytes(LARGEST_OUTPUT).ok()))
    }

    /// Whether the problem's checker takes the solution's output for this answer. So a problem with
    /// several answers, or with a tolerance, raises no alarm.
    pub fn is_wrong_against(&self, worker: &mut Worker, input: &[u8], answer: &[u8]) -> Result<bool> {
        let case = worker.stage_with_answer(input, answer)?;
        Ok(self.judge.case(worker, &case, &self.judge.context.cancel).verdict() == Verdict::WrongAnswer)
    }

    /// What `other` prints, if the judge's build is wrong against it.
    fn disagreement(&self, other: &Judge, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>> {
        for _ in 0..3 {
            if let Some(output) = self.output_of(other, worker, input)?
                && self.is_wrong_against(worker, input, &output)?
            {
                return Ok(Some(output));
            }
        }
        Ok(None)
    }

    pub fn examine_difference(&mut self, worker: &mut Worker, trial: Trial) -> Result<()> {
        let origin = &self.judge.solution.origin;
        // Such a source prints something else in a checked build on purpose.
        let knows_its_build = crate::clean_text::read_settings(&origin.folder.join(&origin.source))?
            .contains("debug_assertions");
        let mut find = self.difference_from(&self.plain, "two runs", worker, &trial)?;
        if let Some(checked) = self.checked.as_ref().filter(|_| find.is_none() && !knows_its_build) {
            find = self.difference_from(checked, "the judge's build and the checked one", worker, &trial)?;
        }
        match find {
            Some(find) => self.add(find),
            None => self.harmless_differences += 1,
        }
        Ok(())
    }

    fn difference_from(
        &self,
        other: &Judge,
        between: &str,
        worker: &mut Worker,
        trial: &Trial,
    ) -> Result<Option<Find>> {
        let mut input = trial.made.text.clone();
        let Some(mut answer) = self.disagreement(other, worker, &input)? else { return Ok(None) };
        self.shrink(&mut input, &mut |text| {
            let is_valid =
                matches!(self.inputs.stage(worker, text, &self.judge.context.cancel)?, Staged::Valid(_));
            let output = if is_valid { self.disagreement(other, worker, text)? } else { None };
            Ok(output.map(|output| answer = output).is_some())
        })?;
        let source = if input == trial.made.text { "" } else { "an input shrunk from " };
        let message = format!("the output differs between {between}, on {source}\"{}\"", trial.made.name);
        let finding = Diagnostic::warning(Code::Unsteady, message)
            .advised(advice(Cause::Unsteady, self.judge.solution.lang));
        // One run's output is no answer to keep, but a replay needs something to differ from.
        let answer = Some(answer).filter(|_| !self.options.save);
        Ok(Some(Find { answer, ..Find::new(finding, input) }))
    }

    /// A short stress test, if anything can tell a wrong answer.
    pub fn stress(&mut self, pool: &mut Pool, until: Instant) -> Result<()> {
        let problem = self.judge.problem;
        // An interactor has judged every run so far.
        let can_judge =
            (self.reference().is_some() || problem.judges_lone_input()) && problem.interactor.is_none();
        let time = until.saturating_duration_since(Instant::now());
        if !can_judge || time.is_zero() || self.has_found(Code::Time) {
            return Ok(());
        }
        self.judge.context.announce(Event::Doing("comparing with the reference"));
        let search = Search {
            inputs: self.inputs,
            judge: self.judge,
            seed: self.options.seed,
            runs: None,
            time: Some(time),
            shrink_time: Some(self.options.patience.mul_f64(0.15)),
        };
        let mut tally = Tally::default();
        let trial = search.run_until(pool, &mut tally, until)?;
        self.tally.answered = tally.passed;
        let Some(stress::Trial::Failed(mut find)) = trial else { return Ok(()) };
        // Time is for the sweeps to judge, which do not trust one run.
        if find.result.verdict() == Verdict::TimeLimit || !self.is_new(&find.result.ruling) {
            return Ok(());
        }
        self.examined.push(Signature::of(&find.result.ruling));
        search.shrink(pool.one()?, &mut find, &mut tally)?;
        let ruling = &find.result.ruling;
        let by = if find.answer.is_some() { "against the reference" } else { "by the checker" };
        let finding =
            ruling.finding(Severity::Warning, format!("{}, {by}, on a small random input", ruling.gist()));
        self.add(Find { answer: find.answer, ..Find::new(finding, find.input) });
        Ok(())
    }
}
