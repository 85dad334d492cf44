//! An ICPC (Kattis) problem package, in the legacy or the 2025-09 format.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::package::{Package, base_name, folder_of, scalar};
use super::time_limit::Derivation;
use super::yaml::words;
use crate::build::Languages;
use crate::model::some_of;

fn yaml(package: &mut Package, name: &str) -> Result<Value> {
    if !package.archive.has(name) {
        return Ok(Value::Null);
    }
    serde_saphyr::from_str(&package.descriptor(name)?).map_err(|error| anyhow!("{name} is damaged: {error}"))
}

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    let config = yaml(package, "problem.yaml")?;
    let is_legacy =
        words(&config["problem_format_version"]).first().is_none_or(|version| version.starts_with("legacy"));
    package.format = if is_legacy { "a legacy ICPC package" } else { "an ICPC package" };
    let kinds = [words(&config["type"]), words(&config["validation"])].concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    ensure!(
        !is("multi-pass") && !is("submit-answer"),
        "the runner cannot judge a multi-pass or submit-answer problem"
    );
    package.is_interactive = is("interactive");
    package.left_out.extend(
        is("scoring").then(|| "groups and points: here a solution must pass every test in full".into()),
    );

    limits(package, &config["limits"], is_legacy)?;
    tests(package);
    let [output_key, input_key] = if is_legacy {
        ["output_validator_flags", "input_validator_flags"]
    } else {
        ["output_validator_args", "input_validator_args"]
    };
    let flags = [words(&config["validator_flags"]), shared_arguments(package, output_key)?].concat();
    let validator_arguments = shared_arguments(package, input_key)?;
    ensure!(
        shared_arguments(package, "args")?.is_empty(),
        "the runner cannot pass arguments to a solution, as this package asks"
    );

    let mut checkers = programs(package, "output_validators/");
    checkers.extend(Some(package.archive.below("output_validator/")).filter(|files| !files.is_empty()));
    package.set("protocol", "icpc");
    if package.is_interactive || is("custom") || (!is_legacy && !checkers.is_empty()) {
        let key = if package.is_interactive { "interactor" } else { "checker" };
        if !helper(package, key, &checkers, languages) {
            package.lacks_helper(key, "it is not one program in a known language");
        }
        if !flags.is_empty() {
            package.set("checker_args", flags.clone());
        }
    } else {
        package.set("checker", format!("icpc:{}", flags.join(" ")).trim_end_matches(':'));
    }
    if !flags.iter().any(|flag| flag == "space_change_sensitive") {
        package.set("final_newline", "optional");
    }
    let validators =
        [programs(package, "input_validators/"), programs(package, "input_format_validators/")].concat();
    if helper(package, "validator", &validators, languages) && !validator_arguments.is_empty() {
        package.set("validator_args", validator_arguments);
    }
    submissions(package, languages);
    Ok(())
}

fn limits(package: &mut Package, limits: &Value, is_legacy: bool) -> Result<()> {
    // The format leaves it to the system, and names this as typical.
    package.set("memory_limit", "2048MiB");
    for (key, own, unit) in [
        ("time_limit", "time_limit", "s"),
        ("memory_limit", "memory", "MiB"),
        ("output_limit", "output", "MiB"),
    ] {
        if !limits[own].is_null() {
            package.set_limit(key, &scalar(&limits[own]), unit)?;
        }
    }
    let positive = |value: &Value, usual| value.as_f64().filter(|value| *value > 0.0).unwrap_or(usual);
    package.derivation = limits["time_limit"].is_null().then(|| match is_legacy {
        true => Derivation { multiplier: positive(&limits["time_multiplier"], 5.0), resolution: 1.0 },
        false => Derivation {
            multiplier: positive(&limits["time_multipliers"]["ac_to_time_limit"], 2.0),
            resolution: positive(&limits["time_resolution"], 1.0),
        },
    });
    Ok(())
}

fn tests(package: &mut Package) {
    let entries = [package.archive.below("data/sample/"), package.archive.below("data/secret/")].concat();
    let (extras, entries): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|entry| entry.contains(".files/"));
    package.leave_out(&extras, "files for a solution's working folder are not served");
    for input in entries {
        if let Some(stem) = input.strip_suffix(".in") {
            let answer = Some(format!("{stem}.ans")).filter(|answer| package.archive.has(answer));
            package.add_test(stem["data/".len()..].into(), input.clone(), answer);
        }
    }
}

