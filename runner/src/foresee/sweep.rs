//! Runs many inputs side by side, and stops to examine each that shows something new.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use xxhash_rust::xxh3::xxh3_64;

use super::Scout;
use super::climb::Slowest;
use crate::description::{Made, Shape};
use crate::inputs::Staged;
use crate::judge::schedule::in_order;
use crate::judge::{Pool, Worker};
use crate::model::{CaseResult, Cause, Code, Event, Lang, Verdict};
use crate::process::Cancel;

/// Values in an input of many cases. More is seldom in a real test, and would take the time of several.
const BUDGET: u64 = 2_000_000;
/// So many inputs in a row that were tried before mean that there are no others.
const MOST_REPEATS: u64 = 300;

/// An input that is still to be made. The same plan always gives the same input.
#[derive(Clone)]
pub struct Plan {
    /// `None` for the generator program's.
    pub shape: Option<Shape>,
    pub seed: u64,
    pub is_small: bool,
    /// Whether the checked build gets it too.
    pub is_checked: bool,
}

impl Plan {
    pub fn small(shape: Shape, seed: u64) -> Plan {
        Plan { shape: Some(shape), seed, is_small: true, is_checked: true }
    }

    pub fn large(mut shape: Shape, seed: u64) -> Plan {
        shape.budget = BUDGET;
        Plan { shape: Some(shape), seed, is_small: false, is_checked: false }
    }

    pub fn generated(seed: u64) -> Plan {
        Plan { shape: None, seed, is_small: false, is_checked: true }
    }
}

pub struct Trial {
    pub plan: Plan,
    pub made: Made,
    pub judged: CaseResult,
    /// The checked build's run, or else a second run of the judge's.
    pub second: Option<CaseResult>,
    pub symptom: Option<Symptom>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symptom {
    Slow,
    /// Any other rejection of the judge's build.
    Fails,
    FailsChecks,
    Differs,
}

enum Swept {
    Repeated,
    Invalid(String),
    Tried(Box<Trial>),
}

impl Scout<'_> {
    /// `next` gives the plans. The sweep ends with them, at `until`, or once the solution is known to be too slow.
    pub fn sweep(
        &mut self,
        what: &str,
        pool: &mut Pool,
        until: Instant,
        next: &(dyn Fn(&Slowest, u64) -> Option<Plan> + Sync),
    ) -> Result<()> {
        let mut index = 0;
        let mut repeats = 0;
        let seen = Mutex::new(std::mem::take(&mut self.tally.seen));
        // Nothing is started that the last run says would end too late.
        let mut last_took = Duration::ZERO;
        let is_over = |last_took: Duration, repeats: u64| {
            Instant::now() + last_took / 2 >= until || repeats >= MOST_REPEATS
        };
        while !self.has_found(Code::Time) && !is_over(last_took, repeats) {
            let mut tally = std::mem::take(&mut self.tally);
            let slowest = Mutex::new(std::mem::take(&mut self.slowest));
            let mut end = Ok(None);
            let work = |worker: &mut Worker, index: usize, cancel: &Cancel| {
                let plan = next(&slowest.lock().unwrap(), index as u64);
                let start = Instant::now();
                plan.map(|plan| (self.try_plan(worker, plan, &seen, cancel), start.elapsed()))
            };
            let context = self.judge.context;
            in_order(
                pool.workers(usize::from(u8::MAX))?,
                index..usize::MAX / 2,
                &context.cancel,
                work,
                |turn, outcome| {
                    index = turn + 1;
                    let Some((swept, took)) = outcome else { return Break(()) };
                    last_took = took;
                    repeats = if matches!(swept, Ok(Swept::Repeated)) { repeats + 1 } else { 0 };
                    match swept {
                        Ok(Swept::Repeated) => {}
                        Ok(Swept::Invalid(flaw)) => tally.discard(flaw),
                        Ok(Swept::Tried(trial)) => {
                            tally.count(&trial, self.checked.is_some());
                            slowest.lock().unwrap().note(&trial);
                            context.announce(Event::Doing(&tally.live_line(
                                what,
                                self.start.elapsed(),
                                self.finds.len(),
                            )));
                            end = Ok(trial.symptom.map(|_| trial));
                        }
                        Err(error) => end = Err(error),
                    }
                    if matches!(end, Ok(None)) && !is_over(last_took, repeats) {
                        Continue(())
                    } else {
                        Break(())
                    }
                },
            );
            self.tally = tally;
            self.slowest = slowest.into_inner().unwrap();
            context.cancel.check()?;
            match end? {
                Some(trial) => self.examine(pool, *trial)?,
                None => break,
            }
        }
        self.tally.seen = seen.into_inner().unwrap();
        Ok(())
    }

