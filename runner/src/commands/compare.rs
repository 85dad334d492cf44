//! `runner compare`: one comparison, with no workspace needed.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::judge;
use crate::model::{Checker, Status};
use crate::process;
use crate::report::progress::Progress;
use crate::report::text;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// What a solution printed
    output: PathBuf,
    /// What it should have printed
    answer: PathBuf,
    /// The test's input, for a checker program
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: Args) -> Result<Status> {
    // A workspace lends its languages to a checker program, and none of its defaults.
    let workspace = match args.settings.checker {
        Some(Checker::Program(_)) => Workspace::find(None)?,
        _ => Workspace::open(None, None)?,
    };
    let problem = args.settings.resolve("compare", Path::new(""), &workspace.profile)?;
    process::catch_interrupts();
    let progress = Progress::default();
    let context = workspace.context(&progress);
    let result = judge::compare(&context, &problem, &args.output, &args.answer, args.input.as_deref())?;
    progress.clear();
    text::comparison(&result, &problem.checker.to_string()).print();
    Ok(result.verdict().status())
}
