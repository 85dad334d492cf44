//! An ICPC (Kattis) problem package, in the legacy or the 2025-09 format.

mod flags;
mod folders;
mod generators;
mod programs;
mod scoring;
mod submissions;

use anyhow::{Result, bail};
use serde_json::Value;

use super::jury_solutions::Derivation;
use super::package::{Package, scalar};
use super::yaml::{self, words};
use crate::languages::Languages;
use crate::model::MIB;
use folders::Folders;

/// Those that are read, and those that say nothing about judging.
const KNOWN_KEYS: &str = "problem_format_version type validation validator_flags output_validator_flags \
    output_validator_args limits constants grading scoring name uuid version author credits source source_url \
    license rights_owner embargo_until keywords allow_file_writing";
const KNOWN_LIMITS: &str = "time_limit timelimit time_multiplier time_multipliers time_resolution time_safety_margin \
    memory output code validation_time validation_memory validation_output compilation_time compilation_memory";

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    let config = yaml::read(package, "problem.yaml")?;
    let is_legacy =
        words(&config["problem_format_version"]).first().is_none_or(|version| version.starts_with("legacy"));
    package.format = if is_legacy { "a legacy ICPC package" } else { "an ICPC package" };
    let kinds = [words(&config["type"]), words(&config["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind) || config["validation"][kind] == true;
    if is("multi-pass") || is("submit-answer") {
        bail!("the runner cannot judge a multi-pass or submit-answer problem");
    }
    if !package.archive.below("include/").is_empty() {
        bail!("the runner cannot link a solution with a grader, as the package's include/ asks");
    }
    package.is_interactive = is("interactive");
    yaml::name_unknown_keys(package, "problem.yaml", &config, KNOWN_KEYS);
    yaml::name_unknown_keys(package, "the limits of problem.yaml", &config["limits"], KNOWN_LIMITS);
    constants(package, &config["constants"]);

    submissions::read(package, languages)?;
    generators::read(package, languages)?;
    tests(package);
    limits(package, &config["limits"], is_legacy)?;
    let folders = Folders::read(package)?;
    let has_checker = programs::read(package, is("custom"), is_legacy, languages);
    // Some packages leave problem.yaml to their judge, and have their points all the same.
    if is("scoring") || (config["type"].is_null() && folders.has_points()) {
        let is_told = is_legacy && package.archive.has("problem.yaml");
        let may_score = has_checker && !is_told && (!is_legacy || programs::gives_scores(package));
        scoring::read(package, &folders, &config, is("score") || may_score);
    }
    flags::read(package, &folders, &config, has_checker)?;
    package.set("protocol", "icpc");
    // As Kattis, problemtools and BAPCtools do.
    package.set("pypy", true);
    statement(package);
    Ok(())
}

fn constants(package: &mut Package, constants: &Value) {
    for (name, value) in constants.as_object().into_iter().flatten() {
        let main = if value.is_object() { &value["value"] } else { value };
        package.constants.extend([(name.clone(), scalar(main)), (format!("{name}.value"), scalar(main))]);
        for (variant, value) in value.as_object().into_iter().flatten() {
            package.constants.push((format!("{name}.{variant}"), scalar(value)));
        }
    }
}

fn limits(package: &mut Package, limits: &Value, is_legacy: bool) -> Result<()> {
    // The format leaves these to the system, and names them as typical.
    let answers = package.archive.names().filter(|name| name.ends_with(".ans"));
    let longest = answers.map(|name| package.archive.size_of(name)).max().unwrap_or(0);
    let usual_output = (2 * longest).div_ceil(MIB).max(8).to_string();
    for (key, own, usual, unit) in [
        ("memory_limit", "memory", "2048", "MiB"),
        ("output_limit", "output", &usual_output, "MiB"),
        ("source_limit", "code", "128", "KiB"),
        ("helper_time_limit", "validation_time", "60", "s"),
    ] {
        package.set_limit(key, yaml::first_of(limits, &[own]).as_deref().unwrap_or(usual), unit)?;
    }
    if let Some(seconds) = stated_time_limit(package, limits) {
        return package.set_limit("time_limit", &seconds, "s");
    }
    let positive = |value: &Value, usual| value.as_f64().filter(|value| *value > 0.0).unwrap_or(usual);
    let (multiplier, resolution) = if is_legacy {
        (positive(&limits["time_multiplier"], 5.0), 1.0)
    } else {
        let multiplier = positive(&limits["time_multipliers"]["ac_to_time_limit"], 2.0);
        (multiplier, positive(&limits["time_resolution"], 1.0))
    };
    package.derivation = Some(Derivation { multiplier, resolution, times_wrong_ones: !is_legacy });
    Ok(())
}

/// In problem.yaml, or where DOMjudge keeps it.
fn stated_time_limit(package: &mut Package, limits: &Value) -> Option<String> {
    let in_yaml = yaml::first_of(limits, &["time_limit", "timelimit"]);
    let in_file = package.descriptor(".timelimit").ok().map(|text| text.trim().to_owned());
    let ini = package.descriptor("domjudge-problem.ini").unwrap_or_default();
    let in_ini =
        ini.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "timelimit");
    in_yaml.or(in_file).or(in_ini.map(|(_, value)| value.trim().trim_matches(['\'', '"']).to_owned()))
}

fn tests(package: &mut Package) {
    let entries = [package.archive.below("data/sample/"), package.archive.below("data/secret/")].concat();
    let (extras, entries): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|entry| entry.contains(".files/"));
    package.leave_out(&extras, "files for a solution's working folder are not served");
    for input in &entries {
        if let Some(stem) = input.strip_suffix(".in") {
            let answer = Some(format!("{stem}.ans")).filter(|answer| package.archive.has(answer));
            package.tables.generated.remove(&stem["data/".len()..]);
            package.add_test(stem["data/".len()..].into(), input.clone(), answer);
        }
    }
    // An answer with no input, or a link to nowhere, is the trace of a lost test.
    let broken = package.archive.broken.clone();
    let answers = entries.iter().filter(|entry| entry.ends_with(".ans"));
    let traces = answers.chain(broken.iter().filter(|link| link.ends_with(".in")));
    for name in package.tables.generated.keys().cloned().collect::<Vec<_>>() {
        if package.archive.has(&format!("data/{name}.ans")) {
            package.add_file(&format!("{name}.ans"), &format!("data/{name}.ans"));
        }
    }
    let known = package.test_names();
    for trace in traces.filter(|trace| trace.starts_with("data/secret/")) {
        let name = trace["data/".len()..].rsplit_once('.').unwrap_or_default().0.to_owned();
        if !known.contains(&name) && !package.lost_tests.contains(&name) {
            package.lost_tests.push(name);
        }
        package.used.insert(trace.clone());
    }
}

fn statement(package: &mut Package) {
    let mut entries = Vec::new();
    for language in [".en", "", ".uk", ".ru"] {
        for folder in ["problem_statement", "statement"] {
            entries.extend(["tex", "md"].map(|ending| format!("{folder}/problem{language}.{ending}")));
        }
    }
    package.take_statement(&entries);
    if let Some(mut text) = package.statement.take() {
        for (name, value) in &package.constants {
            text = text.replace(&format!("\\constant{{{name}}}"), value);
        }
        package.statement = Some(package.with_constants(text));
    }
}
