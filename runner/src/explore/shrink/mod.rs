//! Makes a failing input as small as it will go, while it stays valid and fails in the same way.

mod moves;
mod plain;

use std::time::Instant;

use anyhow::Result;

use super::Search;
use super::checks::Check;
use super::finds::Find;
use super::inputs::rng;
use super::sources::InputKind;
use super::trial::Attempt;
use crate::description::Scale;
use crate::judge::Worker;
use crate::model::{Event, Verdict};
use moves::Shrinker;
use plain::Plain;

const MOST_RUNS: usize = 20_000;
/// Of runs that time out and fail to halve the input.
const MOST_TIMEOUTS: usize = 12;
/// Unrelated small inputs, which are the way out of a dead end.
const FRESH_STARTS: u64 = 1500;
const FRESH_STARTS_IN_FORESIGHT: u64 = 100;
/// A larger input takes foresight too long to shrink, and its size is mostly the point.
const LARGEST_IN_FORESIGHT: usize = 256 << 10;
/// Of the list's patience.
const TIME_SHARE: f64 = 0.12;

impl Search<'_> {
    /// Ctrl-C ends it early, and `find` is then the best so far.
    pub(super) fn shrink(
        &self,
        check: &(impl Check + ?Sized),
        worker: &mut Worker,
        find: &mut Find,
    ) -> Result<()> {
        if !self.is_worth_shrinking(find) {
            return Ok(());
        }
        let context = self.judge.context;
        let until = Instant::now() + self.list.patience.mul_f64(TIME_SHARE);
        let start = find.input.made.text.clone();
        let fresh_starts = self.fresh_starts(find);
        let mut timeouts = 0;
        let mut outcome = Ok(());
        self.offer_smaller(&start, fresh_starts, &mut |text| {
            let input = find.input.shrunk_to(text);
            let attempt =
                self.attempt_for(check, worker, &input).map_err(|error| outcome = Err(error)).ok()?;
            if self.has_timed_out(&attempt) && find.input.made.text.len() < 2 * text.len() {
                timeouts += 1;
            }
            let tally = &mut self.record().tally;
            tally.shrink_runs += 1;
            tally.shrink_unanswered += u64::from(matches!(attempt, Attempt::Unanswered));
            let mut is_smaller = false;
            if let Attempt::Failed(_, failure) = attempt
                && check.is_same(self, &find.failure, &failure)
            {
                find.failure = *failure;
                find.input = input;
                is_smaller = true;
            }
            context.announce(Event::Shrinking(tally.shrink_runs, find.input.made.text.len()));
            tally.shrink_gave_up =
                tally.shrink_runs >= MOST_RUNS || timeouts >= MOST_TIMEOUTS || Instant::now() > until;
            (!tally.shrink_gave_up).then_some(is_smaller)
        });
        if context.cancel.is_set() { Ok(()) } else { outcome }
    }

    fn is_worth_shrinking(&self, find: &Find) -> bool {
        // A description may not say all that a generator promises, and only a reference would notice.
        let is_safe = find.input.blueprint.is_answered || !self.inputs.has_generator();
        let is_quick = self.list.is_stress || find.input.made.text.len() <= LARGEST_IN_FORESIGHT;
        find.input.kind() != InputKind::Saved && is_safe && is_quick
    }

    fn fresh_starts(&self, find: &Find) -> u64 {
        if self.inputs.has_generator() || find.failure.run.verdict() == Verdict::TimeLimit {
            return 0;
        }
        if self.list.is_stress { FRESH_STARTS } else { FRESH_STARTS_IN_FORESIGHT }
    }

    /// The solution or the reference.
    fn has_timed_out(&self, attempt: &Attempt) -> bool {
        let Attempt::Failed(_, failure) = attempt else { return matches!(attempt, Attempt::Unanswered) };
        let lacks_answer = self.list.is_stress && failure.run.limits_only && self.inputs.has_answers();
        failure.run.verdict() == Verdict::TimeLimit || lacks_answer
    }

    /// The last input for which `fails` says yes is the smallest, and `None` from it means "stop now".
    fn offer_smaller(&self, start: &[u8], fresh_starts: u64, fails: &mut dyn FnMut(&[u8]) -> Option<bool>) {
        let validation = &self.inputs.validation;
        if let (Some(description), Some(shapes)) = (&validation.description, &self.inputs.shapes) {
            let fresh = (0..fresh_starts).map_while(|index| {
                let scale = Scale { length: 1 + index % 4, bits: 1 + index as u32 / 4 % 3 };
                let rng = &mut rng(index);
                let made = shapes.make(&shapes.small(scale, false, rng), rng, self.cancel());
                made.ok().map(|made| made.text)
            });
            let read = |text: &[u8]| description.sample(text).ok();
            if let Some(sample) = read(start) {
                Shrinker::new(sample, &read, fails).run(fresh);
            }
        } else if validation.exists()
            && let Some(plain) = Plain::read(start)
        {
            Shrinker::new(plain, &Plain::read, fails).run(std::iter::empty());
        }
    }
}
