//! Examines the runs that pass a limit of time, memory or stack, or come near one.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Scout;
use super::finds::Find;
use super::fit::Law;
use super::growth::Growth;
use super::sweep::{Plan, Trial};
use crate::description::{Generator, Made};
use crate::inputs::{self, Staged};
use crate::judge::{Pool, Worker, advice};
use crate::model::{
    CaseResult, Cause, Code, Diagnostic, Event, Lang, Limits, MIB, Protocol, Size, Time, Verdict,
};

/// The share of a limit past which a slower machine, or other accounting, may pass it.
const NEAR: f64 = 0.8;
/// An estimate stands alone only this far past the limit.
const SURE: f64 = 3.0;
/// How large a size that nobody bounded is let grow.
const STRETCH: i128 = 1_000_000;

/// One run with nothing of ours beside it.
struct Solo {
    result: CaseResult,
    cpu: Duration,
    was_stopped: bool,
    /// Other work took part of its core, which also slows the part that it got.
    was_crowded: bool,
}

impl Scout<'_> {
    fn solo(&self, worker: &mut Worker, input: &[u8], time: Duration) -> Result<Solo> {
        let context = self.judge.context;
        context.announce(Event::Doing("timing a slow input on its own"));
        let case = worker.stage(input)?;
        let result =
            self.judge.unchecked(self.judge.limits.with_time(time))?.case(worker, &case, &context.cancel);
        context.cancel.check()?;
        let run = result.execution;
        let wall = run.map(|run| run.wall).unwrap_or_default();
        let cpu = run.and_then(|run| run.cpu).unwrap_or(wall);
        Ok(Solo {
            cpu,
            was_stopped: run.is_some_and(|run| run.stopped.is_some()),
            was_crowded: wall > cpu.mul_f64(1.2),
            result,
        })
    }

    fn growth_of(&self, worker: &mut Worker, plan: &Plan, made: &Made) -> Result<Option<Growth>> {
        let Some((shapes, shape)) = self.inputs.shapes.as_ref().zip(plan.shape.as_ref()) else {
            return Ok(None);
        };
        let is_typical = Plan::large(shapes.typical(), plan.seed).shape == plan.shape;
        Ok(self
            .growth(worker, shapes, shape, plan.seed, &made.numbers)?
            .map(|growth| Growth { is_typical, ..growth }))
    }

    /// A run passed the time that could be spared for it, which may be less than the limit.
    pub fn examine_time(&mut self, worker: &mut Worker, trial: Trial) -> Result<()> {
        let limit = self.judge.limits.time;
        let spent = trial.judged.execution.and_then(|run| run.cpu).unwrap_or_default();
        let is_idle = matches!(trial.judged.ruling.cause, Some(Cause::Idle | Cause::Deadlock));
        let growth = match if is_idle { Ok(None) } else { self.growth_of(worker, &trial.plan, &trial.made) } {
            // Ctrl-C must not lose what was seen.
            Err(_) if self.judge.context.cancel.is_set() => {
                let message = format!(
                    "still running after {} on \"{}\", and not examined",
                    Time(spent),
                    trial.made.name
                );
                self.add(Find::new(Diagnostic::unknown(Code::Time, message), trial.made.text));
                return Ok(());
            }
            other => other?,
        };
        let is_sure =
            growth.as_ref().is_some_and(|growth| growth.seconds_at_full_size() > SURE * limit.as_secs_f64());
        if is_sure {
            let measured = format!("still running after {}", Time(spent));
            self.add_time(trial.made, growth.as_ref(), &measured, true, &trial.judged);
            return Ok(());
        }

        let room = limit.mul_f64(1.5).min(self.options.patience);
        let solo = self.solo(worker, &trial.made.text, room)?;
        let is_past = solo.cpu > if solo.was_crowded { limit.mul_f64(1.5) } else { limit };
        if is_idle && matches!(solo.result.ruling.cause, Some(Cause::Idle | Cause::Deadlock)) {
            let message = format!("{}, on \"{}\"", solo.result.ruling.reason(), trial.made.name);
            self.add(Find::new(
                Diagnostic::warning(Code::Time, message).advised(solo.result.ruling.help),
                trial.made.text,
            ));
        } else if is_past || (solo.cpu > limit.mul_f64(NEAR) && !solo.was_crowded) {
            let measured = format!(
                "{} {}",
                if solo.was_stopped { "still running after" } else { "took" },
                Time(solo.cpu)
            );
            let growth = growth.filter(|growth| growth.accounts_for(solo.cpu));
            self.add_time(trial.made, growth.as_ref(), &measured, solo.was_stopped, &solo.result);
        } else if solo.was_stopped || solo.cpu > limit {
            let why = if room < limit {
                "the limit is longer than the time for foresight"
            } else {
                "this machine is busy with other work"
            };
            let message =
                format!("\"{}\" ran for {}, which settles nothing: {why}", trial.made.name, Time(solo.cpu));
            self.add(Find::new(
                Diagnostic::unknown(Code::Time, message).help("try again, with a longer `foresee --time`"),
                trial.made.text,
            ));
        } else {
            // It is slow and within its limit, so later runs get more before they are stopped.
            self.plain.limits = self.plain.limits.with_time(limit.min(self.options.patience));
            self.slowest.note(&Trial { judged: solo.result, ..trial });
        }
        Ok(())
    }

    /// `measured` is what the full input did. If it `was_stopped`, its whole time can only be estimated.
    fn add_time(
        &mut self,
        made: Made,
        growth: Option<&Growth>,
        measured: &str,
        was_stopped: bool,
        result: &CaseResult,
    ) {
        let limit = self.judge.limits.time;
        let message = match growth {
            None => format!("{measured} on \"{}\", as measured; the limit is {}", made.name, Time(limit)),
            Some(growth) => {
                let full = growth.at(growth.full_size);
                let anchor = growth.fit.anchor;
                let first = format!(
                    "{} at {}",
                    Time(Duration::from_secs_f64(anchor.seconds + growth.baseline)),
                    growth.at(anchor.size)
                );
                let mut estimates = Vec::new();
                let within = growth.size_within(limit);
                estimates.extend(
                    (within < growth.full_size).then(|| format!("{} at {}", Time(limit), growth.at(within))),
                );
                let whole = growth.seconds_at_full_size();
                estimates.extend(
                    (was_stopped && whole > limit.as_secs_f64())
                        .then(|| format!("{} at {full}", rough_time(whole))),
                );
                let estimated = if estimates.is_empty() {
                    String::new()
                } else {
                    format!("\nestimated: {}", estimates.join(", and "))
                };
                let manner = if made.manner.is_empty() { &made.name } else { &made.manner };
                format!(
                    "{} on \"{manner}\"; the limit is {}\nmeasured: {first}, and {measured} at {full}{estimated}",
                    growth.words(),
                    Time(limit)
                )
            }
        };
        let cause = match result.ruling.cause {
            Some(cause @ (Cause::DebugPrints | Cause::MissingReturn)) => cause,
            _ if was_stopped => Cause::Busy,
            _ => Cause::NearMiss,
        };
        let finding = Diagnostic::warning(Code::Time, message).at(result.ruling.place.clone());
        let follows_from_size = growth.is_some_and(|growth| {
            growth.is_typical && matches!(growth.fit.law, Law::Power(power) if power > 1.5)
        });
        self.add(Find {
            follows_from_size,
            ..Find::new(finding.advised(advice(cause, self.judge.solution.lang)), made.text)
        });
    }

    /// Makes again an input that passed, if it is valid.
    fn remake(&self, worker: &mut Worker, plan: &Plan) -> Result<Option<Made>> {
        let cancel = &self.judge.context.cancel;
        let made = self.make(worker, plan, cancel)?;
        Ok(matches!(self.inputs.stage_made(worker, &made, cancel)?, Staged::Valid(_)).then_some(made))
    }

    /// The costliest inputs that passed may still be too near a limit.
    pub fn examine_slowest(&mut self, pool: &mut Pool) -> Result<()> {
        let worker = pool.one()?;
        let limits = self.judge.limits;
        let lang = self.judge.solution.lang;
        // Java takes memory as long as there is any.
        let is_near = |memory: u64| memory as f64 > NEAR * limits.memory as f64 && lang != Lang::Java;
        if let Some(top) = self
            .slowest
            .by_memory
            .first()
            .filter(|top| is_near(top.memory) && !self.has_found(Code::Memory))
            .cloned()
            && let Some(made) = self.remake(worker, &top.plan)?
        {
            let message = format!(
                "near the limit: {} of {} on \"{}\"",
                Size(top.memory),
                Size(limits.memory),
                top.name
            );
            self.add(Find::new(
                Diagnostic::warning(Code::Memory, message).advised(advice(Cause::Memory, lang)),
                made.text,
            ));
        }

        let Some(top) = self.slowest.by_time.first().filter(|_| !self.has_found(Code::Time)).cloned() else {
            return Ok(());
        };
        let is_near = top.time > limits.time.mul_f64(NEAR);
        let is_worth_a_law = self.options.is_thorough && top.time > Duration::from_millis(60);
        let Some(made) =
            (is_near || is_worth_a_law).then(|| self.remake(worker, &top.plan)).transpose()?.flatten()
        else {
            return Ok(());
        };
        let solo = self.solo(worker, &made.text, limits.time.mul_f64(1.5))?;
        self.slowest.by_time[0].time = top.time.min(solo.cpu);
        let is_near = is_near && solo.cpu > limits.time.mul_f64(NEAR) && !solo.was_crowded;
        let growth = if is_near || is_worth_a_law { self.growth_of(worker, &top.plan, &made)? } else { None };
        let growth = growth.filter(|growth| growth.accounts_for(solo.cpu));
        if is_near {
            self.add_time(made, growth.as_ref(), &format!("took {}", Time(solo.cpu)), false, &solo.result);
        } else {
            self.tally.law = growth.map(|growth| growth.words());
        }
        Ok(())
    }

    /// Where the judge's stack is unknown, it may be the 8 MiB that Linux gives.
    pub fn try_usual_stack(&mut self, pool: &mut Pool) -> Result<()> {
        let problem = self.judge.problem;
        // The ICPC format promises as much stack as memory.
        let is_known = problem.stack_is_known || problem.protocol == Protocol::Icpc;
        if is_known || problem.limits.stack <= Limits::USUAL_STACK || self.has_found(Code::Stack) {
            return Ok(());
        }
        let deep: Vec<_> = self
            .slowest
            .by_memory
            .iter()
            .filter(|run| run.memory > Limits::USUAL_STACK + MIB)
            .take(3)
            .cloned()
            .collect();
        let until = self.after(0.15);
        for measured in deep.into_iter().take_while(|_| Instant::now() < until) {
            let judge = self.judge.unchecked(Limits { stack: Limits::USUAL_STACK, ..self.plain.limits })?;
            let worker = pool.one()?;
            let Some(made) = self.remake(worker, &measured.plan)? else { continue };
            let case = worker.stage(&made.text)?;
            if judge.case(worker, &case, &self.judge.context.cancel).verdict() == Verdict::RuntimeError {
                let message = format!(
                    "it needs over 8 MiB of stack on \"{}\", and {}'s stack is unknown",
                    made.name, problem.profile.name
                );
                let help = advice(Cause::SmallStack, judge.solution.lang);
                self.add(Find::new(Diagnostic::warning(Code::Stack, message).advised(help), made.text));
                self.tally.small_stack = Some(Limits::USUAL_STACK);
                break;
            }
        }
        Ok(())
    }

    /// With no bound on a size, what can be said is how large an input fits in the limit.
    pub fn try_open_sizes(&mut self, pool: &mut Pool) -> Result<()> {
        let description = self.inputs.validation.description.as_ref();
        let Some(description) =
            description.filter(|description| description.has_open_size() && !self.has_found(Code::Time))
        else {
            return Ok(());
        };
        let stretched =
            Generator::new(description.fitted(&inputs::samples(self.judge.problem), Some(STRETCH)));
        let plan = Plan::large(stretched.typical(), self.options.seed);
        let Some(shape) = plan.shape.as_ref() else { return Ok(()) };
        let cancel = &self.judge.context.cancel;
        let Ok(made) = stretched.make(shape, &mut inputs::rng(plan.seed), cancel) else {
            return Ok(cancel.check()?);
        };
        let limit = self.judge.limits.time;
        let message = match self.growth(pool.one()?, &stretched, shape, plan.seed, &made.numbers)? {
            Some(growth) => {
                let anchor = growth.fit.anchor;
                let measured = Time(Duration::from_secs_f64(anchor.seconds + growth.baseline));
                let fits = growth.at(growth.size_within(limit));
                format!(
                    "{} on \"{}\"\nmeasured: {measured} at {}\nestimated: {} is enough up to {fits}",
                    growth.words(),
                    made.manner,
                    growth.at(anchor.size),
                    Time(limit)
                )
            }
            None => {
                let solo = self.solo(pool.one()?, &made.text, self.plain.limits.time)?;
                match solo.result.verdict() {
                    Verdict::Accepted => format!("measured: {} on \"{}\"", Time(solo.cpu), made.name),
                    _ => {
                        format!("past the samples' size, on \"{}\": {}", made.name, solo.result.ruling.gist())
                    }
                }
            }
        };
        self.notes.push(
            Diagnostic::unknown(Code::Time, message)
                .help("compare that with the statement's bounds, which the runner does not have"),
        );
        Ok(())
    }
}

/// To the two digits that an estimate can claim.
fn rough_time(seconds: f64) -> String {
    let units = [(365.0 * 86400.0, "years"), (86400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit).unwrap_or((1.0, "s"));
    match seconds / unit {
        ..10.0 => format!("about {:.1} {name}", seconds / unit),
        ..1000.0 => format!("about {:.0} {name}", seconds / unit),
        _ => "over a thousand years".into(),
    }
}
