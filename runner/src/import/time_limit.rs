//! A time limit that a package leaves to be derived from its accepted solutions.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::build::Context;
use crate::judge::{Judge, Pool, Round, Variant};
use crate::model::{Checker, Mode, Problem, Time, Verdict, shown};
use crate::workspace::cases::Cases;
use crate::workspace::sources_in;

/// For each test, while no limit is known.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Derivation {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
}

impl Derivation {
    /// The limit in seconds, if any solution could be timed. `notes` say how it was reached.
    pub fn measure(
        self,
        context: &Context,
        problem: Problem,
        notes: &mut Vec<String>,
    ) -> Result<Option<f64>> {
        let patient = || Variant { limits: Some(problem.limits.with_time(PATIENCE)), ..Variant::default() };
        let problem = Problem { checker: Checker::Mode(Mode::Tokens), ..problem.clone() };
        let mut cases = Cases::find(&problem.tests)?.all;
        cases.iter_mut().for_each(|case| case.limits_only = true);
        let folder = problem.tests.join("solutions/ac");
        let sources = if folder.is_dir() { sources_in(&folder, 1, context.languages)? } else { Vec::new() };

        let (mut pool, mut slowest) = (Pool::new(None), None);
        for source in &sources {
            let name = shown(source, &problem.tests);
            let result = Judge::of(context, &problem, source, patient()).and_then(|judge| {
                Round::until_failure(&cases).judge(&problem, Path::new(&name), &judge, &mut pool)
            });
            context.cancel.check()?;
            match result {
                Ok(result) if matches!(result.verdict(), Verdict::Accepted | Verdict::Unchecked) => {
                    slowest = slowest.max(result.slowest().map(|time| (time, name)));
                }
                Ok(result) => notes.push(format!("{name} was not timed, since it gets {}", result.verdict())),
                Err(error) => notes.push(format!(
                    "{name} was not timed: {}",
                    error.to_string().lines().next().unwrap_or_default()
                )),
            }
        }
        let Some((time, name)) = slowest else {
            notes
                .push("no accepted submission could be timed, so the time limit stays at the default".into());
            return Ok(None);
        };
        notes.push(format!(
            "the time limit is derived on this machine: {} times the {} of {name}, rounded up",
            self.multiplier,
            Time(time)
        ));
        Ok(Some((time.as_secs_f64() * self.multiplier / self.resolution).ceil().max(1.0) * self.resolution))
    }
}
