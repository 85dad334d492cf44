//! Keeps the examples in problems/Cargo.toml in step with the disk, so that editors see each file.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::clean_text::read_settings;
use crate::model::shown;
use crate::workspace::files_in;

/// Does nothing without a manifest. Entries whose files still exist stay as the user left them.
pub fn refresh(root: &Path) -> Result<()> {
    let (folder, path) = (root.join("problems"), root.join("problems/Cargo.toml"));
    if !path.is_file() {
        return Ok(());
    }
    let before = read_settings(&path)?;
    let mut manifest: DocumentMut =
        before.parse().with_context(|| format!("cannot update {}", path.display()))?;
    let examples = manifest.entry("example").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let examples = examples
        .as_array_of_tables_mut()
        .with_context(|| format!("cannot update the examples of {}", path.display()))?;

    let text = |example: &Table, key| example.get(key).and_then(Item::as_str).map(String::from);
    // One repeated name stops every Cargo command, and `-` counts as `_`.
    let mut names = HashSet::new();
    let mut is_free = |name: &str| names.insert(name.to_lowercase().replace('-', "_"));
    examples.retain(|example| {
        text(example, "path").is_none_or(|file| folder.join(file).is_file())
            && is_free(&text(example, "name").unwrap_or_default())
    });
    let listed: HashSet<_> = examples.iter().filter_map(|example| text(example, "path")).collect();
    for (stem, file) in programs(root)?.into_iter().filter(|(_, file)| !listed.contains(file)) {
        let mut name =
            deunicode::deunicode(&stem).replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        while !is_free(&name) {
            name.push('_');
        }
        examples.push(Table::from_iter([
            ("name", value(name)),
            ("path", value(file)),
            ("test", value(true)),
        ]));
    }

    let after = manifest.to_string();
    if after != before {
        let replace = || {
            let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.write_all(after.as_bytes())?;
            fs::set_permissions(&draft, path.metadata()?.permissions())?;
            draft.persist(&path).map(drop).map_err(|error| error.error)
        };
        replace().with_context(|| format!("cannot update {}", path.display()))?;
    }
    Ok(())
}

/// Solutions and helpers, each with its path from the manifest. A library has no `main`.
fn programs(root: &Path) -> Result<Vec<(String, String)>> {
    let mut programs = Vec::new();
    for (folder, depth, prefix) in [("problems", 1, ""), ("testdata", 2, "../testdata/")] {
        let folder = root.join(folder);
        for file in files_in(&folder, depth, None)? {
            let name = shown(&file, &folder);
            if let Some(stem) = name.strip_suffix(".rs")
                && read_settings(&file).is_ok_and(|text| text.contains("fn main"))
            {
                programs.push((stem.replace('/', "-"), format!("{prefix}{name}")));
            }
        }
    }
    Ok(programs)
}
