//! `runner add`: save a test from files or from typed text.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Replay;
use crate::clean_text::Text;
use crate::model::Status;
use crate::process::END_OF_INPUT;
use crate::report::console::{CYAN, GREEN, PLAIN, Page};
use crate::scaffold::saved_test;
use crate::workspace::{Settings, Workspace, shown};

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
    // A wrong path is refused before anything is typed.
    let open = |path: &Option<PathBuf>| path.as_deref().map(|path| Text::open(path, false)).transpose();
    let (input, answer) = (open(&args.input)?, open(&args.answer)?);
    let input = input.map_or_else(|| typed("input"), Ok)?;
    ensure!(
        input.size()? > 0 || args.input.is_some() || answer.is_some(),
        "no input was given, so nothing was saved\nhelp: type it, or name it with --input FILE"
    );
    let needs_none =
        workspace.problem(&name, &Settings::default()).is_ok_and(|problem| problem.judges_lone_input());
    let answer = match answer {
        None if !needs_none => {
            Some(typed("answer")?).filter(|answer| answer.size().is_ok_and(|size| size > 0))
        }
        given => given,
    };

    let test = saved_test::save(&tests, "", input.reader()?, answer.as_ref().map(Text::reader).transpose()?)?;
    let path = shown(&tests.join(&test), Path::new(""));
    let mut page = Page::default();
    page.put(GREEN, "saved ").line(
        PLAIN,
        match answer {
            Some(_) => format!("{path}.in and {test}.out"),
            None if needs_none => format!("{path}.in"),
            None => format!("{path}.in, with no answer: that goes in {test}.out"),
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

/// Standard input, up to its next end.
fn typed(what: &str) -> Result<Text> {
    if io::stdin().is_terminal() {
        Page::default().line(CYAN, format!("Type or paste the {what}, then {END_OF_INPUT}:")).tell();
    }
    let mut draft = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut draft)?;
    Ok(Text::raw(draft, Path::new(what)))
}
