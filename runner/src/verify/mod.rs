//! `runner verify`: the tests are valid, and they tell right solutions from wrong ones.

mod promise;
mod valid_answers;
mod valid_inputs;
mod weak_tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::compile::Context;
use crate::judge::{Judge, Pool, Round, Variant, build_all, prepare_headers};
use crate::model::{
    Code, Diagnostic, Place, Problem, ProblemResult, Protocol, Status, TestCase, Verdict, Verification,
    Verified, count, points, shown,
};
use crate::suite;
use crate::workspace::{Target, files_in};
use promise::Promise;

struct Verifier<'a> {
    context: &'a Context<'a>,
    pool: &'a mut Pool,
    checks: Vec<Verified>,
    /// Gets each check as it ends.
    show: &'a dyn Fn(&Verified),
    /// Some declared tests could not be found or made.
    lacks_tests: bool,
}

/// An error stops only its own part, unless it is Ctrl-C.
pub fn verify(
    context: &Context,
    target: &Target,
    pool: &mut Pool,
    show: &dyn Fn(&Verified),
) -> Result<Verification> {
    let mut verifier = Verifier { context, pool, checks: Vec::new(), show, lacks_tests: false };
    match &target.problem {
        Ok(problem) => {
            let outcome = verifier.problem(problem);
            verifier.or_record(outcome)?;
        }
        Err(error) => verifier.add(Diagnostic::of(error)),
    }
    Ok(Verification { problem: target.name.clone(), checks: verifier.checks })
}

