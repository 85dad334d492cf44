//! `runner verify`: the tests are valid, and they tell right solutions from wrong ones.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, bail};

use super::subject::Rules;
use super::{Replay, chosen_names};
use crate::build::Builder;
use crate::clean_text::Text;
use crate::judge::schedule::{Round, in_order};
use crate::judge::{Judge, Pool, Worker};
use crate::model::{Problem, ProblemResult, Protocol, Status, TestCase, Verdict, count, suggest};
use crate::process::{self, Cancel};
use crate::report::console::{self, BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::report::progress::Progress;
use crate::report::text;
use crate::stress::validation::Validation;
use crate::workspace::cases::Cases;
use crate::workspace::{files_in, shown};

const MOST_FLAWS: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// A name, a unique prefix of one, or the path of a source [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How many tests run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: Rules,
}

/// What a folder of `solutions/` promises.
#[derive(Clone, Copy, PartialEq)]
enum Promise {
    Accepted,
    Gets(Verdict),
    /// The ICPC format has no MLE, and files such solutions under run-time errors.
    Crashes,
    Rejected,
}

impl Promise {
    fn of(folder: &str) -> Result<Promise> {
        let known =
            Verdict::REJECTIONS.map(|verdict| (verdict.code().to_lowercase(), Promise::Gets(verdict)));
        let known = [&[("ac".into(), Promise::Accepted), ("rejected".into(), Promise::Rejected)], &known[..]]
            .concat();
        match known.iter().find(|(name, _)| name.eq_ignore_ascii_case(folder)) {
            Some((_, promise)) => Ok(*promise),
            None => bail!(
                "solutions/{folder} is not the folder of a verdict\nhelp: {}",
                suggest(folder, known.iter().map(|(name, _)| name.as_str()))
            ),
        }
    }

    /// Whether one test with this verdict settles the matter.
    fn is_settled_by(self, verdict: Verdict) -> bool {
        match self {
            Promise::Gets(promised) => verdict == promised,
            Promise::Crashes => matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit),
            Promise::Accepted | Promise::Rejected => verdict.is_rejection(),
        }
    }
}

struct Verifier<'a> {
    builder: &'a Builder<'a>,
    progress: &'a Progress,
    replay: &'a Replay,
    pool: Pool,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let workspace = args.rules.workspace()?;
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let mut verifier =
        Verifier { builder: &builder, progress: &progress, replay, pool: Pool::new(args.jobs) };
    let mut status = Status::Accepted;
    for name in chosen_names(&workspace, &args.problems)? {
        let problem =
            name.map_err(|(_, error)| error).and_then(|name| workspace.problem(&name, &args.rules.settings));
        let verified = problem.and_then(|problem| verifier.problem(&problem));
        status = status.max(verifier.or_report(verified)?);
    }
    Ok(status)
}

