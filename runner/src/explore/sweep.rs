//! The loop: tries inputs side by side, and stops to examine each that shows something new.
//!
//! An input depends only on the seed, its number and the caps, and results are taken in order. So a
//! seed gives the same find with any number of jobs.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::finds::Find;
use super::lists::Stage;
use super::sources::{Input, InputKind, Source};
use super::trial::Attempt;
use super::{Record, Search};
use crate::judge::schedule::in_order;
use crate::judge::{Pool, Worker};
use crate::model::{CaseResult, Event};
use crate::process::Cancel;

/// So many inputs in a row that were tried before mean that there are no others.
const MOST_REPEATS: u64 = 300;
/// So many tries with no pass mean that there will be none.
const HOPELESS_TRIES: u64 = 200;
const HOPELESS_UNANSWERED: u64 = 5;
/// Past this, a count of distinct inputs is not worth its memory.
const MOST_REMEMBERED: usize = 1 << 20;

/// How far one stage has got.
struct StageProgress {
    start: Instant,
    end: Instant,
    /// Until it has made this many tries, it may go on past `end`.
    fewest: u64,
    tries: u64,
    passed: u64,
    unanswered: u64,
    repeats: u64,
    /// Nothing is started that would end too late if it took this long.
    last_try: Duration,
}

struct TriedInput {
    input: Input,
    /// `None` for an input that was tried before.
    attempt: Option<Attempt>,
    took: Duration,
}

/// Why the workers were stopped.
enum Pause {
    /// The caps or the number of free cores changed.
    Restart,
    Examine(usize, Box<Find>),
    End,
}