impl Verifier<'_> {
    /// A broken helper is named once, however many solutions meet it.
    fn add(&mut self, finding: Diagnostic) {
        if self.checks.iter().all(|check| check.finding != finding) {
            self.push(Verified { finding, result: None });
        }
    }

    fn push(&mut self, check: Verified) {
        (self.show)(&check);
        self.checks.push(check);
    }

    /// An ICPC package may leave its time limit to be derived from its accepted solutions.
    fn with_time_limit(
        &mut self,
        problem: &Problem,
        cases: &[TestCase],
        sources: &[&PathBuf],
    ) -> Result<Problem> {
        let is_unknown = !problem.has_time_limit && problem.protocol == Protocol::Icpc;
        let mut slowest = None;
        let accepted = problem.tests.join("solutions/ac");
        for source in sources.iter().filter(|source| is_unknown && source.starts_with(&accepted)) {
            let limits = Some(problem.limits.with_time(Duration::from_secs(30)));
            let judge = Judge::of(self.context, problem, source, Variant { limits, ..Variant::default() })?;
            let result = Round::until_failure(cases).judge(problem, source, &judge, self.pool)?;
            if !result.verdict().is_failure() {
                slowest = slowest.max(result.slowest());
            }
        }
        let Some(slowest) = slowest else { return Ok(problem.clone()) };
        let seconds = (5 * slowest).as_secs() + 1;
        let note = Diagnostic::note(format!(
            "there is no time limit, so {seconds} s is used: five times the slowest accepted solution"
        ));
        self.add(note.help(format!("write time_limit = \"{seconds}s\" in problem.toml")));
        Ok(Problem { limits: problem.limits.with_time(Duration::from_secs(seconds)), ..problem.clone() })
    }

    fn or_record(&mut self, outcome: Result<()>) -> Result<()> {
        self.context.cancel.check()?;
        if let Err(error) = outcome {
            self.add(Diagnostic::of(&error));
        }
        Ok(())
    }

    fn problem(&mut self, problem: &Problem) -> Result<()> {
        let mut cases = suite::tests(self.context, problem, None, self.pool)?;
        let unmade: Vec<_> = cases.all.iter().filter_map(|case| case.fault.as_deref()).collect();
        if let Some(&first) = unmade.first() {
            let message =
                format!("{} cannot be judged; the first: {first}", count(unmade.len(), "declared test"));
            self.add(Diagnostic { message, ..first.clone() });
        }
        // The rest can still tell something of each solution.
        self.lacks_tests = !unmade.is_empty();
        cases.all.retain(|case| case.fault.is_none());
        cases.notes.into_iter().for_each(|note| self.add(note));
        let inputs = valid_inputs::check(self.context, problem, &cases.all, self.pool);
        let answers = valid_answers::check(problem, &cases.all);
        for outcome in [inputs, answers, weak_tests::check(problem, &cases.all)] {
            let outcome = outcome.map(|findings| findings.into_iter().for_each(|finding| self.add(finding)));
            self.or_record(outcome)?;
        }

        let folder = problem.tests.join("solutions");
        let files = if folder.is_dir() { files_in(&folder, usize::MAX, None)? } else { Vec::new() };
        let (sources, others): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| self.context.languages.of(file).is_ok());
        for file in others {
            let name = shown(file, &problem.tests);
            self.add(Diagnostic::note(format!("{name} is in no known language, and was not judged")));
        }
        if sources.is_empty() {
            let message = "no other solutions: they go in solutions/ac, solutions/wa and so on";
            self.add(Diagnostic::unknown(Code::Promise, message));
        }
        let recipes: Vec<_> =
            sources.iter().map(|source| Judge::recipe(problem, Path::new("."), source)).collect();
        prepare_headers(self.context, &recipes, self.pool);
        build_all(self.context, &recipes, self.pool)?;
        let problem = &self.with_time_limit(problem, &cases.all, &sources)?;
        for source in sources {
            let outcome = self.solution(problem, &cases.all, source, &shown(source, &folder));
            self.or_record(outcome)?;
        }
        Ok(())
    }

    fn solution(&mut self, problem: &Problem, cases: &[TestCase], source: &Path, name: &str) -> Result<()> {
        let promise = Promise::of(name.split('/').next().unwrap_or_default(), problem.protocol)?;
        let stop_at = |verdict| promise.is_settled_by(verdict) || verdict == Verdict::JudgeError;
        let judge = Judge::of(self.context, problem, source, Variant::default())?;
        let round =
            Round { stop_at: &stop_at, skips_lost_groups: promise.is_of_points(), ..Round::whole(cases) };
        let mut result = round.judge(problem, source, &judge, self.pool)?;

        let is_kept = promise.is_kept_by(&result);
        let witness = result.cases().iter().find(|case| is_kept && promise.is_settled_by(case.verdict()));
        let witness = witness.or(result.deciding_case());
        let mut got = witness
            .map_or(result.verdict().to_string(), |case| format!("{} on test {}", case.verdict(), case.name));
        if promise.is_of_points() {
            let (earned, full) = result.points();
            got = format!("{} of {} points, {got}", points(earned), points(full));
        }
        let promised = promise.words();
        let passes_wrongly = !is_kept && result.verdict() == Verdict::Accepted;
        if self.lacks_tests && passes_wrongly {
            let message =
                format!("{name} passes the tests that are here, and its folder promises {promised}");
            self.add(Diagnostic::unknown(Code::Promise, message));
            return Ok(());
        }
        let mut finding = if is_kept {
            let caveat = if self.lacks_tests { ", of the tests that are here" } else { "" };
            Diagnostic::ok(Code::Promise, format!("{name}  {got}{caveat}"))
        } else {
            let code =
                if result.verdict().status() == Status::NotJudged { Code::Setup } else { Code::Promise };
            Diagnostic::error(code, format!("{name} gets {got}, but its folder promises {promised}"))
        };
        if passes_wrongly {
            finding = finding.help("add a test that it fails, or move it to solutions/ac");
        }
        finding.input = witness.map(|case| case.input.clone());
        finding.place = Some(Place { path: source.into(), ..Place::default() });

        // Tests were skipped once the verdict was settled.
        result.score.take_if(|_| !promise.is_of_points());
        let fault_of = |result: &ProblemResult| {
            Some(result.with_verdict(Verdict::JudgeError).next()?.ruling.help.clone())
        };
        let mut earlier = self.checks.iter().filter_map(|check| fault_of(check.result.as_ref()?));
        if fault_of(&result).is_some_and(|fault| earlier.any(|known| known == fault)) {
            let message = "the same fault keeps other solutions from being judged";
            self.add(Diagnostic::unknown(Code::Promise, message));
        } else {
            self.push(Verified { finding, result: if is_kept { None } else { Some(result) } });
        }
        Ok(())
    }
}
