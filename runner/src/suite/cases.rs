//! Finds a problem's tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{group_rules, pairing, unused};
use crate::model::{Diagnostic, Problem, TestCase, shown, some_of, suggest, with_help};
use crate::workspace::{endings, files_in, groups};

pub struct Cases {
    pub all: Vec<TestCase>,
    /// About the files and the keys that have no effect.
    pub notes: Vec<Diagnostic>,
}

/// The files of a problem's folder, outside `solutions/`.
#[derive(Default)]
pub(super) struct ProblemFiles {
    pub tests: Vec<TestCase>,
    /// Each `.out` that an `.ans` outranks.
    pub outranked: Vec<(PathBuf, PathBuf)>,
    pub others: Vec<PathBuf>,
}

impl Cases {
    /// All the tests, or the one named. Having none is an error.
    pub fn select(problem: &Problem, only: Option<&str>) -> Result<Cases> {
        let mut cases = Cases::of(problem)?;
        if cases.all.is_empty() {
            let name = &problem.name;
            if problem.is_lone {
                bail!(with_help(format!("no tests for {name}"), "name their folder with `--tests DIR`"));
            }
            let notes: String = cases.notes.iter().map(|warning| format!("; {warning}")).collect();
            let help = format!(
                "save an input there as 01.in and its answer as 01.out, or type them into `runner add {name}`"
            );
            bail!(with_help(format!("no tests in {}{notes}", problem.tests.display()), help));
        }
        if let Some(name) = only {
            let Some(at) = cases.all.iter().position(|case| case.name == name) else {
                let help = suggest(name, cases.all.iter().map(|case| case.name.as_str()));
                bail!(with_help(format!("no test named `{name}` in {}", problem.tests.display()), help));
            };
            cases.all = vec![cases.all.swap_remove(at)];
        }
        Ok(cases)
    }

    /// All the tests, and an account of everything else.
    pub fn of(problem: &Problem) -> Result<Cases> {
        let mut listing = ProblemFiles::of(&problem.tests)?;
        listing.add_declared(problem);
        let mut notes = unused::in_problem(problem, &listing);
        let is_scored = |test: &&TestCase| {
            test.terms.worth.is_some() || test.limits_only || problem.is_sample(&test.name)
        };
        let unscored: Vec<_> =
            listing.tests.iter().filter(|test| !is_scored(test)).map(|test| &test.name).collect();
        if !unscored.is_empty() && problem.groups.iter().any(|group| group.points.is_some()) {
            let names = some_of(&unscored, 5);
            notes.push(Diagnostic::note(format!("in no group, so judged but worth no points: test {names}")));
        }
        Ok(Cases { notes, all: listing.tests })
    }

    /// The tests alone.
    pub fn find(folder: &Path) -> Result<Cases> {
        Ok(Cases { all: ProblemFiles::of(folder)?.tests, notes: Vec::new() })
    }
}

impl ProblemFiles {
    fn of(folder: &Path) -> Result<ProblemFiles> {
        if !folder.is_dir() {
            bail!(with_help(format!("no folder of tests at {}", folder.display()), "check the path"));
        }
        let mut listing = ProblemFiles::default();
        let mut files = Vec::new();
        for path in files_in(folder, usize::MAX, Some(&folder.join("solutions")))? {
            if endings::is_test_file(&path) {
                let name = shown(&path.with_extension(""), folder);
                files.push((name, endings::of(&path) == endings::INPUT, path));
            } else {
                listing.others.push(path);
            }
        }
        for (name, mut files) in pairing::pair(files) {
            for same_role in [&files.inputs, &files.answers, &files.outranked] {
                if let [one, other, ..] = &same_role[..] {
                    let message =
                        format!("{} and {} differ only in letter case", one.display(), shown(other, folder));
                    bail!(with_help(message, "remove one"));
                }
            }
            let answer = files.answers.pop();
            let Some(input) = files.inputs.pop() else {
                listing.others.extend(answer.into_iter().chain(files.outranked));
                continue;
            };
            listing.outranked.extend(files.outranked.pop().zip(answer.clone()));
            let limits_only = name.starts_with("limits/") && answer.is_none();
            listing.tests.push(TestCase { name, input, answer, limits_only, ..TestCase::default() });
        }
        listing.put_in_order();
        Ok(listing)
    }

    fn put_in_order(&mut self) {
        self.tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        for (number, test) in (1..).zip(&mut self.tests) {
            test.terms.number = number;
        }
    }

    /// A test that the settings promise is listed even if it has no file, so that it is never forgotten.
    fn add_declared(&mut self, problem: &Problem) {
        let absent = |name: &str, message: String| {
            let help = format!("put it in {}, or remove it from problem.toml", problem.tests.display());
            let fault = Some(with_help(message, help).into());
            TestCase { name: name.into(), fault, ..TestCase::default() }
        };
        let mut known: HashSet<_> = self.tests.iter().map(|test| test.name.clone()).collect();
        let declared = problem.generated.keys().chain(&problem.required_tests);
        for name in declared.filter(|name| known.insert((*name).clone())) {
            let mut test = absent(name, format!("there is no input for test {name}"));
            test.answer = endings::answer_beside(&problem.tests.join(format!("{name}.in")));
            self.others.retain(|file| Some(file) != test.answer.as_ref());
            self.tests.push(test);
        }
        let joined = group_rules::joined(problem, &self.tests);
        for (group, pattern) in groups::assign(&problem.groups, &mut self.tests, &joined) {
            let message = format!("no test matches `{pattern}`, of group {}", problem.groups[group].name);
            let mut test = absent(&pattern, message);
            test.terms.groups.push(group);
            test.terms.worth = Some(0.0);
            self.tests.push(test);
        }
        self.put_in_order();
    }
}
