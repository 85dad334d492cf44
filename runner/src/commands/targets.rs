//! Which problems the words and flags of `runner test` mean.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::chosen_names;
use super::test::Args;
use crate::model::Problem;
use crate::workspace::Workspace;

pub struct Target {
    pub name: String,
    /// Or why it cannot be judged.
    pub problem: Result<Problem>,
}

pub fn targets(args: &Args, workspace: &Workspace) -> Result<Vec<Target>> {
    if let (true, Some(solution), Some(tests)) = (args.is_loose(), &args.solution, &args.tests) {
        let name = solution.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        return Ok(vec![Target { problem: workspace.problem_in(tests, &name, &args.settings), name }]);
    }
    let names = match &args.solution {
        Some(solution) if args.problems.is_empty() => vec![Ok(owner_of(solution, workspace)?)],
        _ => chosen_names(workspace, &args.problems)?,
    };
    ensure!(
        names.len() == 1 || (args.solution.is_none() && args.tests.is_none()),
        "--solution and --tests serve one problem at a time\nhelp: name it, as in `runner test PROBLEM --tests DIR`"
    );
    let with_tests =
        |problem: Problem| Problem { tests: args.tests.clone().unwrap_or(problem.tests), ..problem };
    let target = |name: Result<String, _>| match name {
        Ok(name) => Target { problem: workspace.problem(&name, &args.settings).map(with_tests), name },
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
