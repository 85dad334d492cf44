//! The jury's submissions, each filed under what its folder and submissions.yaml promise.

use anyhow::Result;
use serde_json::Value;

use super::programs;
use crate::import::package::Package;
use crate::import::yaml::{self, words};
use crate::languages::Languages;

const BY_FOLDER: [(&str, &str); 8] = [
    ("accepted", "ac"),
    ("wrong_answer", "wa"),
    ("time_limit_exceeded", "tle"),
    ("run_time_error", "re"),
    ("runtime_error", "re"),
    ("rejected", "rejected"),
    ("brute_force", "tle-or-re"),
    ("partially_accepted", "partial"),
];

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    let rules = yaml::read(package, "submissions/submissions.yaml")?;
    let entries = package.archive.below("submissions/");
    let mut folders: Vec<_> =
        entries.iter().filter_map(|entry| Some(entry["submissions/".len()..].split_once('/')?.0)).collect();
    folders.dedup();
    for folder in folders {
        for files in programs::all_in(package, &format!("submissions/{folder}/")) {
            let sources: Vec<_> =
                files.iter().filter(|file| files.len() == 1 || languages.of(file.as_ref()).is_ok()).collect();
            let [source] = sources[..] else {
                package.leave_out(&files, "a solution here is one file");
                continue;
            };
            match promise(package, &rules, folder, &source["submissions/".len()..]) {
                Some(promise) => {
                    let is_taken = package.add_solution(&promise, source, languages).is_some();
                    package.needs_reference |= is_taken && promise == "ac" && !package.is_interactive;
                }
                None => package.leave_out(&files, "its folder promises no verdict"),
            }
        }
    }
    Ok(())
}

/// The folder of `solutions/` that says the same, or as much of it as one folder can.
fn promise(package: &mut Package, rules: &Value, folder: &str, path: &str) -> Option<String> {
    let prefixes = || path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
    let mut matching: Vec<_> = rules.as_object().into_iter().flatten().collect();
    matching.retain(|(glob, _)| prefixes().any(|prefix| fast_glob::glob_match(glob, prefix)));
    // A longer pattern is the more particular one.
    matching.sort_by_key(|(glob, _)| glob.len());
    let last =
        |key: &str| matching.iter().rev().map(|(_, rule)| words(&rule[key])).find(|words| !words.is_empty());
    let mut keys = matching.iter().filter_map(|(_, rule)| rule.as_object()).flatten();
    if keys.any(|(key, value)| key == "message" || value.is_object()) {
        package.lose("what submissions.yaml says of messages and of single groups: `verify` holds a solution to its whole result");
    }

    let either = |verdicts: Vec<String>| verdicts.join("-or-").to_lowercase().replace("rte", "re");
    let usual = BY_FOLDER.iter().find(|(name, _)| *name == folder).map(|(_, promise)| (*promise).to_owned());
    let required = last("required").filter(|verdicts| verdicts.iter().all(|verdict| verdict != "AC"));
    // Even a folder that must be accepted may be given a score.
    let has_permitted = last("permitted").is_some();
    let score = if usual.as_deref() != Some("ac") || has_permitted { last("score") } else { None };
    let score = score.map(|range| range.join("-"));
    let permitted = if usual.as_deref().is_none_or(|usual| usual == "ac") { last("permitted") } else { None };
    if has_permitted && (permitted.is_none() || required.is_some() || score.is_some()) {
        package.lose("`permitted` beside another promise in submissions.yaml: `verify` looks only for the verdict or the score that must occur");
    }
    score.or(required.map(either)).or(permitted.map(either)).or(usual)
}
