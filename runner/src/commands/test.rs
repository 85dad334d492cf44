//! `runner test`: judge solutions on their saved tests.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::shared::lone_file;
use crate::judge::Pool;
use crate::model::{Diagnostic, Replay, Sheet, Status};
use crate::process::{self, Cancel};
use crate::report::progress::Progress;
use crate::report::sheets::{self, Format, SheetReport};
use crate::report::{console, json};
use crate::rounds::{self, Options, Rounds, Watched};
use crate::workspace::{Choice, Settings, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Judge only the test with this exact name
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Judge the checked build, which stops at an overflow or a bad index and shows the calls
    #[arg(long)]
    debug: bool,
    /// How many tests run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Stop each solution at its first failed test
    #[arg(long)]
    fail_fast: bool,
    /// Judge again whenever a source, a test or a setting is saved
    #[arg(long)]
    watch: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(args: &Args, replay: &Replay) -> Result<Status> {
    process::catch_interrupts();
    let Args { fail_fast, debug, .. } = *args;
    let options = Options { choice: &args.choice, case: args.case.as_deref(), fail_fast, debug };
    let mut rounds = Rounds::new(options, Pool::new(args.jobs));
    if !args.watch {
        return round(args, replay, &mut rounds, Cancel::default());
    }
    let tell = |event: Watched| match event {
        Watched::Failed(error) => {
            if args.format == Format::Json {
                json::print_error(&Diagnostic::of(error));
            }
            console::tell(&Diagnostic::of(error));
            sheets::go_on()
        }
        Watched::Waiting => sheets::waiting(),
        Watched::Changed(path) => sheets::changed(path),
    };
    rounds::watch(&mut rounds, &|rounds, cancel| round(args, replay, rounds, cancel).map(drop), &tell)?;
    Ok(Status::Interrupted)
}

fn round(args: &Args, replay: &Replay, rounds: &mut Rounds, cancel: Cancel) -> Result<Status> {
    let workspace = Workspace::find(args.settings.judge.as_deref())?;
    let flags = &args.settings;
    let lone = |word: &str| lone_file(&workspace, word, args.choice.tests.as_deref(), flags);
    let targets = workspace.targets(&args.choice, flags, &lone)?;
    targets.notes.iter().for_each(console::tell);
    let report = SheetReport {
        format: args.format,
        replay,
        names_problem: !args.choice.is_loose(),
        solution: args.choice.solution.as_deref(),
        width: targets.all.iter().map(|target| target.name.chars().count()).max().unwrap_or(0),
    };
    let progress = Progress::default();
    let mut context = workspace.context(&progress);
    context.cancel = cancel;
    let show = |sheet: &Sheet| {
        progress.clear();
        report.one(sheet);
    };
    let sheets = rounds.judge(&context, &targets.all, &show)?;
    report.all(&sheets);
    Ok(sheets.iter().flat_map(|sheet| &sheet.results).map(|result| result.status()).max().unwrap_or_default())
}
