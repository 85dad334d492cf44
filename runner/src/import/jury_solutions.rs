//! Runs a package's accepted solutions, within a budget: for a reference that passes, and for a time limit.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::compile::{Built, Context};
use crate::judge::{Judge, Pool, Round, Variant};
use crate::languages;
use crate::model::{CaseResult, Problem, TestCase, Time, Verdict, count, shown, some_of};
use crate::suite;
use crate::suite::Cases;
use crate::workspace::sources_in;

/// For everything, builds included.
pub const BUDGET: Duration = Duration::from_secs(24);
/// For one run, so that one slow solution leaves time for the others.
const PATIENCE: Duration = Duration::from_secs(8);
/// The largest tests are run first, and are enough to time a solution by.
const FIRST_TESTS: usize = 8;

#[derive(Clone, Copy)]
pub struct Derivation {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this many seconds.
    pub resolution: f64,
    /// A wrong answer may not be slow either, so it bounds the limit too.
    pub times_wrong_ones: bool,
}

#[derive(Default)]
pub struct JuryResults {
    /// From the problem's folder.
    pub reference: Option<String>,
    pub seconds: Option<f64>,
    pub notes: Vec<String>,
}

#[derive(Default)]
struct JurySolution {
    name: String,
    source: PathBuf,
    slowest: Option<Duration>,
    passed: usize,
    /// Its verdict, or why it could not be run.
    failure: Option<String>,
}

/// `context` is cancelled when the budget is spent. With no `derivation`, the first solution that passes ends it.
pub fn try_all(context: &Context, problem: &Problem, derivation: Option<Derivation>) -> Result<JuryResults> {
    let folder = problem.tests.join("solutions/ac");
    let mut sources = if folder.is_dir() { sources_in(&folder, 1, context.languages)? } else { Vec::new() };
    sources.sort_by_key(|source| languages::facts(context.languages.lang_of(source)).runtime);
    let solution =
        |source: PathBuf| JurySolution { name: shown(&source, &problem.tests), source, ..Default::default() };
    let mut solutions: Vec<_> = sources.into_iter().map(solution).collect();

    let mut pool = Pool::new(None);
    let mut cases = Cases::of(problem)?.all;
    // What cannot be made in time is left for `verify` to report.
    let _ = suite::complete(context, problem, &mut cases, &mut pool);
    let total = cases.len();
    let fault =
        if context.cancel.is_set() { None } else { cases.iter().find_map(|case| case.fault.as_ref()) };
    let unmade = fault.map(|fault| format!("some tests cannot be made; the first: {fault}"));
    cases.retain(|case| case.fault.is_none());
    cases.sort_by_cached_key(|case| Reverse(case.input.metadata().map_or(0, |file| file.len())));
    let (largest, rest) = cases.split_at(cases.len().min(FIRST_TESTS));

    let limit = if derivation.is_some() { PATIENCE } else { problem.limits.time };
    let mut try_on = |solution: &mut JurySolution, cases: &[TestCase]| {
        if solution.failure.is_none() && !context.cancel.is_set() {
            let outcome = run(context, problem, &solution.source, limit, cases, &mut pool);
            solution.note(outcome, context.cancel.is_set());
        }
        solution.failure.is_none()
    };
    // One passes in full first. Then all are timed on the largest tests, and on the rest if there is time.
    let first = solutions.iter_mut().position(|solution| try_on(solution, largest) && try_on(solution, rest));
    if let (Some(first), Some(_)) = (first, derivation) {
        for part in [largest, rest] {
            solutions[first + 1..].iter_mut().for_each(|solution| _ = try_on(solution, part));
        }
    }
    let mut wrong = Vec::new();
    let folder = problem.tests.join("solutions/wa");
    if derivation.is_some_and(|it| it.times_wrong_ones) && folder.is_dir() {
        for source in sources_in(&folder, 1, context.languages)? {
            let run_one = |case| run(context, problem, &source, limit, case, &mut pool).unwrap_or_default();
            let results: Vec<_> = largest.chunks(1).flat_map(run_one).collect();
            wrong.push(JurySolution { slowest: slowest_of(&results), ..solution(source) });
        }
    }
    let mut found = conclude(&solutions, &wrong, total, derivation);
    found.notes.splice(..0, unmade);
    Ok(found)
}

