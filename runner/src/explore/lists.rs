//! What each command tries, what it looks for, and how it shares its time.

use std::time::Duration;

use super::checks::{self, ListedCheck, check};
use super::sources::{self, Source};
use crate::judge::Judge;

pub const FORESEE_TIME: Duration = Duration::from_secs(10);
/// For a solution in which nothing is found.
const PASTE_TIME: Duration = Duration::from_millis(1800);
/// In place of "no limit", and safe to do arithmetic on.
const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);
/// A share of the time that is never used up.
const ALL: f64 = f64::INFINITY;

pub struct List {
    pub(super) stages: Vec<Stage>,
    pub(super) checks: Vec<ListedCheck>,
    /// For all the stages together. Builds are not counted.
    pub(super) time: Duration,
    /// For examining one failure.
    pub(super) patience: Duration,
    /// After this long, a run on a generated input is stopped.
    pub(super) run_time: Duration,
    pub(super) most_tries: Option<u64>,
    /// It ends at its first find, and runs an input again if the source repeats it.
    pub(super) is_stress: bool,
}

/// The shares are of the list's time.
pub(super) struct Stage {
    pub source: &'static Source,
    /// It gets this share, however late it starts.
    pub least: f64,
    /// It may go on until this share has passed since the search began.
    pub until: f64,
    /// In a slow language it goes on for this many inputs, though for no longer than the list's time.
    pub fewest: u64,
}

fn stage(source: &'static Source, least: f64, until: f64) -> Stage {
    Stage { source, least, until, fewest: 0 }
}

/// The first check that fails on an input speaks for it.
fn foresight_checks(measures_growth: bool) -> Vec<ListedCheck> {
    vec![
        check(checks::TimeLimit::new(measures_growth), ALL),
        check(checks::CrashCheck, ALL),
        check(checks::Overflow, ALL),
        check(checks::WrongAnswer, ALL),
        check(checks::OutputForm::default(), 0.3),
        check(checks::ByHand, ALL),
        check(checks::Unsteady::default(), 0.1),
        check(checks::CarriedState::default(), 0.15),
        check(checks::Asymmetry::default(), 0.12),
        check(checks::FewDigits::default(), ALL),
        check(checks::Rewritten, ALL),
        check(checks::Statement, ALL),
        check(checks::MemoryCheck, ALL),
        check(checks::Stack, ALL),
        check(checks::DebugPrints, ALL),
    ]
}

impl List {
    fn foresight(judge: &Judge, time: Duration, stages: Vec<Stage>, checks: Vec<ListedCheck>) -> List {
        let patience = time.max(FORESEE_TIME);
        let run_time = judge.problem.profile.time_here(judge.limits.time).min(patience.mul_f64(0.3));
        List { stages, checks, time, patience, run_time, most_tries: None, is_stress: false }
    }

    pub fn foresee(judge: &Judge, time: Duration) -> List {
        let stages = vec![
            stage(&sources::EARLIER, 0.3, 0.0),
            stage(&sources::SMALL, 0.04, 0.0),
            stage(&sources::TINY, 0.06, 0.0),
            stage(&sources::MAIN_SHAPES, 0.6, 0.0),
            stage(&sources::SMALL_CHECKED, 0.16, 0.0),
            stage(&sources::ANSWERED, 0.15, 0.0),
            stage(&sources::EXTREMES, 0.3, 0.74),
            stage(&sources::CLIMB, 0.0, 0.84),
        ];
        List::foresight(judge, time, stages, foresight_checks(true))
    }

    /// The stages before the saved tests need no checked build, so they run while it is being made.
    pub fn paste(judge: &Judge) -> List {
        let stages = vec![
            stage(&sources::EARLIER, 2.0, 0.0),
            Stage { fewest: 16, ..stage(&sources::SMALL, 0.12, 0.0) },
            stage(&sources::MAIN_SHAPES, 2.0, 0.0),
            stage(&sources::SAVED, ALL, 0.0),
            stage(&sources::SMALL_CHECKED, 0.18, 0.0),
            Stage { fewest: 30, ..stage(&sources::ANSWERED, 0.25, 0.0) },
            stage(&sources::EXTREMES, 0.35, 0.9),
            stage(&sources::CLIMB, 0.0, 1.0),
        ];
        let mut checks = foresight_checks(false);
        checks.push(check(checks::ReaderCheck, ALL));
        checks.push(check(checks::Waiting, ALL));
        checks.push(check(checks::Reserved, ALL));
        List::foresight(judge, PASTE_TIME, stages, checks)
    }

    /// An overflow may be what explains a wrong answer.
    pub fn paste_after_wrong_answer(judge: &Judge) -> List {
        let stages = vec![stage(&sources::SAVED, ALL, 0.0)];
        List::foresight(judge, PASTE_TIME, stages, vec![check(checks::Overflow, ALL)])
    }

    /// No clock bounds its shrinking, so a seed repeats a find exactly.
    pub fn stress(judge: &Judge, time: Option<Duration>, most_tries: Option<u64>) -> List {
        List {
            stages: vec![stage(&sources::GROWING, 1.0, 0.0)],
            checks: vec![check(checks::Rejection, ALL)],
            time: time.unwrap_or(ENDLESS),
            patience: ENDLESS,
            run_time: judge.limits.time,
            most_tries,
            is_stress: true,
        }
    }

    /// For one failure that is known already, where a class waits for the result.
    pub fn shrinking(judge: &Judge) -> List {
        List { patience: FORESEE_TIME / 2, ..List::stress(judge, None, None) }
    }

    pub(super) fn share(&self, share: f64) -> Duration {
        if share.is_finite() { self.time.mul_f64(share) } else { ENDLESS }
    }
}
