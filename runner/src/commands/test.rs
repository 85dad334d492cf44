//! `runner test`: judge solutions on their saved tests.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Replay, chosen_names, source_of};
use crate::build::Builder;
use crate::judge::schedule::Round;
use crate::judge::{Judge, Pool};
use crate::model::{Outcome, Problem, ProblemResult, Status};
use crate::process::{self, Cancel};
use crate::report::console::{self, Page};
use crate::report::progress::Progress;
use crate::report::{json, text};
use crate::workspace::cases::Cases;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a unique prefix of one, or the path of a source [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Judge this file in place of the problem's own, or each source in this folder
    #[arg(long, value_name = "PATH")]
    solution: Option<PathBuf>,
    /// Take the tests from this folder; with --solution, no workspace is needed
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Judge only the test with this exact name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// How many tests run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Stop each solution at its first failed test
    #[arg(long)]
    fail_fast: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Build as this judge does [default: the one in runner.toml, or else eolymp]
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// A problem, or its name and why it cannot be judged.
type Target = Result<Problem, (String, anyhow::Error)>;

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let status = judge_all(args, replay, &mut Pool::new(args.jobs));
    if let (Err(error), Format::Json) = (&status, args.format) {
        json::print_error(&format!("{error:#}"));
    }
    status
}

fn judge_all(args: &Args, replay: &Replay, pool: &mut Pool) -> Result<Status> {
    let workspace = Workspace::find(args.judge.as_deref())?;
    let progress = Progress::default();
    let listener = |event: crate::model::Event| progress.hear(event);
    let builder = Builder::new(&workspace.languages, &workspace.profile, Cancel::default(), &listener);
    let targets = targets(args, &workspace)?;
    let names =
        targets.iter().map(|target| target.as_ref().map_or_else(|(name, _)| name, |problem| &problem.name));
    let width = names.map(|name| name.chars().count()).max().unwrap_or(0);

    let mut results = Vec::new();
    for target in targets {
        let result = match target {
            Ok(problem) => judge_one(args, &builder, &problem, args.solution.as_deref(), pool),
            Err((name, error)) => ProblemResult::not_judged(&name, None, &error),
        };
        progress.clear();
        builder.cancel.check()?;
        if let Outcome::NotJudged(message) = &result.outcome {
            console::error(message);
        } else if args.format == Format::Text {
            let name = Some(&*result.name).filter(|_| !is_loose(args));
            let mut page = Page::default();
            let replay = |case: &str| replay.case(name, args.solution.as_deref(), case);
            text::problem(&mut page, &format!("{:width$}", result.name), &result, &replay);
            page.print();
        }
        results.push(result);
    }
    if args.format == Format::Json {
        json::print(&results);
    }
    Ok(results.iter().map(ProblemResult::status).max().unwrap_or_default())
}

fn judge_one(
    args: &Args,
    builder: &Builder,
    problem: &Problem,
    given: Option<&Path>,
    pool: &mut Pool,
) -> ProblemResult {
    let mut judge = || {
        let source = source_of(problem, given)?;
        let cases = Cases::select(problem, args.case.as_deref())?;
        let round = if args.fail_fast { Round::until_failure(&cases.all) } else { Round::whole(&cases.all) };
        let mut result = round.judge(problem, source, &Judge::of(builder, problem, source)?, pool)?;
        result.warnings.extend(cases.warnings);
        Ok(result)
    };
    judge().unwrap_or_else(|error| {
        ProblemResult::not_judged(&problem.name, source_of(problem, given).ok(), &error)
    })
}

/// Whether the flags name all that is needed, with no problem of a workspace.
fn is_loose(args: &Args) -> bool {
    args.problems.is_empty() && args.solution.is_some() && args.tests.is_some()
}

fn targets(args: &Args, workspace: &Workspace) -> Result<Vec<Target>> {
    if let (true, Some(solution), Some(tests)) = (is_loose(args), &args.solution, &args.tests) {
        let name = solution.file_stem().unwrap_or_default().to_string_lossy();
        return Ok(vec![Ok(workspace.problem_in(tests, &name, &args.settings)?)]);
    }
    let names = match &args.solution {
        Some(solution) if args.problems.is_empty() => vec![Ok(owner_of(solution, workspace)?)],
        _ => chosen_names(workspace, &args.problems)?,
    };
    ensure!(
        names.len() == 1 || (args.solution.is_none() && args.tests.is_none()),
        "--solution and --tests serve one problem at a time\nhelp: name it, as in `runner test PROBLEM --tests DIR`"
    );
    let load = |name: String| {
        let problem = workspace.problem(&name, &args.settings).map_err(|error| (name, error))?;
        Ok(Problem { tests: args.tests.clone().unwrap_or(problem.tests), ..problem })
    };
    Ok(names.into_iter().map(|name| name.and_then(load)).collect())
}

/// The problem that a solution is plainly meant for.
fn owner_of(solution: &Path, workspace: &Workspace) -> Result<String> {
    let (names, real) = (workspace.names()?, solution.canonicalize().unwrap_or_default());
    let holds_it = |name: &&String| {
        workspace
            .tests_folder(name)
            .and_then(|folder| Ok(folder.canonicalize()?))
            .is_ok_and(|folder| real.starts_with(folder))
    };
    let namesake = names.iter().find(|name| solution.file_stem().is_some_and(|stem| stem == name.as_str()));
    match names.iter().find(holds_it).or(namesake).or(names.first().filter(|_| names.len() == 1)) {
        Some(name) => Ok(name.clone()),
        None => bail!(
            "cannot tell which problem {0} solves\nhelp: name it, as in `runner test PROBLEM --solution {0}`",
            solution.display()
        ),
    }
}