/// A problem here has one list of arguments, so the list that most tests have is taken.
fn shared_arguments(package: &mut Package, key: &str) -> Result<Vec<String>> {
    let (mut known, mut lists) = (BTreeMap::new(), BTreeMap::<_, Vec<String>>::new());
    for test in package.tests.iter().map(|test| test.name.clone()).collect::<Vec<_>>() {
        let path = format!("data/{test}");
        let groups = path.rmatch_indices('/').flat_map(|(at, _)| {
            ["testdata", "test_group"].map(|file| format!("{}/{file}.yaml", &path[..at]))
        });
        let mut arguments = Vec::new();
        for file in [format!("{path}.yaml")].into_iter().chain(groups) {
            if !known.contains_key(&file) {
                known.insert(file.clone(), yaml(package, &file)?[key].clone());
            }
            if !known[&file].is_null() {
                arguments = words(&known[&file]);
                break;
            }
        }
        lists.entry(arguments).or_default().push(test);
    }
    let mut lists: Vec<_> = lists.into_iter().collect();
    lists.sort_by_key(|(_, tests)| {
        (tests.iter().filter(|test| test.starts_with("secret/")).count(), tests.len())
    });
    // What suits one group's inputs would reject another's.
    let shared = if key.starts_with("input") && lists.len() > 1 {
        Vec::new()
    } else {
        lists.pop().unwrap_or_default().0
    };
    for (arguments, tests) in lists.iter().filter(|(arguments, _)| *arguments != shared) {
        let (own, tests) = (arguments.join(" "), some_of(tests, 3));
        package.left_out.push(format!("{key} [{own}] of {tests}: all tests get [{}]", shared.join(" ")));
    }
    Ok(shared)
}

/// The files of each program in a folder. A program is a file, or a folder of them.
fn programs(package: &Package, folder: &str) -> Vec<Vec<String>> {
    let program = |entry: &String| entry[folder.len()..].split('/').next().map(String::from);
    package.archive.below(folder).chunk_by(|a, b| program(a) == program(b)).map(<[_]>::to_vec).collect()
}

/// The source that a program starts in. Several C or C++ sources would need linking.
fn entry_point<'a>(package: &Package, files: &'a [String], languages: &Languages) -> Option<&'a String> {
    let sources: Vec<_> =
        files.iter().filter_map(|file| Some((file, languages.of(file.as_ref()).ok()?))).collect();
    let is_main = |file: &&String| {
        matches!(base_name(file), "main.py" | "__main__.py")
            || package
                .archive
                .text(file)
                .is_ok_and(|text| text.contains(" main(") || text.contains("__main__"))
    };
    match &sources[..] {
        [(only, _)] => Some(only),
        _ if sources.iter().any(|(_, language)| matches!(&*language.name, "c" | "cpp")) => None,
        _ => sources.iter().map(|(file, _)| *file).find(is_main),
    }
}

/// Takes the first program that can be built, with the files beside it.
fn helper(package: &mut Package, key: &'static str, programs: &[Vec<String>], languages: &Languages) -> bool {
    let usable = programs.iter().find_map(|files| Some((files, entry_point(package, files, languages)?)));
    let Some((files, main)) = usable else {
        package.leave_out(&programs.concat(), "not one program in a known language");
        return false;
    };
    let folder = folder_of(main);
    let is_header =
        |file: &&String| file.ends_with(".h") && file.strip_prefix(folder) == Some(base_name(file));
    let headers: Vec<_> = programs.iter().flatten().filter(is_header).collect();
    for file in files.iter().chain(headers) {
        let path = package
            .add_file(&format!("{key}/{}", file.strip_prefix(folder).unwrap_or(base_name(file))), file);
        if file == main {
            package.set(key, path);
        }
    }
    let others: Vec<_> =
        programs.iter().flatten().filter(|file| !package.used.contains(*file)).cloned().collect();
    package.leave_out(&others, &format!("only one {key} is run, the first in a known language"));
    true
}

fn submissions(package: &mut Package, languages: &Languages) {
    let verdicts = [
        ("accepted", "ac"),
        ("wrong_answer", "wa"),
        ("time_limit_exceeded", "tle"),
        ("run_time_error", "re"),
        ("rejected", "rejected"),
        ("brute_force", "rejected"),
    ];
    for (folder, verdict) in verdicts {
        for files in programs(package, &format!("submissions/{folder}/")) {
            match &files[..] {
                [only] => package.add_solution(verdict, only, languages),
                _ => package.leave_out(&files, "a solution here is one file"),
            }
        }
    }
}
