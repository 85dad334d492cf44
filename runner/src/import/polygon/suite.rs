//! The tests of a Polygon package: saved or generated, with their groups and points.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use super::{all, program, source, text};
use crate::archive::MOST_ENTRIES;
use crate::import::package::{ImportedGroup, Package, arguments, base_name};
use crate::languages::Languages;
use crate::model::{GENERATED_FILE, Scoring};

pub fn read(package: &mut Package, root: Node, judging: Node, languages: &Languages) -> Result<()> {
    let sets = all(judging, "testset");
    let main = sets.iter().find(|set| set.attribute("name") == Some("tests")).or(sets.first());
    let set = *main.context("problem.xml has no <testset>")?;
    for other in sets.iter().filter(|other| **other != set) {
        package.left_out.push(format!("the test set {}", other.attribute("name").unwrap_or_default()));
    }
    for (key, tag, unit) in [("time_limit", "time-limit", "ms"), ("memory_limit", "memory-limit", "B")] {
        if let Some(limit) = text(set, tag) {
            package.set_limit(key, limit, unit)?;
        }
    }
    let listed = all(set, "tests/test");
    let count = text(set, "test-count").map_or(Ok(listed.len()), str::parse);
    let count = count.context("the <test-count> of problem.xml is not a number")?.max(listed.len());
    ensure!(count <= MOST_ENTRIES, "problem.xml promises too many tests: the limit is {MOST_ENTRIES}");

    let mut generators = HashMap::new();
    for number in 1..=count {
        let entry = |tag, usual| {
            numbered(text(set, tag).unwrap_or(usual), number).filter(|entry| package.archive.has(entry))
        };
        let answer = entry("answer-path-pattern", "tests/%02d.a");
        if let Some(input) = entry("input-path-pattern", "tests/%02d") {
            package.add_test(name(number), input, answer);
            continue;
        }
        // A manual test may have a command too.
        let test = listed.get(number - 1).filter(|test| test.attribute("method") == Some("generated"));
        let mut command = test.and_then(|test| test.attribute("cmd")).map(arguments).unwrap_or_default();
        let path = command.first().and_then(|stem| {
            let known = generators.entry(stem.clone());
            known.or_insert_with(|| generator(package, stem, root, languages)).clone()
        });
        match path {
            Some(path) => {
                command[0] = path;
                if let Some(file) = test.and_then(|test| test.attribute("from-file")) {
                    command.extend([GENERATED_FILE.into(), file.into()]);
                }
                package.tables.generated.insert(name(number), command);
            }
            None => package.lost_tests.push(name(number)),
        }
    }
    let samples = (1..).zip(&listed).filter(|(_, test)| test.attribute("sample") == Some("true"));
    let samples: Vec<_> = samples.map(|(number, _)| name(number)).collect();
    if !samples.is_empty() {
        package.set("samples", samples);
    }
    let set_flags = vec!["--testset".to_owned(), set.attribute("name").unwrap_or("tests").into()];
    let set_flags = package.setting("validator").is_some().then_some(set_flags);
    package.tables.groups = groups(set, &listed, set_flags.as_deref());
    if let Some(flags) = set_flags {
        package.set("validator_args", flags);
    }
    Ok(())
}

fn name(number: usize) -> String {
    format!("{number:02}")
}

fn generator(package: &mut Package, stem: &str, root: Node, languages: &Languages) -> Option<String> {
    let mut sources = all(root, "files/executables/executable").into_iter().filter_map(source);
    let entry =
        sources.find(|entry| base_name(entry).rsplit_once('.').is_some_and(|(own, _)| own == stem))?;
    if entry.ends_with(".py") && crate::languages::python::is_python_2(&package.archive.text(entry).ok()?) {
        package.leave_out(&[entry], "this generator is in Python 2");
        return None;
    }
    program(package, base_name(entry), entry, root, languages)
}

/// Tests that are paid one by one, and unequally, become a group for each price.
fn groups(set: Node, tests: &[Node], validator_flags: Option<&[String]>) -> Vec<ImportedGroup> {
    let declared = all(set, "groups/group");
    let price = |node: Node| node.attribute("points").and_then(|points| points.parse::<f64>().ok());
    let has_points =
        tests.iter().chain(&declared).any(|node| price(*node).is_some_and(|points| points > 0.0));
    // Each with Polygon's name for it, and the price of one test if they are paid one by one.
    let mut parts: Vec<(&str, Option<f64>, ImportedGroup)> = Vec::new();
    for (number, test) in (1..).zip(tests).filter(|(_, test)| has_points || test.has_attribute("group")) {
        let own = test.attribute("group").unwrap_or_default();
        let node = declared.iter().find(|group| group.attribute("name") == Some(own));
        let is_whole = node.is_some_and(|group| group.attribute("points-policy") == Some("complete-group"));
        let worth = price(*test).unwrap_or(0.0);
        let each = (!is_whole).then_some(worth);
        let known = parts.iter().position(|(name, price, _)| *name == own && *price == each);
        let index = known.unwrap_or(parts.len());
        if known.is_none() {
            let title = if own.is_empty() { "tests" } else { own };
            let is_first = parts.iter().all(|(name, ..)| *name != own);
            let flags = if own.is_empty() { None } else { validator_flags };
            let group = ImportedGroup {
                name: if is_first { title.into() } else { format!("{title}, {worth} each") },
                scoring: has_points.then_some(if is_whole { Scoring::All } else { Scoring::Each }),
                validator_args: flags.map(|flags| [flags, &["--group".into(), own.into()]].concat()),
                ..ImportedGroup::default()
            };
            parts.push((own, each, group));
        }
        let group = &mut parts[index].2;
        group.tests.push(name(number));
        group.points = has_points.then(|| group.points.unwrap_or(0.0) + worth);
    }
    let finished = parts.iter().map(|(own, _, group)| {
        let node = declared.iter().find(|group| group.attribute("name") == Some(own));
        let needed = node.map(|node| all(*node, "dependencies/dependency")).unwrap_or_default();
        let is_needed = |name: &str| needed.iter().any(|need| need.attribute("group") == Some(name));
        let needs = parts.iter().filter(|(name, ..)| is_needed(name)).map(|(.., group)| group.name.clone());
        // The group's own figure serves where its tests have none.
        let is_undivided = parts.iter().filter(|(name, ..)| name == own).count() == 1;
        let stated =
            if group.points == Some(0.0) && is_undivided { node.copied().and_then(price) } else { None };
        ImportedGroup { needs: needs.collect(), points: stated.or(group.points), ..group.clone() }
    });
    finished.collect()
}

/// Fills the `%02d` of a pattern.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}
