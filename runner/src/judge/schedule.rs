//! Runs tests side by side, and gives the results in order.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};

use anyhow::Result;

use super::classify::was_idle;
use super::{Judge, Pool, Prepared, Worker};
use crate::model::{
    CaseResult, Event, Outcome, Problem, ProblemResult, Ruling, Size, Stop, TestCase, Verdict,
};
use crate::process::{self, Cancel};

/// Does `work` on every index in parallel, and hands the results to `take` in order, so that
/// the number of workers changes nothing but the time. A break cancels the work under way.
pub fn in_order<T: Send>(
    workers: &mut [Worker],
    indices: Range<usize>,
    cancel: &Cancel,
    work: impl Fn(&mut Worker, usize, &Cancel) -> T + Sync,
    take: impl FnMut(usize, T) -> ControlFlow<()> + Send,
) {
    let cancel = cancel.child();
    let next = AtomicUsize::new(indices.start);
    let queue = Mutex::new((indices.start, BTreeMap::new(), take));
    let serve = |worker: &mut Worker| {
        while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|index| *index < indices.end) {
            let result = work(worker, index, &cancel);
            let (due, waiting, take) = &mut *queue.lock().unwrap();
            waiting.insert(index, result);
            while !cancel.is_set()
                && let Some(result) = waiting.remove(due)
            {
                if take(*due, result).is_break() {
                    cancel.cancel();
                }
                *due += 1;
            }
            if cancel.is_set() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        let (first, others) = workers.split_first_mut().expect("a pool gives at least one worker");
        for worker in others {
            scope.spawn(|| serve(worker));
        }
        serve(first);
    });
}

/// Keeps a neighbour, or a slow first launch, from causing a `TLE`.
#[derive(Default)]
pub struct Referee {
    /// Runs share it, and a run on its own takes all of it.
    floor: RwLock<()>,
    /// After one certain `TLE`, only near misses are worth a second run.
    confirmed: AtomicBool,
}

impl Referee {
    pub fn judge(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        case: &TestCase,
        in_company: bool,
        cancel: &Cancel,
    ) -> CaseResult {
        let shared = self.floor.read().unwrap();
        let result = judge.case(worker, case, cancel);
        drop(shared);
        let Some(execution) = result.execution.filter(|_| result.verdict() == Verdict::TimeLimit) else {
            return result;
        };
        let is_doubtful = || match execution.stopped {
            Some(Stop::Cpu) => in_company && !self.confirmed.load(Relaxed),
            _ if was_idle(&execution) => !self.confirmed.load(Relaxed),
            _ => true,
        };
        if !is_doubtful() {
            return result;
        }
        let _alone = self.floor.write().unwrap();
        // Another test may have settled the matter during the wait.
        if !is_doubtful() {
            return result;
        }
        let mut again = judge.case(worker, case, cancel);
        if again.verdict() == Verdict::TimeLimit {
            self.confirmed.store(true, Relaxed);
        } else {
            again.ruling.warning = Some("it ran out of time once, and not when run again on its own".into());
        }
        again
    }
}

/// The tests to judge, and when to stop early.
pub struct Round<'a> {
    pub cases: &'a [TestCase],
    /// The index of the test to run before the others.
    pub first: usize,
    pub stop_at: &'a (dyn Fn(Verdict) -> bool + Sync),
}

