//! Any verdict that `runner test` could give. It is all that `stress` looks for.

use anyhow::Result;

use super::{Check, CheckResult, Failure};
use crate::explore::trial::{Attempt, Trial};
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::model::{Severity, Verdict};

pub struct Rejection;

impl Check for Rejection {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        let run = trial.reference_crash.as_deref().unwrap_or(&trial.run);
        if !run.verdict().is_rejection() {
            return Ok(CheckResult::Passed);
        }
        let failure = Failure::new(run.ruling.finding(Severity::Error, run.ruling.reason()), run.clone());
        Failure { answer: trial.answer.clone(), blames_reference: trial.reference_crash.is_some(), ..failure }
            .result()
    }

    fn examine(&self, search: &Search, worker: &mut Worker, find: &mut Find) -> Result<bool> {
        if find.failure.blames_reference {
            return Ok(true);
        }
        // A neighbour on the same core may have caused it.
        if find.failure.run.verdict() == Verdict::TimeLimit {
            match search.attempt_for(self, worker, &find.input)? {
                Attempt::Failed(_, again) => find.failure = *again,
                _ => return Ok(false),
            }
        }
        search.shrink(self, worker, find).map(|()| true)
    }

    /// An input that the reference cannot answer may break a promise, so it never replaces one that it can.
    fn is_same(&self, search: &Search, known: &Failure, smaller: &Failure) -> bool {
        let may_be_unanswered = known.run.limits_only && !search.judge.problem.judges_lone_input();
        !smaller.blames_reference
            && smaller.run.verdict() == known.run.verdict()
            && (may_be_unanswered || !smaller.run.limits_only)
    }
}
