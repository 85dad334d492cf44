//! The one search behind `stress`, `foresee` and `paste`.
//!
//! A [`List`] names sources of inputs and checks, each with its budget. `sweep` takes inputs from
//! each source in turn and tries them side by side. `trial` is one such try: the solution runs, and
//! each check looks at the run. A new failure stops the sweep, and its check examines it alone,
//! mostly by shrinking it.

mod checks;
mod costliest;
mod coverage;
mod doubts;
mod finds;
mod from_test;
mod inputs;
mod lists;
mod oracles;
mod questions;
mod shrink;
mod sources;
mod summary;
mod sweep;
mod trial;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use anyhow::Result;

pub use finds::{Find, Reporting};
pub use inputs::{Inputs, random_seed, rng};
pub use lists::{FORESEE_TIME, List};

use crate::compile::Checks;
use crate::judge::{Builds, Judge, Pool, Variant};
use crate::languages::CheckedBuild;
use crate::model::{CaseResult, Code, Tally, TestCase};
use crate::process::Cancel;
use costliest::Costliest;
use finds::Signature;
use sources::InputKind;

pub struct Search<'a> {
    pub judge: &'a Judge<'a>,
    pub inputs: &'a Inputs<'a>,
    /// The saved tests, each with its result.
    saved: Vec<(&'a TestCase, &'a CaseResult)>,
    list: List,
    seed: u64,
    /// The checked build may be among them.
    builds: Builds,
    checked: OnceLock<Option<Judge<'a>>>,
    earlier_finds: OnceLock<Vec<PathBuf>>,
    record: Mutex<Record>,
}

/// What the search knows so far.
#[derive(Default)]
pub struct Record {
    pub tally: Tally,
    pub finds: Vec<Find>,
    /// A hash of each input, and whether the checked build got it.
    seen: HashSet<(u64, bool)>,
    /// The failures that were looked into, so that none is reported twice.
    examined: Vec<(Signature, InputKind)>,
    costliest: Costliest,
    /// They are kept apart, since nobody can doubt a finding on them.
    costliest_tests: Costliest,
    /// After this long, a run on a generated input is stopped. It may be less than the limit.
    run_time: Duration,
    /// The smallest kind of input that the solution is known to be too slow for.
    too_slow: Option<InputKind>,
    main_shapes_run: usize,
    /// Inputs that the user could be asked about.
    candidates: Vec<questions::SmallInput>,
    /// The greatest length of an input that the reference has answered.
    longest_answered: u64,
    /// A large input was cut down to fit in a test.
    falls_short: bool,
}

impl<'a> Search<'a> {
    pub fn new(judge: &'a Judge<'a>, inputs: &'a Inputs<'a>, list: List, seed: u64) -> Search<'a> {
        let record = Mutex::new(Record { run_time: list.run_time, ..Record::default() });
        Search {
            judge,
            inputs,
            saved: Vec::new(),
            list,
            seed,
            builds: Builds::default(),
            checked: OnceLock::new(),
            earlier_finds: OnceLock::new(),
            record,
        }
    }

    pub fn with_saved(self, cases: &'a [TestCase], results: &'a [CaseResult]) -> Search<'a> {
        Search { saved: cases.iter().zip(results).collect(), ..self }
    }

    /// Ctrl-C ends it early and is no error. What was found by then stays in the record.
    pub fn run(&mut self, pool: &mut Pool) -> Result<()> {
        self.builds = pool.builds();
        let outcome = self.sweep_all(pool).and_then(|()| self.finish_checks(pool));
        if self.judge.context.cancel.is_set() { Ok(()) } else { outcome }
    }

    fn finish_checks(&self, pool: &mut Pool) -> Result<()> {
        for entry in &self.list.checks {
            if let Some(find) = entry.check.finish(self, pool.one()?)? {
                self.record().add(find);
            }
        }
        Ok(())
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap()
    }

    fn cancel(&self) -> &'a Cancel {
        &self.judge.context.cancel
    }

    fn has_found(&self, code: Code) -> bool {
        self.record().finds.iter().any(|find| find.failure.finding.code == code)
    }

    /// The same, if no doubt about its input makes the finding `unknown`.
    fn has_proved(&self, code: Code) -> bool {
        let is_proved = |find: &Find| find.failure.finding.code == code && self.doubt_about(find).is_none();
        self.record().finds.iter().any(is_proved)
    }

    /// Whether the judge's own build has failed in this way.
    fn has_stopped_at(&self, code: Code) -> bool {
        let is_it =
            |find: &Find| find.failure.finding.code == code && find.failure.run.verdict().is_rejection();
        self.record().finds.iter().any(is_it)
    }

    fn has_run_main_shapes(&self) -> bool {
        self.record().main_shapes_run >= self.main_shape_count()
    }

    /// The time limit, scaled to this machine.
    fn time_limit(&self) -> Duration {
        self.judge.problem.profile.time_here(self.judge.limits.time)
    }

    /// The judge's build, stopped after this long.
    fn judge_within(&self, time: Duration) -> Judge<'a> {
        self.judge.with_limits(self.judge.limits.with_time(time))
    }

    /// Waits for the checked build. `None` if the language needs none, or if it does not compile.
    fn checked(&self) -> Option<&Judge<'a>> {
        let build = || {
            if self.judge.solution.facts().checked_build == CheckedBuild::NotNeeded {
                return None;
            }
            self.builds.wait();
            self.judge.variant(Variant::checked(self.judge.limits)).ok()?.ready()
        };
        self.checked.get_or_init(build).as_ref()
    }

    /// The checked build, if it differs from the judge's.
    fn working_checked(&self) -> Option<&Judge<'a>> {
        self.checked().filter(|checked| checked.solution.checks != Checks::None)
    }
}
