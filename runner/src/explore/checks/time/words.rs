//! What the findings on time say. Measured figures and estimates are always told apart.

use std::time::Duration;

use super::cpu_of;
use super::fit::Law;
use super::growth::Growth;
use crate::explore::Search;
use crate::explore::checks::{Failure, NEAR};
use crate::explore::costliest::Cost;
use crate::explore::sources::Input;
use crate::model::{CaseResult, Cause, Code, Diagnostic, Time};

pub fn too_slow(search: &Search, input: &Input, growth: Option<&Growth>, run: CaseResult) -> Failure {
    let limit = search.time_limit();
    let was_stopped = run.execution.is_some_and(|run| run.stopped.is_some());
    let measured =
        format!("{} {}", if was_stopped { "still running after" } else { "took" }, Time(cpu_of(&run)));
    let message = match growth {
        Some(growth) => with_law(input, growth, &measured, was_stopped, limit),
        None => format!("{measured} on {}, as measured; the limit is {}", input.title(), Time(limit)),
    };
    let cause = match run.ruling.cause {
        Some(cause @ (Cause::DebugPrints | Cause::MissingReturn)) => cause,
        _ if was_stopped => Cause::Busy,
        _ => Cause::NearMiss,
    };
    let finding = search.warning(Code::Time, cause, message).at(run.ruling.place.clone());
    let follows_from_size = growth.is_some_and(|growth| {
        growth.is_typical && matches!(growth.fit.law, Law::Power(power) if power > 1.5)
    });
    let times_limit = growth.map(|growth| growth.seconds_at_full_size() / limit.as_secs_f64());
    Failure { follows_from_size, times_limit, ..Failure::new(finding, run) }
}

/// If the run `was_stopped`, its whole time can only be estimated.
fn with_law(input: &Input, growth: &Growth, measured: &str, was_stopped: bool, limit: Duration) -> String {
    let full = growth.at(growth.full_size);
    let mut estimates = Vec::new();
    let within = growth.size_within(limit);
    if within < growth.full_size {
        estimates.push(format!("{} at {}", Time(limit), growth.at(within)));
    }
    let whole = growth.seconds_at_full_size();
    if was_stopped && whole > limit.as_secs_f64() {
        estimates.push(format!("{} at {full}", rough_time(whole)));
    }
    let made = &input.made;
    let manner = if made.manner.is_empty() { &made.name } else { &made.manner };
    let mut message = format!("{} on \"{manner}\"; the limit is {}", growth.words(), Time(limit));
    message += &format!("\nmeasured: {}, and {measured} at {full}", largest_timed(growth));
    if !estimates.is_empty() {
        message += &format!("\nestimated: {}", estimates.join(", and "));
    }
    message
}

fn largest_timed(growth: &Growth) -> String {
    let anchor = growth.fit.anchor;
    let time = Time(Duration::from_secs_f64(anchor.seconds + growth.baseline));
    format!("{time} at {}", growth.at(anchor.size))
}

pub fn reach(search: &Search, input: &Input, growth: &Growth) -> Diagnostic {
    let limit = search.time_limit();
    let estimate = format!("{} is enough up to {}", Time(limit), growth.at(growth.size_within(limit)));
    let (law, measured) = (growth.words(), largest_timed(growth));
    let message = format!("{law} on \"{}\"\nmeasured: {measured}\nestimated: {estimate}", input.made.manner);
    Diagnostic::unknown(Code::Time, message).briefly(format!("time: {law}, so {estimate}"))
}

pub fn near_limit(search: &Search, cost: &Cost) -> Diagnostic {
    let how = if cost.time > cost.limits.time { "past" } else { "near" };
    let (time, limit) = (Time(cost.time), Time(cost.limits.time));
    let message = format!("time is {how} the limit: {time} of {limit} on {}", cost.title);
    Diagnostic::warning(Code::Time, message).help(match search.judge.problem.profile.speed {
        Some(_) => "that limit is scaled to the judge's speed",
        None => "the judge's machine may be slower than this one; `runner calibrate` measures it",
    })
}

/// The slowest run of a search that found nothing too slow.
pub fn slowest(time: Duration, limit: Duration, title: &str, law: Option<&str>) -> Diagnostic {
    let law = law.map(|law| format!("; {law}")).unwrap_or_default();
    let figures = format!("{} of {}", Time(time), Time(limit));
    let message = format!("the slowest run took {figures}, on {title}{law}");
    // A busy machine settles nothing. And where CPU time is not measured, a run can pass the limit unstopped.
    if time > limit.mul_f64(NEAR) {
        return Diagnostic::unknown(Code::Time, message)
            .briefly(format!("time: {figures}, on a busy machine"));
    }
    Diagnostic::ok(Code::Time, message).briefly(format!("time {figures}"))
}

/// `None` if another finding says why they did not run.
pub fn shapes_missed(search: &Search) -> Option<Diagnostic> {
    let stops = [Code::Crash, Code::Overflow, Code::Memory, Code::Stack, Code::Output];
    if stops.into_iter().any(|code| search.has_stopped_at(code)) {
        return None;
    }
    let ran = search.record().main_shapes_run;
    let message = format!("time: only {ran} of the {} main large inputs ran", search.main_shape_count());
    let help = "`runner foresee` has more time, and its `--time` gives more still";
    Some(Diagnostic::unknown(Code::Time, message).help(help))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Severity;

    #[test]
    fn a_run_past_the_limit_that_nothing_stopped_is_never_ok() {
        let severity = |ms| slowest(Duration::from_millis(ms), Duration::from_secs(1), "", None).severity;
        assert!([100, 900, 1500].map(severity) == [Severity::Ok, Severity::Unknown, Severity::Unknown]);
    }
}
