//! The shape of the source, as `docs/code-map.md` gives it.

use std::collections::{BTreeMap, BTreeSet};

use walkdir::WalkDir;

use crate::desk::checkout;

/// Each source file's top module, its path, and its code without comments and unit tests.
fn sources() -> Vec<(String, String, String)> {
    let root = checkout().join("runner/src");
    let mut sources = Vec::new();
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        if path.ends_with(".rs") && !path.contains("/tests") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.push((path.split(['/', '.']).next().unwrap().to_owned(), path, code.join("\n")));
        }
    }
    sources
}

/// From the table in the map, so that the map cannot go stale.
fn tiers() -> BTreeMap<String, u32> {
    let map = std::fs::read_to_string(checkout().join("docs/code-map.md")).unwrap();
    let mut tiers = BTreeMap::new();
    for cells in map.lines().map(|row| row.split('|').collect::<Vec<_>>()) {
        let Some(Ok(tier)) = cells.get(1).map(|cell| cell.trim().parse()) else { continue };
        for name in cells[2].split('`').skip(1).step_by(2) {
            tiers.insert(name.split(['/', '.']).next().unwrap().to_owned(), tier);
        }
    }
    tiers
}

/// The top modules that follow `crate::`, alone or in braces.
fn imports(code: &str) -> BTreeSet<String> {
    let first_word =
        |text: &str| text.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
    let mut names = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(list.split('}').next().unwrap().split(',').map(first_word)),
            None => _ = names.insert(first_word(rest)),
        }
    }
    names
}

#[test]
fn no_import_runs_upward_or_in_a_circle() {
    let tiers = tiers();
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, path, code) in sources() {
        let own = tiers.get(&module).unwrap_or_else(|| panic!("{module} is not in the map"));
        let used = uses.entry(module.clone()).or_default();
        for name in imports(&code).into_iter().filter(|name| tiers.contains_key(name) && *name != module) {
            assert!(tiers[&name] <= *own, "{path} imports {name}, of a higher tier");
            used.insert(name);
        }
    }
    assert!(uses.keys().eq(tiers.keys()), "the map names a module that is gone");
    while let Some(leaf) = uses.iter().find(|(_, used)| used.is_empty()).map(|(name, _)| name.clone()) {
        uses.remove(&leaf);
        uses.values_mut().for_each(|used| _ = used.remove(&leaf));
    }
    assert!(uses.is_empty(), "these import one another, or one that does: {uses:?}");
}

#[test]
fn no_code_reads_the_runners_own_prose() {
    for (_, path, code) in sources() {
        let code: String = code.split_whitespace().collect();
        for prose in [".message", ".help", "|help|help", ".reason()", ".gist()", ".to_string()"] {
            for reading in [".contains(\"", ".contains(&", ".starts_with(", ".ends_with(", ".strip_prefix("] {
                assert!(!code.contains(&format!("{prose}{reading}")), "{path} has `{prose}{reading}`");
            }
        }
    }
}
