//! `runner describe`: puts a draft into problem.toml, and leaves every other byte of that file as it is.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use crate::clean_text::Text;
use crate::model::{Described, Draft, FormatText, MIB, Problem, with_help};
use crate::statement::{self, Asker};
use crate::workspace::toml_file;
use crate::{page, suite};

pub fn describe(
    problem: &Problem,
    statement: &str,
    replaces: bool,
    asker: Option<Asker>,
) -> Result<Described> {
    let samples = suite::samples(problem);
    let has_statement = !statement.trim().is_empty();
    if !has_statement && samples.is_empty() {
        let help = "paste the statement, or name its file with --statement";
        bail!(with_help(format!("{} has no statement and no sample to draft from", problem.name), help));
    }
    // Answers would be lost where the old description stays.
    let asker = if replaces || problem.input_format.is_none() { asker } else { None };
    let (mut draft, _) = statement::draft(statement, &samples, asker)?;
    let path = toml_file::find(&problem.tests.join("problem.toml"))?;
    let is_there = problem.input_format.as_ref().map(|format| format.text.trim() == draft.text().trim());
    let is_saved = is_there != Some(false) || replaces;
    if is_saved && (replaces || problem.output_format.is_none()) {
        draft.output = drafted_output(problem, statement, &draft);
    }
    let mut keys = Vec::new();
    if is_saved && is_there != Some(true) {
        keys.push(("input_format", draft.text()));
    }
    keys.extend(draft.output.clone().map(|output| ("output_format", output)));
    if !keys.is_empty() {
        save(&path, &keys)?;
    }
    Ok(Described { problem: problem.name.clone(), draft, path, is_saved, has_statement })
}

pub fn drafted_output(problem: &Problem, statement: &str, input: &Draft) -> Option<String> {
    if problem.interactor.is_some() || statement.trim().is_empty() {
        return None;
    }
    let input = FormatText::new(input.text(), "");
    page::draft_output(statement, Some(&input), &suite::answered_samples(problem), &problem.checker)
}

/// As a value of TOML, a line for a line where that can be.
pub fn quoted(description: &str) -> String {
    let is_literal = !description.contains("'''")
        && !description.contains(|letter: char| letter.is_control() && letter != '\n');
    if is_literal { format!("'''\n{description}'''") } else { toml::Value::from(description).to_string() }
}

fn save(path: &Path, keys: &[(&str, String)]) -> Result<()> {
    let with_keys =
        |old: &[u8]| keys.iter().try_fold(old.to_vec(), |text, (key, value)| spliced(&text, key, value));
    let old = if path.exists() { Text::open(path, false)?.bytes(16 * MIB)? } else { Vec::new() };
    let new = match old.get(..2) {
        Some(mark @ ([0xFF, 0xFE] | [0xFE, 0xFF])) => {
            let unit = if mark[0] == 0xFF { u16::to_le_bytes } else { u16::to_be_bytes };
            let text = encoding_rs::UTF_8.decode(&old).0;
            let new = String::from_utf8(with_keys(text.as_bytes())?)?;
            mark.iter().copied().chain(new.encode_utf16().flat_map(unit)).collect()
        }
        _ => with_keys(&old)?,
    };
    crate::files::replace(path, &new[..])
}

fn spliced(old: &[u8], key: &str, description: &str) -> Result<Vec<u8>> {
    let (place, is_new) = place_of_value(old, key)?;
    let mut text = quoted(description);
    if is_new {
        let ends_line =
            place.start == 0 || old[..place.start].ends_with(b"\n") || old[..place.start] == *b"\xEF\xBB\xBF";
        text = format!("{}{key} = {text}\n", if ends_line { "" } else { "\n" });
    }
    if old.windows(2).any(|pair| pair == b"\r\n") {
        text = text.replace('\n', "\r\n");
    }
    Ok([&old[..place.start], text.as_bytes(), &old[place.end..]].concat())
}

/// Where the old value is, or else where the key can go: before any table, which would take it for its own.
fn place_of_value(old: &[u8], key: &str) -> Result<(Range<usize>, bool)> {
    let end = old.strip_suffix(b"\x1A").unwrap_or(old).len();
    // A space for each other byte keeps every offset, whatever the file's encoding.
    let ascii: String =
        old[..end].iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { ' ' }).collect();
    let document = toml_edit::Document::parse(&ascii)?;
    if let Some(span) = document.get(key).and_then(toml_edit::Item::span) {
        return Ok((span, false));
    }
    let tables = document.iter().filter(|(_, item)| !item.is_value());
    let start = tables.filter_map(|(_, table)| table.span()).map(|span| span.start).min().unwrap_or(end);
    Ok((start..start, true))
}
