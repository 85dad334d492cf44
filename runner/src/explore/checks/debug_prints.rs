//! A debug print that was left in a loop. A judge hides it, and still counts its time.

use anyhow::Result;

use super::Check;
use crate::explore::costliest::Cost;
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::judge::classify::COSTLY_STDERR;
use crate::model::{Cause, Code, Size, Time};

/// A run that takes less of its limit has time to spare for printing.
const SHARE_THAT_MATTERS: f64 = 0.1;

pub struct DebugPrints;

impl Check for DebugPrints {
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let is_costly =
            |top: &Cost| top.run.stderr_bytes >= COSTLY_STDERR && top.time_share() >= SHARE_THAT_MATTERS;
        let Some(top) = search.costliest(|all| &all.by_stderr, 1).into_iter().find(is_costly) else {
            return Ok(None);
        };
        if search.has_proved(Code::Time) {
            return Ok(None);
        }
        let printed = Size(top.run.stderr_bytes);
        let message =
            format!("it writes {printed} to standard error and takes {}, on {}", Time(top.time), top.title);
        let finding = search.warning(Code::Time, Cause::DebugPrints, message);
        search.find_on(worker, &top, finding.at(search.judge.debug_print()))
    }
}
