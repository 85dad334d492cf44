//! The inputs that came nearest to the limits and passed.

use std::time::Duration;

use super::Search;
use super::sources::{Blueprint, Input};
use crate::description::Number;
use crate::model::{CaseResult, Limits};

const KEPT: usize = 6;

#[derive(Default)]
pub struct Costliest {
    /// The slowest first.
    pub by_time: Vec<Cost>,
    pub by_memory: Vec<Cost>,
    /// Those that wrote most to standard error.
    pub by_stderr: Vec<Cost>,
}

#[derive(Clone)]
pub struct Cost {
    pub blueprint: Blueprint,
    pub title: String,
    pub numbers: Vec<Number>,
    pub run: CaseResult,
    pub time: Duration,
    pub memory: u64,
    /// A group may have its own.
    pub limits: Limits,
}

impl Cost {
    pub fn time_share(&self) -> f64 {
        self.time.div_duration_f64(self.limits.time)
    }

    pub fn memory_share(&self) -> f64 {
        self.memory as f64 / self.limits.memory as f64
    }
}

impl Costliest {
    pub fn note(&mut self, input: &Input, run: &CaseResult, limits: Limits) {
        let Some(execution) = run.execution else { return };
        let cost = Cost {
            blueprint: input.blueprint.clone(),
            title: input.title(),
            numbers: input.made.numbers.clone(),
            run: run.clone(),
            time: execution.time(),
            memory: execution.memory.unwrap_or(0),
            limits,
        };
        insert(&mut self.by_time, &cost, Cost::time_share);
        insert(&mut self.by_memory, &cost, Cost::memory_share);
        insert(&mut self.by_stderr, &cost, |cost| cost.run.stderr_bytes as f64);
    }
}

impl Search<'_> {
    /// The first `most` of the saved tests in that list, and then of the generated inputs.
    pub(super) fn costliest(&self, list: fn(&Costliest) -> &Vec<Cost>, most: usize) -> Vec<Cost> {
        let record = self.record();
        let both = [&record.costliest_tests, &record.costliest];
        both.into_iter().flat_map(|all| list(all).iter().take(most)).cloned().collect()
    }
}

fn insert(list: &mut Vec<Cost>, cost: &Cost, share: fn(&Cost) -> f64) {
    let place = list.partition_point(|known| share(known) >= share(cost));
    if place < KEPT {
        list.insert(place, cost.clone());
        list.truncate(KEPT);
    }
}
