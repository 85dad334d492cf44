//! The costliest inputs so far, and the search that climbs from them.

use std::time::Duration;

use super::sweep::{Plan, Trial};
use crate::description::{Generator, Number, Scale};
use crate::inputs;
use crate::model::Verdict;

const KEPT: usize = 6;

#[derive(Default)]
pub struct Slowest {
    /// The slowest first.
    pub by_time: Vec<Measured>,
    pub by_memory: Vec<Measured>,
}

#[derive(Clone)]
pub struct Measured {
    pub plan: Plan,
    pub name: String,
    pub numbers: Vec<Number>,
    pub time: Duration,
    pub memory: u64,
}

impl Slowest {
    pub fn note(&mut self, trial: &Trial) {
        let Some(run) = trial.judged.execution.filter(|_| trial.judged.verdict() == Verdict::Accepted) else {
            return;
        };
        let measured = Measured {
            plan: trial.plan.clone(),
            name: trial.made.name.clone(),
            numbers: trial.made.numbers.clone(),
            time: run.cpu.unwrap_or(run.wall),
            memory: run.memory.unwrap_or(0),
        };
        let place = self.by_time.partition_point(|known| known.time >= measured.time);
        self.by_time.insert(place, measured.clone());
        self.by_time.truncate(KEPT);
        let place = self.by_memory.partition_point(|known| known.memory >= measured.memory);
        self.by_memory.insert(place, measured);
        self.by_memory.truncate(KEPT);
    }

    /// Mostly a step from one of the costliest, and now and then a leap, since a fixed shape may be
    /// far from the slow ones.
    pub fn next_plan(&self, shapes: &Generator, seed: u64) -> Plan {
        let rng = &mut inputs::rng(!seed);
        let rank = rng.usize(..KEPT).min(rng.usize(..KEPT));
        let from = match rng.u8(..10) {
            0..=4 => self.by_time.get(rank),
            5 => self.by_memory.get(rank / 2),
            _ => None,
        };
        let shape = match from.and_then(|from| Some((from.plan.shape.as_ref()?, &from.numbers))) {
            Some((shape, numbers)) => shapes.neighbour(shape, numbers, rng),
            None if rng.u8(..4) == 0 => {
                shapes.small(Scale { length: 1 << rng.u32(2..12), bits: rng.u32(1..70) }, rng.bool(), rng)
            }
            None => shapes.any_shape(rng),
        };
        Plan { is_checked: rng.u8(..4) == 0, ..Plan::large(shape, seed) }
    }
}
