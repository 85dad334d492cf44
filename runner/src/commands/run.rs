//! `runner run`: run a solution on typed or piped input, with live output.

use std::io::IsTerminal;

use anyhow::{Result, ensure};

use super::source_of;
use super::subject::Subject;
use crate::build::{Purpose, Recipe};
use crate::judge::{Judge, Worker};
use crate::model::{Size, Status, Time, Verdict};
use crate::process::{self, END_OF_INPUT};
use crate::report::console::{CYAN, DIM, PLAIN, Page};
use crate::report::progress::Progress;
use crate::report::text;
use crate::workspace::cases::Cases;

/// An unoptimised build is about this much slower.
const DEBUG_SLOWDOWN: u32 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Take the input of the test with this exact name [default: typed or piped]
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Build unoptimised with overflow checks and debug information, and allow ten times the time
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: &Args) -> Result<Status> {
    let (workspace, problem) = args.subject.open()?;
    ensure!(
        problem.interactor.is_none() || args.case.is_none(),
        "the tests of an interactive problem are its interactor's secret\n\
         help: leave out --case and play the interactor yourself, or use `runner test`"
    );
    let case = args.case.as_deref().map(|name| Cases::select(&problem, Some(name))).transpose()?;
    let (purpose, slowdown) =
        if args.debug { (Purpose::Debug, DEBUG_SLOWDOWN) } else { (Purpose::Judged, 1) };
    let limits = problem.limits.with_time(problem.limits.time * slowdown);
    let problem = problem.without_helpers(limits);

    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let source = source_of(&problem, args.subject.solution.as_deref())?;
    let prepared = Judge::prepare(&builder, &problem, Recipe::new(source, purpose, &limits))?;
    progress.clear();
    let mut page = Page::default();
    let judge = match prepared {
        Ok(judge) => judge,
        Err(words) => {
            text::compile_error(&words).tell();
            return Ok(Status::Rejected);
        }
    };
    if args.debug {
        page.put(CYAN, "for a debugger: ").line(PLAIN, judge.solution.binary.display().to_string());
    }
    if case.is_none() && std::io::stdin().is_terminal() {
        page.line(CYAN, format!("Type the input, then {END_OF_INPUT}:"));
    }
    page.tell();

    // Typing into a named input file cannot be cancelled, so there Ctrl-C keeps its usual force.
    if problem.input_file.is_none() {
        process::catch_interrupts();
    }
    let result = judge.live(&mut Worker::start()?, case.as_ref().map(|cases| &*cases.all[0].input))?;
    let mut page = Page::default();
    if result.verdict() != Verdict::Accepted {
        text::case(page.blank(), &problem.name, &result, "");
    } else if let Some((time, memory)) = result.execution.and_then(|run| run.cpu.zip(run.memory))
        && std::io::stderr().is_terminal()
    {
        page.line(DIM, format!("[{}, {}; the output was not checked]", Time(time), Size(memory)));
    }
    page.tell();
    Ok(result.verdict().status())
}