impl Verifier<'_> {
    /// An error stops only its own part, unless it is Ctrl-C.
    fn or_report(&self, outcome: Result<Status>) -> Result<Status> {
        self.progress.clear();
        self.builder.cancel.check()?;
        Ok(outcome.unwrap_or_else(|error| {
            console::error(&format!("{error:#}"));
            Status::NotJudged
        }))
    }

    fn problem(&mut self, problem: &Problem) -> Result<Status> {
        let cases = Cases::select(problem, None)?;
        let mut page = Page::default();
        page.line(BOLD, &problem.name);
        for warning in &cases.warnings {
            page.item(YELLOW, "  note: ", warning);
        }
        page.print();
        let validated = self.inputs(problem, &cases.all);
        let mut status = self.or_report(validated)?;

        let folder = problem.tests.join("solutions");
        let sources = if folder.is_dir() { files_in(&folder, usize::MAX, None)? } else { Vec::new() };
        let mut judged = 0;
        for source in &sources {
            if self.builder.languages.of(source).is_err() {
                let note =
                    format!("{} is in no known language, and was not judged", shown(source, &problem.tests));
                Page::default().item(YELLOW, "  note: ", &note).print();
                continue;
            }
            let verified = self.solution(problem, &cases.all, source, &shown(source, &folder));
            status = status.max(self.or_report(verified)?);
            judged += 1;
        }
        if judged == 0 {
            Page::default()
                .line(DIM, "  --    no other solutions: they go in solutions/ac, solutions/wa and so on")
                .print();
        }
        Ok(status)
    }

    fn inputs(&mut self, problem: &Problem, cases: &[TestCase]) -> Result<Status> {
        let (validation, mut page) = (Validation::prepare(self.builder, problem)?, Page::default());
        if !validation.exists() {
            page.line(DIM, "  --    inputs not validated: problem.toml has no input_format or validator")
                .print();
            return Ok(Status::Accepted);
        }
        let (exempt, cases): (Vec<_>, Vec<_>) =
            cases.iter().partition(|case| problem.unvalidated.contains(&case.name));
        self.progress.count("validating", cases.len() as u64);
        let mut flaws = Vec::new();
        let flaw = |worker: &mut Worker, index: usize, cancel: &Cancel| {
            validation.flaw(
                &Text::open(&cases[index].input, problem.clean_tests)?,
                &mut worker.launcher,
                cancel,
            )
        };
        in_order(
            self.pool.workers(cases.len())?,
            0..cases.len(),
            &self.builder.cancel,
            flaw,
            |index, flaw| {
                self.progress.step();
                let is_error = flaw.is_err();
                flaws.extend(
                    flaw.transpose()
                        .map(|flaw| flaw.map(|flaw| format!("{}: {flaw}", cases[index].input.display()))),
                );
                if is_error { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        let flaws: Vec<String> = flaws.into_iter().collect::<Result<_>>()?;
        self.progress.clear();
        self.builder.cancel.check()?;

        for flaw in flaws.iter().take(MOST_FLAWS) {
            page.item(RED.bold(), "  FAIL  ", flaw);
        }
        if flaws.is_empty() {
            let exempt =
                if exempt.is_empty() { String::new() } else { format!("  {} unvalidated", exempt.len()) };
            page.put(GREEN, "  ok    ").put(PLAIN, count(cases.len(), "valid input")).line(DIM, exempt);
        } else {
            let help = format!(
                "{} in all. A test that breaks its statement on purpose goes under `unvalidated`",
                count(flaws.len(), "invalid input")
            );
            page.item(console::CYAN, "  help: ", &help);
        }
        for name in problem.unvalidated.iter().filter(|name| exempt.iter().all(|case| case.name != **name)) {
            page.item(
                YELLOW,
                "  note: ",
                &format!("`unvalidated` names `{name}`, and there is no such test"),
            );
        }
        page.print();
        Ok(if flaws.is_empty() { Status::Accepted } else { Status::Rejected })
    }

    fn solution(
        &mut self,
        problem: &Problem,
        cases: &[TestCase],
        source: &Path,
        name: &str,
    ) -> Result<Status> {
        let promise = match Promise::of(name.split('/').next().unwrap_or_default())? {
            Promise::Gets(Verdict::RuntimeError) if problem.protocol == Protocol::Icpc => Promise::Crashes,
            promise => promise,
        };
        let round = Round { stop_at: &|verdict| promise.is_settled_by(verdict), ..Round::whole(cases) };
        let result =
            round.judge(problem, source, &Judge::of(self.builder, problem, source)?, &mut self.pool)?;
        self.progress.clear();

        let witness = result.cases().iter().find(|case| promise.is_settled_by(case.verdict()));
        let is_kept = match promise {
            _ if result.verdict() == Verdict::JudgeError => false,
            Promise::Accepted => result.verdict() == Verdict::Accepted,
            _ => witness.is_some() || promise.is_settled_by(result.verdict()),
        };
        let got = match witness.filter(|_| is_kept).or(result.deciding_case()) {
            Some(case) => format!("{} on test {}", case.verdict(), case.name),
            None => result.verdict().to_string(),
        };
        let mut page = Page::default();
        if is_kept {
            page.put(GREEN, "  ok    ").put(PLAIN, name).line(DIM, format!("  {got}")).print();
            return Ok(Status::Accepted);
        }
        self.broken_promise(&mut page, promise, &result, &format!("{name} gets {got}"));
        page.print();
        Ok(result.verdict().status().max(Status::Rejected))
    }

    fn broken_promise(&self, page: &mut Page, promise: Promise, result: &ProblemResult, fact: &str) {
        let promised = match promise {
            Promise::Accepted => "AC",
            Promise::Gets(verdict) => verdict.code(),
            Promise::Crashes => "RE or MLE",
            Promise::Rejected => "a rejection",
        };
        page.item(RED.bold(), "  FAIL  ", &format!("{fact}, but its folder promises {promised}"));
        if result.verdict() == Verdict::Accepted {
            page.item(
                console::CYAN,
                "  help: ",
                "add a test that exposes its fault, or move it to solutions/ac",
            );
        }
        text::details(page, result, &|case| {
            self.replay.test(Some(&result.name), result.solution.as_deref(), Some(case))
        });
    }
}
