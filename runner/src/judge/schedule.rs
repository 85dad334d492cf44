//! Runs work side by side and gives the results in order, with no neighbour causing a `TLE`.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::classify::was_idle;
use super::{Judge, Worker};
use crate::model::{CaseResult, Stop, TestCase, Verdict};
use crate::process::Cancel;

/// Results that wait for an earlier one.
struct Queue<T, F> {
    due: usize,
    waiting: BTreeMap<usize, T>,
    take: F,
}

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
    let queue = Mutex::new(Queue { due: indices.start, waiting: BTreeMap::new(), take });
    let serve = |worker: &mut Worker| {
        while !cancel.is_set() {
            let index = next.fetch_add(1, Relaxed);
            if index >= indices.end {
                return;
            }
            let result = work(worker, index, &cancel);
            let Queue { due, waiting, take } = &mut *queue.lock().unwrap();
            waiting.insert(index, result);
            while !cancel.is_set()
                && let Some(result) = waiting.remove(due)
            {
                if take(*due, result).is_break() {
                    cancel.cancel();
                }
                *due += 1;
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

/// Runs share it, and a run on its own takes all of it.
#[derive(Default)]
struct Floor {
    room: RwLock<()>,
    /// Held while one waits for the whole room. Without it, a worker that leaves and comes straight
    /// back gets in first, test after test.
    door: Mutex<()>,
}

impl Floor {
    fn share(&self) -> RwLockReadGuard<'_, ()> {
        let _door = self.door.lock().unwrap();
        self.room.read().unwrap()
    }

    fn clear(&self) -> RwLockWriteGuard<'_, ()> {
        let _door = self.door.lock().unwrap();
        self.room.write().unwrap()
    }
}

/// Keeps a neighbour, or a slow first launch, from causing a `TLE`.
#[derive(Default)]
pub struct Referee {
    floor: Floor,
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
        let shared = self.floor.share();
        let result = judge.case(worker, case, cancel);
        drop(shared);
        let execution = match result.execution {
            Some(execution) if result.verdict() == Verdict::TimeLimit => execution,
            _ => return result,
        };
        let is_doubtful = || match execution.stopped {
            Some(Stop::Cpu) => in_company && !self.confirmed.load(Relaxed),
            _ if was_idle(&execution) => !self.confirmed.load(Relaxed),
            _ => true,
        };
        if !is_doubtful() {
            return result;
        }
        let _alone = self.floor.clear();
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_run_on_its_own_does_not_wait_for_all_the_other_tests() {
        const TESTS: usize = 400;
        let floor = Floor::default();
        let judged = AtomicUsize::new(0);
        let had_its_turn = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let mut shared = floor.share();
            scope.spawn(|| {
                let _alone = floor.clear();
                had_its_turn.store(true, Relaxed);
            });
            while !had_its_turn.load(Relaxed) && judged.fetch_add(1, Relaxed) < TESTS {
                std::thread::sleep(Duration::from_millis(10));
                drop(shared);
                shared = floor.share();
            }
        });
        assert!(judged.into_inner() < TESTS / 4);
    }
}