impl Search<'_> {
    pub(super) fn sweep_all(&self, pool: &mut Pool) -> Result<()> {
        let mut spent = Duration::ZERO;
        for stage in &self.list.stages {
            let Some(first) = (stage.source.next)(self, 0) else { continue };
            // Waiting for a build costs the stage none of its time.
            if first.is_checked {
                self.checked();
            }
            let time = self.list.share(stage.least).max(self.list.share(stage.until).saturating_sub(spent));
            let start = Instant::now();
            self.sweep(stage, time, pool)?;
            spent += start.elapsed();
        }
        Ok(())
    }

    fn sweep(&self, stage: &Stage, time: Duration, pool: &mut Pool) -> Result<()> {
        let source = stage.source;
        let start = Instant::now();
        let mut progress = StageProgress {
            start,
            end: start + time,
            fewest: stage.fewest,
            tries: 0,
            passed: 0,
            unanswered: 0,
            repeats: 0,
            last_try: Duration::ZERO,
        };
        while !self.is_over(&progress) {
            self.judge.context.announce(Event::Doing(source.name));
            match self.try_side_by_side(source, &mut progress, pool)? {
                Pause::Restart => {}
                Pause::Examine(check, find) => self.examine(check, *find, pool.one()?)?,
                Pause::End => break,
            }
        }
        Ok(())
    }

    fn try_side_by_side(
        &self,
        source: &Source,
        progress: &mut StageProgress,
        pool: &mut Pool,
    ) -> Result<Pause> {
        let cancel = self.cancel();
        let was_building = self.builds.are_running();
        let most_tries = self.list.most_tries.map_or(usize::MAX / 2, |tries| tries as usize);
        // A launcher in bulk starts sooner, and cannot tell a small peak of memory.
        let workers = pool.workers(if self.list.is_stress { most_tries } else { usize::from(u8::MAX) })?;
        let mut pause = Ok(Pause::End);
        let work = |worker: &mut _, index: usize, cancel: &_| self.step(source, index as u64, worker, cancel);
        in_order(workers, progress.tries as usize..most_tries, cancel, work, |_, step| {
            pause = match step.map(|step| step.map(|step| self.take(step, progress))) {
                Ok(Some(Continue(()))) if self.is_over(progress) => Ok(Pause::End),
                Ok(Some(Continue(()))) if was_building && !self.builds.are_running() => Ok(Pause::Restart),
                Ok(Some(Continue(()))) => return Continue(()),
                Ok(Some(Break(pause))) => Ok(pause),
                Ok(None) => Ok(Pause::End),
                Err(error) => Err(error),
            };
            Break(())
        });
        cancel.check()?;
        pause
    }

    /// `None` if the source has no more.
    fn step(
        &self,
        source: &Source,
        index: u64,
        worker: &mut Worker,
        cancel: &Cancel,
    ) -> Result<Option<TriedInput>> {
        let start = Instant::now();
        let Some(blueprint) = (source.next)(self, index) else { return Ok(None) };
        if self.record().too_slow.is_some_and(|kind| kind <= blueprint.kind) {
            return Ok(None);
        }
        let input = self.make(worker, blueprint, cancel)?;
        let may_skip = input.kind() != InputKind::Saved && !input.blueprint.is_answered;
        let is_repeat = may_skip && self.record().seen.contains(&(input.hash(), input.blueprint.is_checked));
        let attempt = if is_repeat { None } else { Some(self.attempt(worker, &input, cancel)?) };
        Ok(Some(TriedInput { input, attempt, took: start.elapsed() }))
    }

    fn take(
        &self,
        TriedInput { input, attempt, took }: TriedInput,
        progress: &mut StageProgress,
    ) -> ControlFlow<Pause> {
        let record = &mut *self.record();
        progress.tries += 1;
        progress.last_try = took;
        let Some(attempt) = attempt else {
            progress.repeats += 1;
            record.main_shapes_run += usize::from(input.blueprint.is_main);
            return Continue(());
        };
        progress.repeats = 0;
        record.count(&input, progress.start.elapsed());
        self.judge.context.announce(Event::Tried(&record.tally, input.made.text.len()));
        match attempt {
            Attempt::Discarded(_) if input.is_earlier_find() => self.forget(&input),
            Attempt::Discarded(flaw) => {
                record.tally.invalid += 1;
                record.tally.first_flaw.get_or_insert(flaw);
            }
            Attempt::Passed(run) => {
                progress.passed += u64::from(run.is_accepted());
                self.note_run(record, &input, &run);
            }
            Attempt::Unanswered => {
                progress.unanswered += 1;
                record.tally.unanswered += 1;
                if self.inputs.described().is_some() {
                    record.lower_caps(&input);
                    return Break(Pause::Restart);
                }
            }
            Attempt::Failed(check, failure) => {
                self.note_run(record, &input, &failure.run);
                return Break(Pause::Examine(check, Box::new(Find::new(*failure, input))));
            }
        }
        Continue(())
    }

    /// Only a clean run says what an input costs.
    pub(super) fn note_run(&self, record: &mut Record, input: &Input, run: &CaseResult) {
        if !run.is_accepted() {
            return;
        }
        record.tally.passed += 1;
        record.main_shapes_run += usize::from(input.blueprint.is_main);
        if input.blueprint.is_answered {
            record.longest_answered = record.longest_answered.max(input.made.length);
        }
        let limits =
            self.saved_test(input).map_or(self.judge.limits, |(case, _)| self.judge.limits_for(case));
        let is_saved = input.kind() == InputKind::Saved;
        let costliest = if is_saved { &mut record.costliest_tests } else { &mut record.costliest };
        costliest.note(input, run, limits.with_time(self.judge.problem.profile.time_here(limits.time)));
    }

    fn is_over(&self, progress: &StageProgress) -> bool {
        let is_hopeless = progress.tries >= HOPELESS_TRIES || progress.unanswered >= HOPELESS_UNANSWERED;
        let has_only_repeats = progress.repeats == progress.tries;
        let end =
            if progress.tries < progress.fewest { progress.start + self.list.time } else { progress.end };
        Instant::now() + progress.last_try / 2 >= end
            || progress.repeats >= MOST_REPEATS
            || (progress.passed == 0 && is_hopeless && !has_only_repeats)
            || self.list.most_tries.is_some_and(|most| progress.tries >= most)
            || (self.list.is_stress && !self.record().finds.is_empty())
    }

    /// Whatever stops the examination, the find is kept.
    pub(super) fn examine(&self, check: usize, mut find: Find, worker: &mut Worker) -> Result<()> {
        let examined = (find.failure.signature(check), find.input.kind());
        let stands = self.list.checks[check].check.examine(self, worker, &mut find);
        if !matches!(stands, Ok(false)) {
            let mut record = self.record();
            record.examined.push(examined);
            record.add(find);
        }
        stands.map(drop)
    }
}

impl Record {
    fn count(&mut self, input: &Input, elapsed: Duration) {
        if input.kind() == InputKind::Saved {
            return;
        }
        let tally = &mut self.tally;
        tally.tries += 1;
        tally.elapsed = elapsed;
        tally.argument = input.generator_argument();
        self.falls_short |= input.made.falls_short && input.blueprint.is_main;
        if self.seen.len() >= MOST_REMEMBERED {
            return;
        }
        let (hash, is_checked) = (input.hash(), input.blueprint.is_checked);
        if self.seen.insert((hash, is_checked)) && !self.seen.contains(&(hash, !is_checked)) {
            tally.distinct += 1;
            tally.large += u64::from(input.kind() == InputKind::Large);
        }
    }

    /// The reference was too slow. If it has answered an input as long, the values are to blame.
    fn lower_caps(&mut self, input: &Input) {
        let made = &input.made;
        if made.bits > 4 && (made.length <= self.longest_answered || made.length <= 4) {
            self.tally.bits_cap = Some((made.bits / 2).max(4));
        } else {
            self.tally.length_cap = Some((made.length / 2).max(1));
        }
    }
}
