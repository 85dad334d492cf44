//! `runner add`: save a test from files or from typed text.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Replay;
use crate::model::Status;
use crate::process::END_OF_INPUT;
use crate::report::console::{CYAN, GREEN, PLAIN, Page};
use crate::scaffold::saved_test;
use crate::workspace::{Workspace, shown};

#[derive(clap::Args)]
pub struct Args {
    /// A name, a unique prefix of one, or the path of a source
    problem: String,
    /// Take the input from this file [default: typed or piped]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the answer from this file [default: typed, or none]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let workspace = Workspace::find(None)?;
    // A first test is what makes a source a problem.
    let name =
        workspace.source_named(&args.problem)?.map_or_else(|| workspace.identify(&args.problem), Ok)?;
    let tests = workspace.tests_folder(&name)?;
    if let Some(answer) = &args.answer {
        ensure!(answer.exists(), "there is no answer at {}\nhelp: check the path", answer.display());
    }

    let drafts = tempfile::tempdir()?;
    let (typed_input, typed_answer) = (drafts.path().join("input"), drafts.path().join("answer"));
    let has_input = args.input.is_some() || take_text("input", &typed_input)?;
    let has_answer = args.answer.is_some() || (has_input && take_text("answer", &typed_answer)?);
    ensure!(
        has_input || has_answer,
        "no input was given, so nothing was saved\nhelp: type it, or name it with --input FILE"
    );

    let answer = args.answer.as_deref().unwrap_or(&typed_answer);
    let test = saved_test::save(
        &tests,
        "",
        args.input.as_deref().unwrap_or(&typed_input),
        has_answer.then_some(answer),
    )?;
    let path = shown(&tests.join(&test), Path::new(""));
    let mut page = Page::default();
    page.put(GREEN, "saved ").line(
        PLAIN,
        match has_answer {
            true => format!("{path}.in and {test}.out"),
            false => format!("{path}.in, with no answer: that goes in {test}.out"),
        },
    );
    page.item(
        CYAN,
        "next: ",
        &format!("`{}` judges it", Replay::default().test(Some(&name), None, Some(&test))),
    )
    .print();
    Ok(Status::Accepted)
}

/// Copies standard input up to its next end, and tells whether there was any.
fn take_text(what: &str, path: &Path) -> Result<bool> {
    if io::stdin().is_terminal() {
        Page::default().line(CYAN, format!("Type or paste the {what}, then {END_OF_INPUT}:")).tell();
    }
    Ok(io::copy(&mut io::stdin(), &mut File::create(path)?)? > 0)
}
