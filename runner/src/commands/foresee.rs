//! `runner foresee`: try a solution on generated extremes, with no reference needed.

use anyhow::Result;

use super::shared::{Output, Subject};
use crate::compile::Built;
use crate::explore::{FORESEE_TIME, Reporting, random_seed};
use crate::foresee::{self, Options};
use crate::judge::Pool;
use crate::model::{Replay, Status, Time};
use crate::process;
use crate::report::progress::Progress;
use crate::report::{checklist, json, text};

#[derive(clap::Args)]
pub struct Args {
    /// How long to look, builds not counted [default: 10s]
    #[arg(long)]
    time: Option<Time>,
    /// The same seed gives the same shapes and values [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save the input of each finding as a test
    #[arg(long)]
    save: bool,
    /// Show every check, the passed ones too
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let (workspace, problem) = args.subject.open()?;
    let options = Options {
        time: args.time.map_or(FORESEE_TIME, |time| time.0),
        seed: args.seed.unwrap_or_else(random_seed),
        reporting: Reporting { replay, solution: args.subject.solution.as_deref(), saves: args.save },
    };
    let progress = Progress::default();
    let outcome = foresee::foresee(&workspace.context(&progress), &problem, &options, &mut Pool::new(None))?;
    progress.clear();

    match (&outcome, args.output.is_json()) {
        (Built::Refused(refusal), true) => json::print_refusal(refusal),
        (Built::Refused(refusal), false) => text::compile_error(refusal).print(),
        (Built::Ready(foresight), true) => json::print_foresight(foresight),
        (Built::Ready(foresight), false) => checklist::foresight(foresight, args.verbose).print(),
    }
    Ok(outcome.ready().map_or(Status::Rejected, |foresight| foresight.status()))
}
