//! Saves a test under the next free number.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::NewFiles;

/// `stem` is what comes before the number, such as `limits/gen-`.
pub fn next_name(tests: &Path, stem: &str) -> String {
    let (folder, prefix) = stem.rsplit_once('/').unwrap_or(("", stem));
    let numbers = tests.join(folder).read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.strip_prefix(prefix)?.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
    });
    format!("{stem}{:02}", numbers.max().map_or(1, |last| u64::from(last) + 1))
}

/// Saves the bytes as they are, and returns the test's name.
pub fn save<R: Read>(tests: &Path, stem: &str, input: R, answer: Option<R>) -> Result<String> {
    let name = next_name(tests, stem);
    let mut files = NewFiles::default();
    // The answer first, so that a watcher never meets half a test.
    for (content, ending) in answer.map(|answer| (answer, "out")).into_iter().chain([(input, "in")]) {
        files.write(&tests.join(format!("{name}.{ending}")), content)?;
    }
    files.keep();
    Ok(name)
}
