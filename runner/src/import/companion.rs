//! The JSON of the Competitive Companion browser extension.

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::Value;

use super::package::{Content, Package, Test, scalar};
use crate::model::with_help;
use crate::workspace::Entry;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    url: Option<String>,
    /// `Judge - Contest`.
    group: Option<String>,
    /// cph's own.
    custom_checker_path: Option<String>,
    interactive: Option<bool>,
    time_limit: Option<Value>,
    memory_limit: Option<Value>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
    pattern: Option<String>,
}

pub fn read(package: &mut Package, json: &[u8]) -> Result<()> {
    let task: Task = serde_json::from_slice(json).map_err(|error| {
        anyhow!(with_help(
            format!("not Competitive Companion's JSON: {error}"),
            "fix that place; it must be JSON with at least `name` and `tests`"
        ))
    })?;
    (package.format, package.title, package.is_interactive) =
        ("Competitive Companion", task.name, task.interactive == Some(true));
    let is_eolymp = task
        .url
        .as_ref()
        .is_some_and(|url| ["://eolymp.com/", ".eolymp.com/"].iter().any(|site| url.contains(site)));
    for (key, limit, unit) in
        [("time_limit", task.time_limit, "ms"), ("memory_limit", task.memory_limit, "MB")]
    {
        match limit {
            // The extension reads only the digits before the point of Eolymp's "0.5 s".
            Some(limit) if key == "time_limit" && limit.as_f64() == Some(0.0) && is_eolymp => {
                package.set(key, "0.5s");
                package.settings_notes.push(
                    "the time limit came as 0, as one below a second does, so 0.5 s is assumed: check it against the page".into(),
                );
            }
            Some(limit) => package.set_limit(key, &scalar(&limit), unit)?,
            None => {}
        }
    }
    for (key, stream) in [("input_file", task.input), ("output_file", task.output)] {
        match stream {
            Some(Stream { pattern: Some(pattern), kind, .. }) if kind == "regex" => {
                package.notes.push(format!(
                    "the judge names its input by the pattern `{pattern}`; here it comes on standard input"
                ));
            }
            Some(Stream { file_name: Some(name), kind, .. }) if kind == "file" => package.set(key, name),
            _ => {}
        }
    }
    if task.custom_checker_path.is_some_and(|path| !path.is_empty()) {
        package.lacks_helper("checker", "cph calls it in a way of its own");
    }
    let contest = task.group.as_deref().and_then(|group| group.split_once(" - ")).map(|(_, contest)| contest);
    let letter = package.title.split(['.', ' ', ':']).next().unwrap_or_default().to_owned();
    let is_letter = matches!(letter.as_bytes(), [b'A'..=b'Z'] | [b'A'..=b'Z', b'1'..=b'9'])
        && [". ", " - ", ": "].iter().any(|mark| package.title[letter.len()..].starts_with(mark));
    if let Some(contest) = contest.filter(|_| is_letter && task.url.as_deref().and_then(Entry::at).is_none())
    {
        package.set("contest", contest);
        package.set("letter", letter);
    }
    // cph gives a problem of one's own the source's path as its address.
    if let Some(url) = task.url.filter(|url| url.contains("://")) {
        if is_eolymp {
            package.notes.push(
                "the extension misreads a fractional time limit on Eolymp: compare it with the page".into(),
            );
        }
        package.set("url", url);
    }

    if package.is_interactive {
        package.settings_notes.push("it is interactive, and has no interactor: write one and name it in problem.toml, or play it yourself with `runner run`".into());
        package
            .left_out
            .extend((!task.tests.is_empty()).then(|| "the samples: they are dialogues, not inputs".into()));
        return Ok(());
    }
    let mut had_nbsp = false;
    for (number, sample) in (1..).zip(task.tests) {
        let mut plain = |text: String| {
            let spaced = ["&nbsp;", "&#160;", "\u{a0}"]
                .iter()
                .fold(text.clone(), |text, nbsp| text.replace(nbsp, " "));
            had_nbsp |= spaced != text;
            // Pages keep an empty line open with one.
            Content::Text(if spaced == text {
                text
            } else {
                spaced.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
            })
        };
        package.tests.push(Test {
            name: format!("{number:02}"),
            input: plain(sample.input),
            answer: sample.output.map(plain),
        });
    }
    package
        .notes
        .extend(had_nbsp.then(|| "non-breaking spaces (&nbsp;) in the samples were made plain ones".into()));
    Ok(())
}
