//! Finds the Cargo packages that a solution may use: those of runner.toml, and its own path dependencies.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml::{Table, Value};

use crate::clean_text::read_settings;
use crate::model::with_help;

#[derive(Clone, Debug)]
pub struct Library {
    /// As it is written after `use`.
    pub name: String,
    pub package: String,
    pub folder: PathBuf,
    /// Its lib.rs.
    pub root: PathBuf,
    /// The features that are on.
    pub features: Vec<String>,
}

/// `listed` are the folders that runner.toml names.
pub fn for_source(source: &Path, listed: &[PathBuf]) -> Result<Vec<Library>> {
    let mut libraries = listed.iter().map(|folder| open_listed(folder)).collect::<Result<Vec<_>>>()?;
    // A manifest is for editors first, so one that is broken stops no judging.
    if let Some((folder, manifest)) =
        manifests_above(source).find(|(_, manifest)| manifest.contains_key("package"))
    {
        // As Cargo does for src/main.rs and src/bin/.
        let is_beside = |own: &Library| own.root != source && source.starts_with(own.root.with_file_name(""));
        libraries.extend(open(&folder, None, &Table::new()).ok().filter(is_beside));
        libraries.extend(dependencies(&folder, &manifest));
    }
    let mut index = 0;
    while let Some(library) = libraries.get(index) {
        let manifest = manifest_in(&library.folder).unwrap_or_default();
        let mut more = dependencies(&library.folder, &manifest);
        more.retain(|other| libraries.iter().all(|known| known.name != other.name));
        libraries.extend(more);
        index += 1;
    }
    Ok(libraries)
}

/// The libraries that an entry of runner.toml means: a glob's folders, or a workspace's members.
pub fn packages_at(path: &Path) -> Vec<PathBuf> {
    let is_library = |folder: &PathBuf| open(folder, None, &Table::new()).is_ok();
    let mut packages = Vec::new();
    for folder in folders_matching(path) {
        let manifest = manifest_in(&folder).unwrap_or_default();
        let members = manifest.get("workspace").and_then(|table| table.get("members")?.as_array());
        let members = members.into_iter().flatten().filter_map(Value::as_str);
        packages.extend(members.flat_map(|member| folders_matching(&joined(&folder, member.as_ref()))));
        packages.push(folder);
    }
    packages.retain(is_library);
    packages.sort();
    packages.dedup();
    // What matches nothing stays, so that its error names it.
    if packages.is_empty() { vec![path.into()] } else { packages }
}

fn folders_matching(pattern: &Path) -> Vec<PathBuf> {
    let mut folders = vec![PathBuf::new()];
    for part in pattern.components() {
        let glob = part.as_os_str().to_string_lossy();
        if !glob.contains(['*', '?', '[']) {
            folders.iter_mut().for_each(|folder| folder.push(part));
            continue;
        }
        let mut matching = Vec::new();
        for folder in &folders {
            let names = Path::new(".")
                .join(folder)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.file_name());
            matching.extend(
                names
                    .filter(|name| fast_glob::glob_match(&*glob, name.as_encoded_bytes()))
                    .map(|name| folder.join(name)),
            );
        }
        folders = matching;
    }
    folders
}

pub fn open_listed(folder: &Path) -> Result<Library> {
    open(folder, None, &Table::new()).with_context(|| {
        with_help(
            format!("`libraries` in runner.toml names {}, which is no Cargo library", folder.display()),
            "name a folder that holds Cargo.toml and src/lib.rs; the path is relative to runner.toml",
        )
    })
}

fn manifest_in(folder: &Path) -> Result<Table> {
    Ok(read_settings(&folder.join("Cargo.toml"))?.parse()?)
}

/// The nearest first. The paths stay relative, so that reports can show them.
pub fn manifests_above(file: &Path) -> impl Iterator<Item = (PathBuf, Table)> {
    let start = file.parent().unwrap_or(Path::new("")).to_owned();
    let levels = Path::new(".").join(&start).canonicalize().map_or(0, |real| real.ancestors().count());
    let folders = std::iter::successors(Some(start), |folder| Some(joined(folder, Path::new(".."))));
    folders.take(levels).filter_map(|folder| manifest_in(&folder).ok().map(|manifest| (folder, manifest)))
}

/// Without needless `..`, unless a link makes it matter.
pub fn joined(folder: &Path, path: &Path) -> PathBuf {
    let mut whole = folder.to_owned();
    for part in path.components() {
        if part.as_os_str() == ".." && whole.file_name().is_some() && !whole.is_symlink() {
            whole.pop();
        } else if part.as_os_str() != "." {
            whole.push(part);
        }
    }
    whole
}

fn dependencies(folder: &Path, manifest: &Table) -> Vec<Library> {
    let path_dependency = |(key, entry): (&String, &Value)| {
        let mut entry = entry.as_table()?.clone();
        let mut base = folder.to_owned();
        if entry.contains_key("workspace") {
            let (root, outer) = manifests_above(&folder.join("Cargo.toml"))
                .find(|(_, outer)| outer.contains_key("workspace"))?;
            entry.extend(outer["workspace"].get("dependencies")?.get(key)?.as_table()?.clone());
            base = root;
        }
        let renamed = entry.contains_key("package").then_some(key.as_str());
        open(&joined(&base, entry.get("path")?.as_str()?.as_ref()), renamed, &entry).ok()
    };
    let entries = manifest.get("dependencies").and_then(Value::as_table);
    entries.into_iter().flatten().filter_map(path_dependency).collect()
}

/// `entry` is the dependency that asks for it.
fn open(folder: &Path, renamed: Option<&str>, entry: &Table) -> Result<Library> {
    let manifest = manifest_in(folder)?;
    let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
    let package = text("package", "name").context("its Cargo.toml has no [package]")?;
    let root = joined(folder, text("lib", "path").unwrap_or("src/lib.rs").as_ref());
    anyhow::ensure!(root.is_file(), "there is no {}", root.display());

    let names = |list: Option<&Value>| -> Vec<String> {
        list.and_then(Value::as_array)
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .map(String::from)
            .collect()
    };
    let mut wanted = names(entry.get("features"));
    if entry.get("default-features") != Some(&Value::Boolean(false)) {
        wanted.push("default".into());
    }
    let mut features = Vec::new();
    while let Some(feature) = wanted.pop() {
        if !features.contains(&feature) {
            wanted.extend(names(manifest.get("features").and_then(|table| table.get(&feature))));
            features.push(feature);
        }
    }
    let name = renamed.or(text("lib", "name")).unwrap_or(package).replace('-', "_");
    Ok(Library { name, package: package.into(), folder: folder.into(), root, features })
}
