//! An ejudge contest: conf/serve.cfg, and a folder for each problem under problems/.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::loose;
use super::package::{Package, is_listed};
use crate::archive::Archive;
use crate::model::some_of;

pub const SETTINGS: &str = "conf/serve.cfg";
const KNOWN_KEYS: &str = "id super abstract short_name long_name internal_name time_limit time_limit_millis max_vm_size \
                          max_stack_size use_stdin use_stdout use_corr test_sfx corr_sfx test_pat corr_pat xml_file";

/// The keys of one `[problem]` section.
type ProblemKeys<'a> = BTreeMap<&'a str, &'a str>;

/// `top` is the contest's folder.
pub fn read(archive: &Archive, top: &str) -> Vec<Result<Package>> {
    let text = archive.text(&format!("{top}{SETTINGS}")).unwrap_or_default();
    let sections: Vec<_> =
        text.split("\n[").filter_map(|section| section.strip_prefix("problem]")).map(keys_of).collect();
    let home = format!("{top}problems/");
    let names: BTreeSet<_> =
        archive.names().filter_map(|name| Some(name.strip_prefix(&home)?.split_once('/')?.0)).collect();
    let open = |name: &str| problem(name, archive.part(&format!("{home}{name}/"))?, &sections);
    names.into_iter().map(|name| open(name).with_context(|| name.to_owned())).collect()
}

fn problem(name: &str, archive: Archive, sections: &[ProblemKeys]) -> Result<Package> {
    let named = |name: &str| {
        let is_it =
            |keys: &&ProblemKeys| [keys.get("internal_name"), keys.get("short_name")].contains(&Some(&name));
        sections.iter().find(is_it).cloned()
    };
    let own = named(name).unwrap_or_default();
    let mut keys = own.get("super").and_then(|parent| named(parent)).unwrap_or_default();
    keys.extend(own);
    let mut package = Package::new(name.into(), archive);
    loose::read(&mut package)?;
    package.format = "an ejudge contest";
    package.states_limits = true;
    package.settings_notes.clear();
    for (key, own, unit) in [
        ("time_limit", "time_limit", "s"),
        ("time_limit", "time_limit_millis", "ms"),
        ("memory_limit", "max_vm_size", "B"),
        ("stack_limit", "max_stack_size", "B"),
    ] {
        if let Some(limit) = keys.get(own).filter(|limit| **limit != "0") {
            let suffix = if limit.ends_with(['K', 'M', 'G']) { "B" } else { "" };
            package.set_limit(key, &format!("{limit}{suffix}"), unit)?;
        }
    }
    let unread: Vec<_> = keys.keys().filter(|key| !is_listed(key, KNOWN_KEYS)).collect();
    if !unread.is_empty() {
        package.lose(&format!("{} in serve.cfg: not read; write it in problem.toml", some_of(&unread, 12)));
    }
    Ok(package)
}

/// A key with no value is a switch that is on.
fn keys_of(section: &str) -> ProblemKeys<'_> {
    let lines = section.lines().map(str::trim).filter(|line| line.starts_with(char::is_alphabetic));
    let pairs = lines.map(|line| line.split_once('=').unwrap_or((line, "1")));
    pairs.map(|(key, value)| (key.trim(), value.trim().trim_matches('"'))).collect()
}
