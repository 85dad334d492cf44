//! The arguments of the validators. Those of most tests become the problem's, and the rest a group's.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use super::folders::Folders;
use crate::import::package::{ImportedGroup, Package, folder_of, scalar};
use crate::import::yaml::words;

/// The format renamed them, and packages use either name under any version.
const OUTPUT_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const INPUT_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flags {
    output: Vec<String>,
    input: Vec<String>,
}

pub fn read(package: &mut Package, folders: &Folders, config: &Value, has_checker: bool) -> Result<()> {
    let keys = ["validator_flags", OUTPUT_KEYS[0], OUTPUT_KEYS[1]];
    let everywhere = keys.map(|key| output_words(&config[key])).concat();
    let mut by_flags: BTreeMap<Flags, Vec<String>> = BTreeMap::new();
    for test in package.test_names() {
        if !words(folders.inherited(&test, &["args"])).is_empty() {
            bail!("the runner cannot pass arguments to a solution, as this package asks");
        }
        let output = [everywhere.clone(), output_words(folders.inherited(&test, &OUTPUT_KEYS))].concat();
        let input = input_words(package, folders.inherited(&test, &INPUT_KEYS));
        let filled =
            |words: Vec<String>| words.into_iter().map(|word| package.with_constants(word)).collect();
        by_flags.entry(Flags { output: filled(output), input: filled(input) }).or_default().push(test);
    }
    let commonest = by_flags.iter().max_by_key(|(_, tests)| tests.len());
    let mut usual =
        commonest.map_or(Flags { output: everywhere, ..Flags::default() }, |(flags, _)| flags.clone());
    // New inputs belong to no group, and one group's bounds would reject them.
    if by_flags.keys().any(|flags| flags.input != usual.input) {
        usual.input.clear();
    }

    let mode = |flags: &Flags| format!("icpc:{}", flags.output.join(" ")).trim_end_matches(':').to_owned();
    if !has_checker {
        package.set("checker", mode(&usual));
    } else if !usual.output.is_empty() {
        package.set("checker_args", usual.output.clone());
    }
    if !usual.input.is_empty() {
        package.set("validator_args", usual.input.clone());
    }
    if has_checker || !usual.output.iter().any(|flag| flag == "space_change_sensitive") {
        package.set("final_newline", "optional");
    }
    let all_tests = package.test_names();
    for (flags, tests) in by_flags.iter().filter(|(flags, _)| **flags != usual) {
        for group in groups_of(&mut package.tables.groups, tests, &all_tests) {
            let group = &mut package.tables.groups[group];
            let differs = flags.output != usual.output;
            group.checker = (differs && !has_checker).then(|| mode(flags));
            group.checker_args = (differs && has_checker).then(|| flags.output.clone());
            group.validator_args = (flags.input != usual.input).then(|| flags.input.clone());
        }
    }
    Ok(())
}

/// The indices of groups that hold just these tests: a whole folder's where that can be, which may exist already.
fn groups_of(groups: &mut Vec<ImportedGroup>, tests: &[String], all_tests: &[String]) -> Vec<usize> {
    let mut by_folder: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for test in tests {
        by_folder.entry(folder_of(test)).or_default().push(test.clone());
    }
    let mut indices = Vec::new();
    for (folder, own) in by_folder {
        let group = if all_tests.iter().filter(|test| test.starts_with(folder)).count() == own.len() {
            ImportedGroup { name: folder.trim_end_matches('/').into(), ..ImportedGroup::default() }
        } else {
            ImportedGroup { name: format!("like {}", own[0]), tests: own, ..ImportedGroup::default() }
        };
        indices.push(groups.iter().position(|known| known.name == group.name).unwrap_or_else(|| {
            groups.push(group);
            groups.len() - 1
        }));
    }
    indices
}

/// A map is `{name: …, flags: …}`, flags by validator, or each flag with its value.
fn output_words(value: &Value) -> Vec<String> {
    let Some(map) = value.as_object() else { return words(value) };
    let entry = |(key, value): (&String, &Value)| match (key.as_str(), value) {
        ("name", _) | (_, Value::Bool(false)) => Vec::new(),
        (_, Value::Bool(true) | Value::Null) => vec![key.clone()],
        _ if key.starts_with("float_") => vec![key.clone(), scalar(value)],
        _ => words(value),
    };
    map.iter().flat_map(entry).collect()
}

/// A map gives each validator its own. Here all get one list, so it serves only for a lone validator.
fn input_words(package: &mut Package, value: &Value) -> Vec<String> {
    let Some(validator) = package.setting("validator").map(String::from) else { return Vec::new() };
    let Some(map) = value.as_object() else { return words(value) };
    if package.settings.iter().any(|(key, _)| *key == "extra_validators") {
        package.lose("arguments that differ by input validator: all are run with none");
        return Vec::new();
    }
    let own = map.iter().find(|(name, _)| *name == "flags" || validator.contains(name.as_str()));
    own.map(|(_, flags)| words(flags)).unwrap_or_default()
}
