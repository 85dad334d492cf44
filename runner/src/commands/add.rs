//! `runner add`: save a test from files or from typed text.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::clean_text::Text;
use crate::model::{Replay, Status};
use crate::process::END_OF_INPUT;
use crate::report::{console, saved};
use crate::scaffold::{saved_test, skeleton};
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
    /// Write a checker to fill in, in place of a test
    #[arg(long, conflicts_with_all = ["input", "answer"])]
    checker: bool,
    /// The same for an interactor
    #[arg(long, conflicts_with_all = ["input", "answer"])]
    interactor: bool,
    /// The same for a brute force, which gives `stress` its answers
    #[arg(long, conflicts_with_all = ["input", "answer"])]
    reference: bool,
    /// The same for a generator of inputs
    #[arg(long, conflicts_with_all = ["input", "answer"])]
    generator: bool,
}

pub fn run(args: Args, replay: &Replay) -> Result<Status> {
    let workspace = Workspace::find(None)?;
    // A first test is what makes a source a problem.
    let name =
        workspace.source_named(&args.problem)?.map_or_else(|| workspace.identify(&args.problem), Ok)?;
    let helpers = [
        ("checker", args.checker),
        ("interactor", args.interactor),
        ("reference", args.reference),
        ("generator", args.generator),
    ];
    let keys: Vec<_> = helpers.into_iter().filter(|(_, is_asked)| *is_asked).map(|(key, _)| key).collect();
    if !keys.is_empty() {
        saved::skeletons(&skeleton::add(&workspace, &name, &keys)?).print();
        return Ok(Status::Accepted);
    }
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
