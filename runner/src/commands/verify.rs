//! `runner verify`: the tests are valid, and they tell right solutions from wrong ones.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::shared::Output;
use crate::judge::Pool;
use crate::model::{Replay, Status, worst_status};
use crate::process;
use crate::report::progress::Progress;
use crate::report::{checklist, console, json};
use crate::verify::verify;
use crate::workspace::{Choice, Settings, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a unique prefix of one, or the path of a source [default: every problem]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// How many tests run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let workspace = Workspace::find(args.settings.judge.as_deref())?;
    let choice = Choice { problems: args.problems.clone(), ..Choice::default() };
    let targets = workspace.targets(&choice, &args.settings, &|_| Ok(None))?;
    targets.notes.iter().for_each(console::tell);
    let progress = Progress::default();
    let context = workspace.context(&progress);
    let mut pool = Pool::new(args.jobs);
    let mut all = Vec::new();
    for target in &targets.all {
        let show = |page: console::Printout| {
            progress.clear();
            if !args.output.is_json() {
                page.print();
            }
        };
        show(console::Printout::of_line(console::BOLD, &target.name));
        all.push(verify(&context, target, &mut pool, &|check| show(checklist::verified(check, replay)))?);
    }
    if args.output.is_json() {
        json::print_verifications(&all);
    }
    Ok(worst_status(all.iter().flat_map(|verification| verification.findings())))
}
