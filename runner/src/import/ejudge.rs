//! An ejudge contest: conf/serve.cfg, and a folder for each problem under problems/.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::loose;
use super::package::Package;
use crate::archive::Archive;
use crate::model::some_of;

pub const SETTINGS: &str = "conf/serve.cfg";
const KNOWN_KEYS: &str = "id super abstract short_name long_name internal_name time_limit time_limit_millis max_vm_size \
                          max_stack_size use_stdin use_stdout use_corr test_sfx corr_sfx test_pat corr_pat xml_file";

/// `top` is the contest's folder.
pub fn read(archive: &Archive, top: &str) -> Vec<Result<Package>> {
    let text = archive.text(&format!("{top}{SETTINGS}")).unwrap_or_default();
    let sections: Vec<_> =
        text.split("\n[").filter_map(|section| section.strip_prefix("problem]")).map(keys_of).collect();
    let home = format!("{top}problems/");
    let names: BTreeSet<_> =
        archive.names().filter_map(|name| Some(name.strip_prefix(&home)?.split_once('/')?.0)).collect();
    let open = |name: &str| {
        let named = |name: &str| {
            sections
                .iter()
                .find(|keys| ["internal_name", "short_name"].iter().any(|key| keys.get(key) == Some(&name)))
        };
        let own = named(name).cloned().unwrap_or_default();
        let mut keys = own.get("super").and_then(|parent| named(parent)).cloned().unwrap_or_default();
        keys.extend(own);
        let mut package = Package::new(name.into(), archive.part(&format!("{home}{name}/"))?);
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
                package.set_limit(
                    key,
                    &if limit.ends_with(['K', 'M', 'G']) { format!("{limit}B") } else { (*limit).into() },
                    unit,
                )?;
            }
        }
        let unread: Vec<_> =
            keys.keys().filter(|key| KNOWN_KEYS.split_whitespace().all(|known| known != **key)).collect();
        if !unread.is_empty() {
            package
                .lose(&format!("{} in serve.cfg: not read; write it in problem.toml", some_of(&unread, 12)));
        }
        anyhow::Ok(package)
    };
    names.into_iter().map(|name| open(name).with_context(|| name.to_owned())).collect()
}

/// A key with no value is a switch that is on.
fn keys_of(section: &str) -> BTreeMap<&str, &str> {
    let lines = section.lines().map(str::trim).filter(|line| line.starts_with(char::is_alphabetic));
    lines
        .map(|line| line.split_once('=').unwrap_or((line, "1")))
        .map(|(key, value)| (key.trim(), value.trim().trim_matches('"')))
        .collect()
}
