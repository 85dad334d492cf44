//! BAPCtools' generators/generators.yaml. What it spells out joins data/, and its commands become generated tests.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use super::programs;
use crate::archive::MOST_ENTRIES;
use crate::import::package::{Package, arguments, base_name, scalar};
use crate::import::yaml::{self, words};
use crate::languages::Languages;

/// BAPCtools' own limit.
const MOST_COPIES: usize = 100;

struct GeneratorsReader<'a> {
    package: &'a mut Package,
    languages: &'a Languages,
    /// The root's lists of files, by a generator's name.
    named: &'a Value,
    /// Each generator's path in the problem's folder, if it could be taken.
    programs: BTreeMap<String, Option<String>>,
    /// The indices of the tests that each name stands for in `include`.
    known: BTreeMap<String, std::ops::Range<usize>>,
    /// For tests and for folders: the last number given, and how many there are in all.
    numbers: [(usize, usize); 2],
    tests: Vec<String>,
}

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    let root = yaml::read(package, "generators/generators.yaml")?;
    if let Some(entry) = root["solution"].as_str().map(|path| path.trim_start_matches('/'))
        && let Some((path, _)) = package.files.iter().find(|(_, own)| own == entry)
        && !package.is_interactive
    {
        package.set("reference", path.clone());
        package.needs_reference = false;
    }
    if has_retries(&root) {
        package.lose(
            "`retries` in generators.yaml: here a generator that fails is not run again with another seed",
        );
    }
    let mut reader = GeneratorsReader {
        package,
        languages,
        named: &root["generators"],
        programs: BTreeMap::new(),
        known: BTreeMap::new(),
        numbers: [false, true].map(|of_folders| (0, numbered_in(&root, of_folders))),
        tests: Vec::new(),
    };
    if let Some(settings) = root.get("test_group.yaml") {
        reader.package.archive.write("data/test_group.yaml".into(), &settings.to_string());
    }
    for name in ["sample", "secret"].into_iter().filter(|name| root["data"][name].is_object()) {
        let first = reader.tests.len();
        reader.folder(name, &root["data"][name], &salt_of(&root, ""))?;
        reader.known.insert(name.into(), first..reader.tests.len());
    }
    Ok(())
}

fn has_retries(rule: &Value) -> bool {
    rule.get("retries").is_some() || entries(rule).into_iter().any(|(_, child)| has_retries(child))
}

/// A path starts from generators/, or with `/` from the package's top.
fn entry_of(path: &str) -> String {
    path.strip_prefix('/').map_or(format!("generators/{path}"), String::from)
}

fn salt_of(rule: &Value, inherited: &str) -> String {
    rule.get("random_salt").map_or(inherited.into(), scalar)
}

fn is_folder(rule: &Value) -> bool {
    ["data", "include", "test_group.yaml", "testdata.yaml"].iter().any(|key| rule.get(key).is_some())
}

fn entries(rule: &Value) -> Vec<(&String, &Value)> {
    let tables = rule["data"].as_array().map_or(vec![&rule["data"]], |list| list.iter().collect());
    tables.into_iter().filter_map(Value::as_object).flatten().collect()
}

/// Tests are numbered through the whole file, and so are folders.
fn numbered_in(rule: &Value, of_folders: bool) -> usize {
    let of_entry = |(_, child): (&String, &Value)| {
        let is_counted = rule["data"].is_array() && is_folder(child) == of_folders;
        usize::from(is_counted) * counts(child).map_or(1, |counts| counts.len())
            + numbered_in(child, of_folders)
    };
    entries(rule).into_iter().map(of_entry).sum()
}

/// The values of `{count}`, if the rule has any.
fn counts(rule: &Value) -> Option<Vec<i64>> {
    let range = |text: &str| {
        let (first, last) = text.split_once("..=")?;
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?)
    };
    Some(match rule.get("count")? {
        Value::Array(values) => values.iter().filter_map(Value::as_i64).take(MOST_COPIES).collect(),
        Value::String(text) => range(text)?.take(MOST_COPIES).collect(),
        number => (1..=number.as_i64()?).take(MOST_COPIES).collect(),
    })
}

