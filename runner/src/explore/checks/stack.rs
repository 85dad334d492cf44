//! Where the judge's stack is unknown, it may be the 8 MiB that Linux gives.

use anyhow::Result;

use super::Check;
use crate::explore::{Find, Search};
use crate::judge::{Variant, Worker};
use crate::model::{Cause, Code, Diagnostic, Limits, MIB, Protocol, Verdict, flag};

/// Of the inputs that took most memory. A deep stack is memory too.
const MOST_TRIED: usize = 3;

pub struct Stack;

impl Check for Stack {
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let problem = search.judge.problem;
        // The ICPC format promises as much stack as memory.
        let is_known = problem.stack_is_known || problem.protocol == Protocol::Icpc;
        if is_known || problem.limits.stack <= Limits::USUAL_STACK || search.has_found(Code::Stack) {
            return Ok(None);
        }
        let mut deep = search.record().costliest.by_memory.clone();
        deep.retain(|cost| cost.memory > Limits::USUAL_STACK + MIB);
        for cost in deep.iter().take(MOST_TRIED) {
            let limits = Limits { stack: Limits::USUAL_STACK, ..search.judge.limits };
            let variant = Variant { limits: Some(limits), ..Variant::default() };
            let Some(judge) = search.judge.variant(variant)?.ready() else { break };
            let message = format!(
                "it needs over 8 MiB of stack on {}, and {}'s stack is unknown",
                cost.title, problem.profile.name
            );
            let finding = Diagnostic::warning(Code::Stack, message).advised(search.advice(Cause::SmallStack));
            let Some(mut find) = search.find_on(worker, cost, finding)? else { continue };
            let case = search.stage(worker, &find.input)?;
            if judge.case(worker, &case, &judge.context.cancel).verdict() == Verdict::RuntimeError {
                find.failure.replay_flags = flag("stack-limit", "8MiB");
                return Ok(Some(find));
            }
        }
        Ok(None)
    }
}
