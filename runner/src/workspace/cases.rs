//! Finds a problem's tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::locate::files_in;
use crate::model::{Diagnostic, Problem, TestCase, shown, some_of, suggest, with_help};

pub struct Cases {
    pub all: Vec<TestCase>,
    /// About files that look like tests and are not.
    pub notes: Vec<Diagnostic>,
}

impl Cases {
    /// All the tests, or the one named. Having none is an error.
    pub fn select(problem: &Problem, only: Option<&str>) -> Result<Cases> {
        let mut cases = Cases::find(&problem.tests)?;
        ensure!(
            !cases.all.is_empty(),
            with_help(
                format!(
                    "no tests in {}{}",
                    problem.tests.display(),
                    cases.notes.iter().map(|warning| format!("; {warning}")).collect::<String>()
                ),
                format!(
                    "save an input there as 01.in and its answer as 01.out, \
             or type them into `runner add {}`",
                    problem.name
                )
            )
        );
        if let Some(name) = only {
            let Some(at) = cases.all.iter().position(|case| case.name == name) else {
                let help = suggest(name, cases.all.iter().map(|case| case.name.as_str()));
                bail!(with_help(format!("no test named `{name}` in {}", problem.tests.display()), help));
            };
            cases.all = vec![cases.all.swap_remove(at)];
        }
        Ok(cases)
    }

    pub fn find(folder: &Path) -> Result<Cases> {
        ensure!(
            folder.is_dir(),
            with_help(format!("no folder of tests at {}", folder.display()), "check the path")
        );
        let mut by_name: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
        let mut strays = Vec::new();
        for path in files_in(folder, usize::MAX, Some(&folder.join("solutions")))? {
            let file = shown(&path, folder);
            let Some((name, ending)) = file.rsplit_once('.') else { continue };
            let Some(role) = role(ending) else {
                // Notepad adds `.txt`, and Explorer hides it.
                let is_misnamed = name.rsplit_once('.').is_some_and(|(_, inner)| role(inner).is_some());
                if is_misnamed && ending.eq_ignore_ascii_case("txt") {
                    strays.push(file);
                }
                continue;
            };
            if let Some(twin) = by_name.entry(name.into()).or_default()[role].replace(path) {
                bail!(with_help(
                    format!("{} and {file} differ only in letter case", twin.display()),
                    "remove one"
                ));
            }
        }

        let mut all = Vec::new();
        for (name, [input, ans, out]) in by_name {
            match (input, ans.or(out)) {
                (Some(input), answer) => {
                    let limits_only = name.starts_with("limits/");
                    all.push(TestCase { name, input, answer, limits_only, respelt_input: None });
                }
                (None, answer) => strays.extend(answer.map(|path| shown(&path, folder))),
            }
        }
        all.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        let warning = (!strays.is_empty()).then(|| {
            format!("not used: {} (a test is NAME.in with NAME.out or NAME.ans)", some_of(&strays, 5))
        });
        Ok(Cases { all, notes: warning.map(Diagnostic::note).into_iter().collect() })
    }
}

fn role(ending: &str) -> Option<usize> {
    ["in", "ans", "out"].iter().position(|known| ending.eq_ignore_ascii_case(known))
}
