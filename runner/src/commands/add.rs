//! `runner add`: save a test from files or from typed text.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::clean_text::Text;
use crate::model::{Replay, Status};
use crate::process::END_OF_INPUT;
use crate::report::{console, saved};
use crate::scaffold::saved_test;
use crate::workspace::Workspace;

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

pub fn run(args: Args, replay: &Replay) -> Result<Status> {
    let workspace = Workspace::find(None)?;
    // A first test is what makes a source a problem.
    let name =
        workspace.source_named(&args.problem)?.map_or_else(|| workspace.identify(&args.problem), Ok)?;
    let test = saved_test::add(&workspace, &name, args.input.as_deref(), args.answer.as_deref(), &typed)?;
    saved::added(&name, &test, replay).print();
    Ok(Status::Accepted)
}

/// Standard input, up to its next end.
pub(super) fn typed(what: &str) -> Result<Text> {
    if io::stdin().is_terminal() {
        console::prompt(&format!("Type or paste the {what}, then {END_OF_INPUT}:"));
    }
    let mut draft = tempfile::tempfile()?;
    io::copy(&mut io::stdin(), &mut draft)?;
    Ok(Text::raw(draft, Path::new(what)))
}