impl GeneratorsReader<'_> {
    fn folder(&mut self, path: &str, rule: &Value, salt: &str) -> Result<()> {
        let salt = &salt_of(rule, salt);
        for name in ["test_group.yaml", "testdata.yaml"].into_iter().filter(|name| rule[name].is_object()) {
            // JSON is YAML.
            self.package.archive.write(format!("data/{path}/{name}"), &rule[name].to_string());
        }
        for (key, child) in entries(rule) {
            let first = self.tests.len();
            for count in counts(child).map_or(vec![None], |counts| counts.into_iter().map(Some).collect()) {
                let mut name = key.clone();
                if rule["data"].is_array() {
                    let (number, total) = &mut self.numbers[usize::from(is_folder(child))];
                    *number += 1;
                    name =
                        format!("{number:00$}-{key}", total.to_string().len()).trim_end_matches('-').into();
                }
                let suffix = count.map(|count| format!("-{count}")).unwrap_or_default();
                if is_folder(child) {
                    self.folder(&format!("{path}/{name}"), child, salt)?;
                } else {
                    self.test(format!("{path}/{name}{suffix}"), child, salt, count)?;
                }
            }
            self.known.entry(key.clone()).or_insert(first..self.tests.len());
        }
        for name in words(&rule["include"]) {
            self.include(path, &name)?;
        }
        Ok(())
    }

    fn include(&mut self, folder: &str, name: &str) -> Result<()> {
        let Some(source) = self.known.get(name) else {
            let loss = format!("`include: {name}` of {folder}: generators.yaml has no such test before it");
            self.package.left_out.push(loss);
            return Ok(());
        };
        for index in source.clone() {
            let test = self.tests[index].clone();
            let copy = format!("{folder}/{}", base_name(&test));
            for ending in ["in", "ans"] {
                self.package.archive.copy(&format!("data/{test}.{ending}"), format!("data/{copy}.{ending}"));
            }
            if let Some(command) = self.package.tables.generated.get(&test).cloned() {
                self.package.tables.generated.insert(copy.clone(), command);
            }
            self.add(copy)?;
        }
        Ok(())
    }

    fn add(&mut self, test: String) -> Result<()> {
        self.tests.push(test);
        if self.tests.len() > MOST_ENTRIES {
            bail!("generators.yaml makes too many tests: the limit is {MOST_ENTRIES}");
        }
        Ok(())
    }

    fn test(&mut self, name: String, rule: &Value, salt: &str, count: Option<i64>) -> Result<()> {
        for ending in ["in", "ans", "yaml"] {
            let entry = format!("data/{name}.{ending}");
            if !rule[ending].is_null() && rule[ending].get("link").is_none() {
                let text = scalar(&rule[ending]);
                let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                self.package.archive.write(entry, &(text + end));
            } else if let Some(base) = rule["copy"].as_str() {
                let source = format!("{}.{ending}", entry_of(base));
                self.package.archive.copy(&source, entry);
                self.package.used.insert(source);
            }
        }
        let line = rule.as_str().or(rule["generate"].as_str());
        if self.package.archive.has(&format!("data/{name}.in")) {
            return self.add(name);
        }
        match line.and_then(|line| self.command(line, &salt_of(rule, salt), count)) {
            Some(command) => _ = self.package.tables.generated.insert(name.clone(), command),
            // A sample may be only a picture of a dialogue.
            None if line.is_none() && name.starts_with("sample/") => return Ok(()),
            None => self.package.lost_tests.push(name.clone()),
        }
        self.add(name)
    }

    fn command(&mut self, line: &str, salt: &str, count: Option<i64>) -> Option<Vec<String>> {
        let mut line = self.package.with_constants(line.into());
        let mut seeded = salt.to_owned();
        if let Some(count) = count {
            line = line.replace("{count}", &count.to_string());
            seeded += &if count == 1 { String::new() } else { format!(":{}", count - 1) };
        }
        let hash = hmac_sha512::Hash::hash(seeded + line.trim());
        let seed = u32::from_be_bytes(*hash.last_chunk()?) % (1 << 31);
        let round_seed = |word: &str| {
            let (start, rest) = word.split_once("{seed")?;
            Some(format!("{start}{seed}{}", rest.split_once('}')?.1))
        };
        let fill = |word: &String| round_seed(word).unwrap_or_else(|| word.replace("{name}", "testcase"));
        let words = arguments(&line);
        let program = self.program(words.first()?)?;
        Some([program].into_iter().chain(words[1..].iter().map(fill)).collect())
    }

    fn program(&mut self, name: &str) -> Option<String> {
        if let Some(known) = self.programs.get(name) {
            return known.clone();
        }
        let listed: Vec<_> = words(&self.named[name]).iter().map(|file| entry_of(file)).collect();
        let inside = self.package.archive.below(&format!("{}/", entry_of(name)));
        let mut files = [listed.clone(), vec![entry_of(name)], inside].concat();
        files.retain(|file| self.package.archive.has(file));
        let main = listed.first().or_else(|| programs::entry_point(self.package, &files, self.languages));
        let target = format!("generators/{}", base_name(name).replace('.', "_"));
        let main = main.filter(|main| files.contains(main));
        let path = main.map(|main| programs::copy(self.package, &target, &files, main));
        if path.is_none() {
            let why = "this generator is in Python 2, or is not one program in a known language";
            self.package.leave_out(&files, why);
        }
        self.programs.insert(name.into(), path.clone());
        path
    }
}