fn run(
    context: &Context,
    problem: &Problem,
    source: &Path,
    limit: Duration,
    cases: &[TestCase],
    pool: &mut Pool,
) -> Result<Vec<CaseResult>> {
    let variant = Variant { limits: Some(problem.limits.with_time(limit)), ..Variant::default() };
    match Judge::of(context, problem, source, variant)? {
        Built::Ready(judge) => Round::until_failure(cases).results(&judge, pool),
        Built::Refused(_) => anyhow::bail!("it gets CE"),
    }
}

/// Of the runs that ended in time.
fn slowest_of(results: &[CaseResult]) -> Option<Duration> {
    let ended = results.iter().filter(|case| case.verdict() != Verdict::TimeLimit);
    ended.filter_map(|case| case.execution?.cpu).max()
}

impl JurySolution {
    fn note(&mut self, outcome: Result<Vec<CaseResult>>, is_late: bool) {
        match outcome {
            Ok(results) => {
                let failed =
                    results.iter().find(|case| case.verdict().is_failure() && case.ruling.partial.is_none());
                self.failure = failed.map(|case| format!("it gets {} on test {}", case.verdict(), case.name));
                self.slowest = self.slowest.max(slowest_of(&results));
                self.passed += results.iter().filter(|case| case.verdict() == Verdict::Accepted).count();
            }
            Err(_) if is_late => {}
            Err(error) => self.failure = error.to_string().lines().next().map(String::from),
        }
    }
}

fn conclude(
    solutions: &[JurySolution],
    wrong: &[JurySolution],
    total: usize,
    derivation: Option<Derivation>,
) -> JuryResults {
    let mut found = JuryResults::default();
    let failure = |one: &JurySolution| Some(format!("{} ({})", one.name, one.failure.as_ref()?));
    let failures: Vec<_> = solutions.iter().filter_map(failure).collect();
    if !failures.is_empty() {
        found.notes.push(format!("accepted in the package, and not here: {}", some_of(&failures, 3)));
    }
    let sound: Vec<_> = solutions.iter().filter(|one| one.failure.is_none()).collect();
    if let Some(best) = sound.iter().min_by_key(|one| Reverse(one.passed)) {
        found.reference = Some(best.name.clone());
        if best.passed < total {
            let share = format!("{} of {}", best.passed, count(total, "test"));
            let note = format!("the reference was seen to pass only {share}; `runner verify` runs them all");
            found.notes.push(note);
        }
    }
    let Some(derivation) = derivation else { return found };
    let timed = sound.iter().copied().chain(wrong).filter_map(|one| Some((one.slowest?, &one.name)));
    let Some((time, name)) = timed.clone().max() else {
        let note = "the time limit is unknown, since no accepted submission could be timed; `runner verify` derives it";
        found.notes.push(note.into());
        return found;
    };
    let whole = sound.iter().filter(|one| one.passed == total).count();
    let all = count(solutions.len(), "accepted solution");
    let trust = match solutions.len() - whole {
        0 => "Every accepted solution was timed on every test".into(),
        others => format!("It may be too low: {others} of {all} did not run on every test"),
    };
    found.notes.push(format!(
        "the time limit is derived on this machine: {} times the {} of {name}, rounded up. {trust}",
        derivation.multiplier,
        Time(time)
    ));
    let steps = (time.as_secs_f64() * derivation.multiplier / derivation.resolution).ceil().max(1.0);
    found.seconds = Some(steps * derivation.resolution);
    found
}
