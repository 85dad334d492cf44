//! Renders cargo-generate templates that use nothing but the name.

use std::path::Path;

use anyhow::{Context, Result, bail};
use heck::ToKebabCase;
use include_dir::{Dir, DirEntry, include_dir};

use crate::clean_text::read_bytes;
use crate::model::{MIB, shown, suggest, with_help};
use crate::workspace::files_in;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

const MOST_FILES: usize = 1000;

/// Paths from the workspace's root, and what the files hold.
pub type TemplateFiles = Vec<(String, Vec<u8>)>;

/// `template` is a built-in name or a folder.
pub fn render(template: &str, name: &str) -> Result<TemplateFiles> {
    let mut files = Vec::new();
    match BUILT_IN.dirs().find(|folder| folder.path() == Path::new(template)) {
        Some(folder) => embedded(folder, folder.path(), &mut files),
        None => files = on_disk(Path::new(template))?,
    }
    let mut rendered = Vec::new();
    for (path, bytes) in files.into_iter().filter(|(path, _)| path != "cargo-generate.toml") {
        let in_file = || format!("{template}/{path}");
        let bytes = match String::from_utf8(bytes) {
            Ok(text) => fill(&text, name).with_context(in_file)?.into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        let target = fill(path.strip_suffix(".liquid").unwrap_or(&path), name).with_context(in_file)?;
        rendered.push((target, bytes));
    }
    let solution = Path::new("problems").join(name);
    if !rendered.iter().any(|(path, _)| Path::new(path).with_extension("") == solution) {
        let help = "it needs a file named problems/{{crate_name}}.rs";
        bail!(with_help(format!("the template {template} makes no solution"), help));
    }
    Ok(rendered)
}

fn embedded(folder: &Dir, base: &Path, files: &mut TemplateFiles) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => embedded(inner, base, files),
            DirEntry::File(file) => files.push((shown(file.path(), base), file.contents().into())),
        }
    }
}

fn on_disk(folder: &Path) -> Result<TemplateFiles> {
    if !folder.is_dir() {
        let names = BUILT_IN.dirs().filter_map(|folder| folder.path().to_str());
        let message = format!("`{}` is neither a built-in template nor a folder", folder.display());
        bail!(with_help(message, suggest(&folder.to_string_lossy(), names)));
    }
    let paths = files_in(folder, usize::MAX, None)?;
    if paths.len() > MOST_FILES {
        let message = format!("{} has over {MOST_FILES} files", folder.display());
        bail!(with_help(message, "name the template's own folder"));
    }
    paths.iter().map(|path| Ok((shown(path, folder), read_bytes(path, 16 * MIB)?))).collect()
}

/// Braces that hold no name, as in a Rust format string, are left as they are.
fn fill(text: &str, name: &str) -> Result<String> {
    if let Some((before, rest)) = text.split_once("{% raw %}") {
        let mut filled = fill(before, name)?;
        for piece in rest.split("{% raw %}") {
            let (raw, after) = piece.split_once("{% endraw %}").unwrap_or((piece, ""));
            filled.extend([raw, &fill(after, name)?]);
        }
        return Ok(filled);
    }
    if text.contains("{% ") {
        bail!(with_help("Liquid tags are not supported", "use `cargo generate` for this template"));
    }
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_mark = |mark: &str| {
            !mark.is_empty() && mark.chars().all(|c| c.is_ascii_lowercase() || "_- |".contains(c))
        };
        match piece.split_once("}}").map(|(mark, rest)| (mark.trim(), rest)) {
            Some(("crate_name", rest)) => filled.extend([name, rest]),
            Some(("project-name", rest)) => filled.extend([&name.to_kebab_case(), rest]),
            Some((mark, _)) if is_mark(mark) => {
                let help = "the runner fills in only crate_name and project-name";
                bail!(with_help(format!("unknown mark `{mark}`"), help))
            }
            _ => filled.extend(["{{", piece]),
        }
    }
    Ok(filled)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// cargo-generate would read anything more in its own way.
    #[test]
    fn built_in_templates_use_only_the_plain_mark() {
        let mut files = Vec::new();
        embedded(&BUILT_IN, Path::new(""), &mut files);
        assert!(!files.is_empty());
        for (path, bytes) in files {
            let rest = (path.clone() + str::from_utf8(&bytes).unwrap()).replace("{{crate_name}}", "");
            assert!(!rest.contains("{{") && !rest.contains("{%"), "{path}");
        }
    }

    #[test]
    fn marks_are_filled_and_other_braces_kept() {
        let filled = fill("{{ crate_name }} {{project-name}} {{{}}} {% raw %}{{x}} {{y}}{% endraw %}", "a_b");
        assert_eq!(filled.unwrap(), "a_b a-b {{{}}} {{x}} {{y}}");
        assert!(fill("{{authors}}", "a").is_err() && fill("{% if x %}", "a").is_err());
    }
}
