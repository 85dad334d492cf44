//! Which problems the words and flags of `runner test` mean.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::chosen_names;
use crate::model::Problem;
use crate::workspace::{Settings, Workspace};

#[derive(clap::Args)]
pub struct Choice {
    /// A name, a unique prefix of one, or the path of a source [default: every problem]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Judge this file in place of the problem's own, or each source in this folder
    #[arg(long, value_name = "PATH")]
    pub solution: Option<PathBuf>,
    /// Take the tests from this folder; with --solution, no workspace is needed
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
}

impl Choice {
    /// Whether the flags name all that is needed, with no problem of a workspace.
    pub fn is_loose(&self) -> bool {
        self.problems.is_empty() && self.solution.is_some() && self.tests.is_some()
    }
}

pub struct Target {
    pub name: String,
    /// Or why it cannot be judged.
    pub problem: Result<Problem>,
}

pub fn targets(choice: &Choice, flags: &Settings, workspace: &Workspace) -> Result<Vec<Target>> {
    if let (true, Some(solution), Some(tests)) = (choice.is_loose(), &choice.solution, &choice.tests) {
        let name = solution.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return Ok(vec![Target { problem: workspace.problem_in(tests, &name, flags), name }]);
    }
    let names = match &choice.solution {
        Some(solution) if choice.problems.is_empty() => vec![Ok(owner_of(solution, workspace)?)],
        _ => chosen_names(workspace, &choice.problems)?,
    };
    ensure!(
        names.len() == 1 || (choice.solution.is_none() && choice.tests.is_none()),
        "--solution and --tests serve one problem at a time\nhelp: name it, as in `runner test PROBLEM --tests DIR`"
    );
    let with_tests =
        |problem: Problem| Problem { tests: choice.tests.clone().unwrap_or(problem.tests), ..problem };
    let target = |name: Result<String, _>| match name {
        Ok(name) => Target { problem: workspace.problem(&name, flags).map(with_tests), name },
        Err((name, error)) => Target { name, problem: Err(error) },
    };
    Ok(names.into_iter().map(target).collect())
}

/// The problem that a solution is plainly meant for.
fn owner_of(solution: &Path, workspace: &Workspace) -> Result<String> {
    let (names, real) = (workspace.names()?, solution.canonicalize().unwrap_or_default());
    let holds_it = |name: &&String| {
        workspace
            .tests_folder(name)
            .and_then(|folder| Ok(folder.canonicalize()?))
            .is_ok_and(|folder| real.starts_with(folder))
    };
    let namesake = names.iter().find(|name| solution.file_stem().is_some_and(|stem| stem == name.as_str()));
    match names.iter().find(holds_it).or(namesake).or(names.first().filter(|_| names.len() == 1)) {
        Some(name) => Ok(name.clone()),
        None => bail!(
            "cannot tell which problem {0} solves\nhelp: name it, as in `runner test PROBLEM --solution {0}`",
            solution.display()
        ),
    }
}
