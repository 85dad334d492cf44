//! Runs that pass the time limit, or come near it.

mod fit;
mod growth;
mod hot_line;
mod pypy;
mod words;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::{Check, CheckResult, Failure, NEAR, Passes};
use crate::description::Generator;
use crate::explore::inputs::rng;
use crate::explore::sources::{Blueprint, Input, InputKind, InputOrigin};
use crate::explore::trial::Trial;
use crate::explore::{Find, Search};
use crate::judge::Worker;
use crate::model::{CaseResult, Cause, Code, Diagnostic, Event, Time, Verdict};
use crate::suite;
use growth::Growth;

/// An estimate stands alone only this many times past the limit.
const SURE: f64 = 3.0;
/// A run that shared its core counts only this many times past the limit.
const SURE_IF_CROWDED: f64 = 1.5;
/// A quicker run is too short to have a law.
const SHORTEST_WITH_LAW: Duration = Duration::from_millis(60);
/// How large a size that nobody bounded is let grow.
const STRETCH: i128 = 1_000_000;

pub struct TimeLimit {
    /// Whether to measure the growth of a solution that is fast enough.
    measures_growth: bool,
    /// Of the slowest run.
    law: Mutex<Option<String>>,
    /// How large an input fits in the limit, where nothing bounds the size.
    reach: Mutex<Option<Diagnostic>>,
}

/// One run with nothing of ours beside it.
struct Solo {
    result: CaseResult,
    cpu: Duration,
    was_stopped: bool,
    /// Other work took part of its core, which also slows the part that it got.
    was_crowded: bool,
}

impl Check for TimeLimit {
    fn test(&self, trial: &mut Trial) -> Result<CheckResult> {
        if trial.run.verdict() != Verdict::TimeLimit {
            return Ok(CheckResult::Skipped);
        }
        // This stands only if Ctrl-C cuts the examination short.
        let (time, title) = (Time(cpu_of(&trial.run)), trial.input.title());
        let message = format!("still running after {time} on {title}, and not examined");
        Failure::new(Diagnostic::unknown(Code::Time, message), trial.run.clone()).result()
    }

    /// The run passed the time that could be spared for it, which may be less than the limit.
    fn examine(&self, search: &Search, worker: &mut Worker, find: &mut Find) -> Result<bool> {
        let kind = find.input.kind();
        if search.record().too_slow.is_some() {
            search.record().too_slow = Some(kind);
            return Ok(false);
        }
        let Some(failure) = confirm(search, worker, find)? else { return Ok(false) };
        find.failure = failure;
        pypy::reconsider(search, worker, find)?;
        hot_line::add_to(search, worker, find)?;
        search.record().too_slow = Some(kind);
        Ok(true)
    }

    /// The slowest input that passed may still be too near the limit.
    fn finish(&self, search: &Search, worker: &mut Worker) -> Result<Option<Find>> {
        let slowest_test = search.record().costliest_tests.by_time.first().cloned();
        if let Some(test) = slowest_test
            && test.time_share() > NEAR
            && !search.has_proved(Code::Time)
        {
            return search.find_on(worker, &test, words::near_limit(search, &test));
        }
        if search.has_found(Code::Time) {
            return Ok(None);
        }
        *self.reach.lock().unwrap() = reach_of_open_size(search, worker)?;
        let Some(top) = search.record().costliest.by_time.first().cloned() else { return Ok(None) };
        let is_near = top.time_share() > NEAR;
        let may_have_law = self.measures_growth && top.time > SHORTEST_WITH_LAW;
        if !is_near && !may_have_law {
            return Ok(None);
        }
        let Some(mut find) = search.find_on(worker, &top, words::near_limit(search, &top))? else {
            return Ok(None);
        };
        let solo = solo(search, worker, &find.input, top.limits.time.mul_f64(SURE_IF_CROWDED))?;
        search.record().costliest.by_time[0].time = top.time.min(solo.cpu);
        let is_near = is_near && solo.cpu > top.limits.time.mul_f64(NEAR) && !solo.was_crowded;
        if !is_near && !self.measures_growth {
            return Ok(None);
        }
        let growth = growth_of(search, worker, &find.input)?.filter(|growth| growth.accounts_for(solo.cpu));
        if !is_near {
            *self.law.lock().unwrap() = growth.map(|growth| growth.words());
            return Ok(None);
        }
        find.failure = words::too_slow(search, &find.input, growth.as_ref(), solo.result);
        pypy::reconsider(search, worker, &mut find)?;
        hot_line::add_to(search, worker, &mut find)?;
        Ok(Some(find))
    }

    fn summary(&self, search: &Search, _: Passes) -> Vec<Diagnostic> {
        if !search.reaches_full_size() {
            return Vec::from_iter(self.reach.lock().unwrap().clone());
        }
        if !search.has_run_main_shapes() {
            return Vec::from_iter(words::shapes_missed(search));
        }
        let tops = search.costliest(|all| &all.by_time, 1);
        let Some(top) = tops.iter().max_by_key(|top| top.time) else { return Vec::new() };
        let law = self.law.lock().unwrap();
        vec![words::slowest(top.time, top.limits.time, &top.title, law.as_deref())]
    }
}

