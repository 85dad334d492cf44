//! The cores of this machine: workers for the runs, and room for a build beside them.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Worker;

/// Each job holds a handful of open files, and systems often allow only 256 or 1,024.
const MOST_JOBS: usize = 32;

const BULK: usize = 300;

/// Workers that are started when first needed, and serve every problem of a command.
pub struct Pool {
    jobs: usize,
    workers: Vec<Worker>,
    builds: Builds,
}

impl Pool {
    /// By default, one job for each core.
    pub fn new(jobs: Option<std::num::NonZeroUsize>) -> Pool {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        Pool { jobs: jobs.min(MOST_JOBS), workers: Vec::new(), builds: Builds::default() }
    }

    pub fn free_jobs(&self) -> usize {
        self.jobs - usize::from(self.builds.are_running())
    }

    /// At least one worker, and no more than there are tasks.
    pub fn workers(&mut self, tasks: usize) -> Result<&mut [Worker]> {
        let wanted = tasks.clamp(1, self.free_jobs());
        while self.workers.len() < wanted {
            self.workers.push(Worker::start()?);
        }
        self.workers.iter_mut().for_each(|worker| worker.launcher.in_bulk = tasks >= BULK);
        Ok(&mut self.workers[..wanted])
    }

    /// Runs `build` on a core of its own, which no worker gets until it is done. So no timed run
    /// shares its core with a build. With one core, the build goes first.
    pub fn beside<B: Send, W>(
        &mut self,
        build: impl FnOnce() -> B + Send,
        work: impl FnOnce(&mut Pool) -> W,
    ) -> (B, W) {
        if self.jobs == 1 {
            return (build(), work(self));
        }
        let builds = Builds(Some(Arc::default()));
        self.builds = builds.clone();
        std::thread::scope(|scope| {
            let built = scope.spawn(move || {
                let _ends = EndOfBuilds(builds);
                build()
            });
            let worked = work(self);
            (built.join().expect("a build does not panic"), worked)
        })
    }

    pub fn builds(&self) -> Builds {
        self.builds.clone()
    }

    pub fn one(&mut self) -> Result<&mut Worker> {
        Ok(&mut self.workers(1)?[0])
    }
}

/// What [`Pool::beside`] is building. The lock is set when that is done.
#[derive(Clone, Default)]
pub struct Builds(Option<Arc<OnceLock<()>>>);

impl Builds {
    pub fn are_running(&self) -> bool {
        self.0.as_ref().is_some_and(|done| done.get().is_none())
    }

    pub fn wait(&self) {
        if let Some(done) = &self.0 {
            done.wait();
        }
    }
}

/// Ends the wait even if the build panics.
struct EndOfBuilds(Builds);

impl Drop for EndOfBuilds {
    fn drop(&mut self) {
        if let Some(done) = &self.0.0 {
            let _ = done.set(());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_build_keeps_its_core_from_the_workers() {
        let mut pool = Pool::new(3.try_into().ok());
        let (finish, may_finish) = mpsc::channel::<()>();
        let work = |pool: &mut Pool| {
            let during = pool.free_jobs();
            drop(finish);
            during
        };
        let (_, during) = pool.beside(move || may_finish.recv(), work);
        assert_eq!((during, pool.free_jobs()), (2, 3));
    }
}