    pub fn make(&self, worker: &mut Worker, plan: &Plan, cancel: &Cancel) -> Result<Made> {
        self.inputs.make(
            worker,
            plan.seed,
            |_, _| plan.shape.clone().expect("only a generator needs no shape"),
            cancel,
        )
    }

    fn try_plan(
        &self,
        worker: &mut Worker,
        plan: Plan,
        seen: &Mutex<HashSet<u64>>,
        cancel: &Cancel,
    ) -> Result<Swept> {
        let made = self.make(worker, &plan, cancel)?;
        let hash = xxh3_64(&made.text);
        if seen.lock().unwrap().contains(&hash) {
            return Ok(Swept::Repeated);
        }
        let case = worker.stage(&made.text)?;
        let judged = self.plain.case(worker, &case, cancel);
        let is_quick =
            judged.execution.and_then(|run| run.cpu).is_none_or(|cpu| 4 * cpu < self.plain.limits.time);
        let is_tiny = made.text.len() < 1000;
        // Java's checked build adds only its assertions, and the death of a thread, which leaves the
        // exit status at 0 and shows on standard error.
        let is_java = self.plain.solution.lang == Lang::Java;
        let is_worth_checking = if is_java { !judged.stderr.is_empty() } else { plan.is_checked };
        let other = match &self.checked {
            Some(checked) if is_tiny || is_worth_checking => Some(checked),
            None if plan.is_checked && hash.is_multiple_of(4) => Some(&self.plain),
            _ => None,
        };
        let second = other
            .filter(|_| judged.verdict() == Verdict::Accepted && is_quick)
            .map(|judge| judge.case(worker, &case, cancel));
        cancel.check()?;
        if judged.verdict() == Verdict::JudgeError {
            bail!(judged.ruling.error());
        }
        seen.lock().unwrap().insert(hash);
        let symptom = self.symptom(&judged, second.as_ref());
        // A validator is asked only now, since it may cost more than the solution.
        if symptom.is_some()
            && let Staged::Invalid(flaw) = self.inputs.stage(worker, &made.text, cancel)?
        {
            return Ok(Swept::Invalid(flaw));
        }
        Ok(Swept::Tried(Box::new(Trial { plan, made, judged, second, symptom })))
    }

    /// Only what has not been found already.
    fn symptom(&self, judged: &CaseResult, second: Option<&CaseResult>) -> Option<Symptom> {
        if judged.verdict() == Verdict::TimeLimit {
            return Some(Symptom::Slow);
        }
        if judged.verdict() != Verdict::Accepted {
            return self.is_new(&judged.ruling).then_some(Symptom::Fails);
        }
        let second = second?;
        let is_own_fault = match second.ruling.code() {
            // It may read a file that only a debug build should.
            Some(Code::Overflow | Code::Crash) => second.ruling.cause != Some(Cause::MissingFile),
            // Other checked builds have larger frames.
            Some(Code::Stack | Code::Memory) => self.plain.solution.lang == Lang::Java,
            _ => false,
        };
        if is_own_fault {
            return self.is_new(&second.ruling).then_some(Symptom::FailsChecks);
        }
        let differs = second.verdict() == Verdict::Accepted && second.output_hash != judged.output_hash;
        (differs && self.harmless_differences < 3 && !self.has_found(Code::Unsteady))
            .then_some(Symptom::Differs)
    }

    fn examine(&mut self, pool: &mut Pool, trial: Trial) -> Result<()> {
        match trial.symptom {
            Some(Symptom::Slow) => self.examine_time(pool.one()?, trial),
            Some(Symptom::Differs) => self.examine_difference(pool.one()?, trial),
            _ => self.examine_failure(pool.one()?, trial),
        }
    }
}
