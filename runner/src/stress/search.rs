//! The hunt: small inputs first, then larger, and a find is shrunk.
//!
//! A try depends only on the seed, its number and the caps, and results are taken in order. So a
//! seed gives the same find with any number of jobs.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use crate::clean_text::Text;
use crate::description::{Generator, Made, Scale, Shape};
use crate::inputs::{self, Answer, Inputs, LARGEST_INPUT, Staged};
use crate::judge::schedule::{Referee, in_order};
use crate::judge::{Judge, Pool, Worker};
use crate::model::{CaseResult, Diagnostic, Event, Find, Tally, TestCase, Verdict, visible, with_help};
use crate::process::{Cancel, Cancelled};

const MOST_SHRINK_RUNS: usize = 20_000;
const MOST_SHRINK_TIMEOUTS: usize = 12;
const FRESH_STARTS: u64 = 1500;
/// So many tries with none judged mean that none will be.
const HOPELESS: u64 = 200;

pub struct Search<'a> {
    pub inputs: &'a Inputs<'a>,
    pub judge: &'a Judge<'a>,
    pub seed: u64,
    pub runs: Option<usize>,
    pub time: Option<Duration>,
    /// Without it, shrinking is bounded by counts alone, and so repeats exactly.
    pub shrink_time: Option<Duration>,
}

pub enum Trial {
    Passed,
    Invalid(String),
    /// The reference could not answer, and the solution kept its limits.
    Unanswered,
    Failed(Box<Find>),
    /// The reference's own result.
    ReferenceCrashed(Box<Find>),
}

