//! A Polygon package, described by its problem.xml.

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node};

use super::archive::MOST_ENTRIES;
use super::package::{Package, base_name, folder_of};
use crate::build::Languages;
use crate::model::{some_of, with_help};

/// The parser recurses, and a real descriptor nests less than ten deep.
const DEEPEST: usize = 100;

/// The elements at a path such as `assets/solutions/solution`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn text<'a>(node: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    all(node, path).first()?.text().map(str::trim)
}

fn source<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    all(node, "source").first()?.attribute("path")
}

pub fn read(package: &mut Package, languages: &Languages) -> Result<()> {
    package.format = "a Polygon package";
    let xml = package.descriptor("problem.xml")?;
    ensure!(depth(&xml) <= DEEPEST, "problem.xml nests too deep: the limit is {DEEPEST}");
    let document = Document::parse(&xml).context("problem.xml is damaged")?;
    let root = document.root_element();
    let name = all(root, "names/name").first().and_then(|name| name.attribute("value"));
    package.title = root.attribute("short-name").or(name).map_or(package.title.clone(), String::from);

    let judging = *all(root, "judging")
        .first()
        .context(with_help("problem.xml has no <judging>", "is this a Polygon package?"))?;
    ensure!(
        judging.attribute("run-count").is_none_or(|runs| runs == "1"),
        "the problem runs a solution twice on each test, which the runner cannot do"
    );
    tests(package, judging)?;
    package.is_interactive = !all(root, "assets/interactor").is_empty();
    for (key, attribute) in [("input_file", "input-file"), ("output_file", "output-file")] {
        if let Some(name) = judging
            .attribute(attribute)
            .filter(|name| !["", "stdin", "stdout"].contains(name) && !package.is_interactive)
        {
            package.set(key, name);
        }
    }

    let checker = all(root, "assets/checker").first().copied();
    let mode = checker.and_then(|checker| standard_mode(checker.attribute("name")?));
    match (&mode, checker) {
        (Some(mode), Some(checker)) => {
            package.set("checker", &**mode);
            package.used.extend(source(checker).map(String::from));
        }
        (_, Some(checker)) => helper(package, "checker", checker, root, languages),
        _ => package.set("checker", "tokens"),
    }
    package.set("final_newline", "optional");
    for (key, path) in [("interactor", "assets/interactor"), ("validator", "assets/validators/validator")] {
        all(root, path).first().inspect(|node| helper(package, key, **node, root, languages));
    }

    let mut solutions = all(root, "assets/solutions/solution");
    solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
    for (tag, entry) in
        solutions.iter().filter_map(|solution| solution.attribute("tag").zip(source(*solution)))
    {
        let verdict = match tag {
            "main" | "accepted" => "ac",
            "wrong-answer" => "wa",
            // The modes that stand in for standard checkers never say PE.
            "presentation-error" if mode.is_none() => "pe",
            "time-limit-exceeded" => "tle",
            "memory-limit-exceeded" => "mle",
            "rejected" | "presentation-error" | "time-limit-exceeded-or-memory-limit-exceeded" => "rejected",
            _ => {
                package.leave_out(&[entry], &format!("the tag {tag} promises no one verdict"));
                continue;
            }
        };
        package.add_solution(verdict, entry, languages);
    }
    Ok(())
}

/// Near enough for a guard: tags that open, less those that close.
fn depth(xml: &str) -> usize {
    let step = |depth: &mut usize, tag: &str| {
        match tag.as_bytes() {
            [b'/', ..] => *depth = depth.saturating_sub(1),
            [b'?' | b'!', ..] => {}
            _ => *depth += usize::from(!tag.trim_end().ends_with("/>")),
        }
        Some(*depth)
    };
    xml.split('<').skip(1).scan(0, step).max().unwrap_or(0)
}

fn standard_mode(name: &str) -> Option<String> {
    match name.strip_prefix("std::")?.trim_end_matches(".cpp") {
        "wcmp" | "ncmp" => Some("tokens".into()),
        other => other.strip_prefix("rcmp")?.parse::<u8>().ok().map(|digits| format!("float:1e-{digits}")),
    }
}

/// Headers and units such as testlib.h go beside it.
fn helper(package: &mut Package, key: &'static str, node: Node, root: Node, languages: &Languages) {
    let entry = source(node).unwrap_or_default();
    if !package.archive.has(entry) || languages.of(entry.as_ref()).is_err() {
        let why = "the package has no source for it in a known language";
        return if key == "validator" {
            package.left_out.push(format!("the validator: {why}"))
        } else {
            package.lacks_helper(key, why)
        };
    }
    let ending = entry.rsplit('.').next().unwrap_or_default();
    let path = package.add_file(&format!("{key}.{ending}"), entry);
    package.set(key, path);

    let folder = folder_of(entry);
    let resources: Vec<_> =
        all(root, "files/resources/file").iter().filter_map(|file| file.attribute("path")).collect();
    let is_needed = |name: &&str| {
        let is_header = name.ends_with(".h") || name.ends_with(".hpp");
        let is_near = [folder, "files/"].iter().any(|near| name.strip_prefix(near) == Some(base_name(name)));
        (is_header && is_near)
            || (resources.contains(name) && (is_header || name.ends_with(&format!(".{ending}"))))
    };
    for name in package.archive.names().filter(is_needed).map(String::from).collect::<Vec<_>>() {
        if package.files.iter().all(|(path, _)| path != base_name(&name)) {
            package.add_file(base_name(&name), &name);
        }
    }
    let has_testlib = package.files.iter().any(|(path, _)| path == "testlib.h");
    if !has_testlib && package.archive.text(entry).is_ok_and(|text| text.contains("testlib.h")) {
        package
            .notes
            .push(format!("the {key} needs testlib.h, which the package lacks: put it beside the {key}"));
    }
}

fn tests(package: &mut Package, judging: Node) -> Result<()> {
    let sets = all(judging, "testset");
    let set = *sets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"))
        .or(sets.first())
        .context("problem.xml has no <testset>")?;
    let others = sets.iter().filter(|other| **other != set);
    package
        .left_out
        .extend(others.map(|other| format!("the test set {}", other.attribute("name").unwrap_or_default())));
    for (key, tag, unit) in [("time_limit", "time-limit", "ms"), ("memory_limit", "memory-limit", "B")] {
        text(set, tag).map(|limit| package.set_limit(key, limit, unit)).transpose()?;
    }
    let listed = all(set, "tests/test");
    if !all(set, "groups/group").is_empty()
        || listed.iter().any(|test| test.has_attribute("points") || test.has_attribute("group"))
    {
        package.left_out.push("groups and points: here a solution must pass every test".into());
    }

    let count = text(set, "test-count")
        .map_or(Ok(listed.len()), str::parse)
        .context("the <test-count> of problem.xml is not a number")?;
    ensure!(count <= MOST_ENTRIES, "problem.xml promises too many tests: the limit is {MOST_ENTRIES}");
    let mut missing = Vec::new();
    for number in 1..=count {
        let entry = |tag, usual| {
            numbered(text(set, tag).unwrap_or(usual), number).filter(|entry| package.archive.has(entry))
        };
        match entry("input-path-pattern", "tests/%02d") {
            Some(input) => {
                package.add_test(format!("{number:02}"), input, entry("answer-path-pattern", "tests/%02d.a"))
            }
            None => missing.push(format!("{number:02}")),
        }
    }
    if !missing.is_empty() {
        package.left_out.push(format!(
            "tests {}: missing from the package; Polygon's full package has the generated tests",
            some_of(&missing, 8)
        ));
    }
    Ok(())
}

/// Fills the `%02d` of a pattern.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}
