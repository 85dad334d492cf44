//! One file for each command. They choose what to judge and print the result.

pub mod add;
mod class;
pub mod compare;
pub mod generate;
pub mod import;
pub mod init;
pub mod listen;
pub mod new;
pub mod paste;
mod replay;
pub mod run;
pub mod stress;
mod subject;
mod targets;
pub mod test;
pub mod verify;
pub mod watch;

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use replay::Replay;

use crate::model::{Problem, some_of};
use crate::report::console;
use crate::workspace::Workspace;

/// The problems that the user named, or else all of them.
fn chosen_names(
    workspace: &Workspace,
    words: &[String],
) -> Result<Vec<Result<String, (String, anyhow::Error)>>> {
    workspace.root()?;
    if !words.is_empty() {
        let mut chosen: Vec<_> = words
            .iter()
            .map(|word| workspace.identify(word).map_err(|error| (word.clone(), error)))
            .collect();
        let mut seen = std::collections::HashSet::new();
        chosen.retain(|name| name.as_ref().map_or(true, |name| seen.insert(name.clone())));
        return Ok(chosen);
    }
    let (names, sources) = (workspace.names()?, workspace.sources()?);
    let loose = sources.iter().filter(|(name, _)| !names.contains(name));
    let loose: Vec<_> = loose.map(|(_, path)| path.display().to_string()).collect();
    if !loose.is_empty() {
        console::note(&format!("not judged, for lack of a folder in testdata/: {}", some_of(&loose, 5)));
    }
    ensure!(
        !names.is_empty(),
        "no tests: testdata/ has no problem in it\nhelp: make one with `runner new NAME`"
    );
    Ok(names.into_iter().map(Ok).collect())
}

/// The file named with `--solution`, or else the problem's own source.
fn source_of<'a>(problem: &'a Problem, given: Option<&'a Path>) -> Result<&'a Path> {
    given.or(problem.source.as_deref()).with_context(|| {
        format!("{0} has tests but no source\nhelp: save the solution as problems/{0}.rs", problem.name)
    })
}

/// Short enough to type, and to fit whatever integer a generator parses it into.
fn random_seed() -> u64 {
    fastrand::u64(1..1_000_000)
}