impl TimeLimit {
    pub fn new(measures_growth: bool) -> TimeLimit {
        TimeLimit { measures_growth, law: Mutex::default(), reach: Mutex::default() }
    }
}

fn cpu_of(result: &CaseResult) -> Duration {
    result.execution.map(|run| run.time()).unwrap_or_default()
}

fn is_idle(result: &CaseResult) -> bool {
    matches!(result.ruling.cause, Some(Cause::Idle | Cause::Deadlock))
}

fn solo(search: &Search, worker: &mut Worker, input: &Input, time: Duration) -> Result<Solo> {
    let context = search.judge.context;
    context.announce(Event::Doing("timing a slow input on its own"));
    let case = search.stage(worker, input)?;
    let result = search.judge_within(time).case(worker, &case, &context.cancel);
    context.cancel.check()?;
    let cpu = cpu_of(&result);
    let was_stopped = result.execution.is_some_and(|run| run.stopped.is_some());
    let was_crowded = result.execution.is_some_and(|run| run.wall > cpu.mul_f64(1.2));
    Ok(Solo { result, cpu, was_stopped, was_crowded })
}

fn growth_of(search: &Search, worker: &mut Worker, input: &Input) -> Result<Option<Growth>> {
    let (Some(shapes), Some((shape, seed))) = (search.inputs.described(), input.blueprint.shape()) else {
        return Ok(None);
    };
    let mut typical = shapes.typical();
    typical.budget = shape.budget;
    let growth = growth::measure(search, worker, shapes, shape, seed, &input.made.numbers)?;
    Ok(growth.map(|growth| Growth { is_typical: *shape == typical, ..growth }))
}

/// `None` if the input is slow, and still within the limit.
fn confirm(search: &Search, worker: &mut Worker, find: &Find) -> Result<Option<Failure>> {
    let (input, stopped) = (&find.input, &find.failure.run);
    let limit = search.time_limit();
    let growth = if is_idle(stopped) { None } else { growth_of(search, worker, input)? };
    if growth.as_ref().is_some_and(|growth| growth.seconds_at_full_size() > SURE * limit.as_secs_f64()) {
        return Ok(Some(words::too_slow(search, input, growth.as_ref(), stopped.clone())));
    }

    let room = limit.mul_f64(SURE_IF_CROWDED).min(search.list.patience);
    let solo = solo(search, worker, input, room)?;
    if is_idle(stopped) && is_idle(&solo.result) {
        let message = format!("{}, on {}", solo.result.ruling.reason(), input.title());
        let finding = Diagnostic::warning(Code::Time, message).advised(solo.result.ruling.help.clone());
        return Ok(Some(Failure::new(finding, solo.result)));
    }
    if solo.cpu > limit.mul_f64(if solo.was_crowded { SURE_IF_CROWDED } else { NEAR }) {
        let growth = growth.filter(|growth| growth.accounts_for(solo.cpu));
        return Ok(Some(words::too_slow(search, input, growth.as_ref(), solo.result)));
    }
    if solo.was_stopped || solo.cpu > limit {
        let why = if room < limit { "the limit is longer than this search" } else { "this machine is busy" };
        let message =
            format!("{} could not be timed, because {why}. It ran for {}", input.title(), Time(solo.cpu));
        let finding = Diagnostic::unknown(Code::Time, message)
            .help("try again, with a longer `foresee --time`")
            .briefly(format!("time: a slow input could not be timed, because {why}"));
        return Ok(Some(Failure::new(finding, solo.result)));
    }
    // Later runs get more time before they are stopped.
    let record = &mut *search.record();
    record.run_time = limit.min(search.list.patience);
    search.note_run(record, input, &solo.result);
    Ok(None)
}

/// With no bound on a size, what can be said is how large an input fits in the limit.
fn reach_of_open_size(search: &Search, worker: &mut Worker) -> Result<Option<Diagnostic>> {
    let description = match search.inputs.description() {
        Some(description) if search.inputs.has_open_size() => description,
        _ => return Ok(None),
    };
    let stretched = Generator::new(description.fitted(&suite::samples(search.judge.problem), Some(STRETCH)));
    let mut shape = stretched.typical();
    shape.budget = STRETCH as u64 * 2;
    let cancel = search.cancel();
    let Ok(made) = stretched.make(&shape, &mut rng(search.seed), cancel) else {
        return Ok(cancel.check().map(|()| None)?);
    };
    let growth = growth::measure(search, worker, &stretched, &shape, search.seed, &made.numbers)?;
    let blueprint = Blueprint::new(InputOrigin::Shaped(shape, search.seed), InputKind::Large);
    let input = Input { blueprint, made, is_shrunk: false };
    let finding = match growth {
        Some(growth) => words::reach(search, &input, &growth),
        None => {
            let solo = solo(search, worker, &input, search.list.run_time)?;
            let message = match solo.result.verdict() {
                Verdict::Accepted => format!("measured: {} on {}", Time(solo.cpu), input.title()),
                _ => format!("past the samples' size, on {}: {}", input.title(), solo.result.ruling.gist()),
            };
            Diagnostic::unknown(Code::Time, message).only_if_verbose()
        }
    };
    Ok(Some(finding.help("compare that with the statement's bounds, which the runner does not have")))
}
