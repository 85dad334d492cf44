//! A workspace that the first release made, and what that release said about it.
//!
//! Neither is ever edited: a later release may add fields and reword its prose, and no more.

use serde_json::Value;

use crate::desk::{Desk, checkout};

/// Figures and prose, of which only the type must stay.
const FREE: [&str; 8] = ["cpu_ms", "wall_ms", "memory_kib", "stderr", "message", "help", "error", "warnings"];

#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let path = format!("{path}.{key}");
                let now = new.get(key).unwrap_or_else(|| panic!("{path} is gone"));
                if !FREE.contains(&key.as_str()) {
                    assert_kept(value, now, &path);
                } else if !value.is_null() {
                    assert_eq!(std::mem::discriminant(value), std::mem::discriminant(now), "{path}");
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "{path}");
            old.iter().zip(new).for_each(|(old, new)| assert_kept(old, new, path));
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn it_opens_whole_with_the_same_verdicts_statuses_and_fields() {
    let desk = Desk::copy_of(&checkout().join("runner/tests/fixtures/version-1/workspace"));
    let calls = include_str!("../fixtures/version-1/calls.jsonl");
    for call in calls.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let command = call["command"].as_str().unwrap();
        let run = desk.run(command);
        run.exits(call["status"].as_i64().unwrap() as i32);
        if let Some(json) = call.get("json") {
            assert_kept(json, &run.json(), command);
        }
        if let Some(stdout) = call["stdout"].as_str() {
            assert_eq!(run.out, stdout, "{command}");
        }
    }
}
