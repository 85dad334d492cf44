//! `runner compare`: one comparison, with no workspace needed.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::check::{Check, Texts};
use crate::clean_text::Text;
use crate::judge::schedule::quirks_note;
use crate::model::{Checker, Status};
use crate::process::{self, Launcher};
use crate::report::console::{Page, YELLOW};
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
    let output = Text::open(&args.output, false)?;
    let answer = Text::open(&args.answer, problem.clean_tests)?;
    let input = args.input.map(|path| Text::open(&path, problem.clean_tests)).transpose()?;

    process::catch_interrupts();
    let progress = Progress::default();
    let builder = workspace.builder(&progress);
    let texts = Texts { input: input.as_ref(), output: &output, answer: Some(&answer) };
    let ruling = Check::prepare(&builder, &problem)?.rule(texts, &mut Launcher::start()?, &builder.cancel)?;

    progress.clear();
    let mut page = Page::default();
    text::ruling(&mut page, &args.output.display().to_string(), &ruling, &problem.checker.to_string(), "");
    for note in ruling.warning.iter().chain(&quirks_note(answer.quirks.take())) {
        page.item(YELLOW, "  note: ", note);
    }
    page.print();
    Ok(ruling.verdict.status())
}