impl Search<'_> {
    /// Returns the trial that ended the search, if one did.
    pub fn run(&self, pool: &mut Pool, tally: &mut Tally) -> Result<Option<Trial>> {
        self.run_with(pool, tally, &self.judge.context.cancel)
    }

    /// The same, and a try that is under way at `end` is dropped, however slow the reference is.
    pub fn run_until(&self, pool: &mut Pool, tally: &mut Tally, end: Instant) -> Result<Option<Trial>> {
        match self.run_with(pool, tally, &self.judge.context.cancel.until(end)) {
            Err(error) if error.is::<Cancelled>() => Ok(None),
            outcome => outcome,
        }
    }

    fn run_with(&self, pool: &mut Pool, tally: &mut Tally, cancel: &Cancel) -> Result<Option<Trial>> {
        let start = Instant::now();
        let mut seen = HashSet::new();
        let mut longest_answered = 0;
        let workers = pool.workers(self.runs.unwrap_or(usize::MAX))?;
        let referee = Referee::default();
        let in_company = workers.len() > 1;
        loop {
            let caps = (tally.length_cap, tally.bits_cap);
            let mut end = None;
            let work = |worker: &mut Worker, index: usize, cancel: &Cancel| {
                let seed = self.inputs.seed(self.seed, index as u64);
                let input = self.inputs.make(
                    worker,
                    seed,
                    |shapes, rng| shape(shapes, index as u64, caps, rng),
                    cancel,
                )?;
                let judge = |worker: &mut Worker, case: &TestCase| {
                    referee.judge(self.judge, worker, case, in_company, cancel)
                };
                anyhow::Ok((
                    self.attempt(
                        worker,
                        &input.text,
                        !self.inputs.problem.judges_lone_input(),
                        judge,
                        cancel,
                    )?,
                    input,
                ))
            };
            let indices = tally.tries as usize..self.runs.unwrap_or(usize::MAX / 2);
            in_order(workers, indices, cancel, work, |_, outcome| {
                let (trial, input): (Trial, Made) = match outcome {
                    Ok(outcome) => outcome,
                    Err(error) => {
                        end = Some(Err(error));
                        return Break(());
                    }
                };
                tally.argument =
                    self.inputs.has_generator().then(|| self.inputs.seed(self.seed, tally.tries));
                tally.tries += 1;
                // Past a million, a count is not worth its memory.
                tally.distinct += u64::from(seen.len() < 1 << 20 && seen.insert(xxh3_64(&input.text)));
                tally.elapsed = start.elapsed();
                self.judge.context.announce(Event::Tried(tally, input.text.len()));
                match trial {
                    Trial::Passed => {
                        tally.passed += 1;
                        longest_answered = longest_answered.max(input.length);
                    }
                    Trial::Invalid(flaw) => {
                        tally.invalid += 1;
                        tally.first_flaw.get_or_insert(flaw);
                    }
                    Trial::Unanswered => {
                        tally.unanswered += 1;
                        self.lower_caps(tally, &input, longest_answered);
                    }
                    found => {
                        end = Some(Ok(found));
                        return Break(());
                    }
                }
                if caps != (tally.length_cap, tally.bits_cap) || self.is_over(tally) {
                    Break(())
                } else {
                    Continue(())
                }
            });
            if end.is_some() || self.is_over(tally) || cancel.is_set() {
                return end.transpose();
            }
        }
    }

    fn is_over(&self, tally: &Tally) -> bool {
        self.runs.is_some_and(|runs| tally.tries >= runs as u64)
            || self.time.is_some_and(|time| tally.elapsed >= time)
            || (tally.passed == 0 && (tally.tries >= HOPELESS || tally.unanswered >= 5))
    }

    /// If the reference has answered an input as long, the values are to blame.
    fn lower_caps(&self, tally: &mut Tally, input: &Made, longest_answered: u64) {
        if self.inputs.has_generator() {
            return;
        }
        if input.bits > 4 && (input.length <= longest_answered || input.length <= 4) {
            tally.bits_cap = Some((input.bits / 2).max(4));
        } else {
            tally.length_cap = Some((input.length / 2).max(1));
        }
    }

    fn attempt(
        &self,
        worker: &mut Worker,
        text: &[u8],
        asks_reference: bool,
        judge: impl Fn(&mut Worker, &TestCase) -> CaseResult,
        cancel: &Cancel,
    ) -> Result<Trial> {
        let mut case = match self.inputs.stage(worker, text, cancel)? {
            Staged::Valid(case) => case,
            Staged::Invalid(flaw) => return Ok(Trial::Invalid(flaw)),
        };
        if let Some(reference) = self.inputs.reference.as_ref().filter(|_| asks_reference) {
            match inputs::answer(reference, worker, &case, cancel)? {
                Answer::Given(path) => case.answer = Some(path),
                Answer::TooLarge => case.limits_only = true,
                Answer::Crashed(result) => {
                    return Ok(Trial::ReferenceCrashed(Box::new(Find {
                        input: text.into(),
                        answer: None,
                        result: *result,
                    })));
                }
            }
        }
        case.limits_only |= !self.inputs.has_answers();
        let result = judge(worker, &case);
        cancel.check()?;
        Ok(match result.verdict() {
            Verdict::Accepted if case.limits_only && self.inputs.has_answers() => Trial::Unanswered,
            Verdict::Accepted => Trial::Passed,
            verdict if verdict.is_rejection() => {
                let answer = case.answer.map(std::fs::read).transpose()?;
                Trial::Failed(Box::new(Find { input: text.into(), answer, result }))
            }
            _ => {
                let message =
                    format!("{}\nits input began: {}", result.ruling.reason(), visible::quoted(text));
                bail!(Diagnostic { message, ..result.ruling.error() })
            }
        })
    }

    /// Starts from a saved test in place of a search. `None` if the solution passes it.
    pub fn saved(&self, worker: &mut Worker, case: &TestCase) -> Result<Option<Find>> {
        let (problem, cancel) = (self.inputs.problem, &self.judge.context.cancel);
        let read = |path: &std::path::Path| Text::open(path, problem.clean_tests)?.bytes(LARGEST_INPUT);
        let input = read(&case.input)?;
        if let Staged::Invalid(flaw) = self.inputs.stage(worker, &input, cancel)? {
            bail!(with_help(
                format!("test {} is not valid, so it cannot be shrunk: {flaw}", case.name),
                "mend the test or the description"
            ));
        }
        let judge = |worker: &mut Worker, case: &TestCase| self.judge.case(worker, case, cancel);
        let result = judge(worker, case);
        if result.verdict().is_rejection() {
            return Ok(Some(Find { input, answer: case.answer.as_deref().map(read).transpose()?, result }));
        }
        Ok(match self.attempt(worker, &input, !problem.judges_lone_input(), judge, cancel)? {
            Trial::Failed(find) => Some(*find),
            _ if result.verdict() == Verdict::Accepted => None,
            Trial::Passed => None,
            _ => bail!(with_help(
                format!("test {} has no answer, and the reference cannot give one", case.name),
                format!("save it as {}.out", case.name)
            )),
        })
    }

    /// Ctrl-C ends it early, and `find` is then the best so far.
    pub fn shrink(&self, worker: &mut Worker, find: &mut Find, tally: &mut Tally) -> Result<()> {
        let context = self.judge.context;
        let until = self.shrink_time.map(|time| Instant::now() + time);
        let start = find.input.clone();
        // Where a generator makes the inputs, the description may not say all that they promise.
        let is_costly = find.result.verdict() == Verdict::TimeLimit;
        let fresh_starts = if self.inputs.has_generator() || is_costly { 0 } else { FRESH_STARTS };
        let mut timeouts = 0;
        let mut failure = None;
        super::shrink(self.inputs, &start, fresh_starts, &context.cancel, &mut |text| {
            let judge = |worker: &mut Worker, case: &TestCase| self.judge.case(worker, case, &context.cancel);
            let trial = self
                .attempt(worker, text, true, judge, &context.cancel)
                .map_err(|error| failure = Some(error))
                .ok()?;
            tally.shrink_runs += 1;
            tally.shrink_unanswered += u64::from(matches!(trial, Trial::Unanswered));
            let timed_out = match &trial {
                Trial::Failed(smaller) if smaller.result.verdict() == Verdict::TimeLimit => true,
                Trial::Failed(smaller) => smaller.result.limits_only && self.inputs.has_answers(),
                other => matches!(other, Trial::Unanswered),
            };
            timeouts += usize::from(timed_out && find.input.len() < 2 * text.len());
            let mut is_smaller = false;
            if let Trial::Failed(smaller) = trial
                && is_same_failure(find, &smaller, self.inputs.problem.judges_lone_input())
            {
                *find = *smaller;
                is_smaller = true;
            }
            context.announce(Event::Tried(tally, find.input.len()));
            let is_late = until.is_some_and(|until| Instant::now() > until);
            tally.shrink_gave_up =
                tally.shrink_runs >= MOST_SHRINK_RUNS || timeouts >= MOST_SHRINK_TIMEOUTS || is_late;
            (!tally.shrink_gave_up).then_some(is_smaller)
        });
        failure.filter(|_| !context.cancel.is_set()).map_or(Ok(()), Err)
    }
}

