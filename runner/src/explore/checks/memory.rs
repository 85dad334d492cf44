//! Memory that is near its limit.

use anyhow::Result;

use super::{Check, NEAR, Passes};
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::model::{Cause, Code, Diagnostic, Size};

pub struct MemoryCheck;

impl Check for MemoryCheck {
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let tops = search.costliest(|all| &all.by_memory, 1);
        let Some(top) = tops.into_iter().find(|top| top.memory_share() > NEAR) else { return Ok(None) };
        if search.has_proved(Code::Memory) || search.runs_in_virtual_machine() {
            return Ok(None);
        }
        let (used, limit) = (Size(top.memory), Size(top.limits.memory));
        let message = format!("memory is near the limit: {used} of {limit} on {}", top.title);
        search.find_on(worker, &top, search.warning(Code::Memory, Cause::Memory, message))
    }

    fn summary(&self, search: &Search, _: Passes) -> Vec<Diagnostic> {
        if !search.reaches_full_size() || !search.has_run_main_shapes() {
            return Vec::new();
        }
        let tops = search.costliest(|all| &all.by_memory, 1);
        let Some(top) = tops.iter().max_by_key(|top| top.memory) else { return Vec::new() };
        let message = format!("the most memory was {} of {}", Size(top.memory), Size(top.limits.memory));
        vec![Diagnostic::ok(Code::Memory, message).briefly(format!("memory {}", Size(top.memory)))]
    }
}
