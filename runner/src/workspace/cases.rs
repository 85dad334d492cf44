//! Finds a problem's tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::locate::{files_in, shown};
use crate::model::{Problem, TestCase, some_of, suggest};

pub struct Cases {
    pub all: Vec<TestCase>,
    /// About files that look like tests and are not.
    pub warnings: Vec<String>,
}

impl Cases {
    /// All the tests, or the one named. Having none is an error.
    pub fn select(problem: &Problem, only: Option<&str>) -> Result<Cases> {
        let mut cases = Cases::find(&problem.tests)?;
        ensure!(
            !cases.all.is_empty(),
            "no tests in {}{}\nhelp: save an input there as 01.in and its answer as 01.out, \
             or type them into `runner add {}`",
            problem.tests.display(),
            cases.warnings.iter().map(|warning| format!("; {warning}")).collect::<String>(),
            problem.name
        );
        if let Some(name) = only {
            let Some(at) = cases.all.iter().position(|case| case.name == name) else {
                let help = suggest(name, cases.all.iter().map(|case| case.name.as_str()));
                bail!("no test named `{name}` in {}\nhelp: {help}", problem.tests.display());
            };
            cases.all = vec![cases.all.swap_remove(at)];
        }
        Ok(cases)
    }

    pub fn find(folder: &Path) -> Result<Cases> {
        ensure!(folder.is_dir(), "no folder of tests at {}\nhelp: check the path", folder.display());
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
                bail!("{} and {file} differ only in letter case\nhelp: remove one", twin.display());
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
        Ok(Cases { all, warnings: warning.into_iter().collect() })
    }
}

fn role(ending: &str) -> Option<usize> {
    ["in", "ans", "out"].iter().position(|known| ending.eq_ignore_ascii_case(known))
}
