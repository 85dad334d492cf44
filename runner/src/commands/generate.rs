//! `runner gen`: write tests, answered by the reference.

use anyhow::Result;

use super::shared::{Output, problem_named};
use crate::explore::random_seed;
use crate::judge::Pool;
use crate::model::{Diagnostic, Status};
use crate::new_tests::{Options, write_tests};
use crate::process::{self, Cancelled};
use crate::report::progress::Progress;
use crate::report::{console, json, saved};
use crate::suite::write_answers;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a prefix, a contest's letter, or a source file [default: this folder's, or the one edited last]
    problem: Option<String>,
    /// How many tests to write [default: 10, or with --max one for each shape]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    count: Option<u64>,
    /// The same seed gives the same tests [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the largest inputs that the description allows
    #[arg(long)]
    max: bool,
    /// Write into this group, and keep its rules
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Write no new tests, only the answers that the saved inputs lack
    #[arg(long, conflicts_with_all = ["count", "seed", "max", "group"])]
    answers: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args) -> Result<Status> {
    process::catch_interrupts();
    let workspace = Workspace::find(None)?;
    let name = problem_named(&workspace, args.problem.as_deref())?;
    let problem = workspace.problem(&name, &args.settings)?;
    let seed = args.seed.unwrap_or_else(random_seed);
    let order = Options { count: args.count, seed, largest: args.max, group: args.group.clone() };
    let progress = Progress::default();
    let context = workspace.context(&progress);
    let generated = if args.answers {
        write_answers(&context, &problem, &mut Pool::new(None))?
    } else {
        write_tests(&context, &problem, &order)?
    };
    progress.clear();

    if args.output.is_json() {
        json::print_generated(&generated);
    } else {
        saved::generated(&generated);
    }
    Ok(match &generated.error {
        None => Status::Accepted,
        Some(error) if error.is::<Cancelled>() => Status::Interrupted,
        Some(error) => {
            console::tell(&Diagnostic::of(error));
            Status::NotJudged
        }
    })
}
