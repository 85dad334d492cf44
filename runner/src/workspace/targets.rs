//! Which problems the words and flags of a command mean.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Settings, Workspace};
use crate::model::{Diagnostic, Problem, with_help};

#[derive(Default, clap::Args)]
pub struct Choice {
    /// A name, a prefix, a contest's letter, or a source file [default: every problem]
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

    /// The folder of a whole class, if `--solution` names one.
    pub fn class(&self) -> Option<&Path> {
        self.solution.as_deref().filter(|path| path.is_dir())
    }
}

pub struct Target {
    pub name: String,
    /// Or why it cannot be judged.
    pub problem: Result<Problem>,
}

pub struct Targets {
    pub all: Vec<Target>,
    pub notes: Vec<Diagnostic>,
}

impl Workspace {
    /// `lone` gives the problem of a word that names a source outside the workspace.
    pub fn targets(
        &self,
        choice: &Choice,
        flags: &Settings,
        lone: &dyn Fn(&str) -> Result<Option<Problem>>,
    ) -> Result<Targets> {
        if let (true, Some(solution), Some(tests)) = (choice.is_loose(), &choice.solution, &choice.tests) {
            let name = solution.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let target = Target { problem: self.problem_in(tests, &name, flags), name };
            return Ok(Targets { all: vec![target], notes: Vec::new() });
        }
        if !choice.problems.iter().any(|word| Path::new(word).is_file()) {
            self.root()?;
        }
        let named = |name: String| Target { problem: self.problem(&name, flags), name };
        let mut notes = Vec::new();
        let mut all: Vec<_> = match &choice.solution {
            _ if !choice.problems.is_empty() => {
                let target = |word: &String| match lone(word)? {
                    Some(problem) => anyhow::Ok(Target { name: problem.name.clone(), problem: Ok(problem) }),
                    None => Ok(named(self.identify(word)?)),
                };
                let identified = |word: &String| {
                    target(word).unwrap_or_else(|error| Target { name: word.clone(), problem: Err(error) })
                };
                choice.problems.iter().map(identified).collect()
            }
            Some(solution) => vec![named(self.owner_of(solution)?)],
            None => {
                let names = self.names()?;
                notes = self.unused_files(&names)?;
                let nothing =
                    with_help("no tests: testdata/ has no problem in it", "make one with `runner new NAME`");
                let remarks: Vec<_> = notes.iter().map(|note| &*note.message).collect();
                ensure!(!names.is_empty(), nothing.quoting(remarks.join("\n")));
                names.into_iter().map(named).collect()
            }
        };
        let mut seen = HashSet::new();
        let tests_of = |target: &Target| target.problem.as_ref().ok().map(|problem| problem.tests.clone());
        all.retain(|target| seen.insert((target.name.clone(), tests_of(target))));
        if all.len() != 1 && (choice.solution.is_some() || choice.tests.is_some()) {
            let help = "name it, as in `runner test PROBLEM --tests DIR`";
            bail!(with_help("--solution and --tests serve one problem at a time", help));
        }
        if let (Some(tests), Ok(problem)) = (&choice.tests, &mut all[0].problem) {
            problem.tests = tests.clone();
        }
        Ok(Targets { all, notes })
    }

    /// The problem that a solution is plainly meant for.
    pub fn owner_of(&self, solution: &Path) -> Result<String> {
        let names = self.names()?;
        let real = solution.canonicalize().unwrap_or_default();
        let holds_it = |name: &&String| {
            let folder = self.tests_folder(name).ok().and_then(|folder| folder.canonicalize().ok());
            folder.is_some_and(|folder| real.starts_with(folder))
        };
        let namesake =
            names.iter().find(|name| solution.file_stem().is_some_and(|stem| stem == name.as_str()));
        let only = names.first().filter(|_| names.len() == 1);
        if let Some(name) = names.iter().find(holds_it).or(namesake).or(only) {
            return Ok(name.clone());
        }
        let help = match solution.is_dir() {
            true => format!("`runner grade {}` finds each file's problem by its name", solution.display()),
            false => format!("name it, as in `runner test PROBLEM --solution {}`", solution.display()),
        };
        bail!(with_help(format!("cannot tell which problem {} solves", solution.display()), help))
    }
}
