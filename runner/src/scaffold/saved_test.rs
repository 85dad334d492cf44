//! Saves a test under the next free number.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};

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

/// Copies the files byte for byte, and returns the test's name.
pub fn save(tests: &Path, stem: &str, input: &Path, answer: Option<&Path>) -> Result<String> {
    let name = next_name(tests, stem);
    let mut files = NewFiles::default();
    // The answer first, so that a watcher never meets half a test.
    for (source, ending) in answer.map(|answer| (answer, "out")).into_iter().chain([(input, "in")]) {
        anyhow::ensure!(!source.is_dir(), "{} is a folder, and a file is needed", source.display());
        let source = File::open(source).with_context(|| format!("cannot read {}", source.display()))?;
        files.write(&tests.join(format!("{name}.{ending}")), source)?;
    }
    files.keep();
    Ok(name)
}
