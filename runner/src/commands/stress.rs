//! `runner stress`: find the smallest input that breaks a solution.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::subject::Subject;
use super::{Replay, source_of};
use crate::check::excerpt;
use crate::judge::{Judge, Pool};
use crate::model::{Find, Status, Tally, TestCase, Time};
use crate::process;
use crate::report::console::{CYAN, GREEN, PLAIN, Page, RED, YELLOW};
use crate::report::progress::Progress;
use crate::report::{hunt, text};
use crate::scaffold::{NewFiles, saved_test};
use crate::stress::lab::{self, Lab};
use crate::stress::search::{Hunt, Trial};
use crate::workspace::cases::Cases;
use crate::workspace::shown;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 20;

#[derive(clap::Args)]
#[command(after_help = include_str!("stress_help.txt"))]
pub struct Args {
    /// The same seed gives the same find [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many tries
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Stop after this long [default: 10s, unless --runs is given]
    #[arg(long)]
    time: Option<Time>,
    /// Shrink the test with this exact name, in place of searching
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// How many tries run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let (workspace, problem) = args.subject.open()?;
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let roomy = lab::for_reference(&problem);
    let lab = Lab::prepare(&builder, &problem, &roomy)?;
    match args.case {
        None => lab.needs_source()?,
        Some(_) => ensure!(
            lab.validation.exists(),
            "nothing tells a valid input from another, so none can be shrunk\nhelp: add input_format or a validator to problem.toml"
        ),
    }
    lab.needs_answers()?;
    let judge = match Judge::of(&builder, &problem, source_of(&problem, args.subject.solution.as_deref())?)? {
        Ok(judge) => judge,
        Err(words) => {
            progress.clear();
            text::compile_error(&words).print();
            return Ok(Status::Rejected);
        }
    };

    progress.say("searching");
    let hunt = Hunt {
        lab: &lab,
        judge: &judge,
        seed: args.seed.unwrap_or_else(super::random_seed),
        runs: args.runs.map(usize::from),
        time: args.time.map(|time| time.0).or(args.runs.is_none().then_some(DEFAULT_TIME)),
        listener: &|tally, size| progress.reword(|| hunt::live_line(tally, size)),
    };
    let (mut pool, mut tally, mut page) = (Pool::new(args.jobs), Tally::default(), Page::default());
    let start = args.case.as_deref().map(|name| Cases::select(&problem, Some(name))).transpose()?;
    let start = start.as_ref().map(|cases| &cases.all[0]);
    let has_answer = start.is_some_and(|case| case.answer.is_some());
    let trial = match start {
        Some(case) => hunt.saved(pool.one()?, case)?.map(|find| Trial::Failed(find.into())),
        None => hunt.search(&mut pool, &mut tally)?,
    };
    let searched =
        args.case.as_ref().map_or_else(|| hunt::totals(&tally, hunt.seed), |name| format!("test {name}"));
    let outcome = match trial {
        Some(Trial::Failed(mut find)) => {
            let first = find.input.clone();
            // Whatever stops the shrinking, the find is saved.
            let shrunk = hunt.shrink(pool.one()?, &mut find, &mut tally);
            hunt::headline(
                &mut page,
                RED,
                &format!("found {}", find.result.verdict()),
                &format!(" in {searched}"),
            );
            page.line(PLAIN, hunt::shrinking(lab.validation.exists(), &first, &find, &tally));
            let same_as = args.case.clone().filter(|_| first == find.input && has_answer);
            save_and_show(&mut page, args, replay, &hunt, &mut pool, *find, same_as)
                .and(shrunk)
                .map(|()| Status::Rejected)
        }
        Some(Trial::ReferenceCrashed(crash)) => blame_reference(&mut page, &hunt, &crash, &searched),
        _ if builder.cancel.is_set() => {
            hunt::headline(&mut page, YELLOW, "stopped", &format!(" with no failure in {searched}"));
            Ok(Status::Interrupted)
        }
        _ if tally.passed == 0 && args.case.is_none() => {
            Err(anyhow::anyhow!("no input could be checked in {searched}\nhelp: see the warnings above"))
        }
        _ => {
            hunt::headline(&mut page, GREEN, "no failure", &format!(" in {searched}"));
            Ok(Status::Accepted)
        }
    };
    progress.clear();
    hunt::caveats(&mut page, &tally, lab.has_generator());
    page.print();
    outcome
}

fn save_and_show(
    page: &mut Page,
    args: &Args,
    replay: &Replay,
    hunt: &Hunt,
    pool: &mut Pool,
    mut find: Find,
    same_as: Option<String>,
) -> Result<()> {
    let problem = hunt.lab.problem;
    let stem = if find.result.limits_only { "limits/stress-" } else { "stress-" };
    let saved = same_as
        .map_or_else(|| saved_test::save(&problem.tests, stem, &find.input[..], find.answer.as_deref()), Ok);
    if let Ok(name) = &saved {
        let case = TestCase {
            input: problem.tests.join(format!("{name}.in")),
            limits_only: true,
            ..TestCase::default()
        };
        hunt.judge.trace_panic(pool.one()?, &case, &mut find.result);
    }
    find.result.ruling.evidence.input = Some(excerpt::head(&find.input[..], SHOWN_LINES)?);
    let answer = find.answer.as_deref().map(|answer| excerpt::head(answer, SHOWN_LINES)).transpose()?;
    let title = saved.as_ref().map_or("the find".into(), |name| format!("test {name}"));
    hunt::find(page, &title, &find, &problem.checked_by(), answer.as_ref());

    let name = saved?;
    let with = if find.answer.is_some() { ", with its answer" } else { "" };
    page.put(CYAN, "  saved:  ")
        .line(PLAIN, format!("{}.in{with}", shown(&problem.tests.join(&name), Path::new(""))));
    page.put(CYAN, "  replay: ")
        .line(PLAIN, replay.test(Some(&problem.name), args.subject.solution.as_deref(), Some(&name)));
    Ok(())
}

/// Its input is no test, since nothing can answer it.
fn blame_reference(page: &mut Page, hunt: &Hunt, crash: &Find, searched: &str) -> Result<Status> {
    let problem = hunt.lab.problem;
    let reference = problem.reference.as_deref().unwrap_or(Path::new("")).display();
    hunt::headline(page, YELLOW, "the reference crashed", &format!(" in {searched}"));
    hunt::find(page, &reference.to_string(), crash, "", None);
    let path = problem.tests.join(
        saved_test::next_name(&problem.tests, &format!("reference-crash-seed-{}-", hunt.seed)) + ".txt",
    );
    let mut files = NewFiles::default();
    files.write(&path, &crash.input[..])?;
    files.keep();
    bail!(
        "the reference {reference} is at fault, not the solution; its input is saved as {}\n\
         help: mend it, or narrow the inputs if this one breaks the statement; then search again with `--seed {}`",
        path.display(),
        hunt.seed
    )
}
