//! A CMS task in the Italian layout: task.yaml, gen/GEN, input/ and output/.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::package::{ImportedGroup, Package, base_name, folder_of};
use super::yaml;
use crate::archive::MOST_ENTRIES;
use crate::languages::Languages;
use crate::model::Scoring;

const KNOWN_KEYS: &str = "name nome_breve title nome time_limit timeout memory_limit memlimit n_input infile outfile \
    total_value score_type score_type_parameters public_testcases risultati output_only primary_language score_mode \
    score_precision feedback_level token_mode token_gen_initial token_gen_number token_gen_interval token_gen_max \
    token_min_interval token_max_number max_submission_number max_user_test_number min_submission_interval \
    min_user_test_interval";

const UNBUILT: &str = "its tests and settings are still in task-maker's own form: run task-maker on it, and import the folder again";

/// For task.yaml.orig and task.toml, from which task-maker writes task.yaml.
pub fn refuse_unbuilt(_: &mut Package, _: &Languages) -> Result<()> {
    bail!(UNBUILT)
}

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    package.format = "a CMS task";
    package.states_limits = true;
    let task = yaml::read(package, "task.yaml")?;
    ensure!(task["output_only"] != true, "the runner cannot judge an output-only task");
    let has = |start: &str| package.archive.names().any(|name| name.starts_with(start));
    if has("check/manager") || has("cor/manager") || has("check/controller") {
        bail!("the runner cannot judge a task whose solution talks to a CMS manager");
    }
    if has("sol/grader.") {
        bail!("the runner cannot link a solution with a grader, as this task's sol/grader asks");
    }
    ensure!(!has("gen/cases.gen") || has("input/"), UNBUILT);
    yaml::name_unknown_keys(package, "task.yaml", &task, KNOWN_KEYS);
    for (key, own, unit) in [
        ("time_limit", ["time_limit", "timeout"], "s"),
        ("memory_limit", ["memory_limit", "memlimit"], "MiB"),
    ] {
        if let Some(limit) = yaml::first_of(&task, &own) {
            package.set_limit(key, &limit, unit)?;
        }
    }
    for (key, own, usual) in [("input_file", "infile", "input.txt"), ("output_file", "outfile", "output.txt")]
    {
        match task[own].as_str().unwrap_or(usual) {
            "" => {}
            name => package.set(key, name),
        }
    }
    package.set("final_newline", "optional");
    checker(package, languages);
    for entry in package.archive.below("sol/") {
        if ["solution.", "soluzione."].iter().any(|start| base_name(&entry).starts_with(start)) {
            package.needs_reference |= package.add_solution("ac", &entry, languages).is_some();
        } else {
            package.leave_out(&[entry], "its name promises no verdict");
        }
    }
    let why = "a CMS validator takes the test's path and its subtask, and is not run here";
    package.leave_out(&package.archive.below("gen/valida"), why);
    if yaml::first_of(&task, &["public_testcases", "risultati"]).is_some() {
        package.lose("`public_testcases`: here a student sees every verdict, and the data of `samples` only");
    }
    if package.setting("checker").is_none() {
        package.lose("CMS's white-diff: here `lines` is used in its place, and gives PE for extra spaces inside a line");
    }
    package.set("protocol", "cms");
    tests(package, &task, languages)
}

fn source_among(package: &Package, starts: &[&str], languages: &Languages) -> Option<String> {
    let mut sources = package.archive.names().filter(|name| languages.of(name.as_ref()).is_ok());
    sources.find(|name| starts.iter().any(|start| name.starts_with(start))).map(String::from)
}

/// Copies it with the headers of its folder.
fn take_helper(package: &mut Package, key: &str, entry: &str) -> String {
    for header in package.archive.below(folder_of(entry)).iter().filter(|name| name.ends_with(".h")) {
        package.add_file(&format!("{key}/{}", base_name(header)), header);
    }
    package.add_file(&format!("{key}/{}", base_name(entry)), entry)
}

