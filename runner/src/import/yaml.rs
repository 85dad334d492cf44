//! YAML descriptors, as plain values.

use anyhow::anyhow;
use serde_json::Value;

use super::package::{NOT_UNDERSTOOD, Package, is_listed, scalar};
use crate::model::some_of;

pub fn parse(text: &str) -> Result<Value, serde_saphyr::Error> {
    // BAPCtools writes `~` for a test with no name, and a key here must be text.
    serde_saphyr::from_str(&text.replace("- ~:", "- '':"))
}

/// The value of the first of these keys that the table has.
pub fn first_of(table: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().map(|key| &table[key]).find(|value| !value.is_null()).map(scalar)
}

/// A list of words, or one string of them.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Object(_) => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}

/// A file that the package lacks is null.
pub fn read(package: &mut Package, name: &str) -> anyhow::Result<Value> {
    if !package.archive.has(name) {
        return Ok(Value::Null);
    }
    let text = package.descriptor(name)?;
    // A command of generators.yaml gets its constants later, along with its seed.
    parse(&if name.starts_with("generators/") { text } else { package.with_constants(text) })
        .map_err(|error| anyhow!("{name} is damaged: {error}"))
}

/// `known` has spaces between its keys.
pub fn name_unknown_keys(package: &mut Package, place: &str, table: &Value, known: &str) {
    let keys = table.as_object().into_iter().flat_map(|table| table.keys());
    let unknown: Vec<_> = keys.filter(|key| !is_listed(key, known)).map(|key| format!("`{key}`")).collect();
    if !unknown.is_empty() {
        package.left_out.push(format!("{} in {place}: {NOT_UNDERSTOOD}", some_of(&unknown, 6)));
    }
}
