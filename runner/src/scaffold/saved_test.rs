//! Saves a test under the next free number.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

use super::NewFiles;
use crate::clean_text::Text;
use crate::model::{SavedAnswer, SavedTest, TestCase, with_help};
use crate::workspace::cases::Cases;
use crate::workspace::{Settings, Workspace};

/// `stem` is what comes before the number, such as `limits/gen-`.
pub fn next_name(tests: &Path, stem: &str) -> String {
    let (folder, prefix) = stem.rsplit_once('/').unwrap_or(("", stem));
    let numbers = tests.join(folder).read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.strip_prefix(prefix)?.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
    });
    format!("{stem}{:02}", numbers.max().map_or(1, |last| u64::from(last) + 1))
}

/// Saves the bytes as they are.
pub fn save<R: Read>(tests: &Path, stem: &str, input: R, answer: Option<R>) -> Result<SavedTest> {
    let name = next_name(tests, stem);
    let path = tests.join(format!("{name}.in"));
    let mut files = NewFiles::default();
    let kind = if answer.is_some() { SavedAnswer::Saved } else { SavedAnswer::NotGiven };
    // The answer first, so that a watcher never meets half a test.
    if let Some(answer) = answer {
        files.write(&path.with_extension("out"), answer)?;
    }
    files.write(&path, input)?;
    files.keep();
    Ok(SavedTest { name, bytes: path.metadata()?.len(), input: path, answer: kind, shape: None })
}

/// The same, unless a test of that stem has this input already.
pub fn save_once(tests: &Path, stem: &str, input: &[u8], answer: Option<&[u8]>) -> Result<SavedTest> {
    let is_twin = |case: &TestCase| {
        case.name.starts_with(stem)
            && case.input.metadata().is_ok_and(|file| file.len() == input.len() as u64)
            && std::fs::read(&case.input).is_ok_and(|text| text == input)
    };
    match Cases::find(tests)?.all.into_iter().find(is_twin) {
        Some(case) => Ok(SavedTest::of(&case, input.len() as u64)),
        None => save(tests, stem, input, answer),
    }
}

/// `runner add`. `ask` gets from the user whichever part no file gives.
pub fn add(
    workspace: &Workspace,
    problem: &str,
    input: Option<&Path>,
    answer: Option<&Path>,
    ask: &dyn Fn(&str) -> Result<Text>,
) -> Result<SavedTest> {
    // A wrong path is refused before anything is typed.
    let given_input = input.map(|path| Text::open(path, false)).transpose()?;
    let mut answer = answer.map(|path| Text::open(path, false)).transpose()?;
    let text = given_input.map_or_else(|| ask("input"), Ok)?;
    ensure!(
        text.size()? > 0 || input.is_some() || answer.is_some(),
        with_help("no input was given, so nothing was saved", "type it, or name it with --input FILE")
    );
    let needs_none =
        workspace.problem(problem, &Settings::default()).is_ok_and(|problem| problem.judges_lone_input());
    if answer.is_none() && !needs_none {
        answer = Some(ask("answer")?).filter(|typed| typed.size().is_ok_and(|size| size > 0));
    }
    let mut saved = save(
        &workspace.tests_folder(problem)?,
        "",
        text.reader()?,
        answer.as_ref().map(Text::reader).transpose()?,
    )?;
    if needs_none && answer.is_none() {
        saved.answer = SavedAnswer::NotNeeded;
    }
    Ok(saved)
}
