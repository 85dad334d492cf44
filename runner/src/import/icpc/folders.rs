//! The settings of each folder and test under data/, and what each inherits.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use crate::import::package::{Package, base_name, folder_of};
use crate::import::yaml;

const KNOWN_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range max_score score_aggregation \
    require_pass scoring args input_validator_flags input_validator_args output_validator_flags output_validator_args \
    answer_validator_args input_visualizer_args output_visualizer_args full_feedback hint description";

/// By path from data/. A folder's ends in `/`, and data/ itself is the empty path.
pub struct Folders(BTreeMap<String, Value>);

impl Folders {
    pub fn read(package: &mut Package) -> Result<Folders> {
        let mut settings = BTreeMap::new();
        let is_judged =
            |path: &str| !path.contains('/') || path.starts_with("sample/") || path.starts_with("secret/");
        for entry in package.archive.below("data/") {
            let path = &entry["data/".len()..];
            let owner = match (base_name(path), path.strip_suffix(".yaml")) {
                ("testdata.yaml" | "test_group.yaml", _) => folder_of(path),
                (_, Some(test)) => test,
                _ => continue,
            };
            if is_judged(path) {
                let value = yaml::read(package, &entry)?;
                yaml::name_unknown_keys(package, &entry, &value, KNOWN_KEYS);
                settings.insert(owner.to_owned(), value);
            }
        }
        Ok(Folders(settings))
    }

    pub fn has_points(&self) -> bool {
        self.0.values().any(|own| !own["accept_score"].is_null() || !own["range"].is_null())
    }

    pub fn own(&self, path: &str) -> Option<&Value> {
        self.0.get(path)
    }

    /// The first of these keys in the nearest settings that have any.
    pub fn inherited(&self, path: &str, keys: &[&str]) -> &Value {
        let above = path.rmatch_indices('/').map(|(at, _)| &path[..=at]);
        let settings = [path].into_iter().chain(above).chain([""]).filter_map(|path| self.0.get(path));
        let mut values = settings.flat_map(|own| keys.iter().map(|key| &own[key]));
        values.find(|value| !value.is_null()).unwrap_or(&Value::Null)
    }
}
