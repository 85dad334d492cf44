//! Memory that is near its limit.

use anyhow::Result;

use super::{Check, NEAR, Passes};
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::languages::Runtime;
use crate::model::{Cause, Code, Diagnostic, Size};

pub struct Memory;

impl Check for Memory {
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let Some(top) = search.record().costliest.by_memory.first().cloned() else { return Ok(None) };
        if top.memory_share() <= NEAR || search.judge.solution.facts().runtime == Runtime::VirtualMachine {
            return Ok(None);
        }
        let message = format!(
            "memory is near the limit: {} of {} on {}",
            Size(top.memory),
            Size(top.limits.memory),
            top.title
        );
        search.find_on(
            worker,
            &top,
            Diagnostic::warning(Code::Memory, message).advised(search.advice(Cause::Memory)),
        )
    }

    fn summary(&self, search: &Search, _: Passes) -> Vec<Diagnostic> {
        if !search.reaches_full_size() || !search.has_run_main_shapes() {
            return Vec::new();
        }
        let Some(top) = search.record().costliest.by_memory.first().cloned() else { return Vec::new() };
        let message = format!("the most memory was {} of {}", Size(top.memory), Size(top.limits.memory));
        vec![Diagnostic::ok(Code::Memory, message).briefly(format!("memory {}", Size(top.memory)))]
    }
}