/// An input that the reference cannot answer may break a promise, so it never replaces one that it can.
fn is_same_failure(find: &Find, smaller: &Find, reference_decides: bool) -> bool {
    let may_be_unanswered = find.result.limits_only && !reference_decides;
    smaller.result.verdict() == find.result.verdict() && (may_be_unanswered || !smaller.result.limits_only)
}

/// Most tries stay small, where most faults show. Every fourth may be as long as a ceiling that
/// doubles every forty.
fn shape(
    shapes: &Generator,
    index: u64,
    (length_cap, bits_cap): (Option<u64>, Option<u32>),
    rng: &mut fastrand::Rng,
) -> Shape {
    let ceiling = (1 + index / 40).min(20) as u32;
    let length = match index % 4 {
        3 => {
            let power = rng.u32(ceiling / 2..=ceiling);
            rng.u64(1 << power >> 1..=1 << power)
        }
        _ => rng.u64(1..=(1 + index / 10).min(10)),
    };
    let (bits, is_mixed) = match rng.u8(..if index < 100 { 1 } else { 5 }) {
        0 | 1 => (rng.u32(1..=3), false),
        2 => (rng.u32(2..=8), false),
        _ => (128, true),
    };
    let scale =
        Scale { length: length.min(length_cap.unwrap_or(u64::MAX)), bits: bits.min(bits_cap.unwrap_or(128)) };
    shapes.small(scale, is_mixed, rng)
}
