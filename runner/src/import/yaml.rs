//! YAML descriptors, as plain values.

use serde_json::Value;

use super::package::scalar;

pub fn parse(text: &str) -> Result<Value, serde_saphyr::Error> {
    serde_saphyr::from_str(text)
}

/// A list of words, or one string of them.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null | Value::Object(_) => Vec::new(),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}