impl Round<'_> {
    pub fn whole(cases: &[TestCase]) -> Round<'_> {
        Round { cases, first: 0, stop_at: &|_| false }
    }

    pub fn until_failure(cases: &[TestCase]) -> Round<'_> {
        Round { cases, first: 0, stop_at: &Verdict::is_failure }
    }

    /// Judges a source, or reports that it does not compile.
    pub fn judge(
        &self,
        problem: &Problem,
        source: &Path,
        prepared: &Prepared,
        pool: &mut Pool,
    ) -> Result<ProblemResult> {
        let (outcome, warnings) = match prepared {
            Err(words) => (Outcome::CompileError(words.clone()), Vec::new()),
            Ok(judge) => {
                let cases = self.results(judge, pool)?;
                let warnings = warnings(problem, &cases);
                let checker = problem.checked_by();
                (Outcome::Judged { limits: problem.limits, checker, cases }, warnings)
            }
        };
        Ok(ProblemResult { name: problem.name.clone(), solution: Some(source.into()), outcome, warnings })
    }

    pub fn results(&self, judge: &Judge, pool: &mut Pool) -> Result<Vec<CaseResult>> {
        let (cases, builder) = (self.cases, judge.builder);
        builder.listener.hear(Event::Started { name: &judge.problem.name, tests: cases.len() });
        let workers = pool.workers(cases.len())?;
        let (referee, in_company) = (Referee::default(), workers.len() > 1);
        // Reports show only the first test of each verdict in full.
        let firsts = Mutex::new(HashMap::new());
        let is_first = |index: usize, verdict| {
            let mut firsts = firsts.lock().unwrap();
            let first = firsts.entry(verdict).or_insert(index);
            *first = index.min(*first);
            *first == index
        };

        let mut results: Vec<_> =
            cases.iter().map(|case| CaseResult::new(case, Ruling::plain(Verdict::Skipped))).collect();
        let work = |worker: &mut Worker, turn: usize, cancel: &Cancel| {
            let index = if turn == 0 { self.first } else { turn - usize::from(turn <= self.first) };
            let mut result = referee.judge(judge, worker, &cases[index], in_company, cancel);
            if result.verdict() != Verdict::Accepted && is_first(index, result.verdict()) {
                judge.keep_output(worker, &mut result);
            }
            (index, result)
        };
        in_order(workers, 0..cases.len(), &builder.cancel, work, |_, (index, mut result)| {
            builder.listener.hear(Event::Judged(&result));
            let verdict = result.verdict();
            if !is_first(index, verdict) {
                *result.ruling.evidence = Default::default();
            }
            results[index] = result;
            if (self.stop_at)(verdict) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        builder.cancel.check()?;

        if let Some(index) = results.iter().position(|result| result.verdict() == Verdict::RuntimeError) {
            judge.trace_panic(&mut workers[0], &cases[index], &mut results[index]);
        }
        Ok(results)
    }
}

/// Each kind of remark is made once, however many tests call for it.
fn warnings(problem: &Problem, cases: &[CaseResult]) -> Vec<String> {
    let mut warnings = Vec::new();
    warnings.extend(quirks_note(cases.iter().flat_map(|case| &case.quirks).copied().collect()));
    let remarks = cases
        .iter()
        .filter_map(|case| Some(format!("test {}: {}", case.name, case.ruling.warning.as_ref()?)));
    warnings.extend(remarks.take(3));
    // Where nobody asked for it, a smaller stack matters only to a crash.
    let crashed = cases.iter().any(|case| case.verdict() == Verdict::RuntimeError);
    if problem.limits.stack > process::stack_ceiling()
        && (crashed || problem.limits.stack != problem.limits.memory)
    {
        warnings.push(format!(
            "the stack is {}, the most that this system gives, and not {}",
            Size(process::stack_ceiling()),
            Size(problem.limits.stack)
        ));
    }
    let runs = || cases.iter().filter_map(|case| case.execution);
    if runs().any(|run| run.cpu.is_none()) {
        warnings.push("CPU time could not be measured, so only the wall-clock cap was enforced".into());
    }
    if runs().any(|run| run.memory.is_none()) {
        warnings
            .push("memory could not be measured on every test, so its limit was not enforced there".into());
    }
    warnings
}

pub fn quirks_note(quirks: BTreeSet<crate::model::Quirk>) -> Option<String> {
    let names: Vec<_> = quirks.into_iter().map(|quirk| quirk.name()).collect();
    (!names.is_empty()).then(|| {
        format!("test files with {} were read as clean ones; the files are unchanged", names.join(", "))
    })
}
