//! Finds the problems in a folder or a zip. It may hold one, or a whole contest.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use super::package::{Package, base_name, folder_of};
use super::{cms, ejudge, icpc, loose, polygon};
use crate::archive::Archive;
use crate::languages::Languages;
use crate::model::some_of;

type ReadFormat = fn(&mut Package, &Languages) -> Result<()>;

/// Each kind of package, by what lies at its top. Anything else is loose tests.
pub const FORMATS: [(&str, ReadFormat); 6] = [
    ("problem.xml", polygon::read),
    ("problem.yaml", icpc::read),
    ("task.yaml", cms::read),
    ("task.yaml.orig", cms::refuse_unbuilt),
    ("task.toml", cms::refuse_unbuilt),
    ("data/secret/", icpc::read),
];

/// One problem's trouble stops no other. With `is_one`, loose tests are never split.
pub fn read(archive: &Archive, title: &str, is_one: bool, languages: &Languages) -> Vec<Result<Package>> {
    if let Some(top) = archive.names().find_map(|name| name.strip_suffix(ejudge::SETTINGS)) {
        return ejudge::read(archive, top);
    }
    let mut tops = packages(archive);

    if tops.is_empty() {
        let common = archive.common_folder();
        let folders = folders_of_tests(archive, &common);
        let loose: ReadFormat = |package, _| loose::read(package);
        if is_one || !are_problems(archive, &common, &folders) {
            let is_unsure =
                folders.len() > 1 && !is_one && !folders.iter().any(|folder| is_group_name(folder));
            let read = |part| {
                let mut package = Package::new(title.into(), part);
                if is_unsure {
                    let names = some_of(&folders, 4);
                    package.notes.push(format!(
"{names} were taken as groups of one problem's tests; if they are problems, import each folder"
));
                }
                loose::read(&mut package).map(|()| package)
            };
            return vec![archive.part(&common).and_then(read)];
        }
        tops = folders.iter().map(|folder| (format!("{common}{folder}/"), loose)).collect();
    }
    let name = |top: &str| base_name(top.trim_end_matches('/')).to_owned();
    let open = |(top, read): &(String, ReadFormat)| {
        // Two days of a contest may each have a problem A.
        let has_namesake = tops.iter().any(|(other, _)| other != top && name(other) == name(top));
        let own = if has_namesake { top.clone() } else { name(top) };
        let mut package = Package::new(if own.is_empty() { title.into() } else { own }, archive.part(top)?);
        read(&mut package, languages).map(|()| package)
    };
    if let [only] = &tops[..] {
        return vec![open(only)];
    }
    tops.iter().map(|top| open(top).with_context(|| top.0.trim_end_matches('/').to_owned())).collect()
}

/// The folders that are packages, and lie in no other package.
fn packages(archive: &Archive) -> Vec<(String, ReadFormat)> {
    let mut tops: Vec<(String, ReadFormat)> = Vec::new();
    for (marker, read) in FORMATS {
        let top_of = |name: &str| {
            let top =
                if marker.ends_with('/') { name.split_once(marker)?.0 } else { name.strip_suffix(marker)? };
            (top == folder_of(top)).then(|| top.to_owned())
        };
        let found: BTreeSet<_> = archive.names().filter_map(top_of).collect();
        tops.extend(found.into_iter().map(|top| (top, read)));
    }
    // The sort keeps the order of the formats, so a descriptor outranks a folder's look.
    tops.sort_by(|a, b| a.0.cmp(&b.0));
    tops.dedup_by(|inner, outer| inner.0.starts_with(&outer.0));
    tops
}

/// The sub-folders with tests in them. None, if some test lies outside them.
fn folders_of_tests(archive: &Archive, common: &str) -> Vec<String> {
    let tests = archive.names().filter_map(|name| loose::test_of(&name[common.len()..]));
    let folders: Option<BTreeSet<_>> = tests.map(|test| Some(test.split_once('/')?.0.to_owned())).collect();
    folders.into_iter().flatten().collect()
}

fn is_group_name(folder: &str) -> bool {
    let starts = "group subtask sub sample example preliminary secret test pretest small large batch";
    starts.split(' ').any(|start| folder.to_lowercase().starts_with(start))
        || folder.bytes().all(|byte| byte.is_ascii_digit())
}

/// Problems have letters for names, or each has a folder of tests, a statement or a solution of its own.
fn are_problems(archive: &Archive, common: &str, folders: &[String]) -> bool {
    let is_lettered = |folder: &String| {
        let lower = folder.to_lowercase();
        let letter = folder.split(['-', '_', '.', ' ']).next().unwrap_or_default();
        let is_letter = letter.chars().count() == 1 && letter.starts_with(char::is_uppercase);
        is_letter || lower.starts_with("problem") || lower.starts_with("task")
    };
    let is_furnished = |folder: &String| {
        let top = format!("{common}{folder}/");
        archive.below(&top).iter().any(|name| {
            let name = name[top.len()..].to_lowercase();
            ["tests/", "data/", "statement", "solution", "check"].iter().any(|start| name.starts_with(start))
        })
    };
    folders.len() > 1 && (folders.iter().all(is_lettered) || folders.iter().all(is_furnished))
}
