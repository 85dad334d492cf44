//! Saves a test under the next free number.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::Cases;
use crate::files::NewFiles;
use crate::model::{SavedAnswer, SavedTest, TestCase};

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
    let known = if tests.is_dir() { Cases::find(tests)?.all } else { Vec::new() };
    match known.into_iter().find(is_twin) {
        Some(case) => Ok(SavedTest::of(&case, input.len() as u64)),
        None => save(tests, stem, input, answer),
    }
}