fn checker(package: &mut Package, languages: &Languages) {
    let starts = ["check/checker", "cor/correttore"];
    if let Some(entry) = source_among(package, &starts, languages) {
        let path = take_helper(package, "checker", &entry);
        package.set("checker", path);
        package.used.extend(starts.map(String::from));
    } else if starts.iter().any(|built| package.archive.has(built)) {
        package.lacks_helper("checker", "the task has it only as a built program");
    }
}

fn tests(package: &mut Package, task: &Value, languages: &Languages) -> Result<()> {
    let plan = package.descriptor("gen/GEN").unwrap_or_default().replace('\r', "\n");
    let mut lines = Vec::new();
    let mut groups: Vec<ImportedGroup> = Vec::new();
    for line in plan.lines() {
        let (code, comment) = line.split_once('#').unwrap_or((line, ""));
        let copied = comment.trim().strip_prefix("COPY:").map(|path| path.trim().to_owned());
        if let Some(points) = comment.trim().strip_prefix("ST:") {
            groups.push(subtask(groups.len(), points.trim().parse().ok()));
        } else if !code.trim().is_empty() || copied.is_some() {
            if let Some(group) = groups.last_mut() {
                group.tests.push(name(lines.len()));
            }
            lines.push((code.to_owned(), copied));
        }
    }
    let saved = package.archive.below("input/input").len();
    let promised =
        if lines.is_empty() { task["n_input"].as_u64().unwrap_or(0) as usize } else { lines.len() };
    let total = promised.max(saved);
    ensure!(total <= MOST_ENTRIES, "task.yaml promises too many tests: the limit is {MOST_ENTRIES}");
    let generator = source_among(package, &["gen/generator", "gen/generatore"], languages);
    for index in 0..total {
        let (arguments, copied) = lines.get(index).cloned().unwrap_or_default();
        let existing = |entry: String| package.archive.has(&entry).then_some(entry);
        let input = existing(format!("input/input{index}.txt")).or(copied.and_then(existing));
        let answer = existing(format!("output/output{index}.txt"));
        match (input, &generator) {
            (Some(input), _) => package.add_test(name(index), input, answer),
            (None, Some(generator)) if !arguments.is_empty() => {
                let mut command = vec![take_helper(package, "generator", generator)];
                command.extend(arguments.split_whitespace().map(String::from));
                package.tables.generated.insert(name(index), command);
            }
            _ => package.lost_tests.push(name(index)),
        }
    }
    groups.retain(|group| !group.tests.is_empty());
    package.tables.groups = stated_groups(package, task, total).unwrap_or(groups);
    if package.tables.groups.is_empty() {
        let each = task["score_type_parameters"].as_f64().map(|each| each * total as f64);
        let points = each.or(task["total_value"].as_f64()).unwrap_or(100.0);
        let tests = ImportedGroup::scored("tests", Some(points), Scoring::Each);
        package.tables.groups.push(ImportedGroup { tests: vec!["*".into()], ..tests });
    }
    Ok(())
}

/// CMS counts its tests from 0.
fn name(index: usize) -> String {
    format!("{index:03}")
}

fn subtask(index: usize, points: Option<f64>) -> ImportedGroup {
    ImportedGroup::scored(&format!("subtask {}", index + 1), points, Scoring::Min)
}

/// Pairs of points and a number of tests.
fn stated_groups(package: &mut Package, task: &Value, total: usize) -> Option<Vec<ImportedGroup>> {
    let pairs = task["score_type_parameters"].as_array()?;
    let is_plain = task["score_type"] == "GroupMin"
        || (task["score_type"] == "GroupMul" && package.setting("checker").is_none());
    if !is_plain || !pairs.iter().all(|pair| pair[1].is_u64()) {
        let loss =
            "its `score_type`: only Sum and GroupMin by counts are taken, so the points here may differ";
        package.left_out.push(loss.into());
    }
    let mut names = (0..total).map(name);
    let group = |(index, pair): (usize, &Value)| {
        let tests = names.by_ref().take(pair[1].as_u64()? as usize).collect();
        Some(ImportedGroup { tests, ..subtask(index, pair[0].as_f64()) })
    };
    pairs.iter().enumerate().map(group).collect()
}
