//! Puts the local headers of a C or C++ source in place of their `#include` lines.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::libraries::joined;
use super::{Bundle, HeaderPath, Reader};

#[derive(Default)]
struct Inliner {
    bundle: Bundle,
    reader: Reader,
    path: HeaderPath,
    /// The headers being copied, so that a circle ends.
    open: Vec<PathBuf>,
    /// The guarded headers that every build has seen by now.
    seen: HashSet<PathBuf>,
}

pub fn inline(source: &Path, path: HeaderPath) -> Result<Bundle> {
    let mut inliner = Inliner { path, ..Inliner::default() };
    inliner.file(source, true)?;
    Ok(inliner.bundle)
}

/// The words of a preprocessor line, after its `#`.
fn directive(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix('#')?.trim_start())
}

fn is_pragma_once(line: &str) -> bool {
    directive(line).is_some_and(|words| words.split_whitespace().take(2).eq(["pragma", "once"]))
}

fn has_guard(text: &str) -> bool {
    let mut lines =
        text.lines().filter_map(directive).map(|words| words.split_whitespace().collect::<Vec<_>>());
    let first = lines.next().unwrap_or_default();
    let second = lines.next().unwrap_or_default();
    matches!((&first[..], &second[..]), (["ifndef", a, ..], ["define", b, ..]) if a == b)
}

impl Inliner {
    /// `quoted` is what follows `#include` in the file at `path`.
    fn find(&self, quoted: &str, path: &Path, text: &str) -> Option<PathBuf> {
        let name = quoted.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let beside = joined(path.parent().unwrap_or(Path::new("")), name.as_ref());
        if quoted.starts_with('"') && beside.is_file() {
            return Some(beside);
        }
        let is_optional = text.contains(&format!("__has_include(<{name}>)"));
        if is_optional { None } else { self.path.find(name) }
    }

    /// `is_certain` means that no `#if` stands round the line that includes it.
    fn file(&mut self, path: &Path, is_certain: bool) -> Result<()> {
        let real = path.canonicalize().unwrap_or_default();
        if self.open.contains(&real) || self.seen.contains(&real) {
            return Ok(());
        }
        let text = self.reader.read(path)?;
        let index = self.bundle.add_file(path, &text);
        let is_once = !self.open.is_empty() && text.lines().any(is_pragma_once);
        let is_guarded = !self.open.is_empty() && has_guard(&text);
        if is_certain && (is_once || is_guarded) {
            self.seen.insert(real.clone());
        }
        // A header under an `#if` may be met again, and `#pragma once` does nothing in the main file.
        let needs_guard = is_once && !is_certain;
        if needs_guard {
            let guard = format!(
                "INLINED_{}",
                self.bundle.files.iter().position(|file| file == path).unwrap_or(index)
            );
            self.bundle.push(&format!("#ifndef {guard}\n#define {guard}\n"));
        }

        self.open.push(real);
        let mut conditions = -i32::from(is_guarded);
        let mut in_comment = false;
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let words = directive(line).filter(|_| !in_comment).unwrap_or_default();
            conditions += i32::from(words.starts_with("if")) - i32::from(words.starts_with("endif"));
            match words.strip_prefix("include").and_then(|rest| self.find(rest.trim_start(), path, &text)) {
                Some(header) => self.file(&header, is_certain && conditions <= 0)?,
                None if is_once && is_pragma_once(line) => {}
                None => self.bundle.copy(index, &text, start..start + line.len()),
            }
            let code = if in_comment { line } else { line.split("//").next().unwrap_or_default() };
            in_comment = code.rfind("/*") > code.rfind("*/") || (in_comment && !code.contains("*/"));
            start += line.len();
        }
        self.open.pop();
        if needs_guard {
            self.bundle.push("#endif\n");
        }
        Ok(())
    }
}
